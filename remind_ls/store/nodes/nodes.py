"""Nodes, live and removed. The search index changes here with them."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.history.revisions import Override, Role
from remind_ls.store.history.versions import Versions
from remind_ls.store.nodes.heat import cooled, warmth
from remind_ls.store.search.words import Words
from remind_ls.syntax.markdown.labels import label_of


class NodeText(NamedTuple):
    """What compiling decides about a node."""

    key: int
    id: str
    file_id: int
    parent_id: str | None
    depth: int
    line: int
    type: str
    label: str
    """A block's `given_label`."""
    hash: int
    tokens: int
    estimated: bool
    content: str
    format: str = "plain"
    source_height: int = 0
    """How many lines derived text was made from. 0 for Markdown, whose content is its lines."""
    nth: int = 0
    """How many nodes before it start on the same line."""


class NodeRow(NamedTuple):
    key: int
    id: str
    file_id: int
    path: str
    parent_id: str | None
    depth: int
    line: int
    type: str
    given_label: str
    hash: int
    tokens: int
    content: str
    heat: float
    heat_clock: float
    pinned: bool
    last_accessed_at: float | None
    created_at: float
    updated_at: float
    removed_at: float | None
    role: Role | None
    """What a revision does to it: gives it other text, puts it under a summary, or hides it."""
    revision_id: int | None
    owner_id: str | None
    """The node that the revision was made on."""
    other_label: str | None
    """What is shown in place of its label, if anything is."""
    shown_tokens: int
    shown_content: str
    format: str = "plain"
    source_height: int = 0
    nth: int = 0

    @property
    def label(self) -> str:
        return label_of(self.given_label, self.type, self.source_height, self.content)

    @property
    def shown_label(self) -> str:
        return self.label if self.other_label is None else self.other_label

    @property
    def end_line(self) -> int:
        return self.line + (self.source_height - 1 if self.source_height else self.content.count("\n"))

    def temperature(self, clock: float) -> float:
        return cooled(self.heat, self.heat_clock, self.pinned, clock)

    @classmethod
    def unstored(
        cls,
        text: NodeText,
        path: str,
        heat: float,
        heat_clock: float,
        pinned: bool,
        last_accessed_at: float | None,
        created_at: float,
        updated_at: float,
    ) -> "NodeRow":
        """The row that a node of unsaved text would have."""
        return cls._make(
            (
                *(text.key, text.id, text.file_id, path, text.parent_id, text.depth, text.line, text.type),
                *(text.label, text.hash, text.tokens, text.content, heat, heat_clock, pinned, last_accessed_at),
                *(created_at, updated_at, None, None, None, None, None, text.tokens, text.content),
                *(text.format, text.source_height, text.nth),
            )
        )

    def under(self, override: Override | None) -> "NodeRow":
        if override is None:
            return self
        row = self._replace(role=override.role, revision_id=override.revision_id, owner_id=override.owner_id)
        if override.role != "revised":
            return row
        return row._replace(other_label=override.label, shown_tokens=override.tokens, shown_content=override.content)


_SELECT = """
    SELECT key, n.id, n.file_id, path, parent_id, depth, line, type, n.label, n.hash, n.tokens, n.content,
           heat, heat_clock, pinned, last_accessed_at, created_at, updated_at, removed_at,
           role, revision_id, owner_id,
           iif(role = 'revised', o.label, NULL), iif(role = 'revised', o.tokens, n.tokens),
           iif(role = 'revised', o.content, n.content), format, source_height, nth
    FROM nodes n CROSS JOIN files f ON f.id = n.file_id LEFT JOIN overrides o ON node_key = key"""


