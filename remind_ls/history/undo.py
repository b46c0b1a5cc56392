"""Work out what a note would be with part of its history undone."""

import re

from remind_ls.errors import ConflictError, RemindError, UsageError
from remind_ls.nodes.revisions import with_spacing
from remind_ls.store.nodes.files import FileRow
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.file_formats import derived_format
from remind_ls.syntax.markdown.parser import parse
from remind_ls.text.diff import follow_line, hunks
from remind_ls.text.encoding import read_text
from remind_ls.text.merge import without_change
from remind_ls.text.word_changes import with_losses_put_back
from remind_ls.verbs.edits import Edit, Source, keep_id, source_of
from remind_ls.verbs.session import Session
from remind_ls.workspace.files.batch import read_bytes

_TITLE = re.compile(rb"\A(?:---\r?\n.*?\n---\r?\n\s*)?# [^\n]*\n", re.DOTALL)


def history_lacks(session: Session, file: FileRow) -> bool:
    """Whether overwriting a file would lose bytes, because it could not be read or is known by name only."""
    if file.problem:  # History has the bytes of a file that is malformed, or not UTF-8.
        recorded = session.store.versions.at(file.id, session.store.history.head_id())
        try:
            return read_bytes(session.workspace, file.path) != recorded
        except RemindError:
            return True
    return bool(file.present and file.hash is None)


def undone(path: str, before: bytes | None, after: bytes | None, present: bytes | None) -> bytes | None:
    """The present bytes without the change from `before` to `after`."""
    if present in (after, before):
        return before
    if before is not None and after is not None and present is not None:
        merged = without_change(before, after, present)
        if merged is not None:
            return merged
    raise ConflictError(f"{path} has changed in the same place since; nothing was changed")


def undone_keeping_title(path: str, before: bytes | None, after: bytes | None, present: bytes | None) -> bytes | None:
    """As `undone`. A write that began a note cannot take it away once others have added to it, so its title stays."""
    if before is None and after and present not in (after, None):
        title = _TITLE.match(after)
        before = title[0] if title else None
    return undone(path, before, after, present)


def node_as_it_was(session: Session, node: NodeRow, snapshot_id: int, *, keep_added: bool = False) -> list[Edit]:
    """The edit, if one is needed, that gives a node its text as of a snapshot.

    A verb on a node can change more than the node: a heading's summary replaces its section, and a
    rewrite can add blocks. So what verbs did to it is undone first, as a whole. With `keep_added`, nothing is undone,
    and the node only gets back the sentences that it has lost.
    """
    if derived_format(node.path):
        if _text_at(session, node, snapshot_id) == (node.content if node.removed_at is None else None):
            return []
        raise UsageError(
            f"block {node.id} is derived from {node.path}, and cannot be restored alone; roll back the file",
            code="derived-restore",
            fields={"node_id": node.id, "file": node.path},
        )
    store = session.store
    # A removed block's row names the note as it was called then.
    file_id = node.file_id if node.removed_at is None else store.versions.latest_name(node.file_id, snapshot_id)
    source = now = source_of(session, node.path if file_id == node.file_id else store.files.path(file_id))
    line = node.line
    present = node.content if node.removed_at is None else None
    for command in () if keep_added else store.history.commands_on(node.id, snapshot_id):
        previous = store.history.before(command)
        before = store.versions.at(node.file_id, previous)
        after = store.versions.at(node.file_id, command)
        text = _text_at(session, node, previous)
        try:
            data = undone(node.path, before, after, now.data)
        except ConflictError:
            if text != _text_at(session, node, command) and node.type != "heading":
                break  # The node's own text was edited again, and restoring that is all that is asked.
            raise
        found = None if text is None else _line_of(text, data, line)
        if found is not None:
            now = now._replace(data=data)
            line = found
            present = text

    wanted = _text_at(session, node, snapshot_id)
    if keep_added and present is not None:
        wanted = with_losses_put_back(wanted, present) if wanted and wanted != present else present
    if wanted == present:
        return [] if now.data == source.data else [Edit(source, now.data)]
    lines = now.text().lines
    last = line + (present or "").count("\n") + 1
    if wanted is None:
        return [Edit(source, now.with_lines(*with_spacing(lines, line, last), []))]
    new, above = wanted.split("\n"), []
    if present is None:
        line = last = _former_place(session, node, wanted, snapshot_id, now)
        above = [""] if line and lines[line - 1].strip() else []
        new = above + new + ([""] if line < len(lines) and lines[line].strip() else [])
    edit = Edit(source, now.with_lines(line, last, new))
    keep_id(session, edit, line + len(above), node.id)
    return [edit]


def _text_at(session: Session, node: NodeRow, snapshot_id: int) -> str | None:
    """The text that a node had in its file at a snapshot. None if it was not there."""
    stored = session.store.nodes.get(node.id)
    if stored is None:
        return None
    for change in session.store.history.of_node(stored.key):
        if change.snapshot_id > snapshot_id and not change.by_revision:
            return change.old_text
    return stored.content if stored.removed_at is None else None


def _line_of(text: str, data: bytes | None, near: int) -> int | None:
    """The line of the block with this text. Of several, the nearest."""
    note = parse(read_text(data or b"").lines)
    starts = (start for start, block in zip(note.starts, note.blocks, strict=True) if block.text == text)
    return min(starts, key=lambda start: abs(start - near), default=None)


def _former_place(session: Session, node: NodeRow, text: str, snapshot_id: int, now: Source) -> int:
    """The line of the present note that corresponds to where a removed node stood."""
    versions = session.store.versions
    lines = now.text().lines
    old = versions.at(versions.lineage(node.file_id, snapshot_id)[-1], snapshot_id)
    end = len(lines) if lines[-1] else len(lines) - 1
    line = _line_of(text, old, node.line)
    return end if line is None else min(follow_line(line, hunks(read_text(old or b"").lines, lines)), end)
