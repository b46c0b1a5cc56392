"""Cold notes that are about the same as a text that is being written."""

from collections import defaultdict
from typing import NamedTuple

from remind_ls.notes.queries.cold_notes import ColdNotes
from remind_ls.search.node_index import NodeIndex
from remind_ls.search.postings import rarity, weigh_terms
from remind_ls.search.prose_terms import prose_terms
from remind_ls.search.relevance import best_matches
from remind_ls.search.word_ranking import WordRanking
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.store.search.filters import in_markdown, outside_files
from remind_ls.syntax.query.matches import passage
from remind_ls.syntax.query.parser import Query
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View

_MOST_OFFERED = 2
_TERMS_USED = 12
_BLOCKS_RANKED = 60
_LEAST_RELEVANCE = 0.6
_UNKNOWN_WORD = 0.5
"""A word that no other note has says that the text is about something else, though less than a shared one says."""
_BLOCKS_READ_OF_A_NOTE = 2


class _Evidence(NamedTuple):
    terms: int
    share: float
    """Of the weight of the text's rarest words."""


_WITH_TITLE, _WITHOUT_TITLE = _Evidence(3, 0.35), _Evidence(4, 0.6)
"""What a note must have in common with the text, by whether one of the words is in its name or title."""


class ForgottenNote(NamedTuple):
    node: NodeRow
    """The block of the cold note that is most like the text."""
    age: str


def forgotten_notes(session: Session, view: View, path: str, text: str) -> list[ForgottenNote]:
    """The best first, without those that the note at `path` links to. Mostly there are none.

    Nobody asked, so a ranking's best is not enough. A note must be near the best of all notes, cold or not, and must
    share several of the text's rarer words. The words of the stored index are all that is read: no model runs.
    """
    cold, store = ColdNotes(view), view.store
    with store.reading():
        if not store.attention.any_unused_since(cold.since):
            return []
        own = store.files.get(path)
        index = NodeIndex(session, within=[in_markdown(), outside_files([own.id] if own else [])])
        text, terms = prose_terms(text, index.language)
        elsewhere = [term for term in terms if index.is_common(term) or index.first_admitted(index.counts(term), 1)]
        weights = {term: rarity([index], term) * (1 if term in elsewhere else _UNKNOWN_WORD) for term in terms}
        known = sorted(elsewhere, key=weights.__getitem__)[-_TERMS_USED:]
        if len(known) < _WITH_TITLE.terms:
            return []
        whole = sum(sorted(weights.values())[-_TERMS_USED:])
        query = Query(text, tuple(known), None, (), index.language)
        ranking = WordRanking(index, query, weigh_terms([index], query), _BLOCKS_RANKED)
        by_note = defaultdict(list)
        for node, relevance in best_matches(session, ranking.scores(ranking.candidates()), _BLOCKS_RANKED):
            if relevance >= _LEAST_RELEVANCE:
                by_note[node.path].append(node)
        linked = _linked_from(view, path)
        offers = []
        for other, nodes in by_note.items():
            last_use = None if other in linked else cold.last_use(other)
            if last_use is None:
                continue
            names = passage("\n".join(index.titles([nodes[0].file_id]).get(nodes[0].file_id, ())), index.language)
            words = passage("\n".join(node.shown_content for node in nodes[:_BLOCKS_READ_OF_A_NOTE]), index.language)
            shared = [weights[term] for term in known if names.places(term) or words.places(term)]
            least = _WITH_TITLE if any(map(names.places, known)) else _WITHOUT_TITLE
            if len(shared) >= least.terms and sum(shared) >= whole * least.share:
                offers.append(ForgottenNote(nodes[0], cold.age(last_use)))
        return offers[:_MOST_OFFERED]


def _linked_from(view: View, path: str) -> set[str]:
    """The files that a note links to, unsaved links included."""
    note = view.note(path)
    destinations = {link.destination for link in note.links if link.destination} if note else set()
    return {target.path for destination in destinations if (target := view.resolve_cheaply(destination, path))}
