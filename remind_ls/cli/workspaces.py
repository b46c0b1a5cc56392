"""The commands that choose, move or remove a workspace's database."""

import argparse
import os
import sys
from pathlib import Path

from remind_ls.admin import databases
from remind_ls.cli.command import Command, print_result
from remind_ls.cli.output import show
from remind_ls.cli.terminal import Pen, TerminalListener
from remind_ls.cli.verb_commands import command_of, line_of
from remind_ls.errors import UsageError
from remind_ls.store.connection import check_sqlite
from remind_ls.verbs import registry
from remind_ls.verbs.session import Json
from remind_ls.workspace.locations import Root, choose_root, data_home, find_root, used_around


def _root_to_compile(options: argparse.Namespace, given: Json) -> Root:
    """`compile FOLDER` takes the folder for a workspace, unless it lies in a marked one that we are in."""
    root = choose_root(options.workspace)
    if options.workspace or not os.path.isdir(given.get("path", "")):
        return root
    folder = Path(given["path"]).resolve()
    is_marked = not root.shallow and find_root(Path.cwd(), lone_file=True) == root
    return root if is_marked and folder.is_relative_to(root.path) else find_root(folder)


def _root_with_all_links(options: argparse.Namespace, _given: Json) -> Root:
    """In a part of an unmarked vault, a move would break the links from its other parts."""
    root = choose_root(options.workspace)
    outer = None if options.workspace else used_around(root, data_home())
    if outer:
        raise UsageError(
            f"this folder lies in the workspace {outer.path}, and nothing marks either as the root, so links from "
            "outside it would not be mended; create the folder .remindb in the one that you mean, or give it as --root"
        )
    return root


def _root_after_move(options: argparse.Namespace, _given: Json) -> Root:
    root = choose_root(options.workspace)
    if options.moved_from:
        databases.follow_move(options.moved_from, root)
    return root


_DOCTOR = command_of(line_of(registry.find("doctor")), _root_after_move)


def _doctor_flags(parser: argparse.ArgumentParser) -> None:
    assert _DOCTOR.add_flags
    _DOCTOR.add_flags(parser)
    parser.add_argument("--moved-from", metavar="OLD", help="take over the database of the folder's old place")


def _workspaces_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", metavar="DIR", help="delete this workspace's database and history, not its notes")


def _workspaces(options: argparse.Namespace, _reporter: TerminalListener) -> int:
    check_sqlite()  # Or every database would be listed as that of a folder that is gone.
    removed = databases.remove_workspace(options.remove) if options.remove else None
    result = {**databases.list_workspaces(), **(removed or {})}
    print_result(options, result, show("workspaces", result, Pen(sys.stdout)))
    return 0


COMMANDS = {
    "compile": command_of(line_of(registry.find("compile")), _root_to_compile),
    "doctor": _DOCTOR._replace(add_flags=_doctor_flags),
    "mv": command_of(line_of(registry.find("mv")), _root_with_all_links),
    "workspaces": Command(
        "List the workspaces that have a database, or remove one's", _workspaces, "", _workspaces_flags
    ),
}
