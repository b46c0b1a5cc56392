"""Store many notes at once, none of which has had a row of its own in any table but `files` and `names`."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.history.births import Births
from remind_ls.store.nodes.files import Files
from remind_ls.store.nodes.heat import Heat, warmth
from remind_ls.store.nodes.nodes import Nodes
from remind_ls.store.nodes.relations import INSERT_RELATION
from remind_ls.store.nodes.tags import INSERT_TAG
from remind_ls.store.search.titles import Titles
from remind_ls.store.search.words import Words

Row = tuple[object, ...]
NodeValues = tuple[str, str, int, int, str, str, int, int, str]
"""A node's id, its parent's or '', and its depth, line, type, label, hash, tokens and content."""


class NoteRows(NamedTuple):
    """All that is stored of a note, without its file's id. The rows are plain tuples, which pickle fastest."""

    hash: int
    digest: int
    top_id: str | None
    outline: str
    version: bytes
    """Its bytes, leaning on its nodes, or packed if it has none."""
    estimated: bool
    nodes: list[NodeValues]
    names: list[Row]
    relations: list[Row]
    tags: list[Row]
    properties: list[Row]


class NewNote(NamedTuple):
    path: str
    stamp: str
    mode: int
    created: float
    modified: float
    heat: float
    pinned: bool
    rows: NoteRows


class NewNotes(Table):
    def not_new(self, notes: Mapping[str, NoteRows]) -> set[str]:
        """The paths of those that have a version already, or a node whose id is taken."""
        query = (
            f"SELECT path FROM files f WHERE path IN {EACH} AND EXISTS (SELECT 1 FROM versions WHERE file_id = f.id)"
        )
        taken = Nodes(self._db).taken(node[0] for rows in notes.values() for node in rows.nodes)
        clashing = (path for path, rows in notes.items() if taken and any(node[0] in taken for node in rows.nodes))
        return {*self._values(query, each(notes)), *clashing}

    def add(self, notes: Sequence[NewNote], snapshot_id: int, now: float) -> None:
        """Their links are left stale."""
        ids = dict(self._rows(f"SELECT path, id FROM files WHERE path IN {EACH}", each(note.path for note in notes)))
        files = [(ids[note.path], note) for note in notes]
        insert = self._db.executemany
        insert(
            """UPDATE files SET (present, problem, stamp, mode, hash, digest, top_id, outline)
               = (1, '', ?, ?, ?, ?, ?, ?) WHERE id = ?""",
            ((note.stamp, note.mode, *note.rows[:4], file_id) for file_id, note in files),
        )
        first_key = Nodes(self._db).next_key()
        bounds = pairwise(accumulate((len(note.rows.nodes) for note in notes), initial=first_key))
        insert(
            """INSERT INTO versions (file_id, snapshot_id, deltas_before, is_delta, data, first_key, last_key)
               VALUES (?, ?, 0, 0, ?, iif(?4 < ?5, ?4, NULL), iif(?4 < ?5, ?5 - 1, NULL))""",
            (
                (file_id, snapshot_id, note.rows.version, *keys)
                for (file_id, note), keys in zip(files, bounds, strict=True)
            ),
        )
        insert(
            "INSERT OR REPLACE INTO file_times VALUES (?1, min(?2, ?3), ?3)",
            ((file_id, note.created, note.modified) for file_id, note in files),
        )
        insert("INSERT OR REPLACE INTO attention VALUES (?, NULL, 0)", ((file_id,) for file_id, _ in files))
        insert(INSERT_RELATION, (("parsed", file_id, *row) for file_id, note in files for row in note.rows.relations))
        insert(INSERT_TAG, ((file_id, *row) for file_id, note in files for row in note.rows.tags))
        insert(
            "INSERT INTO properties VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            ((file_id, *row) for file_id, note in files for row in note.rows.properties),
        )
        Files(self._db).add_names((*row, file_id) for file_id, note in files for row in note.rows.names)
        Titles(self._db).follow(ids.values())
        self._add_nodes(files, first_key, snapshot_id, now)

    def _add_nodes(self, files: Iterable[tuple[int, NewNote]], first_key: int, snapshot_id: int, now: float) -> None:
        """They get the keys from `first_key` on, in order."""
        clock = Heat(self._db).clock()
        for (heat, pinned, estimated), alike in groupby(files, lambda pair: _start_of(pair[1])):
            shared = heat, warmth(heat, clock), clock, now
            self._db.executemany(
                f"""INSERT INTO nodes (id, parent_id, depth, line, type, label, hash, tokens, content, file_id,
                                       heat, warmth, heat_clock, created_at, updated_at, pinned, estimated, born_in)
                    VALUES (?, nullif(?, ''), ?, ?, ?, ?, ?, ?, ?, ?,
                            ?, ?, ?, ?14, ?14, {pinned:d}, {estimated:d}, {snapshot_id:d})""",
                ((*node, file_id, *shared) for file_id, note in alike for node in note.rows.nodes),
            )
        Births(self._db).record(snapshot_id, first_key)
        words = Words(self._db)
        if not words.any_waiting():
            words.add(self._rows("SELECT key, content FROM nodes WHERE key >= ?", first_key))


def _start_of(note: NewNote) -> tuple[float, bool, bool]:
    return note.heat, note.pinned, note.rows.estimated
