"""Read the settings files, and read them again when they change. A bad value leaves the last good one."""

import json
import os
import threading
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from itertools import chain
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

from remind_ls.errors import RemindError, UsageError
from remind_ls.workspace.checkouts import in_main_checkout
from remind_ls.workspace.database.origin import former_places
from remind_ls.workspace.scan.stamps import stamp_at
from remind_ls.workspace.settings.files import (
    Document,
    conflict_copies,
    guards_in,
    is_being_saved,
    keep_copy,
    kept_copy_of,
    read_document,
    read_settings_file,
)
from remind_ls.workspace.settings.patterns import Patterns, read_patterns
from remind_ls.workspace.settings.schema import DEFINITIONS, Settings
from remind_ls.workspace.settings.sections.declaration import Scope
from remind_ls.workspace.settings.seeds import Seeds, read_heats

T = TypeVar("T")
_TRUST: tuple[Scope, ...] = ("editor", "workspace", "user")
_LAYERS = ("user", "main checkout", "workspace", "user, main checkout", "user, here", "editor")
"""Each outranks those before it."""
_SECTIONS = {key[:at] for key in DEFINITIONS for at, letter in enumerate(key) if letter == "."}
_GUARDS = ("agents", "redaction")
_THRESHOLDS = ("temperature.hot_threshold", "temperature.cold_threshold")
_COOLING = (*_THRESHOLDS, "temperature.notify_threshold", "temperature.decay_rate")
_EDITOR = "the editor's settings"


ProblemCode = Literal["unknown", "ignored", "invalid"]


class SettingProblem(NamedTuple):
    key: str
    code: ProblemCode
    message: str


