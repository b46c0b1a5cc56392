"""Recall: the episodes and concepts that bear on a query, or all about an entity, within a budget."""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict, cast

from remind_ls.english.gist import Gist, clip
from remind_ls.english.noun_phrases import stem_set, stems_in
from remind_ls.english.sentences import sentences_in
from remind_ls.episodes.activation import Activation, activate, matched_entities
from remind_ls.episodes.concepts.statements import contradicted
from remind_ls.episodes.concepts.update import describe_concept, related
from remind_ls.episodes.entities import describe_entity, entity_rows
from remind_ls.episodes.listings import RECALLS
from remind_ls.episodes.results import ConceptInfo, ConceptSummary, Contradiction, EntityWithEpisodes, EpisodeInfo
from remind_ls.episodes.storage.reader import (
    StoredConcept,
    StoredEpisode,
    describe_episode,
    entity_id_of,
    episodes_of,
    hidden_from,
    live_episodes,
)
from remind_ls.errors import UsageError
from remind_ls.search.relevance import find, prepare
from remind_ls.store.episodes.episodes import EntityRow, EpisodeRow
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.syntax.query.matches import matches
from remind_ls.verbs.budgets import choose_budget, cost
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.results import Result
from remind_ls.verbs.session import Session

_MOST_RESULTS = 200
_SPARE_CANDIDATES = 40
_CONTEXT_WEIGHT = 0.3
_OVERTAKEN_WEIGHT = 0.6
_EPISODES_OF_AN_ENTITY = 10
_SOURCES_SHOWN = 3
_RELATIONS_SHOWN = 5
_SHORTENED_LENGTHS = (1200, 400, 160)
# A concept that was recalled this recently does not fade.
_SPARED_SECONDS = 60
_RECOVERY_BY_RECALL = 0.3
_CHARACTERS_COMPARED = 1000
# The signs of a turn in a conversation: a speaker's name, an opening pronoun, the first or second person.
_TALK = re.compile(r"^.{1,60}: |^(?:it|that|this|they|he|she|yes|no)\b|\b(?:I|my|we|you|your)\b", re.IGNORECASE)


class RecalledEpisode(EpisodeInfo):
    score: float
    """Its relevance, as a share of the best match's."""
    contradicted_by: NotRequired[str]
    """The id of a later episode that disagrees with it."""
    shortened: NotRequired[bool]
    """True if its content was cut to fit the budget."""


class RecalledConcept(ConceptSummary):
    episodes: list[EpisodeInfo]
    """A few of its sources that it does not quote."""
    activation: float
    source: Literal["search", "association", "entity"]
    """How it was reached."""
    hops: int
    shortened: NotRequired[bool]
    """True if its summary was cut to fit the budget."""


class RecallResult(TypedDict):
    episodes: list[RecalledEpisode]
    concepts: list[RecalledConcept]
    entities: list[EntityWithEpisodes]
    """Those that the query names, each with further episodes about it."""
    omitted: int
    """How many items the budget left out."""
    note: NotRequired[str]
    entity: NotRequired[str]
    """The id of the entity that was asked for."""


class _Hit(NamedTuple):
    episode: StoredEpisode
    score: float
    overtaken_by: str | None


class _Item(NamedTuple):
    section: str
    """`episodes`, `concepts`, or the id of the entity that it is listed under."""
    record: Result
    """An episode or a concept, as it is returned."""


@verb(group="episodes", effect=Effect.WARMS)
def recall(
    session: Session,
    query: str | None = None,
    *,
    k: int = 3,
    episode_k: int = 5,
    context: str | None = None,
    entity: str | None = None,
    budget: int | None = None,
    peek: bool = False,
) -> RecallResult:
    """What is remembered about a query or an entity: the best episodes, and `k` concepts. A `peek` counts as no use."""
    query = (query or "").strip()
    k = bounded(k, 3, _MOST_RESULTS)
    episode_k = min(max(episode_k, 0), _MOST_RESULTS)
    if not query and not entity:
        raise UsageError("a query or an entity is needed")
    if not entity:
        prepare(session)
    notes: list[str] = []
    with session.reading():
        about = entity_id_of(session, entity) if entity else None
        if about:
            named = entity_rows(session, [about])
            items = list(_about(session, named, 4 * k, set()))
        else:
            hits = _search(session, query, context, episode_k, notes)
            relevance = {episode_id: hit.score for episode_id, hit in hits.items()}
            matched = matched_entities(session, query)
            episodes = [_Item("episodes", _scored(session, hit)) for hit in list(hits.values())[:episode_k]]
            shown = {item.record["id"] for item in episodes}
            activated = activate(session, f"{query} {context or ''}".strip(), relevance, matched, k)
            concepts = [_Item("concepts", _recalled(session, active, relevance, shown)) for active in activated]
            # They take turns, so that a small budget leaves some of each.
            items = [item for pair in zip_longest(episodes, concepts) for item in pair if item]
            named = [row for row, _ in matched] if episode_k else []
            items += _about(session, named, _EPISODES_OF_AN_ENTITY, shown)

    def reply(taken: list[_Item]) -> RecallResult:
        def of(section: str) -> list[Any]:
            return [item.record for item in taken if item.section == section]

        result: RecallResult = {
            "episodes": of("episodes"),
            "concepts": of("concepts"),
            "entities": [{**describe_entity(row), "episodes": of(row.id)} for row in named if of(row.id)],
            "omitted": len(items) - len(taken),
        }
        if notes:
            result["note"] = notes[0]
        if about:
            result["entity"] = session.screen.text(about)
        return result

    # A program that asks for JSON gets what it asked for. Text goes to a reader, whose patience is limited.
    budget = choose_budget(budget, session.workspace.settings.episodes.recall_budget if session.wording else None)
    taken = items
    if budget is not None and cost(session, reply(items)) > budget:
        taken = []
        query_stems = set(stems_in(query))
        for item in items:
            for form in _forms(item, query_stems, budget):
                if cost(session, reply([*taken, form])) <= budget:
                    taken.append(form)
                    break
    if not peek:
        _use(session, taken)
    return reply(taken)


