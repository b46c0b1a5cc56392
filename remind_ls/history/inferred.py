"""What consolidation has inferred from conversations, as the review lists it, and how it is accepted."""

from dataclasses import replace
from typing import NotRequired, TypedDict

from remind_ls.episodes.remember import current, rewrite
from remind_ls.episodes.results import WrittenEpisode
from remind_ls.personal.mount import SNAPSHOT_PREFIX
from remind_ls.verbs.session import Session
from remind_ls.workspace.privacy.held_back import INFERRED

CONSOLIDATION = SNAPSHOT_PREFIX + "consolidation"
"""The message of a run's snapshot in the personal memory."""


class InferredText(TypedDict):
    """An episode of this project, or all that one run did to the personal memory."""

    files: list[str]
    added: list[str]
    removed: list[str]
    created_at: int
    """In seconds since 1970."""
    root: str
    episode_id: NotRequired[str]
    """`delete_episode` undoes it."""
    snapshot_id: NotRequired[int]
    """`revert` undoes it, in `root`."""


def accept_episode(session: Session, episode_id: str) -> WrittenEpisode:
    """It is accepted in its note, and so in every worktree."""
    episode = current(session, episode_id)
    metadata = {key: value for key, value in episode.entry.metadata.items() if key != INFERRED}
    return rewrite(session, [(episode, replace(episode.entry, metadata=metadata))], f"update:{episode_id}")
