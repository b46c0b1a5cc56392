"""Describe a concept, and change one by hand."""

import functools
from collections.abc import Callable, Mapping
from typing import Concatenate, ParamSpec, TypeVar, cast

from remind_ls.episodes.concepts.drafts import DraftRelation, item, paragraph
from remind_ls.episodes.concepts.editor import ConceptEditor
from remind_ls.episodes.concepts.statements import CONTRADICTED, SUPERSEDED
from remind_ls.episodes.consolidation.answers import Fields
from remind_ls.episodes.results import ConceptInfo, ConceptRelation, Contradiction, WriteOutcome, WrittenConcept
from remind_ls.episodes.storage.reader import (
    StoredConcept,
    entity_ids_of,
    find_concept,
    hidden_from,
    live_episodes,
    local_time,
    place_of,
    screened,
)
from remind_ls.episodes.storage.validation import clean_text
from remind_ls.errors import ConflictError, UsageError
from remind_ls.syntax.memory_notes.concepts import ConceptNote, Line, Role
from remind_ls.syntax.memory_notes.episodes import TEXT_MARK
from remind_ls.syntax.memory_notes.quotes import to_line
from remind_ls.verbs.authorship import is_agents_line
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.memory_folder import folder_name
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.compile.compiler import catch_up

P = ParamSpec("P")
R = TypeVar("R")


class UpdatedConcept(WrittenConcept):
    changed: list[str]
    """The arguments that were given."""


@verb(group="concepts", effect=Effect.WRITES_FILES)
def update_concept(
    session: Session,
    concept_id: str,
    *,
    title: str | None = None,
    summary: str | None = None,
    confidence: float | None = None,
    conditions: str | None = None,
    exceptions: list[str] | None = None,
    tags: list[str] | None = None,
    relations: list[Json] | None = None,
) -> UpdatedConcept:
    """Change a concept. Consolidation leaves alone what is set here. A list replaces the old one."""
    arguments = {
        "title": title,
        "summary": summary,
        "confidence": confidence,
        "conditions": conditions,
        "exceptions": exceptions,
        "tags": tags,
        "relations": relations,
    }
    given: Json = {name: value for name, value in arguments.items() if value is not None}
    if not given:
        raise UsageError(
            "nothing to change; give a title, summary, confidence, conditions, exceptions, tags or relations"
        )
    fields = Fields(session, "concept", given, None)
    with session.workspace.exclusive():
        concept = current_concept(session, concept_id)
        editor = ConceptEditor(session)
        with session.reading():
            draft = editor.edit(concept.id)
            if title is not None:
                draft.title = " ".join(clean_text(session, "title", title, draft.title).split())
                draft.given["title"] = [f"# {to_line(draft.title)}"]
            if summary is not None:
                old = "\n".join(line.text for line in concept.note.of("summary", "statement"))
                draft.summary = ""
                draft.given["summary"] = [paragraph(clean_text(session, "summary", summary, old))]
            if confidence is not None:
                draft.confidence = round(fields.number("confidence", 0), 4)
            if conditions is not None:
                text = fields.text("conditions")
                draft.conditions = ""
                draft.given["condition"] = [item("Applies when", text)] if text else []
            if exceptions is not None:
                draft.exceptions = []
                draft.given["exception"] = [item("Except", exception) for exception in fields.texts("exceptions")]
            if tags is not None:
                draft.tags = tuple(fields.texts("tags"))
            if relations is not None:
                links = [
                    (link, find_concept(session, link.target).id) for link in fields.links("relations", concept.id)
                ]
                if any(target == concept.id for _, target in links):
                    raise UsageError("a concept cannot be related to itself")
                draft.relations = {
                    (link.type, target): DraftRelation(link.strength, link.context) for link, target in links
                }
                draft.given["relation"] = []
            _refuse_replacing_persons_lines(session, concept, draft.given)
            draft.fixed |= {*draft.given, *given.keys() & {"confidence", "tags"}} - {"title", "relation"}
            change = editor.change()
        outcome = change.commit(f"update:{concept.id}")
        return {**described_after(session, concept.id, outcome), "changed": list(given)}


def _refuse_replacing_persons_lines(session: Session, concept: StoredConcept, given: Mapping[Role, list[str]]) -> None:
    """An agent may replace what the memory or an agent wrote in a concept, and nothing else."""
    if session.may_edit_notes:
        return
    nodes = session.store.nodes.in_file(concept.row.path)
    head = session.store.history.head_id()
    for line in concept.note.lines:
        if line.ours or line.role not in given or not line.source.strip() or line.source in given[line.role]:
            continue
        node = next((node for node in nodes if line.source.strip() in node.content), None)
        if node and not is_agents_line(session, node.id, line.source, head):
            raise ConflictError(
                f"the user wrote this concept's {line.role}, so nothing was changed; "
                f"`write` on {node.path}:{node.line + 1} proposes new text for that block",
                code="users-text",
            )


def keeping_concepts_true(verb: Callable[Concatenate[Session, P], R]) -> Callable[Concatenate[Session, P], R]:
    """For a verb that takes text back: the episodes that it withdraws leave their concepts at once."""

    @functools.wraps(verb)
    def call(session: Session, /, *args: P.args, **kwargs: P.kwargs) -> R:
        before = _withdrawn(session)
        result = verb(session, *args, **kwargs)
        if _withdrawn(session) - before:
            with session.workspace.exclusive():
                session.workspace.tokens.load()
                editor = ConceptEditor(session)
                with session.reading():
                    editor.review(sorted(_withdrawn(session) - before))
                    change = editor.change()
                change.commit("take undone episodes out of their concepts")
        return result

    return call


