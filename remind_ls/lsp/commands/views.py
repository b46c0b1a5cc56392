"""The `remind.editor.*` commands that need the server itself. The others are declared with `@editor_view`."""

from concurrent.futures import Future

from lsprotocol import types as lsp

from remind_ls.errors import UsageError
from remind_ls.lsp.features.preview import preview_page
from remind_ls.lsp.folder import Folder
from remind_ls.lsp.queries import question_in
from remind_ls.lsp.server import Server
from remind_ls.nodes import listings
from remind_ls.notes.actions import Selection
from remind_ls.notes.queries.editor_links import link_to
from remind_ls.text.lines import well_formed
from remind_ls.text.positions import Point, Span
from remind_ls.verbs.session import Json
from remind_ls.workspace.buffers.view import View

_MOST_PROBLEMS = 100


def register(server: Server) -> None:
    server.editor_commands["remind.editor.status"] = status
    server.editor_commands["remind.editor.linkTo"] = link_text
    server.editor_commands["remind.editor.preview"] = preview_page


def add_uris(folder: Folder, value: object) -> None:
    """Give whatever names a `file` its `uri`, so that no client has to join paths."""
    if isinstance(value, dict):
        if isinstance(value.get("file"), str) and "uri" not in value:
            value["uri"] = folder.uri(value["file"])
        for inner in value.values():
            add_uris(folder, inner)
    elif isinstance(value, list):
        for inner in value:
            add_uris(folder, inner)


def status(ls: Server, _arguments: Json) -> Json:
    """Each open workspace, the editor's own first. It answers at once, even during a first compile."""
    own = ls.folders.main()

    def describe(folder: Folder) -> Json:
        workspace = folder.workspace
        unreadable = [f"{path}: {problem}" for path, problem in workspace.store.files.problems()]
        failure = [] if folder.service.ready.is_set() else folder.listener.errors[-1:]
        return {
            "uri": folder.uri(""),
            "name": folder.root.path.name,
            "is_own": folder in own and not folder.root.shallow and not folder.is_personal,
            "is_personal": folder.is_personal,
            "ready": folder.service.ready.is_set(),
            "problems": list(dict.fromkeys([*failure, *workspace.config.problems, *unreadable]))[:_MOST_PROBLEMS],
            "sets_temperatures": workspace.config.sets_temperatures,
            "thresholds": listings.thresholds(folder.session),
        }

    return {"workspaces": [describe(folder) for folder in dict.fromkeys([*own, *ls.folders.everything()])]}


def link_text(ls: Server, arguments: Json) -> Future[str]:
    """A link to line `target_line` of `target`, in the style for line `line` of `uri`. Lines count from 1."""
    question = question_in(ls, arguments)
    line = arguments.get("line")
    target_line = arguments.get("target_line")
    label = arguments.get("label", "")
    if not (isinstance(line, int) and isinstance(target_line, int) and isinstance(label, str)):
        raise UsageError("line and target_line must be whole numbers, and label a string")
    target_uri = arguments.get("target")
    target = ls.folders.find(target_uri) if isinstance(target_uri, str) else None
    if target is None or target.folder is not question.folder:
        raise UsageError("a link cannot lead out of this note's workspace")

    def job(view: View) -> str:
        start = question.point(lsp.Position(min(max(line - 1, 0), len(question.text.lines)), 0))
        selection = Selection(view, question.path, question.note, question.text, Span(start, Point(start.line)))
        return link_to(selection, target.path, target_line - 1, well_formed(label))

    return question.when_complete(job)
