"""Lists of whole notes that pass filters."""

from collections.abc import Iterable

from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.search.conditions import Condition

_EVERY_FILE = Condition("SELECT id AS file_id, NULL AS node_id FROM files")


class NoteLists(Table):
    def first_nodes(self, condition: Condition, limit: int) -> list[int]:
        """The key of one node for each of some files that pass. It stops once it has enough, whatever their heat."""
        candidates = condition.candidates or _EVERY_FILE
        return self._values(
            f"""SELECT n.key FROM ({candidates.sql}) c CROSS JOIN files f ON f.id = c.file_id
                CROSS JOIN nodes n ON n.id = coalesce(c.node_id, f.top_id) WHERE {condition.sql}
                AND n.key NOT IN (SELECT node_key FROM overrides WHERE role != 'revised') LIMIT ?""",
            *candidates.parameters,
            *condition.parameters,
            limit,
        )

    def candidates(self, condition: Condition, most: int) -> list[int] | None:
        """The files that may pass. None if they are too many, or if only a look at each file could tell."""
        if condition.candidates is None:
            return None
        sql, parameters, _ = condition.candidates
        files = [
            file
            for (file,) in self._at_once("file_id", f"(SELECT file_id FROM ({sql}) LIMIT ?)", *parameters, most + 1)
        ]
        return files if len(files) <= most else None

    def passing(self, condition: Condition) -> dict[int, str]:
        """The id and path of each file that satisfies a condition on `f` alone."""
        candidates = condition.candidates or _EVERY_FILE
        return dict(
            self._rows(
                f"""SELECT f.id, f.path FROM ({candidates.sql}) c CROSS JOIN files f ON f.id = c.file_id
                    WHERE f.present AND {condition.sql}""",
                *candidates.parameters,
                *condition.parameters,
            )
        )

    def base_blocks(self) -> list[tuple[str, str]]:
        """The path and text of each code block that holds an Obsidian base."""
        return self._rows(
            """SELECT path, content FROM nodes n CROSS JOIN files f ON f.id = file_id
               WHERE type = 'code' AND removed_at IS NULL AND ltrim(content, '`~ ') LIKE 'base%' ORDER BY path"""
        )

    def titles(self, file_ids: Iterable[int]) -> dict[int, str]:
        return dict(
            self._rows(f"SELECT file_id, name FROM names WHERE file_id IN {EACH} AND kind = 'title'", each(file_ids))
        )
