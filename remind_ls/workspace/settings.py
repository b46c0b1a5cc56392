"""Every setting: its default, the values it takes and who may set it. `docs/settings.md` is made from this."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple

from remind_ls.workspace import values

Scope = Literal["user", "workspace", "editor"]
"""The least trusted place that may set it. A cloned repository's settings are `workspace`."""


class Definition(NamedTuple):
    default: object
    read: values.Reader
    meaning: str
    scope: Scope


def _setting(default: object, read: values.Reader, meaning: str, scope: Scope = "workspace") -> Any:
    definition = Definition(default, read, meaning, scope)
    return field(default=None if default is None else read(default), metadata={"definition": definition})


def _severity(default: str, meaning: str) -> Any:
    return _setting(default, values.one_of("error", "warning", "information", "hint", "off"), meaning, "editor")


@dataclass(frozen=True)
class Budgets:
    search: int | None = _setting(None, values.count, "Tokens in a `search` reply.")
    fetch: int | None = _setting(None, values.count, "Tokens in a `fetch` reply.")
    fetch_batch: int | None = _setting(None, values.count, "Tokens in a `fetchBatch` reply.")
    related: int = _setting(1000, values.count, "Tokens in a `related` reply.")


@dataclass(frozen=True)
class Compile:
    max_file_size: int = _setting("20MB", values.size, "A larger note is skipped.")
    max_parallelism: int | None = _setting(None, values.count, "Parsing processes; else one for each core.")
    wall_clock_timeout: float | None = _setting(
        None, values.interval, "The `compile` command stops after this long. The next one carries on."
    )
    follow_symlinks: bool = _setting(False, values.boolean, "Follow links that lead out of the root.", "user")


@dataclass(frozen=True)
class Temperature:
    enabled: bool = _setting(True, values.boolean, "Off stops cooling, hints and notices. Reads still warm.")
    tick_interval: float = _setting("5m", values.interval, "How often a server moves the clock.")
    decay_rate: float = _setting(0.05, values.rate, "Heat is multiplied by exp(-rate × hours).")
    access_boost: float = _setting(0.15, values.fraction, "What one use adds.")
    hot_threshold: float = _setting(0.5, values.fraction, "Hot from here up. Must exceed `cold_threshold`.")
    cold_threshold: float = _setting(0.1, values.fraction, "Cold below this.")
    notify_threshold: float = _setting(0.1, values.fraction, "A cold node is announced once below this.")
    summarize_rebound: float = _setting(0.5, values.fraction, "Heat after `summarize` or `keepWarm`.")
    cold_notify_limit: int = _setting(50, values.count, "Nodes in one notice.")
    cold_notify_ttl: float = _setting("1h", values.duration, "Read for remindb's sake; notices do not repeat.")


@dataclass(frozen=True)
class Rescan:
    enabled: bool = _setting(True, values.boolean, "Also look for changes that the file watcher missed.")
    interval: float = _setting("30s", values.interval, "How often; less often where a scan is slow.")
    settle: float = _setting("500ms", values.duration, "The longest wait for a burst of changes to end.")


@dataclass(frozen=True)
class Search:
    recency_floor: float = _setting(0.5, values.fraction, "The least that the recency factor can be.")


@dataclass(frozen=True)
class Agents:
    folder: str = _setting("memory", values.folder_name, "Where `write` keeps new notes.", "user")


@dataclass(frozen=True)
class Diagnostics:
    cold_node: str = _severity("hint", "Text that has gone cold.")
    cold_min_tokens: int = _setting(200, values.count, "Smaller cold text is not marked.", "editor")
    cold_max_per_note: int = _setting(5, values.count, "Only the largest are marked.", "editor")


@dataclass(frozen=True)
class Settings:
    budgets: Budgets
    compile: Compile
    temperature: Temperature
    rescan: Rescan
    search: Search
    agents: Agents
    diagnostics: Diagnostics


_SECTIONS: dict[str, Any] = {section.name: section.type for section in fields(Settings)}
DEFINITIONS: dict[str, Definition] = {
    f"{name}.{one.name}": one.metadata["definition"] for name, section in _SECTIONS.items() for one in fields(section)
}


def build_settings(given: Mapping[str, object]) -> Settings:
    """Settings from values that have been read, by dotted key."""
    sections: dict[str, dict[str, object]] = {name: {} for name in _SECTIONS}
    for key, value in given.items():
        section, name = key.split(".")
        sections[section][name] = value
    return Settings(**{name: _SECTIONS[name](**chosen) for name, chosen in sections.items()})
