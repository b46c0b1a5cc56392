"""Where each tag is used."""

from collections.abc import Iterable

from remind_ls.store.connection import Table, pack_span, unpack_span
from remind_ls.syntax.names import fold
from remind_ls.text.positions import Span

INSERT_TAG = "INSERT INTO tags (file_id, key, name, line, span) VALUES (?, ?, ?, ?, ?)"
"""Takes the file's id and then one of the `tag_rows`."""


def tag_rows(tags: Iterable[tuple[str, Span]]) -> list[tuple[object, ...]]:
    """One for each tag and place."""
    names: dict[tuple[str, Span], str] = {}
    for name, span in tags:
        names.setdefault((fold(name), span), name)
    return [
        (key, name, span.start.line, pack_span(span.shifted(-span.start.line))) for (key, span), name in names.items()
    ]


class Tags(Table):
    def set(self, file_id: int, tags: Iterable[tuple[str, Span]]) -> None:
        self._rows("DELETE FROM tags WHERE file_id = ?", file_id)
        self._add(file_id, tags)

    def replace(self, file_id: int, first: int, end: int | None, tags: Iterable[tuple[str, Span]], shift: int) -> None:
        """Put these in the place of the tags from one line to before another, and move those below."""
        self._rows("DELETE FROM tags WHERE file_id = ? AND line >= ? AND coalesce(line < ?, TRUE)", file_id, first, end)
        if shift:
            self._rows("UPDATE tags SET line = line + ? WHERE file_id = ? AND line >= ?", shift, file_id, end)
        self._add(file_id, tags)

    def _add(self, file_id: int, tags: Iterable[tuple[str, Span]]) -> None:
        self._db.executemany(INSERT_TAG, [(file_id, *row) for row in tag_rows(tags)])

    def uses(self, name: str) -> list[tuple[str, str, Span]]:
        """The path, spelling and place of each use of a tag, or of one nested under it."""
        rows = self._rows(
            """SELECT path, name, line, span FROM tags JOIN files ON id = file_id
               WHERE key = ?1 OR (key >= ?1 || '/' AND key < ?1 || '0') ORDER BY key, file_id, line""",
            fold(name),
        )
        return [(path, spelling, unpack_span(span).shifted(line)) for path, spelling, line, span in rows]

    def by_file(self) -> dict[int, list[str]]:
        """Each file's tags, in the order in which they are written."""
        rows = self._rows("SELECT file_id, name, line, span, key FROM tags")
        tags: dict[int, list[str]] = {}
        for file_id, name, *_ in sorted(rows, key=lambda row: (row[2], unpack_span(row[3]), row[4])):
            tags.setdefault(file_id, []).append(name)
        return tags

    def counts(self) -> dict[str, int]:
        return dict(self._rows("SELECT name, count(*) FROM tags GROUP BY name"))
