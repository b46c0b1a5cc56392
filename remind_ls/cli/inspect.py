"""Look at a workspace without warming anything."""

import argparse

from remind_ls.admin import overview
from remind_ls.cli.command import Command, opened, pen_for, print_result
from remind_ls.cli.output import show
from remind_ls.cli.terminal import TerminalListener, safe
from remind_ls.cli.verb_commands import with_items_from_here
from remind_ls.compat.remind import presets, replies
from remind_ls.errors import UsageError
from remind_ls.nodes.fetch import tree
from remind_ls.verbs import dispatch, registry
from remind_ls.verbs.session import Json, Session

_INSPECT = "Show the counts and the latest concepts, or a concept, the episodes, the tree or the files"
_STATS = "Count blocks, links, snapshots, episodes and concepts"


def _inspect_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-e", "--episodes", action="store_true", help="the latest episodes")
    parser.add_argument("-n", "--limit", type=int, help="how many concepts or episodes; 10 by default")
    parser.add_argument("--start-date", metavar="DATE", help="only episodes from this day on")
    parser.add_argument("--end-date", metavar="DATE", help="only episodes up to this day")
    parser.add_argument("--tree", action="store_true", help="every block, with its temperature")
    parser.add_argument("--depth", type=int, help="levels of the tree; 10 by default")
    parser.add_argument("--files", action="store_true", help="each file's blocks and tokens")


def _inspect(options: argparse.Namespace, reporter: TerminalListener) -> int:
    if options.depth is not None and not options.tree:
        raise UsageError("--depth needs --tree")
    if options.words[1:]:
        raise UsageError(f"unexpected argument {options.words[1]!r}")
    asked = {"concept_id": "".join(options.words), "show_episodes": options.episodes}
    asked |= {"start_date": options.start_date, "end_date": options.end_date}
    with opened(options, reporter) as session:
        asked = with_items_from_here(asked, session.workspace.root)
        result = dispatch.call(session, presets.INSPECT, asked | {"limit": options.limit})
        lines = _lines(replies.inspected(result))
        if not any(asked.values()):
            counts, shown = _counts(session)
            result, lines = counts | result, shown + (["", *lines] if result["total"] else [])
        _add_nodes(session, options, result, lines)
    print_result(options, result, lines)
    return 0


def _stats(options: argparse.Namespace, reporter: TerminalListener) -> int:
    with opened(options, reporter) as session:
        result, lines = _counts(session)
    print_result(options, result, lines)
    for problem in result["problems"]:
        reporter.message("warning", problem)
    return 0


def _counts(session: Session) -> tuple[Json, list[str]]:
    result: Json = dispatch.call(session, registry.find("stats"), {})
    about_episodes = replies.stats_without_zeros(result["memory"])
    return result, [*show("stats", result, pen_for(session)), *map(safe, about_episodes)]


def _add_nodes(session: Session, options: argparse.Namespace, result: Json, lines: list[str]) -> None:
    pen = pen_for(session)
    if options.files:
        files = overview.files(session)
        result |= files
        lines.append("")
        lines += (
            f"{file['nodes']:>6} blocks {file['tokens']:>8} tokens  {pen.place(file['path'])}"
            for file in files["files"]
        )
    if options.tree:
        roots = tree(session, depth=options.depth or 10)
        result |= roots
        lines += ["", *show("tree", roots, pen)]


def _lines(text: str) -> list[str]:
    return list(map(safe, text.split("\n")))


COMMANDS = {
    "inspect": Command(_INSPECT, _inspect, "[CONCEPT]", _inspect_flags, group="find"),
    "stats": Command(_STATS, _stats),
}
