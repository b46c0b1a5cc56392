"""Reduce words to their stems, so that `ripening` finds `ripens`.

The index holds words as they are written, and a query is widened to those of them that share its stems. So
prefixes and corrections work on real words, and another language needs no new index.
"""

import threading
from collections.abc import Callable
from functools import cache

from remind_ls.text.english_forms import BASE_FORMS, STOP_WORDS

# A word in one of these scripts is not in the workspace's language, unless that is written in it too.
_BY_SCRIPT = (
    ("\u0370", "\u03ff", ("greek",)),
    ("\u0400", "\u04ff", ("russian", "serbian")),
    ("\u0600", "\u06ff", ("arabic", "persian")),
    ("\u0900", "\u097f", ("hindi", "nepali")),
)
_MOST_REMEMBERED = 100_000
_SELECTIVE_LENGTH = 5
_STEMMING = threading.Lock()  # A stemmer has state.


class Stems(dict[str, str]):
    """`stems[word]` is a folded word's stem."""

    def __init__(self, language: str) -> None:
        self._language = language
        self._irregular = BASE_FORMS if language == "english" else {}

    def __missing__(self, word: str) -> str:
        if len(self) > _MOST_REMEMBERED:
            self.clear()
        language = self._language
        if not word.isascii():
            for first, last, script_languages in _BY_SCRIPT:
                if first <= word[0] <= last and language not in script_languages:
                    language = script_languages[0]
        with _STEMMING:
            self[word] = stem = _stemmer(language)(self._irregular.get(word, word)) or word
        return stem

    def is_fixed(self, word: str) -> bool:
        """Whether a word has no other forms worth finding. Looking for them reads the longest lists in the index."""
        return self._language == "english" and word in STOP_WORDS

    def beginnings(self, word: str) -> list[str]:
        """How the words with this one's stem can begin."""
        stem = self[word]
        if len(stem) >= _SELECTIVE_LENGTH:
            regular = [stem[:-1]]
        else:
            endings = {"e": "ei", "i": "iy"}.get(stem[-1], stem[-1])
            regular = [stem[:-1] + ending for ending in endings] if len(stem) > 2 else [stem]
        if word not in self._irregular and not word.startswith(tuple(regular)):
            shared = next(size for size in range(len(stem), -1, -1) if word.startswith(stem[:size]))
            regular.append(word[: max(shared, 3)])
        return regular

    def irregular(self, word: str) -> list[str]:
        """The words with this one's stem that begin otherwise."""
        return [form for form in self._irregular if self[form] == self[word]]


@cache
def stems_of(language: str) -> Stems:
    return Stems(language)


def languages() -> list[str]:
    import snowballstemmer  # type: ignore[import-untyped]

    return [name for name in snowballstemmer.algorithms() if "porter" not in name]


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    import snowballstemmer

    stem: Callable[[str], str] = snowballstemmer.stemmer(language).stemWord
    return stem
