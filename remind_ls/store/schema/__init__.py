"""The database's format, as the steps that build it. A released step is never edited: add another."""

import sqlite3
from collections.abc import Callable, Sequence

from remind_ls.store.schema import attention, episodes, notes, packs, personal, properties, search

APPLICATION_ID = 0x524D4C53  # "RMLS"

Step = Sequence[str | Callable[[sqlite3.Connection], None]]
"""SQL statements, and functions for what SQL cannot do. They run in order, in one transaction."""

MIGRATIONS: tuple[Step, ...] = (
    (*notes.VERSION_1, *search.VERSION_1, *episodes.VERSION_1, *personal.VERSION_1),
    (
        *(*notes.VERSION_2, *episodes.VERSION_2, *personal.VERSION_2, *attention.VERSION_2, *properties.VERSION_2),
        *packs.VERSION_2,
    ),
)
