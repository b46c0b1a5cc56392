"""The records of changes to shared episodes that can no longer be read."""

import posixpath
from collections.abc import Iterator

from remind_ls.notes.diagnostics.problems import CheckedFile, Problem
from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.syntax.memory_notes.changes import DAMAGED, is_damaged
from remind_ls.syntax.memory_notes.episodes import entries_in
from remind_ls.text.positions import span_in
from remind_ls.workspace.memory.layout import CHANGES, subfolder_of


def damaged_records(file: CheckedFile) -> Iterator[Problem]:
    path = file.path
    if subfolder_of(path) != CHANGES or not file.view.workspace.mount.is_memory(path.partition("/")[0]):
        return
    for entry, line, source, _ in entries_in(file.note, posixpath.basename(path).removesuffix(NOTE_SUFFIX)):
        if is_damaged(entry):
            first_line = source.partition("\n")[0]
            yield Problem(span_in(first_line, 0, len(first_line), line), f"This record {DAMAGED}.")
