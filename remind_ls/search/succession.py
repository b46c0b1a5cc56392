"""Put what is current above the hits that it outdates, and label the episodes among them. Call while `reading`."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from remind_ls.search.answers import Inquiry
from remind_ls.search.labels import labels_of, standing_labels
from remind_ls.search.relevance import Found
from remind_ls.search.standing import Standing, Subjects
from remind_ls.store.episodes.episodes import EpisodeRow
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.memory_notes.concepts import cited_in
from remind_ls.syntax.query.matches import matches
from remind_ls.syntax.query.parser import Query
from remind_ls.verbs.results import EpisodeLabels
from remind_ls.verbs.session import Session

# Each step back in a subject's history has at most this share of the score before it.
_STEP_BACK = 0.6
_LEAST_COMPARED = 10
_MOST_QUOTED = 8

Scored = tuple[NodeRow, float]


class Succession(NamedTuple):
    scored: list[Scored]
    labels: dict[int, EpisodeLabels]
    """By the key of a node."""


def current_first(
    session: Session, best_first: Sequence[Scored], found: Found, limit: int, as_of: float | None
) -> Succession:
    """The first `limit` in their new order. A successor comes along even if it lacks the words of a plain query."""
    nodes = {node.key: node for node, _ in best_first}
    scores = {node.key: score for node, score in best_first}
    said: dict[int, list[EpisodeRow]] = {}
    known: dict[str, Standing] = {}
    subjects: Subjects | None = None
    question: Inquiry | None = None
    # What sinks makes room for other hits, which may be outdated too.
    while unread := [key for key in _ranked(nodes, scores)[: max(limit, _LEAST_COMPARED)] if key not in said]:
        said |= {key: _episodes_in(session, nodes[key], found.query) for key in unread}
        rows = [row for key in said for row in said[key]]
        if not rows:
            break
        subjects = subjects or Subjects(session, as_of)
        known = subjects.standings(rows, _LEAST_COMPARED)
        for key in list(said):
            for standing in filter(_is_outdated, (known[row.id] for row in said[key])):
                successor = session.store.nodes.get(standing.current.row.node_id)
                if successor and successor.key not in nodes and found.admits(successor):
                    nodes[successor.key], scores[successor.key] = successor, 0
        _reorder(nodes, scores, said, known)
        if found.query.condition:
            continue
        keys = _current_keys(nodes, known)
        is_first_round, question = question is None, question or Inquiry(subjects, found.query.text)
        traded = question.traded(known, {name: scores[key] for name, key in keys.items()})
        scores |= {key: traded[name] for name, key in keys.items()}
        for row, score in question.sequels(known, traded).items() if is_first_round else ():
            sequel = session.store.nodes.get(row.node_id)
            if sequel and sequel.key not in said and found.admits(sequel):
                nodes[sequel.key], scores[sequel.key] = sequel, max(score, scores.get(sequel.key, 0))
        _reorder(nodes, scores, said, known, lifts=False)
    kept = _ranked(nodes, scores)[:limit]
    return Succession([(nodes[key], scores[key]) for key in kept], _labels(session, kept, nodes, said, known))


def _ranked(nodes: dict[int, NodeRow], scores: dict[int, float]) -> list[int]:
    return sorted(nodes, key=lambda key: (-scores[key], nodes[key].path, nodes[key].line))


def _current_keys(nodes: dict[int, NodeRow], known: dict[str, Standing]) -> dict[str, int]:
    """By id, the node of each current episode that is a hit by itself."""
    key_of = {node.id: key for key, node in nodes.items()}
    rows = {member.row for standing in known.values() for member in standing.subject}
    in_node = Counter(row.node_id for row in rows)
    current = (standing.current for standing in known.values())
    return {
        entry.id: key_of[row.node_id] for entry, row in current if row.node_id in key_of and in_node[row.node_id] == 1
    }


def _is_outdated(standing: Standing) -> bool:
    return standing.state != "current"


def _episodes_in(session: Session, node: NodeRow, query: Query) -> list[EpisodeRow]:
    """Those that a block holds or quotes, or that a concept's other blocks stand for. Of several, those that match."""
    table, hidden = session.store.episodes, session.screen.hidden_file_ids()
    rows = table.between(node.file_id, node.line, node.end_line)
    if not rows:
        for concept in table.concepts.by_files([node.file_id], hidden):
            cited = table.by_ids(cited_in(node.content) or cited_in(concept.source), hidden)
            rows = [row for row in cited if not table.is_deleted(row.id)]
    if len(rows) > 1:
        rows = [row for row in rows if matches(row.source, query)] or rows
    return rows[-_MOST_QUOTED:]


def _reorder(
    nodes: dict[int, NodeRow],
    scores: dict[int, float],
    said: dict[int, list[EpisodeRow]],
    known: dict[str, Standing],
    *,
    lifts: bool = True,
) -> None:
    """Whatever holds an outdated statement goes below the current one, which it first `lifts` to its own score."""
    key_of = {node.id: key for key, node in nodes.items()}
    subjects = {standing.current.entry.id: standing.subject for standing in known.values() if _is_outdated(standing)}
    for current, *others in subjects.values():
        outdated = {other.entry.id for other in others}
        holders = [key for key in said if any(row.id in outdated for row in said[key])]
        # If a filter leaves the episode itself out, a concept may still quote it.
        quoting = [key for key in said if key not in holders and current.row in said[key]]
        leader = key_of.get(current.row.node_id) or max(quoting, key=scores.__getitem__, default=None)
        history = [key_of[other.row.node_id] for other in others if other.row.node_id in key_of]
        followers = [key for key in dict.fromkeys([*history, *holders]) if key != leader]
        if not followers:
            continue
        ceiling = max(scores[key] for key in followers)
        if leader is not None:
            scores[leader] = ceiling = max(ceiling, scores[leader]) if lifts else scores[leader]
            ceiling *= _STEP_BACK
        for key in followers:
            scores[key] = min(scores[key], ceiling)
            if key in history:
                scores[key] = ceiling
                ceiling *= _STEP_BACK


def _labels(
    session: Session,
    keys: list[int],
    nodes: dict[int, NodeRow],
    said: dict[int, list[EpisodeRow]],
    known: dict[str, Standing],
) -> dict[int, EpisodeLabels]:
    entries = {member.entry.id: member.entry for standing in known.values() for member in standing.subject}
    own = {key: said[key][0].id for key in keys if len(said[key]) == 1 and said[key][0].node_id == nodes[key].id}
    by_id = labels_of(session, (entries[episode_id] for episode_id in own.values()), known) if own else {}
    labels = {key: by_id[episode_id] for key, episode_id in own.items()}
    for key in keys:
        outdated = [known[row.id] for row in said[key] if _is_outdated(known[row.id])]
        if key in own or not outdated:
            continue
        if len(outdated) == len(said[key]):
            labels[key] = standing_labels(outdated[-1])
        else:
            labels[key] = {"caveats": [f"part of it is outdated by {outdated[-1].current.entry.id}"]}
    return labels