def _search(session: Session, query: str, context: str | None, most: int, notes: list[str]) -> dict[str, _Hit]:
    """The matching episodes by id, best first. Of two that match alike, the newer leads."""
    table = session.store.episodes
    if not table.file_ids():
        return {}
    by_meaning = session.workspace.settings.search.semantic
    rows: dict[str, EpisodeRow] = {}
    scores: dict[str, float] = {}
    direct: set[str] = set()  # The episodes that match by their own words.
    for text, weight in ((query, 1.0), (context, _CONTEXT_WEIGHT)):
        if not text:
            continue
        found = find(session, text, most + _SPARE_CANDIDATES, only="episodes")
        if found.note:
            notes.append(found.note)
        for node, relevance in found.matches:
            in_node = table.between(node.file_id, node.line, node.end_line)
            if len(in_node) > 1:  # A list that was written by hand is one node.
                in_node = [row for row in in_node if stem_set(text) & stem_set(row.source)] or in_node
            is_direct = by_meaning or not found.query.terms or matches(f"{node.path} {node.content}", found.query)
            for row in in_node:
                rows[row.id] = row
                scores[row.id] = scores.get(row.id, 0) + weight * relevance
                if is_direct:
                    direct.add(row.id)

    oldest_first = sorted(rows.values(), key=lambda row: (row.created, len(row.path), row.path, row.line))
    episodes = _without_bystanders(episodes_of(oldest_first), direct)
    successors = contradicted([Gist(entry, entry.content) for entry, _ in episodes], set())
    for older, newer in successors.items():
        # What has been overtaken never comes before what overtook it.
        scores[older] = min(scores[older], scores.get(newer, scores[older] * _OVERTAKEN_WEIGHT))
    best = max(scores.values(), default=1)
    hits = [
        _Hit(episode, round(scores[episode.entry.id] / best, 4), successors.get(episode.entry.id))
        for episode in reversed(episodes)
    ]
    hits.sort(key=lambda hit: (-hit.score, bool(hit.overtaken_by)))
    return {hit.episode.entry.id: hit for hit in hits}


def _without_bystanders(episodes: list[StoredEpisode], direct: set[str]) -> list[StoredEpisode]:
    """Drop the episodes that match only by a neighbour's words, and have nothing to do with that neighbour.

    Search lends a node the words of those around it. That finds the answer in a talk, but also whatever was noted next.
    """
    if not direct:
        return episodes
    direct_stems: set[str] = set()
    for entry, _ in episodes:
        if entry.id in direct:
            direct_stems |= stem_set(entry.content[:_CHARACTERS_COMPARED])

    def belongs(entry: EpisodeEntry) -> bool:
        start = entry.content[:_CHARACTERS_COMPARED]
        if entry.id in direct or (not entry.chosen_type and _TALK.search(start)):
            return True
        return not direct_stems.isdisjoint(stem_set(start))

    return [episode for episode in episodes if belongs(episode.entry)]


def _scored(session: Session, hit: _Hit) -> RecalledEpisode:
    scored = cast(RecalledEpisode, describe_episode(session, hit.episode))
    scored["score"] = hit.score
    if hit.overtaken_by and "superseded_by" not in hit.episode.entry.metadata:
        scored["contradicted_by"] = hit.overtaken_by
    return scored


def _about(session: Session, entities: list[EntityRow], most: int, shown: set[str]) -> Iterator[_Item]:
    for entity in entities:
        rows = session.store.episodes.newest(hidden_from(session), most + len(shown), entity=entity.id)
        for episode in episodes_of([row for row in rows if row.id not in shown][:most]):
            shown.add(episode.entry.id)
            yield _Item(entity.id, describe_episode(session, episode))


