"""The embeddings of nodes."""

from remind_ls.store.connection import Table


class Vectors(Table):
    pass
