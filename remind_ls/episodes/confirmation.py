"""Say that an episode still holds, though its code or its branch has moved on."""

from remind_ls.episodes.remember import current, rewrite
from remind_ls.episodes.results import WrittenEpisode
from remind_ls.verbs.session import Session
from remind_ls.workspace.drift.changes import confirmed


def confirm(session: Session, episode_id: str) -> WrittenEpisode:
    with session.workspace.exclusive():
        episode = current(session, episode_id)
        entry = confirmed(session.workspace, episode.entry, episode.entry)
        return rewrite(session, [(episode, entry)], f"update:{entry.id}")
