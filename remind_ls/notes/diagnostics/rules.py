"""Every diagnostic. To add one, write its finder, give it a row here and run `scripts/generate.py`.

That writes its severity setting, its entry in VS Code's settings and its row in the manual.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from remind_ls.notes.diagnostics import cold, drift, fixes, link_problems, note_problems, records
from remind_ls.notes.diagnostics.fixes import Fix
from remind_ls.notes.diagnostics.problems import CheckedFile, Diagnostic, Problem
from remind_ls.notes.diagnostics.silence import Silence

Severity = Literal["error", "warning", "information", "hint"]
Occasion = Literal["editor", "check", "unparsed", "menu"]
"""What a rule is run on: a note in an editor, or under `check` a note, a file that does not parse, or a menu."""


class Rule(NamedTuple):
    code: str
    default_severity: Severity
    meaning: str
    """For the manual and the setting."""
    finder: Callable[[CheckedFile], Iterable[Problem]]
    fixes: Sequence[Fix] = ()
    occasions: Sequence[Occasion] = ("editor", "check")
    reads_only_text: bool = False
    """Its finder looks at nothing but the note, so what it finds holds until the next edit."""

    @property
    def setting(self) -> str:
        """The name of its severity in the settings' section `diagnostics`."""
        return self.code.replace("-", "_")

    def problems_in(self, file: CheckedFile) -> Iterable[Problem]:
        if not self.reads_only_text:
            return self.finder(file)
        if self.code not in file.text.problems:
            file.text.problems[self.code] = list(self.finder(file))
        return file.text.problems[self.code]


RULES = (
    Rule(
        "unwritten-note",
        "information",
        "A wiki link to a note that is not written yet.",
        link_problems.unwritten_notes,
        [fixes.CREATE_NOTE, fixes.SIMILAR_FILES],
    ),
    Rule(
        "missing-note",
        "warning",
        "A markdown link to a note, or to a site's route or label, that does not exist.",
        link_problems.missing_notes,
        [fixes.CREATE_NOTE, fixes.SIMILAR_FILES],
    ),
    Rule(
        "missing-attachment",
        "warning",
        "A link to any other file that does not exist.",
        link_problems.missing_attachments,
        [fixes.SIMILAR_FILES],
    ),
    Rule(
        "missing-heading",
        "warning",
        "The note exists, but the heading does not, or a browser would not find it.",
        link_problems.missing_headings,
        [fixes.EXACT_ANCHOR, fixes.SIMILAR_PLACES, fixes.ADD_HEADING],
    ),
    Rule(
        "missing-block",
        "warning",
        "The note exists, but the `^id` does not.",
        link_problems.missing_blocks,
        [fixes.SIMILAR_PLACES],
    ),
    Rule(
        "missing-line",
        "warning",
        "A link such as `app.py#L90` that is past the file's end.",
        link_problems.missing_lines,
    ),
    Rule(
        "missing-page",
        "warning",
        "With `check`: an entry of a site's navigation that names no page.",
        link_problems.missing_pages,
        occasions=["menu"],
    ),
    Rule("empty-link", "warning", "A `[text]()` with no destination.", link_problems.empty_links),
    Rule(
        "missing-footnote",
        "warning",
        "A `[^note]` with no definition.",
        link_problems.missing_footnotes,
        [fixes.SIMILAR_LABELS, fixes.DEFINE_LABEL],
    ),
    Rule(
        "missing-label",
        "warning",
        "A `[text][label]` with no definition.",
        link_problems.missing_labels,
        [fixes.SIMILAR_LABELS, fixes.DEFINE_LABEL],
    ),
    Rule(
        "ambiguous-name",
        "hint",
        "Several files fit a name, and none is at the root or beside the note.",
        link_problems.ambiguous_names,
        [fixes.CHOOSE_FILE],
    ),
    Rule(
        "wrong-case",
        "warning",
        "A markdown link that works only where case is ignored.",
        link_problems.paths_in_wrong_case,
        [fixes.SPELL_OUT_PATH],
    ),
    Rule(
        "indirect-path",
        "warning",
        "A markdown link found only by searching. Not in an Obsidian vault.",
        link_problems.indirect_paths,
        [fixes.SPELL_OUT_PATH],
    ),
    Rule(
        "duplicate-block-id",
        "warning",
        "A `^id` that the note has already.",
        note_problems.duplicate_block_ids,
        [fixes.NEW_BLOCK_ID],
        reads_only_text=True,
    ),
    Rule(
        "duplicate-label",
        "information",
        "A label or footnote that is defined again, differently.",
        link_problems.duplicate_labels,
        reads_only_text=True,
    ),
    Rule("unused-definition", "hint", "A label or footnote that nothing uses.", link_problems.unused_definitions),
    Rule(
        "broken-heading",
        "warning",
        "A no-break space after `#`, which makes it no heading.",
        note_problems.broken_headings,
        [fixes.ORDINARY_SPACE],
        reads_only_text=True,
    ),
    Rule(
        "private-flag",
        "warning",
        "A `private: true` that is misplaced, mistyped or oddly written. It still counts.",
        note_problems.improper_private_flags,
    ),
    Rule(
        "private-origin",
        "information",
        "A note that is private as it was moved or copied from a private one.",
        note_problems.inherited_privacy,
    ),
    Rule(
        "orphan",
        "information",
        "With `check --orphans`: a note with no link to or from another.",
        note_problems.orphans,
        occasions=["check"],
    ),
    Rule(
        "stale-note",
        "information",
        "With `check --stale`: a linked file changed in git after the note.",
        note_problems.stale_links,
        occasions=["check"],
    ),
    Rule(
        "changed-code",
        "information",
        "An episode about a file or symbol that has changed or gone since.",
        drift.changed_code,
    ),
    Rule(
        "damaged-record",
        "warning",
        "A record of a change to a shared episode that can no longer be read.",
        records.damaged_records,
    ),
    # A template, or JSON with comments, is malformed to us and no reason for a check to fail.
    Rule(
        "malformed-file",
        "hint",
        "With `check`: an HTML or data file that is not valid in its format.",
        note_problems.syntax_errors,
        occasions=["unparsed"],
    ),
    Rule("cold-node", "hint", "Text that has gone cold.", cold.cold_nodes, occasions=["editor"]),
)
RULE_BY_CODE = {rule.code: rule for rule in RULES}


def rules_for(occasion: Occasion) -> list[Rule]:
    return [rule for rule in RULES if occasion in rule.occasions]


def diagnose(file: CheckedFile, rules: Iterable[Rule]) -> list[Diagnostic]:
    """What these rules find in a file, in the order of its text. A rule that is switched off is not run."""
    severities = file.view.workspace.settings.diagnostics
    found = []
    for rule in rules:
        severity = getattr(severities, rule.setting)
        if severity == "off":
            continue
        for problem in rule.problems_in(file):
            # A link that starts above the wanted lines may reach into them, and `file.links` has seen to that.
            if file.lines is None or problem.link or problem.span.start.line in file.lines:
                found.append(Diagnostic(rule.code, severity, problem))
    if found:
        silence = Silence(file)
        found = [diagnostic for diagnostic in found if not silence.covers(diagnostic.code, diagnostic.problem)]
    return sorted(found, key=lambda diagnostic: (diagnostic.problem.span, diagnostic.code))
