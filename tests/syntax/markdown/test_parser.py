import random
import re

import pyromark
import pytest

from remind_ls.syntax.markdown import block_groups, parser
from remind_ls.syntax.markdown.front_matter import front_matter_height
from remind_ls.syntax.markdown.parser import NoteParser, parse

FRAGMENTS = [
    *["\n", "\n", "\n\n", "\n\n", "# ", "- ", "\n- a", "\n- bb", "\n1. ", "> ", "```", "|a|b|\n", "|-|-|\n", "|"],
    *["===", "---", "---\n", "    ", "  ", "\t", "word ", "[a]: ", "[^1]: ", "<div>", "<!--", "-->", "[[x]]", "* "],
    *["[a](b)", "[", "]", "(", ")", "`", "$", "$$", "%%", "\\", "é", "🎉", '"', "\0", "+++\n", "~~~", "<pre>"],
]


def blocks(text):
    return [(block.type, block.text) for block in parse(text.split("\n")).blocks]


def labels(text):
    return [block.label for block in parse(text.split("\n")).blocks]


def test_each_kind_of_block_keeps_its_exact_text():
    parts = [
        ("preamble", "---\n# not a heading\ntitle: Plan\n---"),
        ("heading", "# Plan ##"),
        ("text", "Some *words*  \nover lines."),
        ("heading", "Under\n-----"),
        ("list", "- a\n  - b\n\n- c"),
        ("list", "1. one"),
        ("text", "> quote\nlazy"),
        ("table", "| a | b |\n|---|--:|\n|||\n| 1 | 2 |"),
        ("table", "| one |\n|-|\n| column |"),
        ("code", "```py\n# no\n\n```"),
        ("code", "    indented"),
        ("text", "<div>\nhtml\n</div>"),
        ("text", "[^1]: A note.\n\n    Its second part."),
    ]
    assert blocks("\n\n".join(text for _, text in parts) + "\n\n***") == parts


@pytest.mark.parametrize("trouble", ["[\\[ odd", "- <img src=a>\n", "> <Listing>\n>", "a|\n- b", "a\0b"])
def test_input_that_trips_the_grammar_swallows_nothing_after_it(trouble):
    assert blocks(f"{trouble}\n\n# After\n\n- item")[-2:] == [("heading", "# After"), ("list", "- item")]


def test_labels():
    text = (
        "---\na: 1\nb: 2\n---\n# A *bold* `plan`\n\nShip on [[Days|Fridays]]. Never later.\n\n"
        "- [x](y) one\n  - in\n- two"
        "\n\n| Day | Job |\n|-|-|\n| 1 | 2 |\n\n```py\n\nprint(1)\n```\n\n> [!note] Mind the gap\n\n" + "京" * 100
    )
    assert labels(text) == [
        "Preamble: a, b",
        "A bold plan",
        "Ship on Fridays.",
        "2-item list: x one",
        "Table: Day, Job (1 rows)",
        "Code (py): print(1)",
        "Mind the gap",
        "京" * 77 + "...",
    ]


def test_a_heading_owns_what_follows_up_to_its_equal():
    note = parse("intro\n# A\n### B\ntext\n## C\n# D".split("\n"))  # noqa: SIM905
    assert note.parents == [None, None, 1, 2, 1, None]
    assert note.section_end(1) == 5


@pytest.mark.parametrize(
    ("head", "row"), [([], "- item number {} of the list"), (["| a | b |", "|-|-|"], "| row {} | x |")]
)
def test_a_long_run_is_cut_between_members_and_an_edit_moves_no_distant_cut(head, row):
    lines = head + [row.format(number) for number in range(2000)]
    before = [block.text for block in parse(lines).blocks]
    assert "\n".join(before).split("\n") == lines
    assert max(map(len, before)) <= block_groups.BLOCK_BYTES < 5 * sum(map(len, before)) / len(before)

    lines[10:10] = [row.format(f"new {number}") for number in range(7)]
    after = [block.text for block in parse(lines).blocks]
    assert len(set(before) - set(after)) <= 3


