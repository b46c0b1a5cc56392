"""What a concept says on the strength of its sources: their words, and where they disagree."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from statistics import fmean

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


def statement_lines(
    draft: ConceptDraft, gists: Sequence[Gist], cite: Callable[[str], str], gone: set[str]
) -> list[str]:
    """`gists` are the oldest first. Where a model has written the summary, only facts are quoted."""
    theirs = {cited: line.text for line in draft.theirs() for cited in line.cited}
    gists = [g for g in gists if g.id not in theirs or (g.kind == "fact" and g.quote(()) not in theirs[g.id])]
    quoted = [gist for gist in gists if gist.kind == "fact" or not (draft.authored and draft.summary)]
    older = contradicted(quoted, gone)
    same: dict[tuple[str, str, str], list[Gist]] = {}
    for gist in quoted:
        label = _RESULTS.get(gist.outcome.result if gist.outcome else "", _LABELS[gist.kind])
        label = SUPERSEDED if is_superseded(gist, gone) else CONTRADICTED if gist.id in older else label
        said = gist.quote(draft.topic)
        if gist.speaker and f"@{gist.speaker}" not in draft.topic:
            said = f"{gist.speaker}: {said}"
        same.setdefault((label, said, older.get(gist.id, "")), []).append(gist)

    homes = {gist.id: key for key, group in same.items() for gist in group}
    under: dict[tuple[str, str, str] | None, list[tuple[str, str, str]]] = {}
    for key in sorted(same, key=lambda key: list(_LABELS).index(same[key][0].kind)):
        home = homes.get(key[2])
        under.setdefault(home if home and not home[2] else None, []).append(key)
    lines, cited = [], set()
    for top in under.get(None, []):
        for key in (top, *under.get(top, [])[::-1]):
            shown = [gist.id for gist in same[key][-_MOST_CITATIONS:]]
            lines.append("  " * (key is not top) + item(key[0], key[1], *map(cite, shown)))
            cited.update(shown)
    others = [cite(gist.id) for gist in gists if gist.id not in cited]
    return lines + ([item("Sources", "", *others)] if others else [])


def is_superseded(gist: Gist, gone: set[str]) -> bool:
    successor = gist.entry.metadata.get("superseded_by")
    return isinstance(successor, str) and successor not in gone


def contradicted(gists: Sequence[Gist], gone: set[str]) -> dict[str, str]:
    """For each episode that a later one disagrees with or supersedes, the id of the latest such one."""
    older = {gist.id: str(gist.entry.metadata["superseded_by"]) for gist in gists if is_superseded(gist, gone)}
    latest: dict[frozenset[str], list[Gist]] = {}
    for gist in reversed(gists):
        if gist.claim and gist.id not in older:
            later = latest.setdefault(gist.claim.about, [])
            if newer := next((one for one in later if _conflict(gist, one)), None):
                older[gist.id] = newer.id
            elif not any(one.entry.content == gist.entry.content for one in later):
                later.append(gist)
    return older


def derive(draft: ConceptDraft, gists: Sequence[Gist], gone: set[str]) -> None:
    """Set what follows from the sources of a concept that no model wrote."""
    rules = [gist.text for gist in gists if gist.kind in _RULES and not is_superseded(gist, gone)]
    conditions = Counter(condition_in(gist.text) for gist in gists)
    # A condition of one statement is not one of the whole concept.
    shared = next(iter(conditions)) if rules and len(conditions) == 1 else ""
    draft.conditions = "" if "condition" in draft.fixed else shared
    # Among several statements, an exception must say what it is one to.
    found = (
        one if len(gists) == 1 else f"{one} ({rule})"
        for text in rules
        for one, rule in exceptions_in(text)
        if rule or len(gists) == 1
    )
    draft.exceptions = [] if "exception" in draft.fixed else list(dict.fromkeys(found))[:5]
    if "confidence" not in draft.fixed and gists:
        older = contradicted(gists, gone)
        doubt = 0.15 * any(gist.id in older and not is_superseded(gist, gone) for gist in gists)
        support = 1 - 0.4 * 0.8 ** (len(gists) - len(older))
        draft.confidence = round(fmean(gist.entry.confidence for gist in gists) * (support - doubt), 2)


def relation_line(label: str, name: str, title: str, strength: float, context: str) -> str:
    shown = re.sub(r"[\[\]|`<>%$^]", "", title) or name
    link = f"[[{name}|{' '.join(shown.split())}]] ({round(strength, 2):g})"
    return f"- **{label.replace('_', ' ').capitalize()}:** {link}{f': {to_line(context)}' if context else ''}"


def _conflict(one: Gist, other: Gist) -> bool:
    """`The limit is 5` about one thing does not contradict `The limit is 9` about another."""
    assert one.claim and other.claim
    ours, theirs = map(_things_named, (one, other))
    unnamed = not any(part in one.claim.about for key in one.names for part in key.split())
    return disagree(one.claim, other.claim) and not (ours and theirs and unnamed and ours.isdisjoint(theirs))


def _things_named(gist: Gist) -> set[str]:
    """The entities that were given for it, but for its value, as in `The database is Postgres`."""
    assert gist.claim
    given = gist.entities if gist.entry.given_entities else []
    return {named.id for named in given if named.name.lower() not in gist.claim.value}
