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
from remind_ls.episodes.marks import episodes_about_files_in
from remind_ls.episodes.results import ConceptInfo, ConceptSummary, Contradiction, EntityWithEpisodes, ShownEpisode
from remind_ls.episodes.shown import describe_episodes, with_standing
from remind_ls.episodes.storage.reader import (
    StoredConcept,
    StoredEpisode,
    entity_id_of,
    episodes_of,
    hidden_from,
    live_episodes,
)
from remind_ls.errors import UsageError
from remind_ls.search.answers import Inquiry
from remind_ls.search.bearing import bears_on, may_answer, telling_words
from remind_ls.search.query_reading import read_query
from remind_ls.search.relevance import find, is_by_plain_words, prepare
from remind_ls.search.standing import Standing, Subjects
from remind_ls.store.episodes.episodes import EntityRow, EpisodeRow
from remind_ls.syntax.memory_notes.disputes import texts_of
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.syntax.query.matches import matches
from remind_ls.syntax.query.parser import Query
from remind_ls.text.display import count
from remind_ls.verbs.budgets import choose_budget, cost
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.results import Result, StandingLabels
from remind_ls.verbs.session import Session
from remind_ls.verbs.times import time_as_of

_MOST_RESULTS = 200
_SPARE_CANDIDATES = 40
_CONTEXT_WEIGHT = _AKIN_WEIGHT = 0.3
_OVERTAKEN_WEIGHT = 0.6
_NEARLY_AS_GOOD = 0.6
_LEAST_COMPARED = 10
# For so many of a concept's or an entity's episodes, all of memory is searched for later statements.
_LOOKED_UP = 6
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


class RecalledEpisode(ShownEpisode):
    score: float
    """Its relevance, as a share of the best match's."""
    contradicted_by: NotRequired[str]
    """The id of a later episode that disagrees with it."""
    shortened: NotRequired[bool]
    """True if its content was cut to fit the budget."""


class RecalledConcept(ConceptSummary, StandingLabels):
    episodes: list[ShownEpisode]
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
    bears: bool = True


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
    as_of: str | None = None,
) -> RecallResult:
    """What is remembered about a query or an entity: the best episodes, and `k` concepts. A `peek` counts as no use.

    Of the statements on one subject the current one comes first, and the others follow as its history.

    as_of: answer as of this time, such as 2026-03-01, monday or "2 hours ago"
    """
    until = time_as_of(session, as_of)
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
        subjects = Subjects(session, until)
        if about:
            named = entity_rows(session, [about]) or _renamed_file(session, about)
            items = list(_about(session, subjects, named, 4 * k, set()))
        else:
            asked = f"{query} {context or ''}".strip()
            hits = _search(session, subjects, query, context, episode_k, notes)
            relevance = {hit.episode.entry.id: hit.score for hit in hits if hit.bears}
            episodes = _episodes(session, subjects, asked, hits[: max(episode_k, _LEAST_COMPARED)], episode_k)
            relevance |= {item.record["id"]: item.record["score"] for item in episodes}
            shown = {item.record["id"] for item in episodes}
            matched = matched_entities(session, query)
            activated = activate(session, asked, relevance, matched, k, until)
            concepts = _concepts(session, subjects, activated, relevance, shown)
            # They take turns, so that a small budget leaves some of each.
            items = [item for pair in zip_longest(episodes, concepts) for item in pair if item]
            named = [row for row, _ in matched] if episode_k else []
            items += _about(session, subjects, named, _EPISODES_OF_AN_ENTITY, shown)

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
            if _lacks_its_successor(item, items, taken):
                continue
            for form in _forms(item, query_stems, budget):
                if cost(session, reply([*taken, form])) <= budget:
                    taken.append(form)
                    break
    if not peek:
        _use(session, taken)
    return reply(taken)


