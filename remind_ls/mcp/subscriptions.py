"""Notice what has changed in the workspace, whichever process changed it."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from remind_ls.mcp.records import append, record_path
from remind_ls.verbs.session import Json, Session
from remind_ls.verbs.tools import Resource
from remind_ls.workspace.listener import ScanProblem
from remind_ls.workspace.service.loop import Service
from remind_ls.workspace.workspace import Workspace


class _Pass(NamedTuple):
    """A look at the files, with the snapshots before and after it."""

    time: float
    problems: list[ScanProblem]
    before: int
    after: int


class ResourceWatcher:
    def __init__(self, announce: Callable[[str], None]) -> None:
        """`announce` gets the short name of each resource that has changed, on the workspace's thread."""
        self._announce = announce
        self._versions: dict[str, object] = {}
        self._head = 0
        self._scan: tuple[float, list[ScanProblem]] = (0.0, [])
        self._pass = _Pass(0.0, [], 0, 0)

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
            self._pass = _Pass(workspace.clock.now(), service.last_scan[1], head if is_first else before, head)
            self._record(workspace)
        if files_changed:
            changed += ["files", "rescan"]
        for name in changed:
            self._announce(name)

    def resources(self) -> tuple[Resource, ...]:
        return (Resource("remindb://rescan", "What the latest look at the files found", self._rescan),)

    def _record(self, workspace: Workspace) -> None:
        settings = workspace.settings.server.rescan_files
        if settings.enabled:
            record = self._last_pass(Session(workspace, for_agent=True))
            append(record_path(workspace, "rescan.jsonl"), record, settings.max_file_size)

    def _rescan(self, session: Session) -> Json:
        return {"interval_s": int(session.workspace.settings.rescan.interval), "last_meta": self._last_pass(session)}

    def _last_pass(self, session: Session) -> Json:
        latest = self._pass
        store = session.store
        screen = session.screen
        changes = store.history.changes(latest.before, latest.after, hidden_history=screen.hidden_history())
        in_files = [change for change in changes if not change.by_revision]
        counts = Counter(change.op for change in in_files)
        removals = Counter(change.path for change in in_files if change.op == "rem")
        purged = [path for path in sorted(removals) if path not in store.files.under(path)]
        return {
            "run_at": int(latest.time),
            "error": "; ".join(map(screen.scan_problem, latest.problems)),
            "added": counts["add"],
            "modified": counts["mod"],
            "removed": counts["rem"],
            "purged_files": [{"path": path, "nodes": removals[path]} for path in purged],
        }
