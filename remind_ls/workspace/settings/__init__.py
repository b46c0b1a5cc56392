"""Every setting: its default, the values it takes and who may set it. `docs/settings.md` is made from this."""

from collections.abc import Mapping
from dataclasses import dataclass

from remind_ls.workspace.settings.defining import Scope, build, definitions_in
from remind_ls.workspace.settings.editing import Daily, Diagnostics, Display, Links, Notes
from remind_ls.workspace.settings.episodes import Episodes
from remind_ls.workspace.settings.formats import Formats
from remind_ls.workspace.settings.models import Chat
from remind_ls.workspace.settings.nodes import Budgets, Compile, Rescan, Temperature
from remind_ls.workspace.settings.personal import Personal
from remind_ls.workspace.settings.search import Search
from remind_ls.workspace.settings.serving import Agents, Redaction, Server

__all__ = ["DEFINITIONS", "Scope", "Settings", "Temperature", "build_settings"]


@dataclass(frozen=True)
class Settings:
    budgets: Budgets
    compile: Compile
    formats: Formats
    temperature: Temperature
    rescan: Rescan
    search: Search
    agents: Agents
    redaction: Redaction
    server: Server
    episodes: Episodes
    memory: Personal
    llm: Chat
    links: Links
    notes: Notes
    daily: Daily
    display: Display
    diagnostics: Diagnostics


DEFINITIONS = dict(definitions_in(Settings))


def build_settings(given: Mapping[str, object]) -> Settings:
    """Settings from values that have been read, by dotted key."""
    settings: Settings = build(Settings, given)
    return settings
