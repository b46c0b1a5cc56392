"""Keep the forgotten notes that are on offer beside the paragraph that was last typed in."""

from bisect import bisect_right
from typing import NamedTuple

from remind_ls.notes.queries.cold_notes import ColdNotes
from remind_ls.search.forgotten import ForgottenNote, forgotten_notes
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.workspace import Workspace

_PAUSE_SECONDS = 1.5


class _Keystroke(NamedTuple):
    path: str
    line: int
    time: float


class _Found(NamedTuple):
    path: str = ""
    node_id: str = ""
    offers: tuple[ForgottenNote, ...] = ()


class Offers:
    """A keystroke only notes its place. The search is a chore that waits for a pause, and a lens reads its result."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._last: _Keystroke | None = None
        self._searched: _Keystroke | None = None
        self._found = _Found()

    def typed(self, path: str, line: int) -> None:
        self._last = _Keystroke(path, line, self._session.workspace.clock.uptime())

    def search(self, workspace: Workspace) -> None:
        last = self._last
        if last is None or last is self._searched or workspace.clock.uptime() - last.time < _PAUSE_SECONDS:
            return
        self._searched = last
        view, found, settings = View(workspace), _Found(), workspace.settings
        is_wanted = settings.display.code_lens and settings.diagnostics.cold_node != "off"
        note = view.drafts[last.path].note if is_wanted and last.path in view.drafts else None
        index = bisect_right(note.starts, last.line) - 1 if note else -1
        if note and index >= 0 and (block := note.blocks[index]).type in ("text", "list"):
            # Each item of a list may have a subject of its own.
            lines = block.text.split("\n")
            text = block.text if block.type == "text" else lines[min(last.line - note.starts[index], len(lines) - 1)]
            offers = forgotten_notes(self._session, view, last.path, text)
            node_id = view.node_id_at(last.path, last.line) if offers else None  # That may look at the whole note.
            found = _Found(last.path, node_id, tuple(offers)) if node_id else found
        if found != self._found:
            self._found = found
            workspace.listener.changed()

    def standing(self, view: View, path: str) -> list[tuple[NodeRow, ForgottenNote]]:
        """Each offer in a note, with its paragraph as that is now. One that has been read or removed since is over."""
        found, cold = self._found, ColdNotes(view)
        if found.path != path:
            return []
        offers = [offer for offer in found.offers if cold.last_use(offer.node.path)]
        return [(node, offer) for node in view.nodes(path) if node.id == found.node_id for offer in offers]
