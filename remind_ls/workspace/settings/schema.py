"""Every setting: its default, the values it takes and who may set it. `docs/settings.md` is made from this."""

from collections.abc import Mapping
from dataclasses import dataclass

from remind_ls.workspace.settings.sections.agents import Agents, Redaction, ServerSettings
from remind_ls.workspace.settings.sections.declaration import build, definitions_in
from remind_ls.workspace.settings.sections.editor import Daily, Diagnostics, Display, Links, Notes
from remind_ls.workspace.settings.sections.episodes import EpisodeSettings
from remind_ls.workspace.settings.sections.formats import Formats
from remind_ls.workspace.settings.sections.models import Chat
from remind_ls.workspace.settings.sections.nodes import Budgets, Compile, Rescan, Temperature
from remind_ls.workspace.settings.sections.personal import Personal
from remind_ls.workspace.settings.sections.search import Search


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
    server: ServerSettings
    episodes: EpisodeSettings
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
