"""The ingested episodes that are no longer shown. The messages that they came from must not be shown either."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence

from remind_ls.store.store import Store
from remind_ls.syntax.markdown.parser import parse
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry, entries_in

INGESTED = "triage_density"
"""Only an episode that came through `ingest` has this key."""
_ERASED_KEY = "erased ingested episodes"


def withdrawn_episodes(store: Store, hidden: Sequence[int], *, skip_damaged: bool = False) -> Iterator[EpisodeEntry]:
    """Those that are deleted or in one of the hidden files, and those that only history still has."""
    shown = store.episodes.live_ids(hidden)
    old_texts = store.history.old_texts_holding(INGESTED, skip_damaged=skip_damaged)
    texts = {*store.episodes.sources_holding(INGESTED), *old_texts}
    # Parsing is slow, and most of these episodes are still shown.
    doubtful = [text for text in texts if not shown.issuperset(re.findall(r" \^([0-9A-Za-z-]{8,})", text) or [""])]
    for entry in entries_of(doubtful):
        if entry.id not in shown and not store.episodes.has_said(entry.content, hidden):
            yield entry


def entries_of(texts: Iterable[str]) -> Iterator[EpisodeEntry]:
    for text in texts:
        for placed in entries_in(parse(text.split("\n")), ""):
            yield placed.entry


def keep_times_of_withdrawn(store: Store) -> None:
    """Call before history is erased, which may be the last to know of them. No text is kept."""
    withdrawn = withdrawn_episodes(store, [], skip_damaged=True)  # Erasing is the way out of damage.
    times = {entry.id: entry.created.timestamp() for entry in withdrawn}
    if times:
        store.set(_ERASED_KEY, json.dumps(kept_times(store) | times))


def kept_times(store: Store) -> dict[str, float]:
    """For an episode's id, when it was made."""
    times: dict[str, float] = json.loads(store.get(_ERASED_KEY) or "{}")
    return times
