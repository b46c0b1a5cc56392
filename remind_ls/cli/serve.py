"""The commands that start the MCP server and measure it."""

import argparse
import os

from remind_ls.cli.command import Command, opened, print_result
from remind_ls.cli.terminal import TerminalListener, safe
from remind_ls.errors import UsageError
from remind_ls.mcp import catalog
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.verbs import dispatch, registry
from remind_ls.verbs.session import Session
from remind_ls.workspace.locations import choose_database, choose_root, find_root

_SUMMARY = "Give agents this memory over MCP"
_BENCH = "Measure the tokens that the tools save against reading files"


def _serve_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--tools", default="all", metavar="NAMES", help=f"tools, or any of {','.join(catalog.GROUPS)}")
    parser.add_argument("--around", metavar="DIR", help="serve the workspace around this folder, not the current one")
    parser.add_argument("--transport", choices=("stdio", "http"), help="stdio, unless a setting says otherwise")
    parser.add_argument("--listen", metavar="HOST:PORT", help="where http listens; 127.0.0.1:7474 by default")
    parser.add_argument("--insecure-public", action="store_true", help="listen beyond loopback without a token")
    parser.add_argument("--rescan-interval", metavar="TIME", help="how often to look at every file, such as 30s")
    parser.add_argument("-v", "--verbose", action="store_true", help="log each call")


def _serve(flags: argparse.Namespace, _reporter: TerminalListener) -> int:
    tools = catalog.choose_tools(flags.tools)
    database = choose_database(flags.db)
    named = flags.workspace or os.environ.get("REMINDB_SOURCE") or None
    if flags.around and not named and not database:
        root = find_root(choose_root(flags.around).path)
    else:
        root = choose_root(named, database)

    from remind_ls.mcp.main import Options, serve
    from remind_ls.mcp.roots import is_started_elsewhere

    is_as_plugin = flags.tools == "core" and not (named or database or flags.around or flags.transport == "http")

    serve(
        Options(
            root,
            database,
            tools,
            flags.transport,
            flags.listen,
            flags.rescan_interval,
            flags.insecure_public,
            flags.verbose,
            flags.llm,
            flags.embedding,
            asks_for_root=is_as_plugin and is_started_elsewhere(root),
        )
    )
    return 0


def _bench_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--dir", dest="workspace", default=argparse.SUPPRESS, metavar="DIR", help="the same as --root")
    parser.add_argument("--budget", type=int, default=1000, help="tokens for each call; 1000 by default")
    parser.add_argument(
        "--query", action="append", default=[], help="search for this; else for words of three paragraphs"
    )
    parser.add_argument("--seed", type=int, default=0, help="picks those paragraphs")


def _bench(options: argparse.Namespace, reporter: TerminalListener) -> int:
    from remind_ls.mcp.savings import measure

    if options.budget <= 0 or not all(query.strip() for query in options.query):
        raise UsageError("--budget must be above 0" if options.budget <= 0 else "--query is empty")
    with opened(options, reporter) as session:
        dispatch.call(session, registry.find("compile"), {})
        result = measure(Session(session.workspace, for_agent=True), options.budget, options.query, options.seed)
    rows = [
        f"{safe(shorten(row['scenario'], 46)):<47}{row['naive_tokens']:>11,}{row['own_tokens']:>11,}"
        f"{row['saved_percent']:>8.1f}%{'' if row['found'] else '  not found, so the files count too'}"
        for row in (*result["scenarios"], result["total"], result["total_without_tree"])
    ]
    counted = "estimated, as the vocabulary is not downloaded yet" if result["tokens_estimated"] else "cl100k_base"
    head = f"{'scenario':<47}{'naive':>11}{'remind-ls':>11}{'saved':>9}"
    print_result(options, result, [head, *rows, f"tokens: {counted}"])
    return 0


COMMANDS = {
    "serve": Command(_SUMMARY, _serve, "", _serve_flags, group="agents"),
    "bench": Command(_BENCH, _bench, "", _bench_flags, f"{_BENCH}. It changes and warms nothing.", group="agents"),
}
