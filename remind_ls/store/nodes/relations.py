"""The relations table: one row for each occurrence of a link, and one for each manual edge."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from remind_ls.store.connection import EACH, Table, each, pack_span, unpack_span
from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.text.positions import Span


class Occurrence(NamedTuple):
    source_id: str
    style: str
    span: Span | None
    """With lines counted from the source node's first, so a shift rewrites nothing. None if manual."""
    destination: Destination


class LinkTarget(NamedTuple):
    """Where a link leads. It is pending while `kind` is None, even if its file is known."""

    file_id: int | None = None
    node_id: str | None = None
    kind: str | None = None
    name: str = ""


class RelationRow(NamedTuple):
    id: int
    path: str
    line: int
    """Of the source node."""
    occurrence: Occurrence
    target: LinkTarget


class StaleRow(NamedTuple):
    id: int
    path: str
    manual: bool
    destination: Destination


class ManualEdge(NamedTuple):
    id: int
    destination: Destination
    agent_may_remove: bool


class Edge(NamedTuple):
    source_id: str
    target_id: str
    weight: float


_WIKI_STYLES = ("wiki", "manual")
_FROM = """FROM relations r CROSS JOIN nodes n ON n.id = source_id AND n.removed_at IS NULL
           CROSS JOIN files f ON f.id = n.file_id"""
_OCCURRENCE = "source_id, style, span, name, fragment, weight, node_id, source, form"
# The uses of a `[label]: path` are the links. Its own row is there for renames.
_COUNTS = "style != 'definition'"

INSERT_RELATION = f"INSERT INTO relations (origin, file_id, {_OCCURRENCE}, key, possible_id) VALUES (?{', ?' * 12})"
"""Takes the origin, the file's id and then the `relation_values`."""


def relation_values(occurrence: Occurrence) -> tuple[object, ...]:
    source, style, span, to = occurrence
    return source, style, span and pack_span(span), *to[1:], to.key, to.possible_id


def _occurrence(row: Any) -> Occurrence:
    source_id, style, packed, *destination = row
    return Occurrence(
        source_id, style, packed and unpack_span(packed), Destination(style in _WIKI_STYLES, *destination)
    )


