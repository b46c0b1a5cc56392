"""MEMORY.md and USER.md in the editor: the command that opens them, and their lenses."""

from collections.abc import Iterator
from concurrent.futures import Future
from pathlib import Path
from typing import Literal

from lsprotocol import types as lsp

from remind_ls.errors import NotFoundError
from remind_ls.lsp.messages import EditorListener
from remind_ls.lsp.queries import Question
from remind_ls.lsp.server import Server
from remind_ls.lsp.uris import uri_of
from remind_ls.personal import files
from remind_ls.personal.entries import personal_files
from remind_ls.personal.mount import caller_at
from remind_ls.personal.pages import entries_in
from remind_ls.verbs.parameters import checked
from remind_ls.verbs.session import Json
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.locations import data_home, personal_folder

_OPEN = "remind.openPersonal"


def register(server: Server) -> None:
    server.editor_commands[_OPEN] = open_personal_notes


def open_personal_notes(ls: Server, given: Json) -> Future[Json]:
    """`remind.openPersonal`, which needs no open workspace and waits for no compile."""
    arguments: Json = checked(_open, given)
    return ls.pool.submit(_open, ls, **arguments)


def _open(ls: Server, target: Literal["memory", "user", "archive"] | None = None, show: bool = True) -> Json:
    listener = EditorListener(ls, "personal", ls.diagnostics.refresh)
    result = personal_files(caller_at(personal_folder(data_home()), ls.client_name, listener))
    archive = Path(result["archive"]) if result["archive"] else None
    if target != "archive":
        paths = [Path(file["path"]) for file in result["files"] if target in (None, file["target"])]
    elif archive:
        paths = [archive]
    else:
        raise NotFoundError("there is no archive yet: it is made when MEMORY.md or USER.md is full")
    if show:
        for path in paths:
            ls.open_document(uri_of(path), otherwise=f"{path.name} is at {path}")
    listed = [{**file, "uri": uri_of(Path(file["path"]))} for file in result["files"]]
    return {**result, "files": listed, "archive": uri_of(archive) if archive else None}


def lenses(question: Question, view: View) -> Iterator[tuple[int, lsp.Command]]:
    """How full the file is, unsaved text included, and its pinned entries."""
    workspace = view.workspace
    target = next((target for target, name in files.NAMES.items() if name == question.path), None)
    if target is None or workspace.root.path != personal_folder(workspace.home):
        return
    settings = workspace.settings.memory
    lines = list(question.text.lines)
    chars = len("\n".join(lines))
    limit = settings.memoryCharLimit if target == "memory" else settings.userCharLimit
    title = f"{files.percent(chars, limit)}% full: {chars}/{limit} characters"
    if chars > limit:
        title += "; the next write moves the least used to the archive"
    if not all(settings.enabled):
        title += "; personal memory is off"
    other: files.Target = "user" if target == "memory" else "memory"
    yield 0, lsp.Command(title=title, command=_OPEN, arguments=[{"target": target}])
    yield 0, lsp.Command(title=f"Open {files.NAMES[other]}", command=_OPEN, arguments=[{"target": other}])
    if (workspace.root.path / files.ARCHIVE).exists():
        yield 0, lsp.Command(title="Open the archive", command=_OPEN, arguments=[{"target": "archive"}])
    pinned = {row.text for row in view.store.messages.entries.all() if row.pinned and row.target == target}
    if not pinned:
        return
    for entry in entries_in(lines):
        if entry.text in pinned:
            arguments = {"target": target, "old_text": entry.text, "workspace": question.uri}
            unpin = lsp.Command(title="Pinned entry: unpin", command="remind.unpinEntry", arguments=[arguments])
            yield entry.line, unpin
