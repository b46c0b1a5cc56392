"""Find a private flag whose key is one letter off, such as `privat: true`. `context` imports this.

Less counts here than for the right key: only an entry of a note's own front matter, with a value that says yes.
"""

from functools import cache

from remind_ls.syntax.markdown.front_matter import Entry, front_matter_height, read_entries

_KEY = "private"
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_OTHER_WORDS = {"primate"}
_YES = ("true", "yes", "on", "y", "1")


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


def find_mistyped_flag(text: str) -> Entry | None:
    """`text` is a whole note or its first block."""
    if not text.startswith(("---", "+++")):
        return None
    lines = text.split("\n")
    for entry in read_entries("\n".join(lines[: front_matter_height(lines)])):
        if entry.key.lower() in mistyped_keys() and entry.text().lower() in _YES:
            return entry
    return None
