"""Verbs about the workspace as a whole: compile it, count it, and erase from it."""

from statistics import fmean, median
from typing import TypedDict

from remind_ls.errors import NotFoundError, UsageError
from remind_ls.syntax.file_formats import DERIVED_FORMATS, derived_format, is_note
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.items import find_file
from remind_ls.verbs.session import Session
from remind_ls.verbs.snapshot_titles import title_of
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.embeddings import embed_now
from remind_ls.workspace.compile.recorder import OUTSIDE, Recorder
from remind_ls.workspace.database.erasure import erase_history_of


class CompileSummary(TypedDict):
    snapshot_id: int
    files: int
    """How many files were read."""
    added: int
    """How many blocks were added."""
    modified: int
    removed: int
    problems: list[str]


class NodeCounts(TypedDict):
    total: int
    by_type: dict[str, int]
    tokens: int
    tokens_estimated: bool
    """True until the cl100k_base vocabulary is downloaded."""


class SnapshotCounts(TypedDict):
    count: int
    head_id: int
    cursor_hash: str
    latest_message: str
    latest_title: str
    """The message with words in place of ids."""
    latest_age_s: int


class TemperatureCounts(TypedDict):
    avg: float
    median: float
    hot: int
    cold: int
    pinned: int
    cold_threshold: float
    hot_threshold: float


class RelationCounts(TypedDict):
    total: int
    by_origin: dict[str, int]
    pending: int
    """Links that lead nowhere yet."""


class NoteStats(TypedDict):
    root: str
    db_path: str
    db_bytes: int
    nodes: NodeCounts
    snapshots: SnapshotCounts
    temperature: TemperatureCounts
    relations: RelationCounts
    fts_rows: int
    """How many texts the search index holds."""
    notes: int
    problems: list[str]


class FileCounts(TypedDict):
    path: str
    nodes: int
    tokens: int


class FilesResult(TypedDict):
    files: list[FileCounts]


class PurgeResult(TypedDict):
    files: list[str]
    """The notes whose history was erased."""


@verb(group="admin", effect=Effect.WRITES_STORE, name="compile", catches_up=False)
def compile_notes(
    session: Session,
    path: str | None = None,
    *,
    message: str | None = None,
    reseed_temperatures: bool = False,
    reseed_pinned: bool = False,
) -> CompileSummary:
    """Compile what has changed, everywhere or under a path. The reseeds apply the seed files to old blocks."""
    workspace, store = session.workspace, session.store
    inner = session.path_of(path) if path else "."
    location = workspace.locate(inner)
    inside = store.files.under(inner)
    is_hidden = session.screen.hides(inner) or (inside and all(map(session.screen.hides, inside)) and inner != ".")
    if is_hidden or not (location.exists() or inside):
        raise NotFoundError(f"{path} does not exist", code="no-file")
    if location.is_file() and not (is_note(inner) or derived_format(inner)):
        suffixes = [suffix for file_format in DERIVED_FORMATS.values() for suffix in file_format.suffixes]
        raise UsageError(f"{path} is not Markdown, nor any of {', '.join(suffixes)}")
    timeout = workspace.settings.compile.wall_clock_timeout
    author = OUTSIDE if session.screen.guarded else None  # An agent may be recording the person's changes.
    recorder = Recorder(workspace, session.screen.incoming(message), author) if message else None
    deadline = workspace.clock.uptime() + timeout if timeout else None
    # A first snapshot of only some notes would make a rollback to it remove the others.
    whole = inner == "." or not store.history.head_id()
    compiled = catch_up(workspace, None if whole else [inner], recorder, deadline=deadline)
    if inner in compiled.declined:
        raise UsageError(f"{path} is not indexed: {compiled.declined[inner]}")

    if reseed_temperatures or reseed_pinned:
        _reseed(session, inner, temperatures=reseed_temperatures, pins=reseed_pinned)
    embed_now(workspace)
    made = compiled.snapshot_id or 0
    counts = store.history.tally(made - 1, made, session.screen.hidden_history())
    return {
        "snapshot_id": store.history.head_id(),
        "files": compiled.read,
        "added": counts.get("add", 0),
        "modified": counts.get("mod", 0),
        "removed": counts.get("rem", 0),
        "problems": [*map(session.screen.scan_problem, compiled.problems), *skipped(session)],
    }


