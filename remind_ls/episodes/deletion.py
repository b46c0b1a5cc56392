"""Delete episodes and concepts, bring them back, or erase them for good."""

from dataclasses import replace
from typing import Literal, NotRequired, TypedDict

from remind_ls.english.sentences import sentences_in
from remind_ls.episodes.concepts.editor import ConceptEditor
from remind_ls.episodes.concepts.update import current_concept, describe_concept, described_after
from remind_ls.episodes.remember import current, rewrite
from remind_ls.episodes.results import ConceptInfo, EpisodeInfo, WrittenConcept, WrittenEpisode
from remind_ls.episodes.storage.reader import (
    StoredConcept,
    StoredEpisode,
    describe_episode,
    episodes_of,
    hidden_from,
    name_of,
)
from remind_ls.episodes.storage.writer import now_of
from remind_ls.errors import ConflictError
from remind_ls.store.episodes.concepts import ConceptRow
from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.syntax.memory_notes.entities import speaker_of
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.memory_folder import folder_name
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.database.erasure import erase_history_of
from remind_ls.workspace.memory.layout import CONCEPTS

_MAY_REMAIN = (
    "the ingested text that this came from may still be among the messages, in other words;"
    " `session-search` finds its conversation, and `messages purge` erases that"
)


class DeletedItems(TypedDict):
    episodes: list[EpisodeInfo]
    concepts: list[ConceptInfo]


class PurgedItems(TypedDict):
    id: NotRequired[str]
    """That of the episode or concept that was asked for."""
    episodes: int
    concepts: int
    files: list[str]
    """The notes whose history was erased."""
    warning: NotRequired[str]
    """Says that ingested text may still be among the messages."""


@verb(group="deletion", effect=Effect.WRITES_FILES)
def delete_episode(session: Session, episode_id: str) -> WrittenEpisode:
    """Take an episode out of every search and every concept. `restore-episode` brings it back."""
    with session.workspace.exclusive():
        episode = current(session, episode_id)
        now = now_of(session)
        copies = [copy for copy in _copies(session, episode) if not copy.entry.deleted]
        pairs = [(copy, replace(copy.entry.settling("deleted"), deleted=now)) for copy in copies]
        return rewrite(session, pairs, f"delete:{episode.row.id}")


@verb(group="deletion", effect=Effect.WRITES_FILES)
def restore_episode(session: Session, episode_id: str) -> WrittenEpisode:
    """Bring back a deleted episode, with its entities."""
    with session.workspace.exclusive():
        episode = current(session, episode_id, deleted=None)
        restored = replace(episode.entry.settling("deleted"), deleted=None)
        if restored == episode.entry:
            current(session, episode_id, deleted=True)  # This says that it is not.
        return rewrite(session, [(episode, restored)], f"restore:{episode.row.id}")


@verb(group="deletion", effect=Effect.WRITES_FILES)
def delete_concept(session: Session, concept_id: str) -> WrittenConcept:
    """Take a concept out of every search. Its episodes stay, and are not consolidated again."""
    return _set_deleted(session, concept_id, deleted=True)


@verb(group="deletion", effect=Effect.WRITES_FILES)
def restore_concept(session: Session, concept_id: str) -> WrittenConcept:
    """Bring back a deleted concept, with the relations to it."""
    return _set_deleted(session, concept_id, deleted=False)


@verb(group="deletion", effect=Effect.READS)
def list_deleted(
    session: Session, *, item_type: Literal["episodes", "concepts", "all"] = "all", limit: int = 20
) -> DeletedItems:
    """What was deleted and can be restored, the latest first."""
    limit = bounded(limit, 20, 10**9)
    with session.reading() as store:
        hidden = hidden_from(session)
        episodes = episodes_of(store.episodes.deleted(hidden, limit)) if item_type != "concepts" else []
        concepts = store.episodes.concepts.deleted(hidden, limit) if item_type != "episodes" else []
        return {
            "episodes": [describe_episode(session, episode) for episode in episodes],
            "concepts": [describe_concept(session, StoredConcept(row)) for row in concepts],
        }


@verb(group="deletion", effect=Effect.WRITES_FILES)
def purge_episode(session: Session, episode_id: str) -> PurgedItems:
    """Erase an episode for good. The history of its note, and of the concepts that quoted it, goes too."""
    with session.workspace.exclusive():
        episode = current(session, episode_id, deleted=None)
        result: PurgedItems = {"id": episode.entry.id, **_purge(session, [episode], [])}
    if _purge_ingested(session, [episode]):
        result["warning"] = _MAY_REMAIN
    return result


@verb(group="deletion", effect=Effect.WRITES_FILES)
def purge_concept(session: Session, concept_id: str) -> PurgedItems:
    """Erase a concept and its history for good. Its episodes stay."""
    with session.workspace.exclusive():
        concept = current_concept(session, concept_id, deleted=None)
        return {"id": concept.id, **_purge(session, [], [concept])}


