"""Each verb's result as lines for a person."""

import json
import shlex
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from remind_ls.cli.terminal import Pen
from remind_ls.compat.remind import replies
from remind_ls.syntax.query.snippets import pieces
from remind_ls.text import display
from remind_ls.text.display import when
from remind_ls.verbs.session import Json

Lines = Iterator[str]
count = partial(display.count, grouped=True)
_OPS = {"add": "green", "mod": "yellow", "rem": "red"}


def show(verb: str, result: Any, pen: Pen) -> Lines:
    if result is None:
        yield "no node there"
        return
    if verb in _WORDED:
        yield from map(pen, _WORDED[verb](result).split("\n"))
        return
    if verb not in _SHOWN:
        yield from fields(result, pen)
        return
    yield from _SHOWN[verb](result, pen)
    if result.get("omitted"):
        yield pen(f"{result['omitted']} more left out", "dim")
    if result.get("note"):
        yield pen(f"note: {result['note']}", "dim")


def fields(value: object, pen: Pen) -> Lines:
    """Any result, as an indented list of its fields. A verb is shown so unless it has a display of its own."""
    if isinstance(value, dict):
        for name, inner in value.items():
            lines = list(fields(inner, pen))
            if isinstance(inner, dict | list) or len(lines) > 1:
                yield pen(f"{name}:", "bold")
                yield from (f"  {line}" for line in lines)
            else:
                yield f"{pen(f'{name}:', 'bold')} {lines[0]}"
    elif isinstance(value, list):
        for item in value:
            for index, line in enumerate(fields(item, pen)):
                yield f"  {line}" if index else f"- {line}"
    else:
        text = value if isinstance(value, str) else json.dumps(value)
        yield from map(pen, text.split("\n"))


def _facts(item: Json, pen: Pen) -> str:
    """What follows the place of a node, a personal entry or a message."""
    flags = [] if item.get("kind", "note") == "note" else [item["kind"]]
    if item["pinned"]:
        flags.append("pinned")
    if "revision" in item:
        flags.append(item["revision"]["effect"])
    if "temperature" in item:
        rest = " ".join([f"{item['token_count']}t", *flags])
        return f"{pen(item['id'], 'dim')} {pen.heat(item['temperature'])} {pen(rest, 'dim')}"
    if item["kind"] == "message":
        flags = [f"{item['author']}, {when(item['written_at'])}"]
    return pen(" ".join([item["id"], *flags]), "dim")


def _where(item: Json, pen: Pen) -> str:
    """A message has no file."""
    return pen.place(item["file"], item["line"]) if item["file"] else pen(item["conversation"], "cyan")


def _line(item: Json, pen: Pen) -> str:
    return f"{_where(item, pen)}  {pen(item['label'], 'bold')}  {_facts(item, pen)}"


def _or_else(lines: Iterable[str], nothing: str) -> list[str]:
    return list(lines) or [nothing]


def _indented(text: str, pen: Pen, prefix: str = "    ", style: str = "") -> Lines:
    return (pen(prefix + line, style) for line in text.split("\n"))


def _patch(text: str, pen: Pen) -> Lines:
    for line in text.split("\n"):
        yield pen(line, {"+": "green", "-": "red", "@": "cyan"}.get(line[:1], ""))


def _node(result: Json, pen: Pen) -> Lines:
    yield _line(result, pen)


def _search(result: Json, pen: Pen) -> Lines:
    for hit in result["hits"]:
        link = f"{pen(hit['link'], 'cyan')}  " if "link" in hit else ""
        yield f"{_where(hit, pen)}  {link}{_facts(hit, pen)}"
        marked = pieces(hit["snippet"], hit["marks"])
        yield "    " + "".join(pen(piece, "bold" if is_match else "") for piece, is_match in marked)
    if not result["hits"] and not result["omitted"]:
        yield "no results"


def _fetch(result: Json, pen: Pen) -> Lines:
    for node in result["nodes"]:
        yield f"{_where(node, pen)}  {_facts(node, pen)}"
        yield from _indented(node["content"], pen)
    for key in ("not_found", "over_budget"):
        if result.get(key):
            yield pen(f"{key.replace('_', ' ')}: {', '.join(result[key])}", "yellow")


