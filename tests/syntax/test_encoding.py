import codecs
import random

import pytest

from remind_ls.errors import RemindError
from remind_ls.syntax.encoding import BinaryError, decode, read_text

CLEAN = "# Café\n\nIt’s “open”.\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        codecs.BOM_UTF16_LE + CLEAN.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-16-le"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-32"),
        CLEAN.encode("utf-16") + b"\n",
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "\r\n", 1).encode(),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one_and_writes_back_the_same(data):
    assert read_text(data).lines == CLEAN.split("\n")
    text, found = decode(data)
    assert found.encode(text) == data


@pytest.mark.parametrize(
    ("meta", "codec", "words"),
    [
        ('<meta charset="Shift_JIS">', "cp932", "東京①"),
        ("<META http-equiv=Content-Type content='text/html; charset=gb2312'>", "gbk", "北京的镕"),
        ("<meta charset=x-sjis>", "cp932", "東京"),
        ("<meta charset=windows-1251>", "cp1251", "Привет"),
        ('<meta charset="euc-kr">', "cp949", "서울"),
        ('<meta charset="iso-8859-1">', "cp1252", "“Café”"),
        ('<meta charset="windows-1251">', "utf-8", "Привет"),  # Saved again, with its old declaration.
        ('<meta charset="rot13">', "cp1252", "Café"),
        ('<meta charset="utf-16">', "cp1252", "Cafés"),
        ('<meta charset="nonsense">', "cp1252", "Café"),
    ],
)
def test_a_page_in_a_legacy_encoding_is_read_as_it_says(meta, codec, words):
    page = f"<html>{meta}<p>{words}</p>"
    text, found = decode(data := page.encode(codec))
    assert (text, found.encode(text)) == (page, data)


def test_a_declaration_counts_neither_in_damaged_utf8_nor_in_a_note():
    assert "Crème brûlée" in decode('<meta charset="iso-8859-1">Crème brûlée'.encode() + b"\xa0")[0]
    assert "Café" in decode('<div>Write `<meta charset="koi8-r">`, Café</div>'.encode("cp1252"))[0]


def test_one_bad_byte_does_not_turn_utf8_into_another_encoding():
    data = "Crème brûlée ".encode() + b"\xff"
    assert read_text(data).lines == ["Crème brûlée \ufffd"]
    assert decode(data)[1].encode(decode(data)[0]) == data


@pytest.mark.parametrize("data", [b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", random.Random(1).randbytes(4000), bytes(500)])
def test_binary_is_refused(data):
    with pytest.raises(BinaryError):
        decode(data)


def test_a_stray_nul_is_still_text():
    assert read_text(b"# Plan\n\nOne\0two and more words.\n").lines[2] == "One\0two and more words."


def test_text_that_an_encoding_lacks_is_refused_by_name():
    with pytest.raises(RemindError, match=r"cp1252.*京"):
        decode(CLEAN.encode("cp1252"))[1].encode("京")
