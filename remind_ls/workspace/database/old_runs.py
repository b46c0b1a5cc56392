"""Thin old runs of saves. A run keeps its last save, and each save that holds text which the later ones lack."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from remind_ls.store.history.deltas import UnreadableError
from remind_ls.store.store import Store

_THINNED_UNTIL = "thinned until"
_WORD = re.compile(r"\w+|[^\w\s\x00-\x7f]")
# Less than this is a typing slip. The letters count for scripts that write no spaces.
_LOST_WORDS = 2
_LOST_LETTERS = 20


def thin_runs(store: Store, ended_before: float) -> None:
    for first, last in store.history.long_runs(ended_before):
        if last > (store.get(_THINNED_UNTIL) or 0):
            with suppress(UnreadableError), store.writing():  # A damaged run stays as it is.
                previous = first - 1
                for kept in sorted(_saves_to_keep(store, first, last)):
                    store.erasure.squash(previous, kept)
                    previous = kept
                store.set(_THINNED_UNTIL, last)


def _saves_to_keep(store: Store, first: int, last: int) -> Iterator[int]:
    """Going back in time, compare each block with its text in the next save that is kept."""
    yield last
    kept_texts: dict[str, str | None] = {}
    changes = reversed(store.history.changes(first, last, texts=True))
    for snapshot_id, group in groupby(changes, lambda change: change.snapshot_id):
        is_needed = False
        for change in group:
            kept_text = kept_texts.setdefault(change.node_id, change.new_text)
            if change.old_text is not None and (kept_text is None or _loses_words(change.old_text, kept_text)):
                is_needed = True
        if is_needed:
            yield store.history.before(snapshot_id)
            kept_texts.clear()


def _loses_words(old: str, new: str) -> bool:
    """A word that was saved half typed is not lost."""
    old_words = set(_WORD.findall(old))
    new_words = set(_WORD.findall(new))
    added = new_words - old_words
    lost = [word for word in old_words - new_words if not any(later.startswith(word) for later in added)]
    return len(lost) >= min(_LOST_WORDS, len(old_words) or 1) or sum(map(len, lost)) >= _LOST_LETTERS
