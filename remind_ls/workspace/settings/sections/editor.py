"""Settings for what an editor shows and writes."""

from typing import Any

from remind_ls.workspace.settings import values
from remind_ls.workspace.settings.sections.declaration import Section, setting


def _severity(default: str, meaning: str) -> Any:
    return setting(default, values.one_of("error", "warning", "information", "hint", "off"), meaning, "editor")


def _choice(meaning: str, *choices: str) -> Any:
    listed = ", ".join(f"`{choice}`" for choice in choices)
    return setting("auto", values.one_of("auto", *choices), f"{meaning} One of {listed}.")


class Diagnostics(Section):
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
    private_flag: str = _severity(
        "warning", "A `private: true` that is misplaced or misspelled. It counts all the same."
    )
    private_origin: str = _severity(
        "information", "A note that is private as it was moved or copied from a private one."
    )
    orphan: str = _severity("information", "With `check --orphans`: a note with no link to or from another.")
    stale_note: str = _severity("information", "With `check --stale`: a linked file changed in git after the note.")
    cold_node: str = _severity("hint", "Text that has gone cold.")
    cold_min_tokens: int = setting(200, values.count, "Smaller cold text is not marked.", "editor")
    cold_max_per_note: int = setting(5, values.count, "Only the largest are marked.", "editor")


class Links(Section):
    style: str = _choice("Which kind of link to write.", "wiki", "markdown")
    path: str = _choice("How to write a note's place.", "shortest", "relative", "absolute", "rooted")
    extension: str = _choice("Whether to write `.md`.", "always", "never")
    name: str = _choice(
        "What a wiki link calls a note: its file name, its title or that title's slug.", "file", "title", "slug"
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


class Display(Section):
    code_lens: bool = setting(True, values.boolean, "Show backlinks, pins and revisions above the text.", "editor")
    temperature: bool = setting(False, values.boolean, "Show each node's temperature as an inlay hint.", "editor")
    tokens: bool = setting(False, values.boolean, "Show each node's tokens as an inlay hint.", "editor")
    embeds: bool = setting(False, values.boolean, "Show the start of embedded text as an inlay hint.", "editor")
    completions: int = setting(50, values.count, "The most items in a completion list.", "editor")
