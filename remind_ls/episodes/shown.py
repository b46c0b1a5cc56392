"""Describe episodes and concepts together with whether they still hold. Call while `reading`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import cast

from remind_ls.episodes.concepts.statements import CONTRADICTED, SUPERSEDED
from remind_ls.episodes.results import ConceptInfo, ConceptStatement, ShownConcept, ShownEpisode
from remind_ls.episodes.storage.reader import StoredEpisode, describe_episode, hidden_from
from remind_ls.search.labels import labels_of, standing_labels
from remind_ls.search.standing import Standing, standings
from remind_ls.verbs.session import Session


def describe_episodes(
    session: Session, episodes: Iterable[StoredEpisode], known: Mapping[str, Standing] | None = None
) -> list[ShownEpisode]:
    """In their order, except that none comes before its successor. `known` spares working out their standing."""
    episodes = list(episodes)
    if not episodes:
        return []
    if known is None:
        known = standings(session, (episode.row for episode in episodes))
    labels = labels_of(session, (episode.entry for episode in episodes), known)
    return [
        cast(ShownEpisode, {**describe_episode(session, episode), **labels[episode.entry.id]})
        for episode in _successors_first(episodes, known)
    ]


def _successors_first(episodes: Sequence[StoredEpisode], known: Mapping[str, Standing]) -> list[StoredEpisode]:
    by_id = {episode.entry.id: episode for episode in episodes}
    order = []
    for episode_id in by_id:
        if episode_id in known and known[episode_id].current.entry.id in by_id:
            order.append(known[episode_id].current.entry.id)
        order.append(episode_id)
    return [by_id[episode_id] for episode_id in dict.fromkeys(order)]


def standings_of_sources(session: Session, concepts: Iterable[ConceptInfo]) -> dict[str, Standing]:
    ids = [episode_id for concept in concepts for episode_id in concept["source_episodes"]]
    return standings(session, session.store.episodes.by_ids(ids, hidden_from(session))) if ids else {}


def with_standing(concept: ConceptInfo, known: Mapping[str, Standing]) -> ShownConcept:
    """Its summary has the outdated quotes last, and marked. If all its sources are outdated, so is the concept."""

    def is_outdated(ids: list[str]) -> bool:
        return bool(ids) and all(standing_labels(known.get(episode_id)) for episode_id in ids)

    summary = f"\n{concept['summary']}\n"
    for statement in reversed(concept["statements"]):
        line = f"\n{statement['text']}\n"
        is_marked = statement["label"] in (CONTRADICTED, SUPERSEDED)
        if is_outdated(statement["episode_ids"]) and not is_marked and line in summary:
            summary = summary.replace(line, "\n", 1) + f"{_label(statement, known)}: {statement['text']}\n"
    sources = concept["source_episodes"]
    labels = standing_labels(known[sources[-1]]) if is_outdated(sources) else {}
    return cast(ShownConcept, {**concept, "summary": summary[1:-1], **labels})


def _label(statement: ConceptStatement, known: Mapping[str, Standing]) -> str:
    return SUPERSEDED if known[statement["episode_ids"][-1]].state == "replaced" else "Earlier"