def _tree(result: Json, pen: Pen) -> Lines:
    def branch(node: Json, depth: int) -> Lines:
        label = pen(node["label"], "bold" if node["type"] == "heading" else "")
        yield f"{pen(format(node['line'], '>5'), 'magenta')} {'  ' * depth}{label}  {_facts(node, pen)}"
        for child in node["children"]:
            yield from branch(child, depth + 1)

    file = None
    for node in result["roots"]:
        if node["file"] != file:
            file = node["file"]
            yield pen.place(file, node["line"])
        yield from branch(node, 0)
    if file is None and not result["omitted"]:
        yield "empty tree"


def _related(result: Json, pen: Pen) -> Lines:
    lines = (f"{_line(node, pen)}  hop {node['hop']}, weight {node['weight']:.2f}" for node in result["nodes"])
    yield from _or_else(lines, "no related nodes")


def _relate(result: Json, pen: Pen) -> Lines:
    target = result["target_id"] or "a target that does not exist yet"
    yield f"edge from {result['source_id']} to {target}, weight {result['weight']:.2f}"


def _unrelate(result: Json, _pen: Pen) -> Lines:
    yield f"removed {count(result['removed'], 'edge')} from {result['source_id']}"


def _changed_node(result: Json, pen: Pen) -> Lines:
    if "message" in result:
        yield pen(result["message"])
        return
    if result["node"]:
        yield _line(result["node"], pen)
    if "summary" in result:
        yield from _indented(result["summary"], pen)
        yield f"{result['tokens_before']} → {result['tokens_after']} tokens"
    if "affected" in result:
        yield f"forgot it, {count(result['affected'], 'node')} affected"
    yield f"at snapshot {result['snapshot_id']}"


def _revisions(result: Json, pen: Pen) -> Lines:
    for revision in result["revisions"]:
        stale = pen(" (stale)", "yellow") if revision["stale"] else ""
        what = f"proposed {revision['kind']}" if revision["proposed"] else revision["kind"]
        yield _line(revision["node"], pen)
        origin = f"{pen(revision['author'])}, {when(revision['created_at'])}"
        yield f"    revision {revision['id']}: {what} by {origin}{stale}"
        if revision["kind"] == "rollback":
            yield "    it would give the whole note this text:" if revision["text"] else "    it would remove the note"
        if revision["text"]:
            yield from _indented(revision["text"], pen, "    + ", "green")
    if not result["revisions"] and "replacements" not in result:
        yield "no revisions"
    for replacement in result.get("replacements", ()):
        origin = f"{pen(replacement['author'])}, {when(replacement['created_at'])}"
        yield f"{', '.join(map(pen.place, replacement['files']))}  your text was changed by {origin}"
        yield from (pen(f"    - {line}", "red") for line in replacement["removed"])
        yield from (pen(f"    + {line}", "green") for line in replacement["added"])
        root = shlex.quote(replacement["root"])
        yield pen(f"    to undo it: remind-ls revert {replacement['snapshot_id']} --root {root}", "dim")
    if "replacements" in result:
        yield pen("--keep-replacements takes these changes off the list", "dim")


def _change(change: Json, pen: Pen) -> str:
    op = pen(change["op"], _OPS[change["op"]])
    node_id = pen(change["node_id"], "dim")
    return f"#{change['snapshot_id']} {op} {pen.place(change['file'])}  {pen(change['label'])}  {node_id}"


def _delta(result: Json, pen: Pen) -> Lines:
    yield from _or_else((_change(change, pen) for change in result["changes"]), "no changes")


def _diff(result: Json, pen: Pen) -> Lines:
    lines = (line for change in result["changes"] for line in (_change(change, pen), *_patch(change["diff"], pen)))
    yield from _or_else(lines, "no changes")


def _history(result: Json, pen: Pen) -> Lines:
    for change in result["changes"]:
        origin = pen(f"{when(change['created_at'])}, {change['author']}: {change['message']}")
        yield f"#{change['snapshot_id']} {pen(change['op'], _OPS[change['op']])} {pen.place(change['file'])}  {origin}"
        for side, sign, style in (("old", "-", "red"), ("new", "+", "green")):
            if change[side] is not None and change["old"] != change["new"]:
                yield from _indented(change[side], pen, f"    {sign} ", style)
    if not result["changes"]:
        yield f"no history for {result['node_id']}"


