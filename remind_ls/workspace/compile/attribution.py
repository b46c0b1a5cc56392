"""Whose change it is that a compile has found."""

from remind_ls.workspace.compile.recorder import FIRST_COMPILE, OUTSIDE, Recorder
from remind_ls.workspace.workspace import Workspace


def attribute(workspace: Workspace, paths: list[str]) -> Recorder:
    """A file that an editor held unsaved text for was saved by that editor."""
    if not workspace.store.history.head_id():
        return Recorder(workspace, FIRST_COMPILE)
    if len(paths) == 1 and (lease := workspace.leases.of_others().get(paths[0])):
        return Recorder(workspace, f"save {paths[0]}", lease.author, save=True)
    draft = workspace.buffers.drafts.get(paths[0]) if len(paths) == 1 else None
    # A verb's edit may be saved before a lease is taken for it.
    was_edited = draft and (draft.path in workspace.leases.held or draft.path in workspace.buffers.save_messages)
    if draft and was_edited and not workspace.leases.is_unsaved(draft, look_again=True):
        return save_recorder(workspace, draft.path)
    return Recorder(workspace, f"change to {paths[0]}" if len(paths) == 1 else "changes to several files", OUTSIDE)


def save_recorder(workspace: Workspace, path: str) -> Recorder:
    return Recorder(workspace, workspace.buffers.save_messages.pop(path, f"save {path}"), save=True)