@verb(group="deletion", effect=Effect.WRITES_FILES)
def purge_all(session: Session) -> PurgedItems:
    """Erase every deleted episode and concept for good."""
    with session.workspace.exclusive():
        catch_up(session.workspace, [folder_name(session)])
        with session.reading() as store:
            episodes = episodes_of(store.episodes.deleted(hidden_from(session)))
            concepts = list(map(StoredConcept, store.episodes.concepts.deleted(hidden_from(session))))
        result = _purge(session, episodes, concepts)
    if _purge_ingested(session, episodes):
        result["warning"] = _MAY_REMAIN
    return result


def _copies(session: Session, episode: StoredEpisode) -> list[StoredEpisode]:
    """The episode in every note that has it, as after a sync tool has made a conflict copy."""
    with session.reading() as store:
        rows = store.episodes.copies(episode.entry.id)
        return episodes_of(row for row in rows if not session.screen.hides(row.path))


def _set_deleted(session: Session, concept_id: str, *, deleted: bool) -> WrittenConcept:
    with session.workspace.exclusive():
        concept = current_concept(session, concept_id, deleted=not deleted)
        editor = ConceptEditor(session)
        with session.reading():
            editor.edit(concept.id).deleted = editor.now if deleted else None
            change = editor.change()
        return described_after(session, concept.id, change.commit(f"{'delete' if deleted else 'restore'}:{concept.id}"))


def _purge(session: Session, episodes: list[StoredEpisode], concepts: list[StoredConcept]) -> PurgedItems:
    session.require_edit_notes("purging")
    workspace = session.workspace
    store = session.store
    editor = ConceptEditor(session, erasing=True)
    copies = [copy for episode in episodes for copy in _copies(session, episode)]
    with session.reading():
        for copy in copies:
            editor.change_episode(copy, None)
        for concept in concepts:
            editor.remove(concept.id)
        outdated = _outdated_versions(session, episodes, concepts)
        for row in outdated:
            if editor.draft(row.id):
                editor.edit(row.id)  # It takes over what people wrote in them.
        change = editor.change()
        for row in outdated:
            change.put(row.path, None)
        paths = {row.path for row in outdated} | {copy.row.path for copy in copies}
        paths.update(record.path for copy in copies for record in store.episodes.changes.records_of(copy.row.id))
        paths.update(path for concept in concepts for path in store.episodes.concepts.paths(concept.id))
    edited = {edit.source.path for edit in change.edits()}
    opened = sorted(edited & workspace.buffers.drafts.keys())
    if opened:
        raise ConflictError(f"{opened[0]} is open, and its editor would keep the text; close it first")
    change.commit("purge")
    if workspace.mount.in_work_tree and any(map(change.team.has, paths)):
        workspace.listener.message("warning", "it was shared, so it stays in the commits that hold it")
    paths |= _once_citing(session, f"{change.folder}/{CONCEPTS}", [episode.entry.id for episode in episodes])
    if paths:
        erase_history_of(workspace, paths)
    return {"episodes": len(episodes), "concepts": len(concepts), "files": sorted(paths)}


def _outdated_versions(
    session: Session, episodes: list[StoredEpisode], concepts: list[StoredConcept]
) -> list[ConceptRow]:
    """The earlier notes of shared concepts that quote these episodes, or show the title of one that does or goes."""
    table = session.store.episodes.concepts
    ids = [episode.entry.id for episode in episodes]
    quoting = [row for episode_id in ids for row in table.outdated_holding(f"#^{episode_id}")]
    titled = {row.id for row in (*quoting, *table.built_on(ids))} | {concept.id for concept in concepts}
    names = [name_of(path) for concept_id in titled for path in table.paths(concept_id)]
    return quoting + [row for name in names for row in table.outdated_holding(f"[[{name}|")]


def _purge_ingested(session: Session, episodes: list[StoredEpisode]) -> bool:
    """Strike these episodes' sentences from the messages that `ingest` kept. True if some of the text may remain.

    Call with no lock held, since the messages belong to another workspace.
    """
    from remind_ls.personal.messages.record import strike_ingested

    sentences = []
    for entry, _ in episodes:
        if "triage_density" in entry.metadata:
            # Triage names the speaker, and joins sentences that were apart.
            speaker = speaker_of(entry.content)
            said = entry.content[len(speaker) + 2 :] if speaker else entry.content
            sentences += [sentence.rstrip(".!?") for sentence in sentences_in(said) if sentence.rstrip(".!?")]
    return bool(sentences and strike_ingested(session, sentences))


def _once_citing(session: Session, folder: str, ids: list[str]) -> set[str]:
    """The concepts, gone or not, whose history quotes one of these episodes, or names a concept that did."""
    table = session.store.episodes.concepts
    citing = {path for episode_id in ids for path in table.once_holding(folder, f"#^{episode_id}")}
    names = (path.rpartition("/")[2].removesuffix(NOTE_SUFFIX) for path in citing)
    return citing | {path for name in names for path in table.once_holding(folder, f"[[{name}|")}