def _snapshots(result: Json, pen: Pen) -> Lines:
    def line(snapshot: Json) -> str:
        saves = f" ({snapshot['saves']} saves)" if snapshot["saves"] > 1 else ""
        author = pen(snapshot["author"], "cyan")
        return f"#{snapshot['id']:<5} {when(snapshot['created_at'])}  {author}  {pen(snapshot['message'])}{saves}"

    yield from _or_else(map(line, result["snapshots"]), "no snapshots")


def _restored(result: Json, pen: Pen) -> Lines:
    dry_run = "diff" in result
    if result.get("diff"):
        yield from _patch(result["diff"], pen)
    for path in result["files"]:
        verb = "remove" if path in result["removed"] else "restore"
        yield f"{f'would {verb}' if dry_run else f'{verb}d'} {pen.place(path)}"
    for path, origin in result["moved"].items():
        yield f"{'would move' if dry_run else 'moved'} {pen.place(path)} back to {pen.place(origin)}"
    for path in result["left"]:
        yield f"left {pen.place(path)}: history lacks its bytes, its old place is taken, or another worktree wrote it"
    if result["revisions"]:
        yield f"{'would change' if dry_run else 'changed'} the revisions of {count(result['revisions'], 'node')}"
    if "pruned" in result:
        yield f"erased {count(result['pruned'], 'snapshot')}"
    if not (result["files"] or result["revisions"] or result["moved"]):
        yield "nothing to restore"
    elif not dry_run:
        yield f"at snapshot {result['snapshot_id']}"


def _checked(result: Json, pen: Pen) -> Lines:
    for problem in result["problems"]:
        severity = pen(problem["severity"], {"error": "red", "warning": "yellow"}.get(problem["severity"], "blue"))
        code = pen(f"[{problem['code']}]", "dim")
        place = f"{pen.place(problem['file'], problem['line'])}:{problem['column']}"
        yield f"{place}: {severity}: {pen(problem['message'])} {code}"
    for path, fixes in result.get("fixed", {}).items():
        yield f"fixed {count(fixes, 'problem')} in {pen.place(path)}"
    yield from (f"{pen.place(path)} could not be read, and was not checked" for path in result["unchecked"])
    yield f"{count(len(result['problems']), 'problem')} in {count(result['notes'], 'note')}"


def _moved(result: Json, pen: Pen) -> Lines:
    moved, mended = ("would move", "would make") if result["dry_run"] else ("moved", "made")
    yield f"{moved} {pen.place(result['source'])} to {pen.place(result['destination'])}"
    yield from (
        f"{mended} {count(edits, 'edit')} to links in {pen.place(path)}" for path, edits in result["links"].items()
    )
    for path in result["unchecked"]:
        yield f"{pen('check by hand:', 'yellow')} {pen.place(path)} may have links that were not mended"


def _daily(result: Json, pen: Pen) -> Lines:
    yield pen.place(result["file"])


def _backlinks(result: Json, pen: Pen) -> Lines:
    for key, name in (("links", "backlink"), ("mentions", "unlinked mention")):
        yield pen(count(len(result[key]), name), "bold")
        yield from (f"{pen.place(link['file'], link['line'])}  {pen(link['text'])}" for link in result[key])


def _compiled(result: Json, _pen: Pen) -> Lines:
    added = result["added"]
    modified = result["modified"]
    removed = result["removed"]
    yield f"compiled: {added} added, {modified} modified, {removed} removed ({added + modified + removed} ops)"


