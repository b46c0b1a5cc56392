"""Answer the protocol's requests, in both of its eras, and send what clients have subscribed to."""

import asyncio
import json
import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, TypeVar

from mcp import types
from mcp.server import Server, ServerRequestContext
from mcp.server.context import CallNext, HandlerResult
from mcp.server.session import ServerSession
from mcp.server.subscriptions import InMemorySubscriptionBus, ListenHandler, ResourceUpdated
from mcp.shared.exceptions import MCPError
from mcp.shared.uri_template import UriTemplate
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from remind_ls import __version__
from remind_ls.chores import CHORES
from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.mcp import calls, catalog, core, notices
from remind_ls.mcp.clients import ConnectedClient, Connections
from remind_ls.mcp.logs import Log
from remind_ls.mcp.pages import Pages
from remind_ls.mcp.subscriptions import ResourceWatcher
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.lines import printable, well_formed
from remind_ls.verbs.session import Json
from remind_ls.verbs.tools import Resource, Tool
from remind_ls.workspace.service.loop import Service
from remind_ls.workspace.settings.sections.agents import SUBSCRIBABLE
from remind_ls.workspace.workspace import Workspace

logger = logging.getLogger(__name__)

T = TypeVar("T")
Context = ServerRequestContext[Any, Any]

SESSION_HEADER = "mcp-session-id"
_SUBSCRIBABLE = [f"remindb://{name}" for name in SUBSCRIBABLE]
_SLOWER_DEBOUNCE = {"temperature": 2.0, "logs": 1.0}
_HEARS_WARNINGS = ("debug", "info", "notice", "warning")


