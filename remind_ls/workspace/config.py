"""Read the settings files, and read them again when they change. A bad value leaves the last good one."""

import json
import os
import threading
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from remind_ls.errors import RemindError, UsageError
from remind_ls.syntax.encoding import read_text
from remind_ls.workspace.patterns import Patterns, read_patterns
from remind_ls.workspace.seeds import Seeds, read_heats
from remind_ls.workspace.settings import DEFINITIONS, Scope, build_settings
from remind_ls.workspace.stamps import stamp_at

T = TypeVar("T")
_TRUST: tuple[Scope, ...] = ("editor", "workspace", "user")
_SECTIONS = {key[:at] for key in DEFINITIONS for at, letter in enumerate(key) if letter == "."}
_GUARDS = ("agents", "redaction")
_THRESHOLDS = ("temperature.hot_threshold", "temperature.cold_threshold")
_EDITOR = "the editor's settings"


class Config:
    def __init__(self, root: Path, home: Path) -> None:
        self._root = root
        self._user_file = home / "config.json"
        self._folder = root / ".remindb"
        self._stamps: list[str | None] | None = None
        self._layers: dict[str, dict[str, object]] = {}
        self._merged: dict[str, object] = {}
        self._editor: object = None
        self._doubts: list[str] = []
        self._overrides: dict[str, object] = {}
        self._lock = threading.Lock()
        self.settings = build_settings({})
        self.seeds = Seeds({})
        self.ignore: Patterns | None = None
        self.problems: list[str] = []
        self.doubts: list[str] = []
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

    def is_set(self, key: str) -> bool:
        return key in self._merged

    def is_overridden(self, key: str) -> bool:
        return key in self._overrides

    def overriding(self, key: str) -> object:
        return self._overrides[key]

    def is_users(self, key: str) -> bool:
        """Whether the value in force does not come from the workspace's own file."""
        return key not in self._layers.get("workspace", {}) or key in self._layers.get("user, here", {})

    def reload(self) -> bool:
        """Read whatever changed, and say whether anything did."""
        names = ("config.json", "temperatures.json", "pinned", "ignore")
        config, heats, pins, ignore = paths = [self._folder / name for name in names]
        with self._lock:
            stamps = [stamp_at(path, settled_only=False) for path in (self._user_file, *paths)]
            if stamps == self._stamps:
                return False
            self._stamps, self.problems = stamps, []
            self._read_settings(config)
            self.seeds = Seeds(
                self._attempt(heats, lambda: read_heats(read_json(heats)), self.seeds.heats),
                self._patterns(pins, self.seeds.pins),
            )
            self.ignore = self._patterns(ignore, self.ignore)
            return True

    def _read_settings(self, workspace_file: Path) -> None:
        self._doubts = []
        user = self._attempt(self._user_file, lambda: read_json(self._user_file), None)
        self._doubts += self.problems if user is None else ()
        if user is not None:
            by_root = user.pop("workspaces", {})
            if not isinstance(by_root, dict) or not all(isinstance(one, dict) for one in by_root.values()):
                self.problems.append(f"{self._user_file}: workspaces must map folders to their settings")
                self._doubts += self.problems[-1:]
                by_root = {}
            mine = [given for folder, given in by_root.items() if _names_folder(folder, self._root)]
            self._read_layer("user", self._user_file, user, "user")
            self._read_layer("user, here", self._user_file, mine[0] if mine else {}, "user")
        shared = self._attempt(workspace_file, lambda: read_json(workspace_file), None)
        if shared is not None:
            self._read_layer("workspace", workspace_file, shared, "workspace")
        else:
            self._doubts += self.problems[-1:]
        # Editors keep settings of their own in the same section.
        editor = self._editor if isinstance(self._editor, dict) else {}
        ours = {key: value for key, value in editor.items() if key.partition(".")[0] in _SECTIONS}
        self._read_layer("editor", _EDITOR, ours, "editor")

        merged: dict[str, Any] = {}
        for layer in ("user", "workspace", "user, here", "editor"):
            for key, value in self._layers.get(layer, {}).items():
                merged[key] = merged.get(key, ()) + value if DEFINITIONS[key].adds else value
        merged |= self._overrides
        heat = build_settings(merged).temperature
        if heat.hot_threshold <= heat.cold_threshold:
            self.problems.append(
                f"temperature.hot_threshold ({heat.hot_threshold}) must exceed "
                f"temperature.cold_threshold ({heat.cold_threshold})"
            )
            merged = {key: value for key, value in merged.items() if key not in _THRESHOLDS}
            merged |= {key: value for key, value in self._merged.items() if key in _THRESHOLDS}
        self._merged, self.settings, self.doubts = merged, build_settings(merged), self._doubts

    def _read_layer(self, layer: str, source: Path | str, document: dict[str, object], trust: Scope) -> None:
        previous, good = self._layers.get(layer, {}), {}
        for key, value in _flatten(document):
            definition, known = DEFINITIONS.get(key), len(self.problems)
            if definition is None:
                close = get_close_matches(key, DEFINITIONS, 1, 0.8)
                hint = f"; did you mean {close[0]}?" if close else ""
                problem = "must be an object" if key in _SECTIONS else f"is not a setting{hint}"
                self.problems.append(f"{source}: {key} {problem}")
            elif _TRUST.index(trust) < _TRUST.index(definition.scope):
                home = self._user_file if definition.scope == "user" else ".remindb/config.json"
                self.problems.append(f"{source}: {key} is ignored here; set it in {home}")
                continue
            elif value is not None:
                try:
                    good[key] = definition.read(value)
                except ValueError as error:
                    self.problems.append(f"{source}: {key} must be {error}, not {json.dumps(value)}")
                    if key in previous:
                        good[key] = previous[key]
            if trust != "editor" and get_close_matches(key.partition(".")[0], _GUARDS, 1, 0.8):
                self._doubts += self.problems[known:]
        self._layers[layer] = good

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


def read_json(path: Path) -> dict[str, object]:
    try:
        text = "\n".join(read_text(path.read_bytes()).lines)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    document = json.loads(text) if text.strip() else {}
    if not isinstance(document, dict):
        raise ValueError("it must hold a JSON object")
    return document


def _flatten(document: dict[str, object], prefix: str = "") -> Iterator[tuple[str, object]]:
    for name, value in document.items():
        key = prefix + name
        if isinstance(value, dict) and key not in DEFINITIONS and (key in _SECTIONS or not prefix):
            yield from _flatten(value, key + ".")
        elif key != "$schema" and not (key in _SECTIONS and value in (None, [])):  # Lua's empty table is [].
            yield key, value


def _names_folder(given: str, root: Path) -> bool:
    return "\0" not in given and Path(os.path.expanduser(given)).resolve() == root
