"""Which concepts a query brings to mind: by its words, by its entities, and by association with those."""

import heapq
import math
from collections.abc import Mapping
from typing import Literal, NamedTuple

from remind_ls.english.noun_phrases import stem_set, stems_in
from remind_ls.episodes.concepts.update import related
from remind_ls.episodes.entities import entity_rows
from remind_ls.episodes.storage.reader import StoredConcept, hidden_from
from remind_ls.search.relevance import find
from remind_ls.store.episodes.episodes import EntityRow
from remind_ls.verbs.session import Session

_WEIGHTS = {"implies": 0.9, "specializes": 0.85, "generalizes": 0.85, "part_of": 0.8, "causes": 0.7}
_WEIGHTS |= {"context_of": 0.7, "correlates": 0.6, "contradicts": 0.3}
_SEEDS = 20
_HOPS = 2
_LEAST = 0.05
_LEAST_RELEVANCE = 0.3
_MOST_ENTITIES = 5
# What a concept that has wholly faded keeps of its activation, so that it can still be recalled and recover.
_FADED = 0.4


class Active(NamedTuple):
    concept: StoredConcept
    activation: float
    source: Literal["search", "association", "entity"]
    hops: int = 0


def matched_entities(session: Session, text: str) -> list[tuple[EntityRow, float]]:
    """Those whose whole name is in the text, each with the share of the text's words that it is."""
    wanted, store = set(stems_in(text)), session.store

    def by_first_stem() -> dict[str, list[tuple[str, set[str]]]]:
        index: dict[str, list[tuple[str, set[str]]]] = {}
        for entity_id in ids:
            name = entity_id.partition(":")[2]
            for stems in filter(None, map(stems_in, {name, name.rpartition("/")[2]})):
                index.setdefault(stems[0], []).append((entity_id, set(stems)))
        return index

    ids = store.episodes.entity_ids()
    index = session.workspace.cache.get("entity names", ids, by_first_stem)
    shares = {key: len(stems) / len(wanted) for one in wanted for key, stems in index.get(one, ()) if stems <= wanted}
    rows = sorted(entity_rows(session, list(shares)) if shares else (), key=lambda row: -shares[row.id])
    return [(row, shares[row.id]) for row in rows[:_MOST_ENTITIES]]


def activate(
    session: Session, text: str, episodes: Mapping[str, float], entities: list[tuple[EntityRow, float]], most: int
) -> list[Active]:
    """The most active first. `episodes` has the relevance of those that match the text."""
    table, hidden, active = session.store.episodes.concepts, hidden_from(session), dict[str, Active]()

    def offer(one: Active) -> bool:
        known = active.get(one.concept.id)
        if is_better := one.activation >= _LEAST and (known is None or one.activation > known.activation):
            active[one.concept.id] = one
        return is_better

    own, cited = _own_matches(session, text, max(most, _SEEDS)), dict[int, float]()
    for file_id, episode_id in table.citing(episodes):
        cited[file_id] = max(cited.get(file_id, 0), episodes[episode_id])
    seeds = {*own, *heapq.nlargest(max(most, _SEEDS), cited, key=cited.__getitem__)}
    wanted = set(stems_in(text))
    for concept in map(StoredConcept, table.by_files(seeds, hidden)):
        # Relevance is a share of the best match's, however poor that is. So it counts by the words that it covers.
        covered = len(wanted & stem_set(concept.row.source)) / len(wanted) if wanted else 1
        low, high = sorted([own.get(concept.row.file_id, 0) * (0.4 + 0.6 * covered), cited.get(concept.row.file_id, 0)])
        if (relevance := 0.85 * high + 0.15 * low) >= _LEAST_RELEVANCE:
            offer(Active(concept, relevance * _standing(concept), "search"))

    front = list(active.values())
    for hop in range(1, _HOPS + 1):
        # Spreading only weakens, so what starts below the weakest that will be returned cannot count.
        weakest = min(heapq.nlargest(most, [*(one.activation for one in active.values()), *[0] * most]))
        front = [one for one in front if one.activation * 0.5**hop > weakest]
        reached = [
            Active(
                target,
                one.activation * line.strength * _WEIGHTS[line.label] * 0.5**hop * _standing(target),
                "association",
                hop,
            )
            for one in front
            for line, target in related(session, one.concept)
        ]
        front = list(filter(offer, reached))

    for entity, share in entities:
        fame, about = min(1, math.log(1 + entity.mentions) / math.log(51)), dict(table.about(entity.id, _SEEDS))
        for concept in map(StoredConcept, table.by_files(about, hidden)):
            weight = 0.3 * share + 0.15 * about[concept.row.file_id] + 0.15 * fame
            offer(Active(concept, weight * _standing(concept), "entity"))
    return _without_echoes(sorted(active.values(), key=lambda one: (-one.activation, one.concept.row.path)), most)


def _without_echoes(ranked: list[Active], most: int) -> list[Active]:
    """A concept that only repeats a more active one, as an effect repeats its cause, leaves its place to another."""
    kept, said = list[Active](), set[str]()
    for one in ranked:
        if len(kept) == most:
            break
        note = one.concept.note
        lines = {line.text for line in note.of("summary", "statement", "other") if line.text.strip()}
        if not lines or not lines <= said:
            kept.append(one)
            said |= lines
    return kept


def _own_matches(session: Session, text: str, most: int) -> dict[int, float]:
    """By file id."""
    files = session.store.episodes.concepts.file_ids()
    matches = find(session, text, most * 2, files=files).matches if files else []
    return {node.file_id: relevance for node, relevance in reversed(matches)}


def _standing(concept: StoredConcept) -> float:
    return concept.row.confidence * (_FADED + (1 - _FADED) * concept.row.decay)
