"""Keep a repository's memory and its shared copy in a work tree in step.

Whatever we write goes to the repository first. A note that is *out* is then copied to the work tree to be committed.
Git may replace that copy by an older one or remove it, which must change nothing. A teammate or the user may edit it,
which must be taken in. To tell the two apart, each version that has passed between them is on record, as the hashes of
its lines. Having such a record, or a copy, is what makes a note out.
"""

import errno
import filecmp
import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from xxhash import xxh64_hexdigest

from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.syntax.markdown.private_flag import says_private
from remind_ls.text.diff import hunks, merge
from remind_ls.text.encoding import read_text
from remind_ls.workspace import git
from remind_ls.workspace.files import safe_write
from remind_ls.workspace.files.safe_write import FileChangedError
from remind_ls.workspace.memory.conflicted import holds_conflict, is_conflicted
from remind_ls.workspace.memory.lock import writing_memory
from remind_ls.workspace.memory.mount import Mount

_LARGEST_MERGE = 16 * 2**20
_COMMIT = "commit"
_EMPTY_LINE = "-"

_Version = list[str]
"""The hash of each line, without its line end, which git may convert."""


@contextmanager
def changing(mount: Mount, *paths: str) -> Iterator[None]:
    """Have a change to these files or folders made in the repository, and then copy it to the work tree."""
    covered = [path for path in paths if mount.in_work_tree and mount.covers(path)]
    shared_before = [file for path in covered for file in files_under(mount.shared_copy(path), path)]
    for file in shared_before:
        take_in(mount, file)
    yield
    # The change stands. A copy that cannot be written now is written by the next change, or by `share`.
    with suppress(OSError, FileChangedError):
        for file in shared_before:
            if not os.path.lexists(mount.in_repository(file)):
                _remove_copy(mount, file)
        for path in covered:
            export(mount, path)


def is_out(mount: Mount, file: str) -> bool:
    copy = mount.shared_copy(file)
    return _log_of(mount, file).exists() or (copy is not None and os.path.lexists(copy))


def let_out(mount: Mount, file: str) -> None:
    log = _log_of(mount, file)
    log.parent.mkdir(parents=True, exist_ok=True)
    log.touch()


def keep_in(mount: Mount, file: str) -> None:
    """For a file that has no copy in the work tree."""
    _log_of(mount, file).unlink(missing_ok=True)


def follow_move(mount: Mount, old: str, new: str) -> None:
    """Before a move: what is out stays so under its new name, and so does a note of the work tree that moves in."""
    if mount.in_work_tree and mount.covers(new):
        for file in {file for place in _places_of(mount, old) for file in files_under(place, old)}:
            if not mount.covers(file) or is_out(mount, file):
                let_out(mount, new + file.removeprefix(old))


def is_private(data: bytes) -> bool:
    return says_private(str(read_text(data)))


def withdraw_private(mount: Mount) -> list[str]:
    """Take private notes out of the work tree. Returns those that stay, because git tracks them."""
    tracked = []
    for file in files_under(mount.shared_copy(mount.name), mount.name):
        copy = mount.shared_copy(file)
        if copy and file.endswith(NOTE_SUFFIX) and is_private(mount.locate(file).read_bytes()):
            if git.tracks(mount.root.path, file):
                tracked.append(file)
            else:
                withdraw(mount, file)
    return tracked


def withdraw(mount: Mount, file: str) -> None:
    """Have a file in the repository only."""
    take_in(mount, file)
    with suppress(FileNotFoundError):
        _remove_copy(mount, file)
    keep_in(mount, file)


def export(mount: Mount, path: str) -> None:
    """Copy the repository's files at or under a path to the work tree, if they are out and not private."""
    for file in files_under(mount.in_repository(path), path):
        copy = mount.shared_copy(file)
        if copy is None or not is_out(mount, file) or is_conflicted(copy):
            continue
        old = copy.read_bytes() if copy.is_file() else None
        if old is not None:
            take_in(mount, file)
        data = mount.in_repository(file).read_bytes()
        record = _VersionLog(mount, file)
        if data != old and (old is None or _version_of(old) in record.versions) and not is_private(data):
            record.add(_version_of(data))
            put(copy, old, data)


def take_in_edits(mount: Mount, paths: Iterable[str] | None) -> list[str]:
    """Before a scan of these paths, or of all: merge what others did to shared copies. Returns the problems."""
    if not (mount.in_work_tree and mount.has_source):
        return []
    problems = []
    for path in filter(mount.covers, [mount.name] if paths is None else paths):
        for file in files_under(mount.in_repository(path), path):
            try:
                if _differ(mount.root.path / file, mount.in_repository(file)):
                    take_in(mount, file)
            except (FileNotFoundError, FileChangedError):
                continue  # It is being changed just now, and the next scan sees the outcome.
            except OSError as error:
                problems.append(f"the shared copy of {file} was not read: {error.strerror}")
    return problems


