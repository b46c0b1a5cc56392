"""Move the workspace clock while a server is up."""

import math
from collections.abc import Sequence

from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.workspace.workspace import Workspace


class Ticker:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._last = workspace.clock.uptime()

    def is_due(self) -> bool:
        workspace = self._workspace
        return workspace.clock.uptime() - self._last >= workspace.settings.temperature.tick_interval

    def tick(self) -> None:
        workspace, store = self._workspace, self._workspace.store
        settings = workspace.settings.temperature
        uptime = workspace.clock.uptime()
        seen, self._last = uptime - self._last, uptime
        workspace.buffers.warmed.clear()
        if settings.enabled:
            with store.writing(durable=False):
                clock, ticked_at = store.heat.clock_and_time()
                now = workspace.clock.now()
                # Only time that this server saw, and that no other has counted already.
                seconds = max(min(seen, now - ticked_at), 0.0)
                store.heat.set_clock(min(clock + settings.decay_rate * seconds / 3600, 1e12), now)


def newly_cold(workspace: Workspace, audience: str, hidden: Sequence[int] = ()) -> list[NodeRow]:
    """The coldest of the nodes that have fallen under the notice threshold since `audience` last heard.

    So a node is announced once, and again only after it has warmed and cooled anew.
    """
    settings, store = workspace.settings.temperature, workspace.store
    threshold = min(settings.notify_threshold, settings.cold_threshold)
    if not settings.enabled or not threshold:
        return []
    key = f"announced to {audience}"
    with store.writing(durable=False):
        heard = store.get(key)
        line = math.log(threshold) + store.heat.clock()
        ids = store.heat.between(-math.inf if heard is None else heard, line, settings.cold_notify_limit, hidden)
        if ids:
            store.set(key, line)
        nodes = store.nodes.by_ids(ids)
    return [nodes[node_id] for node_id in ids]
