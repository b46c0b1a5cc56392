import random

import pytest

from remind_ls.text.lines import Text, well_formed
from remind_ls.text.positions import Point


def insert(source, line, units, encoding="utf-16"):
    text = Text.of(source)
    point = text.point(line, units, encoding)
    return str(text.replace(point, point, "X"))


@pytest.mark.parametrize(
    ("source", "line", "units", "expected"),
    [
        ("a\u2028b\ncd", 1, 0, "a\u2028b\nXcd"),
        ("a\fb\ncd", 1, 1, "a\fb\ncXd"),
        ("abc", 0, 99, "abcX"),
        ("ab\r\ncd", 0, 3, "abX\r\ncd"),
        ("ab\rcd", 1, 0, "ab\rXcd"),
        ("", 0, 0, "X"),
        ("abc\n", 7, 0, "abc\nX"),
    ],
)
def test_positions_are_those_of_the_protocol(source, line, units, expected):
    assert insert(source, line, units) == expected


@pytest.mark.parametrize(("encoding", "units"), [("utf-8", 7), ("utf-16", 3), ("utf-32", 2)])
def test_each_encoding_counts_its_own_units(encoding, units):
    assert insert("🎉京b", 0, units, encoding) == "🎉京Xb"
    assert Point(0).after("🎉京").units(encoding) == units


def test_a_position_inside_a_character_moves_before_it():
    assert insert("a🎉", 0, 2) == insert("a🎉", 0, 3, "utf-8") == "aX🎉"


def test_a_lone_surrogate_keeps_its_width():
    assert well_formed("a\ud83db") == "a\ufffdb"


@pytest.mark.parametrize(
    ("text", "data", "expected"),
    [
        ("é\nb\n", "é\nb\n".encode(), True),
        ("a\r\nb", b"a\r\nb", True),
        ("", b"", True),
        ("a\nb", b"a\nc", False),
        ("a\nb", b"ab", False),
        ("é", "é".encode("latin-1"), False),
        ("\ufeffa", "\ufeffa".encode(), False),
    ],
)
def test_a_text_is_plainly_its_own_bytes_and_no_others(text, data, expected):
    assert Text.of(text).is_plainly(data) == expected


def test_any_edits_leave_the_lines_of_the_edited_string():
    generator = random.Random(1)
    source, text = "", Text.of("")
    for _ in range(3000):
        places = [(line, column) for line, one in enumerate(text.lines) for column in range(len(one) + 1)]
        start, end = sorted(generator.choices(places, k=2))
        first, last = (len("".join(text.whole_lines()[:line])) + column for line, column in (start, end))
        new = "".join(generator.choices("a🎉\r\n", k=generator.randrange(8)))
        source = source[:first] + new + source[last:]
        text = text.replace(text.point(*start, "utf-32"), text.point(*end, "utf-32"), new)
        assert text == Text.of(source)
