"""JavaScript's regular expressions, respelled for the `regex` package, which can stop one that takes too long."""

import re
from dataclasses import dataclass
from functools import lru_cache

import regex

from remind_ls.bases.errors import MisfitError

_LONGEST = 1000
_MOST_UNROLLED = 20_000
_FLAGS = {"i": regex.IGNORECASE, "m": regex.MULTILINE, "s": regex.DOTALL, "g": 0, "u": 0}
_ESCAPE = r"\\(?:[pPu]\{[^}]*\}|k<\w+>|u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)"
_TOKEN = re.compile(
    rf"{_ESCAPE}|\[(?:[^\]\\]|\\.)*\]|\((?:\?(?:[:=!]|<[=!]|<\w+>))?|(?P<repeat>[*+?]|\{{(?P<least>\d+)(?:,\d*)?\}})\??|."
)
_IN_CLASS = re.compile(rf"{_ESCAPE}|\[")
# JavaScript's digits and word characters are ASCII, although its spaces and its letter case are not.
_RANGES = {
    r"\d": "0-9",
    r"\w": "0-9A-Za-z_",
    r"\D": r"\x00-/:-\U0010ffff",
    r"\W": r"\x00-/:-@\[-\^`{-\U0010ffff",
}
_WORD = "[0-9A-Za-z_]"
_RESPELLED = {
    **{escape: f"[{ranges}]" for escape, ranges in _RANGES.items()},
    r"\b": f"(?:(?<={_WORD})(?!{_WORD})|(?<!{_WORD})(?={_WORD}))",
    r"\B": f"(?:(?<={_WORD})(?={_WORD})|(?<!{_WORD})(?!{_WORD}))",
    "[^]": r"[\s\S]",
    "[]": "(?!)",
    "{": r"\{",
}


@dataclass(frozen=True)
class Pattern:
    source: str
    """With its slashes and flags."""
    compiled: regex.Pattern[str]
    is_global: bool


@lru_cache(maxsize=64)
def read_pattern(source: str) -> Pattern:
    body, _, letters = source[1:].rpartition("/")
    if len(body) > _LONGEST:
        raise MisfitError(f"a regular expression has at most {_LONGEST} characters")
    flags = 0
    for letter in letters:
        if letter not in _FLAGS:
            raise MisfitError(f"the flag {letter} of a regular expression is not supported")
        flags |= _FLAGS[letter]
    tokens = list(_TOKEN.finditer(body))
    _check_repeats(tokens)
    end = "$" if "m" in letters else r"\Z"
    respelled = "".join(end if token[0] == "$" else _respelled(token[0]) for token in tokens)
    try:
        return Pattern(source, regex.compile(respelled, flags | regex.VERSION0, cache_pattern=False), "g" in letters)
    except (regex.error, RecursionError, OverflowError, ValueError) as error:
        raise MisfitError(f"this is not a regular expression: {getattr(error, 'msg', error)}") from None


def _check_repeats(tokens: list[re.Match[str]]) -> None:
    """Compiling has no time limit, and copies a group as often as it must repeat."""
    sizes, last = [0], 0
    """The size so far of each open group, and that of what a repeat would apply to."""
    for token in tokens:
        if token["repeat"]:
            if not last:  # This also refuses the package's own `(?R)` and `(*VERB)`.
                raise MisfitError(f"this is not a regular expression: there is nothing for {token[0]} to repeat")
            sizes[-1] += last * int(token["least"] or token["repeat"] == "+")
            last = 0
        elif token[0][0] == "(":
            sizes.append(1)
            last = 0
        else:
            last = sizes.pop() if token[0] == ")" and len(sizes) > 1 else 1
            sizes[-1] += last
        if sizes[-1] > _MOST_UNROLLED:
            raise MisfitError("this regular expression repeats too much")


def _respelled(token: str) -> str:
    if token in _RESPELLED:
        return _RESPELLED[token]
    if token[0] == "[":
        return "[" + _IN_CLASS.sub(lambda found: _RANGES.get(found[0]) or _escape(found[0]), token[1:])
    return _escape(token) if token[0] == "\\" else token


def _escape(token: str) -> str:
    if token == "[":
        return r"\["
    if token.startswith(r"\u{"):
        return rf"\U{token[3:-1]:0>8}"
    if token.startswith(r"\k<"):
        return rf"\g{token[2:]}"
    if len(token) == 2 and token[1].isalpha() and token[1] not in "bfnrstvS":
        raise MisfitError(f"{token} is not supported in a regular expression")
    return token