def _recalled(session: Session, active: Activation, relevance: dict[str, float], shown: set[str]) -> RecalledConcept:
    concept = describe_concept(session, active.concept)
    # Without an opening paragraph, the summary is made of nothing but its sources' words.
    sources = _unquoted_sources(session, concept, relevance, shown) if concept["lead"] else []
    relations = [relation for relation in concept["relations"] if relation["type"] != "contradicts"]
    relations.sort(key=lambda relation: -relation["strength"])
    recalled = {
        **concept,
        "relations": relations[:_RELATIONS_SHOWN],
        "contradictions": concept["contradictions"] + _opposed_concepts(session, concept),
        "episodes": sources,
        "activation": round(active.activation, 4),
        "source": active.source,
        "hops": active.hops,
    }
    del recalled["lead"], recalled["statements"]  # The summary holds both.
    return cast(RecalledConcept, recalled)


def _unquoted_sources(
    session: Session, concept: ConceptInfo, relevance: dict[str, float], shown: set[str]
) -> list[EpisodeInfo]:
    """The most relevant of a concept's episodes that neither it nor the rest of the result shows."""
    seen = shown | {episode_id for statement in concept["statements"] for episode_id in statement["episode_ids"]}
    unseen = [episode_id for episode_id in reversed(concept["source_episodes"]) if episode_id not in seen]
    unseen.sort(key=lambda episode_id: -relevance.get(episode_id, 0))
    return [describe_episode(session, episode) for episode in live_episodes(session, unseen[:_SOURCES_SHOWN]).values()]


def _opposed_concepts(session: Session, concept: ConceptInfo) -> list[Contradiction]:
    """The concepts that it contradicts, and those that contradict it."""
    titles = {
        relation["target_id"]: relation["target_title"]
        for relation in concept["relations"]
        if relation["type"] == "contradicts"
    }
    for row in session.store.episodes.concepts.linking_to(concept["id"], hidden_from(session)):
        if row.deleted or "ontradicts:" not in row.source:  # This spares parsing most of them.
            continue
        other = StoredConcept(row)
        if any(line.label == "contradicts" and target.id == concept["id"] for line, target in related(session, other)):
            titles[other.id] = session.screen.text(other.note.title)
    return [{"concept_id": concept_id, "evidence": title} for concept_id, title in titles.items()]


def _forms(item: _Item, query_stems: set[str], budget: int) -> Iterator[_Item]:
    """The item, then ever shorter forms of it. None takes much more than half of the budget."""
    is_concept = item.section == "concepts"
    key = "summary" if is_concept else "content"
    text = item.record[key]
    most_characters = max(budget * 2, _SHORTENED_LENGTHS[-1])
    if len(text) <= most_characters:
        yield item
    for length in _SHORTENED_LENGTHS:
        if length >= len(text) or length > most_characters:
            continue
        if is_concept:
            short = "\n".join([*_best_parts(text.split("\n"), query_stems, length), "(shortened)"])
        else:
            short = " … ".join([*_best_parts(sentences_in(text) or [text], query_stems, length), "(shortened)"])
        record = {**item.record, key: short, "shortened": True}
        if is_concept:
            record["episodes"] = []
        yield _Item(item.section, record)


def _best_parts(parts: list[str], query_stems: set[str], room: int) -> list[str]:
    """Those with most of the query's words that fit into `room` characters, in their own order. At least one, cut."""
    chosen: dict[int, str] = {}
    for index in sorted(range(len(parts)), key=lambda index: -len(query_stems.intersection(stems_in(parts[index])))):
        if len(parts[index]) <= room or not chosen:
            chosen[index] = clip(parts[index], room)
            room -= len(chosen[index])
    return [chosen[index] for index in sorted(chosen)]


def _use(session: Session, taken: list[_Item]) -> None:
    """Warm what was recalled and strengthen its concepts. Every so many recalls, all other concepts fade."""
    store = session.store
    now = session.workspace.clock.now()
    decay = session.workspace.settings.episodes.decay
    session.warm({item.record["node_id"] for item in taken if item.section in ("episodes", "concepts")} - {None})
    concepts = [item.record for item in taken if item.section == "concepts"]
    gains = {concept["id"]: _RECOVERY_BY_RECALL * concept["activation"] for concept in concepts}
    with store.writing(durable=False):
        store.episodes.concepts.use(gains, now)
        recalls = (store.get(RECALLS) or 0) + 1
        store.set(RECALLS, recalls)
        if decay.enabled and recalls % decay.decay_interval == 0:
            store.episodes.concepts.fade(decay.decay_rate, now - _SPARED_SECONDS)
