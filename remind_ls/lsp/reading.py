"""Count a note as read once it has been in front of the person for a while."""

from typing import NamedTuple

from remind_ls.workspace.workspace import Workspace


class _Visit(NamedTuple):
    path: str
    began: float


class Reading:
    """The main thread says where the person looks, and the workspace's thread does the rest as a chore.

    Our own editors name the note that has the focus. For another editor it is the one that was last opened, typed in
    or pointed at, so of thirty notes that are opened with a session only one counts.
    """

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._visit: _Visit | None = None
        self._counted: _Visit | None = None

    def look_at(self, path: str | None) -> None:
        visit = self._visit
        if path is None:
            self._visit = None
        elif visit is None or visit.path != path or visit is self._counted:
            self._visit = _Visit(path, self._workspace.clock.uptime())

    def closed(self, path: str) -> None:
        if self._visit and self._visit.path == path:
            self._visit = None

    def count(self, workspace: Workspace) -> None:
        """A visit counts once, so a note that is left open overnight gets no warmer for that."""
        visit, settings = self._visit, workspace.settings.temperature
        if visit is None or visit is self._counted or workspace.clock.uptime() - visit.began < settings.reading_time:
            return
        self._counted = visit
        store, now = workspace.store, workspace.clock.now()
        file = store.files.get(visit.path)
        ids = set(store.nodes.ids_in(file.id)) if file else set()
        if ids:
            with store.writing(durable=False):
                store.heat.warm(ids - workspace.buffers.warmed, settings.access_boost, now)
                store.attention.set_read(ids, now)
            workspace.buffers.warmed |= ids
            workspace.listener.changed()
