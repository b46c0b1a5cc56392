"""Change notes on behalf of a verb: on disk, or in the buffer of a note that holds unsaved text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from remind_ls.errors import ConflictError
from remind_ls.store.history.journal import Lease
from remind_ls.syntax.markdown.parser import parse
from remind_ls.text.diff import unified
from remind_ls.text.encoding import EncodingError, Format, decode, is_text, read_text
from remind_ls.text.lines import Text
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.drafts import Draft
from remind_ls.workspace.compile.commit import commit
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.identity import FileState
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.files.batch import FileChange, check_writable, read_bytes, write_files


class Source(NamedTuple):
    """A note as it is now: its unsaved text if it has any, else its file."""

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
        before = "".join(whole[:first])
        after = "".join(whole[last:])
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
    workspace = session.workspace
    draft = workspace.buffers.drafts.get(path)
    data = read_bytes(workspace, path)
    on_disk = Source(path, data, draft)
    if draft is None or not workspace.leases.is_unsaved(draft, look_again=True):
        return on_disk  # A buffer that has yet to be reloaded must not bring its old text back.
    # An editor has only guessed at the text of a file that is not UTF-8, so its buffer does not stand for it.
    if not is_text(data) or (data is not None and on_disk.text().lines == draft.text.lines):
        return on_disk
    return Source(path, on_disk.encode(str(draft.text)), draft)


def keep_id(session: Session, edit: Edit, line: int, node_id: str) -> None:
    """Have the block that an edit puts on a line keep a node's id."""
    note = parse(read_text(edit.data or b"").lines)
    index = note.block_at(line)
    if index is not None:
        session.workspace.buffers.expect(edit.source.path, note, {index: node_id})


def apply_edits(
    session: Session, edits: Sequence[Edit], recorder: Recorder, moves: Sequence[tuple[str, str]] = ()
) -> list[str]:
    """Make the edits, and return the paths whose change waits in a buffer. Call while `exclusive`.

    Only the person may save their own unsaved text, so a note that has some changes in its buffer. Every other note
    changes on disk, and its buffer follows.
    """
    workspace, editor = session.workspace, session.editor
    plan = _checked_plan(session, edits)
    recorded = _record_unsaved(session, [edit.source for edit in plan.waiting], recorder.message)
    if recorded:
        recorder.made = None  # A file's versions must be in order, so what follows is a later snapshot.
    try:
        if plan.in_buffers:
            assert editor
            editor.apply(plan.in_buffers, recorder.message)
            workspace.buffers.save_messages.update((draft.path, recorder.message) for draft, _ in plan.in_buffers)
        if plan.on_disk or moves:
            write_files(workspace, plan.on_disk, recorder, moves)
    finally:
        if recorded:
            catch_up(workspace, recorded, recorder)  # The index follows the files, not the buffers.
    if editor:
        changes = [FileChange(source.path, source.data, data) for source, data in edits]
        editor.follow(changes, moves, plan.behind, recorder.message)
    return [edit.source.path for edit in plan.waiting]


def check_editable(session: Session, edits: Sequence[Edit]) -> None:
    """Raise what `apply_edits` would refuse these edits with."""
    _checked_plan(session, edits)


def diff_of(session: Session, edit: Edit) -> str:
    sides = (edit.source.data, edit.data)
    old_name, new_name = ("/dev/null" if data is None else edit.source.path for data in sides)
    texts = (session.screen.text("\n".join(read_text(data or b"").lines)) for data in sides)
    old, new = (text.removesuffix("\n").split("\n") if text else [] for text in texts)
    return f"--- {old_name}\n+++ {new_name}\n{unified(old, new) or '(only line ends or the encoding differ)'}"


@dataclass
class _Plan:
    on_disk: list[FileChange] = field(default_factory=list)
    behind: list[Draft] = field(default_factory=list)
    """Buffers with no unsaved text, whose files change."""
    in_buffers: list[tuple[Draft, Text]] = field(default_factory=list)
    waiting: list[Edit] = field(default_factory=list)
    """The edits that take effect when the person saves."""


def _checked_plan(session: Session, edits: Sequence[Edit]) -> _Plan:
    workspace, plan = session.workspace, _Plan()
    leases = workspace.leases.of_others()
    opened = [edit.source.path for edit in edits if edit.source.draft]
    modified = session.editor.modified(opened) if session.editor and opened else set()
    for edit in edits:
        path, draft = edit.source.path, edit.source.draft
        _require_no_other_buffer(session, path, leases)
        if draft and (path in modified or workspace.leases.is_unsaved(draft, look_again=True)):
            _plan_in_buffer(session, plan, edit, draft)
            continue
        if edit.source.data != edit.data:
            plan.on_disk.append(FileChange(path, edit.source.data, edit.data))
        if draft:
            plan.behind.append(draft)
    _require_text_to_stay_on_disk(plan)
    check_writable(workspace, plan.on_disk)
    return plan


def _plan_in_buffer(session: Session, plan: _Plan, edit: Edit, draft: Draft) -> None:
    path = draft.path
    if edit.data is None:  # Its buffer would stay, and saving that would bring the note back.
        raise ConflictError(f"this would delete {path}, which has unsaved changes; save or close it first")
    if not (is_text(edit.source.data) and is_text(edit.data)):
        # Old versions in a legacy encoding come back byte for byte, which no buffer can do.
        raise ConflictError(f"{path} is or was not UTF-8, so it cannot change while it is open; close it")
    text = read_text(edit.data)
    saved = read_bytes(session.workspace, path)
    differs = text.lines != draft.text.lines
    if differs:
        plan.in_buffers.append((draft, text))
    if differs or saved != edit.data:
        plan.waiting.append(edit)
    row = session.store.files.get(path)
    if differs and saved is None and row and row.hash is not None:
        plan.on_disk.append(FileChange(path, None, edit.data))  # The file is gone from under its buffer.


def _require_text_to_stay_on_disk(plan: _Plan) -> None:
    """Text that goes from a deleted note into a buffer would be in no file."""
    deleted = [change for change in plan.on_disk if change.after is None]
    for draft, text in plan.in_buffers if deleted else ():
        gained = {line.strip() for line in text.lines} - {line.strip() for line in draft.text.lines} - {""}
        for change in deleted:
            if any(line.strip() in gained for line in read_text(change.before or b"").lines):
                raise ConflictError(
                    f"this would move the text of {change.path} into {draft.path}, which has unsaved changes; "
                    "save it first"
                )


def _require_no_other_buffer(session: Session, path: str, leases: Mapping[str, Lease]) -> None:
    """Another editor may hold unsaved text for the file, and so may this one under a symlink's name."""
    workspace = session.workspace
    holders = {other: workspace.author for other in workspace.leases.held if other != path}
    holders |= {other: lease.author for other, lease in leases.items()}
    for other, author in holders.items():
        if workspace.scan.aliases.get(other, other) == workspace.scan.aliases.get(path, path):
            raise ConflictError(
                f"{other} has unsaved changes in {author}; save or close it there first", code="unsaved-elsewhere"
            )


def _record_unsaved(session: Session, sources: Sequence[Source], message: str) -> list[str]:
    """Put text that exists only in buffers into history, before it is overwritten."""
    workspace, store = session.workspace, session.store
    entries = [
        FileState(path, draft.note, data, workspace.buffers.hints(path, draft.note))
        for path, data, draft in sources
        if draft and store.files.get(path)
    ]
    if entries:
        with store.writing():
            commit(workspace, entries, Recorder(workspace, f"unsaved text before {message}"))
            for entry in entries:
                store.files.set_read(entry.path, "")
    return [entry.path for entry in entries]
