"""The index of concepts, which episodes they have taken in, and how much each is used."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.history.packs import OLD_TEXT
from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.syntax.memory_notes.boilerplate import STATE
from remind_ls.syntax.memory_notes.concept_versions import VersionStanding, standings
from remind_ls.syntax.memory_notes.concepts import ConceptNote, read_concept
from remind_ls.syntax.names import fold


class ConceptRow(NamedTuple):
    id: str
    file_id: int
    path: str
    source: str
    confidence: float
    deleted: float | None
    decay: float
    access_count: int
    last_accessed: float | None


class ConceptVersion(NamedTuple):
    file_id: int
    path: str
    note: ConceptNote
    standing: VersionStanding


_SELECT = """
    SELECT c.id, c.file_id, path, c.source, c.confidence, c.deleted, coalesce(decay, 1.0), coalesce(count, 0), last_at
    FROM concepts c CROSS JOIN files f ON f.id = c.file_id LEFT JOIN concept_use u ON u.id = c.id"""
# A sync conflict can leave two notes with one id.
_SEEN = f"""c.file_id NOT IN {EACH} AND c.file_id = (SELECT o.file_id FROM concepts o WHERE o.id = c.id
    AND NOT o.standing ORDER BY max(o.updated, coalesce(o.deleted, 0)) DESC, length(o.name), o.name LIMIT 1)"""
_LIVE = f"c.deleted IS NULL AND {_SEEN}"


class Concepts(Table):
    """`hidden` has the ids of the files that the caller may not see."""

    def clear_file(self, file_id: int) -> None:
        for table in ("concepts", "concept_links", "taken_in"):
            self._rows(f"DELETE FROM {table} WHERE file_id = ?", file_id)

    def add(self, file_id: int, name: str, note: ConceptNote, source: str) -> None:
        updated, deleted = (time and time.timestamp() for time in (note.updated, note.deleted))
        self._rows(
            "INSERT INTO concepts VALUES (?, ?, ?, ?, ?, ?, ?, ?, 0)",
            *(file_id, note.id, fold(name), fold(note.title), note.confidence, updated or 0, deleted, source),
        )
        self._add_links(file_id, note)

    def versions(self, concept_id: str) -> list[ConceptVersion]:
        rows = self._rows(
            """SELECT file_id, path, source, standing FROM concepts c CROSS JOIN files f ON f.id = file_id
               WHERE c.id = ? ORDER BY path""",
            concept_id,
        )
        return [
            ConceptVersion(file_id, path, read_concept(source, PurePosixPath(path).stem), VersionStanding(standing))
            for file_id, path, source, standing in rows
        ]

    def set_standings(self, concept_id: str) -> dict[str, int]:
        """Choose among a concept's notes. Returns the path and id of each file whose standing has changed."""
        query = """SELECT 1 FROM concepts WHERE id = ? AND (standing OR instr(source, '"after": '))"""
        versions = self.versions(concept_id) if self._rows(query, concept_id) else []
        changed = {}
        for version, standing in zip(versions, standings([version.note for version in versions]), strict=True):
            if standing != version.standing:
                changed[version.path] = file_id = version.file_id
                self._rows("UPDATE concepts SET standing = ? WHERE file_id = ?", int(standing), file_id)
                for table in ("concept_links", "taken_in"):
                    self._rows(f"DELETE FROM {table} WHERE file_id = ?", file_id)
                if standing == VersionStanding.CURRENT:
                    self._add_links(file_id, version.note)
        return changed

    def has_rival(self, concept_id: str) -> bool:
        return bool(
            self._rows("SELECT 1 FROM concepts WHERE id = ? AND standing = ?", concept_id, int(VersionStanding.RIVAL))
        )

    def is_outdated(self, file_id: int) -> bool:
        """Whether a note was a concept, which now is another note or none."""
        return bool(self._value("SELECT standing FROM concepts WHERE file_id = ?", file_id))

    def outdated_holding(self, text: str) -> list[ConceptRow]:
        return self._concepts("c.standing AND instr(c.source, ?)", text)

    def _add_links(self, file_id: int, note: ConceptNote) -> None:
        links = {(link_key(line.target), line.label, file_id) for line in note.of("relation")}
        self._db.executemany("INSERT INTO concept_links VALUES (?, ?, ?)", links)
        # What only a person's line cites has no mark, and is none of our business when it changes.
        sources = dict.fromkeys(note.sources, "") | {
            episode_id: "?" for line in note.lines if line.ours for episode_id in line.cited
        }
        self.take_in(file_id, (sources | note.marks).items(), set(sources))

    def take_in(self, file_id: int, marks: Iterable[tuple[str, str]], cited: set[str]) -> None:
        rows = [(episode_id, file_id, mark, int(episode_id in cited)) for episode_id, mark in marks]
        self._db.executemany("INSERT OR IGNORE INTO taken_in VALUES (?, ?, ?, ?)", rows)

    def _concepts(self, condition: str, *parameters: object) -> list[ConceptRow]:
        return list(map(ConceptRow._make, self._rows(f"{_SELECT} WHERE {condition}", *parameters)))

    def by_ids(self, ids: Iterable[str], hidden: Sequence[int]) -> list[ConceptRow]:
        """Deleted ones too."""
        return self._concepts(f"c.id IN {EACH} AND {_SEEN}", each(ids), each(hidden))

    def by_files(self, file_ids: Iterable[int], hidden: Sequence[int]) -> list[ConceptRow]:
        return self._concepts(f"c.file_id IN {EACH} AND {_LIVE}", each(file_ids), each(hidden))

    def ids_from(self, prefix: str, hidden: Sequence[int]) -> list[str]:
        query = f"SELECT id FROM concepts c WHERE id > ? AND id < ? || '~' AND {_SEEN} LIMIT 5"
        return self._values(query, prefix, prefix, each(hidden))

    def id_of_file(self, file_id: int) -> str | None:
        concept_id: str | None = self._value("SELECT id FROM concepts WHERE file_id = ?", file_id)
        return concept_id

    def paths(self, concept_id: str) -> list[str]:
        return [row.path for row in self._concepts("c.id = ?", concept_id)]

    def live(self, hidden: Sequence[int], limit: int = -1) -> list[ConceptRow]:
        return self._concepts(f"{_LIVE} ORDER BY c.updated DESC, c.confidence DESC, path LIMIT ?", each(hidden), limit)

    def deleted(self, hidden: Sequence[int], limit: int = -1) -> list[ConceptRow]:
        return self._concepts(f"c.deleted IS NOT NULL AND {_SEEN} ORDER BY c.deleted DESC LIMIT ?", each(hidden), limit)

    def count(self, hidden: Sequence[int]) -> int:
        return int(self._value(f"SELECT count(*) FROM concepts c WHERE {_LIVE}", each(hidden)))

    def count_links(self, hidden: Sequence[int]) -> dict[str, int]:
        query = f"SELECT type, count(*) FROM concept_links JOIN concepts c USING (file_id) WHERE {_LIVE} GROUP BY 1"
        return dict(self._rows(query, each(hidden)))

    def id_named(self, target: str) -> str | None:
        """The concept that a link names by its file or else by its title."""
        key = link_key(target)
        found: str | None = self._value("SELECT id FROM concepts WHERE name = ?", key)
        return found or self._value("SELECT id FROM concepts WHERE title = ? ORDER BY standing, deleted, name", key)

    def linking_to(self, concept_id: str, hidden: Sequence[int]) -> list[ConceptRow]:
        names = "SELECT name FROM concepts WHERE id = ? UNION SELECT title FROM concepts WHERE id = ?"
        condition = f"c.file_id IN (SELECT file_id FROM concept_links WHERE target IN ({names})) AND {_SEEN}"
        return self._concepts(condition, concept_id, concept_id, each(hidden))

    def mentioning(self, text: str, hidden: Sequence[int]) -> list[ConceptRow]:
        return self._concepts(f"instr(c.source, ?) AND {_SEEN}", text, each(hidden))

    def merged(self) -> list[ConceptRow]:
        """Those with two closing comments, or with a rival, as a merge leaves them."""
        rivalled = f"SELECT id FROM concepts WHERE standing = {VersionStanding.RIVAL:d}"
        condition = f"(c.source GLOB ? OR c.id IN ({rivalled})) AND {_LIVE}"
        return self._concepts(condition, f"*\n{STATE} {{*\n{STATE} {{*", each(()))

    def once_holding(self, folder: str, text: str) -> list[str]:
        """The notes in a folder in which a node has this text, or had it."""
        return self._values(
            f"""WITH notes AS (SELECT id, path FROM files WHERE path > ?1 || '/' AND path < ?1 || '0')
                SELECT path FROM notes WHERE id IN (
                    SELECT file_id FROM nodes WHERE instr(content, ?2) UNION
                    SELECT file_id FROM changes WHERE iif(file_id IN (SELECT id FROM notes), instr({OLD_TEXT}, ?2), 0))
                ORDER BY path""",
            folder,
            text,
        )

    def built_on(self, episode_ids: Iterable[str]) -> list[ConceptRow]:
        """Deleted ones too."""
        condition = f"c.file_id IN (SELECT file_id FROM taken_in WHERE episode_id IN {EACH}) AND {_SEEN}"
        return self._concepts(condition, each(episode_ids), each(()))

    def file_ids(self) -> set[int]:
        return set(self._values("SELECT file_id FROM concepts WHERE deleted IS NULL AND NOT standing"))

    def citing(self, episode_ids: Iterable[str]) -> list[tuple[int, str]]:
        """Each pair of a concept's file and one of these episodes that it cites."""
        return self._rows(
            f"SELECT file_id, episode_id FROM taken_in WHERE cited AND episode_id IN {EACH}", each(episode_ids)
        )

    def about(self, entity: str, limit: int) -> list[tuple[int, float]]:
        """The files of the concepts with most sources that mention an entity, each with the share of those."""
        return self._rows(
            """SELECT t.file_id, count(*) * 1.0 / (SELECT count(*) FROM taken_in WHERE file_id = t.file_id AND cited)
               FROM mentions CROSS JOIN episodes e ON e.key = episode_key CROSS JOIN taken_in t ON t.episode_id = e.id
               WHERE entity = ? AND cited AND e.deleted IS NULL AND NOT e.shadowed
               GROUP BY t.file_id ORDER BY 2 DESC, count(*) DESC LIMIT ?""",
            entity,
            limit,
        )

    def quoting(self, file_ids: Iterable[int]) -> dict[str, int]:
        """The path and file of each concept that cites an episode in one of these files."""
        query = f"""SELECT DISTINCT path, f.id FROM episodes e CROSS JOIN taken_in t ON t.episode_id = e.id
            CROSS JOIN files f ON f.id = t.file_id WHERE e.file_id IN {EACH} AND cited"""
        return dict(self._rows(query, each(file_ids)))

    def withdrawn(self) -> list[str]:
        """The episodes that a concept has taken in, and that have since changed or gone."""
        return self._values(
            f"""SELECT DISTINCT t.episode_id FROM concepts c CROSS JOIN taken_in t ON t.file_id = c.file_id
                WHERE t.mark != '' AND {_SEEN} AND NOT EXISTS (SELECT 1 FROM episodes e
                    WHERE e.id = t.episode_id AND e.mark = t.mark AND e.deleted IS NULL AND NOT e.shadowed
                    AND (e.type != 'task' OR e.status = 'done'))""",
            each(()),
        )

    def fade(self, step: float, spared_since: float) -> None:
        self._rows("INSERT OR IGNORE INTO concept_use SELECT id, 1.0, 0, NULL FROM concepts")
        query = "UPDATE concept_use SET decay = max(round(decay - ?, 6), 0) WHERE coalesce(last_at, 0) < ?"
        self._rows(query, step, spared_since)

    def use(self, gains: Mapping[str, float], now: float) -> None:
        self._db.executemany(
            """INSERT INTO concept_use VALUES (?1, 1.0, 1, ?3) ON CONFLICT (id)
               DO UPDATE SET decay = min(decay + ?2, 1.0), count = count + 1, last_at = ?3""",
            [(concept_id, gain, now) for concept_id, gain in gains.items()],
        )

    def set_use(self, concept_id: str, decay: float, count: int, last_at: float | None) -> None:
        self._rows("INSERT OR REPLACE INTO concept_use VALUES (?, ?, ?, ?)", concept_id, decay, count, last_at)


def link_key(target: str) -> str:
    return fold(target.rpartition("/")[2].removesuffix(NOTE_SUFFIX))