class Config:
    def __init__(self, root: Path, home: Path) -> None:
        self.root, self.home = root, home
        self.user_file = home / "config.json"
        self.main_checkout: Path | None = None
        """In a linked worktree, the same folder of the main checkout, whose settings hold here too."""
        self._stamps: list[object] | None = None
        self._layers: dict[str, dict[str, object]] = {}
        self._merged: dict[str, object] = {}
        self._editor: object = None
        self._privacy_errors: list[str] = []
        self._overrides: dict[str, object] = {}
        self._lock = threading.Lock()
        self.settings = Settings({})
        self.seeds = Seeds({})
        self.ignore: Patterns | None = None
        self.last_ignore: Patterns | None = None
        """The same, but while the file is being saved it has the patterns from before."""
        self.named_roots: set[Path] = set()
        """The folders for which the user's own file has settings."""
        self.problems: list[str] = []
        self.setting_problems: list[SettingProblem] = []
        """Those of the problems that concern one setting."""
        self.privacy_errors: list[str] = []
        """The problems because of which a private note or a secret may not be known as one."""

    def set_editor_settings(self, given: object) -> None:
        with self._lock:
            self._editor, self._stamps = given, None

    def override(self, key: str, given: object) -> None:
        """Set a value above every file, as a flag or an argument does."""
        try:
            value = DEFINITIONS[key].read(given)
        except ValueError as error:
            raise UsageError(f"{key} must be {error}, not {given!r}") from None
        with self._lock:
            self._overrides[key], self._stamps = value, None

    def fingerprint(self) -> str:
        """Differs once a file that was read has changed, also between processes."""
        return repr((self.root, self._stamps))

    def is_set(self, key: str) -> bool:
        return key in self._merged

    @property
    def sets_temperatures(self) -> bool:
        """Whether somebody has chosen starting heats, a threshold or a rate, and so means cold to go by those."""
        return bool(self.seeds.heats) or any(map(self.is_set, _COOLING))

    def is_overridden(self, key: str) -> bool:
        return key in self._overrides

    def overriding(self, key: str) -> object:
        return self._overrides[key]

    def is_users(self, key: str) -> bool:
        """Whether the value in force does not come from the workspace's own file."""
        holding = {name for name, layer in self._layers.items() if key in layer}
        return not holding & {"main checkout", "workspace"} or bool(holding & {"user, main checkout", "user, here"})

    def reload(self) -> bool:
        """Read whatever changed, and say whether anything did."""
        with self._lock:
            self.main_checkout = in_main_checkout(self.root)
            shared = {"workspace": self.root / ".remindb" / "config.json"}
            if self.main_checkout:
                shared["main checkout"] = self.main_checkout / ".remindb" / "config.json"
            heats, pins, ignore = map(self._nearest, ("temperatures.json", "pinned", "ignore"))
            copies = {file: conflict_copies(file) for file in (self.user_file, *shared.values())}
            files = (*copies, heats, pins, ignore, *chain.from_iterable(copies.values()))
            stamps: list[object] = [self.main_checkout, *(stamp_at(path, settled_only=False) for path in files)]
            stamps += map(is_being_saved, (*copies, ignore))
            if stamps == self._stamps:
                return False
            self._stamps = stamps
            self.problems = []
            self.setting_problems = []
            self._read_settings(shared, copies)
            self.seeds = Seeds(
                self._attempt(heats, lambda: read_heats(read_json(heats)), self.seeds.heats),
                self._patterns(pins, self.seeds.pins),
            )
            self.ignore = self.last_ignore = self._patterns(ignore, self.ignore)
            if is_being_saved(ignore):
                self.last_ignore = self._patterns(kept_copy_of(ignore, self.home), None)
            elif self.ignore:
                keep_copy(ignore, self.ignore.lines, self.home)
            return True

    def _nearest(self, name: str) -> Path:
        """A file of `.remindb/`. A worktree that lacks it has the main checkout's."""
        own = self.root / ".remindb" / name
        return self.main_checkout / ".remindb" / name if self.main_checkout and not os.path.exists(own) else own

    def _read_settings(self, shared: dict[str, Path], copies: dict[Path, list[Path]]) -> None:
        self._privacy_errors = []
        self._layers = {name: layer for name, layer in self._layers.items() if name in _LAYERS}
        user = self._document(self.user_file, "user")
        if user is not None:
            self.named_roots = set()
            self._read_users_layers("user", self.user_file, user)
        for layer, file in shared.items():
            document = self._document(file, layer)
            if document is not None:
                self._read_layer(layer, file, document, "workspace")
            for copy in copies[file]:
                self._read_layer(str(copy), copy, self._guards_of_copy(copy), "workspace")
        for copy in copies[self.user_file]:
            self._read_users_layers(str(copy), copy, self._guards_of_copy(copy))
        # Editors keep settings of their own in the same section.
        editor = self._editor if isinstance(self._editor, dict) else {}
        ours = {key: value for key, value in editor.items() if key.partition(".")[0] in _SECTIONS}
        self._read_layer("editor", _EDITOR, ours, "editor")

        merged: dict[str, Any] = {}
        for layer in dict.fromkeys((*_LAYERS, *self._layers)):
            for key, value in self._layers.get(layer, {}).items():
                merged[key] = merged.get(key, ()) + value if DEFINITIONS[key].adds else value
        merged |= self._overrides
        heat = Settings(merged).temperature
        if heat.hot_threshold <= heat.cold_threshold:
            self.problems.append(
                f"temperature.hot_threshold ({heat.hot_threshold}) must exceed "
                f"temperature.cold_threshold ({heat.cold_threshold})"
            )
            merged = {key: value for key, value in merged.items() if key not in _THRESHOLDS}
            merged |= {key: value for key, value in self._merged.items() if key in _THRESHOLDS}
        self._merged = merged
        self.settings = Settings(merged)
        self.privacy_errors = self._privacy_errors

    def _document(self, path: Path, layer: str) -> Document | None:
        """None if what was last read from the file stands."""
        if layer in self._layers and not self.privacy_errors and is_being_saved(path):
            return None
        found = self._attempt(path, lambda: read_settings_file(path, self.home), None)
        if found is None:
            self._privacy_errors += self.problems[-1:]
            return None
        if found.remark:
            self.problems.append(found.remark)
        return found.document

    def _guards_of_copy(self, copy: Path) -> Document:
        document = self._attempt(copy, lambda: read_json(copy), None)
        if document is None:
            self._privacy_errors += self.problems[-1:]
            return {}
        guards = guards_in(document)
        if guards:
            self.problems.append(
                f"{copy} is a copy of config.json, and what it keeps from agents stays hidden; merge and delete it"
            )
        return guards

    def _read_users_layers(self, layer: str, source: Path, document: Document) -> None:
        by_root = document.pop("workspaces", {})
        if not isinstance(by_root, dict) or not all(isinstance(section, dict) for section in by_root.values()):
            self.problems.append(f"{source}: workspaces must map folders to their settings")
            self._privacy_errors += self.problems[-1:]
            by_root = {}
        named = {folder_named(name): given for name, given in reversed(by_root.items()) if "\0" not in name}
        self.named_roots = self.named_roots | named.keys()
        self._read_layer(layer, source, document, "user")
        for place, root in (("main checkout", self.main_checkout), ("here", self.root)):
            self._read_layer(f"{layer}, {place}", source, self._section_for(root, named), "user")

    def _section_for(self, root: Path | None, named: dict[Path, Document]) -> Document:
        """What the user's file sets for a folder. If that was moved, the file may still have its old path."""
        if root is None or not named:
            return {}
        for place in (root, *reversed(former_places(root, self.home))):
            if place in named:
                return named[place]
        return {}

    def _read_layer(self, layer: str, source: Path | str, document: dict[str, object], trust: Scope) -> None:
        previous, good = self._layers.get(layer, {}), {}
        for key, value in _flatten(document):
            definition = DEFINITIONS.get(key)
            known = len(self.problems)
            if definition is None:
                close = get_close_matches(key, DEFINITIONS, 1, 0.8)
                hint = f"; did you mean {close[0]}?" if close else ""
                if key in _SECTIONS:
                    self._report(source, key, "invalid", "must be an object")
                else:
                    self._report(source, key, "unknown", f"is not a setting{hint}")
            elif _TRUST.index(trust) < _TRUST.index(definition.scope):
                home = self.user_file if definition.scope == "user" else ".remindb/config.json"
                self._report(source, key, "ignored", f"is ignored here; set it in {home}")
                continue
            elif value is not None:
                try:
                    good[key] = definition.read(value)
                except ValueError as error:
                    self._report(source, key, "invalid", f"must be {error}, not {json.dumps(value)}")
                    if key in previous:
                        good[key] = previous[key]
            if trust != "editor" and get_close_matches(key.partition(".")[0], _GUARDS, 1, 0.8):
                self._privacy_errors += self.problems[known:]
        self._layers[layer] = good

    def _report(self, source: Path | str, key: str, code: ProblemCode, complaint: str) -> None:
        message = f"{source}: {key} {complaint}"
        self.problems.append(message)
        self.setting_problems.append(SettingProblem(key, code, message))

    def _patterns(self, path: Path, last_good: Patterns | None) -> Patterns | None:
        patterns = self._attempt(path, lambda: read_patterns(path), last_good)
        self.problems += [f"{path}:{line}: not a valid pattern" for line in (patterns.bad_lines if patterns else ())]
        return patterns

    def _attempt(self, path: Path, read: Callable[[], T], otherwise: T) -> T:
        try:
            return read()
        except json.JSONDecodeError as error:
            self.problems.append(f"{path}:{error.lineno}: not valid JSON: {error.msg}")
        except (OSError, ValueError, RecursionError, RemindError) as error:
            self.problems.append(f"{path}: {getattr(error, 'strerror', None) or error}")
        return otherwise


def read_json(path: Path) -> Document:
    return read_document(path) or {}


def _flatten(document: dict[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in document.items():
        key = prefix + name
        if isinstance(value, dict) and key not in DEFINITIONS and (key in _SECTIONS or not prefix):
            yield from _flatten(value, key + ".")
        elif key != "$schema" and not (key in _SECTIONS and value in (None, [])):  # Lua's empty table is [].
            yield key, value


def folder_named(given: str) -> Path:
    """The folder that a key of `workspaces` stands for."""
    return Path(os.path.expanduser(given)).resolve()
