"""Where each tag is used."""

from collections.abc import Iterable

from remind_ls.store.connection import Table, pack_span, unpack_span
from remind_ls.syntax.names import fold
from remind_ls.text.positions import Span


class Tags(Table):
    def set(self, file_id: int, tags: Iterable[tuple[str, Span]]) -> None:
        self._rows("DELETE FROM tags WHERE file_id = ?", file_id)
        self._db.executemany(
            "INSERT OR IGNORE INTO tags VALUES (?, ?, ?, ?)",
            [(fold(name), file_id, pack_span(span), name) for name, span in tags],
        )

    def uses(self, name: str) -> list[tuple[str, str, Span]]:
        """The path, spelling and place of each use of a tag, or of one nested under it."""
        rows = self._rows(
            """SELECT path, name, span FROM tags JOIN files ON id = file_id
               WHERE key = ?1 OR (key >= ?1 || '/' AND key < ?1 || '0')""",
            fold(name),
        )
        return [(path, spelling, unpack_span(span)) for path, spelling, span in rows]

    def counts(self) -> dict[str, int]:
        return dict(self._rows("SELECT name, count(*) FROM tags GROUP BY name"))
