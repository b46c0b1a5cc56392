"""How the names of notes and headings are compared."""

import re
import unicodedata
from functools import lru_cache
from urllib.parse import unquote

from remind_ls.syntax.file_formats import BUILT_SUFFIX, NOTE_SUFFIXES
from remind_ls.text.patterns import lazy_regex

_NOT_ON_WINDOWS = lazy_regex(
    r'[\x00-\x1f<>:"|?*\\]|[. ]\Z|\A(?:con|conin\$|conout\$|prn|aux|nul|(?:com|lpt)[0-9¹²³]) *(?:\.|\Z)', re.IGNORECASE
)
_LINK_SUFFIXES = (*NOTE_SUFFIXES, BUILT_SUFFIX)
"""What a link to a note may end in."""
_NOT_A_LETTER = lazy_regex(r"[\W_]+")


def fold(name: str) -> str:
    """A name without its case, and composed as it is typed rather than as macOS stores it."""
    if name.isascii():
        return name.lower()
    return unicodedata.normalize("NFC", unicodedata.normalize("NFD", name).casefold())


def loose(name: str) -> str:
    """A name without case, punctuation and spacing."""
    folded = fold(name)
    return _NOT_A_LETTER.sub("", folded) or folded.strip()


def slug(text: str) -> str:
    """The anchor that GitHub gives a heading with this rendered text."""
    kept = (
        character
        for character in unicodedata.normalize("NFC", text).lower()
        if character in " -_" or character.isalnum() or unicodedata.category(character)[0] == "M"
    )
    return "".join(kept).replace(" ", "-")


def is_in_words(character: str) -> bool:
    """As Unicode has it. Python's `\\w` leaves out marks, such as the vowel signs of Hindi and Thai."""
    category = unicodedata.category(character)
    return category[0] in "LM" or category in ("Nd", "Pc")


def fits_windows(name: str) -> bool:
    """Whether a file or folder can have this name there. `NUL.md` is a device, and a last dot or space is dropped."""
    return not _NOT_ON_WINDOWS.search(name)


def is_network_path(path: str) -> bool:
    """On Windows, merely asking whether such a path exists logs in to the machine that it names."""
    return path[:2].replace("/", "\\") == "\\\\"


@lru_cache(maxsize=16384)
def name_key(name: str) -> str:
    """What a link has in common with every file, alias, title or heading that it could mean.

    The key is coarse on purpose. It picks the candidates for a link, and the links to look at again
    when a name comes or goes; the resolver then compares exactly.
    """
    while "%" in name and (decoded := unquote(name)) != name:
        name = decoded
    name = name.rstrip("/ ").rpartition("/")[2]
    while name.lower().endswith(_LINK_SUFFIXES):
        name = name[: name.rindex(".")]
    return loose(name)
