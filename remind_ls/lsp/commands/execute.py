"""The verbs as `remind.*` commands. Each takes one JSON object."""

import re
from pathlib import Path

from lsprotocol import types as lsp

from remind_ls.all_verbs import READ_ONLY, VERBS
from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.lsp.commands.views import READING, VIEWS, add_uris
from remind_ls.lsp.folder import Folder
from remind_ls.lsp.folders import DocumentPath
from remind_ls.lsp.server import Server
from remind_ls.lsp.uris import uri_of
from remind_ls.verbs.declaration import declaration_of
from remind_ls.verbs.parameters import checked
from remind_ls.verbs.session import Json, Session

_PREFIX = "remind."
_NODE_ARGUMENTS = ("node_id", "anchor", "source_id", "root", "node_ids")
# In an editor with several roots these must not fall on the first one by default.
_NEED_THEIR_ROOT = ("rollback", "revert", "purge", "mv", "editor.rollback", "editor.decide")
_COMMANDS = VERBS | VIEWS
_NODE_ID = re.compile(r"\bnode [0-9A-Za-z]{11}\b")
_NO_SUCH_NODE = re.compile(r"node not found: \w+")


def register(server: Server) -> None:
    server.feature(lsp.WORKSPACE_EXECUTE_COMMAND)(execute)
    # Only so that they are announced: pygls would coerce their arguments.
    names = [*(_PREFIX + name for name in _COMMANDS), *server.editor_commands]
    server.protocol.fm.commands.update(dict.fromkeys(names, execute))


def execute(ls: Server, params: lsp.ExecuteCommandParams) -> object:
    name = params.command.removeprefix(_PREFIX)
    if params.command not in ls.editor_commands and (name not in _COMMANDS or name == params.command):
        raise UsageError(f"unknown command {params.command}; there are {', '.join(_PREFIX + one for one in VERBS)}")
    first, *rest = params.arguments or [None]
    if rest or not (isinstance(first, dict) or first in (None, [])):  # Lua's empty table is [].
        raise UsageError(f"{params.command} takes one JSON object")
    given = dict(first or {})
    if params.command in ls.editor_commands:
        return ls.editor_commands[params.command](ls, given)
    if name == "nodeAt" and ("uri" in given or "position" in given):
        given |= _place(given.pop("uri", None), given.pop("position", None))

    folder = _chosen_folder(ls, given)
    arguments = checked(_COMMANDS[name], given)
    folders = ls.folders.main()
    if not folder and not folders:
        raise NotFoundError("no workspace is open; open a folder or a note first")
    changes_a_place = any(":" in str(arguments.get(key, "")) for key in _NODE_ARGUMENTS) and arguments.get("apply")
    if not folder and len(folders) > 1 and (name in _NEED_THEIR_ROOT or changes_a_place):
        raise UsageError(f"several roots are open, so {params.command} needs `workspace`: the URI of one")
    peers = folders[1:] if folder is None and name in ("search", "fetchBatch") else []
    home = folder or folders[0]
    caught_up = [peer.service.submit(lambda: None) for peer in peers]

    def run() -> Json | None:
        for future in caught_up:
            future.result()
        try:
            result: Json | None = _COMMANDS[name](
                Session(home.workspace, home, [peer.session for peer in peers]), **arguments
            )
        except RemindError as error:
            if name in VIEWS:  # Whoever uses these has never seen an id.
                error.args = (_NODE_ID.sub("this block", _NO_SUCH_NODE.sub("this block is gone", str(error))),)
            raise
        finally:
            # An editor that reads on each refresh would otherwise never stop.
            if not (name in READ_ONLY or name in READING or arguments.get("peek") or arguments.get("dry_run")):
                ls.diagnostics.refresh()
        if name in VIEWS:
            add_uris(home, result)
        if name == "daily" and result:
            result["uri"] = home.uri(result["file"])
            ls.open_document(result["uri"], otherwise=f"The note for {result['date']} is {result['file']}.")
        return result

    declared = declaration_of(_COMMANDS[name])
    return home.service.submit(run, aside=bool(declared and declared.slow))


def _place(uri: object, position: object) -> Json:
    line = position.get("line") if isinstance(position, dict) else None
    if not isinstance(uri, str):
        raise UsageError("uri must be a string")
    if not isinstance(line, int) or isinstance(line, bool) or line < 0:
        raise UsageError("position must be an object with a line, counted from 0")
    return {"file": uri, "line": line + 1}


def _chosen_folder(ls: Server, given: Json) -> Folder | None:
    """The workspace that the arguments point at. URIs among them become paths."""
    folder = None
    if (named := given.pop("workspace", None)) is not None:
        if not isinstance(named, str) or (document := _document(ls, named)) is None:
            raise UsageError(f"workspace must be the URI of an open root or of a file in one, not {named!r}")
        folder = document.folder
    for key in ("file", "path", "source", "destination"):
        if isinstance(value := given.get(key), str) and (document := _document(ls, value)):
            folder, given[key] = document
        elif isinstance(value, str) and value.startswith(("file:", "untitled:")):
            raise NotFoundError(f"{value} is not in an open workspace")
    if folder or len(ls.folders.everything()) < 2:
        return folder
    values = [given.get(key) for key in _NODE_ARGUMENTS]
    ids = [one for value in values for one in (value if isinstance(value, list) else [value]) if isinstance(one, str)]
    owners = [one for one in ls.folders.everything() if any(map(one.knows, ids))]
    # The same text at the same path has the same id in every root.
    if shared := next((node_id for node_id in ids if sum(one.knows(node_id) for one in owners) > 1), None):
        raise UsageError(f"node {shared} is in several roots; add `workspace`, such as that node's `uri`")
    return owners[0] if len(owners) == 1 else None


def _document(ls: Server, name: str) -> DocumentPath | None:
    return ls.folders.find(uri_of(Path(name)) if Path(name).is_absolute() and "\0" not in name else name)
