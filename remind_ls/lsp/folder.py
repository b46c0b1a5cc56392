"""One workspace as this editor has it: its service, its open documents and how the editor spells them."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from lsprotocol import types as lsp

from remind_ls.errors import RemindError
from remind_ls.lsp import convert
from remind_ls.lsp.edits import can_apply, to_edit
from remind_ls.lsp.reporting import Reporter
from remind_ls.lsp.uris import uri_of
from remind_ls.memory.session import Json, Session
from remind_ls.notes.changes import Changes
from remind_ls.notes.directory import directory, unwritten_names
from remind_ls.notes.subjects import Location
from remind_ls.store.nodes import NodeRow
from remind_ls.syntax.positions import Point, Span, span_in
from remind_ls.syntax.text import Text, well_formed
from remind_ls.verbs import CHORES
from remind_ls.workspace.buffers import Draft
from remind_ls.workspace.locations import Root, choose_database
from remind_ls.workspace.service import Service
from remind_ls.workspace.view import View
from remind_ls.workspace.workspace import Workspace

if TYPE_CHECKING:
    from remind_ls.lsp.server import Server

_PATIENCE_SECONDS = 30
_REMEMBERED_URIS = 16_384


class Folder:
    def __init__(self, server: "Server", root: Root, spelled: Path, *, is_first: bool) -> None:
        self._server = server
        self.root = root
        self.spelled = spelled
        """The root as the editor writes it, which may be through a symlink."""
        self.uris: dict[str, str] = {}
        """Each open document's URI, by path."""
        self._uri_of = lru_cache(_REMEMBERED_URIS)(lambda path: uri_of(spelled / path))
        self._planned_moves: dict[tuple[str, str], tuple[str, int]] = {}
        self.reporter = reporter = Reporter(server, root.path.name)
        database = choose_database(None) if is_first else None  # One database holds one root.
        self.workspace = Workspace(root, author=server.client_name, database=database, listener=reporter)
        self.workspace.counts_later = True
        self.workspace.config.set_editor_settings(server.editor_settings)
        reporter.is_first_compile = not self.workspace.store.history.head_id()
        reporter.prepare = partial(_gather_all_names, self.workspace)
        self.session = Session(self.workspace, self)
        self.service = Service(self.workspace, (*CHORES, _gather_names))
        self.service.start()

    def uri(self, path: str) -> str:
        return self.uris.get(path) or self._uri_of(path)

    def knows(self, node_id: str) -> bool:
        return self.workspace.store.nodes.get(well_formed(node_id)) is not None or self.workspace.buffers.shows(node_id)

    def location(self, location: Location) -> lsp.Location:
        return lsp.Location(self.uri(location.path), convert.to_range(location.span, self._server.encoding))

    def json_location(self, location: Location) -> Json:
        return {"uri": self.uri(location.path), "range": convert.to_json_range(location.span, self._server.encoding)}

    def locate(self, node: NodeRow) -> Json:
        start, end = span_in(node.content, 0, len(node.content), node.line)
        if node.source_height:  # Its text is derived, so it stands for whole lines.
            end = Point(node.end_line + 1)
        return self.json_location(Location(node.path, Span(start, end)))

    @property
    def takes_edits(self) -> bool:
        return self._server.supports("workspace.apply_edit")

    def apply(self, edits: Sequence[tuple[Draft, Text]], label: str) -> None:
        server, drafts = self._server, self.workspace.buffers.drafts
        names = ", ".join(draft.path for draft, _ in edits)
        if not self.takes_edits:
            raise RemindError(f"this editor takes no edits from a server; save {names} and try again")
        if any(drafts.get(draft.path) is not draft for draft, _ in edits):
            raise RemindError(f"{names} changed meanwhile; nothing was written, so try again")
        changes = [
            (self.uri(draft.path), draft.version, convert.to_text_edits(draft.text, text, server.encoding))
            for draft, text in edits
        ]
        edit = convert.to_workspace_edit(
            changes, versioned=server.supports("workspace.workspace_edit.document_changes")
        )
        self._send(edit, label, names)

    def move(self, view: View, changes: Changes, label: str) -> bool:
        server = self._server
        if not (self.takes_edits and can_apply(server, changes)):
            return False
        self._send(to_edit(server, self, view, changes), label, changes.moves[0][0])
        return True

    def expect_moves(self, view: View, changes: Changes) -> None:
        """VS Code asks `willRenameFiles` about our own moves too, after it has applied their edits."""
        for move in changes.moves:
            edited = next(iter(changes.edits), None)
            if edited and (note := view.note(edited) or view.document(edited)):
                self._planned_moves[move] = edited, note.digest

    def was_mended(self, old: str, new: str) -> bool:
        edited, digest = self._planned_moves.pop((old, new), ("", 0))
        view = View(self.workspace)
        note = (view.note(edited) or view.document(edited)) if edited else None
        return note is not None and note.digest != digest

    def _send(self, edit: lsp.WorkspaceEdit, label: str, names: str) -> None:
        try:
            reply: object = self._server.workspace_apply_edit(lsp.ApplyWorkspaceEditParams(edit, label)).result(
                _PATIENCE_SECONDS
            )
        except TimeoutError:
            raise RemindError(f"the editor did not answer the edit to {names}") from None
        if not isinstance(reply, dict) or not reply.get("applied"):
            reason = reply.get("failureReason") if isinstance(reply, dict) else None
            raise RemindError(f"the editor declined the edit to {names}: {reason or 'it gave no reason'}")


def _gather_names(workspace: Workspace) -> None:
    """For completion, while nobody waits for them."""
    directory(View(workspace))


def _gather_all_names(workspace: Workspace) -> None:
    """Too much for a chore: any save may change which notes are unwritten."""
    directory(view := View(workspace))
    unwritten_names(view)
