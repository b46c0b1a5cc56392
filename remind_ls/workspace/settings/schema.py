"""Every setting: its default, its values and who may set it. `docs/reference/settings.md` is made from this."""

from remind_ls.workspace.settings.sections.agents import Agents, Redaction, ServerSettings
from remind_ls.workspace.settings.sections.declaration import Section
from remind_ls.workspace.settings.sections.editor import Daily, Diagnostics, Display, Links, Monthly, Notes, Weekly
from remind_ls.workspace.settings.sections.episodes import EpisodeSettings
from remind_ls.workspace.settings.sections.formats import Formats
from remind_ls.workspace.settings.sections.models import Chat
from remind_ls.workspace.settings.sections.nodes import Budgets, Compile, Rescan, Temperature
from remind_ls.workspace.settings.sections.personal import Personal
from remind_ls.workspace.settings.sections.search import Search


class Settings(Section):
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
    weekly: Weekly
    monthly: Monthly
    display: Display
    diagnostics: Diagnostics


DEFINITIONS = dict(Settings.definitions())
