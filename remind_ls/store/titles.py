"""The full-text index of what files are called: a row for each under its id, with its path, title and aliases."""

import sqlite3
from collections.abc import Iterable
from itertools import groupby

from remind_ls.store.connection import EACH, each
from remind_ls.store.fulltext import FullText
from remind_ls.store.words import sized
from remind_ls.syntax.names import format_of, is_note

_KINDS = "kind IN ('file', 'title', 'alias')"


class Titles(FullText):
    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db, "titles")

    def replace(self, file_id: int, old: Iterable[tuple[str, str]], new: Iterable[tuple[str, str]]) -> None:
        """Follow a change of a file's names, each given with its kind."""
        if (before := _text(old)) != (after := _text(new)):
            self.remove([sized(file_id, before)] if before else [])
            self.add([sized(file_id, after)] if after else [])

    def of(self, file_ids: Iterable[int]) -> dict[int, list[tuple[str, str]]]:
        """The kind and text of each file's names."""
        query = f"SELECT file_id, kind, name FROM names WHERE file_id IN {EACH} AND {_KINDS} ORDER BY file_id"
        rows = groupby(self._rows(query, each(file_ids)), lambda row: row[0])
        return {file_id: [row[1:] for row in names] for file_id, names in rows}

    def rebuild(self) -> None:
        self.clear()
        for file_id, names in self.of(self._values("SELECT id FROM files")).items():
            self.replace(file_id, (), names)


def wordings(names: Iterable[tuple[str, str]]) -> list[str]:
    """A file's folders, its name without the suffix, and its title and aliases. An attachment has none."""
    given = sorted(one for one in names if one[0] in ("file", "title", "alias"))
    path = next((name for kind, name in given if kind == "file"), "")
    if not (is_note(path) or format_of(path)):
        return []
    folder, _, stem = path.rpartition(".")[0].rpartition("/")
    return [folder, *dict.fromkeys([stem, *(name for kind, name in given if kind != "file")])]


def _text(names: Iterable[tuple[str, str]]) -> str:
    return "\n".join(wordings(names))
