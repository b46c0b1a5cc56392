import codecs
import random

import pytest

from remind_ls.text.encoding import EncodingError, decode, is_text, read_text

CLEAN = "# Café\n\nIt’s “open”.\n"


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        codecs.BOM_UTF16_LE + CLEAN.encode("utf-16-le"),
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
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
    ("data", "cause"),
    [
        ("# Plan\n\nПривет\n".encode("cp1251"), "not valid UTF-8 at line 3"),
        (CLEAN.encode("cp1252"), "not valid UTF-8 at line 1"),
        ('<meta charset="Shift_JIS">\n東京'.encode("cp932"), "not valid UTF-8 at line 2"),
        ("Crème brûlée\n".encode("utf-8-sig") + b"\xff", "not valid UTF-8 at line 2"),
        (CLEAN.encode("utf-16") + b"\n", "not valid UTF-16-.E at line 4"),
        ("# Plan\n".encode("utf-16-le"), "UTF-16 with no byte order mark"),
        (codecs.BOM_UTF32_LE + CLEAN.encode("utf-32-le"), "UTF-32"),
        (bytes(500), "a binary file"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "not valid UTF-8"),
        (random.Random(1).randbytes(4000), "not valid UTF-8"),
    ],
)
def test_anything_else_is_refused_with_the_cause_and_the_cure(data, cause):
    assert not is_text(data)
    with pytest.raises(EncodingError, match=f"{cause}.*; save it as UTF-8"):
        decode(data)


def test_an_old_version_that_is_not_utf8_can_still_be_shown():
    assert read_text("Café\n".encode("cp1252")).lines == ["Caf\ufffd", ""]


def test_a_stray_nul_is_still_text():
    assert decode(b"# Plan\n\nOne\0two and more words.\n")[0].endswith("One\0two and more words.\n")
