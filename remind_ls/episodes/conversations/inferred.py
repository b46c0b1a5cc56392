"""The episodes that consolidation makes of what the user said in one project. They wait for review."""

from collections.abc import Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path

from remind_ls.english.comparison import overturns, says_all_of
from remind_ls.episodes.storage.reader import StoredEpisode, episodes_of, hidden_from
from remind_ls.episodes.storage.writer import EpisodeWriter, new_id
from remind_ls.personal.consolidation.run import ProjectStatement
from remind_ls.personal.mount import Caller
from remind_ls.personal.private_text import private_source
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.locations import Root
from remind_ls.workspace.memory.origin import origin_of
from remind_ls.workspace.privacy.held_back import INFERRED
from remind_ls.workspace.workspace import Workspace

AUTHOR = "consolidation"
_TYPES = ("preference", "fact")
_MOST_COMPARED = 2000


def keep_in_project(caller: Caller, root: Path, statements: list[ProjectStatement]) -> list[EpisodeEntry]:
    """Returns the new episodes. What the project's memory holds already, or has since overturned, makes none."""
    with closing(Workspace(Root(root), author=AUTHOR, clock=caller.clock, listener=caller.listener)) as workspace:
        workspace.reload_settings()
        # Most runs bring only facts that were said once, and those are not worth a first compile.
        if all(statement.needs_backing for statement in statements) and not workspace.store.episodes.file_ids():
            return []
        workspace.tokens.load()
        session = Session(workspace)
        with workspace.exclusive():
            catch_up(workspace)  # All of it, to know which text is from a private note.
            with session.reading() as store:
                known = [episode.entry for episode in episodes_of(store.episodes.newest([], _MOST_COMPARED))]
            writer = EpisodeWriter(session)
            entries = list(_new_entries(statements, known, origin_of(root).person))
            for entry in reversed(entries):
                writer.add([entry], private=bool(private_source(session, entry.content)), said_here=False)
            writer.commit("consolidate messages")
    return entries


def inferred_episodes(session: Session) -> list[StoredEpisode]:
    """Those that nobody has accepted, replaced or deleted yet. Call while `reading`."""
    rows = (row for name in _TYPES for row in session.store.episodes.newest(hidden_from(session), of_type=name))
    episodes = episodes_of(row for row in rows if f'"{INFERRED}"' in row.source)
    return [one for one in episodes if one.entry.metadata.get(INFERRED) and "superseded_by" not in one.entry.metadata]


def _new_entries(statements: list[ProjectStatement], known: list[EpisodeEntry], author: str) -> Iterator[EpisodeEntry]:
    """Both lists have the newest first, so that the user's last word stands."""
    for text, target, said_at, needs_backing in statements:
        last = next((entry for entry in known if says_all_of(entry.content, text) or _clash(entry.content, text)), None)
        if last is None:
            is_news = not needs_backing
        else:
            is_news = not says_all_of(last.content, text) and last.created.timestamp() < int(said_at)
        if is_news:
            created = datetime.fromtimestamp(int(said_at)).astimezone()
            chosen_type = "preference" if target == "user" else "fact"
            known.insert(
                0, EpisodeEntry(new_id(), text, created, chosen_type, metadata={INFERRED: True}, author=author)
            )
            yield known[0]


def _clash(one: str, other: str) -> bool:
    return overturns(one, other) or overturns(other, one)
