"""`remind-ls setup`, which connects a coding agent by editing its settings."""

import argparse
import sys
from collections.abc import Iterator

from remind_ls.admin.agents.clients import CLIENTS, find_client
from remind_ls.admin.agents.setup import AgentSetup
from remind_ls.cli.command import Command, print_result
from remind_ls.cli.terminal import Pen, TerminalListener
from remind_ls.errors import UsageError
from remind_ls.workspace.locations import choose_root

_SUMMARY = "Connect an agent: add the server and the hooks to its settings"


def _flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take them out again")
    parser.add_argument("--dry-run", action="store_true", help="show the changes, and make none")
    parser.add_argument("-y", "--yes", action="store_true", help="on a terminal, do not ask first")


def _setup(options: argparse.Namespace, reporter: TerminalListener) -> int:
    client = find_client(options.words, "AGENT")
    if options.db or options.llm or options.embedding or (options.workspace and client.user_file):
        raise UsageError(
            "setup serves whichever project the agent is in, with that project's settings; "
            "`mcp-config` prints a server for one --root or --db"
        )
    setup = AgentSetup(client, choose_root(options.workspace))
    if options.remove:
        setup.disconnect()
    else:
        setup.connect()
    if not options.json:
        print_result(options, None, _changes(setup, Pen(sys.stdout)))
        sys.stdout.flush()
    for note in setup.notes:
        reporter.message("log", note)

    is_written = bool(setup.changed) and not options.dry_run
    if is_written and not (options.yes or options.json or _is_agreed()):
        reporter.message("log", "nothing was changed")
        return 1
    if is_written:
        setup.apply()
    if not setup.changed:
        outcome = f"{client.name} has nothing of ours" if options.remove else f"{client.name} is set up already"
    elif not is_written:
        outcome = "nothing was changed"
    else:
        outcome = (
            f"removed from {client.name}; the memory itself stays" if options.remove else f"done; {client.next_step}"
        )
    files = [{"file": str(file.path), "changes": file.changes} for file in setup.changed]
    print_result(options, {"agent": client.name, "files": files, "written": is_written}, [outcome])
    return 0


def _changes(setup: AgentSetup, pen: Pen) -> Iterator[str]:
    for file in setup.changed:
        yield pen(file.path, "magenta")
        yield from (f"  {pen(change, 'green' if change.startswith('+') else 'red')}" for change in file.changes)


def _is_agreed() -> bool:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        return True
    try:
        return input("Make these changes? [Y/n] ").strip().lower() in ("", "y", "yes")
    except EOFError:
        return False


COMMANDS = {
    "setup": Command(
        _SUMMARY,
        _setup,
        "AGENT",
        _flags,
        f"{_SUMMARY}. AGENT is one of {', '.join(CLIENTS)}.",
        group="agents",
        choices=tuple(CLIENTS),
    )
}
