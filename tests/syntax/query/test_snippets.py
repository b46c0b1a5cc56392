import unicodedata

import pytest

from remind_ls.syntax.query.parser import parse_query
from remind_ls.syntax.query.snippets import snippet


@pytest.mark.parametrize(
    ("text", "query", "expected"),
    [
        ("The quince\n  ripens late.", "when is the quince ripening?", "The <quince> <ripens> late."),
        ("A cold frame in the cold.", '"cold frame"', "A <cold frame> in the cold."),
        ("Call parseHttpResponse now", "http!", "Call parse<Http>Response now"),
        (unicodedata.normalize("NFD", "😀 Crème brûlée"), "brulee", "😀 Crème <brûlée>"),
        ("我喜欢北京烤鸭", "北京", "我喜欢<北京>烤鸭"),
        ("猫在桌子上", "猫", "<猫>在桌子上"),
        ("Tomatoes and beans", "toma", "<Tomatoes> and beans"),
        ("Tomatoes and beans", "tomato NOT beans", "<Tomatoes> and beans"),
        ("I like C++ and C", "c++", "I like <C++> and C"),
    ],
)
def test_the_match_is_marked(text, query, expected):
    assert snippet(text, parse_query(query)).marked("<", ">") == expected


def test_a_long_text_is_cut_between_words_around_the_most_terms():
    text = "A quince first. " + "Padding words. " * 40 + "The quince ripens late. " + "More padding. " * 40
    found = snippet(text, parse_query("ripening quinces"))
    assert "The <quince> <ripens> late." in found.marked("<", ">") and len(found.text) <= 162
    assert found.text[0] == found.text[-1] == "…" and f" {found.text[1:-1]} " in text
