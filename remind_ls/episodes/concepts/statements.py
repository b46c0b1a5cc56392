"""What a concept says on the strength of its sources: their words, and where they disagree."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

from remind_ls.english.claims import disagree
from remind_ls.english.cues import condition_in, exceptions_in
from remind_ls.english.gist import Gist
from remind_ls.episodes.concepts.drafts import ConceptDraft, item
from remind_ls.syntax.memory_notes.quotes import to_line

CONTRADICTED, SUPERSEDED = "Contradicts earlier", "Superseded"
_LABELS = {
    "fact": "Fact",
    "decision": "Decision",
    "spec": "Spec",
    "preference": "Preference",
    "plan": "Plan",
    "outcome": "Outcome",
    "task": "Done",
    "observation": "",
    "meta": "",
    "question": "Question",
}
_RESULTS = {"success": "Worked", "failure": "Failed", "partial": "Partly worked"}
_MOST_CITATIONS = 5
_RULES = ("fact", "decision", "spec", "preference")


class _Statement(NamedTuple):
    label: str
    text: str
    successor_id: str
    """The episode that contradicts or supersedes it, if one does."""


def statement_lines(
    draft: ConceptDraft, gists: Sequence[Gist], cite: Callable[[str], str], gone: set[str]
) -> list[str]:
    """The list items in which a concept quotes and cites its sources. `gists` are the oldest first.

    Where a model has written the summary, only facts are quoted. What is outdated is indented under its successor.
    """
    by_hand = {cited: line.text for line in draft.theirs() for cited in line.cited}
    gists = [
        gist
        for gist in gists
        if gist.id not in by_hand or (gist.kind == "fact" and gist.quote(()) not in by_hand[gist.id])
    ]
    quoted = [gist for gist in gists if gist.kind == "fact" or not (draft.authored and draft.summary)]
    successors = contradicted(quoted, gone)
    sources: dict[_Statement, list[Gist]] = {}
    for gist in quoted:
        text = gist.quote(draft.topic)
        if gist.speaker and f"@{gist.speaker}" not in draft.topic:
            text = f"{gist.speaker}: {text}"
        statement = _Statement(_label(gist, successors, gone), text, successors.get(gist.id, ""))
        sources.setdefault(statement, []).append(gist)

    statement_of = {gist.id: statement for statement, group in sources.items() for gist in group}
    outer: list[_Statement] = []
    under: dict[_Statement, list[_Statement]] = {}
    for statement in sorted(sources, key=lambda statement: list(_LABELS).index(sources[statement][0].kind)):
        successor = statement_of.get(statement.successor_id)
        if successor and not successor.successor_id:
            under.setdefault(successor, []).append(statement)
        else:
            outer.append(statement)

    lines, cited = [], set()
    for top in outer:
        for statement in (top, *reversed(under.get(top, []))):
            shown = [gist.id for gist in sources[statement][-_MOST_CITATIONS:]]
            indent = "" if statement is top else "  "
            lines.append(indent + item(statement.label, statement.text, *map(cite, shown)))
            cited.update(shown)
    others = [cite(gist.id) for gist in gists if gist.id not in cited]
    if others:
        lines.append(item("Sources", "", *others))
    return lines


def _label(gist: Gist, successors: dict[str, str], gone: set[str]) -> str:
    if is_superseded(gist, gone):
        return SUPERSEDED
    if gist.id in successors:
        return CONTRADICTED
    return _RESULTS.get(gist.outcome.result if gist.outcome else "", _LABELS[gist.kind])


def is_superseded(gist: Gist, gone: set[str]) -> bool:
    """`gone` has the ids of the successors that no longer exist, and so supersede nothing."""
    successor = gist.entry.metadata.get("superseded_by")
    return isinstance(successor, str) and successor not in gone


def contradicted(gists: Sequence[Gist], gone: set[str]) -> dict[str, str]:
    """For each episode that a later one disagrees with or supersedes, the id of the latest such one."""
    older = {gist.id: str(gist.entry.metadata["superseded_by"]) for gist in gists if is_superseded(gist, gone)}
    latest: dict[frozenset[str], list[Gist]] = {}
    for gist in reversed(gists):
        if gist.claim and gist.id not in older:
            later = latest.setdefault(gist.claim.about, [])
            for newer in later:
                if _conflict(gist, newer):
                    older[gist.id] = newer.id
                    break
            else:
                if not any(newer.entry.content == gist.entry.content for newer in later):
                    later.append(gist)
    return older


def derive(draft: ConceptDraft, gists: Sequence[Gist], gone: set[str]) -> None:
    """Set what follows from the sources of a concept that no model wrote."""
    rules = [gist.text for gist in gists if gist.kind in _RULES and not is_superseded(gist, gone)]
    conditions = Counter(condition_in(gist.text) for gist in gists)
    # A condition of one statement is not one of the whole concept.
    shared = next(iter(conditions)) if rules and len(conditions) == 1 else ""
    draft.conditions = "" if "condition" in draft.fixed else shared
    exceptions = []
    for text in rules:
        for exception, rule in exceptions_in(text):
            if len(gists) == 1:
                exceptions.append(exception)
            elif rule:  # Among several statements, an exception must say what it is one to.
                exceptions.append(f"{exception} ({rule})")
    draft.exceptions = [] if "exception" in draft.fixed else list(dict.fromkeys(exceptions))[:5]
    if "confidence" not in draft.fixed and gists:
        older = contradicted(gists, gone)
        is_disputed = any(gist.id in older and not is_superseded(gist, gone) for gist in gists)
        doubt = 0.15 if is_disputed else 0
        support = 1 - 0.4 * 0.8 ** (len(gists) - len(older))
        draft.confidence = round(fmean(gist.entry.confidence for gist in gists) * (support - doubt), 2)


def relation_line(label: str, name: str, title: str, strength: float, context: str) -> str:
    shown = re.sub(r"[\[\]|`<>%$^]", "", title) or name
    link = f"[[{name}|{' '.join(shown.split())}]] ({round(strength, 2):g})"
    return f"- **{label.replace('_', ' ').capitalize()}:** {link}{f': {to_line(context)}' if context else ''}"


def _conflict(first: Gist, second: Gist) -> bool:
    """`The limit is 5` about one thing does not contradict `The limit is 9` about another."""
    assert first.claim and second.claim
    ours = _things_named(first)
    theirs = _things_named(second)
    unnamed = not any(part in first.claim.about for key in first.names for part in key.split())
    return disagree(first.claim, second.claim) and not (ours and theirs and unnamed and ours.isdisjoint(theirs))


def _things_named(gist: Gist) -> set[str]:
    """The entities that were given for it, but for its value, as in `The database is Postgres`."""
    assert gist.claim
    given = gist.entities if gist.entry.given_entities else []
    return {named.id for named in given if named.name.lower() not in gist.claim.value}
