"""When nothing matches, look for the words of the notes that were probably meant."""

from string import ascii_lowercase

from remind_ls.search.node_index import NodeIndex
from remind_ls.syntax.query.parser import Query, Term
from remind_ls.text.words import is_unspaced

_SHORTEST = 4
_LONG_ENOUGH_FOR_TWO_SLIPS = 8
_MOST_WORDS = 6


def corrected(index: NodeIndex, query: Query) -> Query | None:
    """The query with each word respelled, if any can be. Phrases and expressions mean what they say."""
    if query.condition:
        return None
    words = [term.words[0] for term in query.terms if len(term.words) == 1]
    respelled = [_nearest(index, word) for word in words[:_MOST_WORDS]]
    meant = [word for word in respelled if word]
    if not meant:
        return None
    return query._replace(text=" ".join(meant), terms=tuple(Term((word,), weight=0.5) for word in meant))


def _nearest(index: NodeIndex, word: str) -> str | None:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # Another number, id or hash is not a slip of the finger.
    if len(word) < _SHORTEST or is_unspaced(word) or any(map(str.isdigit, word)):
        return None
    store = index.session.store
    # The vocabulary is read by first letter, so a slip in that letter is tried apart.
    opened_otherwise = [first + rest for first in ("", *ascii_lowercase) for rest in (word, word[1:])]
    opened_otherwise.append(word[1::-1] + word[2:])
    known = store.words.beginning_with(word[0]) | store.words.known(opened_otherwise)
    known |= store.titles.beginning_with(word[0])
    slips = 2 if len(word) >= _LONG_ENOUGH_FOR_TWO_SLIPS else 1
    near = process.extract(word, list(known), scorer=OSA.distance, score_cutoff=slips, limit=50)
    # Counted again as the caller sees them, and spelled so in what is shown: the word may be part of a secret.
    choices = []
    for other, distance, _ in near:
        holders = index.holders_of_spelling(other) if distance else 0
        if holders:
            choices.append((distance, -holders, other))
    return min(choices)[2] if choices else None
