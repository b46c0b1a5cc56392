"""What an editor shows of memory: heat, folders, cold and pinned text, and the link graph. Nothing here warms."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import Literal, NotRequired, TypedDict, cast

from remind_ls.errors import NotFoundError
from remind_ls.notes.diagnostics.cold import Cold, as_cold_text, cold_text
from remind_ls.notes.link_text import stem_of
from remind_ls.notes.queries.cold_notes import ColdNotes
from remind_ls.search.labels import NodeStandings
from remind_ls.store.history.revisions import BY_RECORD
from remind_ls.store.nodes.heat import warmth
from remind_ls.verbs.declaration import editor_view
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.results import Node, StandingLabels
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.edit_times import date_notes
from remind_ls.workspace.settings.excluded_files import excluded_files

_LONGEST_LIST = 1000


class Thresholds(TypedDict):
    cold: float
    hot: float


class BlockHeat(TypedDict):
    first: int
    """Its first line, counted from 0."""
    last: int
    step: int
    """0 is cold, 1 warm, 2 hot and 3 halfway from there to the most."""
    pinned: bool
    revised: bool


class HeatResult(TypedDict):
    blocks: list[BlockHeat]


class NoteHeat(TypedDict):
    file: str
    name: str
    temperature: float
    """That of its warmest block."""


class FolderHeat(TypedDict):
    name: str
    prefix: str
    """The argument that lists what is in it."""
    notes: int
    temperature: float
    """That of its warmest block."""


class FolderResult(TypedDict):
    folders: list[FolderHeat]
    notes: list[NoteHeat]


class ColdNode(Node):
    unused_for: NotRequired[str]
    """As in `7 months`. It and the next two are there if the node stands for a note that is cold by the calendar."""
    summarize: NotRequired[str]
    """The id of the node to give to `summarize`."""
    archive_to: NotRequired[str]
    """The destination to give to `mv`."""


class ColdResult(TypedDict):
    nodes: list[ColdNode]
    """A section's `token_count` and `temperature` are those of all its text."""
    has_more: bool


class PinnedNode(Node, StandingLabels):
    whole_note: bool
    """It stands for a note that is pinned throughout."""


class PinnedResult(TypedDict):
    nodes: list[PinnedNode]
    has_more: bool


class GraphResult(TypedDict):
    notes: list[NoteHeat]
    links: list[list[int]]
    """Pairs of indexes into `notes`: the source, then the target."""
    centre: int | None
    """The index of the note that was asked for."""
    thresholds: Thresholds


def thresholds(session: Session) -> Thresholds:
    settings = session.workspace.settings.temperature
    return {"cold": settings.cold_threshold, "hot": settings.hot_threshold}


@editor_view()
def heat(session: Session, file: str) -> HeatResult:
    """How warm each block of a note is."""
    view = View(session.workspace)
    limits = thresholds(session)
    steps = (limits["cold"], limits["hot"], (limits["hot"] + 1) / 2)
    clock = view.store.heat.clock()
    blocks: list[BlockHeat] = [
        {
            "first": node.line,
            "last": node.end_line,
            "step": sum(round(node.temperature(clock), 2) >= step for step in steps),
            "pinned": bool(node.pinned),
            "revised": node.owner_id == node.id and node.revision_id != BY_RECORD,
        }
        for node in view.nodes(session.path_of(file))
    ]
    return {"blocks": blocks}


@editor_view()
def folder(session: Session, *, prefix: str = "") -> FolderResult:
    """The folders and notes whose path starts with `prefix` and goes one step on."""
    with session.store.reading():
        heats = session.store.heat.of_files(path for path in session.store.files.present() if path.startswith(prefix))
    inside: dict[str, list[float]] = defaultdict(list)
    notes = []
    for path, temperature in sorted(heats.items(), key=lambda pair: pair[0].casefold()):
        name, slash, _ = path.removeprefix(prefix).partition("/")
        if slash:
            inside[name].append(temperature)
        else:
            notes.append(_note(path, temperature))
    folders: list[FolderHeat] = [
        {
            "name": name,
            "prefix": f"{prefix}{name}/",
            "notes": len(temperatures),
            "temperature": round(max(temperatures), 4),
        }
        for name, temperatures in inside.items()
    ]
    return {"folders": folders, "notes": notes}


