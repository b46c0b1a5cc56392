"""Cut text into the words that search compares: without case or accents, in any script.

The search index is given `indexed(text)` and only splits it at ASCII punctuation. It keeps no text, so a
change to what these functions return needs a migration that rebuilds it.
"""

import re
import unicodedata
from functools import lru_cache

from remind_ls.text.patterns import lazy_regex

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: nothing marks where their words, or their stems, end.
_UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
)
_UNSPACED_RUN = lazy_regex(f"[{_UNSPACED}]+")
_WORD = lazy_regex(rf"([{_UNSPACED}]+)|[^\0-/:-@\[-`{{-\x7f{_UNSPACED}]+")
_FIRST = lazy_regex(r"[^\W_]{1,60}")
_ADDRESS = lazy_regex(r"(?<=\])\([^()\s]*\)|\b(?:https?://|data:\w+/)\S+")
_ASCII_WORD = lazy_regex("[a-z0-9]+")
_COLOUR = lazy_regex(r"\x1b\[[0-9;]*m")
_NOT_ASCII = lazy_regex(r"[^\0-\x7f]+")
_HALF_WIDTH_KANA = lazy_regex("[\uff66-\uff9f]+")
# Accents, the optional vowels of Hebrew and Arabic, soft hyphens, joiners and variation selectors.
_IGNORED = lazy_regex(
    "[\xad\u0300-\u036f\u0591-\u05bd\u05bf\u05c1\u05c2\u05c7\u0640\u064b-\u065f\u0670"
    "\u200c\u200d\u20d0-\u20ff\ufe00-\ufe0f\U000e0100-\U000e01ef]"
)
_RESPELLED = {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "й": "й"}
_SIGNS = lazy_regex(r"\+(?<=\b[A-Za-z]\+)\+(?![+A-Za-z])|#(?<=\b[A-Za-z]#)(?![\w#^])", re.ASCII)
_SPELLED_SIGNS = {"++": "plusplus", "#": "sharp"}
# A capital that starts a part of a `camelCase` name.
_HUMP = lazy_regex(r"[A-Z](?:(?<=[a-z].)|(?<=[A-Z0-9].)(?=[a-z]{2}))")
_PART = lazy_regex(r"[A-Z]+(?=[A-Z][a-z]{2})|[A-Z]{2,}s?|[A-Z]?[a-z]+|[A-Z]|[0-9]+")
# A flag is two letters. Skin tones and the digits in circles are left out.
_EMOJI = lazy_regex(
    "[\U0001f1e6-\U0001f1ff]{2}"
    "|[\u203c\u2049\u231a-\u23ff\u25a0-\u2775\u2794-\u27bf\u2b00-\u2bff"
    "\U0001f170-\U0001f19a\U0001f300-\U0001f3fa\U0001f400-\U0001faff]"
)
_LONGEST_NAME = 60
_SPACED = bytes(code if code > 127 or chr(code).isalnum() else 32 for code in range(256))


Word = tuple[str, int, int]
"""A folded word, and where it starts and ends."""


def indexed(text: str) -> str:
    """What a full-text index is given for a text. Plain ASCII prose is returned as it is."""
    body, parts = _analysed(text)
    return f"{body} {parts}" if parts else body


def words_of(text: str) -> tuple[list[str], list[str]]:
    """A text's words in order, and then the parts of its `camelCase` names and its emoji, which break no phrase.

    A run of an unspaced script gives each pair of neighbouring characters, and its last character.
    """
    body, parts = _analysed(text)
    return _split(body.lower()), parts.lower().split()


def sentences_of(text: str) -> list[str]:
    """Cut at every line and every full stop, in any language, with no regard for abbreviations."""
    return re.split(r"\n|(?<=[.!?])\s|(?<=[\u3002\uff01\uff1f])", text)


def first_word(text: str) -> str:
    found = _FIRST.search(text)
    word = found[0] if found else ""
    return word.lower() if word.isascii() else next(iter(words_of(word)[0]), "")


