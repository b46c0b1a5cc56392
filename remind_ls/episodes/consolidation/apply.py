"""The one way in which an answer becomes concepts, whoever gave it."""

from collections.abc import Collection, Sequence

from remind_ls.episodes.concepts.drafts import DraftRelation
from remind_ls.episodes.concepts.editor import ConceptEditor
from remind_ls.episodes.consolidation.answers import Answer, ConceptProposal
from remind_ls.episodes.storage.reader import StoredEpisode
from remind_ls.errors import UsageError
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.verbs.session import Json

_LEAST_CONFIDENCE = 0.3
_CHOICES_SHOWN = 25


def check(
    editor: ConceptEditor, answer: Answer, batch: Sequence[StoredEpisode], hidden: Sequence[int], *, loose: bool = False
) -> None:
    """Refuse an answer that names what is not there. With `loose`, a relation or a doubt about no concept may pass."""
    store = editor.session.store
    ids = [entry.id for entry, _ in batch]
    others = {source for proposal in answer.proposals for source in proposal.sources}.difference(ids)
    known = {row.id for row in store.episodes.by_ids(others, hidden)}
    usable = {gist.id for gist in editor.gists(known) if gist.entry.type != "task" or gist.entry.status == "done"}
    wrong = sorted(others - usable) + sorted(answer.found.keys() - set(ids))
    if wrong:
        raise UsageError(f"{shorten(wrong[0])!r} is not an episode to consolidate; these are {_listed(ids)}")

    new = {proposal.id for proposal in answer.proposals if proposal.is_new}
    named = [proposal.id for proposal in answer.proposals]
    if not loose:
        named += [end for link in answer.links for end in (link.source, link.target)]
        named += [doubt.concept_id for doubt in answer.doubts]
    private = set(map(store.files.path, hidden))
    for concept_id in named:
        if concept_id in new:
            continue
        draft = editor.draft(concept_id)
        if draft is None or draft.deleted or draft.path in private:
            choices = _listed([draft.id for draft in editor.drafts() if draft.path not in private])
            raise UsageError(f"{shorten(concept_id)!r} is neither a temp_id nor a concept; the concepts are {choices}")


def apply(editor: ConceptEditor, answer: Answer, batch: Sequence[StoredEpisode]) -> None:
    """Make an answer's changes in the editor, and count its batch as consolidated. Call `check` first."""
    editor.know(batch)
    for entry, _ in batch:
        found = _allowed(answer.found.get(entry.id, {}), editor, entry.id)
        if found or not entry.signed:
            editor.amend_episode(entry.id, found)
        editor.aside[entry.id] = entry.mark
    pending = {entry.id for entry, _ in batch}
    for draft in editor.edited.values():
        for episode_id in sorted(pending.intersection(draft.sources)):
            draft.marks[episode_id] = editor.aside[episode_id]
    for proposal in sorted(answer.proposals, key=lambda proposal: proposal.is_new):
        if not proposal.is_new or proposal.confidence >= _LEAST_CONFIDENCE:
            _apply_proposal(editor, proposal)
    for link in answer.links:
        ends = editor.draft(link.source), editor.draft(link.target)
        if link.source != link.target and all(end and not end.deleted for end in ends):
            editor.edit(link.source).relations[link.type, link.target] = DraftRelation(link.strength, link.context)
    for concept_id, evidence, resolution in answer.doubts:
        if editor.draft(concept_id):
            draft = editor.edit(concept_id)
            draft.doubts = _united(draft.doubts, [f"{evidence} ({resolution})" if resolution else evidence])


def _allowed(found: Json, editor: ConceptEditor, episode_id: str) -> Json:
    """What the user chose is not up to a model, and nor is making a task."""
    if not found:
        return found
    entry = editor.gists([episode_id])[0].entry
    barred = {
        "type": entry.chosen_type or found.get("type") in ("task", "observation"),
        "entities": entry.given_entities,
    }
    return {key: value for key, value in found.items() if not barred.get(key)}


def _apply_proposal(editor: ConceptEditor, proposal: ConceptProposal) -> None:
    draft = editor.create(proposal.id) if proposal.is_new else editor.edit(proposal.id)
    if proposal.is_new:
        draft.topic, draft.confidence = proposal.topic, 0
    for episode_id in proposal.dropped:
        draft.sources.pop(episode_id, None)
        draft.marks.pop(episode_id, None)
    for gist in editor.gists(proposal.sources):
        draft.sources[gist.id], draft.marks[gist.id] = None, gist.entry.mark
        if gist.entry.type == "fact":
            draft.fixed.discard("summary")
    draft.authored |= bool(proposal.summary or proposal.title or proposal.exceptions)
    if proposal.confidence and not proposal.is_new:
        draft.fixed.add("confidence")
    if proposal.title and not draft.has_own_title:
        draft.title = shorten(proposal.title, 200)
    draft.summary = proposal.summary or draft.summary
    draft.conditions = proposal.conditions or draft.conditions
    draft.exceptions = _united(draft.exceptions, proposal.exceptions)
    if "tags" not in draft.fixed:
        draft.tags = tuple(_united(draft.tags, ["-".join(tag.lstrip("#").split()) for tag in proposal.tags]))
    draft.confidence = round(min(max(draft.confidence + proposal.confidence, 0), 1), 4)


def _united(old: Collection[str], new: Collection[str]) -> list[str]:
    return list(dict.fromkeys([*old, *filter(None, new)]))


def _listed(ids: Sequence[str]) -> str:
    listed = ", ".join(ids[:_CHOICES_SHOWN]) or "none"
    return f"{listed}, ..." if len(ids) > _CHOICES_SHOWN else listed
