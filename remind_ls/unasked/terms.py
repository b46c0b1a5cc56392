"""The words by which a prompt and an item are compared, each with how much it says by its form alone.

Memory is too small to tell which words are common, and no list has them for every language. But in each language
common words are short, and names look like names.
"""

import re
from typing import NamedTuple

from remind_ls.english.lexicon import FUNCTION_WORDS, VERBS
from remind_ls.text.english_forms import BASE_FORMS, STOP_WORDS
from remind_ls.text.stems import stems_of
from remind_ls.text.words import composed, is_unspaced, located, without_addresses

NAME = 1.4
_BY_LENGTH = (0, 0.1, 0.15, 0.55, 0.75, 0.85, 0.95, 1.0)
_BY_LENGTH_WITH_LINKS = (0, 0.05, 0.05, 0.05, 0.5, 0.7, 0.9, 1.0)
"""For a text with few English linking words. Those of its own language are then among its short words."""
_ENOUGH_TO_TELL = 5
_NUMBER_BY_LENGTH = (0, 0.1, 0.3, 0.6)
_PAIR_OF_CHARACTERS, _PAIR_OF_SYLLABLES, _PAIR_WITH_AN_ENDING = 0.75, 0.3, 0.1
# These verbs name no topic, and only much use keeps a word irregular.
_EVERYDAY_WORDS, _EVERYDAY = VERBS.union(BASE_FORMS.values()), 0.6
_KEY_LENGTH = 7
"""Words that agree this far count as one, which stands in for the stems of other languages."""
_OPENS_SENTENCE = re.compile(r"(?:^|[.!?:\n|])[\s>#*_\"'¿¡(\[-]*\Z")
_CONTRACTION = re.compile(r"\b\w+n['’]t\b|['’](?:s|ve|re|ll|d|m)\b")
_WITH_A_UNIT = re.compile(r"\b(\d{2,})([A-Za-z]{1,3})\b")
"""`300ms` is also written `300 ms`."""


class Clue(NamedTuple):
    key: str
    weight: float
    word: str
    """Folded, as the search index has it."""


def clues_in(text: str, language: str) -> list[Clue]:
    """In order, without the words that only link others."""
    text = _WITH_A_UNIT.sub(r"\1 \2", _CONTRACTION.sub(" ", composed(without_addresses(text))))
    words, parts = located(text)
    stems = stems_of(language)
    capitals = sum(text[start].isupper() for _, start, _ in words)
    capitals_tell = capitals * 3 <= len(words) + 2  # Not in German, a title or a shout.
    links = sum(word in FUNCTION_WORDS for word, _, _ in words)
    by_length = _BY_LENGTH_WITH_LINKS if len(words) >= _ENOUGH_TO_TELL and links * 6 < len(words) else _BY_LENGTH
    clues = []
    for word, start, end in sorted([*words, *parts], key=lambda found: found[1]):
        if is_unspaced(word):
            if len(word) > 1:
                clues.append(Clue(word, _weight_of_pair(word), word))
        elif word not in STOP_WORDS and word not in FUNCTION_WORDS:
            weight = by_length[min(len(word), len(by_length) - 1)]
            if word.isdigit():
                weight = _NUMBER_BY_LENGTH[min(len(word), len(_NUMBER_BY_LENGTH) - 1)]
            elif len(word) > 1 and _is_name(text, start, end, capitals_tell):
                weight = NAME if len(word) > 2 else NAME / 2
            elif not _EVERYDAY_WORDS.isdisjoint((word, stems[word], BASE_FORMS.get(word))):
                weight *= _EVERYDAY
            clues.append(Clue(stems[word][:_KEY_LENGTH], weight, word))
    return clues


def _is_name(text: str, start: int, end: int, capitals_tell: bool) -> bool:
    written = text[start:end]
    if any(map(str.isdigit, written)) or text[start - 1 : start] == "`" == text[end : end + 1]:
        return True
    if written.istitle():
        is_part = text[start - 1 : start].isalpha() or text[end : end + 1].isalpha()
        return capitals_tell and not is_part and not _OPENS_SENTENCE.search(text, max(start - 12, 0), start)
    return written != written.lower() and not text.isupper()


def _weight_of_pair(pair: str) -> float:
    """In a script without spaces, a word is known by each two characters of it."""
    if any("\u3040" <= character <= "\u309f" for character in pair):  # Hiragana.
        return _PAIR_WITH_AN_ENDING
    return _PAIR_OF_CHARACTERS if pair[0] >= "\u3400" else _PAIR_OF_SYLLABLES
