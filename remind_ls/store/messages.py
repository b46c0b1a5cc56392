"""The messages of conversations."""

from remind_ls.store.connection import Table


class Messages(Table):
    pass
