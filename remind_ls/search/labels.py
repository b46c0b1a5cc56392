"""What is shown with an episode, wherever that is: who said it and where, and whether it still holds."""

from collections.abc import Iterable, Mapping

from remind_ls.search.standing import Standing, Subjects, rival_successors, standings
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.memory_notes.disputes import disputes_of
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.verbs.results import EpisodeLabels, StandingLabels
from remind_ls.verbs.session import Session
from remind_ls.workspace.drift.changes import marks_on
from remind_ls.workspace.drift.repository import repository_of

# Beyond so many episodes of a list of nodes, only one that somebody replaced is marked.
_MOST_LOOKED_UP = 50


def labels_of(
    session: Session, entries: Iterable[EpisodeEntry], known: Mapping[str, Standing]
) -> dict[str, EpisodeLabels]:
    """By id. Ask once, and only about those that will be shown, since git may have to be asked."""
    screen = session.screen
    found: dict[str, EpisodeLabels] = {}
    with repository_of(session.workspace) as repository:
        for entry in entries:
            labels = found[entry.id] = standing_labels(known.get(entry.id))
            if entry.author:
                labels["author"] = screen.text(entry.author)
            if entry.branch:
                labels["branch"] = screen.text(entry.branch)
            caveats = disputes_in(session, entry, known.get(entry.id))
            if repository:
                branch, outdated, moved = marks_on(repository, entry, screen.hides)
                caveats += (screen.text(mark) for mark in (branch, *outdated, *moved) if mark)
            if caveats:
                labels["caveats"] = caveats
    return found


def labels_of_node(session: Session, node: NodeRow) -> EpisodeLabels:
    """Those of the episode that a block is, if it is one."""
    rows = session.store.episodes.between(node.file_id, node.line, node.end_line)
    return labels_of(session, [rows[0].read()], standings(session, rows))[rows[0].id] if len(rows) == 1 else {}


class NodeStandings:
    """Those of the blocks in one list that are episodes. Git is not asked, since a list may be long."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._files = set(session.store.episodes.file_ids())
        self._known: dict[str, Standing] = {}
        self._lookups_left = _MOST_LOOKED_UP

    def of(self, node: NodeRow) -> StandingLabels:
        session = self._session
        if node.file_id not in self._files:
            return {}
        rows = session.store.episodes.between(node.file_id, node.line, node.end_line)
        if len(rows) != 1:
            return {}
        if rows[0].id not in self._known:
            self._lookups_left -= 1
            self._known |= Subjects(session).standings(rows, most=int(self._lookups_left >= 0))
        return standing_labels(self._known[rows[0].id])


def disputes_in(session: Session, entry: EpisodeEntry, standing: Standing | None) -> list[str]:
    found = disputes_of(entry, session.screen.text)
    for old, _ in standing.subject if standing else ():
        if entry.id in (rivals := rival_successors(old)):
            found.append(
                f"disagreement: {old.id} was replaced by this and by {', '.join(sorted(set(rivals) - {entry.id}))}"
            )
    return found


def standing_labels(standing: Standing | None) -> EpisodeLabels:
    if standing is None or standing.state == "current" or standing.successor_id is None:
        return {}
    return {"standing": standing.state, "successor_id": standing.successor_id}
