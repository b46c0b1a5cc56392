"""The names that sync tools and file managers give to a copy of a file or a folder."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice, product

_CONFLICT = r"(?:conflict|konflikt|conflit|conflitto|конфликт|競合|冲突|衝突|충돌)"
_SURE_MARKS = (
    # Dropbox, Nextcloud, Obsidian Sync, Seafile, pCloud and Proton Drive. An owner's name may hold brackets itself.
    rf" ?[(\[](?=.*{_CONFLICT})(?=.*(?:\d{{4}}|conflicted|(?:case|sync) conflict)|conflict[)\]]).*[)\]](?: \(?\d+\)?)?",
    r"\.sync-conflict-.*",  # Syncthing
    r"_conflict-.*\d",  # ownCloud
    r"_[^_]+_\w{3}-\d+-\d+-\d{4}_\w*conflict(?:_\d+)?",  # Synology Drive
    r"\.conflict(?:ed)?(?:[._-]?\d.*)?",  # Resilio, rclone and others
    r"[ _-](?:conflicted(?:[ _-]copy)?(?:[ _-]\d.*)?|conflict[ _-]\d{4}-?\d\d.*)",
    r"[._](?:LOCAL|REMOTE|BASE|BACKUP)[._]\d+",  # git mergetool
)
_COPY = (
    r"(?:copy|kopie|copie|c[oó]pia|kopi[ao]?|kopya|másolat|копи[яа]|копія|副本|拷贝|拷貝|複製|の?コピー|복?사본"
    r"|bak|backup)"
)
_DEVICE = (
    r"(?:macbook|imac|mac[ -]?(?:mini|studio|pro)|mbp|iphone|ipad|laptop|desktop|pc|surface|thinkpad|xps|latitude"
    r"|(?:zen|elite|chrome)book)"
)
_LIKELY_MARKS = (
    rf" ?\((?=[^()]*(?:[\d@]|{_COPY}|{_CONFLICT}))[^()]*\)",  # Google Drive, Box, and Dropbox in any language
    r" \d{1,2}",  # iCloud
    rf"(?:[ ._-]+|(?=[^ -~])){_COPY}(?:[ _-]?\d+)?",  # Finder and Explorer
    # OneDrive adds the computer's name. A short word in capitals is more often `FAQ` or `API`.
    r"-(?-i:[A-Z](?![A-Z]{0,3}\Z)[A-Z0-9]{2,}(?:-[A-Z0-9]+)*)",
    rf"-(?:[\w'\u2019]+[ -]){{0,2}}{_DEVICE}(?![a-z])[\w -]*",
)
_COPY_OF = rf"(?i){_COPY} (?:\(\d+\) )?(?:(?:of|von|van|de|di|af|av) |(?<=копия ))"  # Google Drive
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
    # Some tools put their mark after the ending, and then repeat the ending.
    choices.append([stem + suffix, *(name.removesuffix(suffix) + suffix for name in _unmarked(stem, marks)[1:])])
    # The first combination is the path itself.
    return ["/".join(parts) for parts in islice(product(*choices), 1, _MOST_NAMES)]


def shorter_names(path: str) -> Iterator[str]:
    """Each path that is this one without the last or the first words of one name.

    A tool can add anything to the name of a copy, such as a computer's name. Only the text can confirm such a guess.
    """
    stem, suffix = posixpath.splitext(path)
    for separator in re.finditer(r"(?<=[^/ ._-])[ ._(\[-]+(?=[^/])", stem):
        name_start = stem.rfind("/", 0, separator.start()) + 1
        _, slash, below = stem[separator.end() :].partition("/")
        yield stem[: separator.start()] + slash + below + suffix
        yield stem[:name_start] + stem[separator.end() :] + suffix


@lru_cache(maxsize=4096)
def _unmarked(name: str, marks: tuple[str, ...]) -> list[str]:
    """The name, and then all that it becomes as marks are taken off its end. A copy can be copied again."""
    any_mark = re.compile(rf"(?i)(?=[ (\[._の副拷-])(?=(?:{'|'.join(marks)})\Z)")
    names = [name]
    prefix = re.match(_COPY_OF, name) if marks != _SURE_MARKS else None
    if prefix and name[prefix.end() :]:
        names.append(name[prefix.end() :])
    for known in names:
        for mark in any_mark.finditer(known, 1):
            original = known[: mark.start()].rstrip(" ")
            if original and original not in names and len(names) < _MOST_NAMES:
                names.append(original)
    return names