def _stats(result: Json, pen: Pen) -> Lines:
    """A row that would count nothing is left out."""
    nodes, snapshots, heat, links = (result[key] for key in ("nodes", "snapshots", "temperature", "relations"))

    def parts(counts: Json) -> str:
        return ", ".join(f"{number:,} {name}" for name, number in counts.items())

    rows = {
        "Root": f"{result['root']} ({count(result['notes'], 'note')})",
        "Database": f"{result['db_path']} ({result['db_bytes'] / 2**20:.1f} MB)",
    }
    if nodes["total"]:
        rows["Nodes"] = f"{nodes['total']:,} ({parts(nodes['by_type'])})"
        rows["Tokens"] = f"{nodes['tokens']:,}"
        if nodes["tokens_estimated"]:
            rows["Tokens"] += " (estimated: the cl100k_base vocabulary is not downloaded yet)"
        states = parts({key: heat[key] for key in ("hot", "cold", "pinned")})
        rows["Temperature"] = f"average {heat['avg']:.2f}, median {heat['median']:.2f} ({states})"
    if links["total"] or links["pending"]:
        rows["Relations"] = parts(links["by_origin"] | {"pending": links["pending"]})
    if snapshots["count"]:
        rows["Snapshots"] = f"{snapshots['count']:,}, latest #{snapshots['head_id']}: {snapshots['latest_message']}"
    for name, value in rows.items():
        yield f"{pen(format(name + ':', '<13'), 'bold')}{pen(value)}"


def _doctor(result: Json, pen: Pen) -> Lines:
    for check in result["checks"]:
        status = pen(check["status"], {"pass": "green", "warn": "yellow", "fail": "red"}[check["status"]])
        yield f"{status} {check['name']}: {pen(check['detail'])}"
    if "backup" in result:
        yield f"fixed {', '.join(result['fixed']) or 'nothing'}; the database as it was is in {pen(result['backup'])}"


def _backed_up(result: Json, pen: Pen) -> Lines:
    yield f"copied the database, at snapshot {result['snapshot_id']}, to {pen(result['backup'])}"


def _database_restored(result: Json, pen: Pen) -> Lines:
    yield f"restored {pen(result['restored'])}"
    yield f"the database as it was is in {pen(result['backup'])}"


def _purged(result: Json, pen: Pen) -> Lines:
    return (f"erased the history of {pen.place(path)}" for path in result["files"])


def _shared(result: Json, pen: Pen) -> Lines:
    yield f"{pen(result['folder'])} is no longer hidden from git"


def _workspaces(result: Json, pen: Pen) -> Lines:
    def line(known: Json) -> str:
        state = "" if known["exists"] else pen(" (gone)", "yellow")
        return f"{pen(known['root'] or known['db_path'], 'magenta')}{state}  {known['bytes'] / 2**20:.1f} MB"

    removed = [f"removed {pen(path)}" for path in result.get("removed", ())]
    yield from removed or _or_else(map(line, result["workspaces"]), "no workspaces")


_SHOWN: dict[str, Callable[[Json, Pen], Lines]] = {
    "search": _search,
    "similar": _search,
    "node_at": _node,
    "pin": _node,
    "unpin": _node,
    "keep_warm": _node,
    "fetch": _fetch,
    "fetch_batch": _fetch,
    "tree": _tree,
    "related": _related,
    "relate": _relate,
    "unrelate": _unrelate,
    "write": _changed_node,
    "summarize": _changed_node,
    "forget": _changed_node,
    "accept": _changed_node,
    "discard": _changed_node,
    "revisions": _revisions,
    "delta": _delta,
    "diff": _diff,
    "history": _history,
    "snapshots": _snapshots,
    "rollback": _restored,
    "revert": _restored,
    "check": _checked,
    "mv": _moved,
    "daily": _daily,
    "backlinks": _backlinks,
    "compile": _compiled,
    "stats": _stats,
    "doctor": _doctor,
    "backup": _backed_up,
    "restore": _database_restored,
    "purge": _purged,
    "share": _shared,
    "workspaces": _workspaces,
}
# Under its own name, a verb answers as it does under Remind's name for it.
_WORDED: dict[str, Callable[[Json], str]] = {
    "export_memory": json.dumps,
    "import_memory": replies.imported,
    "inspect_concept": replies.concept,
    "inspect_entity": replies.entity,
    "list_concepts": replies.concepts,
    "list_deleted": replies.deleted_items,
    "list_episodes": replies.episodes,
    "list_plans": replies.with_statuses,
    "list_specs": replies.with_statuses,
    "list_tasks": replies.tasks,
    "task_add": replies.task_created,
    "task_update_status": replies.task_moved,
}
