"""Cut text into sentences, and find the noun phrases in one."""

import re
from functools import lru_cache
from typing import NamedTuple

from remind_ls.episodes.language.lexicon import FUNCTION_WORDS, OPENERS, VAGUE, VERBS

_TOKEN = re.compile(r"\w+(?:[-./'’]\w+)*[+#]*|[^\w\s`*\"“”]")
_FENCED = re.compile(r"^ *(```|~~~).*?(?:^ *\1[^\n]*|\Z)", re.DOTALL | re.MULTILINE)
_BREAK = re.compile(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\b[DM]r\.)(?<!\bMrs\.)[ \t]+(?=[^a-z])|(?<=[。！？])"
    r"|(?<=[.!?:])[ \t]*\n\s*|\n\s*\n\s*|\n(?=[ \t]*(?:[-*+>#]|\d+[.)]|[A-Z]))"
)
_MARKER = re.compile(r"^(?:[-*+>]|#{1,6}|\d+[.)])\s+")
_ADDRESS = re.compile(r"\w+://\S+|«[^«»]*»")
_UNSPACED = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]")


class Word(NamedTuple):
    stem: str
    text: str


class Phrase(NamedTuple):
    words: tuple[Word, ...]
    opens: bool
    """It starts its sentence, and so is likely to be the subject."""
    sure: bool
    """An article or a preposition stands before it."""


def sentences_in(text: str) -> list[str]:
    """Each on one line. Fenced code is left out."""
    pieces = _BREAK.split(_FENCED.sub("\n\n", text) if "```" in text or "~~~" in text else text)
    return [line for piece in pieces if (line := _MARKER.sub("", " ".join(piece.split())))]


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


def phrases_in(sentence: str) -> list[Phrase]:
    found: list[Phrase] = []
    run: list[Word] = []
    opens, sure = True, False
    for token in (*tokens_in(sentence), "."):
        kind = _kind(token)
        # After an article, `build` and `failed` are a noun and an adjective.
        if kind == "word" or (kind == "past" and sure and not run):
            run.append(Word(stem(token), token.removesuffix("'s").removesuffix("’s")))
            if token == run[-1].text:
                continue
        if run and _kind(run[-1].text) == "word":
            found.append(Phrase(tuple(run[-4:]), opens, sure))
        is_modifier = kind in ("vague", "number") and not run
        opens = opens and not run and (is_modifier or token.lower() in ("the", "a", "an", "our", "my", "all"))
        sure = kind == "opener" or (sure and is_modifier) or token.endswith(("'s", "’s")) and kind == "word"
        run = []
    return found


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
    if word in VERBS or stem(word) in _VERB_STEMS or (word.endswith("ly") and len(word) > 6 and token.islower()):
        return "verb"
    return "past" if word.endswith("ed") and len(word) > 4 and not word.endswith("eed") else "word"


_VERB_STEMS = frozenset(map(stem, VERBS))