def take_in(mount: Mount, file: str, *, may_be_edit: bool = True) -> None:
    """See to it that the repository's file has all that is new in the work tree's.

    Only what `may_be_edit` of the repository's file can take lines out of that.
    """
    assert mount.source is not None
    copy = mount.shared_copy(file)
    kept = mount.in_repository(file)
    if copy is None or not copy.is_file():
        return
    if kept.exists() and copy.stat().st_size > _LARGEST_MERGE:
        raise OSError(errno.EFBIG, "it is too large to be merged")
    theirs = copy.read_bytes()
    version = _version_of(theirs)
    if (mount.is_shared or kept.exists()) and holds_conflict(theirs):
        return
    if kept.exists() and version in _VersionLog(mount, file).versions:
        return
    with writing_memory(mount.source):
        record = _VersionLog(mount, file)
        if not kept.exists():
            record.add_commit(git.head(mount.root.path))
            put(kept, None, theirs)
        elif version not in record.versions and not git.was_ever(mount.root.path, file, record.commit):
            ours = kept.read_bytes()
            if b"\0" in ours + theirs and ours != theirs:
                raise OSError(errno.EEXIST, "the repository has another file of that name")
            base = _base_of(mount, file, version, record) if may_be_edit else None
            put(kept, ours, _merged(base, ours, theirs))
        record.add(version)


class _VersionLog:
    """The versions of one file that have been in a work tree, a line for each."""

    def __init__(self, mount: Mount, file: str) -> None:
        self._path = _log_of(mount, file)
        self.versions: list[_Version] = []
        self.commit = ""
        """For a file that came from a work tree, what was checked out. Its versions up to there are not news."""
        with suppress(FileNotFoundError):
            for words in map(str.split, self._path.read_text("ascii", "replace").splitlines()):
                if words[:1] == [_COMMIT]:
                    self.commit = words[-1]
                elif words:
                    self.versions.append(words)

    def add(self, version: _Version) -> None:
        if version not in self.versions:
            self.versions.append(version)
            self._append(" ".join(version))

    def add_commit(self, commit: str) -> None:
        if commit:
            self._append(f"{_COMMIT} {commit}")

    def _append(self, line: str) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with open(self._path, "a", encoding="ascii") as file:
            file.write(f"\n{line}\n")  # The first line end closes a line that a crash cut short.


def _log_of(mount: Mount, file: str) -> Path:
    assert mount.source is not None
    return mount.source.with_name("shared-versions") / xxh64_hexdigest(os.fsencode(file.partition("/")[2]))


def _places_of(mount: Mount, path: str) -> list[Path | None]:
    return [mount.in_repository(path), mount.shared_copy(path)] if mount.covers(path) else [mount.root.path / path]


def _base_of(mount: Mount, file: str, theirs: _Version, record: _VersionLog) -> _Version | None:
    """The recorded version of which theirs is an edit. None if the two files only have their name in common."""
    for version in map(_version_of, git.unmerged_versions(mount.root.path, file)):
        if version in record.versions:  # Somebody has resolved a conflict between this and a teammate's.
            return version
    past = map(_version_of, git.past_versions(mount.root.path, file))
    staged = next(past, None)
    if staged is None or staged in record.versions:  # Git brought nothing new, so it was edited where it lies.
        return min(record.versions, key=lambda version: _distance(version, theirs), default=None)
    # What we copied and nobody committed may have been stashed. Their file lacks it, but they did not remove it.
    for version in past:
        if version in record.versions:
            return version
    return None


def _merged(base: _Version | None, ours: bytes, theirs: bytes) -> bytes:
    """With no base, or where both changed the same lines, the lines of both stay."""
    our_version = _version_of(ours)
    their_version = _version_of(theirs)
    merged = merge(base, our_version, their_version) if base else None
    if merged is None:
        merged = _union(our_version, their_version)
    lines = dict(zip(their_version + our_version, _lines_of(theirs) + _lines_of(ours), strict=True))
    line_end = b"\r\n" if b"\r\n" in ours else b"\n"
    return line_end.join(lines.get(key, b"") for key in merged)


def _union(ours: _Version, theirs: _Version) -> _Version:
    merged: _Version = []
    done = 0
    for hunk in hunks(ours, theirs):
        merged += ours[done : hunk.end]
        added = theirs[hunk.new_start : hunk.new_end]
        if added and hunk.end > hunk.start:
            merged.append(_EMPTY_LINE)  # Or two entries would run into one paragraph.
        merged += added
        done = hunk.end
    return merged + ours[done:]


def _distance(old: _Version, new: _Version) -> int:
    return sum(hunk.end - hunk.start + hunk.new_end - hunk.new_start for hunk in hunks(old, new))


def _lines_of(data: bytes) -> list[bytes]:
    return data.replace(b"\r\n", b"\n").split(b"\n")


def _version_of(data: bytes) -> _Version:
    return [xxh64_hexdigest(line)[:12] if line else _EMPTY_LINE for line in _lines_of(data)]


def _differ(copy: Path, kept: Path) -> bool:
    return copy.is_file() and not filecmp.cmp(copy, kept, shallow=False)  # It remembers by size and time.


def put(location: Path, before: bytes | None, after: bytes) -> None:
    if before is None:
        safe_write.create(location, after, None)
    elif before != after:
        old_file = safe_write.replace(location, before, after)
        if old_file:
            old_file.close()
    safe_write.sync_folders([location])


def _remove_copy(mount: Mount, file: str) -> None:
    copy = mount.shared_copy(file)
    if copy and _version_of(copy.read_bytes()) in _VersionLog(mount, file).versions:
        copy.unlink()


def files_under(location: Path | None, path: str) -> list[str]:
    """The workspace's paths of the plain files at a location or below it. Dot files are no part of the memory."""
    if location is None or location.name.startswith(".") or not os.path.lexists(location):
        return []
    mode = location.lstat().st_mode
    if stat.S_ISDIR(mode):
        return [file for name in os.listdir(location) for file in files_under(location / name, f"{path}/{name}")]
    return [path] if stat.S_ISREG(mode) else []