@editor_view()
def cold(session: Session, *, scope: Literal["open", "workspace"] = "workspace", limit: int = 200) -> ColdResult:
    """The text that gets a cold hint, or would if hints were on, the largest first."""
    limit = bounded(limit, 200, _LONGEST_LIST)
    date_notes(session.workspace)
    view = View(session.workspace)
    with view.store.reading():
        notes = ColdNotes(view)
        found = [text for path in view.drafts for text in cold_text(view, path)]
        if scope != "open" and session.workspace.config.sets_temperatures:
            _add_cold_text_of_closed_notes(session, view, found, limit)
        elif scope != "open":
            closed = (note for note in notes.all_to_review(by_size=True) if note.path not in view.drafts)
            found += (as_cold_text(view, notes, note) for note in islice(closed, limit + 1))
        found.sort(key=lambda text: (-text.tokens, text.node.path, text.node.line))
        nodes = [_cold_node(session, notes, text) for text in found[:limit]]
    return {"nodes": nodes, "has_more": len(found) > limit}


@editor_view()
def pinned(session: Session, *, limit: int = 200) -> PinnedResult:
    """The pinned nodes. A note that is pinned throughout is listed once, as its first node with `whole_note`."""
    limit = bounded(limit, 200, _LONGEST_LIST)
    view = View(session.workspace)
    found: list[PinnedNode] = []
    with view.store.reading():
        standings = NodeStandings(session)
        for path in sorted({*view.store.listings.pinned_files(), *view.changed_drafts}):
            nodes = view.nodes(path)
            pins = [node for node in nodes if node.pinned]
            is_whole = len(pins) == len(nodes) > 1
            for node in pins[:1] if is_whole else pins:
                is_plain = is_whole or path in view.changed_drafts  # The index has other lines than a draft.
                standing: StandingLabels = {} if is_plain else standings.of(node)
                found.append({**session.describe(node), **standing, "whole_note": is_whole})
            if len(found) > limit:
                break
    return {"nodes": found[:limit], "has_more": len(found) > limit}


@editor_view()
def graph(session: Session, *, file: str | None = None, depth: int = 1) -> GraphResult:
    """Notes and the links between them: all of them, or those within `depth` links of one."""
    with session.reading() as store:
        links = store.listings.file_links()
        centre = None if file is None else session.path_of(file)
        paths = store.files.present().keys() - (excluded_files(session.workspace).keys() - {centre})
        if centre is not None:
            if centre not in paths:
                raise NotFoundError(f"{file} is not in the workspace", code="no-file")
            paths = _within((link for link in links if paths.issuperset(link)), centre, bounded(depth, 1, 5))
        heats = dict(sorted(store.heat.of_files(paths).items()))  # Attachments have no nodes, and so drop out.
    index = {path: number for number, path in enumerate(heats)}
    return {
        "notes": [_note(path, temperature) for path, temperature in heats.items()],
        "links": [[index[source], index[target]] for source, target in links if source in index and target in index],
        "centre": None if centre is None else index.get(centre),
        "thresholds": thresholds(session),
    }


def _cold_node(session: Session, notes: ColdNotes, text: Cold) -> ColdNode:
    node = cast(ColdNode, session.describe(text.node))
    node["token_count"], node["temperature"] = text.tokens, round(text.temperature, 4)
    if text.note:
        node["unused_for"] = notes.age(text.note.last_use)
        node["summarize"] = text.note.part_to_summarise.id
        node["archive_to"] = notes.archived(text.note.path)
    return node


def _add_cold_text_of_closed_notes(session: Session, view: View, found: list[Cold], limit: int) -> None:
    """Read notes, those with the most cold tokens first, until none can hold one of the `limit` largest texts."""
    settings = session.workspace.settings
    below = warmth(settings.temperature.cold_threshold, view.store.heat.clock())
    largest = heapq.nlargest(limit + 1, (text.tokens for text in found))[::-1]  # A heap, with the least on top.
    for path, most_tokens in view.store.listings.cold_files(below, settings.diagnostics.cold_min_tokens):
        if len(largest) > limit and most_tokens <= largest[0]:
            break
        if path in view.drafts:
            continue
        for text in cold_text(view, path):
            found.append(text)
            if len(largest) > limit:
                heapq.heappushpop(largest, text.tokens)
            else:
                heapq.heappush(largest, text.tokens)


def _within(links: Iterable[tuple[str, str]], centre: str, depth: int) -> set[str]:
    neighbours = defaultdict(set)
    for source, target in links:
        neighbours[source].add(target)
        neighbours[target].add(source)
    reached = {centre}
    for _ in range(depth):
        reached |= {other for path in reached for other in neighbours[path]}
    return reached


def _note(path: str, temperature: float) -> NoteHeat:
    return {"file": path, "name": stem_of(path), "temperature": round(temperature, 4)}
