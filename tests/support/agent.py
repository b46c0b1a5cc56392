"""An agent: the MCP SDK's own client on a real server process, made synchronous for tests."""

import json
import os
import re
import subprocess
import sys
import warnings
from contextlib import ExitStack, asynccontextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters, types
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared._httpx_utils import create_mcp_http_client

from tests.support.vault import until

WAYS = [(era, transport) for era in ("modern", "legacy") for transport in ("stdio", "http")]


def serve_command(root, *arguments):
    return [
        sys.executable,
        "-m",
        "remind_ls",
        "serve",
        *(["--source", str(root)] if root else []),
        *map(str, arguments),
    ]


class HttpServer:
    def __init__(self, root, log_path, *arguments, env=None):
        with open(log_path, "a") as log:
            known = log.tell()
            command = serve_command(root, "--transport", "http", "--listen", "127.0.0.1:0", *arguments)
            self.process = subprocess.Popen(command, stderr=log, stdin=subprocess.DEVNULL, env=os.environ | (env or {}))

        def address():
            assert self.process.poll() is None, log_path.read_text()
            return re.search(r"http://127\.0\.0\.1:\d+/mcp", log_path.read_text()[known:])

        self.url = until(address, 120)[0]

    def close(self):
        self.process.terminate()
        self.process.wait(30)


class Agent:
    """`agent.call("MemorySearch", query="x")` gives the reply's text, and `agent.refused(...)` an error's."""

    def __init__(
        self,
        root,
        log_path,
        *arguments,
        era="modern",
        transport="stdio",
        name="tester",
        env=None,
        url=None,
        headers=None,
        roots=None,
    ):
        self.era, self.updates, self.notices, self.url = era, [], [], url
        self._stack = ExitStack()
        try:
            if transport == "http" and not url:
                self._stack.callback((server := HttpServer(root, log_path, *arguments, env=env)).close)
                self.url = server.url
            if self.url:
                way = _over_http(self.url, headers)
            else:
                program, *words = serve_command(root, *arguments)
                parameters = StdioServerParameters(command=program, args=words, env=os.environ | (env or {}))
                way = stdio_client(parameters, errlog=self._stack.enter_context(open(log_path, "a")))  # noqa: SIM115
            self._portal = self._stack.enter_context(start_blocking_portal())
            client = Client(
                way,
                mode="legacy" if era == "legacy" else "auto",
                client_info=types.Implementation(name=name, version="1.0"),
                message_handler=self._hear,
                read_timeout_seconds=120,
                cache=None,
                list_roots_callback=None if roots is None else partial(_list_roots, roots),
            )
            self.client = self._stack.enter_context(self._portal.wrap_async_context_manager(client))
        except BaseException:
            self.close()
            raise

    def close(self):
        self._stack.close()

    def ask(self, method, *args, **kwargs):
        """Any method of the SDK's client."""
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # The older era's methods are deprecated.
            return self._portal.call(partial(getattr(self.client, method), *args, **kwargs))

    def call(self, tool, /, **arguments):
        return self._text(tool, arguments, fails=False)

    def refused(self, tool, /, **arguments):
        return self._text(tool, arguments, fails=True)

    def tools(self):
        return {tool.name: tool for tool in self.ask("list_tools").tools}

    def read(self, name):
        (content,) = self.ask("read_resource", name if "://" in name else f"remindb://{name}").contents
        return json.loads(content.text) if content.mime_type == "application/json" else content.text

    def subscribe(self, *names):
        """Afterwards `updates` gains the short name of each resource that changes."""
        uris = [f"remindb://{name}" for name in names]
        if self.era == "legacy":
            for uri in uris:
                self.ask("subscribe_resource", uri)
            return uris
        task, honoured = self._portal.start_task(self._listen, uris)
        self._stack.callback(task.cancel)
        return honoured

    async def _listen(self, uris, *, task_status):
        async with self.client.listen(resource_subscriptions=uris) as events:
            task_status.started(events.honored.resource_subscriptions or [])
            async for event in events:
                self.updates.append(event.uri.removeprefix("remindb://"))

    async def _hear(self, message):
        if isinstance(message, types.ResourceUpdatedNotification) and self.era == "legacy":
            self.updates.append(str(message.params.uri).removeprefix("remindb://"))
        elif isinstance(message, types.LoggingMessageNotification):
            self.notices.append(message.params)

    def _text(self, tool, arguments, *, fails):
        result = self.ask("call_tool", tool, arguments)
        (block,) = result.content
        assert result.is_error == fails, block.text
        return block.text


async def _list_roots(uris, _context):
    return types.ListRootsResult(roots=[types.Root(uri=uri) for uri in uris])


@asynccontextmanager
async def _over_http(url, headers):
    async with create_mcp_http_client(headers) as http, streamable_http_client(url, http_client=http) as streams:
        yield streams
