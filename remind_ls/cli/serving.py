"""The command that starts the MCP server."""

import os

from remind_ls.cli.options import common_parser, parse_flags
from remind_ls.cli.running import Command
from remind_ls.cli.terminal import Reporter
from remind_ls.workspace.locations import choose_database, choose_root

_SUMMARY = "Give agents this memory over MCP"


def _serve(arguments: list[str], _: Reporter) -> int:
    from remind_ls.mcp import catalog

    parser = common_parser("serve", "", _SUMMARY + ".")
    parser.add_argument("--tools", default="all", metavar="NAMES", help=f"tools, or any of {','.join(catalog.GROUPS)}")
    parser.add_argument("--transport", choices=("stdio", "http"), help="stdio, unless a setting says otherwise")
    parser.add_argument("--listen", metavar="HOST:PORT", help="where http listens; 127.0.0.1:7474 by default")
    parser.add_argument("--insecure-public", action="store_true", help="listen beyond loopback without a token")
    parser.add_argument("--rescan-interval", metavar="TIME", help="how often to look at every file, such as 30s")
    parser.add_argument("-v", "--verbose", action="store_true", help="log each call")
    flags = parse_flags(parser, arguments)
    tools, database = catalog.choose_tools(flags.tools), choose_database(flags.db)
    root = choose_root(flags.workspace or os.environ.get("REMINDB_SOURCE") or None, database)

    from remind_ls.mcp.main import Options, serve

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
        )
    )
    return 0


COMMANDS = {"serve": Command(_SUMMARY, _serve)}
