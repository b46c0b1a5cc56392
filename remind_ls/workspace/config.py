"""Read the settings files, and read them again when they change. A bad value leaves the last good one."""

import json
import os
import threading
from collections.abc import Callable, Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import TypeVar

from remind_ls.errors import RemindError
from remind_ls.syntax.encoding import read_text
from remind_ls.workspace.patterns import Patterns, read_patterns
from remind_ls.workspace.seeds import Seeds, read_heats
from remind_ls.workspace.settings import DEFINITIONS, Scope, build_settings
from remind_ls.workspace.stamps import stamp_at

T = TypeVar("T")
_TRUST: tuple[Scope, ...] = ("editor", "workspace", "user")
_SECTIONS = {key.partition(".")[0] for key in DEFINITIONS}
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
        self._lock = threading.Lock()
        self.settings = build_settings({})
        self.seeds = Seeds({})
        self.ignore: Patterns | None = None
        self.problems: list[str] = []

    def set_editor_settings(self, given: object) -> None:
        with self._lock:
            self._editor, self._stamps = given, None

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
        user = self._attempt(self._user_file, lambda: read_json(self._user_file), None)
        if user is not None:
            by_root = user.pop("workspaces", {})
            if not isinstance(by_root, dict) or not all(isinstance(one, dict) for one in by_root.values()):
                self.problems.append(f"{self._user_file}: workspaces must map folders to their settings")
                by_root = {}
            mine = [given for folder, given in by_root.items() if _names_folder(folder, self._root)]
            self._read_layer("user", self._user_file, user, "user")
            self._read_layer("user, here", self._user_file, mine[0] if mine else {}, "user")
        shared = self._attempt(workspace_file, lambda: read_json(workspace_file), None)
        if shared is not None:
            self._read_layer("workspace", workspace_file, shared, "workspace")
        # Editors keep settings of their own in the same section.
        editor = self._editor if isinstance(self._editor, dict) else {}
        ours = {key: value for key, value in editor.items() if key.partition(".")[0] in _SECTIONS}
        self._read_layer("editor", _EDITOR, ours, "editor")

        merged: dict[str, object] = {}
        for layer in ("user", "workspace", "user, here", "editor"):
            merged |= self._layers.get(layer, {})
        heat = build_settings(merged).temperature
        if heat.hot_threshold <= heat.cold_threshold:
            self.problems.append(
                f"temperature.hot_threshold ({heat.hot_threshold}) must exceed "
                f"temperature.cold_threshold ({heat.cold_threshold})"
            )
            merged = {key: value for key, value in merged.items() if key not in _THRESHOLDS}
            merged |= {key: value for key, value in self._merged.items() if key in _THRESHOLDS}
        self._merged, self.settings = merged, build_settings(merged)

    def _read_layer(self, layer: str, source: Path | str, document: dict[str, object], trust: Scope) -> None:
        previous, good = self._layers.get(layer, {}), {}
        for key, value in _flatten(document):
            definition = DEFINITIONS.get(key)
            if definition is None:
                close = get_close_matches(key, DEFINITIONS, 1, 0.8)
                hint = f"; did you mean {close[0]}?" if close else ""
                problem = "must be an object" if key in _SECTIONS else f"is not a setting{hint}"
                self.problems.append(f"{source}: {key} {problem}")
            elif _TRUST.index(trust) < _TRUST.index(definition.scope):
                home = self._user_file if definition.scope == "user" else ".remindb/config.json"
                self.problems.append(f"{source}: {key} is ignored here; set it in {home}")
            elif value is not None:
                try:
                    good[key] = definition.read(value)
                except ValueError as error:
                    self.problems.append(f"{source}: {key} must be {error}, not {json.dumps(value)}")
                    if key in previous:
                        good[key] = previous[key]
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


def _flatten(document: dict[str, object]) -> Iterator[tuple[str, object]]:
    for key, value in document.items():
        if isinstance(value, dict):
            yield from ((f"{key}.{name}", inner) for name, inner in value.items())
        elif key != "$schema" and not (key in _SECTIONS and value in (None, [])):  # Lua's empty table is [].
            yield key, value


def _names_folder(given: str, root: Path) -> bool:
    return "\0" not in given and Path(os.path.expanduser(given)).resolve() == root
