"""`remind-ls context`. It runs before each of an agent's prompts, so it loads no database, parser or other command."""

import argparse
import json
import sys
from functools import partial

from remind_ls.errors import RemindError
from remind_ls.personal.block import block
from remind_ls.personal.hooks import read_event, with_context
from remind_ls.personal.policy import read_policy
from remind_ls.workspace.locations import choose_root, data_home

SUMMARY = "Print MEMORY.md and USER.md as the block that an agent gets on each turn"


def print_context(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("remind-ls context", description=SUMMARY + ".", allow_abbrev=False)
    parser.add_argument("--root", "--source", metavar="DIR", help="the workspace, which may have opted out")
    for common in ("--db", "--llm", "--embedding"):
        parser.add_argument(common, help=argparse.SUPPRESS)
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    parser.add_argument("--hook", action="store_true", help="read an agent's hook event, and answer in its format")
    options = parser.parse_args(arguments)
    try:
        event = read_event() if options.hook else None
        roots = event.roots if event and not options.root else (choose_root(options.root).path,)
        home = data_home()
        policy, *others = (read_policy(root, home, partial(_say, "warning")) for root in roots)
        text = ""
        if all(other.enabled for other in others):
            for other in others:
                other.require_certain()
            text = block(home, policy)
        if event or options.json:
            text = json.dumps(with_context(event, text) if event else {"text": text})
        # Not in the console's encoding, which on Windows may lack the rules, and agents read UTF-8.
        sys.stdout.buffer.write(f"{text}\n".encode(errors="replace") if text else b"")
        sys.stdout.buffer.flush()
    except BrokenPipeError:
        return 0
    except (RemindError, OSError) as error:
        _say("error", str(error))
        return 1
    return 0


def _say(level: str, text: str) -> None:
    from remind_ls.text.lines import printable

    print(f"{level}: {printable(text)}", file=sys.stderr)
