"""Look at a workspace without warming anything."""

from remind_ls.cli.options import common_parser, parse_flags
from remind_ls.cli.running import Command, opened, pen_for, print_result
from remind_ls.cli.showing import show
from remind_ls.cli.terminal import Reporter
from remind_ls.errors import UsageError
from remind_ls.memory import overview
from remind_ls.memory.session import Json
from remind_ls.memory.verbs import VERBS, call_once

_SUMMARY = "Show the counts, and on request the tree or the files"


def _inspect(arguments: list[str], reporter: Reporter) -> int:
    parser = common_parser("inspect", "", _SUMMARY + ".")
    parser.add_argument("--tree", action="store_true", help="every node, coloured by heat")
    parser.add_argument("--depth", type=int, help="levels of the tree; 10 by default")
    parser.add_argument("--files", action="store_true", help="each file's nodes and tokens")
    options = parse_flags(parser, arguments)
    if options.depth is not None and not options.tree:
        raise UsageError("--depth needs --tree")
    with opened(options, reporter) as session:
        pen = pen_for(session)
        result: Json = call_once(session, overview.stats, {}) or {}
        lines = list(show("stats", result, pen))
        if options.files:
            result |= overview.files(session)
            lines += [
                "",
                *(
                    f"{one['nodes']:>6} nodes {one['tokens']:>8} tokens  {pen.place(one['path'])}"
                    for one in result["files"]
                ),
            ]
        if options.tree:
            result |= (tree := VERBS["tree"](session, depth=options.depth or 10) or {})
            lines += ["", *show("tree", tree, pen)]
    print_result(options, result, lines)
    return 0


COMMANDS = {"inspect": Command(_SUMMARY, _inspect)}
