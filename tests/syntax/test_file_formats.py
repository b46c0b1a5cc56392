import pytest

from remind_ls.syntax.file_formats import DERIVED_FORMATS, derived_format, is_data, is_note, is_page
from remind_ls.syntax.formats.parser import parse_document

SAMPLES = {"html": "<p>barley</p>", "json": '{"a": "barley"}', "jsonl": '{"a": "barley"}'}


@pytest.mark.parametrize("file_format", DERIVED_FORMATS.values(), ids=DERIVED_FORMATS)
def test_each_row_is_found_by_its_suffixes_and_names_a_reader_that_works(file_format):
    for suffix in file_format.suffixes:
        assert derived_format(f"a.b/File{suffix.upper()}") is file_format
    (block,) = parse_document(file_format.name, [SAMPLES.get(file_format.name, "a: barley")]).blocks
    assert "barley" in block.text


def test_a_file_is_of_one_kind_at_most():
    paths = ["a.md", "a.MARKDOWN", "a.htm", "a.yml", "a.png", "json", "a.json/b"]
    kinds = [[test for test in (is_note, is_page, is_data) if test(path)] for path in paths]
    assert kinds == [[is_note], [is_note], [is_page], [is_data], [], [], []]
