"""The folder of notes that belongs to the memory itself, where changes go straight to the file."""

import errno
import os
import shutil
from datetime import datetime

from remind_ls.errors import NotFoundError, RemindError
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.markdown.parser import parse
from remind_ls.text.encoding import is_text, read_text
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.edits import Edit, apply_edits, source_of
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.files.safe_write import patiently
from remind_ls.workspace.scan.scanner import MEMORY_MARKER

_SPARE_NAME = "remind-memory"
_LARGEST_NOTE = 100_000


def folder_name(session: Session) -> str:
    """A `memory/` without our marker is the user's own, so then ours has another name."""
    root = session.workspace.root.path
    names = (session.workspace.settings.agents.folder, _SPARE_NAME)
    marked = (name for name in names if os.path.exists(root / name / MEMORY_MARKER))
    return next(marked, _SPARE_NAME if os.path.lexists(root / names[0]) else names[0])


def is_own(session: Session, path: str) -> bool:
    name = folder_name(session)
    return path.startswith(name + "/") and os.path.exists(session.workspace.root.path / name / MEMORY_MARKER)


@verb(group="admin", effect=Effect.WRITES_FILES)
def share(session: Session) -> Json:
    """Stop the memory folder from hiding itself from git, so that it can be committed."""
    name = folder_name(session)
    if not is_own(session, name + "/"):
        raise NotFoundError("there is no memory folder yet; the first `remember` or `write` makes it")
    (session.workspace.root.path / name / ".gitignore").unlink(missing_ok=True)
    return {"folder": name}


def add_entry(session: Session, text: str, recorder: Recorder) -> tuple[NodeRow, list[str]]:
    """Add text to today's note. Returns its first node, and the paths whose change waits in a buffer."""
    workspace = session.workspace
    lines = text.split("\n")
    entry = parse(["", *lines])
    if not entry.blocks:
        raise RemindError("payload holds no text to keep")
    with session.reading() as store:
        same = store.nodes.live_with_hash(entry.blocks[0].hash, 50) if len(entry.blocks) == 1 else []
    same = [node for node in same if not session.screen.hides(node.path)]
    if known := next((node for node in same if is_own(session, node.path) and not node.role), None):
        return known, []

    day = f"{datetime.fromtimestamp(workspace.clock.now()):%Y-%m-%d}"
    folder, part = create_folder(session), 1
    while True:
        path = f"{folder}/notes/{day}{f'-{part}' if part > 1 else ''}.md"
        source, part = source_of(session, path), part + 1
        if session.screen.guarded and session.screen.is_excluded(path):
            raise RemindError(f"agents.exclude covers {folder}/, so nothing was written; tell the user")
        if session.screen.hides(path) or not is_text(source.data):
            continue
        old = source.text().lines
        end = len(old) - (not old[-1])
        # The rule keeps one entry from running into the next, as two lists would.
        lead = ["", "---", ""] if end else [f"# {day}", ""]
        edit = Edit(source, source.with_lines(end, end, lead + lines))
        line = end + len(lead) + entry.starts[0] - 1
        # An earlier entry may have left a code fence open.
        if len(source.data or b"") < _LARGEST_NOTE and line in parse(read_text(edit.data or b"").lines).starts:
            break
    if not workspace.would_list(path):
        raise RemindError(f"{path} is excluded by .remindb/ignore, so nothing was written")
    recorder.message = f"write:{path}"
    unsaved = apply_edits(session, [edit], recorder)
    with session.reading():
        node = session.node_at(path, line + 1)
    if node is None:
        raise RemindError(f"the text was added to {path}, but the editor has not reported it yet")
    return node, unsaved


def create_folder(session: Session) -> str:
    name = folder_name(session)
    root = session.workspace.root
    folder = root.path / name
    if root.shallow:
        raise RemindError(f"{root.path} is not a workspace, so it gets no memory folder; name a root")
    if not folder.resolve().is_relative_to(root.path):
        raise RemindError(f"{name} leads out of the workspace; nothing was written")
    if not (folder / MEMORY_MARKER).exists():
        try:
            # It appears whole, or a crash could leave a folder that passes for the user's own.
            if (new := root.path / ".remind-folder.tmp").exists():
                shutil.rmtree(new)
            new.mkdir()
            (new / MEMORY_MARKER).write_text("remind-ls keeps what it is told to remember in this folder.\n")
            (new / ".gitignore").write_text("# `remind-ls share` removes this file.\n*\n")
            (new / ".gitattributes").write_text("# Two branches may add to one concept.\n/concepts/*.md merge=union\n")
            if os.path.lexists(folder):
                shutil.rmtree(new)
                raise FileExistsError(errno.EEXIST, "it exists, and is the user's own")
            patiently(lambda: new.rename(folder))
        except OSError as error:
            raise RemindError(f"cannot create {name}/: {error.strerror}") from error
    return name
