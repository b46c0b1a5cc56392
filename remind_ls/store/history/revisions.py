"""Revisions: changes to what memory shows that leave the file alone."""

from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.search.words import Words

Role = Literal["revised", "covered", "forgotten"]
RevisionKind = Literal["summary", "write", "forget:strict", "forget:cascade", "forget:reparent", "rollback"]


class Revision(NamedTuple):
    id: int
    node_id: str
    kind: RevisionKind
    text: str
    base_hash: int
    """Of the text that it stands for. While that differs, the revision is stale."""
    author: str
    created_at: float
    made_in: int
    ended_in: int | None
    proposed: bool = False
    """A proposal has no effect until it is accepted. It is what an agent gets for a change to a person's work."""


BY_RECORD = 0
"""The `revision_id` of an override that no revision causes, but a later record in shared memory."""


class Override(NamedTuple):
    node_key: int
    revision_id: int
    role: Role
    owner_id: str
    label: str = ""
    tokens: int = 0
    content: str = ""


class Revisions(Table):
    def _revisions(self, condition: str, *parameters: object) -> list[Revision]:
        columns = ", ".join(f"r.{field}" for field in Revision._fields)
        rows = self._rows(f"SELECT {columns} FROM revisions r WHERE {condition} ORDER BY r.id", *parameters)
        return [Revision(*row) for row in rows]

    def open(self) -> list[Revision]:
        return self._revisions("ended_in IS NULL")

    def open_on(self, node_ids: Iterable[str]) -> list[Revision]:
        """At most one for each node. Proposals are left out."""
        return self._revisions(f"ended_in IS NULL AND NOT proposed AND node_id IN {EACH}", each(node_ids))

    def proposed_for(self, node_ids: Iterable[str]) -> list[Revision]:
        return self._revisions(f"ended_in IS NULL AND proposed AND node_id IN {EACH}", each(node_ids))

    def latest_before(self, node_id: str, revision_id: int) -> Revision | None:
        """The last revision that a node had before the one with this id was made."""
        earlier = self._revisions("node_id = ? AND id < ?", node_id, revision_id)
        return earlier[-1] if earlier else None

    def any_open(self) -> bool:
        return bool(self._value("SELECT 1 FROM revisions WHERE ended_in IS NULL LIMIT 1"))

    def files_with_open(self) -> set[int]:
        query = "SELECT DISTINCT file_id FROM revisions CROSS JOIN nodes n ON n.id = node_id WHERE ended_in IS NULL"
        return set(self._values(query))

    def open_at(self, snapshot_id: int) -> list[Revision]:
        return self._revisions("made_in <= ?1 AND (ended_in IS NULL OR ended_in > ?1)", snapshot_id)

    def add(self, revision: Revision) -> None:
        """Store a revision under a new id."""
        self._rows(f"INSERT INTO revisions VALUES (NULL{', ?' * 9})", *revision[1:])

    def end(self, revision_ids: Iterable[int], snapshot_id: int) -> None:
        self._rows(f"UPDATE revisions SET ended_in = ? WHERE id IN {EACH}", snapshot_id, each(revision_ids))

    def clear_overrides(self, file_id: int) -> None:
        rows = self._rows("DELETE FROM overrides WHERE file_id = ? RETURNING node_key, role, content", file_id)
        Words(self._db).remove((-key, content) for key, role, content in rows if role == "revised")

    def add_overrides(self, file_id: int, overrides: Sequence[Override]) -> None:
        self._db.executemany(
            f"INSERT INTO overrides (file_id, {', '.join(Override._fields)}) VALUES (?{', ?' * 7})",
            [(file_id, *override) for override in overrides],
        )
        Words(self._db).add(
            (-override.node_key, override.content) for override in overrides if override.role == "revised"
        )

    def count_overrides(self, role: Role | None = None) -> int:
        return int(self._value("SELECT count(*) FROM overrides WHERE role = coalesce(?, role)", role))
