"""The folder of notes that belongs to the memory itself, where changes go straight to the file."""

import itertools
import os
import platform
import shutil
from datetime import datetime
from pathlib import Path

from xxhash import xxh32_hexdigest

from remind_ls.errors import RemindError
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.syntax.markdown.parser import parse
from remind_ls.text.encoding import is_text, read_text
from remind_ls.verbs.edits import Edit, apply_edits, source_of
from remind_ls.verbs.session import Session
from remind_ls.workspace import git
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.files import safe_write
from remind_ls.workspace.files.atomic import patiently
from remind_ls.workspace.memory.conflicted import holds_conflict
from remind_ls.workspace.memory.markers import HIDDEN_DOT_FILES, MEMORY_MARKER
from remind_ls.workspace.memory.team import Team
from remind_ls.workspace.privacy.held_back import HeldBack, warn_of_secret
from remind_ls.workspace.workspace import Workspace

_LARGEST_NOTE = 100_000


def folder_name(session: Session) -> str:
    return session.workspace.mount.name


def is_own(session: Session, path: str) -> bool:
    """Whether a file is in the memory folder."""
    mount = session.workspace.mount
    return path.startswith(mount.name + "/") and mount.is_memory(mount.name)


def writer_of(workspace: Workspace) -> str:
    """Differs between machines, clones and git branches, so that no two of them add to the same note."""
    token = workspace.store.get("episode writer")
    return xxh32_hexdigest(os.fsencode(f"{token} {platform.node()} {git.branch(workspace.root.path)}"))


def team_of(workspace: Workspace) -> Team:
    return Team(workspace.mount, writer_of(workspace))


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
    known = next((node for node in same if is_own(session, node.path) and not node.role), None)
    if known:
        return known, []

    day = f"{datetime.fromtimestamp(workspace.clock.now()):%Y-%m-%d}"
    folder = create_folder(session)
    team = team_of(workspace)
    goes = team.gets_everything and not HeldBack(workspace).secrets_in(text)
    stem = f"{day}-{team.sitting}" if goes else day
    for part in itertools.count(1):
        name = f"{stem}-{part}" if part > 1 else stem
        path = f"{folder}/notes/{name}{NOTE_SUFFIX}"
        source = source_of(session, path)
        if session.screen.guarded and session.screen.is_excluded(path):
            raise RemindError(f"agents.exclude covers {folder}/, so nothing was written; tell the user")
        if session.screen.hides(path) or not is_text(source.data):
            continue
        if holds_conflict(source.data) or team.is_sealed(path):
            continue
        old = source.text().lines
        end = len(old) if old[-1] else len(old) - 1
        # The rule keeps one entry from running into the next, as two lists would.
        lead = ["", "---", ""] if end else [f"# {day}", ""]
        edit = Edit(source, source.with_lines(end, end, lead + lines))
        line = end + len(lead) + entry.starts[0] - 1
        # An earlier entry may have left a code fence open.
        if len(source.data or b"") < _LARGEST_NOTE and line in parse(read_text(edit.data or b"").lines).starts:
            break
    if not workspace.would_list(path):
        raise RemindError(f"{path} is excluded by .remindb/ignore, so nothing was written")
    if goes:
        team.give(path)
    elif team.gets_everything:
        warn_of_secret(workspace, path)
    recorder.message = f"write:{path}"
    unsaved = apply_edits(session, [edit], recorder)
    with session.reading():
        node = session.node_at(path, line + 1)
    if node is None:
        raise RemindError(f"the text was added to {path}, but the editor has not reported it yet")
    return node, unsaved


def create_folder(session: Session) -> str:
    """Make the memory folder if there is none, and return its name."""
    workspace = session.workspace
    mount, root = workspace.mount, workspace.root
    name = mount.name
    folder = mount.source or root.path / name
    if root.shallow:
        raise RemindError(f"{root.path} is not a workspace, so it gets no memory folder; name a root")
    if os.path.exists(folder / MEMORY_MARKER) and mount.contains(folder.resolve()):
        return name
    if mount.source is None and mount.checkout is not None:
        raise RemindError(
            f"this worktree's repository is no longer at {mount.checkout.common_folder}, so nothing was written; "
            "run `git worktree repair` in its main checkout"
        )
    if not mount.contains(folder.resolve()):
        raise RemindError(f"{name} leads out of the workspace; nothing was written")
    if os.path.lexists(folder) and not mount.is_memory(name):
        raise RemindError(f"cannot create {name}/: it exists, and is the user's own")
    try:
        make_folder(folder, HIDDEN_DOT_FILES)
    except OSError as error:
        raise RemindError(f"cannot create {folder}: {error.strerror}") from error
    return name


def make_folder(folder: Path, dot_files: dict[str, str]) -> None:
    """Or give it back the dot files that a copy has skipped."""
    if folder.is_dir():
        for name, text in dot_files.items():
            if not os.path.lexists(folder / name):
                safe_write.create(folder / name, text.encode(), None)
        return
    # It appears whole, or a crash could leave a folder that passes for the user's own.
    new = folder.with_name(".remind-folder.tmp")
    if new.exists():
        shutil.rmtree(new)
    new.mkdir(parents=True)
    for name, text in dot_files.items():
        (new / name).write_bytes(text.encode())
    patiently(lambda: new.rename(folder))
