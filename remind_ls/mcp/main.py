"""Start the MCP server, and stop it cleanly."""

import asyncio
import gc
import logging
import os
import signal
import socket
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import anyio
from mcp.server.stdio import stdio_server

from remind_ls.compat.remind.options import choose_embedding
from remind_ls.errors import RemindError, UsageError
from remind_ls.limits import MEGABYTE, LimitError
from remind_ls.mcp import http
from remind_ls.mcp.logs import Log
from remind_ls.mcp.roots import ReplyLines, ask_for_root
from remind_ls.mcp.server import AgentServer
from remind_ls.mcp.standard_input import MESSAGE_LIMIT, MessageLines
from remind_ls.verbs.tools import Tool
from remind_ls.workspace.chat_model import choose_model
from remind_ls.workspace.listener import Level, Listener, ScanProblem
from remind_ls.workspace.locations import Root
from remind_ls.workspace.privacy.screen import Screen
from remind_ls.workspace.workspace import Workspace

logger = logging.getLogger(__name__)

_USUAL_ADDRESS = "127.0.0.1:7474"


@dataclass(frozen=True)
class Options:
    """What the flags say. Where they are silent the settings decide, and then the environment."""

    root: Root
    database: Path | None
    tools: Mapping[str, Tool]
    transport: str | None
    listen: str | None
    rescan_interval: str | None
    insecure_public: bool
    verbose: bool
    llm: str | None
    embedding: str | None
    asks_for_root: bool = False
    """The root is only a fallback, for a client that names no folder."""


class _StandardStreams(NamedTuple):
    lines: MessageLines
    replies: ReplyLines


class _Listener(Listener):
    """Writes to the log, which agents can read."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self.on_change: Callable[[], None] = lambda: None

    def message(self, level: Level, text: str) -> None:
        logger.log({"error": logging.ERROR, "warning": logging.WARNING, "log": logging.INFO}[level], "%s", text)

    def passed_over(self, problem: ScanProblem) -> None:
        with suppress(RemindError):  # While the settings are in doubt, agents are told of no file.
            self.message("warning", Screen(self._workspace, guarded=True).scan_problem(problem))

    def gone_cold(self, places: list[str]) -> None:
        """Agents get notices of their own, without private notes."""

    def changed(self) -> None:
        self.on_change()


def serve(options: Options) -> None:
    root, streams = options.root, None
    if options.asks_for_root:
        streams = _StandardStreams(MessageLines(), ReplyLines())
        root = ask_for_root(*streams, otherwise=root)
    workspace = Workspace(root, author="server", database=options.database)
    workspace.listener = listener = _Listener(workspace)
    log = Log(workspace, verbose=options.verbose)
    logging.basicConfig(level=logging.WARNING, handlers=[log], force=True)  # Below that, libraries log payloads.
    logging.getLogger("remind_ls").setLevel(logging.DEBUG)
    try:
        choose_embedding(workspace, options.embedding)
        choose_model(workspace, options.llm)
        workspace.reload_settings()
        workspace.report_once("warning", workspace.remarks)
        interval = options.rescan_interval or os.environ.get("REMINDB_RESCAN_INTERVAL")
        if interval and not workspace.config.is_set("rescan.interval"):
            workspace.config.override("rescan.interval", interval)
        gc.freeze()
        gc.set_threshold(20_000)
        asyncio.run(_run(workspace, options, listener, log, streams or _listening_socket(workspace, options)))
    finally:
        logging.getLogger().removeHandler(log)
        workspace.close()


def _listening_socket(workspace: Workspace, options: Options) -> socket.socket | None:
    settings, environment = workspace.settings.server, os.environ
    transport = options.transport or settings.transport or environment.get("REMINDB_TRANSPORT") or "stdio"
    if transport not in ("stdio", "http"):
        raise UsageError(f"REMINDB_TRANSPORT must be stdio or http, not {transport!r}")
    if transport == "stdio":
        if options.listen:
            raise UsageError("--listen needs --transport http")
        return None
    address = http.Address.parse(
        options.listen or settings.listen or environment.get("REMINDB_LISTEN") or _USUAL_ADDRESS
    )
    insecure = options.insecure_public or environment.get("REMINDB_INSECURE_PUBLIC", "").lower() in ("1", "t", "true")
    if insecure and not (address.is_loopback or _token()):
        logger.warning("there is no token, so anybody who can reach %s can read and change this memory", address.name)
    return http.bind(address, guarded=insecure or bool(_token()))


def _token() -> str:
    return os.environ.get("REMINDB_AUTH_TOKEN", "").strip()


async def _run(
    workspace: Workspace, options: Options, listener: _Listener, log: Log, way: socket.socket | _StandardStreams | None
) -> None:
    listening = way if isinstance(way, socket.socket) else None
    address = http.Address(*listening.getsockname()[:2]) if listening else None
    server = AgentServer(workspace, options.tools, log, f"{address.name}:{address.port}" if address else None)
    listener.on_change = lambda: setattr(server, "is_stale", True)

    def stop() -> None:
        for key in list(server.connections.present):
            server.connections.leave(key)
        server.service.close()

    def stop_at_once() -> None:
        stop()
        os._exit(0)  # The thread that reads standard input cannot be interrupted.

    for number in (signal.SIGTERM, signal.SIGINT):
        with suppress(NotImplementedError):  # On Windows.
            asyncio.get_running_loop().add_signal_handler(number, stop_at_once)
    server.connections.compact()
    server.service.start()
    try:
        if listening and address:
            logger.info("serving %s at http://%s:%d/mcp", workspace.root.path, address.name, address.port)
            await http.web_server(server, address, _token()).serve([listening])
        else:
            logger.info("serving %s on standard input and output", workspace.root.path)
            lines, replies = way if isinstance(way, _StandardStreams) else (MessageLines(), None)
            async with stdio_server(anyio.wrap_file(lines), anyio.wrap_file(replies) if replies else None) as (
                reading,
                writing,
            ):
                await server.run(reading, writing, server.create_initialization_options())
            if lines.was_too_long:
                raise LimitError(f"a message on standard input is over the limit of {MESSAGE_LIMIT // MEGABYTE} MB")
    finally:
        stop()
