"""List the files that belong to a workspace."""

import os
import stat
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from remind_ls.errors import RemindError
from remind_ls.syntax.file_formats import NOTE_SUFFIX, derived_format, is_note
from remind_ls.text.lines import well_formed
from remind_ls.workspace import git
from remind_ls.workspace.checkouts import work_tree
from remind_ls.workspace.dialects.markers import MARKER_NAMES
from remind_ls.workspace.dialects.site_files import is_plain_path
from remind_ls.workspace.files.letter_case import is_spelled_so
from remind_ls.workspace.listener import ScanProblem
from remind_ls.workspace.locations import Root
from remind_ls.workspace.memory.conflicted import is_conflicted
from remind_ls.workspace.memory.markers import MEMORY_MARKER
from remind_ls.workspace.memory.mount import Mount
from remind_ls.workspace.scan.build_folders import ALWAYS_GENERATED, is_build_folder
from remind_ls.workspace.scan.format_filter import FormatFilter
from remind_ls.workspace.scan.stamps import ONLINE_ONLY, UNSETTLED, stamp_at, stamp_of
from remind_ls.workspace.settings.patterns import Patterns, read_patterns
from remind_ls.workspace.settings.sections.formats import Formats

IGNORE_FILES = (".gitignore", ".ignore")
SHOWN_DOT_FOLDERS = (".github", ".gitlab")
"""These hold documents for contributors. Only their notes are listed."""
_RULE_SOURCES = (".git", *IGNORE_FILES)
"""What in a folder brings ignore rules. Each outranks those before it."""


class _IgnoreFile(NamedTuple):
    patterns: Patterns
    folder: str
    """Where its patterns count from."""
    way_down: str = ""
    """For a file above the root, the path from its folder down to the root."""
    is_gits_own: bool = False
    """Whether it lies outside the workspace's files, as git's excludes do. Then it hides no file that git tracks."""


_Entry = os.DirEntry[str] | Path
_Rules = tuple[_IgnoreFile, ...]
"""The ignore files in force. The first outranks the others."""


@dataclass
class Listing:
    files: dict[str, str] = field(default_factory=dict)
    """Each file's stamp, by path. Only those that are compiled have one."""
    declined: dict[str, str] = field(default_factory=dict)
    """The HTML and data files that are not compiled, each with the reason."""
    folders: list[str] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    """Folders that could not be listed. What is known of their files stands."""
    problems: list[ScanProblem] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    """All that decided which files were listed. When it differs, a new file may only have come into view."""
    aliases: dict[str, str] = field(default_factory=dict)
    """For each note that is a symlink, the file in the workspace that it stands for."""
    markers: set[str] = field(default_factory=set)
    """The files and folders that may show a site or a note-taking tool."""
    kept: set[str] = field(default_factory=set)

    def compiles(self, path: str) -> bool:
        return is_note(path) or path in self.kept or (path not in self.declined and derived_format(path) is not None)


