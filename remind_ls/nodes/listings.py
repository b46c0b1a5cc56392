"""What an editor shows of memory: heat, folders, cold and pinned text, and the link graph. Nothing here warms."""

import heapq
from collections import defaultdict
from collections.abc import Iterable
from typing import Literal

from remind_ls.errors import NotFoundError
from remind_ls.notes.diagnostics.cold import Cold, cold_text
from remind_ls.notes.link_text import stem_of
from remind_ls.store.nodes.heat import warmth
from remind_ls.verbs.declaration import editor_view
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.buffers.view import View

_LONGEST_LIST = 1000


def thresholds(session: Session) -> Json:
    settings = session.workspace.settings.temperature
    return {"cold": settings.cold_threshold, "hot": settings.hot_threshold}


@editor_view()
def heat(session: Session, file: str) -> Json:
    """Each block's lines, counted from 0, and its `step`: 0 is cold, 1 warm, 2 hot and 3 halfway from there to 1."""
    view, limits = View(session.workspace), thresholds(session)
    steps, clock = (limits["cold"], limits["hot"], (limits["hot"] + 1) / 2), view.store.heat.clock()
    blocks = [
        {
            "first": node.line,
            "last": node.end_line,
            "step": sum(round(node.temperature(clock), 2) >= step for step in steps),
            "pinned": bool(node.pinned),
            "revised": node.owner_id == node.id,
        }
        for node in view.nodes(session.path_of(file))
    ]
    return {"blocks": blocks}


@editor_view()
def folder(session: Session, *, prefix: str = "") -> Json:
    """The folders and notes whose path starts with `prefix` and goes one step on, each as warm as its warmest block."""
    with session.store.reading():
        heats = session.store.heat.of_files(one for one in session.store.files.present() if one.startswith(prefix))
    inside: dict[str, list[float]] = defaultdict(list)
    notes = []
    for path, temperature in sorted(heats.items(), key=lambda pair: pair[0].casefold()):
        name, slash, _ = path.removeprefix(prefix).partition("/")
        if slash:
            inside[name].append(temperature)
        else:
            notes.append(_note(path, temperature))
    folders = [
        {"name": name, "prefix": f"{prefix}{name}/", "notes": len(some), "temperature": round(max(some), 4)}
        for name, some in inside.items()
    ]
    return {"folders": folders, "notes": notes}


@editor_view()
def cold(session: Session, *, scope: Literal["open", "workspace"] = "workspace", limit: int = 200) -> Json:
    """The largest of the blocks and sections that get a cold hint, or would if hints were on."""
    limit, view = bounded(limit, 200, _LONGEST_LIST), View(session.workspace)
    settings = session.workspace.settings
    with view.store.reading():
        found: list[Cold] = [one for path in view.drafts for one in cold_text(view, path, even_if_off=True)]
        below = warmth(settings.temperature.cold_threshold, view.store.heat.clock())
        files = view.store.listings.cold_files(below, settings.diagnostics.cold_min_tokens) if scope != "open" else []
        largest = heapq.nlargest(limit + 1, (one.tokens for one in found))[::-1]
        for path, most in files:
            if len(largest) > limit and most <= largest[0]:
                break  # No later note can hold a larger one.
            for one in cold_text(view, path, even_if_off=True) if path not in view.drafts else ():
                found.append(one)
                (heapq.heappushpop if len(largest) > limit else heapq.heappush)(largest, one.tokens)
        found.sort(key=lambda one: (-one.tokens, one.node.path, one.node.line))
        nodes = [
            {**session.describe(one.node), "token_count": one.tokens, "temperature": round(one.temperature, 4)}
            for one in found[:limit]
        ]
    return {"nodes": nodes, "has_more": len(found) > limit}


@editor_view()
def pinned(session: Session, *, limit: int = 200) -> Json:
    """The pinned nodes. A note that is pinned throughout is listed once, as its first node with `whole_note`."""
    limit, view = bounded(limit, 200, _LONGEST_LIST), View(session.workspace)
    found: list[Json] = []
    with view.store.reading():
        for path in sorted({*view.store.listings.pinned_files(), *view.changed_drafts}):
            nodes = view.nodes(path)
            some = [node for node in nodes if node.pinned]
            is_whole = len(some) == len(nodes) > 1
            found += ({**session.describe(node), "whole_note": is_whole} for node in (some[:1] if is_whole else some))
            if len(found) > limit:
                break
    return {"nodes": found[:limit], "has_more": len(found) > limit}


@editor_view()
def graph(session: Session, *, file: str | None = None, depth: int = 1) -> Json:
    """Notes and the links between them, as pairs of indexes: all of them, or those within `depth` links of one."""
    with session.reading() as store:
        links, paths = store.listings.file_links(), set(store.files.present())
        if file is not None:
            if (centre := session.path_of(file)) not in paths:
                raise NotFoundError(f"{file} is not in the workspace")
            paths = _within(links, centre, bounded(depth, 1, 5))
        heats = dict(sorted(store.heat.of_files(paths).items()))  # Attachments have no nodes, and so drop out.
    index = {path: number for number, path in enumerate(heats)}
    return {
        "notes": [_note(path, temperature) for path, temperature in heats.items()],
        "links": [[index[source], index[target]] for source, target in links if source in index and target in index],
        "centre": None if file is None else index.get(centre),
        "thresholds": thresholds(session),
    }


def _within(links: Iterable[tuple[str, str]], centre: str, depth: int) -> set[str]:
    neighbours = defaultdict(set)
    for source, target in links:
        neighbours[source].add(target)
        neighbours[target].add(source)
    reached = {centre}
    for _ in range(depth):
        reached |= {other for path in reached for other in neighbours[path]}
    return reached


def _note(path: str, temperature: float) -> Json:
    return {"file": path, "name": stem_of(path), "temperature": round(temperature, 4)}
