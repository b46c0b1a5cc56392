"""Change notes on behalf of a verb: through the editor where they are open, else on disk."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from remind_ls.errors import ConflictError
from remind_ls.memory.session import Session
from remind_ls.store.writes import Lease
from remind_ls.syntax.encoding import EncodingError, Format, decode, is_text, read_text
from remind_ls.syntax.parser import parse
from remind_ls.syntax.text import Text
from remind_ls.workspace.buffers import Draft
from remind_ls.workspace.committing import commit
from remind_ls.workspace.compiling import catch_up
from remind_ls.workspace.disk import FileChange, check_writable, read_bytes, write_files
from remind_ls.workspace.identity import Entry
from remind_ls.workspace.recording import Recorder

_ECHO_SECONDS = 1.0


class Source(NamedTuple):
    """A note as the person sees it now."""

    path: str
    data: bytes | None
    draft: Draft | None

    def text(self) -> Text:
        return Text.of(self._decoded()[0])

    def encode(self, text: str) -> bytes:
        """New text for the note, in the encoding and with the byte order mark that it has."""
        return self._decoded()[1].encode(text)

    def with_lines(self, first: int, last: int, lines: Sequence[str]) -> bytes:
        """The bytes with lines `first` up to `last` replaced, and every other byte as it was."""
        text = self.text()
        whole, newline = text.whole_lines(), text.newline
        before, after = "".join(whole[:first]), "".join(whole[last:])
        if before and first >= len(whole) and whole[-1]:
            before += newline
        ends_open = last >= len(whole) and bool(whole[-1])
        middle = newline.join(lines) + (
            "" if ends_open or not lines else text.ends[last - 1] if last > first else newline
        )
        return self.encode(before + middle + after)

    def _decoded(self) -> tuple[str, Format]:
        try:
            return decode(self.data or b"")
        except EncodingError as error:
            raise EncodingError(f"cannot change {self.path}: {error}") from None


class Edit(NamedTuple):
    source: Source
    data: bytes | None
    """None removes the file."""


def source_of(session: Session, path: str) -> Source:
    draft = session.workspace.buffers.drafts.get(path)
    data = read_bytes(session.workspace, path)
    on_disk = Source(path, data, draft)
    # An editor has only guessed at the text of a file that is not UTF-8, so its buffer does not stand for it.
    if draft is None or not is_text(data) or (data is not None and on_disk.text().lines == draft.text.lines):
        return on_disk
    return Source(path, on_disk.encode(str(draft.text)), draft)


def keep_id(session: Session, edit: Edit, line: int, node_id: str) -> None:
    """Have the block that an edit puts on a line keep a node's id."""
    note = parse(read_text(edit.data or b"").lines, label_first=session.workspace.label_first)
    if (index := note.block_at(line)) is not None:
        session.workspace.buffers.expect(edit.source.path, note, {index: node_id})


def apply_edits(
    session: Session, edits: Sequence[Edit], recorder: Recorder, moves: Sequence[tuple[str, str]] = ()
) -> list[str]:
    """Make the edits, and return the paths whose change waits in a buffer. Call while `exclusive`."""
    workspace = session.workspace
    leases = workspace.leases.of_others()
    in_editor, on_disk, unsaved = [], [], []
    for source, data in edits:
        _require_no_other_buffer(session, source.path, leases)
        draft = source.draft
        is_unsaved = draft is not None and workspace.leases.is_unsaved(draft, look_again=True)
        # Old versions in a legacy encoding come back byte for byte, which no buffer can do.
        is_legacy = draft is not None and not (is_text(source.data) and is_text(data))
        if is_unsaved and is_legacy:
            raise ConflictError(f"{source.path} is or was not UTF-8, so it cannot change while it is open; close it")
        if is_unsaved:
            unsaved.append(source)
        # A buffer cannot be removed, nor be given other line ends. One that merely lags needs no edit.
        is_editable = not is_legacy and (is_unsaved or bool(session.editor and session.editor.takes_edits))
        if draft and is_editable and data is not None and (text := read_text(data)).lines != draft.text.lines:
            in_editor.append((draft, text))
            row = session.store.files.get(source.path)
            if row and row.hash is not None and read_bytes(workspace, source.path) is None:
                on_disk.append(FileChange(source.path, None, data))  # The file is gone from under its buffer.
        elif not is_unsaved or data is None:
            before = read_bytes(workspace, source.path) if draft else source.data
            on_disk += [FileChange(source.path, before, data)] if before != data else []

    check_writable(workspace, on_disk)
    recorded = _record_unsaved(session, unsaved, recorder.message)
    try:
        if in_editor:
            assert session.editor
            session.editor.apply(in_editor, recorder.message)
            workspace.save_messages.update((draft.path, recorder.message) for draft, _ in in_editor)
            workspace.buffers.wait_for_edits([draft for draft, _ in in_editor], _ECHO_SECONDS)
        if on_disk or moves:
            write_files(workspace, on_disk, recorder, moves)
    finally:
        if recorded:
            catch_up(workspace, recorded, recorder)  # The index follows the files, not the buffers.
    return [draft.path for draft, _ in in_editor]


def _require_no_other_buffer(session: Session, path: str, leases: Mapping[str, Lease]) -> None:
    """Another editor may hold unsaved text for the file, and so may this one under a symlink's name."""
    workspace = session.workspace
    holders = {other: workspace.author for other in workspace.leases.held if other != path}
    holders |= {other: lease.author for other, lease in leases.items()}
    for other, author in holders.items():
        if workspace.aliases.get(other, other) == workspace.aliases.get(path, path):
            raise ConflictError(f"{other} has unsaved changes in {author}; save or close it there first")


def _record_unsaved(session: Session, sources: Sequence[Source], message: str) -> list[str]:
    """Put text that exists only in buffers into history, before it is overwritten."""
    workspace, store = session.workspace, session.store
    entries = [
        Entry(path, draft.note, data, workspace.buffers.hints(path, draft.note))
        for path, data, draft in sources
        if draft and store.files.get(path)
    ]
    if entries:
        with store.writing():
            commit(workspace, entries, Recorder(workspace, f"unsaved text before {message}"))
            for entry in entries:
                store.files.set_read(entry.path, "")
    return [entry.path for entry in entries]
