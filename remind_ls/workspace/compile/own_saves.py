"""Give an editor's save to that editor, when its file was compiled before the editor reported it."""

import os
from collections import defaultdict
from typing import NamedTuple

from remind_ls.text.encoding import read_text
from remind_ls.text.lines import Text
from remind_ls.workspace.buffers.leases import same_lines
from remind_ls.workspace.compile.recorder import OUTSIDE, Recorder
from remind_ls.workspace.workspace import Workspace

_LATEST_REPORT_SECONDS = 60


class Save(NamedTuple):
    path: str
    text: Text | None
    written_at: float | None
    """The file's time. None if the editor cannot just have written it."""

    @classmethod
    def reported_now(cls, workspace: Workspace, path: str) -> "Save":
        draft = workspace.buffers.drafts.get(path)
        try:
            written_at = os.stat(workspace.locate(path)).st_mtime
        except (OSError, ValueError):
            return cls(path, None, None)
        is_fresh = workspace.clock.now() - written_at < _LATEST_REPORT_SECONDS
        return cls(path, draft.text if draft else None, written_at if is_fresh else None)


class OwnSaves:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._reported: dict[int, set[str]] = defaultdict(set)
        """For an outside snapshot, those of its files that the editor has since said it saved."""

    def claim(self, save: Save, recorder: Recorder) -> None:
        workspace, store = self._workspace, self._workspace.store
        snapshot_id = self._recorded_as_outside(save)
        if snapshot_id is None:
            return
        paths = self._reported[snapshot_id]
        paths.add(save.path)
        if paths != store.versions.changed(snapshot_id - 1, snapshot_id).keys():
            return  # The others may yet be reported, as after "Save all".
        del self._reported[snapshot_id]
        if len(paths) > 1:
            recorder = Recorder(workspace, "save several files")
        with store.writing(durable=False):
            recorder.take_over(snapshot_id)

    def _recorded_as_outside(self, save: Save) -> int | None:
        """The snapshot of this very write. That of a change which was reloaded and saved is older than the file."""
        store = self._workspace.store
        file = store.files.get(save.path)
        if file is None or save.text is None or save.written_at is None:
            return None
        for snapshot_id in store.versions.snapshots_of(file.id, store.history.last_before(save.written_at)):
            snapshot = store.history.get(snapshot_id)
            data = store.versions.at(file.id, snapshot_id) if snapshot and snapshot.author == OUTSIDE else None
            if data is not None and same_lines(read_text(data), save.text):
                return snapshot_id
        return None
