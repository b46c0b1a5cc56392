"""The resources about the workspace, in remindb's envelopes. Reading one warms nothing."""

import re

from remind_ls.admin import doctor, overview
from remind_ls.errors import NotFoundError, UsageError
from remind_ls.history.timeline import screened
from remind_ls.nodes import fetch
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.verbs.session import Json, Session
from remind_ls.verbs.tools import Resource

_EVERY_LEVEL = 128


def _files(session: Session) -> Json:
    files = overview.files(session)["files"]
    return {"roots": [{"root": str(session.workspace.root.path), "files": files}] if files else []}


def _tree(session: Session, rootId: str | None = None, depth: str = "0") -> Json:  # noqa: N803
    def branch(node: fetch.TreeNode, level: int) -> Json:
        return {
            "id": node["id"],
            "type": node["type"],
            "label": node["label"],
            "temperature": node["temperature"],
            "line": node["line"],
            "depth": level,
            "tokens": node["token_count"],
            "source": node["file"],
            "children": [branch(child, level + 1) for child in node["children"]],
        }

    with session.reading():
        top = session.find(rootId).depth if rootId else 1
        roots = fetch.tree(session, root=rootId, depth=_number("depth", depth, 0) or _EVERY_LEVEL)["roots"]
    return {"roots": [branch(root, top) for root in roots]}


def _graph(session: Session) -> Json:
    screen = session.screen
    with session.reading() as store:
        hidden = screen.hidden_file_ids()
        hidden_history = screen.hidden_history()
        clock = store.heat.clock()
        edges = store.counts.edges(hidden)
        pending = store.counts.pending(hidden)
        ids = {end for edge in edges for end in (edge.source, edge.target)}
        ids |= {end for link in pending for end in (link.source, link.target_id)}
        stored = store.nodes.by_ids(ids)
        nodes = {node.id: node for node in screen.nodes(stored.values()) if _is_in_memory(node)}
    edges = [edge for edge in edges if edge.source in nodes and edge.target in nodes]
    # A manual edge to a removed node carries that node's label, which it may have had in private.
    public = {"", *(node.id for node in stored.values() if node.file_id not in hidden_history)}
    pending = [
        link for link in pending if link.source in nodes and (link.target_id in public or link.origin == "parsed")
    ]
    touched = {end for edge in edges for end in (edge.source, edge.target)} | {link.source for link in pending}
    return {
        "nodes": [_brief(nodes[node_id], clock) | {"type": nodes[node_id].type} for node_id in sorted(touched)],
        "edges": [edge._asdict() for edge in edges],
        "pending": [
            {
                "source": source,
                "target_label": screen.label(label, stored.get(hint, stored[source]).content),
                "target_source": screen.text(note),
                "target_id_hint": screen.text(hint),
                "weight": weight,
                "origin": origin,
            }
            for source, label, note, hint, weight, origin in pending
        ],
    }


def _snapshots(session: Session, limit: str | None = None) -> Json:
    history = session.store.history
    most = None if limit is None else _number("limit", limit, 1)
    listed = history.listed(-1 if most is None else most + 1)
    parents = [*(snapshot.id for snapshot in listed[1:]), None]
    snapshots = [
        {
            "id": snapshot.id,
            "parent_id": parent,
            "message": message,
            "author": snapshot.author,
            "compile_root": str(session.workspace.root.path),
            "created_at": int(snapshot.created_at),
            "is_head": snapshot is listed[0],
        }
        for snapshot, parent, message in zip(listed, parents, session.screen.titles(listed), strict=False)
    ]
    return {"snapshots": snapshots[:most]}


def _diffs(session: Session, id: str) -> Json:
    snapshot_id = _number("the snapshot's id", id, 0)
    history = session.store.history
    if history.get(snapshot_id) is None:
        raise NotFoundError(f"snapshot {snapshot_id} not found; the latest is {history.head_id()}")
    diffs = []
    for found in history.changes(
        snapshot_id - 1, snapshot_id, texts=True, hidden_history=session.screen.hidden_history()
    ):
        change = screened(session, found)
        entry: Json = {"op": change.op, "node_id": change.node_id}
        # Of the redacted text, or a hash would let a guess at a secret be checked.
        for side, text in (("old", change.old_text), ("new", change.new_text)):
            entry[f"{side}_hash"] = "" if text is None else f"{content_hash(text) % 2**64:016x}"
            entry[f"{side}_content"] = text or ""
        diffs.append(entry)
    return {"snapshot_id": snapshot_id, "diffs": diffs}


def _temperature(session: Session) -> Json:
    with session.reading() as store:
        clock = store.heat.clock()
        nodes = [node for node in session.screen.nodes(store.nodes.live()) if node.role in (None, "revised")]
        summary = overview.stats(session)["temperature"]
    return {"summary": summary, "nodes": [_brief(node, clock) | {"pinned": bool(node.pinned)} for node in nodes]}


def _is_in_memory(node: NodeRow) -> bool:
    return node.removed_at is None and node.role != "forgotten"


def _brief(node: NodeRow, clock: float) -> Json:
    return {"id": node.id, "label": node.shown_label, "temperature": round(node.temperature(clock), 4)}


def _number(name: str, given: str, least: int) -> int:
    if not re.fullmatch(r"[0-9]{1,18}", given) or int(given) < least:
        raise UsageError(f"{name} must be a whole number from {least} up, not {given!r}")
    return int(given)


RESOURCES = (
    Resource("remindb://overview", "Counts of blocks, snapshots, temperatures and links", overview.stats),
    Resource("remindb://files", "Each file's blocks and tokens", _files),
    Resource("remindb://tree", "Every block, nested", _tree),
    Resource("remindb://tree/{rootId}{?depth}", "One block and all under it", _tree),
    Resource("remindb://graph", "Edges, pending edges and the blocks that they touch", _graph),
    Resource("remindb://snapshots", "Every snapshot, newest first", _snapshots),
    Resource("remindb://snapshots{?limit}", "The latest snapshots", _snapshots),
    Resource("remindb://snapshots/{id}/diffs", "What one snapshot changed", _diffs),
    Resource("remindb://temperature", "Every block's temperature", _temperature),
    Resource("remindb://doctor", "Checks of the database and the settings", doctor.doctor),
)
