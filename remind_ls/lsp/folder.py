"""One workspace as this editor has it: its service, its open documents and how the editor spells them."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

from lsprotocol import types as lsp

from remind_ls.chores import CHORES
from remind_ls.errors import RemindError
from remind_ls.lsp import convert
from remind_ls.lsp.connection import Connection
from remind_ls.lsp.features.linked_undo import LinkedUndo
from remind_ls.lsp.features.moves import EditorMoves
from remind_ls.lsp.messages import EditorListener
from remind_ls.lsp.offers import Offers
from remind_ls.lsp.reading import Reading
from remind_ls.lsp.uris import uri_of
from remind_ls.notes.queries.name_index import directory, unwritten_names
from remind_ls.notes.queries.subjects import Location
from remind_ls.personal.files import NAMES
from remind_ls.store.history.moves import Move
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.text.display import some_of
from remind_ls.text.encoding import is_text, read_text
from remind_ls.text.lines import Text, well_formed
from remind_ls.text.positions import Point, Span, span_in
from remind_ls.verbs.items import AMBIGUOUS, PLACE, find_item
from remind_ls.verbs.results import EditorLocation
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.drafts import Draft
from remind_ls.workspace.buffers.leases import same_lines
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.files.batch import FileChange
from remind_ls.workspace.locations import Root, choose_database, personal_folder
from remind_ls.workspace.service.loop import Service
from remind_ls.workspace.workspace import Workspace

_PATIENCE_SECONDS = 30
_ECHO_SECONDS = 3.0
"""How long to wait for the editor to report an edit or a reload that it was asked for."""
_REMEMBERED_URIS = 16_384


class Folder:
    """It is also its session's `Editor`, through which a verb reaches the open buffers."""

    def __init__(
        self,
        connection: Connection,
        root: Root,
        spelled: Path,
        *,
        is_first: bool,
        on_change: Callable[[], None],
        all_folders: Callable[[], list["Folder"]],
    ) -> None:
        self._all_folders = all_folders
        self._connection = connection
        self.root = root
        self.spelled = spelled
        """The root as the editor writes it, which may be through a symlink."""
        self.uris: dict[str, str] = {}
        """Each open document's URI, by path."""
        self.after_save: dict[str, Callable[[], None]] = {}
        """Jobs that run after each save until they take themselves out, by the item that they wait for."""
        self.shown_revisions: dict[str, int] = {}
        """For a node, the revision that the person was last shown."""
        self.offered_notes: set[str] = set()
        """The unwritten notes that the person is being asked whether to create."""
        self._uri_of = lru_cache(_REMEMBERED_URIS)(lambda path: uri_of(spelled / path))
        self.listener = EditorListener(connection, root.path.name, on_change)
        database = choose_database(None) if is_first else None  # One database holds one root.
        self.workspace = Workspace(root, author=connection.client_name, database=database, listener=self.listener)
        self.workspace.scan.counts_later = True
        self.workspace.config.set_editor_settings(connection.editor_settings)
        self.listener.is_first_compile = not self.workspace.store.history.head_id()
        self.listener.on_names_settled = partial(_cache_names_with_unwritten, self.workspace)
        self.session = Session(self.workspace, self)
        self._personal_stamps: list[str] | None = None
        """The size and time of MEMORY.md and USER.md, when they were last looked at."""
        self.moves = EditorMoves(self.session, self.warn)
        self.linked_undo = LinkedUndo(self.session, self.warn)
        self.reading = Reading(self.workspace)
        self.offers = Offers(self.session)
        chores = (*CHORES, _cache_names, self._watch_personal_notes, self.reading.count, self.offers.search)
        self.service = Service(self.workspace, chores)
        self.service.start()

    def uri(self, path: str) -> str:
        if path in self.uris:
            return self.uris[path]
        mount = self.workspace.mount
        return uri_of(mount.locate(path)) if mount.covers(path) else self._uri_of(path)

    @property
    def is_personal(self) -> bool:
        return self.root.path == personal_folder(self.workspace.home)

    @property
    def edits_summaries(self) -> bool:
        """Whether `remind.summarize` opens the summary for editing, as it does in our own clients."""
        return self._connection.wants("reloads")

    def neighbours(self) -> list["Folder"]:
        """The editor's other workspaces."""
        return [folder for folder in self._all_folders() if folder is not self]

    def has_item(self, name: str) -> bool:
        """Whether this root has the item that an id or a note's name means. A place says nothing of its root."""
        name = well_formed(name)
        if self.workspace.buffers.shows(name):
            return True
        if PLACE.fullmatch(name):
            return False
        try:
            find_item(Session(self.workspace), name, even_hidden=True)
        except RemindError as error:
            return error.code == AMBIGUOUS
        return True

    def location(self, location: Location) -> lsp.Location:
        return lsp.Location(self.uri(location.path), convert.to_range(location.span, self._connection.encoding))

    def json_location(self, location: Location) -> EditorLocation:
        return {
            "uri": self.uri(location.path),
            "range": convert.to_json_range(location.span, self._connection.encoding),
        }

    def locate(self, node: NodeRow) -> EditorLocation:
        start, end = span_in(node.content, 0, len(node.content), node.line)
        if node.source_height:  # Its text is derived, so it stands for whole lines.
            end = Point(node.end_line + 1)
        return self.json_location(Location(node.path, Span(start, end)))

    def warn(self, message: str) -> None:
        self._connection.show(message, lsp.MessageType.Warning)

    def modified(self, paths: Sequence[str]) -> set[str]:
        if not self._connection.wants("reloads"):
            return set()
        params = {"uris": [self.uri(path) for path in paths]}
        try:
            uris = self._connection.protocol.ask("remind/modified", params).result(_PATIENCE_SECONDS)
        except TimeoutError:
            raise RemindError("the editor did not say which notes have unsaved changes") from None
        return {path for path in paths if isinstance(uris, list) and self.uri(path) in uris}

    def apply(self, edits: Sequence[tuple[Draft, Text]], label: str) -> None:
        names = some_of([draft.path for draft, _ in edits])
        if not self._connection.supports("workspace.apply_edit"):
            raise RemindError(f"this editor takes no edits from a server; save {names} and try again")
        self._edit_buffers(edits, label)
        self.warn(f"You have unsaved text in {names}, so this change is not on disk until you save.")

    def follow(self, changes: Sequence[FileChange], moves: Sequence[Move], behind: Sequence[Draft], label: str) -> None:
        workspace, connection = self.workspace, self._connection
        self.linked_undo.remember(changes, moves, workspace.buffers.drafts)
        written = {change.path: change.after for change in changes}
        removed = [draft for draft in behind if written[draft.path] is None]
        texts = []
        for draft in behind:
            data = written[draft.path]
            if data is not None:
                texts.append((draft, read_text(data)))
        outdated = [(draft, text) for draft, text in texts if not same_lines(draft.text, text)]
        if connection.wants("reloads") and behind:
            params = {
                "changed": [self.uri(draft.path) for draft, _ in texts],
                "removed": [self.uri(draft.path) for draft in removed],
            }
            connection.protocol.tell("remind/reload", params)
            workspace.buffers.wait_for_edits([*removed, *(draft for draft, _ in outdated)], _ECHO_SECONDS)
        elif connection.supports("workspace.apply_edit"):
            # The protocol cannot ask for a reload. The files are right whether or not the editor takes this edit.
            edits = [(draft, text) for draft, text in outdated if is_text(written[draft.path])]
            with suppress(RemindError):
                self._edit_buffers(edits, label)
        workspace.leases.renew(workspace.buffers.drafts, workspace.author, look_again=True)

    @property
    def hides_last_line(self) -> bool:
        return self._connection.is_neovim

    @property
    def moves_files(self) -> bool:
        return self._connection.supports("workspace.apply_edit") and self._connection.can_operate("rename")

    def move(self, moves: Sequence[Move], label: str) -> None:
        operations = [lsp.RenameFile(self.uri(old), self.uri(new)) for old, new in moves]
        with self.moves.requesting(moves):
            self._send(lsp.WorkspaceEdit(document_changes=operations), label, moves[0][0])

    def _edit_buffers(self, edits: Sequence[tuple[Draft, Text]], label: str) -> None:
        if not edits:
            return
        connection, buffers = self._connection, self.workspace.buffers
        names = some_of([draft.path for draft, _ in edits])
        if any(buffers.drafts.get(draft.path) is not draft for draft, _ in edits):
            raise RemindError(f"{names} changed meanwhile; nothing was written, so try again")
        changes = [
            (self.uri(draft.path), draft.version, convert.to_text_edits(draft.text, text, connection.encoding))
            for draft, text in edits
        ]
        edit = convert.to_workspace_edit(
            changes, versioned=connection.supports("workspace.workspace_edit.document_changes")
        )
        self._send(edit, label, names)
        buffers.wait_for_edits([draft for draft, _ in edits], _ECHO_SECONDS)

    def _watch_personal_notes(self, workspace: Workspace) -> None:
        """Tell the editor when MEMORY.md or USER.md changes, since agents' writes to them are in this review."""
        folder = personal_folder(workspace.home)
        stamps = [_stamp(folder / name) for name in NAMES.values()]
        if self._personal_stamps not in (None, stamps):
            workspace.listener.changed()
        self._personal_stamps = stamps

    def _send(self, edit: lsp.WorkspaceEdit, label: str, names: str) -> None:
        pending = self._connection.workspace_apply_edit(lsp.ApplyWorkspaceEditParams(edit, label))
        try:
            reply: object = pending.result(_PATIENCE_SECONDS)
        except TimeoutError:
            raise RemindError(f"the editor did not answer the edit to {names}") from None
        if not isinstance(reply, dict) or not reply.get("applied"):
            reason = reply.get("failureReason") if isinstance(reply, dict) else None
            raise RemindError(f"the editor declined the edit to {names}: {reason or 'it gave no reason'}")


def _stamp(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns}"


def _cache_names(workspace: Workspace) -> None:
    """Index the names that completion offers, while nobody waits for them."""
    directory(View(workspace))


def _cache_names_with_unwritten(workspace: Workspace) -> None:
    """Also the names of notes that are linked but not written. Any save may change those, so this is no chore."""
    view = View(workspace)
    directory(view)
    unwritten_names(view)
