"""A git repository with some code, and episodes about it."""

import time

from remind_ls.episodes.marks import episodes_about_file, marks_of
from remind_ls.episodes.storage.reader import live_episodes
from remind_ls.episodes.storage.writer import EpisodeWriter, new_id, now_of
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.workspace.drift.changes import with_code_seen
from tests.support.repositories import commit

LIMITS = """\
import time

BURST = 10


def check_limit(user):
    calls = count_calls(user)
    return calls < 100


def reset(user):
    forget_calls(user)
    log("reset", user, time.time())
"""


def start(vault):
    vault.clock.seconds = time.time() - 2
    vault.git("init", "-b", "main")
    return commit(vault, {"src/limits.py": LIMITS, "README.md": "# App\n"})


def said(vault, content, *entities, as_of_old=False):
    """The id of a new episode. One `as_of_old` has no branch, commit or fingerprints, as those of 0.1.0."""
    session = vault.memory._session
    entry = EpisodeEntry(new_id(), content, now_of(session), None, entities)
    with session.workspace.exclusive():
        writer = EpisodeWriter(session)
        writer.add([entry if as_of_old else with_code_seen(session.workspace, entry)], said_here=not as_of_old)
        writer.commit(f"remember:{entry.id}")
    return entry.id


def marks(vault, episode_id, session=None):
    vault.memory.compile()
    session = session or vault.memory._session
    with session.reading():
        return marks_of(session, [live_episodes(session, [episode_id])[episode_id].entry]).get(episode_id, [])


def about(vault, file):
    with vault.memory._session.reading():
        return {episode.entry.id for episode in episodes_about_file(vault.memory._session, file)}
