"""Temperatures and pins.

The workspace clock is the decay so far: the sum of rate times hours. A node stores its heat and the
clock when that was set, so a tick writes one row. `warmth`, ln(heat) + clock, orders nodes by
temperature at any time, which lets an index find those that have just gone cold.
"""

import math
from collections.abc import Iterable

from remind_ls.store.connection import EACH, Table, each


def warmth(heat: float, clock: float) -> float:
    return math.log(max(heat, 1e-300)) + clock


def cooled(heat: float, heat_clock: float, pinned: bool, clock: float) -> float:
    return heat if pinned else heat * math.exp(min(heat_clock - clock, 0.0))


class Heat(Table):
    _of_files: tuple[object, dict[str, float]] = None, {}

    def clock(self) -> float:
        return self.clock_and_time()[0]

    def clock_and_time(self) -> tuple[float, float]:
        """The clock, and the time of the tick that set it."""
        clock, ticked_at = self._rows("SELECT decay, ticked_at FROM clock")[0]
        return clock, ticked_at

    def set_clock(self, clock: float, now: float) -> None:
        self._rows("UPDATE clock SET decay = ?, ticked_at = ?", clock, now)

    def set(self, temperatures: Iterable[tuple[str, float]]) -> None:
        clock = self.clock()
        self._db.executemany(
            "UPDATE nodes SET heat = ?, heat_clock = ?, warmth = ? WHERE id = ?",
            [(heat, clock, warmth(heat, clock), node_id) for node_id, heat in temperatures],
        )

    def warm(self, node_ids: Iterable[str], boost: float, now: float) -> None:
        ids = each(node_ids)
        self.set((node_id, min(heat + boost, 1.0)) for node_id, heat in self._temperatures(ids))
        self._rows(
            f"UPDATE nodes SET access_count = access_count + 1, last_accessed_at = ? WHERE id IN {EACH}",
            now,
            ids,
        )

    def set_pinned(self, node_ids: Iterable[str], pinned: bool, *, by_agent: bool = False) -> None:
        """A person's pin stays theirs when an agent pins the node again."""
        ids = each(node_ids)
        self.set(self._temperatures(ids))  # Cooling stops, or starts again, from the present value.
        self._rows(
            f"UPDATE nodes SET pinned = ?, agent_may_unpin = ? AND (agent_may_unpin OR NOT pinned) WHERE id IN {EACH}",
            *(pinned, pinned and by_agent, ids),
        )

    def pinned_by_person(self, node_ids: Iterable[str]) -> frozenset[str]:
        query = f"SELECT id FROM nodes WHERE id IN {EACH} AND pinned AND NOT agent_may_unpin"
        return frozenset(node_id for (node_id,) in self._rows(query, each(node_ids)))

    def _temperatures(self, ids: str) -> list[tuple[str, float]]:
        clock = self.clock()
        rows = self._rows(f"SELECT id, heat, heat_clock, pinned FROM nodes WHERE id IN {EACH}", ids)
        return [(node_id, cooled(heat, then, pinned, clock)) for node_id, heat, then, pinned in rows]

    def of_files(self, paths: Iterable[str]) -> dict[str, float]:
        """The temperature of each note's warmest node. Completion asks about the same notes letter after letter."""
        if self._db.in_transaction:
            return self._read_of_files(paths)
        version = self._value("PRAGMA data_version"), self._db.total_changes
        if self._of_files[0] != version:
            self._of_files = version, {}
        wanted, known = set(paths), self._of_files[1]
        missing = wanted - known.keys()
        if missing:
            known |= self._read_of_files(missing)
        return {path: known[path] for path in wanted & known.keys()}

    def _read_of_files(self, paths: Iterable[str]) -> dict[str, float]:
        clock = self.clock()
        rows = self._rows(
            """SELECT f.path, max(iif(pinned, warmth - heat_clock, warmth - ?)) FROM json_each(?)
               CROSS JOIN files f ON f.path = value CROSS JOIN nodes ON file_id = f.id AND removed_at IS NULL
               GROUP BY f.id""",
            *(clock, each(paths)),
        )
        return {path: math.exp(min(logarithm, 0.0)) for path, logarithm in rows}

    def warmest_files(self, nodes: int) -> dict[str, float]:
        """The notes that hold a pinned node or one of the warmest, with the logarithm of that temperature."""
        return dict(
            self._rows(
                """SELECT path, round(max(heat), 2) FROM (
                   SELECT * FROM (SELECT file_id, warmth - ?2 AS heat FROM nodes
                                  WHERE removed_at IS NULL AND NOT pinned ORDER BY warmth DESC LIMIT ?1)
                   UNION ALL SELECT * FROM (SELECT file_id, warmth - heat_clock FROM nodes
                                            WHERE removed_at IS NULL AND pinned LIMIT ?1)
                   ) CROSS JOIN files ON id = file_id GROUP BY id""",
                *(nodes, self.clock()),
            )
        )

    def between(self, low: float, high: float, limit: int, hidden_files: Iterable[int] = ()) -> list[str]:
        """The coldest unpinned, unrevised nodes whose warmth is at least `low` and under `high`."""
        return self._values(
            f"""SELECT id FROM nodes WHERE removed_at IS NULL AND NOT pinned AND warmth >= ? AND warmth < ?
               AND key NOT IN (SELECT node_key FROM overrides) AND file_id NOT IN {EACH} ORDER BY warmth LIMIT ?""",
            low,
            high,
            each(hidden_files),
            limit,
        )
