"""Settings for what an editor shows and writes."""

from typing import Any

from remind_ls.text.moment import locale_named
from remind_ls.workspace.settings import values
from remind_ls.workspace.settings.sections.declaration import Section, setting
from remind_ls.workspace.settings.sections.severities import Severities
from remind_ls.workspace.settings.sections.sites import SiteSetting, read_sites


def _wildcards(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(pattern, str) for pattern in value):
        raise ValueError("a list of patterns")
    return tuple(value)


def _locale(value: object) -> str:
    name = value if isinstance(value, str) else ""
    locale_named(name)
    return name


def _choice(meaning: str, *choices: str) -> Any:
    listed = ", ".join(f"`{choice}`" for choice in choices)
    return setting("auto", values.one_of("auto", *choices), f"{meaning} One of {listed}.")


class Diagnostics(Severities):
    cold_min_tokens: int = setting(200, values.count, "Smaller cold text is not marked.", "editor")
    cold_max_per_note: int = setting(5, values.count, "Only the largest are marked.", "editor")


class Links(Section):
    style: str = _choice("Which kind of link to write.", "wiki", "markdown")
    path: str = _choice("How to write a note's place.", "shortest", "relative", "absolute", "rooted")
    extension: str = _choice("Whether to write `.md`.", "always", "never")
    name: str = _choice(
        "What a wiki link calls a note: its file name, its title or that title's slug.", "file", "title", "slug"
    )
    ignore: tuple[str, ...] = setting(
        [], _wildcards, "Patterns with `*` and `?`. A link whose target, as it is written, fits one is never reported."
    )
    sites: tuple[SiteSetting, ...] = setting(
        [], read_sites, "Overrides [what is guessed](../sites.md#overriding-a-guess) about documentation sites."
    )


class Notes(Section):
    folder: str | None = setting(
        None, values.inner_path, "Where new notes go; else as Obsidian is set, or beside the link."
    )
    template: str | None = setting(None, values.inner_path, "The note that a new one starts from.")


class Daily(Section):
    folder: str | None = setting(None, values.inner_path, "Where daily notes go; else as Obsidian is set, or the root.")
    format: str | None = setting(
        None, values.text, "Their names, in Moment's tokens; else Obsidian's, or `YYYY-MM-DD`."
    )
    template: str | None = setting(None, values.inner_path, "The note that a daily one starts from; else Obsidian's.")
    locale: str | None = setting(
        None, _locale, "The language and the weeks of dates in names and templates, such as `de`; else the vault's."
    )


class Weekly(Section):
    folder: str | None = setting(None, values.inner_path, "Where weekly notes go; else as the vault is set.")
    format: str | None = setting(None, values.text, "Their names; else the vault's, or `gggg-[W]ww`.")
    template: str | None = setting(None, values.inner_path, "The note that they start from; else the vault's.")


class Monthly(Section):
    folder: str | None = setting(None, values.inner_path, "Where monthly notes go; else as the vault is set.")
    format: str | None = setting(None, values.text, "Their names; else the vault's, or `YYYY-MM`.")
    template: str | None = setting(None, values.inner_path, "The note that they start from; else the vault's.")


class Display(Section):
    code_lens: bool = setting(True, values.boolean, "Show backlinks, pins and revisions above the text.", "editor")
    temperature: bool = setting(False, values.boolean, "Show each block's temperature as an inlay hint.", "editor")
    tokens: bool = setting(False, values.boolean, "Show each block's tokens as an inlay hint.", "editor")
    embeds: bool = setting(False, values.boolean, "Show the start of embedded text as an inlay hint.", "editor")
    completions: int = setting(50, values.count, "The most items in a completion list.", "editor")