def _search(
    session: Session, subjects: Subjects, query: str, context: str | None, most: int, notes: list[str]
) -> list[_Hit]:
    """The matching episodes, best first, if any bears on the query. Of two that match alike, the newer leads."""
    table, as_of = session.store.episodes, subjects.as_of
    if not table.file_ids():
        return []
    by_meaning = session.workspace.settings.search.semantic
    rows: dict[str, EpisodeRow] = {}
    scores: dict[str, float] = {}
    direct: set[str] = set()  # The episodes that match by their own words.
    asked: Query | None = None
    for text, weight in ((query, 1.0), (context, _CONTEXT_WEIGHT)):
        if not text:
            continue
        found = find(session, text, most + _SPARE_CANDIDATES, only="episodes", as_of=as_of)
        if found.note:
            notes.append(found.note)
        if text is query and is_by_plain_words(session, found):
            asked = found.query
        for node, relevance in found.matches:
            in_node = table.between(node.file_id, node.line, node.end_line)
            if len(in_node) > 1:  # A list that was written by hand is one node.
                in_node = [row for row in in_node if stem_set(text) & stem_set(row.source)] or in_node
            is_direct = by_meaning or not found.query.terms or matches(f"{node.path} {node.shown_content}", found.query)
            for row in in_node:
                rows[row.id] = row
                scores[row.id] = scores.get(row.id, 0) + weight * relevance
                if is_direct:
                    direct.add(row.id)

    # A stem does not lead from `allergic` to `allergy`.
    for _, row in subjects.akin(telling_words(asked.text, asked.language)) if asked and not asked.filters else ():
        rows.setdefault(row.id, row)
        scores.setdefault(row.id, _AKIN_WEIGHT)
        direct.add(row.id)

    # What is about a file is found by the file's present name too.
    about_files = [row for _, row in episodes_about_files_in(session, query) if as_of is None or row.created <= as_of]
    for row in about_files:
        rows[row.id] = row
        scores[row.id] = max(scores.get(row.id, 0), _NEARLY_AS_GOOD)
        direct.add(row.id)

    newest_first = sorted(rows.values(), key=lambda row: (row.created, len(row.path), row.path, row.line), reverse=True)
    best = max(scores.values(), default=1)
    episodes = _without_bystanders(episodes_of(newest_first), direct)
    hits = [_Hit(episode, round(scores[episode.entry.id] / best, 4)) for episode in episodes]
    hits.sort(key=lambda hit: -hit.score)
    return _judged(session, asked, hits, notes) if asked and hits and not about_files else hits


def _judged(session: Session, query: Query, hits: list[_Hit], notes: list[str]) -> list[_Hit]:
    """Each with whether it bears on the query. If none does, none."""
    texts = [
        session.screen.text("\n".join([*texts_of(entry), *entry.given_entities, row.path]))
        for (entry, row), _, _ in hits
    ]
    for test in (bears_on, may_answer):
        judged = [
            hit._replace(bears=test(query.text, text, query.language)) for hit, text in zip(hits, texts, strict=True)
        ]
        if any(hit.bears for hit in judged):
            if test is may_answer:
                notes.append("nothing clearly bears on this: these have at most one of its words")
            return judged
    notes.append(f"nothing bears on this; `search` lists the {count(len(hits), 'episode')} with a word of it")
    return []


def _is_talk(entry: EpisodeEntry) -> bool:
    return not entry.chosen_type and bool(_TALK.search(entry.content[:_CHARACTERS_COMPARED]))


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
        if entry.id in direct or _is_talk(entry):
            return True
        return not direct_stems.isdisjoint(stem_set(entry.content[:_CHARACTERS_COMPARED]))

    return [episode for episode in episodes if belongs(episode.entry)]


def _episodes(session: Session, subjects: Subjects, query: str, hits: list[_Hit], most: int) -> list[_Item]:
    """Each subject in the place of its best hit: the current statement, and then the others, the latest first.

    The places go to the hits and their successors. The rest of their history gets those that are left.
    """
    known = subjects.standings(hit.episode.row for hit in hits)
    scored = [(entry.id, score) for (entry, _), score, _ in hits]
    question = Inquiry(subjects, query)
    parsed = read_query(session, query)  # An expression or a filter says exactly what is wanted.
    sequels = {} if parsed.condition or parsed.filters else question.sequels(known, _by_subject(known, scored))
    if sequels:
        known = subjects.standings(sequels)
        scored += ((row.id, score) for row, score in sequels.items())
    best = question.traded(known, _by_subject(known, scored))
    # What does not bear on the query comes along if it scores nearly as well, or is a turn in a conversation.
    bearing = {known[entry.id].current.entry.id for (entry, _), _, bears in hits if bears or _is_talk(entry)}
    bearing |= {known[row.id].current.entry.id for row in sequels}
    best = {
        episode_id: score for episode_id, score in best.items() if episode_id in bearing or score >= _NEARLY_AS_GOOD
    }
    ordered = [known[episode_id].subject for episode_id in sorted(best, key=lambda episode_id: -best[episode_id])]
    matching = {hit.episode.entry.id for hit in hits} | best.keys()
    members = [member.entry.id for subject in ordered for member in subject]
    chosen = sorted(members, key=lambda episode_id: episode_id not in matching)[:most]
    episodes, scores = [], {}
    for subject in ordered:
        score = best[subject[0].entry.id]
        for member in subject:
            if member.entry.id in chosen:
                episodes.append(StoredEpisode(*member))
                scores[member.entry.id] = round(score, 4)
                score *= _OVERTAKEN_WEIGHT
    oldest_first = sorted((entry for entry, _ in reversed(episodes)), key=lambda entry: entry.created)
    disputed = contradicted([Gist(entry, entry.content) for entry in oldest_first], set())
    items = []
    for described in describe_episodes(session, episodes, known):
        record = cast(RecalledEpisode, {**described, "score": scores[described["id"]]})
        if record["id"] in disputed and "superseded_by" not in record["metadata"]:
            record["contradicted_by"] = disputed[record["id"]]
        items.append(_Item("episodes", record))
    return items


