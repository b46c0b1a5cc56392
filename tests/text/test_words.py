import random
import sqlite3
import unicodedata

import pytest

from remind_ls.text.stems import stems_of
from remind_ls.text.words import composed, indexed, located, words_of


@pytest.mark.parametrize(
    ("text", "words", "parts"),
    [
        ("Crème BRÛLÉE, Straße, Łódź", "creme brulee strasse lodz", ""),
        (unicodedata.normalize("NFD", "Café 서울"), "cafe 서울 울", ""),
        ("max_retry_count", "max retry count", ""),
        ("parseHTTPResponse and URLs", "parsehttpresponse and urls", "parse http response"),
        ("C++ or C#, not C", "cplusplus or csharp not c", ""),
        ("用C++写", "用 cplusplus 写", ""),
        ("用Python写北京", "用 python 写北 北京 京", ""),
        ("ＡＢＣ１ ﬁne soft\xadware", "abc1 fine software", ""),
        ("\x1b[1;31mError\x1b[0m here", "error here", ""),
        ("ship👍🏽it ❤️ getUser 🇫🇷🇩🇪 ➋", "ship it getuser ➋", "get user 👍 ❤ 🇫🇷 🇩🇪"),
        ("aB3xK9qZ", "ab3xk9qz", ""),
    ],
)
def test_words_are_folded_and_names_are_taken_apart(text, words, parts):
    assert words_of(text) == (words.split(), parts.split())


def test_the_index_the_matcher_and_the_snippets_see_the_same_words():
    pieces = [
        *"aZ9 _-.'#+\n\0éİßǅ½ﬃ北京カｶﾞ한ก้😀\u0301\u200d\xa0й",
        "\x1b[0m",
        "camelCase",
        "XMLFile",
        "C++",
        "नमस्ते",
        "ΟΔΟΣ",
    ]
    chance = random.Random(6)
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE t USING fts5 (text, tokenize = 'ascii')")
    db.execute("CREATE VIRTUAL TABLE uses USING fts5vocab (t, 'instance')")
    for _ in range(1500):
        text = composed("".join(chance.choices(pieces, k=chance.randint(1, 8))))
        words, parts = words_of(text)
        db.execute("INSERT INTO t VALUES (?)", (indexed(text),))
        assert [term for (term,) in db.execute("SELECT term FROM uses ORDER BY offset")] == words + parts, repr(text)
        assert [[word for word, _, _ in found] for found in located(text)] == [words, parts], repr(text)
        db.rollback()


@pytest.mark.parametrize(
    ("language", "forms"),
    [
        ("english", "run runs running ran"),
        ("english", "try tries tried trying"),
        ("english", "city cities"),
        ("english", "use used using uses"),
        ("english", "child children"),
        ("english", "книга книги книгу"),
        ("german", "haus hauser hauses"),
        ("french", "cheval chevaux"),
    ],
)
def test_each_form_of_a_word_leads_to_the_others(language, forms):
    stems = stems_of(language)
    for word in forms.split():
        for other in forms.split():
            assert stems[other] == stems[word]
            assert other.startswith(tuple(stems.beginnings(word))) or other in stems.irregular(word), (word, other)