def test_an_edit_recompiles_only_the_block_that_it_touches():
    lines = [line for number in range(300) for line in (f"Paragraph {number} " + "long " * 250, "")]
    incremental = NoteParser()
    before = incremental.update(lines)
    after = incremental.update([*lines[:200], "Typed.", "", *lines[200:]])
    assert [block.text for block in after.blocks if not any(block is old for old in before.blocks)] == ["Typed."]


@pytest.mark.parametrize("seed", range(8))
def test_after_any_edits_the_result_equals_a_fresh_parse_and_loses_no_text(seed, monkeypatch):
    # Small sizes, so that short texts have windows and cuts.
    monkeypatch.setattr(parser, "_MARGIN_LINES", 1)
    monkeypatch.setattr(block_groups, "BLOCK_BYTES", 30)
    generator = random.Random(seed)
    for _ in range(30):
        text, incremental = "".join(generator.choices(FRAGMENTS, k=120)), NoteParser()
        for _ in range(20):
            start = generator.randrange(len(text) + 1)
            new = "".join(generator.choices(FRAGMENTS, k=generator.randrange(3)))
            text = text[:start] + new + text[start + generator.choice([0, 0, 1, 5, 20]) :]
            lines = text.split("\n")
            note, fresh = incremental.update(lines), parse(lines)
            assert (note, note.links, note.outline) == (fresh, fresh.links, fresh.outline), text
            assert (note.digest, note.open_headings(len(note.blocks))) == (
                fresh.digest,
                fresh.open_headings(len(fresh.blocks)),
            )
            outside = [line for number, line in enumerate(lines) if note.block_at(number) is None]
            assert not "".join(outside).strip(" \t-*_"), text


def test_a_copy_of_a_parser_and_the_parser_go_separate_ways():
    generator = random.Random(1)
    for _ in range(50):
        lines = "".join(generator.choices(FRAGMENTS, k=200)).split("\n")
        first = NoteParser()
        first.update(lines)
        for one in (first.copy(), first):
            at = generator.randrange(len(lines))
            edited = [*lines[:at], *"".join(generator.choices(FRAGMENTS, k=3)).split("\n"), *lines[at + 2 :]]
            assert one.update(edited) == parse(edited)


def test_a_long_text_parses_in_parts_as_it_does_at_once(monkeypatch):
    generator = random.Random(1)
    texts = ["".join(generator.choices(FRAGMENTS, k=400)).split("\n") for _ in range(100)]
    at_once = list(map(parse, texts))
    monkeypatch.setattr(parser, "_LINES_AT_ONCE", 20)
    assert list(map(parse, texts)) == at_once


def test_blocks_agree_with_pulldown_cmark_on_the_commonmark_examples(shared_data):
    spec = (shared_data / "commonmark-spec.txt").read_text("utf-8")
    examples = [text.replace("→", "\t") for text in re.findall(r"`{32} example\n(.*?)^\.\n", spec, re.S | re.M)]
    types = {"Heading": "heading", "CodeBlock": "code", "List": "list"}
    differing = []
    for example in examples:
        expected, depth = [], 0
        for event, where in pyromark.events_with_range(example):
            if isinstance(event, dict) and "Start" in event:
                tag = event["Start"] if isinstance(event["Start"], str) else next(iter(event["Start"]))
                if not depth and tag in types:
                    expected.append((example.encode().count(b"\n", 0, where["start"]), types[tag]))
            depth += isinstance(event, dict) and ("Start" in event) - ("End" in event)
        note = parse(lines := example.split("\n"))
        found = [(line, one.type) for line, one in zip(note.starts, note.blocks, strict=True) if one.type != "text"]
        if found != expected and not front_matter_height(lines):
            differing.append(example)
    assert len(examples) > 650
    # A link definition counts as a paragraph here, so an underline below one makes it a heading.
    assert differing == ["[foo]: /url\nbar\n===\n[foo]\n", "[foo]: /url\n===\n[foo]\n"]


def test_a_row_of_dashes_is_a_row_of_its_table():
    lines = ["| a | b |", "|---|---|", "| 1 | 2 |", "| - | - |", "| 3 | 4 |"]
    assert [block.text for block in parse(lines).blocks] == ["\n".join(lines)]
