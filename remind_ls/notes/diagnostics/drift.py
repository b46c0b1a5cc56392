"""The episodes of a note whose code has moved on."""

import posixpath
from collections.abc import Iterator

from remind_ls.notes.diagnostics.problems import CheckedFile, Problem
from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.syntax.memory_notes.episodes import entries_in
from remind_ls.text.positions import span_in
from remind_ls.workspace.drift.changes import marks_on
from remind_ls.workspace.drift.naming import names_code
from remind_ls.workspace.drift.repository import repository_of
from remind_ls.workspace.memory.layout import EPISODES, subfolder_of


def changed_code(file: CheckedFile) -> Iterator[Problem]:
    workspace, path = file.view.workspace, file.path
    if subfolder_of(path) != EPISODES or not workspace.mount.is_memory(path.partition("/")[0]):
        return
    placed = entries_in(file.note, posixpath.basename(path).removesuffix(NOTE_SUFFIX))
    placed = [one for one in placed if file.lines is None or one.line in file.lines]
    stored = {row.id: row for row in file.view.store.episodes.by_ids((one.entry.id for one in placed), [])}
    with repository_of(workspace) as repository:
        if repository is None:
            return
        for entry, line, source, _ in placed:
            row = stored.get(entry.id)
            # One that is being rewritten in this buffer is left in peace.
            if row is None or row.path != path or row.written != source:
                continue
            entry = row.read()
            outdated = marks_on(repository, entry, file.view.hides).outdated if names_code(entry) else ()
            if outdated:
                first_line = source.partition("\n")[0]
                message = f"This may be out of date: {'; '.join(outdated)}."
                yield Problem(span_in(first_line, 0, len(first_line), line), message, episode_id=entry.id)