def stats(session: Session) -> NoteStats:
    """Counts of nodes, snapshots, heat and relations."""
    workspace = session.workspace
    limits = workspace.settings.temperature
    with session.reading() as store:
        hidden = session.screen.hidden_file_ids()
        head = store.history.head()
        types = store.counts.by_type(hidden)
        relations = store.counts.by_origin(hidden)
        states = store.counts.heat(hidden)
        temperatures = [temperature for temperature, _ in states]
        pending = relations.pop("pending", 0)
        return {
            "root": str(workspace.root.path),
            "db_path": str(workspace.database.path),
            "db_bytes": store.size(),
            "nodes": {
                "total": sum(count for _, count, _ in types),
                "by_type": {name: count for name, count, _ in types},
                "tokens": sum(tokens for _, _, tokens in types),
                "tokens_estimated": not workspace.tokens.available,
            },
            "snapshots": {
                "count": store.history.count(),
                "head_id": head.id if head else 0,
                "cursor_hash": head.cursor_hash if head else "",
                "latest_message": session.screen.titles([head])[0] if head else "",
                "latest_title": title_of(session, head) if head else "",
                "latest_age_s": max(int(workspace.clock.now() - head.created_at), 0) if head else 0,
            },
            "temperature": {
                "avg": round(fmean(temperatures or [0]), 4),
                "median": round(median(temperatures or [0]), 4),
                "hot": sum(temperature >= limits.hot_threshold for temperature in temperatures),
                "cold": sum(temperature < limits.cold_threshold for temperature in temperatures),
                "pinned": sum(pinned for _, pinned in states),
                "cold_threshold": limits.cold_threshold,
                "hot_threshold": limits.hot_threshold,
            },
            "relations": {"total": sum(relations.values()), "by_origin": relations, "pending": pending},
            "fts_rows": search_rows(session),
            "notes": sum(is_note(path) and not session.screen.hides(path) for path in store.files.present()),
            "problems": [*workspace.remarks, *workspace.config.problems, *skipped(session)],
        }


def files(session: Session) -> FilesResult:
    """Each file that has nodes, with their number and tokens."""
    with session.reading() as store:
        rows = store.counts.by_file(session.screen.hidden_file_ids())
    return {"files": [{"path": path, "nodes": nodes, "tokens": tokens} for path, nodes, tokens in rows]}


@verb(group="history", effect=Effect.WRITES_STORE)
def purge(session: Session, path: str) -> PurgeResult:
    """Erase the history of a note or a folder for good, from the backups too. The files stay as they are."""
    workspace, store = session.workspace, session.store
    with workspace.exclusive():
        catch_up(workspace)
        files = store.files.under(find_file(session, path, folders=True, past=True, exact=True), present_only=False)
        if not files:
            raise NotFoundError(f"{path} is not in the workspace or its history")
        return {"files": erase_history_of(workspace, files.keys())}


def _reseed(session: Session, under: str, *, temperatures: bool, pins: bool) -> None:
    store, seeds = session.store, session.workspace.config.seeds
    with store.writing():
        for path in store.files.present() if under == "." else store.files.under(under):
            ids = [node.id for node in store.nodes.in_file(path)]
            heat = seeds.heat(path) if temperatures else None
            if heat is not None:
                store.heat.set((node_id, heat) for node_id in ids)
            if pins and seeds.pinned(path):
                store.heat.set_pinned(ids, True)


def search_rows(session: Session) -> int:
    store = session.store
    return store.words.count() - store.counts.texts_in(session.screen.hidden_file_ids())


def skipped(session: Session) -> list[str]:
    screen = session.screen
    problems = session.store.files.problems()
    return [screen.text(f"{path} was skipped: {problem}") for path, problem in problems if not screen.hides(path)]