def located(text: str) -> tuple[list[Word], list[Word]]:
    """The same as `words_of`, each with its place. The text must be `composed`."""
    text = _without_colours(text)
    if text.isascii() and not _SIGNS.search(text):
        return _located_in_ascii(text)
    pieces = list(text) if text.isascii() else [_folded_character(character) for character in text]
    folded = "".join(pieces)
    origins = [at for at, piece in enumerate(pieces) for _ in piece] if not text.isascii() else range(len(text))
    signs = {found.start(): found[0] for found in _SIGNS.finditer(folded)}
    words, parts = [], []

    def word(spelling: str, start: int, end: int) -> Word:
        stop = origins[end - 1] + 1
        while stop < len(pieces) and not pieces[stop]:
            stop += 1
        return spelling.lower(), origins[start], stop

    for found in _WORD.finditer(folded):
        start, end = found.span()
        if found[1]:
            words += [word(folded[at : min(at + 2, end)], at, min(at + 2, end)) for at in range(start, end)]
        elif sign := signs.get(end):
            words.append(word(found[0] + _SPELLED_SIGNS[sign], start, end + len(sign)))
        else:
            words.append(word(found[0], start, end))
            if not found[0].islower():
                parts += [word(found[0][a:b], start + a, start + b) for a, b in _part_spans(found[0])]
    return words, parts + [(found[0], *found.span()) for found in _EMOJI.finditer(text)]


def composed(text: str) -> str:
    """Text with one character for each letter, as it is typed rather than as macOS or old systems store it."""
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _HALF_WIDTH_KANA.sub(lambda run: unicodedata.normalize("NFKC", run[0]), text))


def without_addresses(text: str) -> str:
    return _ADDRESS.sub("", text)


def says_something(text: str) -> bool:
    """Whether there is more to a text than addresses and punctuation."""
    return bool(_FIRST.search(without_addresses(text)))


def emoji_in(text: str) -> list[str]:
    return [] if text.isascii() else _EMOJI.findall(text)


def is_unspaced(word: str) -> bool:
    return not word.isascii() and bool(_UNSPACED_RUN.match(word))


def _located_in_ascii(text: str) -> tuple[list[Word], list[Word]]:
    words = [(found[0], *found.span()) for found in _ASCII_WORD.finditer(text.lower())]
    parts = []
    if _HUMP.search(text):
        for word, start, end in words:
            if not text[start:end].islower():
                parts += [(word[a:b], start + a, start + b) for a, b in _part_spans(text[start:end])]
    return words, parts


def _without_colours(text: str) -> str:
    """In a pasted log, a colour code would become the start of the word after it."""
    return _COLOUR.sub(lambda code: " " * len(code[0]), text) if "\x1b" in text else text


def _analysed(text: str) -> tuple[str, str]:
    text, emoji = _without_colours(text), emoji_in(text)
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda run: _folded_run(run[0]), composed(text))
    if "++" in text or "#" in text:
        text = _SIGNS.sub(lambda sign: _SPELLED_SIGNS[sign[0]] + " ", text)
    if not _HUMP.search(text):
        return text, " ".join(emoji)
    names = [word for word in _split(text) if not word.islower() and not word.istitle()]
    return text, " ".join([*filter(None, map(_parts, names)), *emoji])


def _split(text: str) -> list[str]:
    return text.encode().translate(_SPACED).decode().split()


@lru_cache(maxsize=4096)
def _parts(name: str) -> str:
    return " ".join(name[start:end] for start, end in _part_spans(name))


def _part_spans(name: str) -> list[tuple[int, int]]:
    if len(name) > _LONGEST_NAME or name.istitle() or not name.isascii() or not _HUMP.search(name):
        return []
    spans = [part.span() for part in _PART.finditer(name)]
    # A key or an id falls into many tiny parts, which are not words.
    return spans if len(name) >= 2.5 * len(spans) else []


def _folded_run(run: str) -> str:
    folded = "".join(map(_folded_character, run))
    return folded if folded.isascii() else _UNSPACED_RUN.sub(_pairs, folded)


def _pairs(found: re.Match[str]) -> str:
    run = found[0]
    return f" {' '.join(run[at : at + 2] for at in range(len(run)))} "


@lru_cache(maxsize=16384)
def _folded_character(character: str) -> str:
    if character.isascii():
        return character
    if _IGNORED.match(character):
        return ""
    if unicodedata.category(character)[0] not in "LNM":
        return {"＋": "+", "＃": "#"}.get(character, " ")
    lower = character.casefold()
    if lower in _RESPELLED:
        return _RESPELLED[lower]
    bare = _IGNORED.sub("", unicodedata.normalize("NFKD", character).casefold())
    return "".join(
        part if unicodedata.category(part)[0] in "LNM" else " " for part in unicodedata.normalize("NFC", bare)
    )
