"""Rank personal entries and messages, with the ranker that ranks nodes."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from remind_ls.personal.items import UserItem, entries_shown, messages_shown
from remind_ls.personal.mount import PersonalMount
from remind_ls.search.message_ranking import MessageRanking, is_long_answer, without_talk
from remind_ls.search.postings import Weights, weigh_terms
from remind_ls.search.text_index import IndexedText, TextIndex
from remind_ls.search.trace import NO_TRACE, Trace
from remind_ls.search.word_ranking import WordRanking
from remind_ls.syntax.query.matches import matches, passage
from remind_ls.syntax.query.parser import Operation, Query

_CANDIDATES_PER_HIT, _SPARE_CANDIDATES = 3, 30
_FOR_A_SENTENCE = 3
"""So many times as many are spare, since long answers have some of any sentence's words and crowd the others out."""
_SENTENCE = 100
"""In characters. Most long messages hold most words, so a word's rarity is counted among stretches of this length."""


class UserMatch(NamedTuple):
    item: UserItem
    score: float
    key: int
    """What a trace knows it by."""


class UserCandidates:
    """The entries and messages that may answer a query, as the caller may see them. It holds no connection."""

    def __init__(
        self,
        personal: PersonalMount,
        query: Query,
        limit: int,
        *,
        notes: Collection[str],
        messages: bool,
        as_of: float | None = None,
        said_in: Sequence[str] | None = None,
    ) -> None:
        """`notes` names the personal notes whose entries are wanted. `said_in` keeps messages to those workspaces."""
        self._query = query
        entries = entries_shown(personal, notes)
        self._items = [entry for entry in entries if self._is_listing or matches(entry.text, query)]
        size, message_length = len(entries), 1.0
        frequencies: dict[str, int] = {}
        if messages and (query.terms or self._is_listing):
            spare = _SPARE_CANDIDATES * (_FOR_A_SENTENCE if query.text and not query.is_keywords else 1)
            table, wanted = personal.store.messages, limit * _CANDIDATES_PER_HIT + spare
            with personal.store.reading():
                message_length = table.usual_length()
                size += round(table.last_id() * max(message_length / _SENTENCE, 1))
                if self._is_listing:
                    found = table.latest(wanted, said_in)
                else:
                    found, frequencies = table.search(query, wanted, said_in)
            if len(found) < wanted:  # These are all that match, so the index can count for itself.
                frequencies = {}
            self._items += messages_shown(personal, found)
        if as_of is not None:
            self._items = [item for item in self._items if (item.written_at or 0) <= as_of]
        entry_length = max(sum(len(entry.text) for entry in entries), 1) / max(len(entries), 1)
        texts = [] if self._is_listing else self._keep_matching(entry_length, message_length)
        self.index = TextIndex(texts, query.language, size, frequencies)

    def _keep_matching(self, entry_length: float, message_length: float) -> list[IndexedText]:
        """The database may have chosen a message for a word that is withheld. It must not come along as a neighbour."""
        query, kept = self._query, []
        for item in self._items:
            words = passage(item.text, query.language)
            if words.satisfies(query.condition or Operation("OR", query.terms)):
                text = IndexedText(item.text, words, entry_length)
                if said := item.message:
                    text = IndexedText(
                        item.text, words, message_length, said.conversation, said.id, is_long_answer(said)
                    )
                kept.append((item, text))
        self._items = [item for item, _ in kept]
        return [text for _, text in kept]

    @property
    def _is_listing(self) -> bool:
        """A query of filters alone lists what there is."""
        return bool(self._query.filters) and not self._query.text

    def ranked(self, weights: Weights | None = None, trace: Trace = NO_TRACE) -> list[UserMatch]:
        """Best first, and the later of two that match alike. `weights` are those of a search that covers more."""
        query = self._query
        if self._is_listing:
            unwanted = query.unwanted
            trace.record("it passes the filters", dict.fromkeys(range(len(self._items)), 1.0))
            return [
                UserMatch(item, 1.0, key)
                for key, item in enumerate(self._items)
                if not (unwanted and passage(item.text, query.language).satisfies(unwanted))
            ]
        weights = without_talk(query, weights or weigh_terms([self.index], query))
        ranking = WordRanking(self.index, query, weights, len(self._items), trace)
        messages = {key: item.message for key, item in enumerate(self._items, 1) if item.message}
        by_words = ranking.scores(ranking.candidates())
        scores = MessageRanking(self.index, messages, query, weights).rescored(by_words, trace)
        found = [UserMatch(self._items[key - 1], score, key) for key, score in scores.items()]
        return sorted(found, key=lambda match: (-match.score, -(match.item.written_at or 0), -(match.item.line or 0)))
