"""The files of a workspace, and the names by which links find them."""

import json
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.history.packs import OLD_TEXT
from remind_ls.store.search.words import SIZE_BITS, WAITING_FROM
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.markdown.mistyped_keys import KEY_PIECES, mistyped_keys
from remind_ls.syntax.markdown.outline import Outline


class FileRow(NamedTuple):
    id: int
    path: str
    present: bool
    stamp: str
    """Its size and times when it was last read."""
    hash: int | None
    """Of the bytes that were compiled. None for an attachment, or a note not compiled yet."""
    digest: int | None
    top_id: str | None
    """The node that a link to the whole note leads to."""
    unseen_until: int
    """Up to this snapshot it may have been there although history has no bytes of it."""
    mode: int
    """Its permissions when it was last read."""
    problem: str
    """Why it could not be read, if it could not."""


class Name(NamedTuple):
    key: str
    kind: str
    name: str


class Rename(NamedTuple):
    snapshot_id: int
    old: str
    new: str
    old_is_present: bool
    """Another file has taken the old name since."""


_to_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
_SELECT = "SELECT id, path, present, stamp, hash, digest, top_id, unseen_until, mode, problem FROM files"

_SOUND = "present AND stamp != '' AND hash IS NOT NULL AND problem = ''"


class Files(Table):
    def get(self, path: str) -> FileRow | None:
        rows = self._rows(f"{_SELECT} WHERE path = ?", path)
        return FileRow(*rows[0]) if rows else None

    def path(self, file_id: int) -> str:
        return str(self._value("SELECT path FROM files WHERE id = ?", file_id))

    def present(self) -> dict[str, FileRow]:
        return {row[1]: FileRow(*row) for row in self._rows(f"{_SELECT} WHERE present")}

    def sound_stamps(self) -> dict[str, str]:
        """By path, the stamps of the files that were compiled with no problem."""
        # Every command asks, and this is a third faster than JSON. No path has two slashes in a row, and no stamp one.
        query = f"SELECT group_concat(path, '//'), group_concat(stamp, '/') FROM files WHERE {_SOUND}"
        ((paths, stamps),) = self._rows(query)
        return dict(zip(paths.split("//"), stamps.split("/"), strict=True)) if paths else {}

    def unsound_or_among(self, paths: Iterable[str]) -> dict[str, FileRow]:
        """The files that are present, without those of `sound_stamps` that are not at one of these paths."""
        rows = self._rows(f"{_SELECT} WHERE present AND (NOT ({_SOUND}) OR path IN {EACH})", each(paths))
        return {row[1]: FileRow(*row) for row in rows}

    def under(self, path: str, *, present_only: bool = True) -> dict[str, FileRow]:
        """The file at a path, or those in the folder there."""
        rows = self._rows(
            f"{_SELECT} WHERE (path = ?1 OR (path >= ?1 || '/' AND path < ?1 || '0')) AND present >= ?2",
            path,
            present_only,
        )
        return {row[1]: FileRow(*row) for row in rows}

    def removed_with_hash(self, content_hash: int) -> list[FileRow]:
        return [FileRow(*row) for row in self._rows(f"{_SELECT} WHERE hash = ? AND NOT present", content_hash)]

    def problems(self) -> list[tuple[str, str]]:
        return self._rows("SELECT path, problem FROM files WHERE present AND problem != '' ORDER BY path")

    def paths(self) -> dict[int, str]:
        """Every file that is or was there, by id."""
        return dict(self._rows("SELECT id, path FROM files"))

    def maybe_private(self) -> list[tuple[int, str, int, str]]:
        """The file's id and path, and the line and text, of each block that may make its note private.

        Code counts only where no text above it can have introduced an example.
        """
        has_piece = " OR ".join(f"content LIKE '%{piece}%'" for piece in KEY_PIECES)
        return self._rows(
            f"""SELECT f.id, path, line, content FROM (
                    SELECT doc >> {SIZE_BITS} AS found FROM word_uses WHERE term IN {EACH} UNION
                    SELECT key FROM nodes WHERE key >= {WAITING_FROM} AND ({has_piece}) UNION
                    SELECT key FROM nodes INDEXED BY nodes_maybe_private
                    WHERE line <= 2 AND instr(lower(content), 'private'))
                CROSS JOIN nodes n ON key = found CROSS JOIN files f ON f.id = file_id
                WHERE removed_at IS NULL AND (type != 'code' OR NOT EXISTS (
                    SELECT 1 FROM nodes above WHERE above.file_id = f.id AND above.removed_at IS NULL
                    AND above.line < n.line AND above.type NOT IN ('heading', 'preamble')))""",
            each(["private", "isprivate", *mistyped_keys()]),
        )

    def unread(self) -> list[tuple[int, str]]:
        """The files that are too large, binary or unreadable, and have no nodes from before."""
        query = "SELECT id, path FROM files WHERE problem != '' AND top_id IS NULL AND coalesce(hash, ?1) = ?1"
        return self._rows(query, content_hash(b""))

    def unparsed(self) -> list[tuple[int, str, int]]:
        """The files whose last bytes gave no node, as in another encoding, each with the snapshot of those bytes."""
        return self._rows(
            """SELECT f.id, path, max(snapshot_id) FROM files f CROSS JOIN versions v ON v.file_id = f.id
               WHERE top_id IS NULL AND hash IS NOT NULL AND data IS NOT NULL
               AND (present OR NOT EXISTS (SELECT 1 FROM nodes WHERE file_id = f.id AND removed_at IS NOT NULL))
               GROUP BY f.id"""
        )

    def blocks_with(self, words: Sequence[str]) -> dict[int, str]:
        """The key and path of each block that has these folded words in a row."""
        return self._blocks_matching(f'"{" ".join(words)}"')

    def blocks_near(self, words: Sequence[str], distance: int) -> dict[int, str]:
        """The key and path of each block that has these folded words in any order, at most so far apart."""
        group = " ".join(f'"{word}"' for word in words)
        return self._blocks_matching(f"NEAR({group}, {distance})")

    def _blocks_matching(self, expression: str) -> dict[int, str]:
        query = f"""SELECT key, path FROM words CROSS JOIN nodes ON key = words.rowid >> {SIZE_BITS}
                    CROSS JOIN files f ON f.id = file_id WHERE words MATCH ?"""
        return dict(self._rows(query, expression))

    def all_renames(self) -> list[Rename]:
        """Oldest first."""
        rows = self._rows(
            """SELECT snapshot_id, old.path, new.path, old.present FROM versions INDEXED BY versions_renamed
               CROSS JOIN files old ON old.id = renamed_from CROSS JOIN files new ON new.id = file_id
               WHERE renamed_from IS NOT NULL ORDER BY snapshot_id"""
        )
        return list(map(Rename._make, rows))

    def renames_version(self) -> tuple[int, int]:
        """Changes whenever `all_renames` does."""
        query = (
            "SELECT count(*), max(snapshot_id) FROM versions INDEXED BY versions_renamed WHERE renamed_from IS NOT NULL"
        )
        count, latest = self._rows(query)[0]
        return count, latest

    def had_any_under(self, folder: str, snapshot_id: int) -> bool:
        """Whether a folder, written with a final slash, held a note as of a snapshot."""
        return bool(
            self._value(
                """SELECT 1 FROM files f WHERE path >= ?1 || '/' AND path < ?1 || '0' AND (
                       SELECT data IS NOT NULL FROM versions WHERE file_id = f.id AND snapshot_id <= ?2
                       ORDER BY snapshot_id DESC LIMIT 1) LIMIT 1""",
                folder.removesuffix("/"),
                snapshot_id,
            )
        )

    def texts_in(self, file_ids: Collection[int]) -> list[str]:
        """What the blocks of these files say."""
        return self._values(f"SELECT content FROM nodes WHERE file_id IN {EACH} AND removed_at IS NULL", each(file_ids))

    def all_body_texts(self, file_id: int) -> list[str]:
        """What the blocks of a file say or ever said, without its headings and front matter."""
        blocks = """SELECT key, content FROM nodes
                    WHERE file_id = ?1 AND type NOT IN ('heading', 'preamble') AND removed_at"""
        both = f"{blocks} IS NULL UNION {blocks} IS NOT NULL"
        return self._values(
            f"""WITH blocks AS ({both}) SELECT content FROM blocks UNION
                SELECT {OLD_TEXT} FROM changes WHERE coalesce(pack_id, inline_text) IS NOT NULL
                AND id IN (SELECT id FROM blocks CROSS JOIN changes ON node_key = blocks.key)""",
            file_id,
        )

    def paths_with_block(self, block_hash: int) -> list[str]:
        query = "SELECT path FROM nodes n CROSS JOIN files f ON f.id = file_id WHERE n.hash = ? AND removed_at IS NULL"
        return self._values(query, block_hash)

    def revised_texts_in(self, file_ids: Collection[int]) -> list[str]:
        """What revisions say in the place of these files' blocks."""
        query = f"SELECT content FROM overrides WHERE file_id IN {EACH} AND role = 'revised'"
        return self._values(query, each(file_ids))

    def renames(self) -> list[tuple[int, int, str]]:
        """Each file that was once another, now gone: its id, and the other's id and path."""
        return self._rows(
            """SELECT file_id, f.id, path FROM versions INDEXED BY versions_renamed
               CROSS JOIN files f ON f.id = renamed_from
               WHERE renamed_from IS NOT NULL AND NOT present ORDER BY snapshot_id DESC"""
        )

    def ensure(self, path: str) -> int:
        """The id of a path's row. A new row is not present."""
        found = self._value("SELECT id FROM files WHERE path = ?", path)
        return int(found or self._value("INSERT INTO files (path, present) VALUES (?, 0) RETURNING id", path))

    def add_unknown(self, paths: Iterable[str]) -> dict[str, int]:
        """Give those paths that have never had a row one that is present. Returns their ids."""
        query = "INSERT OR IGNORE INTO files (path, present) SELECT value, 1 FROM json_each(?) RETURNING path, id"
        return dict(self._rows(query, each(paths)))

    def set_present(self, file_id: int) -> None:
        self._rows("UPDATE files SET present = 1 WHERE id = ?", file_id)

    def set_removed(self, file_id: int) -> None:
        self._rows(
            """UPDATE files SET present = 0, stamp = '', digest = NULL, top_id = NULL, outline = NULL, problem = ''
               WHERE id = ?""",
            file_id,
        )

    def set_attachment(self, path: str) -> None:
        """A file that was compiled is known by name only from now on."""
        self._rows("UPDATE files SET hash = NULL WHERE path = ?", path)

    def set_read(self, path: str, stamp: str, problem: str = "", mode: int = 0) -> None:
        self._rows(
            "UPDATE files SET stamp = ?1, problem = ?2, mode = iif(?3, ?3, mode) WHERE path = ?4",
            stamp,
            problem,
            mode,
            path,
        )

    def set_unseen(self, paths: Iterable[str], snapshot_id: int) -> None:
        self._db.executemany(
            "UPDATE files SET unseen_until = ? WHERE path = ?", [(snapshot_id, path) for path in paths]
        )

    def removed_notes(self) -> list[tuple[int, str]]:
        return self._rows("SELECT id, path FROM files WHERE NOT present AND hash IS NOT NULL")

    def set_compiled(
        self, file_id: int, content_hash: int, digest: int, top_id: str | None, outline: Outline | None
    ) -> None:
        """Without an outline, the stored one stands."""
        self._rows(
            """UPDATE files SET present = 1, hash = ?, digest = ?, top_id = ?, outline = coalesce(?, outline)
               WHERE id = ?""",
            content_hash,
            digest,
            top_id,
            outline and outline_text(outline),
            file_id,
        )

    def require_compile(self) -> None:
        """Have every note compiled again, changed or not."""
        self._rows("UPDATE files SET stamp = '', digest = NULL")

    def outline(self, path: str) -> Outline | None:
        stored = self._value("SELECT outline FROM files WHERE path = ?", path)
        return _outline(stored) if stored else None

    def names(self, file_id: int) -> set[Name]:
        return {Name(*row) for row in self._at_once("key, kind, name", "names WHERE file_id = ?", file_id)}

    def set_names(self, file_id: int, names: Iterable[Name]) -> set[Name]:
        """Replace a file's names, and return those that came or went."""
        old, new = self.names(file_id), set(names)
        return self.change_names(file_id, gone=old - new, come=new - old)

    def change_names(self, file_id: int, *, gone: set[Name], come: set[Name]) -> set[Name]:
        for name in gone:
            self._rows("DELETE FROM names WHERE key = ? AND kind = ? AND name = ? AND file_id = ?", *name, file_id)
        self._db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?)", [(*name, file_id) for name in come])
        if any(not name.kind.endswith("heading") for name in gone | come):
            self._rows("INSERT OR REPLACE INTO meta VALUES ('names', random())")
        return gone | come

    def add_names(self, rows: Iterable[tuple[object, ...]]) -> None:
        """Each row is a `Name` and a file's id."""
        self._db.executemany("INSERT OR IGNORE INTO names VALUES (?, ?, ?, ?)", rows)
        self._rows("INSERT OR REPLACE INTO meta VALUES ('names', random())")

    def names_version(self) -> int:
        """Changes whenever a name other than a heading does."""
        return int(self._value("SELECT value FROM meta WHERE key = 'names'") or 0)

    def all_named(self, kinds: Sequence[str]) -> list[tuple[str, str, str]]:
        places = ", ".join("?" * len(kinds))
        rows = self._at_once("kind, name, path", f"names JOIN files ON id = file_id WHERE kind IN ({places})", *kinds)
        return [(kind, name, path) for kind, name, path in rows]

    def named(self, key: str, kinds: Sequence[str]) -> list[tuple[str, str, str]]:
        """The kind, name and path of every name with this key."""
        places = ", ".join("?" * len(kinds))
        return self._rows(
            f"SELECT kind, name, path FROM names JOIN files ON id = file_id WHERE key = ? AND kind IN ({places})",
            *(key, *kinds),
        )


def outline_text(outline: Outline) -> str:
    return _to_json([outline.top, *outline.places])


@lru_cache(maxsize=256)
def _outline(stored: str) -> Outline:
    top, *places = (Place(*place) for place in json.loads(stored))
    return Outline(top, tuple(places))
