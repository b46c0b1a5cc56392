"""The names that sync tools and file managers give to a copy of a file or a folder."""

import posixpath
import re
from functools import lru_cache
from itertools import islice, product

_CONFLICT = r"(?:conflict|konflikt|conflit|conflitto|конфликт|競合|冲突|衝突|충돌)"
_SURE_MARKS = (
    # Dropbox, Nextcloud, Obsidian Sync, Seafile, pCloud and Proton Drive. An owner's name may hold brackets itself.
    rf" ?[(\[](?=.*{_CONFLICT})(?=.*(?:\d{{4}}|conflicted|(?:case|sync) conflict)|conflict[)\]]).*[)\]](?: \(?\d+\)?)?",
    r"\.sync-conflict-.*",  # Syncthing
    r"_conflict-.*\d",  # ownCloud
    r"_[^_]+_\w{3}-\d+-\d+-\d{4}_\w*conflict(?:_\d+)?",  # Synology Drive
    r"\.conflict\d*",  # Resilio and rclone
    r"[._](?:LOCAL|REMOTE|BASE|BACKUP)[._]\d+",  # git mergetool
)
_DEVICE = r"(?:macbook|imac|mac[ -]?(?:mini|studio|pro)|iphone|ipad|laptop|desktop|pc|surface|thinkpad)"
_LIKELY_MARKS = (
    r" ?\([^()]*\)",  # Google Drive, Box, and Dropbox in any language
    r" \d{1,2}",  # iCloud
    r"(?: -)? copy(?: \d+)?",  # Finder and Explorer
    # OneDrive adds the computer's name.
    r"-(?-i:[A-Z][A-Z0-9]{2,}(?:-[A-Z0-9]+)*)",
    rf"-(?:[\w'\u2019]+[ -]){{0,2}}{_DEVICE}(?![a-z])[\w -]*",
)
_MOST_NAMES = 64


def originals(path: str, *, only_sure: bool = False) -> list[str]:
    """The paths of which this one may be a copy, or in a copy of whose folder it may lie.

    `diary 2.md` may as well be a note of its own, so with `only_sure` the name must say that it is a conflict.
    """
    if only_sure and not re.search(rf"(?i:{_CONFLICT})|LOCAL|REMOTE|BASE|BACKUP", path):
        return []
    marks = _SURE_MARKS if only_sure else _SURE_MARKS + _LIKELY_MARKS
    *folders, name = path.split("/")
    stem, suffix = posixpath.splitext(name)
    choices = [_unmarked(folder, marks) for folder in folders]
    choices.append([original + suffix for original in _unmarked(stem, marks)])
    # The first combination is the path itself.
    return ["/".join(parts) for parts in islice(product(*choices), 1, _MOST_NAMES)]


@lru_cache(maxsize=4096)
def _unmarked(name: str, marks: tuple[str, ...]) -> list[str]:
    """The name, and then all that it becomes as marks are taken off its end. A copy can be copied again."""
    any_mark = re.compile(rf"(?i)(?=[ (\[._-])(?=(?:{'|'.join(marks)})\Z)")
    names = [name]
    for known in names:
        for mark in any_mark.finditer(known, 1):
            original = known[: mark.start()].rstrip(" ")
            if original and original not in names and len(names) < _MOST_NAMES:
                names.append(original)
    return names
