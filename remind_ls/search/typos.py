"""When nothing matches, look for the words of the notes that were probably meant."""

from string import ascii_lowercase

from remind_ls.search.index import Index
from remind_ls.syntax.query.parser import Query, Term
from remind_ls.text.words import is_unspaced

_SHORTEST = 4
_LONG_ENOUGH_FOR_TWO_SLIPS = 8
_MOST_WORDS = 6


def corrected(index: Index, query: Query) -> Query | None:
    """The query with each word respelled, if any can be. Phrases and expressions mean what they say."""
    words = [term.words[0] for term in query.terms if len(term.words) == 1 and not query.condition]
    meant = [other for word in words[:_MOST_WORDS] if (other := _nearest(index, word))]
    return (
        query._replace(text=" ".join(meant), terms=tuple(Term((word,), weight=0.5) for word in meant))
        if meant
        else None
    )


def _nearest(index: Index, word: str) -> str | None:
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    # Another number, id or hash is not a slip of the finger.
    if len(word) < _SHORTEST or is_unspaced(word) or any(map(str.isdigit, word)):
        return None
    store = index.session.store
    opened_otherwise = [first + rest for first in ("", *ascii_lowercase) for rest in (word, word[1:])]
    opened_otherwise.append(word[1::-1] + word[2:])
    known = store.words.beginning_with(word[0]) | store.words.known(opened_otherwise)
    known |= store.titles.beginning_with(word[0])
    slips = 1 + (len(word) >= _LONG_ENOUGH_FOR_TWO_SLIPS)
    near = process.extract(word, list(known), scorer=OSA.distance, score_cutoff=slips, limit=50)
    # Counted again as the caller sees them, and spelled so in what is shown: the word may be part of a secret.
    choices = [(distance, -index.holders_of(other), other) for other, distance, _ in near if distance]
    return min((one for one in choices if one[1]), default=(0, 0, None))[2]
