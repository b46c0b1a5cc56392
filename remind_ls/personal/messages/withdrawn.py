"""Keep what an ingested episode said out of a search of messages, once that episode is deleted or private.

`ingest` keeps its raw text as a message. The episode can then be changed by hand, with no program running, and changed
back. So nothing is erased: each search asks the workspace that the text came from.
"""

import re
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from remind_ls.errors import NotFoundError, RemindError
from remind_ls.personal.mount import PersonalMount, caller_of, open_personal, policy_for
from remind_ls.store.personal.messages import Message
from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.syntax.memory_notes.entities import speaker_of
from remind_ls.text.lines import well_formed
from remind_ls.text.words import sentences_of
from remind_ls.verbs.memory_folder import folder_name
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.database.origin import present_place
from remind_ls.workspace.locations import Root, database_path
from remind_ls.workspace.memory.layout import EPISODES
from remind_ls.workspace.privacy.ingested_episodes import INGESTED, entries_of, kept_times, withdrawn_episodes
from remind_ls.workspace.workspace import Workspace

_SOURCE = "ingest"
_MOST_EPISODES_OF_A_MESSAGE = 100


class _Withdrawn(NamedTuple):
    sentences: list[re.Pattern[str]]
    periods: list[tuple[float, float]]
    """When the text arrived of those episodes whose own words are unknown, or are not those of a message."""

    def covers(self, message: Message) -> bool:
        if any(start <= message.created_at < end for start, end in self.periods):
            return True
        return any(sentence.search(message.content) for sentence in self.sentences)


def note_database(session: Session) -> None:
    """Let searches from other workspaces find this one's database, where it is not the usual one."""
    workspace = session.workspace
    is_usual = workspace.database.path == database_path(Root(workspace.root.path), workspace.home)
    if not is_usual and not policy_for(caller_of(session)).opted_out:
        key = _database_key(well_formed(str(workspace.root.path)))
        with open_personal(session) as personal, personal.store.writing():
            personal.store.set(key, well_formed(str(workspace.database.path)))


def without_withdrawn(personal: PersonalMount, messages: list[Message]) -> list[Message]:
    """Nobody is shown the text of a deleted episode, and an agent not that of a private one either."""
    ingested: dict[str, list[Message]] = {}
    for message in messages:
        if message.source == _SOURCE:
            ingested.setdefault(message.workspace, []).append(message)
    texts: dict[Message, str] = {}
    for root, of_root in ingested.items():
        texts |= _reduced_texts(personal, root, of_root)
    shown = [message._replace(content=texts.get(message, message.content)) for message in messages]
    return [message for message in shown if message.content]


def _database_key(root: str) -> str:
    return f"database of {root}"


def _reduced_texts(personal: PersonalMount, root: str, messages: list[Message]) -> dict[Message, str]:
    """What is left of each of a workspace's messages that a withdrawn episode came from."""
    try:
        with closing(_open(personal, root)) as workspace:
            workspace.reload_settings()
            session = Session(workspace, for_agent=personal.caller.is_agent)
            folder = folder_name(session)
            if workspace.root.path.is_dir():
                catch_up(workspace, [folder])
            if session.screen.hides(f"{folder}/{EPISODES}/any{NOTE_SUFFIX}"):
                return dict.fromkeys(messages, "")
            with session.reading():
                withdrawn = _find_withdrawn(personal, root, session)
                covered = filter(withdrawn.covers, messages)
                return {message: _still_shown(session, message, withdrawn) for message in covered}
    except RemindError:
        # That workspace cannot say what is private.
        return dict.fromkeys(messages, "") if personal.caller.is_agent else {}


def _open(personal: PersonalMount, root: str) -> Workspace:
    caller = personal.caller
    place = Root(present_place(Path(root), caller.home))
    for database in (Path(personal.store.get(_database_key(root)) or ""), database_path(place, caller.home)):
        if database.is_file():
            return Workspace(place, author=caller.author, database=database, clock=caller.clock)
    raise NotFoundError(f"{root} has no database")


def _find_withdrawn(personal: PersonalMount, root: str, session: Session) -> _Withdrawn:
    store = session.store
    hidden = session.screen.hidden_file_ids()
    withdrawn = _Withdrawn([], [])
    erased = kept_times(store)
    for episode in withdrawn_episodes(store, hidden):
        erased.pop(episode.id, None)
        period = _arrival(session, episode.created.timestamp())
        arrived = personal.store.messages.texts_during(_SOURCE, root, *period)
        sentences = _patterns_of(episode.content)
        withdrawn.sentences.extend(sentences)
        if not all(any(sentence.search(text) for text in arrived) for sentence in sentences):
            withdrawn.periods.append(period)
    if erased:
        for episode_id in erased.keys() - store.episodes.live_ids(hidden):
            withdrawn.periods.append(_arrival(session, erased[episode_id]))
    return withdrawn


def _arrival(session: Session, created: float) -> tuple[float, float]:
    """An episode's text arrived after the buffer was last read before. Its time is in whole seconds."""
    return session.store.episodes.last_created_before(created, holding=INGESTED), created + 1


def _still_shown(session: Session, message: Message, withdrawn: _Withdrawn) -> str:
    """The sentences that other episodes hold. The rest may well be about the withdrawn one."""
    text = message.content
    for sentence in withdrawn.sentences:
        text = sentence.sub("…", text)
    sources = session.store.episodes.live_sources_from(
        int(message.created_at), session.screen.hidden_file_ids(), _MOST_EPISODES_OF_A_MESSAGE
    )
    kept = {}
    for episode in entries_of(source for source in sources if INGESTED in source):
        for sentence in _patterns_of(episode.content):
            found = sentence.search(text)
            if found:
                kept[found.start()] = found[0]
    return " … ".join(kept[start] for start in sorted(kept))


def _patterns_of(content: str) -> list[re.Pattern[str]]:
    """Triage names the speaker, changes a capital, and joins sentences that were apart."""
    speaker = speaker_of(content)
    said = content[len(speaker) + 2 :] if speaker else content
    sentences = (re.findall(r"\w+", sentence) for sentence in sentences_of(said))
    return [re.compile(r"(?i)(?<!\w)" + r"\W+".join(words) + r"(?!\w)") for words in sentences if words]
