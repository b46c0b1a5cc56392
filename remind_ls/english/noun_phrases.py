"""Cut a sentence into words and stems, and find its noun phrases."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from remind_ls.english.lexicon import (
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    NOT_ADVERBS,
    NOUNS_OR_VERBS,
    OPENERS,
    VAGUE,
    VERBS,
)
from remind_ls.text.patterns import lazy_regex

_TOKEN = lazy_regex(r"\w+(?:[-./'’]\w+)*[+#]*|[^\w\s`*\"“”]")
_ADDRESS = lazy_regex(r"\w+://\S+|«[^«»]*»")
_UNSPACED = lazy_regex(r"[\u3040-\u30ff\u3400-\u9fff]")


class Word(NamedTuple):
    stem: str
    text: str


class Phrase(NamedTuple):
    words: tuple[Word, ...]
    opens: bool
    """It starts its sentence, and so is likely to be the subject."""
    sure: bool
    """An article or a preposition stands before it."""
    is_noun: bool
    """It stands where only a noun can: after a determiner, or before its verb."""


def tokens_in(text: str) -> list[str]:
    return _TOKEN.findall(_ADDRESS.sub(" , ", text) if "://" in text or "«" in text else text)


@lru_cache(maxsize=65536)
def stem(word: str) -> str:
    word = word.lower().removesuffix("'s").removesuffix("’s")
    if len(word) < 4 or not word.isalpha():
        return word
    if word.endswith("ies"):
        word = word[:-3] + "y"
    elif word.endswith("s") and not word.endswith(("ss", "us", "is")):
        word = word[:-1]
    for ending in ("ing", "ed"):
        if word.endswith(ending) and len(word) > len(ending) + 2 and not word.endswith("eed"):
            word = word[: -len(ending)]
            return word[:-1] if word[-1] == word[-2] and word[-1] not in "lsdf" else word
    return word.removesuffix("e") if len(word) > 3 else word


def stems_in(text: str) -> list[str]:
    """Of the words that carry meaning."""
    return [stem(token) for token in tokens_in(text) if _kind(token) not in ("break", "opener")]


@lru_cache(maxsize=4096)
def stem_set(text: str) -> frozenset[str]:
    return frozenset(stems_in(text))


def is_verb(word: str) -> bool:
    """Or an adverb: a word that is plainly no part of a noun phrase."""
    return _kind(word) in ("verb", "past")


def phrases_in(sentence: str) -> list[Phrase]:
    found: list[Phrase] = []
    run: list[Word] = []
    opens, sure, determined = True, False, False
    for token, following in pairwise((*tokens_in(sentence), ".", ".")):
        kind, word = _kind(token), token.lower()
        if kind == "word" and stem(word) in _TWO_FACED and not _is_used_as_noun(word, bool(run), sure, following):
            kind = "verb"
        # After an article, `build` and `failed` are a noun and an adjective.
        if kind == "word" or (kind == "past" and sure and not run):
            run.append(Word(stem(token), token.removesuffix("'s").removesuffix("’s")))
            if token == run[-1].text:
                continue
        if run and _kind(run[-1].text) == "word":
            is_subject = word in AUXILIARIES or (opens and kind in ("verb", "past"))
            is_noun = (
                is_subject or (determined and kind not in ("vague", "past")) or (sure and run[-1].text.endswith("s"))
            )
            found.append(Phrase(tuple(run[-4:]), opens, sure, is_noun))
        is_modifier = kind in ("vague", "number") and not run
        owns = token.endswith(("'s", "’s")) and kind == "word"
        opens = opens and not run and (is_modifier or word in ("the", "a", "an", "our", "my", "all"))
        sure = kind == "opener" or (sure and is_modifier) or owns
        determined = word in DETERMINERS or (determined and is_modifier) or owns
        run = []
    return found


def _is_used_as_noun(word: str, in_a_phrase: bool, after_an_opener: bool, following: str) -> bool:
    """As in `the search`, `full-text search` and `search is`, but not `search the notes` or `Foam supports tags`."""
    if following.lower() in AUXILIARIES or (after_an_opener and not in_a_phrase):
        return True
    return following.lower() not in DETERMINERS and in_a_phrase and not (word.endswith("s") and following.isalpha())


@lru_cache(maxsize=65536)
def _kind(token: str) -> str:
    word = token.lower().replace("’", "'")
    if word in OPENERS:
        return "opener"
    if word.endswith("n't") or word.partition("'")[0] in FUNCTION_WORDS or not (word[0].isalnum() or word[0] == "_"):
        return "word" if token.isupper() and len(token) > 1 and word in ("us", "it") else "break"
    if word[0].isdigit():
        return "number"
    if word in VAGUE or word.removesuffix("s") in VAGUE or (len(word) < 2 and not _UNSPACED.match(word)):
        return "vague"
    if word in VERBS or stem(word) in _VERB_STEMS or _is_adverb(token):
        return "verb"
    return "past" if word.endswith("ed") and len(word) > 4 and not word.endswith("eed") else "word"


def _is_adverb(token: str) -> bool:
    """`Emily` and `Italy` are none, and few names are as long as `Finally`."""
    return token.endswith("ly") and token.lower() not in NOT_ADVERBS and len(token) > (4 if token.islower() else 6)


_VERB_STEMS = frozenset(map(stem, VERBS))
_TWO_FACED = frozenset(map(stem, NOUNS_OR_VERBS))