class Relations(Table):
    def _relations(self, condition: str, *parameters: object) -> list[RelationRow]:
        rows = self._rows(
            f"""SELECT r.id, path, line, target_file_id, target_id, target_kind, target_name, {_OCCURRENCE}
                {_FROM} WHERE {condition}""",
            *parameters,
        )
        return [RelationRow(row[0], row[1], row[2], _occurrence(row[7:]), LinkTarget(*row[3:7])) for row in rows]

    def set_parsed(self, file_id: int, occurrences: Iterable[Occurrence], sources: list[str] | None = None) -> None:
        """Make these the links of a file, or of some of its nodes. Rows that did not change are left alone."""
        select = f"SELECT id, {_OCCURRENCE} FROM relations WHERE"
        if sources is None:
            rows = self._rows(f"{select} file_id = ?", file_id)
        else:
            rows = self._rows(f"{select} +file_id = ? AND source_id IN {EACH}", file_id, each(sources))
        gone = {_occurrence(row[1:]): row[0] for row in rows}
        new = [occurrence for occurrence in dict.fromkeys(occurrences) if gone.pop(occurrence, None) is None]
        if gone:
            self._rows(f"DELETE FROM relations WHERE id IN {EACH}", each(gone.values()))
        self._insert("parsed", file_id, new)

    def add_manual(self, source_id: str, destination: Destination, *, by_agent: bool = False) -> None:
        self._insert("manual", None, [Occurrence(source_id, "manual", None, destination)])
        self._rows("UPDATE relations SET agent_may_remove = ? WHERE id = last_insert_rowid()", by_agent)

    def _insert(self, origin: str, file_id: int | None, occurrences: list[Occurrence]) -> None:
        self._db.executemany(INSERT_RELATION, [(origin, file_id, *relation_values(found)) for found in occurrences])

    def delete(self, relation_ids: Iterable[int]) -> None:
        self._rows(f"DELETE FROM relations WHERE id IN {EACH}", each(relation_ids))

    def mark_stale(self, keys: Iterable[str], node_ids: Iterable[str]) -> None:
        """Have the links resolved again that could mean one of these names or nodes."""
        self._rows(f"UPDATE relations SET stale = 1 WHERE key IN {EACH} AND NOT stale", each(keys))
        self._rows(
            f"UPDATE relations SET stale = 1 WHERE possible_id != '' AND possible_id IN {EACH}",
            each(node_ids),
        )

    def mark_all_stale(self) -> None:
        self._rows("UPDATE relations SET stale = 1 WHERE NOT stale")

    def mark_stale_from(self, file_id: int) -> None:
        self._rows("UPDATE relations SET stale = 1 WHERE file_id = ?", file_id)

    def mark_stale_into(self, file_id: int, *, whole_note_too: bool) -> None:
        update = "UPDATE relations SET stale = 1 WHERE target_file_id = ?"
        # Three ranges of the index, so that a note's many plain backlinks are not even looked at.
        others = (" AND target_kind < 'top'", " AND target_kind > 'top'", " AND target_kind IS NULL")
        for condition in ("",) if whole_note_too else others:
            self._rows(update + condition, file_id)

    def stale(self, limit: int) -> list[StaleRow]:
        # A manual edge's source may be removed for now; its row stays stale until that comes back.
        rows = self._rows(
            f"SELECT r.id, path, style, name, fragment, weight, node_id, source, form {_FROM} WHERE stale LIMIT ?",
            limit,
        )
        return [
            StaleRow(row[0], row[1], row[2] == "manual", Destination(row[2] in _WIKI_STYLES, *row[3:])) for row in rows
        ]

    def set_targets(self, targets: Iterable[tuple[int, LinkTarget]]) -> None:
        self._db.executemany(
            """UPDATE relations SET target_file_id = ?, target_id = ?, target_kind = ?, target_name = ?, stale = 0
               WHERE id = ?""",
            [(*target, relation_id) for relation_id, target in targets],
        )

    def bind_to_node(self, relation_id: int, node_id: str) -> None:
        """Tie a manual edge to the node that its label found, so it follows that node from now on."""
        self._rows("UPDATE relations SET node_id = ?1, possible_id = ?1 WHERE id = ?2", node_id, relation_id)

    def everything(self) -> list[RelationRow]:
        return self._relations("1")

    def manual_from(self, source_id: str) -> list[ManualEdge]:
        rows = self._rows(
            f"""SELECT id, agent_may_remove, {_OCCURRENCE} FROM relations
                WHERE source_id = ? AND origin = 'manual' ORDER BY id""",
            source_id,
        )
        return [ManualEdge(row[0], _occurrence(row[2:]).destination, bool(row[1])) for row in rows]

    def into_file(self, file_id: int) -> list[RelationRow]:
        return self._relations("target_file_id = ?", file_id)

    def out_of(self, file_id: int, *, only_embeds: bool = False) -> list[RelationRow]:
        """A file's links, in the order in which they are written."""
        rows = self._relations(f"r.file_id = ? AND {_COUNTS}", file_id)
        rows.sort(key=lambda row: (row.line, row.occurrence.span))
        return list(filter(self._is_embed, rows)) if only_embeds else rows

    def _is_embed(self, row: RelationRow) -> bool:
        source_id, _, span, _ = row.occurrence
        lines = self._value("SELECT content FROM nodes WHERE id = ?", source_id).split("\n")
        return bool(span and span.start.line < len(lines) and lines[span.start.line].startswith("!", span.start.column))

    def includers(self, file_id: int) -> list[str]:
        """The notes that include a file."""
        return sorted({row.path for row in self._relations("target_file_id = ? AND form = 'include'", file_id)})

    def with_keys(self, keys: Iterable[str]) -> list[RelationRow]:
        return self._relations(f"r.key IN {EACH}", each(keys))

    def pending_with(self, part: str) -> list[RelationRow]:
        """The links that reach no indexed file, and have this in their path."""
        return self._relations("target_file_id IS NULL AND instr(name, ?)", part)

    def unwritten(self) -> list[str]:
        """The names of wiki links that reach nothing."""
        source = """(SELECT DISTINCT name FROM relations
            WHERE target_file_id IS NULL AND style = 'wiki' AND NOT stale AND node_id = '' AND source = '')"""
        return [name for (name,) in self._at_once("name", source)]

    def examples(self, limit: int) -> list[tuple[str, str, str, str]]:
        """The style, name, note and target of the latest links from one note to another file."""
        return self._at_once(
            "style, name, origin, target",
            """(SELECT style, name, f.path AS origin, t.path AS target
               FROM relations r CROSS JOIN files f ON f.id = r.file_id
               CROSS JOIN files t ON t.id = +target_file_id WHERE name != '' AND style IN ('wiki', 'inline')
               AND node_id = '' AND source = '' AND (fragment != '' OR +target_kind = 'top')
               ORDER BY r.id DESC LIMIT ?)""",
            limit,
        )

    def linked_files(self) -> set[int]:
        """The files that link to another, or that another links to."""
        rows = self._rows("SELECT DISTINCT file_id, target_file_id FROM relations WHERE target_file_id != file_id")
        return {file_id for row in rows for file_id in row}

    def count_into_file(self, file_id: int) -> int:
        return int(
            self._value(
                f"""SELECT count(*) FROM relations
                    WHERE target_file_id = ? AND origin = 'parsed' AND {_COUNTS}""",
                file_id,
            )
        )

    def edges(self, node_ids: Iterable[str], *, outward: bool, weight_min: float) -> list[Edge]:
        rows = self._rows(
            f"""SELECT source_id, target_id, max(weight) {_FROM}
                WHERE {"source_id" if outward else "target_id"} IN {EACH} AND target_id IS NOT NULL
                AND weight >= ? AND {_COUNTS} GROUP BY source_id, target_id""",
            each(node_ids),
            weight_min,
        )
        return [Edge(*row) for row in rows]