class AgentServer(Server[Any]):
    """Make and use it on the event loop. All work on the memory goes to the service's thread."""

    def __init__(self, workspace: Workspace, tools: Mapping[str, Tool], log: Log, listen: str | None) -> None:
        self._workspace = workspace
        self._tools = tools
        # A cold notice recommends tools that the core ones lack.
        self._sends_notices = "MemorySummarize" in tools or all(tool.group != core.GROUP for tool in tools.values())
        self._loop = asyncio.get_running_loop()
        self._bus = InMemorySubscriptionBus()
        self.listening = ListenHandler(self._bus)
        self.connections = Connections(workspace, listen)
        self._pages = Pages(workspace)
        self._changes = ResourceWatcher(self._announce_from_any_thread)
        self.service = Service(workspace, (*CHORES, self._look))
        self._resources = (
            *catalog.RESOURCES,
            *self._changes.resources(),
            *log.resources(),
            *self.connections.resources(),
        )
        self._channels: dict[str, ServerSession] = {}
        self._timers: dict[str, asyncio.TimerHandle] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._flushed_at = workspace.clock.uptime()
        self.is_stale = True
        log.on_record = lambda: self._announce_from_any_thread("logs")
        super().__init__(
            "remindb",
            title="remind-ls",
            version=__version__,
            on_list_tools=self._list_tools,
            on_call_tool=self._call_tool,
            on_list_resources=self._list_resources,
            on_list_resource_templates=self._list_templates,
            on_read_resource=self._read_resource,
            on_subscribe_resource=self._subscribe,
            on_unsubscribe_resource=self._unsubscribe,
            on_subscriptions_listen=self._listen,
            on_list_prompts=self._list_prompts,
            on_get_prompt=self._get_prompt,
        )
        self.add_request_handler("logging/setLevel", types.SetLevelRequestParams, self._set_level)
        self.middleware[:] = [self._record_activity]

    @property
    def instructions(self) -> str | None:
        return catalog.instructions(self._workspace, self._tools)

    @instructions.setter
    def instructions(self, _: str | None) -> None:
        """They are read afresh for each client."""

    async def _record_activity(self, ctx: Context, call_next: CallNext) -> HandlerResult:
        if ctx.session.client_params:
            self._connection(ctx)
        return await call_next(ctx)

    def _connection(self, ctx: Context) -> ConnectedClient:
        info = ctx.session.client_params.client_info if ctx.session.client_params else None
        given = {"name": info.name, "title": info.title, "version": info.version} if info else {}
        client = {"name": "unknown", "version": "", "protocol": ctx.protocol_version}
        client |= {key: shorten(printable(well_formed(value))) for key, value in given.items() if value}
        # The newest protocol has no sessions over HTTP, so there a client is known by its name.
        key = "" if ctx.request is None else ctx.request.headers.get(SESSION_HEADER) or json.dumps(client)
        is_new = key not in self.connections.present
        connection = self.connections.enter(key, client)
        if is_new:
            logger.info("client connected", extra={"connection": connection.id, "fields": {"client": client["name"]}})
        return connection

    async def _work(self, job: Callable[[], T], *, aside: bool = False) -> T:
        try:
            return await asyncio.wrap_future(self.service.submit(job, aside=aside))
        finally:
            self.is_stale = True

    async def _list_tools(self, _: Context, __: object) -> types.ListToolsResult:
        offered = (tool for tool in self._tools.values() if tool.offered(self._workspace.settings))
        return types.ListToolsResult(tools=[_describe(tool) for tool in offered])

    async def _call_tool(self, ctx: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        connection = self._connection(ctx)
        with_notice = ctx.protocol_version in MODERN_PROTOCOL_VERSIONS and self._sends_notices
        tool = self._tools.get(params.name)
        if tool is None:
            raise MCPError(types.INVALID_PARAMS, f"unknown tool {shorten(params.name)!r}; tools/list names them")
        connection.tool_calls += 1

        def call() -> str:
            if not tool.offered(self._workspace.settings):
                raise RemindError(f"the user's settings turn {tool.name} off; ask them to do this, or to allow it")
            given = params.arguments or {}
            return calls.call_tool(
                self._workspace, connection, self._pages, tool, given, self._tools, with_notice=with_notice
            )

        try:
            text = await self._work(call, aside=tool.verb.slow)
            failed = False
        except RemindError as error:
            text, failed = str(error), True
        return types.CallToolResult(content=[types.TextContent(text=well_formed(text))], is_error=failed)

    def _offered_resources(self, *, templates: bool) -> list[tuple[Resource, Json]]:
        """Each with the fields that list it."""
        offered = []
        for resource in self._resources:
            is_template = "{" in resource.uri
            if is_template == templates and resource.offered(self._workspace.settings):
                name = resource.uri.partition("://")[2]
                offered.append(
                    (resource, {"name": name, "description": resource.description, "mime_type": resource.mime_type})
                )
        return offered

    async def _list_resources(self, _: Context, __: object) -> types.ListResourcesResult:
        listed = self._offered_resources(templates=False)
        resources = [types.Resource(uri=resource.uri, **fields) for resource, fields in listed]
        return types.ListResourcesResult(resources=resources)

    async def _list_templates(self, _: Context, __: object) -> types.ListResourceTemplatesResult:
        listed = self._offered_resources(templates=True)
        templates = [types.ResourceTemplate(uri_template=resource.uri, **fields) for resource, fields in listed]
        return types.ListResourceTemplatesResult(resource_templates=templates)

    async def _read_resource(self, _: Context, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
        uri = str(params.uri)
        for resource, _fields in self._offered_resources(templates=False) + self._offered_resources(templates=True):
            variables = UriTemplate.parse(resource.uri).match(uri)
            if variables is not None:
                text = await self._read(uri, resource.read, variables)
                contents = types.TextResourceContents(uri=uri, mime_type=resource.mime_type, text=text)
                return types.ReadResourceResult(contents=[contents])
        raise MCPError(types.INVALID_PARAMS, f"resource not found: {shorten(uri)}; resources/list names them")

    async def _read(self, name: str, reader: Callable[..., object], variables: Json) -> str:
        try:
            return well_formed(await self._work(lambda: calls.read(self._workspace, name, reader, variables)))
        except RemindError as error:
            code = types.INVALID_PARAMS if isinstance(error, UsageError | NotFoundError) else types.INTERNAL_ERROR
            raise MCPError(code, str(error)) from None

    async def _list_prompts(self, _: Context, __: object) -> types.ListPromptsResult:
        offered = (prompt for prompt in catalog.PROMPTS if prompt.offered(self._workspace.settings))
        return types.ListPromptsResult(
            prompts=[types.Prompt(name=prompt.name, description=prompt.description) for prompt in offered]
        )

    async def _get_prompt(self, _: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
        for prompt in catalog.PROMPTS:
            if prompt.name == params.name and prompt.offered(self._workspace.settings):
                content = types.TextContent(text=await self._read(prompt.name, prompt.read, {}))
                return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])
        raise MCPError(types.INVALID_PARAMS, f"unknown prompt {shorten(params.name)!r}; prompts/list names them")

    async def _subscribe(self, ctx: Context, params: types.SubscribeRequestParams) -> types.EmptyResult:
        uri = str(params.uri)
        if uri not in _SUBSCRIBABLE:
            raise MCPError(types.INVALID_PARAMS, f"only these can be subscribed to: {', '.join(_SUBSCRIBABLE)}")
        await self._work(self._take_baseline)
        connection = self._connection(ctx)
        self._channels[connection.id] = ctx.session
        connection.subscriptions.add(uri)
        return types.EmptyResult()

    async def _unsubscribe(self, ctx: Context, params: types.UnsubscribeRequestParams) -> types.EmptyResult:
        self._connection(ctx).subscriptions.discard(str(params.uri))
        return types.EmptyResult()

    async def _listen(
        self, ctx: Context, params: types.SubscriptionsListenRequestParams
    ) -> types.SubscriptionsListenResult:
        """The acknowledgement names only what can be subscribed to."""
        wanted = [uri for uri in params.notifications.resource_subscriptions or () if uri in _SUBSCRIBABLE]
        if wanted:
            await self._work(self._take_baseline)
        honoured = params.notifications.model_copy(update={"resource_subscriptions": wanted})
        return await self.listening(ctx, params.model_copy(update={"notifications": honoured}))

    async def _set_level(self, ctx: Context, params: types.SetLevelRequestParams) -> types.EmptyResult:
        connection = self._connection(ctx)
        self._channels[connection.id] = ctx.session
        connection.wants_notices = self._sends_notices and params.level in _HEARS_WARNINGS
        self.is_stale = True
        return types.EmptyResult()

    def _take_baseline(self) -> None:
        """So that whatever changes after a subscription is acknowledged counts as a change."""
        self._changes.look(self.service)

    def _look(self, workspace: Workspace) -> None:
        if workspace.clock.uptime() - self._flushed_at >= workspace.settings.server.sessions.flush_interval:
            self._flushed_at = workspace.clock.uptime()
            self.connections.flush()
        if not self.is_stale:
            return
        self.is_stale = False
        self._changes.look(self.service)
        waiting = [connection for connection in list(self.connections.present.values()) if connection.wants_notices]
        for author in {connection.author for connection in waiting}:
            nodes = notices.cold_nodes(workspace, author)
            if nodes:
                data = notices.as_notification(nodes)
                params = types.LoggingMessageNotificationParams(
                    level="warning", logger="remindb.temperature", data=data
                )
                for channel in (self._channels[connection.id] for connection in waiting if connection.author == author):
                    sending = channel.send_notification(types.LoggingMessageNotification(params=params))
                    asyncio.run_coroutine_threadsafe(sending, self._loop)

    def _announce_from_any_thread(self, name: str) -> None:
        with suppress(RuntimeError):  # The loop has ended.
            self._loop.call_soon_threadsafe(self._announce, name)

    def _announce(self, name: str) -> None:
        settings = self._workspace.settings.server.resources
        delay = dict(settings.overrides).get(name, _SLOWER_DEBOUNCE.get(name, settings.debounce))
        timer = self._timers.get(name)
        if timer:
            timer.cancel()
        self._timers[name] = self._loop.call_later(delay, self._start_publishing, f"remindb://{name}")

    def _start_publishing(self, uri: str) -> None:
        task = self._loop.create_task(self._publish(uri))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _publish(self, uri: str) -> None:
        await self._bus.publish(ResourceUpdated(uri))
        present = {connection.id: connection for connection in list(self.connections.present.values())}
        self._channels = {key: channel for key, channel in self._channels.items() if key in present}
        for key, channel in list(self._channels.items()):
            if uri in present[key].subscriptions:
                await channel.send_resource_updated(uri)


def _describe(tool: Tool) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=tool.behaviour == "reads", open_world_hint=False)
    if tool.behaviour != "reads":
        hints.destructive_hint, hints.idempotent_hint = tool.behaviour == "destroys", tool.behaviour == "sets" or None
    described = types.Tool(name=tool.name, description=tool.description, input_schema=tool.schema(), annotations=hints)
    if tool.group == core.GROUP and tool.name in core.ALWAYS_LOADED:
        described.meta = {"anthropic/alwaysLoad": True}
    return described
