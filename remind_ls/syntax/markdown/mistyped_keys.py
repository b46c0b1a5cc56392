"""The spellings of `private` that are one letter off, such as `privat`. `context` imports this."""

from functools import cache

KEY_PIECES = ("priv", "vate", "pri_ate", "priate", "prviate", "priavte")
"""The key and each of these spellings hold one of these. `_` is any letter, as in SQL's LIKE."""

_KEY = "private"
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_OTHER_WORDS = {"primate"}


@cache
def mistyped_keys() -> frozenset[str]:
    """The key with one letter left out, added or changed, or with two neighbours swapped."""
    keys = {_KEY + letter for letter in _LETTERS}
    for position, right in enumerate(_KEY):
        before, after = _KEY[:position], _KEY[position + 1 :]
        keys.add(before + after)
        keys.add(before + after[:1] + right + after[1:])
        for letter in _LETTERS:
            keys.add(before + letter + right + after)
            keys.add(before + letter + after)
    return frozenset(keys - {_KEY} - _OTHER_WORDS)
