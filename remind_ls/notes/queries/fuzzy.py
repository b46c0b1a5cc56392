"""Match what somebody has typed against many names."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from remind_ls.syntax.names import fold

_LONGEST_QUERY = 100
_FORGIVEN_TYPO = 75
_MOST_MASKS = 100


def plain(name: str) -> str:
    """Without case and accents."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", fold(name))))


class Names(list[str]):
    """`plain` names, which can be narrowed down by their letters without a look at each."""

    def __init__(self, names: Iterable[str]) -> None:
        super().__init__(map(plain, names))
        self._masks: dict[str, int] = {}

    def having(self, letters: str) -> list[tuple[int, str]]:
        """The index and text of each name that has all these letters.

        A letter's mask is one large integer with a byte for each name, so one `&` compares all names at once.
        """
        if len(self._masks) > _MOST_MASKS:
            self._masks = {}
        masks = self._masks
        mask = int.from_bytes(b"\1" * len(self))
        for letter in letters:
            if letter not in masks:
                masks[letter] = int.from_bytes(bytes([letter in name for name in self]))
            mask &= masks[letter]
        indexes = [found.start() for found in re.finditer(b"\x01", mask.to_bytes(len(self)))]
        return [(index, self[index]) for index in indexes]


def grades(query: str, names: Names, enough: int) -> dict[int, int]:
    """For each name that matches, by index: 0 exactly, 1 at a word's start, 2 inside, 3 loosely.

    The slower, looser kinds are looked for only while there are not enough.
    """
    query = plain(query.strip())[:_LONGEST_QUERY]
    if not query:
        return dict.fromkeys(range(len(names)), 1)
    at_word = re.compile(rf"(?<![^\W_]){re.escape(query)}").search
    possible = names.having("".join(query.split()))
    found = {}
    for index, name in possible:
        if name == query:
            found[index] = 0
        elif query in name:
            found[index] = 1 if at_word(name) else 2
    if len(found) < enough and len(query) > 1:
        letters = (f"[^{re.escape(letter)}]*+{re.escape(letter)}" for letter in query if letter != " ")
        in_order = re.compile("".join(letters)).match
        first, *words = sorted(query.split(), key=len, reverse=True)
        for index, name in possible:
            if in_order(name) or (words and first in name and all(word in name for word in words)):
                found.setdefault(index, 3)
    if names and not found and len(query) > 3:
        from rapidfuzz import fuzz, process

        close = process.extract(query, names, scorer=fuzz.ratio, score_cutoff=_FORGIVEN_TYPO, limit=enough)
        found = {index: 3 for _, _, index in close}
    return found


def best_first(query: str, names: Iterable[str], enough: int) -> list[int]:
    """The indexes of the names that match. Equally good ones keep their order."""
    found = grades(query, Names(names), enough)
    return sorted(found, key=lambda index: (found[index], index))[:enough]


def closest(wrong: str, names: Sequence[str], most: int = 3, *, least_score: int = 60) -> list[int]:
    """The indexes of the `plain` names that somebody who wrote `wrong` may have meant."""
    from rapidfuzz import fuzz, process

    close = process.extract(plain(wrong), names, scorer=fuzz.ratio, score_cutoff=least_score, limit=most)
    return [index for _, score, index in close if score >= close[0][1] - 15]
