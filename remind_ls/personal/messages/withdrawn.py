"""Keep what an ingested episode said out of a search of messages, once that episode is deleted or private.

`ingest` keeps its raw text as a message. The episode can then be changed by hand, with no program running, and changed
back. So nothing is erased: each search asks the workspace that the text came from.
"""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from remind_ls.errors import NotFoundError, RemindError
from remind_ls.personal.mount import PersonalMount, caller_of, open_personal, policy_for
from remind_ls.store.personal.messages import Message
from remind_ls.syntax.markdown.parser import parse
from remind_ls.syntax.memory_notes.entities import speaker_of
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry, entries_in
from remind_ls.text.lines import well_formed
from remind_ls.text.words import sentences_of
from remind_ls.verbs.memory_folder import folder_name
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.episode_index import EPISODES
from remind_ls.workspace.locations import Root, database_path
from remind_ls.workspace.workspace import Workspace

_SOURCE = "ingest"
_INGESTED = "triage_density"
"""Only an episode that came through `ingest` has this key."""


class _Withdrawn(NamedTuple):
    sentences: list[re.Pattern[str]]
    periods: list[tuple[float, float]]
    """When the text arrived from which a model or a person made an episode in other words."""

    def screened(self, message: Message) -> Message | None:
        if any(start <= message.created_at < end for start, end in self.periods):
            return None
        text = message.content
        for sentence in self.sentences:
            text = sentence.sub("…", text)
        return message._replace(content=text)


_EVERYTHING = _Withdrawn([], [(float("-inf"), float("inf"))])


def note_database(session: Session) -> None:
    """Let searches from other workspaces find this one's database, where it is not the usual one."""
    workspace = session.workspace
    is_usual = workspace.database.path == database_path(Root(workspace.root.path), workspace.home)
    if not is_usual and not policy_for(caller_of(session)).opted_out:
        with open_personal(session) as personal, personal.store.writing():
            personal.store.set(
                _database_key(well_formed(str(workspace.root.path))), well_formed(str(workspace.database.path))
            )


def without_withdrawn(personal: PersonalMount, messages: list[Message]) -> list[Message]:
    """Nobody is shown the text of a deleted episode, and an agent not that of a private one either."""
    roots = {message.workspace for message in messages if message.source == _SOURCE}
    withdrawn = {root: _withdrawn_in(personal, root) for root in roots}
    shown = (withdrawn[one.workspace].screened(one) if one.source == _SOURCE else one for one in messages)
    return [message for message in shown if message]


def _database_key(root: str) -> str:
    return f"database of {root}"


def _withdrawn_in(personal: PersonalMount, root: str) -> _Withdrawn:
    try:
        with closing(_open(personal, root)) as workspace:
            workspace.reload_settings()
            session = Session(workspace, for_agent=personal.caller.is_agent)
            folder = folder_name(session)
            if workspace.root.path.is_dir():
                catch_up(workspace, [folder])
            if session.screen.hides(f"{folder}/{EPISODES}/any.md"):
                return _EVERYTHING
            return _locate(personal, root, session)
    except RemindError:
        # That workspace cannot say what is private.
        return _EVERYTHING if personal.caller.is_agent else _Withdrawn([], [])


def _open(personal: PersonalMount, root: str) -> Workspace:
    caller, place = personal.caller, Root(Path(root))
    for database in (Path(personal.store.get(_database_key(root)) or ""), database_path(place, caller.home)):
        if database.is_file():
            return Workspace(place, author=caller.author, database=database, clock=caller.clock)
    raise NotFoundError(f"{root} has no database")


def _locate(personal: PersonalMount, root: str, session: Session) -> _Withdrawn:
    withdrawn = _Withdrawn([], [])
    for episode in _withdrawn_episodes(session):
        # Its text arrived after the buffer was last read before. An episode's time is in whole seconds.
        created = episode.created.timestamp()
        period = session.store.episodes.last_created_before(created, holding=_INGESTED), created + 1
        arrived = personal.store.messages.texts_during(_SOURCE, root, *period)
        sentences = _patterns_of(episode.content)
        withdrawn.sentences.extend(sentences)
        if not all(any(sentence.search(text) for text in arrived) for sentence in sentences):
            withdrawn.periods.append(period)
    return withdrawn


def _withdrawn_episodes(session: Session) -> Iterator[EpisodeEntry]:
    """Those that are deleted or hidden, and those that only history still has."""
    with session.reading() as store:
        hidden = session.screen.hidden_file_ids()
        shown = store.episodes.live_ids(hidden)
        texts = {*store.episodes.sources_holding(_INGESTED), *store.history.old_texts_holding(_INGESTED)}
        for text in texts:
            # Parsing is slow, and most of these episodes are still shown.
            if shown.issuperset(re.findall(r" \^([0-9A-Za-z-]{8,})", text) or [""]):
                continue
            for placed in entries_in(parse(text.split("\n")), ""):
                entry = placed.entry
                if entry.id not in shown and not store.episodes.has_said(entry.content, hidden):
                    yield entry


def _patterns_of(content: str) -> list[re.Pattern[str]]:
    """Triage names the speaker, changes a capital, and joins sentences that were apart."""
    speaker = speaker_of(content)
    sentences = (re.findall(r"\w+", one) for one in sentences_of(content[len(speaker) + 2 :] if speaker else content))
    return [re.compile(r"(?i)(?<!\w)" + r"\W+".join(words) + r"(?!\w)") for words in sentences if words]
