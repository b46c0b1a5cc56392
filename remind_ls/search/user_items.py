"""Rank personal entries and messages, with the ranker that ranks nodes."""

from collections.abc import Collection
from typing import NamedTuple

from remind_ls.personal.items import UserItem, entries_shown, messages_shown
from remind_ls.personal.mount import PersonalMount
from remind_ls.search.postings import Weights, weigh_terms
from remind_ls.search.text_index import TextIndex
from remind_ls.search.word_ranking import WordRanking
from remind_ls.store.personal.messages import QUIET_ROLES, QUIET_WEIGHT
from remind_ls.syntax.query.matches import matches, passage
from remind_ls.syntax.query.parser import Query

_CANDIDATES_PER_HIT = 3


class UserMatch(NamedTuple):
    item: UserItem
    score: float


class UserCandidates:
    """The entries and messages that may answer a query, as the caller may see them. It holds no connection."""

    def __init__(
        self, personal: PersonalMount, query: Query, limit: int, *, notes: Collection[str], messages: bool
    ) -> None:
        """`notes` names the personal notes whose entries are wanted."""
        self._query = query
        entries = entries_shown(personal, notes)
        self._items = [entry for entry in entries if self._is_listing or matches(entry.text, query)]
        size = len(entries)
        frequencies: dict[str, int] = {}
        if messages and (query.terms or self._is_listing):
            table, wanted = personal.store.messages, limit * _CANDIDATES_PER_HIT
            with personal.store.reading():
                size += table.last_id()
                if self._is_listing:
                    found = table.latest(wanted)
                else:
                    found, frequencies = table.search(query, wanted)
            if len(found) < wanted:  # These are all that match, so the index can count for itself.
                frequencies = {}
            self._items += messages_shown(personal, found)
        texts = [] if self._is_listing else [item.text for item in self._items]
        self.index = TextIndex(texts, query.language, size, frequencies)

    @property
    def _is_listing(self) -> bool:
        """A query of filters alone lists what there is."""
        return bool(self._query.filters) and not self._query.text

    def ranked(self, weights: Weights | None = None) -> list[UserMatch]:
        """Best first, and the later of two that match alike. `weights` are those of a search that covers more."""
        query = self._query
        if self._is_listing:
            unwanted = query.unwanted
            return [
                UserMatch(item, 1.0)
                for item in self._items
                if not (unwanted and passage(item.text, query.language).satisfies(unwanted))
            ]
        ranking = WordRanking(self.index, query, weights or weigh_terms([self.index], query), len(self._items))
        found = []
        for key, score in ranking.scores(ranking.candidates()).items():
            item = self._items[key - 1]
            is_quiet = item.message is not None and item.message.role in QUIET_ROLES
            found.append(UserMatch(item, score * QUIET_WEIGHT if is_quiet else score))
        return sorted(found, key=lambda match: (-match.score, -(match.item.written_at or 0), -(match.item.line or 0)))
