"""Find concepts for a query by spreading activation: from its words and entities, along relations."""

import heapq
import math
from collections.abc import Mapping
from typing import Literal, NamedTuple

from remind_ls.english.noun_phrases import stem_set, stems_in
from remind_ls.episodes.concepts.update import related
from remind_ls.episodes.entities import entity_rows
from remind_ls.episodes.storage.reader import StoredConcept, hidden_from
from remind_ls.search.bearing import bears_on
from remind_ls.search.relevance import find, is_by_plain_words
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


class Activation(NamedTuple):
    concept: StoredConcept
    activation: float
    source: Literal["search", "association", "entity"]
    hops: int = 0


def matched_entities(session: Session, text: str) -> list[tuple[EntityRow, float]]:
    """Those whose whole name is in the text, each with the share of the text's words that it is."""
    wanted = set(stems_in(text))
    store = session.store

    def by_first_stem() -> dict[str, list[tuple[str, set[str]]]]:
        index: dict[str, list[tuple[str, set[str]]]] = {}
        for entity_id in ids:
            name = entity_id.partition(":")[2]
            for stems in filter(None, map(stems_in, {name, name.rpartition("/")[2]})):
                index.setdefault(stems[0], []).append((entity_id, set(stems)))
        return index

    ids = store.episodes.entity_ids()
    index = session.workspace.cache.get("entity names", ids, by_first_stem)
    shares = {key: len(stems) / len(wanted) for stem in wanted for key, stems in index.get(stem, ()) if stems <= wanted}
    rows = sorted(entity_rows(session, list(shares)) if shares else (), key=lambda row: -shares[row.id])
    return [(row, shares[row.id]) for row in rows[:_MOST_ENTITIES]]


def activate(
    session: Session,
    text: str,
    episodes: Mapping[str, float],
    entities: list[tuple[EntityRow, float]],
    most: int,
    as_of: float | None = None,
) -> list[Activation]:
    """The most active first. `episodes` has the relevance of those that match the text.

    A concept that changed after `as_of` is left out, since it tells what was not known then.
    """
    table = session.store.episodes.concepts
    hidden = hidden_from(session)
    active: dict[str, Activation] = {}

    def offer(candidate: Activation) -> bool:
        """Keep it if it is the best way to its concept so far."""
        updated = candidate.concept.note.updated if as_of is not None else None
        if as_of is not None and updated and updated.timestamp() > as_of:
            return False
        known = active.get(candidate.concept.id)
        is_better = candidate.activation >= _LEAST and (known is None or candidate.activation > known.activation)
        if is_better:
            active[candidate.concept.id] = candidate
        return is_better

    def bears(concept: StoredConcept) -> bool:
        said = "\n".join([concept.note.title, *concept.note.tags, *(line.text for line in concept.note.lines)])
        if found is None or not is_by_plain_words(session, found):
            return True
        return bears_on(text, session.screen.text(said), found.query.language)

    found = find(session, text, max(most, _SEEDS) * 2, only="concepts") if table.file_ids() else None
    own = {node.file_id: relevance for node, relevance in reversed(found.matches)} if found else {}
    cited = dict[int, float]()
    for file_id, episode_id in table.citing(episodes):
        cited[file_id] = max(cited.get(file_id, 0), episodes[episode_id])
    seeds = {*own, *heapq.nlargest(max(most, _SEEDS), cited, key=cited.__getitem__)}
    wanted = set(stems_in(text))
    for concept in map(StoredConcept, table.by_files(seeds, hidden)):
        # Relevance is a share of the best match's, however poor that is. So it counts by the words that it covers.
        covered = len(wanted & stem_set(concept.row.source)) / len(wanted) if wanted else 1
        low, high = sorted([own.get(concept.row.file_id, 0) * (0.4 + 0.6 * covered), cited.get(concept.row.file_id, 0)])
        relevance = 0.85 * high + 0.15 * low
        if relevance >= _LEAST_RELEVANCE and (concept.row.file_id in cited or bears(concept)):
            offer(Activation(concept, relevance * _standing(concept), "search"))

    front = list(active.values())
    for hop in range(1, _HOPS + 1):
        # Spreading only weakens, so what starts below the weakest that will be returned cannot count.
        strongest = heapq.nlargest(most, (known.activation for known in active.values()))
        weakest = strongest[-1] if len(strongest) == most else 0
        reached = []
        for origin in front:
            if origin.activation * 0.5**hop > weakest:
                for line, target in related(session, origin.concept):
                    spread = origin.activation * line.strength * _WEIGHTS[line.label] * 0.5**hop
                    reached.append(Activation(target, spread * _standing(target), "association", hop))
        front = list(filter(offer, reached))

    for entity, share in entities:
        frequency = min(1, math.log(1 + entity.mentions) / math.log(51))
        about = dict(table.about(entity.id, _SEEDS))
        for concept in map(StoredConcept, table.by_files(about, hidden)):
            weight = 0.3 * share + 0.15 * about[concept.row.file_id] + 0.15 * frequency
            offer(Activation(concept, weight * _standing(concept), "entity"))
    ranked = sorted(active.values(), key=lambda found: (-found.activation, found.concept.row.path))
    return _without_repeats(ranked, most)


def _without_repeats(ranked: list[Activation], most: int) -> list[Activation]:
    """A concept that only repeats a more active one, as an effect repeats its cause, leaves its place to another."""
    kept, said = list[Activation](), set[str]()
    for active in ranked:
        if len(kept) == most:
            break
        note = active.concept.note
        lines = {line.text for line in note.of("summary", "statement", "other") if line.text.strip()}
        if not lines or not lines <= said:
            kept.append(active)
            said |= lines
    return kept


def _standing(concept: StoredConcept) -> float:
    """What its activation is multiplied by, for its confidence and how far it has faded."""
    return concept.row.confidence * (_FADED + (1 - _FADED) * concept.row.decay)
