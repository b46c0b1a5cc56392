"""The database's format, as the steps that build it. A released step is never edited: add another."""

from remind_ls.store.schema import episodes, notes, personal, search

APPLICATION_ID = 0x524D4C53  # "RMLS"

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (*notes.VERSION_1, *search.VERSION_1, *episodes.VERSION_1, *personal.VERSION_1),
    notes.VERSION_2,
)