def _withdrawn(session: Session) -> set[str]:
    with session.reading() as store:
        return set(store.episodes.concepts.withdrawn())


def current_concept(session: Session, name: str, *, deleted: bool | None = False) -> StoredConcept:
    """A concept as its note has it this instant, which a server's watcher may not have reported yet."""
    session.workspace.tokens.load()
    catch_up(session.workspace, [folder_name(session)])
    with session.reading():
        return find_concept(session, name, deleted=deleted)


def described_after(session: Session, concept_id: str, outcome: WriteOutcome) -> WrittenConcept:
    with session.reading() as store:
        rows = store.episodes.concepts.by_ids([concept_id], hidden_from(session))
        if not rows:
            return cast(WrittenConcept, {"id": concept_id, **outcome})
        return {**describe_concept(session, StoredConcept(rows[0])), **outcome}


def related(session: Session, concept: StoredConcept) -> list[tuple[Line, StoredConcept]]:
    """Its relations that lead to a concept which the caller may see."""
    table = session.store.episodes.concepts
    lines = concept.note.of("relation")
    if not lines:
        return []
    ids = [table.id_named(line.target) or "" for line in lines]
    targets = {row.id: StoredConcept(row) for row in table.by_ids(ids, hidden_from(session)) if not row.deleted}
    distinct = {(line.label, target): line for line, target in zip(lines, ids, strict=True) if target in targets}
    return [(line, targets[target]) for (_, target), line in distinct.items()]


def describe_concept(session: Session, concept: StoredConcept) -> ConceptInfo:
    """Until the next consolidation, a quote of an episode that was edited or removed by hand is left out."""
    note = concept.note
    row = concept.row
    marks = concept.note.marks
    episodes = live_episodes(session, note.sources)
    unedited = {
        entry.id
        for entry, _ in episodes.values()
        if marks.get(entry.id, "")[:TEXT_MARK] in ("", entry.mark[:TEXT_MARK])
    }
    lines = [line for line in note.of("statement") if not line.ours or unedited.intersection(line.cited)]
    is_whole = unedited.issuperset(cited for line in note.lines if line.ours for cited in line.cited)
    lead = "\n".join(line.text for line in note.of("summary") if is_whole or not line.ours)
    statements = [{"label": line.label, "text": line.text, "episode_ids": list(line.cited)} for line in lines]
    relations = [_describe_relation(line, target) for line, target in related(session, concept)]
    screen = session.screen
    entities = (name for entry, _ in episodes.values() for name in entity_ids_of(screen, entry))
    file = session.store.files.get(row.path)
    top = session.store.nodes.get(file.top_id or "") if file else None
    return {
        "id": concept.id,
        "title": screened(screen, note.title),
        "summary": screened(screen, _summary(note, lead, lines)),
        "lead": screened(screen, lead),
        "statements": screened(screen, statements),
        "conditions": screened(screen, "; ".join(line.text for line in note.of("condition")) or None),
        "exceptions": screened(screen, [line.text for line in note.of("exception")]),
        "contradictions": screened(screen, contradictions_in(note, lines)),
        "tags": screened(screen, list(note.tags)),
        "relations": screened(screen, relations),
        "confidence": note.confidence,
        "instance_count": max(len(episodes), 1),
        "source_episodes": list(episodes),
        "entity_ids": list(dict.fromkeys(entities)),
        "decay_factor": row.decay,
        "access_count": row.access_count,
        "last_accessed": local_time(row.last_accessed),
        "created_at": local_time(note.created),
        "updated_at": local_time(note.updated),
        "deleted_at": local_time(note.deleted),
        **place_of(session, row.path, top.line if top else 0, top.id if top else None),
    }


def _describe_relation(line: Line, target: StoredConcept) -> ConceptRelation:
    return {
        "type": line.label,
        "target_id": target.id,
        "target_title": target.note.title,
        "strength": line.strength,
        "context": line.text or None,
    }


def contradictions_in(note: ConceptNote, statements: list[Line]) -> list[Contradiction]:
    found: list[Contradiction] = []
    newer = None
    for line in statements:
        if line.label == CONTRADICTED and newer:
            evidence = f'"{newer.text}" contradicts the earlier "{line.text}"'
            found.append({"concept_id": note.id, "evidence": evidence})
            if newer.cited and line.cited:
                found[-1]["newer_id"], found[-1]["older_id"] = newer.cited[-1], line.cited[-1]
        elif line.label != SUPERSEDED:
            newer = line
    return found + [{"concept_id": note.id, "evidence": line.text} for line in note.of("doubt")]


def _summary(note: ConceptNote, lead: str, statements: list[Line]) -> str:
    if lead and "summary" in note.state.get("fixed", ()):
        return lead
    rest = [
        f"{line.label}: {line.text}" if line.label in (CONTRADICTED, SUPERSEDED) else line.text
        for line in statements
        if line.text not in lead
    ]
    return "\n".join(filter(None, [lead, *rest]))
