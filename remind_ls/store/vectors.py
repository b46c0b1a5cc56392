"""The embeddings of nodes."""

from remind_ls.store.connection import Table


class Vectors(Table):
    def drop_unused(self) -> None:
        self._rows("DELETE FROM vectors WHERE hash NOT IN (SELECT hash FROM nodes WHERE removed_at IS NULL)")