class Nodes(Table):
    def _nodes(self, condition: str, *parameters: object) -> list[NodeRow]:
        return list(map(NodeRow._make, self._rows(f"{_SELECT} WHERE {condition}", *parameters)))

    def get(self, node_id: str) -> NodeRow | None:
        """A node, even a removed one."""
        return next(iter(self._nodes("n.id = ?", node_id)), None)

    def by_ids(self, node_ids: Iterable[str]) -> dict[str, NodeRow]:
        return {node.id: node for node in self._nodes(f"n.id IN {EACH}", each(node_ids))}

    def by_keys(self, keys: Iterable[int]) -> dict[int, NodeRow]:
        return {node.key: node for node in self._nodes(f"key IN {EACH}", each(keys))}

    def taken(self, node_ids: Iterable[str]) -> set[str]:
        return set(self._values("SELECT n.id FROM json_each(?) CROSS JOIN nodes n ON n.id = value", each(node_ids)))

    def in_file(self, path: str) -> list[NodeRow]:
        return self._nodes(
            "n.file_id = (SELECT id FROM files WHERE path = ?) AND removed_at IS NULL ORDER BY line, nth", path
        )

    def on_lines(self, file_id: int, first: int, last: int) -> list[NodeRow]:
        """The nodes that start on these lines."""
        condition = "n.file_id = ? AND removed_at IS NULL AND line BETWEEN ? AND ? ORDER BY line, nth"
        return self._nodes(condition, file_id, first, last)

    def ids_in(self, file_id: int) -> list[str]:
        ordered = "SELECT id FROM nodes WHERE file_id = ? AND removed_at IS NULL ORDER BY line, nth"
        return str(self._value(f"SELECT coalesce(group_concat(id, ' '), '') FROM ({ordered})", file_id)).split()

    def id_at(self, file_id: int, line: int) -> str | None:
        """The first node that starts on a line, or else the last that starts above it."""
        found: str | None = self._value(
            """SELECT id FROM nodes WHERE file_id = ?1 AND removed_at IS NULL AND line <= ?2
               ORDER BY line DESC, iif(line = ?2, nth, -nth) LIMIT 1""",
            file_id,
            line,
        )
        return found

    def live(self) -> list[NodeRow]:
        return self._nodes("removed_at IS NULL ORDER BY path, line, nth")

    def live_with_hash(self, content_hash: int, limit: int) -> list[NodeRow]:
        return self._nodes("n.hash = ? AND removed_at IS NULL LIMIT ?", content_hash, limit)

    def files_with_hash(self, content_hash: int, limit: int) -> int:
        """In how many files a text stands, counted up to a limit."""
        query = "SELECT DISTINCT file_id FROM nodes WHERE hash = ? AND removed_at IS NULL LIMIT ?"
        return len(self._rows(query, content_hash, limit))

    def any_removed(self) -> bool:
        return bool(self._value("SELECT 1 FROM nodes WHERE removed_at IS NOT NULL LIMIT 1"))

    def removed_with_hashes(self, hashes: Iterable[int]) -> list[NodeRow]:
        """Most recently removed first."""
        return self._nodes(f"n.hash IN {EACH} AND removed_at IS NOT NULL ORDER BY removed_at DESC, line", each(hashes))

    def removed_with_file(self, file_id: int) -> list[NodeRow]:
        """The nodes that left a file last, which for a removed file are all that it had."""
        return self._nodes(
            """n.file_id = ?1 AND removed_at IS NOT NULL AND removed_at =
               (SELECT max(removed_at) FROM nodes WHERE file_id = ?1 AND removed_at IS NOT NULL)
               ORDER BY line, nth""",
            file_id,
        )

    def last_removal(self, file_id: int) -> float:
        query = "SELECT max(removed_at) FROM nodes WHERE file_id = ? AND removed_at IS NOT NULL"
        return float(self._value(query, file_id) or 0)

    def held(self, since: float) -> list[NodeRow]:
        """The rows that were made to carry a pin, an edge or a revision for text that was not saved yet."""
        return self._nodes("removed_at = created_at AND removed_at > ?", since)

    def count_live(self) -> int:
        return int(self._value("SELECT count(*) FROM nodes WHERE removed_at IS NULL"))

    def next_key(self) -> int:
        return int(self._value("SELECT coalesce(max(key), 0) + 1 FROM nodes"))

    def insert(
        self,
        nodes: Sequence[tuple[NodeText, float, bool]],
        clock: float,
        now: float,
        *,
        live: bool = True,
        born_in: int = 0,
    ) -> None:
        """Add nodes, each with its starting heat and pin. `born_in` is the snapshot that adds them, if one does."""
        warmths = {heat: warmth(heat, clock) for heat in {heat for _, heat, _ in nodes}}
        removed_at = "NULL" if live else repr(now)
        self._db.executemany(
            f"""INSERT INTO nodes ({", ".join(NodeText._fields)}, heat, warmth, pinned, heat_clock, created_at,
                updated_at, removed_at, born_in) VALUES ({"?, " * (len(NodeText._fields) + 6)}{removed_at}, ?)""",
            # sqlite3 looks for an adapter for each bool and None, which costs more than the insert.
            [
                (*node[:10], int(node[10]), *node[11:], heat, warmths[heat], int(pinned), clock, now, now, born_in)
                for node, heat, pinned in nodes
            ],
        )
        if live:
            Words(self._db).add((node.key, node.content) for node, _, _ in nodes)

    def rewrite(self, pairs: Sequence[tuple[NodeRow, NodeText]], now: float) -> None:
        """Give nodes new text, and bring back those that were removed."""
        Versions(self._db).stop_leaning_on(new.key for _, new in pairs)
        words = Words(self._db)
        words.remove((old.key, old.content) for old, _ in pairs if old.removed_at is None)
        words.add((new.key, new.content) for _, new in pairs)
        self._db.executemany(
            f"""UPDATE nodes SET ({", ".join(NodeText._fields[2:])}, updated_at, removed_at)
                = ({", ".join("?" * (len(NodeText._fields) - 1))}, NULL) WHERE key = ?""",
            [(*new[2:], now, new.key) for _, new in pairs],
        )

    def move(self, places: Iterable[tuple[int, str | None, int, int, int]]) -> None:
        """Set the file, parent, depth and line of the node with each key."""
        self._db.executemany("UPDATE nodes SET file_id = ?, parent_id = ?, depth = ?, line = ? WHERE key = ?", places)

    def shift(self, file_id: int, first: int, lines: int) -> None:
        """Move the nodes from a line on."""
        update = "UPDATE nodes SET line = line + ? WHERE file_id = ? AND removed_at IS NULL AND line >= ?"
        self._rows(update, lines, file_id, first)

    def remove(self, nodes: Sequence[NodeRow], now: float) -> None:
        Words(self._db).remove((node.key, node.content) for node in nodes)
        self._rows(f"UPDATE nodes SET removed_at = ? WHERE key IN {EACH}", now, each(n.key for n in nodes))

    def estimated(self, limit: int) -> list[tuple[int, str]]:
        return self._rows("SELECT key, content FROM nodes WHERE estimated LIMIT ?", limit)

    def set_tokens(self, counts: Iterable[tuple[int, int]]) -> None:
        """Store an exact count for the node with each key."""
        self._db.executemany("UPDATE nodes SET tokens = ?2, estimated = 0 WHERE key = ?1", counts)
