# Written by scripts/generate.py. Do not edit.
"""The severity of each rule in `notes/diagnostics/rules.py`, which this layer cannot import."""

from remind_ls.workspace.settings import values
from remind_ls.workspace.settings.sections.declaration import Section, setting

_SEVERITY = values.one_of("error", "warning", "information", "hint", "off")


class Severities(Section):
    unwritten_note: str = setting("information", _SEVERITY, "A wiki link to a note that is not written yet.", "editor")
    missing_note: str = setting(
        "warning", _SEVERITY, "A markdown link to a note, or to a site's route or label, that does not exist.", "editor"
    )
    missing_attachment: str = setting("warning", _SEVERITY, "A link to any other file that does not exist.", "editor")
    missing_heading: str = setting(
        "warning", _SEVERITY, "The note exists, but the heading does not, or a browser would not find it.", "editor"
    )
    missing_block: str = setting("warning", _SEVERITY, "The note exists, but the `^id` does not.", "editor")
    missing_line: str = setting(
        "warning", _SEVERITY, "A link such as `app.py#L90` that is past the file's end.", "editor"
    )
    missing_page: str = setting(
        "warning", _SEVERITY, "With `check`: an entry of a site's navigation that names no page.", "editor"
    )
    empty_link: str = setting("warning", _SEVERITY, "A `[text]()` with no destination.", "editor")
    missing_footnote: str = setting("warning", _SEVERITY, "A `[^note]` with no definition.", "editor")
    missing_label: str = setting("warning", _SEVERITY, "A `[text][label]` with no definition.", "editor")
    ambiguous_name: str = setting(
        "hint", _SEVERITY, "Several files fit a name, and none is at the root or beside the note.", "editor"
    )
    wrong_case: str = setting("warning", _SEVERITY, "A markdown link that works only where case is ignored.", "editor")
    indirect_path: str = setting(
        "warning", _SEVERITY, "A markdown link found only by searching. Not in an Obsidian vault.", "editor"
    )
    duplicate_block_id: str = setting("warning", _SEVERITY, "A `^id` that the note has already.", "editor")
    duplicate_label: str = setting(
        "information", _SEVERITY, "A label or footnote that is defined again, differently.", "editor"
    )
    unused_definition: str = setting("hint", _SEVERITY, "A label or footnote that nothing uses.", "editor")
    broken_heading: str = setting(
        "warning", _SEVERITY, "A no-break space after `#`, which makes it no heading.", "editor"
    )
    private_flag: str = setting(
        "warning",
        _SEVERITY,
        "A `private: true` that is misplaced, mistyped or oddly written. It still counts.",
        "editor",
    )
    private_origin: str = setting(
        "information", _SEVERITY, "A note that is private as it was moved or copied from a private one.", "editor"
    )
    orphan: str = setting(
        "information", _SEVERITY, "With `check --orphans`: a note with no link to or from another.", "editor"
    )
    stale_note: str = setting(
        "information", _SEVERITY, "With `check --stale`: a linked file changed in git after the note.", "editor"
    )
    changed_code: str = setting(
        "information", _SEVERITY, "An episode about a file or symbol that has changed or gone since.", "editor"
    )
    damaged_record: str = setting(
        "warning", _SEVERITY, "A record of a change to a shared episode that can no longer be read.", "editor"
    )
    malformed_file: str = setting(
        "hint", _SEVERITY, "With `check`: an HTML or data file that is not valid in its format.", "editor"
    )
    cold_node: str = setting("hint", _SEVERITY, "Text that has gone cold.", "editor")
