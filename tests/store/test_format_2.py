"""Rows of format 1 read as they did."""

import struct
from contextlib import closing

import pytest

from remind_ls.store.connection import connect, pack_span, unpack_span
from remind_ls.store.schema import MIGRATIONS
from remind_ls.store.store import Store
from remind_ls.text.positions import Point, Span


@pytest.mark.parametrize("flag", ["Private: true", "---\nprivat: true\n---"])
def test_rows_of_format_1_read_as_they_did(tmp_path, flag):
    span = Span(Point(300, 1, 2, 3), Point(300, 4, 5, 6))
    with closing(connect(tmp_path / "a.db", MIGRATIONS[:1])) as db:
        db.execute("INSERT INTO files (id, path, present) VALUES (1, 'a.md', 1)")
        db.execute("INSERT INTO tags VALUES ('soil', 1, ?, 'Soil')", [struct.pack("<8I", *span.start, *span.end)])
        db.execute(
            """INSERT INTO nodes VALUES
               (200, 'id', 1, NULL, 1, 0, 'kv', '', 7, 1, 1, 0.5, 0, 0, 0, 0, NULL, 1, 2, NULL, 'toon', 1, 0, 'a')"""
        )
        db.execute("INSERT INTO changes VALUES (1, 2, 200, 'mod', 1, '', 5, ?, 0, NULL)", [flag])
    with closing(Store(tmp_path / "a.db")) as store:
        assert store.tags.uses("soil") == [("a.md", "Soil", span)]
        assert store.history.maybe_made_public() == [(1, "a.md", 0, flag, 2, False)]


@pytest.mark.parametrize("largest", [0, 255, 256, 65_535, 65_536, 2**32 - 1])
def test_a_span_of_any_size_is_kept(largest):
    span = Span(Point(0, 0, 0, 0), Point(0, 0, largest, 0))
    assert unpack_span(pack_span(span)) == span
