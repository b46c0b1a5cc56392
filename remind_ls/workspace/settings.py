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


def _choice(meaning: str, *choices: str) -> Any:
    listed = ", ".join(f"`{choice}`" for choice in choices)
    return _setting("auto", values.one_of("auto", *choices), f"{meaning} One of {listed}.")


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
    unwritten_note: str = _severity("information", "A wiki link to a note that is not written yet.")
    missing_note: str = _severity("warning", "A markdown link to a note that does not exist.")
    missing_attachment: str = _severity("warning", "A link to any other file that does not exist.")
    missing_heading: str = _severity("warning", "The note exists, but the heading does not.")
    missing_block: str = _severity("warning", "The note exists, but the `^id` does not.")
    missing_footnote: str = _severity("warning", "A `[^note]` with no definition.")
    missing_label: str = _severity("warning", "A `[text][label]` with no definition.")
    ambiguous_name: str = _severity("hint", "Several files fit a name, and none is at the root or beside the note.")
    wrong_case: str = _severity("warning", "A markdown link that works only where case is ignored.")
    indirect_path: str = _severity("warning", "A markdown link found only by searching. Not in an Obsidian vault.")
    duplicate_block_id: str = _severity("warning", "A `^id` that the note has already.")
    duplicate_label: str = _severity("information", "A label or footnote that is defined again, differently.")
    broken_heading: str = _severity("warning", "A no-break space after `#`, which makes it no heading.")
    orphan: str = _severity("information", "With `check --orphans`: a note with no link to or from another.")
    stale_note: str = _severity("information", "With `check --stale`: a linked file changed in git after the note.")
    cold_node: str = _severity("hint", "Text that has gone cold.")
    cold_min_tokens: int = _setting(200, values.count, "Smaller cold text is not marked.", "editor")
    cold_max_per_note: int = _setting(5, values.count, "Only the largest are marked.", "editor")


@dataclass(frozen=True)
class Links:
    style: str = _choice("Which kind of link to write.", "wiki", "markdown")
    path: str = _choice("How to write a note's place.", "shortest", "relative", "absolute", "rooted")
    extension: str = _choice("Whether to write `.md`.", "always", "never")
    name: str = _choice(
        "What a wiki link calls a note: its file name, its title or that title's slug.", "file", "title", "slug"
    )


@dataclass(frozen=True)
class Notes:
    folder: str | None = _setting(
        None, values.inner_path, "Where new notes go; else as Obsidian is set, or beside the link."
    )
    template: str | None = _setting(None, values.inner_path, "The note that a new one starts from.")


@dataclass(frozen=True)
class Daily:
    folder: str | None = _setting(
        None, values.inner_path, "Where daily notes go; else as Obsidian is set, or the root."
    )
    format: str | None = _setting(
        None, values.text, "Their names, in Moment's tokens; else Obsidian's, or `YYYY-MM-DD`."
    )
    template: str | None = _setting(None, values.inner_path, "The note that a daily one starts from; else Obsidian's.")


@dataclass(frozen=True)
class Display:
    code_lens: bool = _setting(True, values.boolean, "Show backlinks, pins and revisions above the text.", "editor")
    temperature: bool = _setting(False, values.boolean, "Show each node's temperature as an inlay hint.", "editor")
    tokens: bool = _setting(False, values.boolean, "Show each node's tokens as an inlay hint.", "editor")
    embeds: bool = _setting(False, values.boolean, "Show the start of embedded text as an inlay hint.", "editor")
    completions: int = _setting(50, values.count, "The most items in a completion list.", "editor")


@dataclass(frozen=True)
class Settings:
    budgets: Budgets
    compile: Compile
    temperature: Temperature
    rescan: Rescan
    search: Search
    agents: Agents
    links: Links
    notes: Notes
    daily: Daily
    display: Display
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
