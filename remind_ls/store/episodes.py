"""The index of episodes and concepts."""

from remind_ls.store.connection import Table


class Episodes(Table):
    pass
