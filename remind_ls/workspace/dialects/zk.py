"""zk: a link may give only the id with which a note's file name starts."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass

from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.note import Note
from remind_ls.workspace.dialects.dialect import Dialect

_ID = re.compile(r"[^\W_]++(?=[-_ ])")


@dataclass(frozen=True)
class Zk(Dialect):
    name = "zk"

    def names(self, path: str, note: Note | None) -> Iterator[tuple[str, str]]:
        yield from super().names(path, note)
        found = _ID.match(posixpath.basename(path))
        if found and is_note(path):
            yield "note id", found[0]


DIALECT = Zk