def _by_subject(known: dict[str, Standing], scored: list[tuple[str, float]]) -> dict[str, float]:
    """The best score on each subject, by the id of its current episode."""
    best: dict[str, float] = {}
    for episode_id, score in sorted(scored, key=lambda pair: -pair[1]):
        best.setdefault(known[episode_id].current.entry.id, score)
    return best


def _about(
    session: Session, subjects: Subjects, entities: list[EntityRow], most: int, shown: set[str]
) -> Iterator[_Item]:
    for entity in entities:
        table, hidden = session.store.episodes, hidden_from(session)
        rows = table.newest(hidden, most + len(shown), entity=entity.id, until=subjects.as_of)
        if entity.id.startswith("file:"):
            earlier_names = (row for _, row in episodes_about_files_in(session, entity.id) if row not in rows)
            rows += (row for row in earlier_names if subjects.as_of is None or row.created <= subjects.as_of)
        rows = sorted((row for row in rows if row.id not in shown), key=lambda row: -row.created)[:most]
        shown.update(row.id for row in rows)
        for described in describe_episodes(session, episodes_of(rows), subjects.standings(rows, _LOOKED_UP)):
            yield _Item(entity.id, described)


def _renamed_file(session: Session, entity_id: str) -> list[EntityRow]:
    """A file that episodes know only under an earlier name."""
    rows = [row for _, row in episodes_about_files_in(session, entity_id)] if entity_id.startswith("file:") else []
    name = session.screen.text(entity_id.removeprefix("file:"))
    return [EntityRow(entity_id, name, len(rows), min(row.created for row in rows))] if rows else []


def _concepts(
    session: Session, subjects: Subjects, activated: list[Activation], relevance: dict[str, float], shown: set[str]
) -> list[_Item]:
    """One that is outdated as a whole comes after the others."""
    concepts = [describe_concept(session, active.concept) for active in activated]
    ids = [episode_id for concept in concepts for episode_id in concept["source_episodes"]]
    rows = session.store.episodes.by_ids(ids, hidden_from(session))
    rows.sort(key=lambda row: -relevance.get(row.id, 0))
    known = subjects.standings(rows, _LOOKED_UP) if rows else {}
    recalled = []
    for active, concept in zip(activated, concepts, strict=True):
        # Without an opening paragraph, the summary is made of nothing but its sources' words.
        sources = _unquoted_sources(session, concept, relevance, shown) if concept["lead"] else []
        recalled.append(
            _recalled(session, active, with_standing(concept, known), describe_episodes(session, sources, known))
        )
    least = min((concept["activation"] for concept in recalled if "standing" not in concept), default=1)
    for outdated in (concept for concept in recalled if "standing" in concept):
        outdated["activation"] = round(min(outdated["activation"], least) * _OVERTAKEN_WEIGHT, 4)
    return [_Item("concepts", concept) for concept in sorted(recalled, key=lambda concept: -concept["activation"])]


def _lacks_its_successor(item: _Item, items: list[_Item], taken: list[_Item]) -> bool:
    """Whether the budget has left out what outdates it."""
    successor = item.record.get("successor_id")
    is_before = any(other.record["id"] == successor for other in items[: items.index(item)])
    return is_before and all(other.record["id"] != successor for other in taken)


def _recalled(
    session: Session, active: Activation, concept: ConceptInfo, sources: list[ShownEpisode]
) -> RecalledConcept:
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
) -> list[StoredEpisode]:
    """The most relevant of a concept's episodes that neither it nor the rest of the result shows."""
    seen = shown | {episode_id for statement in concept["statements"] for episode_id in statement["episode_ids"]}
    unseen = [episode_id for episode_id in reversed(concept["source_episodes"]) if episode_id not in seen]
    unseen.sort(key=lambda episode_id: -relevance.get(episode_id, 0))
    return list(live_episodes(session, unseen[:_SOURCES_SHOWN]).values())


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
