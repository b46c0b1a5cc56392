"""Collect raw text in a buffer that outlasts a crash, and turn what matters in it into episodes."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import NotRequired, TypedDict

from remind_ls.episodes import triage
from remind_ls.episodes.consolidation import run
from remind_ls.episodes.locks import turn
from remind_ls.episodes.recall import recall
from remind_ls.episodes.remember import kept_private
from remind_ls.episodes.storage.reader import screened
from remind_ls.episodes.storage.validation import clean_entities, clean_text
from remind_ls.episodes.storage.writer import EpisodeWriter, new_id, now_of
from remind_ls.errors import RemindError, UsageError
from remind_ls.models.chat import ModelError
from remind_ls.personal.private_text import private_source
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.syntax.secrets.detector import redact
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.session import Session
from remind_ls.workspace.chat_model import chat_model
from remind_ls.workspace.privacy.screen import Screen

_KEPT_ON_FAILURE = 2000
_CONTEXT = 500


class IngestResult(TypedDict):
    ids: list[str]
    """Those of the new episodes."""
    flushed_characters: int
    """How much text was read."""
    buffered_characters: int
    """How much still waits."""
    buffer_size: int
    consolidation: NotRequired[run.ConsolidationReport]
    private: NotRequired[bool]
    """True if the text is from a private note, and so went into private episodes."""
    started: NotRequired[bool]
    """True if a model will read the full buffer in the background."""
    warning: NotRequired[str]


class EndSessionResult(run.ConsolidationReport):
    ids: list[str]
    """Those of the episodes that came from the buffer."""


@verb(group="episodes", effect=Effect.WRITES_FILES, slow=True)
def ingest(session: Session, content: str, *, source: str = "conversation") -> IngestResult:
    """Buffer raw text, such as a conversation. A full buffer is read for what is worth remembering."""
    from remind_ls.personal.messages.record import record_ingested
    from remind_ls.personal.messages.withdrawn import note_database

    workspace = session.workspace
    shapes = Screen(workspace).shapes  # Nobody has chosen these words, so their secrets are never stored.
    text = redact(clean_text(session, "content", content), shapes)
    source = shorten(redact(source, shapes)) or "conversation"
    private_note = private_source(session, content)
    if private_note:
        return {**_ingest_privately(session, text, source), "private": True, "warning": kept_private(private_note)}
    with session.store.writing():
        session.store.episodes.buffer(text, source, workspace.clock.now())
    note_database(session)
    record_ingested(session, text, source)
    if buffered(session) < workspace.settings.episodes.ingest_buffer_size:
        return _result(session, [], 0)
    with suppress(ModelError):
        if session.screen.guarded and chat_model(workspace, for_ingest=True):
            # Its server takes over, so that an agent need not wait.
            return {**_result(session, [], 0), "started": True}
    return flush_ingest(session)


@verb(group="episodes", effect=Effect.WRITES_FILES, slow=True)
def flush_ingest(session: Session) -> IngestResult:
    """Read what is in the buffer now, however little it is."""
    workspace = session.workspace
    settings = workspace.settings.episodes
    warnings: set[str] = set()
    with turn(workspace, "ingesting"):
        size = buffered(session)
        pieces = session.store.episodes.buffered()
        entries: dict[str, EpisodeEntry] = {}  # By their text, so that a repeat is kept once.
        for source, group in groupby(pieces, lambda piece: piece.source):
            for chunk in triage.chunks_of("\n".join(piece.text for piece in group), settings.ingest_buffer_size):
                for entry in _new_entries(session, _triage(session, chunk, warnings), source):
                    entries.setdefault(entry.content.lower(), entry)
        workspace.tokens.load()
        with workspace.exclusive():
            change = EpisodeWriter(session)
            change.add(entries.values())
            change.commit(f"ingest: {len(entries)} episodes")
        # After a crash between these two the text is read again, and what it said is known by then.
        if pieces:
            with session.store.writing():
                session.store.episodes.drop_buffered(pieces[-1].id)
    result = _result(session, [entry.id for entry in entries.values()], size)
    if entries and settings.auto_consolidate:
        try:
            result["consolidation"] = run.consolidate(session, force=True)
        except RemindError as error:
            warnings.add(f"the new episodes are not consolidated yet: {error}")
    if warnings:
        result["warning"] = "; ".join(sorted(warnings))
    return result


@verb(group="concepts", effect=Effect.WRITES_FILES, slow=True)
def end_session(session: Session) -> EndSessionResult:
    """Read the buffer, and consolidate all that is pending."""
    flushed = flush_ingest(session)
    consolidation = flushed.get("consolidation") or run.consolidate(session, force=True)
    result: EndSessionResult = {**consolidation, "ids": flushed["ids"]}
    if "warning" in flushed:
        result["warning"] = flushed["warning"]
    return result


def buffered(session: Session) -> int:
    return session.store.episodes.buffered_characters()


def _new_entries(session: Session, verdict: triage.Verdict, source: str) -> Iterator[EpisodeEntry]:
    """An entry for each thing that triage kept and no episode says yet, without its secrets."""
    if verdict.density < session.workspace.settings.episodes.ingest_min_density:
        return
    screen = Screen(session.workspace, guarded=True)
    for extracted in verdict.kept:
        content = screen.text(extracted.content)
        if session.store.episodes.has_said(content, screen.hidden_file_ids()):
            continue
        outcome = extracted.metadata if extracted.type == "outcome" else {}
        details = screened(screen, outcome | {"source": source}) | {"triage_density": verdict.density}
        entities = _entities(session, extracted)
        yield EpisodeEntry(new_id(), content, now_of(session), extracted.type, entities, 1, details)


def _ingest_privately(session: Session, text: str, source: str) -> IngestResult:
    """At once and by rule, since the buffer is read by a model and a message by agents."""
    workspace = session.workspace
    entries: dict[str, EpisodeEntry] = {}
    for chunk in triage.chunks_of(text, workspace.settings.episodes.ingest_buffer_size):
        density, kept = triage.by_rule(chunk)
        if density < workspace.settings.episodes.ingest_min_density:
            continue
        for extracted in kept:
            if not session.store.episodes.has_said(extracted.content, ()):
                details = extracted.metadata | {"source": source, "triage_density": density}
                entry = EpisodeEntry(new_id(), extracted.content, now_of(session), extracted.type, (), 1, details)
                entries.setdefault(entry.content.lower(), entry)
    workspace.tokens.load()
    with workspace.exclusive():
        change = EpisodeWriter(session)
        change.add(entries.values(), private=True)
        change.commit(f"ingest: {len(entries)} episodes")
    return _result(session, [entry.id for entry in entries.values()], len(text))


def _result(session: Session, ids: list[str], flushed: int) -> IngestResult:
    size = session.workspace.settings.episodes.ingest_buffer_size
    return {"ids": ids, "flushed_characters": flushed, "buffered_characters": buffered(session), "buffer_size": size}


def _triage(session: Session, chunk: str, warnings: set[str]) -> triage.Verdict:
    workspace = session.workspace
    workspace.background.check_running()
    try:
        model = chat_model(workspace, for_ingest=True)
        if model is None or not chunk.strip():
            return triage.by_rule(chunk)
        near = recall(Session(workspace, for_agent=True), chunk[:_CONTEXT], k=5, episode_k=0, peek=True)
        return triage.by_model(model, chunk, [concept["summary"][:_CONTEXT] for concept in near["concepts"]])
    except ModelError as error:
        workspace.background.check_running()
        warnings.add(f"the text was read without the model: {error}")
    verdict = triage.by_rule(chunk)
    whole = triage.ExtractedEpisode(chunk[:_KEPT_ON_FAILURE].strip(), "observation", [], {})
    return verdict if verdict.kept or not whole.content else triage.Verdict(0.5, [whole])


def _entities(session: Session, kept: triage.ExtractedEpisode) -> tuple[str, ...]:
    with suppress(UsageError):
        return clean_entities(session, kept.entities)
    return ()
