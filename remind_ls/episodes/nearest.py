"""What memory already holds that is the same as a new episode, or near it."""

from collections.abc import Collection
from itertools import islice

from remind_ls.episodes.results import ShownEpisode
from remind_ls.episodes.shown import describe_episodes
from remind_ls.episodes.storage.reader import StoredEpisode, episodes_of, hidden_from
from remind_ls.search.bearing import bears_on
from remind_ls.search.labels import disputes_in
from remind_ls.search.standing import Subjects, standings
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.compiler import catch_up

_NEAREST, _COMPARED = 3, 8


def repeat_of(session: Session, new: EpisodeEntry, replaces: Collection[StoredEpisode]) -> StoredEpisode | None:
    """The episode that says the same and is current. To say an outdated or disputed thing again is news.

    Call while `reading`.
    """
    if session.screen.text(new.content) != new.content:
        return None  # Or an agent could try out guesses at a secret.
    same = episodes_of(session.store.episodes.saying(new.content, hidden_from(session)))
    old = next((old for old in same if _adds_nothing(new, old.entry)), None)
    if old is None or any(_is_news_against(other, old) for other in replaces):
        return None
    standing = standings(session, [old.row])[old.entry.id]
    return old if standing.state == "current" and not disputes_in(session, old.entry, standing) else None


def _adds_nothing(new: EpisodeEntry, old: EpisodeEntry) -> bool:
    return (
        new.content.strip() == old.content.strip()
        and new.chosen_type in (None, old.type)
        and (new.chosen_type == "task") == (old.type == "task")
        and old.status != "done"
        and new.confidence == old.confidence
        and (not new.given_entities or set(new.entities) <= set(old.entities))
        and all(old.metadata.get(key) == value for key, value in new.metadata.items())
    )


def _is_news_against(outdated: StoredEpisode, repeated: StoredEpisode) -> bool:
    """An episode cannot have replaced one that came after it."""
    is_done = outdated.entry.metadata.get("superseded_by") == repeated.entry.id
    return not is_done and outdated.row.created >= repeated.row.created


def nearest_to(session: Session, new: EpisodeEntry, *, is_repeat: bool) -> list[ShownEpisode]:
    """Those that were current until this one came. It takes one search, so that `remember` stays cheap."""
    with session.reading() as store:
        nearest, head = _nearest(session, new, is_repeat), store.history.head_id()
    if nearest:  # `remember` has not looked for changed files, and one of these may have just become private.
        catch_up(session.workspace, sorted({episode["file"] for episode in nearest}))
        if session.store.history.head_id() != head:
            return nearest_to(session, new, is_repeat=is_repeat)
    return nearest


def _nearest(session: Session, new: EpisodeEntry, is_repeat: bool) -> list[ShownEpisode]:
    text, language = session.screen.text(new.content), session.workspace.settings.search.language
    subjects = Subjects(session, without="" if is_repeat else new.id)
    bearing = (found for found in subjects.near(text) if bears_on(text, subjects.text_of(found), language))
    near = list(islice(bearing, _COMPARED))
    if not near:
        return []
    known = subjects.standings((row for _, row in near), most=0)
    current = {known[entry.id].current.entry.id: StoredEpisode(*known[entry.id].current) for entry, _ in near}
    current.pop(new.id, None)  # What it has outdated leads to itself.
    episodes = [episode for episode_id, episode in current.items() if known[episode_id].state == "current"]
    return describe_episodes(session, episodes[:_NEAREST], known)
