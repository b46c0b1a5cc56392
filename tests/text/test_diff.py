import difflib
import random

import pytest

from remind_ls.text import diff
from remind_ls.text.diff import Hunk, hunks, merge, unified


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        ("Xbcde", "abcdY", "XbcdY"),
        ("abXcde", "abcd", "abXcd"),
        ("aXcde", "aXcde", "aXcde"),
        ("aXcde", "aYcde", None),
        ("abXcde", "abYcde", None),
        ("ae", "abXde", None),
    ],
)
def test_merge(ours, theirs, merged):
    assert merge(list("abcde"), list(ours), list(theirs)) == (merged and list(merged))


def edited(chance, lines, new_line):
    lines = list(lines)
    for _ in range(chance.randrange(6)):
        at = chance.randint(0, len(lines))
        lines[at : at + chance.choice([0, 1, 2, 30])] = [new_line() for _ in range(chance.choice([0, 1, 2, 30]))]
    return lines


@pytest.mark.parametrize("kinds", [2, 20, 10_000])
def test_hunks_turn_the_old_lines_into_the_new_however_the_work_is_divided(monkeypatch, kinds):
    monkeypatch.setattr(diff, "_WINDOW", 8)
    chance = random.Random(kinds)

    def line():
        return str(chance.randrange(kinds))

    for _ in range(300):
        old = [line() for _ in range(chance.randrange(120))]
        new = chance.sample(old, len(old)) if chance.random() < 0.2 else edited(chance, old, line)
        patched = list(old)
        for hunk in reversed(hunks(old, new)):
            patched[hunk.start : hunk.end] = new[hunk.new_start : hunk.new_end]
        assert patched == new


@pytest.mark.parametrize("kinds", [7, 50_000])
def test_edits_at_both_ends_of_a_long_text_stay_apart(kinds):
    old = [f"line {number % kinds}" for number in range(50_000)]
    new = ["first", *old[:20_000], *old[20_001:], "last"]
    assert hunks(old, new) == [Hunk(0, 0, 0, 1), Hunk(20_000, 20_001, 20_001, 20_001), Hunk(*[50_000] * 3, 50_001)]


def test_a_formatter_leaves_the_empty_lines_of_a_long_text_alone():
    old = [line for number in range(20_000) for line in (f"* {number}", "")]
    new = [line.replace("*", "-") for line in old]
    assert hunks(old, new) == [Hunk(at, at + 1, at, at + 1) for at in range(0, len(old), 2)]


def test_unified_is_written_as_the_standard_library_writes_it():
    chance = random.Random(1)
    for _ in range(300):
        old = [str(number) for number in range(chance.randrange(40))]
        new = edited(chance, old, lambda: str(chance.random()))
        assert unified(old, new).splitlines() == list(difflib.unified_diff(old, new, lineterm=""))[2:]
