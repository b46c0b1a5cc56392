"""`remind-ls context`. It runs before each of an agent's prompts, so it loads no parser or other command."""

import argparse
import json
import sys

from remind_ls.errors import RemindError
from remind_ls.personal.block import block
from remind_ls.personal.hooks import read_event, with_context
from remind_ls.personal.policy import read_policy
from remind_ls.workspace.locations import choose_database, choose_root, data_home

SUMMARY = "Print MEMORY.md and USER.md as an agent gets them, or answer an agent's hook"


def print_context(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("remind context", description=SUMMARY + ".", allow_abbrev=False)
    parser.add_argument("--root", "--source", metavar="DIR", help="the workspace, which may have opted out")
    for common in ("--db", "--llm", "--embedding"):
        parser.add_argument(common, help=argparse.SUPPRESS)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--hook", action="store_true", help="read an agent's hook event, and answer in its format")
    try:
        options = parser.parse_args(arguments)
    except SystemExit as stop:
        if stop.code and "--hook" in arguments:
            return 1  # To an agent, 2 means "block this prompt".
        raise
    try:
        if options.hook:
            text = _answer_hook(options.root, options.db)
        else:
            home = data_home()
            text = block(home, read_policy(choose_root(options.root).path, home, _warn))
            text = json.dumps({"text": text}) if options.json else text
        # Not in the console's encoding, which on Windows may lack the rules, and agents read UTF-8.
        sys.stdout.buffer.write(f"{text}\n".encode(errors="replace") if text else b"")
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        return 0
    except (RemindError, OSError) as error:
        _say("error", str(error))
        return 1
    return 0


def _answer_hook(root: str | None, database: str | None) -> str:
    from remind_ls.unasked.hook import answer

    event = read_event()
    if root:
        event = event._replace(roots=(choose_root(root).path,))
    text = answer(event, choose_database(database), _warn)
    return json.dumps(with_context(event, text)) if text else ""


def _warn(text: str) -> None:
    _say("warning", text)


def _say(level: str, text: str) -> None:
    from remind_ls.text.lines import printable

    print(f"{level}: {printable(text)}", file=sys.stderr)
