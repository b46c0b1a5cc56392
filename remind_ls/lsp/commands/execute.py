"""The verbs and the editors' views as `remind.*` commands. Each takes one JSON object."""

from concurrent.futures import Future
from pathlib import Path

from lsprotocol import types as lsp

from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.lsp.commands.views import add_uris
from remind_ls.lsp.features.new_notes import open_below_title
from remind_ls.lsp.folder import Folder
from remind_ls.lsp.folders import DocumentPath
from remind_ls.lsp.server import Server
from remind_ls.lsp.uris import uri_of
from remind_ls.nodes.refusals import without_ids
from remind_ls.verbs import dispatch, registry
from remind_ls.verbs.declaration import Effect, Verb
from remind_ls.verbs.parameters import checked
from remind_ls.verbs.session import Json, Session

_PUBLIC_COMMANDS = {"remind." + registry.camel_case(name): name for name in registry.VERB_NAMES}
_COMMANDS = _PUBLIC_COMMANDS | {"remind." + registry.camel_case(name): name for name in registry.VIEW_NAMES}
_PATH_ARGUMENTS = ("file", "path", "source", "destination")
_NODE_ARGUMENTS = ("node_id", "anchor", "source_id", "root", "node_ids", "episode_id", "concept_id", "task_id")
# In an editor with several roots these must not fall on the first one by default.
_NEED_THEIR_ROOT = ("rollback", "revert", "purge", "mv", "editor.rollback", "editor.decide")
_COVER_ALL_ROOTS = ("search", "fetch_batch")
# The lists whose entries name a `file` and no node. What lies deeper in them is the notes' own data.
_LISTS_OF_FILES = {"notes": "notes", "base": "rows", "delta": "notes", "cold": "notes"}


def register(server: Server) -> None:
    server.feature(lsp.WORKSPACE_EXECUTE_COMMAND)(execute)
    # Only so that they are announced: pygls would coerce their arguments.
    server.protocol.fm.commands.update(dict.fromkeys([*_COMMANDS, *server.editor_commands], execute))


def execute(ls: Server, params: lsp.ExecuteCommandParams) -> object:
    command = params.command
    if command not in ls.editor_commands and command not in _COMMANDS:
        raise UsageError(f"unknown command {command}; there are {', '.join(_PUBLIC_COMMANDS)}")
    first, *rest = params.arguments or [None]
    is_empty = first in (None, [])  # Lua's empty table is [].
    if rest or not (isinstance(first, dict) or is_empty):
        raise UsageError(f"{command} takes one JSON object")
    given = dict(first or {})
    if command in ls.editor_commands:
        return ls.editor_commands[command](ls, given)
    return _submit(ls, command, given)


def _submit(ls: Server, command: str, given: Json) -> Future[object]:
    """Choose the workspace, and queue the call on its thread."""
    verb = registry.find(_COMMANDS[command])
    if verb.name == "node_at" and ("uri" in given or "position" in given):
        given |= _file_and_line(given.pop("uri", None), given.pop("position", None))
    chosen = _chosen_folder(ls, given)
    arguments = checked(verb.function, given)  # Now, so that a bad call does not wait for a first compile.
    roots = [chosen] if chosen else ls.folders.main()
    if not roots:
        raise NotFoundError("no workspace is open; open a folder or a note first")
    if len(roots) > 1 and _needs_its_root(verb, arguments):
        raise UsageError(f"several roots are open, so {command} needs `workspace`: the URI of one")
    folder = roots[0]
    peers = roots[1:] if verb.name in _COVER_ALL_ROOTS else []
    caught_up = [peer.service.submit(lambda: None) for peer in peers]  # A job starts once its root has caught up.

    def run() -> object:
        for future in caught_up:
            future.result()
        session = Session(folder.workspace, folder, [peer.session for peer in peers], by_person=True)
        return _call(ls, folder, session, verb, arguments)

    return folder.service.submit(run, aside=verb.slow)


def _needs_its_root(verb: Verb, arguments: Json) -> bool:
    names_a_place = any(":" in str(arguments.get(name, "")) for name in _NODE_ARGUMENTS)
    return verb.name in _NEED_THEIR_ROOT or (names_a_place and bool(arguments.get("apply")))


def _call(ls: Server, folder: Folder, session: Session, verb: Verb, arguments: Json) -> object:
    is_view = verb.group == "editor"
    try:
        result = dispatch.call(session, verb, arguments)
    except RemindError as error:
        if is_view or ls.wants("hidesIds"):
            error.args = (without_ids(error),)
        raise
    finally:
        # Not after a read, or an editor that reads on each refresh would never stop.
        if not (verb.effect is Effect.READS or arguments.get("peek") or arguments.get("dry_run")):
            ls.diagnostics.refresh()
    if is_view:
        add_uris(folder, result)
    if verb.name in _LISTS_OF_FILES:
        for entry in result.get(_LISTS_OF_FILES[verb.name], ()):
            entry["uri"] = folder.uri(entry["file"])
    if verb.name in ("daily", "new"):
        result["uri"] = folder.uri(result["file"])
        if arguments.get("add") is None:  # Capturing a line must not take the person away from their note.
            subject = f"The note for {result['date']}" if "date" in result else "The new note"
            open_below_title(ls, folder, result["file"], otherwise=f"{subject} is {result['file']}.")
    return result


def _file_and_line(uri: object, position: object) -> Json:
    line = position.get("line") if isinstance(position, dict) else None
    if not isinstance(uri, str):
        raise UsageError("uri must be a string")
    if not isinstance(line, int) or isinstance(line, bool) or line < 0:
        raise UsageError("position must be an object with a line, counted from 0")
    return {"file": uri, "line": line + 1}


def _chosen_folder(ls: Server, given: Json) -> Folder | None:
    """The workspace that the arguments point at. This takes `workspace` out of them, and turns URIs into paths."""
    folder = None
    workspace_uri = given.pop("workspace", None)
    if workspace_uri is not None:
        document = _document(ls, workspace_uri) if isinstance(workspace_uri, str) else None
        if document is None:
            raise UsageError(f"workspace must be the URI of an open root or of a file in one, not {workspace_uri!r}")
        folder = document.folder
    for key in _PATH_ARGUMENTS:
        value = given.get(key)
        if not isinstance(value, str):
            continue
        document = _document(ls, value)
        if document:
            folder = document.folder
            given[key] = document.path
        elif value.startswith(("file:", "untitled:")):
            raise NotFoundError(f"{value} is not in an open workspace")
    return folder or _folder_with_items(ls.folders.everything(), _item_names(given))


def _item_names(given: Json) -> list[str]:
    """The ids, places and names of notes among the arguments."""
    values: list[object] = []
    for key in _NODE_ARGUMENTS:
        value = given.get(key)
        values += value if isinstance(value, list) else [value]
    return [value for value in values if isinstance(value, str)]


def _folder_with_items(folders: list[Folder], names: list[str]) -> Folder | None:
    """Of several workspaces, the only one that has any of these items."""
    if len(folders) < 2:
        return None
    owners: set[Folder] = set()
    for name in names:
        with_item = [folder for folder in folders if folder.has_item(name)]
        if len(with_item) > 1:  # The same text at the same path has the same id in every root.
            raise UsageError(f"block {name} is in several roots; add `workspace`, such as that block's `uri`")
        owners.update(with_item)
    return owners.pop() if len(owners) == 1 else None


def _document(ls: Server, name: str) -> DocumentPath | None:
    """`name` is a URI or an absolute path."""
    if Path(name).is_absolute() and "\0" not in name:
        return ls.folders.find(uri_of(Path(name)))
    return ls.folders.find(name)
