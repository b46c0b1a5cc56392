"""What every verb works with: a workspace, and whoever is asking."""

import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from remind_ls.errors import NotFoundError, UsageError, edit_notes_error
from remind_ls.store.history.revisions import BY_RECORD
from remind_ls.store.nodes.nodes import NodeRow, NodeText
from remind_ls.store.store import Store
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.lines import Text
from remind_ls.verbs.items import find_item
from remind_ls.verbs.results import EditorLocation, Node
from remind_ls.workspace.buffers.drafts import Draft
from remind_ls.workspace.privacy.screen import Screen
from remind_ls.workspace.workspace import Workspace

if TYPE_CHECKING:
    from remind_ls.workspace.files.batch import FileChange

Json = dict[str, Any]


class Editor(Protocol):
    def modified(self, paths: Sequence[str]) -> set[str]:
        """Those of these open notes that the editor marks as modified, whatever their text."""

    def apply(self, edits: Sequence[tuple[Draft, Text]], label: str) -> None:
        """Give new text to buffers that hold unsaved text. Raises if the editor declines."""

    def follow(
        self, changes: Sequence["FileChange"], moves: Sequence[tuple[str, str]], behind: Sequence[Draft], label: str
    ) -> None:
        """Learn of a change that has been made, and bring the buffers that are now `behind` up to their files."""

    @property
    def hides_last_line(self) -> bool:
        """Whether the editor has no place for the cursor after a file's last line end."""

    @property
    def moves_files(self) -> bool:
        """Whether the editor can be asked to `move`."""

    def move(self, moves: Sequence[tuple[str, str]], label: str) -> None:
        """Move files whose links have been mended, with their buffers. Raises if the editor declines."""

    def locate(self, node: NodeRow) -> EditorLocation:
        """The fields that this editor needs in order to show a node."""


class Session:
    def __init__(
        self,
        workspace: Workspace,
        editor: Editor | None = None,
        peers: Sequence["Session"] = (),
        *,
        for_agent: bool = False,
        by_person: bool = False,
        wording: Callable[[Any], str] | None = None,
        tools: Collection[str] | None = None,
    ) -> None:
        self.workspace = workspace
        self.editor = editor
        self.peers = peers
        """The editor's other roots, which a search covers too."""
        self.screen = Screen(workspace, guarded=for_agent)
        self.may_edit_notes = not for_agent or workspace.settings.agents.edit_notes
        """Whether the caller may change files outside the memory folder, and erase history."""
        self.by_person = by_person
        """Whether the call comes from the shell or an editor, where a list of hits is only looked over."""
        self.wording = wording
        """How the reply will be put into text, if not as JSON. A budget is counted on that."""
        self.tools = tools
        """The names of the MCP tools that the caller is offered, if it is an agent."""

    @property
    def store(self) -> Store:
        return self.workspace.store

    @contextmanager
    def reading(self) -> Iterator[Store]:
        """The store as it would be if every open buffer were saved.

        The buffers are compiled into a transaction that is rolled back, so each verb sees unsaved text
        through its ordinary queries, and nothing of it stays.
        """
        store = self.store
        if store.is_pretending:
            yield store
            return
        save = None
        if self.workspace.buffers.drafts:  # A command in a shell has none, and need not load the compiler for them.
            from remind_ls.workspace.buffers.unsaved import saving_of_buffers

            save = saving_of_buffers(self.workspace)
        with store.pretending(save):
            yield store

    def find(self, name: str, *, even_hidden: bool = False) -> NodeRow:
        """The block of the item that a name means. Call while `reading`."""
        return find_item(self, name, even_hidden=even_hidden).node

    def node_at(self, file: str, line: int) -> NodeRow | None:
        path = self.path_of(file)
        row = self.store.files.get(path)
        if row is None or not row.present or self.screen.hides(path):
            raise NotFoundError(f"{file} is not in the workspace", code="no-file")
        node = self.store.nodes.get(self.store.nodes.id_at(row.id, line - 1) or "")
        while node and line - 1 > node.end_line:  # A map's lines go on below those of its children.
            node = self.store.nodes.get(node.parent_id or "")
        return node

    def path_of(self, file: str) -> str:
        """A path from the root, or an absolute one, as the workspace names it."""
        if file in self.workspace.buffers.drafts:
            return file
        mount, root = self.workspace.mount, self.workspace.root
        if not file or "\0" in file or any(len(part.encode()) > 255 for part in re.split(r"[\\/]", file)):
            raise UsageError(f"{shorten(file)!r} is not a path")
        location = Path(os.path.normpath(root.path / file))
        path = mount.relative(location) or mount.relative(location.parent.resolve() / location.name)
        if path is None:
            raise UsageError(f"{file} is outside the workspace {root.path}", code="outside-workspace")
        real = Path(os.path.realpath(mount.locate(path)))
        if not (self.workspace.settings.compile.follow_symlinks or mount.contains(real)):
            raise UsageError(
                f"{file} leads outside the workspace {root.path}, through a symlink", code="outside-workspace"
            )
        return posixpath.normpath(path)

    def describe(self, node: NodeRow) -> Node:
        """A node as every front end shows it. Its temperature is from before this call warms it."""
        seen = self.screen.node(node)
        described: Node = {
            "id": node.id,
            "parent_id": node.parent_id,
            "type": node.type,
            "format": "plain" if seen.role == "revised" else seen.format,
            "label": seen.shown_label,
            "file": node.path,
            "line": node.line + 1,
            "token_count": seen.shown_tokens,
            "temperature": round(node.temperature(self.store.heat.clock()), 4),
            "pinned": bool(node.pinned),
        }
        if self.workspace.mount.covers(node.path):
            described["location"] = str(self.workspace.locate(node.path))
        if node.role and node.revision_id != BY_RECORD:
            described["revision"] = {"effect": node.role, "node_id": node.owner_id}
        return {**described, **self.editor.locate(node)} if self.editor else described

    def current(self, node_id: str) -> Node:
        with self.reading():
            return self.describe(self.find(node_id, even_hidden=True))

    def warm(self, node_ids: Iterable[str]) -> None:
        ids = list(node_ids)
        if ids:
            workspace = self.workspace
            with self.store.writing(durable=False):
                self.store.heat.warm(ids, workspace.settings.temperature.access_boost, workspace.clock.now())

    def mark_read(self, node_ids: Iterable[str]) -> None:
        """The notes that hold these nodes were read just now. Being listed among hits is not that."""
        ids = list(node_ids)
        if ids:
            with self.store.writing(durable=False):
                self.store.attention.set_read(ids, self.workspace.clock.now())

    def require_edit_notes(self, action: str, *, code: str = "edit-notes-off") -> None:
        if not self.may_edit_notes:
            raise edit_notes_error(action, code=code)

    def hold(self, node: NodeRow) -> None:
        """Give an unsaved node a row that can carry a pin, an edge or a revision until it is saved."""
        store = self.store
        if store.nodes.get(node.id) is None:
            place = (store.files.ensure(node.path), node.parent_id, node.depth, node.line)
            text = NodeText(
                store.nodes.next_key(),
                node.id,
                *place,
                node.type,
                node.label,
                node.hash,
                node.tokens,
                True,
                node.content,
            )
            store.nodes.insert(
                [(text, node.heat, node.pinned)], node.heat_clock, self.workspace.clock.now(), live=False
            )