class Scanner:
    """One look at the disk. A folder is written as its path with a final slash, and the root as ''."""

    def __init__(
        self, mount: Mount, ignore: Patterns | None, *, follow_symlinks: bool, formats: Formats | None = None
    ) -> None:
        self._chooser = FormatFilter(mount, formats or Formats())
        self._mount = mount
        self._root = mount.root
        self._ignore = ignore
        self._follow_symlinks = follow_symlinks
        self._rules: dict[str, _Rules | None] = {}
        self._unignored_rules: dict[str, _Rules | None] = {}
        self._followed: set[str] = set()
        self._listing = Listing()

    def everything(self) -> Listing:
        git.forget_ignore_rules()
        self._walk("", self._rules_above())
        own = (self._root.shallow, self._follow_symlinks, self._ignore and self._ignore.lines, SHOWN_DOT_FOLDERS)
        self._listing.rules = sorted([*self._listing.rules, *self._listing.unreadable, repr(own)])
        return self._listing

    def only(self, paths: Iterable[str]) -> Listing:
        """What is at these paths, and inside those that are folders."""
        for path in paths:
            folder, _, name = path.rpartition("/")
            folder += "/" if folder else ""
            rules = self._rules_in(folder)
            if rules is None:
                continue
            location = self._mount.locate(path)
            if is_spelled_so(location):
                inner = self._visit(folder, name, location, rules)
                if inner is not None:
                    self._walk(path + "/", inner)
            elif os.path.lexists(location.with_name(f".{name}.icloud")):
                self._list_online_only(path)
        return self._listing

    def add_kept(self, paths: Iterable[str]) -> None:
        """List these files to be compiled, even in a hidden folder, unless they are ignored."""
        other = Scanner(self._mount, self._ignore, follow_symlinks=False)  # The rules that it reads are not ours.
        for path in paths:
            self._listing.rules.append(f"kept {path}")
            stamp = stamp_at(self._root.path / path)
            is_wanted = path in self._listing.files or (is_hidden(path) and not other.ignores(path))
            if is_wanted and stamp is not None and is_plain_path(self._root.path, path):
                self._listing.files[path] = stamp
                self._listing.kept.add(path)
                self._listing.declined.pop(path, None)

    def ignores(self, path: str) -> bool:
        """Whether an ignore file covers a path, which need not exist. The rules that it reads join the listing's."""
        rules = self._unignored(path[: path.rfind("/") + 1])
        return rules is None or self._ignored(path, rules)

    def _unignored(self, folder: str) -> _Rules | None:
        """The rules in a folder, hidden or not, or None if it is ignored."""
        rules: _Rules | None = None
        for inner in accumulate((part + "/" for part in folder.split("/")[:-1]), initial=""):
            if inner not in self._unignored_rules:
                outer = rules if inner else self._rules_above()
                is_open = outer is not None and not (inner and self._ignored(inner, outer))
                self._unignored_rules[inner] = self._add_rules(inner, outer or (), _RULE_SOURCES) if is_open else None
            rules = self._unignored_rules[inner]
        return rules

    def would_list(self, path: str, *, is_folder: bool) -> bool:
        """Whether something put at this path would be part of the workspace."""
        *folders, name = path.split("/")
        if is_folder:
            folders.append(name)
        if is_hidden(path + "/" if is_folder else path) or (folders and self._root.shallow):
            return False
        folder = ""
        rules = self._add_rules("", self._rules_above(), _RULE_SOURCES)
        for part in folders:
            if self._is_generated(folder, part):
                return False
            folder += part + "/"
            if self._is_memory(folder):
                rules = ()
            if self._ignored(folder, rules):
                return False
            rules = self._add_rules(folder, rules, _RULE_SOURCES)
        return is_folder or not self._ignored(path, rules)

    def _walk(self, start: str, outer: _Rules) -> None:
        pending = [(start, outer)]
        while pending:
            folder, rules = pending.pop()
            try:
                entries = self._entries_of(folder)
            except OSError as error:
                if not folder or not isinstance(error, FileNotFoundError):
                    self._listing.unreadable.append(folder)
                    problem = ScanProblem(folder or str(self._root.path), str(error.strerror), "was not read")
                    self._listing.problems.append(problem)
                continue
            self._listing.folders.append(folder)
            self._listing.markers.update(folder + name for name in MARKER_NAMES if name in entries)
            rules = self._add_rules(folder, rules, [name for name in _RULE_SOURCES if name in entries])
            for name, entry in self._list_ordinary_notes(folder, entries, rules):
                if name.endswith(".icloud") and name.startswith(".") and name[1:-7] not in entries:
                    if not self._ignored(folder + name[1:-7], rules):
                        self._list_online_only(folder + name[1:-7])
                elif (inner := self._visit(folder, name, entry, rules)) is not None:
                    pending.append((f"{folder}{name}/", inner))

    def _list_ordinary_notes(self, folder: str, entries: dict[str, _Entry], rules: _Rules) -> list[tuple[str, _Entry]]:
        """Returns the other entries. `_visit` would list these too, but its questions cost as much as the `stat`."""
        files, others = self._listing.files, []
        has_rules = bool(rules or self._ignore)
        for name, entry in entries.items():
            if name.endswith(NOTE_SUFFIX) and name[0] != "." and name.isascii() and isinstance(entry, os.DirEntry):
                try:
                    if entry.is_file(follow_symlinks=False):
                        if not (has_rules and self._ignored(folder + name, rules)):
                            files[folder + name] = stamp_of(entry.stat())
                        continue
                except OSError:
                    pass
            others.append((name, entry))
        return others

    def _entries_of(self, folder: str) -> dict[str, _Entry]:
        mount = self._mount
        entries: dict[str, _Entry] = {}
        for layer in mount.layers(folder):
            is_shared_copy = mount.covers(folder) and layer != mount.in_repository(folder)
            with os.scandir(layer) as found:
                listed = {entry.name: entry for entry in found if not (is_shared_copy and entry.is_symlink())}
            conflicted = {name: entries[name] for name in listed.keys() & entries if is_conflicted(Path(entries[name]))}
            entries |= listed | conflicted
        if not folder and mount.source is not None:
            entries[mount.name] = mount.locate(mount.name)
            if not mount.layers(mount.name):
                del entries[mount.name]
        return entries

    def _is_memory(self, folder: str) -> bool:
        """Whether it is our memory folder, or that of a workspace inside this one."""
        if folder == self._mount.name + "/":
            return self._mount.is_memory(self._mount.name)
        return os.path.exists(self._root.path / folder / MEMORY_MARKER)

    def _visit(self, folder: str, name: str, entry: _Entry, rules: _Rules) -> _Rules | None:
        """List a file, or return the rules with which to enter a folder."""
        path = folder + name
        if name.startswith(".") and path not in SHOWN_DOT_FOLDERS:
            return None
        try:
            is_folder = entry.is_dir()
            if path.startswith(".") and is_hidden(path + "/" if is_folder else path):
                return None
            if is_folder and (self._root.shallow or self._is_generated(folder, name)):
                return None
            if is_folder and not folder and self._is_memory(path + "/"):
                rules = ()  # The memory folder keeps itself out of git, not out of the index.
            if self._ignored(path + "/" if is_folder else path, rules):
                return None
            if well_formed(name) != name:
                if is_folder or is_note(name):
                    self._listing.problems.append(ScanProblem(well_formed(path), "its name is not UTF-8"))
                return None
            if entry.is_symlink() and not self._may_follow(path, is_folder):
                return None
            if is_folder:
                return rules
            if is_note(name):
                if stat.S_ISREG((status := entry.stat()).st_mode):
                    self._listing.files[path] = stamp_of(status)
            elif derived_format(name):
                self._list_other_format(path, entry)
            else:
                self._listing.files[path] = ""
        except FileNotFoundError:
            pass
        except OSError:
            if is_note(name) or derived_format(name):
                self._listing.files[path] = UNSETTLED  # Reading it will say what is wrong.
        return None

    def _list_other_format(self, path: str, entry: _Entry) -> None:
        stamp = ""
        objection = self._chooser.objection_to_path(path)
        if not objection:
            status = entry.stat()
            stamp = stamp_of(status)
            is_file = stat.S_ISREG(status.st_mode)
            objection = self._chooser.objection_to_file(path, status) if is_file else "it is not a regular file"
        self._listing.files[path] = "" if objection else stamp
        if objection:
            self._listing.declined[path] = objection

    def _list_online_only(self, path: str) -> None:
        self._listing.files[path] = ONLINE_ONLY
        if derived_format(path) and (objection := self._chooser.objection_to_path(path)):
            self._listing.declined[path] = objection

    def _may_follow(self, path: str, is_folder: bool) -> bool:
        real = Path(os.path.realpath(self._mount.locate(path)))
        target = self._whole_mount().relative(real)
        if target is not None:
            if is_folder or not (is_note(path) or derived_format(path)):
                return not is_folder  # A folder is indexed once, under its own name.
            if not self._follow_symlinks and not self._is_in_view(target):
                self._listing.problems.append(
                    ScanProblem(path, "it links to a hidden or ignored file, and compile.follow_symlinks is off")
                )
                return False
            self._listing.aliases[path] = target
            return True
        if not self._follow_symlinks:
            # A cloned repository must not be able to pull the user's other files into the index.
            if is_folder or is_note(path):
                self._listing.problems.append(
                    ScanProblem(path, "it links out of the root, and compile.follow_symlinks is off")
                )
            return False
        if is_folder and (str(real) in self._followed or self._root.path.is_relative_to(real)):
            return False
        self._followed.add(str(real))
        return True

    def _is_in_view(self, path: str) -> bool:
        """Asked of another scanner, since the rules that it reads on the way are not part of this listing."""
        return Scanner(self._whole_mount(), self._ignore, follow_symlinks=False).would_list(path, is_folder=False)

    def _whole_mount(self) -> Mount:
        """With the folders of a shallow root too."""
        return replace(self._mount, root=Root(self._root.path))

    def _is_generated(self, folder: str, name: str) -> bool:
        if name in ALWAYS_GENERATED:
            return True
        if not is_build_folder(self._root.path, folder, name):
            return False
        is_asked_for = self._ignore is not None and self._ignore.verdict(f"{folder}{name}/") is False
        return not is_asked_for

    def _ignored(self, path: str, rules: _Rules) -> bool:
        if self._ignore and (verdict := self._ignore.verdict(path)) is not None:
            return verdict
        rule = _rule_that_ignores(path, rules) if rules else None
        if rule is None or not rule.is_gits_own:
            return rule is not None
        top = work_tree(self._root.path / rule.folder)
        if top is None:
            return True
        from_top = (self._root.path / path).relative_to(top).as_posix() + ("/" if path.endswith("/") else "")
        return from_top not in git.tracked_but_ignored(top)

    def _add_rules(self, folder: str, rules: _Rules, names: Iterable[str]) -> _Rules:
        location = self._mount.locate(folder)
        for name in names:
            for patterns in self._read_rules(location, [name]):
                if not self._is_memory(folder):
                    rules = (_IgnoreFile(patterns, folder, is_gits_own=name == ".git"), *rules)
                    self._listing.rules.append(repr((folder, patterns.lines)))
        return rules

    def _rules_above(self) -> _Rules:
        """Those of the git repository that the root lies in.

        Where they ignore the root itself, that repository has no say in it, as with notes kept beside some code.
        """
        root = self._root.path
        top = work_tree(self._root.path)
        rules: _Rules = ()
        if top is None or top == root or Path(os.path.expanduser("~")).resolve().is_relative_to(top):
            return rules
        steps = root.relative_to(top).parts
        for depth in range(len(steps)):
            way_down = "/".join(steps[depth:]) + "/"
            for patterns in self._read_rules(top.joinpath(*steps[:depth]), _RULE_SOURCES):
                rules = (_IgnoreFile(patterns, "", way_down, is_gits_own=True), *rules)
        if _rule_that_ignores("", rules):
            return ()
        self._listing.rules += [repr((rule.way_down, rule.patterns.lines)) for rule in rules]
        return rules

    def _read_rules(self, folder: Path, names: Iterable[str]) -> Iterator[Patterns]:
        files: list[Path] = []
        for name in names:
            if name != ".git":
                files.append(folder / name)
            elif os.path.lexists(folder / name):
                files += git.exclude_files(folder)
        for file in files:
            try:
                patterns = read_patterns(file)
            except RemindError as error:
                path = self._root.relative(file) or str(file)
                self._listing.problems.append(ScanProblem(path, str(error), "was not read"))
                continue
            if patterns and not patterns.is_empty:
                yield patterns

    def _rules_in(self, folder: str) -> _Rules | None:
        """The rules for a folder's entries, or None if the folder is not part of the workspace."""
        if folder not in self._rules:
            outer: _Rules | None = None if folder else self._rules_above()
            if folder:
                parent, _, name = folder[:-1].rpartition("/")
                parent += "/" if parent else ""
                outer = self._rules_in(parent)
                location = self._mount.locate(folder)
                is_open = outer is not None and os.path.isdir(location)
                outer = self._visit(parent, name, location, outer or ()) if is_open else None
            self._rules[folder] = None if outer is None else self._add_rules(folder, outer, _RULE_SOURCES)
        return self._rules[folder]


def is_hidden(path: str) -> bool:
    """Whether a dot keeps a file, or a folder with its final slash, out of the workspace."""
    first, slash, rest = path.partition("/")
    if slash and first in SHOWN_DOT_FOLDERS:
        return "/." in f"/{rest}" or not (path.endswith("/") or is_note(path))
    return "/." in f"/{path}"


def _rule_that_ignores(path: str, rules: _Rules) -> _IgnoreFile | None:
    for rule in rules:
        verdict = rule.patterns.verdict(rule.way_down + path[len(rule.folder) :])
        if verdict is not None:
            return rule if verdict else None
    return None
