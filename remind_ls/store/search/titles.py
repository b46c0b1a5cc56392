"""The full-text index of what files are called: a row for each under its id, with its path, title and aliases."""

import sqlite3
from collections.abc import Collection, Iterable
from itertools import groupby, starmap

from remind_ls.store.connection import EACH, each
from remind_ls.store.search.fulltext import FullText
from remind_ls.store.search.words import sized

_KINDS = "kind IN ('file', 'title', 'alias')"


class Titles(FullText):
    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db, "titles")

    def follow(self, file_ids: Collection[int]) -> None:
        """Index the names that these files have now."""
        old = dict(self._rows(f"SELECT file_id, text FROM title_texts WHERE file_id IN {EACH}", each(file_ids)))
        new = {file: "\n".join(wordings(names)) for file, names in self.of(file_ids).items()}
        gone = sorted(old.items() - new.items())
        come = sorted(new.items() - old.items())
        self._db.executemany("DELETE FROM title_texts WHERE file_id = ? AND text = ?", gone)
        self._db.executemany("INSERT INTO title_texts VALUES (?, ?)", come)
        self.remove(starmap(sized, gone))
        self.add(starmap(sized, come))

    def of(self, file_ids: Iterable[int]) -> dict[int, list[tuple[str, str]]]:
        """The kind and text of each file's names."""
        query = f"SELECT file_id, kind, name FROM names WHERE file_id IN {EACH} AND {_KINDS} ORDER BY file_id"
        rows = groupby(self._rows(query, each(file_ids)), lambda row: row[0])
        return {file_id: [row[1:] for row in names] for file_id, names in rows}

    def count(self) -> int:
        return int(self._value("SELECT count(*) FROM titles_docsize"))

    def rebuild(self) -> None:
        self.clear()
        self._rows("DELETE FROM title_texts")
        self.follow(self._values("SELECT id FROM files WHERE present AND hash IS NOT NULL"))


def wordings(names: Iterable[tuple[str, str]]) -> list[str]:
    """A file's folders, its name without the suffix, and its title and aliases."""
    given = sorted(names)
    folder, _, stem = next((name for kind, name in given if kind == "file"), "").rpartition(".")[0].rpartition("/")
    return [folder, *dict.fromkeys([stem, *(name for kind, name in given if kind != "file")])]
