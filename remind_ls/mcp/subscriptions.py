"""Notice what has changed in the workspace, whichever process changed it."""

from collections import Counter
from collections.abc import Callable

from remind_ls.mcp.records import append, record_path
from remind_ls.verbs.session import Json, Session
from remind_ls.verbs.tools import Resource
from remind_ls.workspace.service.loop import Service
from remind_ls.workspace.workspace import Workspace


class ResourceWatcher:
    def __init__(self, announce: Callable[[str], None]) -> None:
        """`announce` gets the short name of each resource that has changed, on the workspace's thread."""
        self._announce = announce
        self._versions: dict[str, object] = {}
        self._head = 0
        self._scan = (0.0, "")
        self._pass = (0.0, "", 0, 0)
        """The latest look at the files: its time and error, and the snapshots before and after it."""

    def look(self, service: Service) -> None:
        workspace, store = service.workspace, service.workspace.store
        is_first, before = not self._versions, self._head
        with store.reading():
            self._head = head = store.history.head_id()
            versions = {
                "tree": head,
                "snapshots": head,
                "graph": (head, store.counts.manual_edges_version()),
                "temperature": (store.heat.clock(), store.counts.pins_version()),
            }
            files_changed = not is_first and head != before and bool(store.versions.changed(before, head))
        changed = [name for name, version in versions.items() if self._versions.get(name, version) != version]
        self._versions = versions
        if files_changed or service.last_scan != self._scan:
            self._scan = service.last_scan
            self._pass = workspace.clock.now(), service.last_scan[1], head if is_first else before, head
            self._record(workspace)
        for name in changed + ["files", "rescan"] * files_changed:
            self._announce(name)

    def resources(self) -> tuple[Resource, ...]:
        return (Resource("remindb://rescan", "What the latest look at the files found", self._rescan),)

    def _record(self, workspace: Workspace) -> None:
        if (settings := workspace.settings.server.rescan_files).enabled:
            record = self._last_pass(Session(workspace, for_agent=True))
            append(record_path(workspace, "rescan.jsonl"), record, settings.max_file_size)

    def _rescan(self, session: Session) -> Json:
        return {"interval_s": int(session.workspace.settings.rescan.interval), "last_meta": self._last_pass(session)}

    def _last_pass(self, session: Session) -> Json:
        (time, error, before, after), store = self._pass, session.store
        changes = [
            one
            for one in store.history.changes(before, after, hidden_history=session.screen.hidden_history())
            if not one.by_revision
        ]
        counts, removals = Counter(one.op for one in changes), Counter(one.path for one in changes if one.op == "rem")
        purged = [path for path in sorted(removals) if not ((row := store.files.get(path)) and row.present)]
        return {
            "run_at": int(time),
            "error": session.screen.message(error),
            "added": counts["add"],
            "modified": counts["mod"],
            "removed": counts["rem"],
            "purged_files": [{"path": path, "nodes": removals[path]} for path in purged],
        }
