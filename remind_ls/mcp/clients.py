"""The agents that are connected, and the ledger of those that were."""

import json
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from xxhash import xxh64_hexdigest

from remind_ls.errors import NotFoundError
from remind_ls.limits import LimitError
from remind_ls.mcp.records import append, read_records, record_path
from remind_ls.verbs.session import Json, Session
from remind_ls.verbs.tools import Resource
from remind_ls.workspace.buffers.leases import file_lock
from remind_ls.workspace.files.atomic import write_atomically
from remind_ls.workspace.locations import beside
from remind_ls.workspace.workspace import Workspace

IDLE_SECONDS = 30 * 60
"""Over HTTP a client can leave without a word."""
_CHECKPOINT = {
    "session_id": str,
    "hash": str,
    "client": dict,
    "transport": str,
    "connected_at": int,
    "last_activity": int,
    "disconnected_at": int,
    "tool_calls": int,
}


@dataclass
class ConnectedClient:
    client: Json
    """Its name, title, version and protocol."""
    transport: str
    connected_at: float
    last_activity: float
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    tool_calls: int = 0
    subscriptions: set[str] = field(default_factory=set)
    wants_notices: bool = False
    unsent_notices: list[Json] = field(default_factory=list)
    """Cold nodes that wait for a tool result to ride on."""
    saved_activity: float | None = None
    """The `last_activity` that the ledger has."""

    @property
    def author(self) -> str:
        return f"agent {self.client['name']}"

    @property
    def hash(self) -> str:
        return xxh64_hexdigest(json.dumps([self.client, self.transport], sort_keys=True).encode())


class Connections:
    def __init__(self, workspace: Workspace, listen: str | None) -> None:
        self._workspace, self._listen = workspace, listen
        self._lock = file_lock(beside(workspace.database.path, "ledger"))
        self.present: dict[str, ConnectedClient] = {}
        """By whatever tells the transport's connections apart."""

    def enter(self, key: str, client: Json) -> ConnectedClient:
        now = self._workspace.clock.now()
        if key not in self.present:
            self.present[key] = ConnectedClient(client, "http" if self._listen else "stdio", now, now)
        self.present[key].last_activity = now
        return self.present[key]

    def leave(self, key: str, *, when: float | None = None) -> None:
        connection = self.present.pop(key, None)
        if connection:
            self._save(connection, when or self._workspace.clock.now())

    def flush(self) -> None:
        now = self._workspace.clock.now()
        for key, connection in list(self.present.items()):
            is_waiting = connection.subscriptions or connection.wants_notices
            if self._listen and not is_waiting and now - connection.last_activity > IDLE_SECONDS:
                self.leave(key, when=connection.last_activity)
            elif connection.saved_activity != connection.last_activity:
                self._save(connection, 0)

    def compact(self) -> None:
        """Keep only the last checkpoint of each connection."""
        for path in self._ledgers():
            with suppress(OSError), self._lock:
                records = self._read_ledger(path)
                latest = _latest(records)
                if len(latest) < len(records) and all(map(_is_checkpoint, records)):
                    write_atomically(path, "".join(json.dumps(record) + "\n" for record in latest).encode())

    def resources(self) -> tuple[Resource, ...]:
        return (
            Resource("remindb://sessions", "The clients of this server", self._describe),
            Resource("remindb://sessions/history", "Every client that has connected", self._history),
            Resource("remindb://sessions/history/{hash}", "One of those clients", self._one_client),
        )

    def _save(self, connection: ConnectedClient, disconnected_at: float) -> None:
        name = re.sub(r"[^a-z0-9]+", "-", connection.client["name"].lower()).strip("-") or "client"
        connection.saved_activity = connection.last_activity
        with self._lock:
            append(
                record_path(self._workspace, f"sessions/{name}-{connection.hash}.jsonl"),
                _checkpoint(connection, disconnected_at),
            )

    def _ledgers(self) -> list[Path]:
        folders = {
            record_path(self._workspace, "sessions"),
            beside(self._workspace.database.path, "records") / "sessions",
        }
        return sorted(path for folder in folders for path in folder.glob("*.jsonl"))

    def _read_ledger(self, path: Path) -> list[Json]:
        try:
            return read_records(path)
        except LimitError as error:
            self._workspace.report_once("warning", [f"the ledger {path} is skipped: {error}"])
            return []

    def _describe(self, _: Session) -> Json:
        sessions = [
            {
                "id": connection.id,
                "client_meta": connection.client,
                "transport": connection.transport,
                **({"listen": self._listen} if self._listen else {}),
                "connected_at": int(connection.connected_at),
                "last_activity": int(connection.last_activity),
                "count_tool_calls": connection.tool_calls,
            }
            for connection in list(self.present.values())
        ]
        return {"db_path": str(self._workspace.database.path), "sessions": sessions}

    def _history(self, _: Session) -> Json:
        saved = [record for path in self._ledgers() for record in self._read_ledger(path) if _is_checkpoint(record)]
        clients: dict[str, Json] = {}
        current = [_checkpoint(connection, 0) for connection in list(self.present.values())]
        for record in _latest([*saved, *current]):
            identity = {key: record[key] for key in ("hash", "client", "transport")}
            zeros = dict.fromkeys(("sessions", "lifetime_seconds", "last_disconnect", "tool_calls"), 0)
            client = clients.setdefault(record["hash"], identity | zeros)
            ended_at = record["disconnected_at"] or record["last_activity"]
            client["sessions"] += 1
            client["lifetime_seconds"] += ended_at - record["connected_at"]
            client["last_disconnect"] = max(client["last_disconnect"], record["disconnected_at"])
            client["tool_calls"] += record["tool_calls"]
        return {"db_path": str(self._workspace.database.path), "clients": list(clients.values())}

    def _one_client(self, session: Session, hash: str) -> Json:
        found: list[Json] = [client for client in self._history(session)["clients"] if client["hash"] == hash]
        if not found:
            raise NotFoundError(f"no client has the hash {hash}; remindb://sessions/history lists them")
        return found[0]


def _checkpoint(connection: ConnectedClient, disconnected_at: float) -> Json:
    times = map(int, (connection.connected_at, connection.last_activity, disconnected_at))
    values = (connection.id, connection.hash, connection.client, connection.transport, *times, connection.tool_calls)
    return dict(zip(_CHECKPOINT, values, strict=True))


def _is_checkpoint(record: Json) -> bool:
    return all(isinstance(record.get(key), kind) for key, kind in _CHECKPOINT.items())


def _latest(records: list[Json]) -> list[Json]:
    return list({record["session_id"]: record for record in records if _is_checkpoint(record)}.values())
