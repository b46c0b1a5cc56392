"""A short text as a row of words, each with the part that its form suggests, in any script.

Forms are all that is known of a language other than English: digits make a number, a capital or another script makes a
name, and very short words, hiragana and the last syllable of a Korean word only link the others.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile
from typing import Literal, NamedTuple

from remind_ls.english.lexicon import AUXILIARIES, DETERMINERS, FUNCTION_WORDS
from remind_ls.english.noun_phrases import is_verb, stem
from remind_ls.text.dates import WEEKDAYS
from remind_ls.text.english_forms import BASE_FORMS, MONTHS
from remind_ls.text.patterns import lazy_regex
from remind_ls.text.stems import stems_of
from remind_ls.text.words import composed, is_unspaced, words_of

Role = Literal["word", "verb", "name", "number", "link", "pause"]
NOUNS: tuple[Role, ...] = ("word", "name")
VALUES: tuple[Role, ...] = ("name", "number")

_HAN = "\u3005-\u3007\u3400-\u9fff\U00020000-\U0003ffff"
_HIRAGANA, _KATAKANA, _HANGUL = "\u3040-\u309f", "\u30a0-\u30ff", "\uac00-\ud7af"
_SOUTHEAST = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
# Indic vowels are marks, which `\w` does not match.
_LETTER = rf"(?:[^\W{_HAN}{_HIRAGANA}{_KATAKANA}{_HANGUL}{_SOUTHEAST}]|[\u0900-\u0963\u0966-\u0dff])"
_UNSPACED = (
    rf"(?P<han>[{_HAN}]+)|(?P<hiragana>[{_HIRAGANA}]+)|(?P<katakana>[{_KATAKANA}]+)|(?P<hangul>[{_HANGUL}]+)"
    rf"|(?P<southeast>[{_SOUTHEAST}]+)"
)
_SPACED = r"(?P<spaced>(?:(?<![\w.])[~./#$@]+)?{0}+(?:(?:[./:'@]+|(?<=\d),(?=\d)|-(?=\d)){0}+)*[+#]*)"
_PAUSE = r"(?P<pause>[.,;:!?()\n—–。，、；：！？（）।،؟])"
_TOKEN = lazy_regex("|".join([_UNSPACED, _SPACED.format(_LETTER), _PAUSE]))
# The same for ASCII. The ranges of the other scripts take 5 ms to compile.
_ASCII_TOKEN = lazy_regex("|".join([_SPACED.format(r"\w"), _PAUSE]))
_ELIDED = lazy_regex(r"\b[^\W\d]{1,4}'(?=[^\W\d]{3})|'s\b")
_ROMANCE = lazy_regex(r"\b[dlDL]['’][^\W\d]{3}")
_PERFECTIVE = lazy_regex("了|已|[\u3040-\u309f]た(?![\u3040-\u309f])")
_LONGEST_LINK = 3
_SHORTEST_ROOT = 4
_SHORTEST_START, _LONGEST_ENDING, _LONGEST_PART = 5, 3, 20
_LINK_WEIGHT, _VERB_WEIGHT = 0.15, 0.5


class WordForm(NamedTuple):
    """In a script without spaces, one character."""

    keys: frozenset[str]
    """Two words that share one of these are forms of one word."""
    role: Role
    weight: float
    text: str

    @property
    def identity(self) -> tuple[frozenset[str], str]:
        """The same for two uses of one word."""
        return self.keys, self.text if is_unspaced(self.text) else ""

    @property
    def is_a_date(self) -> bool:
        return self.text in MONTHS or self.text.removesuffix("s") in WEEKDAYS

    @property
    def start(self) -> str:
        """What words that are made from it are likely to have in common. A short word has none."""
        if len(self.text) < _SHORTEST_START or not self.text.isalpha():
            return ""
        return self.text.lower()[: max(_SHORTEST_START, len(self.text) - _LONGEST_ENDING)]


class Wording(NamedTuple):
    words: tuple[WordForm, ...]
    keys: frozenset[str]
    """Those of its words, and of the parts of its names."""
    is_english: bool
    tells_a_change: bool
    """Its grammar says that something has happened. That can be seen in English, Chinese, Japanese and Korean."""
    lowercase: str

    def holds(self, word: WordForm) -> bool:
        return not self.keys.isdisjoint(word.keys)

    def echoes(self, word: WordForm) -> bool:
        """Also if it has a related word, as `supervisor` is to `supervises`, or `Budget` to `Reisebudget`."""
        if self.holds(word) or not word.start:
            return self.holds(word)
        lower = word.text.lower()
        lengths = range(_SHORTEST_START, min(len(lower) - _LONGEST_ENDING, _LONGEST_PART) + 1)
        parts = (part for length in lengths for part in (lower[:length], lower[-length:]))
        return word.start in self.lowercase or not self.keys.isdisjoint(parts)


@lru_cache(maxsize=4096)
def wording_of(text: str, language: str, *, may_be_english: bool = True) -> Wording:
    unelided = _ELIDED.sub(" ", composed(text).replace("’", "'"))
    tokens = list((_ASCII_TOKEN if unelided.isascii() else _TOKEN).finditer(unelided))
    spelled = [token[0] for token in tokens if token.lastgroup != "pause"]
    is_english = may_be_english and not _ROMANCE.search(text) and _is_english(spelled)
    has_other_script = not text.isascii() and any(character > "\u036f" and character.isalpha() for character in text)
    words: list[WordForm] = []
    for token in tokens:
        if token.lastgroup == "pause":
            words.append(WordForm(frozenset(), "pause", 0, token[0]))
        elif token.lastgroup == "spaced":
            opens = not words or (words[-1].role == "pause" and words[-1].text not in ",()")
            role = _role(token[0], opens, is_english, has_other_script)
            if token.string[token.start() - 1 : token.start()] == "`" and role != "number":
                role = "name"
            words.append(_spaced(token[0], role, is_english, language))
        else:
            follows_a_word = token.start() > 0 and token.string[token.start() - 1].isalnum()
            words += _unspaced(token[0], token.lastgroup or "", follows_a_word)
    if is_english:
        words = list(_with_verbs_in_place(words))
    parts = [part for word in words if word.role == "name" for group in words_of(word.text) for part in group]
    keys = frozenset(parts).union(*(word.keys for word in words))
    tells_a_change = _has_english_past(words) if is_english else _has_asian_past(text)
    return Wording(tuple(words), keys, is_english, tells_a_change, composed(text).lower())


def _has_english_past(words: list[WordForm]) -> bool:
    """A past form after `is`, `are` or `be` describes a state."""
    is_state = False
    for word in words:
        lower = word.text.lower()
        has_a_past_form = word.role != "name" if lower in BASE_FORMS else word.role == "verb" and lower.endswith("ed")
        is_past = has_a_past_form and not lower.endswith(("s", "eed"))
        if lower in ("now", "was", "were", "been") or (is_past and not is_state):
            return True
        is_state = lower in ("is", "are", "be") or (is_state and word.role != "pause")
    return False


def _has_asian_past(text: str) -> bool:
    """In Korean it is a syllable that ends in a double s."""
    syllables = re.findall(f"[{_HANGUL}]", text.replace("있", ""))
    return bool(_PERFECTIVE.search(text)) or any((ord(syllable) - 0xAC00) % 28 == 20 for syllable in syllables)


def _is_english(tokens: list[str]) -> bool:
    """Unless it has letters that English lacks, or more of the short words of another language than English ones."""
    if any(not token.isascii() and not (token.istitle() and token[0] < "\u0370") for token in tokens):
        return False
    plain = [token.lower() for token in tokens[:1] if token.istitle()] + [
        token for token in tokens[1:] if token.islower()
    ]
    known = {word for word in plain if word in FUNCTION_WORDS or is_verb(word)}
    unknown = {word for word in plain if len(word) <= _LONGEST_LINK and word.isalpha()} - known
    # English has many nouns of three letters, and other languages too have `a`, `in` or `no`.
    against = sum(1 if len(word) == _LONGEST_LINK else 2 for word in unknown)
    return "the" in known or against < 2 or against <= sum(2 if len(word) > 2 else 1 for word in known)


def _with_verbs_in_place(words: list[WordForm]) -> Iterator[WordForm]:
    """Its place in an English sentence can tell more of a word than its form."""
    lower = ["", *(word.text.lower() for word in words), ""]
    has_a_verb = any(word.role == "verb" for word in words) or not AUXILIARIES.isdisjoint(lower)
    for at, word in enumerate(words):
        before = lower[at]
        nouns = 0 if at else len(list(takewhile(lambda other: other.role in NOUNS, words[1:5])))
        # As in `the nightly build` and `Failed jobs are retried`.
        opens_a_subject = 0 < nouns < len(words) - 1 and _is_finite(words[nouns + 1])
        if word.role == "verb" and (before in DETERMINERS or opens_a_subject):
            yield word._replace(role="word", weight=1)
        elif word.role == "word" and word.text.endswith("ing") and before in AUXILIARIES:
            yield word._replace(role="verb", weight=_VERB_WEIGHT)
        elif word.role == "word" and word.text.endswith("s") and not has_a_verb and _may_be_its_verb(words, at):
            has_a_verb = True
            yield word._replace(role="verb", weight=_VERB_WEIGHT)
        else:
            yield word


def _is_finite(word: WordForm) -> bool:
    return word.text in AUXILIARIES or (word.role == "verb" and not word.text.endswith(("ly", "ed", "ing")))


def _may_be_its_verb(words: list[WordForm], at: int) -> bool:
    """As `listens` in `The server listens on 80`."""
    return 0 < at < len(words) - 1 and words[at - 1].role in NOUNS and words[at + 1].role not in ("word", "pause")


@lru_cache(maxsize=16384)
def _role(token: str, opens: bool, is_english: bool, has_other_script: bool) -> Role:
    lower = token.lower()
    if re.match(r"[v$#~]?\d", lower):
        return "number"
    is_acronym = token.isupper() and len(token) > 1
    if is_english and not is_acronym and (lower.partition("'")[0] in FUNCTION_WORDS or lower.endswith("n't")):
        return "link"
    is_code = token.isascii() and not token.replace("'", "").isalpha()
    if is_code or (token != lower and not (opens and token.istitle())) or (has_other_script and token.isascii()):
        return "name"
    if is_english:
        return "verb" if is_verb(lower) else "word"
    return "link" if len(token) <= (_LONGEST_LINK if token[0] < "\u0590" else 2) else "word"


@lru_cache(maxsize=16384)
def _spaced(token: str, role: Role, is_english: bool, language: str) -> WordForm:
    folded = " ".join(words_of(token)[0]) or token
    keys = {folded}
    if role not in ("number", "link") and folded.isalpha():
        keys |= {stems_of(language)[folded], stem(folded)}
        if not is_english:  # Most languages inflect a word's last letters.
            keys |= {folded[:-cut] for cut in (1, 2) if len(folded) - cut >= _SHORTEST_ROOT}
    weight = {"link": 0 if is_english else _LINK_WEIGHT, "verb": _VERB_WEIGHT}.get(role, 1)
    return WordForm(frozenset(keys), role, weight, token)


def _unspaced(run: str, script: str, follows_a_word: bool) -> Iterator[WordForm]:
    """A character is known by the pairs that it is part of, or in an alphabet by the triples."""
    if script == "hiragana" or (script == "hangul" and follows_a_word):
        yield WordForm(frozenset([run]), "link", _LINK_WEIGHT, run)
        return
    size = 2 if script in ("han", "hangul") else 3
    for at, character in enumerate(run):
        starts = range(max(at - size + 1, 0), min(at, len(run) - size) + 1)
        keys = frozenset(run[start : start + size] for start in starts) or frozenset([run])
        if script == "hangul" and at == len(run) - 1 and at > 1:
            yield WordForm(keys, "link", _LINK_WEIGHT, character)
        else:
            yield WordForm(keys, "word", 0.5 if size == 2 else 0.25, character)
