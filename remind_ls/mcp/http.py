"""Streamable HTTP. On loopback, Host and Origin are checked; anywhere else a bearer token is needed."""

import hmac
import ipaddress
import re
import socket
from typing import NamedTuple

import uvicorn
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from remind_ls.errors import RemindError, UsageError
from remind_ls.mcp.clients import IDLE_SECONDS
from remind_ls.mcp.server import SESSION_HEADER, AgentServer

_ADDRESS = re.compile(r"(?:\[([0-9A-Fa-f:.]+)\]|([^:\s]*)):([0-9]{1,5})")
_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
_SHUTDOWN_SECONDS = 1


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> "Address":
        found = _ADDRESS.fullmatch(text)
        if not found or int(found[3]) > 65535:
            raise UsageError(f"the address to listen on must be HOST:PORT, such as 127.0.0.1:7474, not {text!r}")
        return cls(found[1] or found[2] or "0.0.0.0", int(found[3]))

    @property
    def name(self) -> str:
        return f"[{self.host}]" if ":" in self.host else self.host

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host.lower() == "localhost"


def bind(address: Address, *, guarded: bool) -> socket.socket:
    """`guarded` says that there is a token, or that the user has said that none is wanted."""
    if not (address.is_loopback or guarded):
        raise UsageError(f"{address.name} can be reached from other machines, so set a token in REMINDB_AUTH_TOKEN")
    try:
        return socket.create_server(address, family=socket.AF_INET6 if ":" in address.host else socket.AF_INET)
    except OSError as error:
        raise RemindError(f"cannot listen on {address.name}:{address.port}: {error.strerror}") from error


def security_for(address: Address) -> TransportSecuritySettings:
    """Other machines call a server by any name, but no web page has reason to call it."""
    names = set(_LOOPBACK_NAMES)
    if address.is_loopback:
        names.add(address.name)
    hosts = [name + port for name in names for port in ("", ":*")]
    return TransportSecuritySettings(
        allowed_hosts=hosts, allowed_origins=[f"http://{host}" for host in hosts], validate_host=address.is_loopback
    )


def web_server(server: AgentServer, address: Address, token: str) -> uvicorn.Server:
    inner = server.streamable_http_app(transport_security=security_for(address), session_idle_timeout=IDLE_SECONDS)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await inner(scope, receive, send)
            return
        headers = Headers(scope=scope)
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if token and not (scheme.lower() == "bearer" and hmac.compare_digest(given.encode("latin-1"), token.encode())):
            refusal = PlainTextResponse("A bearer token is needed", 401, {"WWW-Authenticate": 'Bearer realm="remindb"'})
            await refusal(scope, receive, send)
            return
        await inner({**scope, "path": "/mcp"} if scope["path"] in ("/", "/mcp/") else scope, receive, send)
        if scope["method"] == "DELETE":
            server.connections.leave(headers.get(SESSION_HEADER, ""))

    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        ws="none",
        proxy_headers=False,
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    return uvicorn.Server(config)
