"""Each verb's result as lines for a person."""

import json
import shlex
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from remind_ls.cli import past
from remind_ls.cli.sharing import shared
from remind_ls.cli.terminal import Pen
from remind_ls.compat.remind import replies
from remind_ls.syntax.query.snippets import pieces
from remind_ls.text import display
from remind_ls.text.display import when
from remind_ls.text.labels import provenance, warnings
from remind_ls.verbs.session import Json

Lines = Iterator[str]
count = partial(display.count, grouped=True)
_OPS = {"add": ("added", "green"), "mod": ("changed", "yellow"), "rem": ("removed", "red")}
_FEW_HITS = 5
_CHECKS = {
    "schema_version": "database",
    "fts5_sync": "search index",
    "orphan_parent_id": "blocks",
    "head_cursor": "latest snapshot",
    "dangling_diffs": "stray changes",
    "stale_compile_root": "root",
}
"""Plain words for those checks of `doctor` whose names are for programs."""


def show(verb: str, result: Any, pen: Pen, *, in_brief: bool = False) -> Lines:
    """`in_brief` shows only the first few hits of a search, and says how to get the others."""
    if result is None:
        yield "no block there"
        return
    if verb == "show":
        yield from map(pen, result["text"].removesuffix("\n").split("\n"))
        return
    if verb in _WORDED:
        yield from map(pen, _WORDED[verb](result).split("\n"))
        return
    if verb not in _SHOWN:
        yield from fields(result, pen)
        return
    hits = result.get("hits", ())
    if in_brief and len(hits) > _FEW_HITS + 1:  # Just one more is as soon shown as mentioned.
        yield from _SHOWN[verb](result | {"hits": hits[:_FEW_HITS]}, pen)
        yield pen(f"{len(hits) - _FEW_HITS} more with --limit {len(hits)}", "dim")
    else:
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
    """What follows the place of a node, a personal entry or a message. A plain node's place says enough."""
    kind = item.get("kind", "note")
    if kind == "message":
        facts = [item["id"], item["author"], when(item["written_at"])]
    elif "episode_id" in item and "written_at" in item:
        facts = [f"episode {item['episode_id']}", when(item["written_at"]), *provenance(item)]
    elif "temperature" not in item:
        facts = [item["id"]]
    else:
        facts = [] if kind == "note" else [kind]
    if item["pinned"]:
        facts.append("pinned")
    if "revision" in item:
        facts.append(item["revision"]["effect"])
    said = [pen(", ".join(facts), "dim")] if facts else []
    return " ".join([*said, *(pen(f"({warning})", "yellow") for warning in warnings(item))])


def _measures(node: Json, pen: Pen) -> str:
    return pen(f"{count(node['token_count'], 'token')}, temperature ", "dim") + pen.temperature(node["temperature"])


def _columns(*texts: str) -> str:
    return "  ".join(filter(None, texts))


def _where(item: Json, pen: Pen) -> str:
    """A message has no file."""
    return pen.place(item["file"], item["line"]) if item["file"] else pen(item["conversation"], "cyan")


def _line(item: Json, pen: Pen) -> str:
    measures = _measures(item, pen) if "temperature" in item else ""
    return _columns(_where(item, pen), pen(item["label"], "bold"), measures, _facts(item, pen))


def _or_else(lines: Iterable[str], nothing: str) -> list[str]:
    return list(lines) or [nothing]


def _indented(text: str, pen: Pen, prefix: str = "    ", style: str = "") -> Lines:
    return (pen(prefix + line, style) for line in text.split("\n"))


def _patch(text: str, pen: Pen) -> Lines:
    for line in text.split("\n"):
        yield pen(line, {"+": "green", "-": "red", "@": "cyan"}.get(line[:1], ""))


def _node_at(result: Json, pen: Pen) -> Lines:
    yield _columns(_line(result, pen), pen(f"id {result['id']}", "dim"))


def _acted_on(result: Json, pen: Pen, *, did: str) -> Lines:
    is_pinned = result["pinned"] and did != "pinned"  # Once is enough.
    yield f"{did} {_line(result | {'pinned': is_pinned}, pen)}"


def _search(result: Json, pen: Pen) -> Lines:
    for hit in result["hits"]:
        link = f"{pen(hit['link'], 'cyan')}  " if "link" in hit else ""
        yield f"{_where(hit, pen)}  {link}{'' if 'restore' in hit else _facts(hit, pen)}".rstrip()
        marked = pieces(hit["snippet"], hit["marks"])
        yield "    " + "".join(pen.match(piece) if is_match else pen(piece) for piece, is_match in marked)
        yield from _explanation(hit.get("explanation", []), pen)
        if "restore" in hit:
            yield past.way_back(hit, pen)
    if not result["hits"] and not result["omitted"]:
        yield "no results"


def _explanation(steps: list[Json], pen: Pen) -> Lines:
    if steps:
        yield pen(f"    {'score':>9}  after counting", "dim")
    for step in steps:
        yield f"    {pen(format(step['score'], '>9.4g'), 'magenta')}  {step['reason']}"


def _fetch_in_order(result: Json, pen: Pen) -> Lines:
    """The result has the node that was asked for first, and a person reads from the top of the note."""
    return _fetch(result | {"nodes": sorted(result["nodes"], key=lambda node: node["line"] or 0)}, pen)


def _fetch(result: Json, pen: Pen) -> Lines:
    for node in result["nodes"]:
        yield _columns(_where(node, pen), _facts(node, pen))
        yield from _indented(node["content"], pen)
    for key in ("not_found", "over_budget"):
        if result.get(key):
            yield pen(f"{key.replace('_', ' ')}: {', '.join(result[key])}", "yellow")


def _tree(result: Json, pen: Pen) -> Lines:
    def branch(node: Json, depth: int) -> Lines:
        label = pen(node["label"], "bold" if node["type"] == "heading" else "")
        line = pen(format(node["line"], ">5"), "magenta")
        yield _columns(f"{line} {'  ' * depth}{label}", _measures(node, pen), _facts(node, pen))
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
    def line(node: Json) -> str:
        return f"{_line(node, pen)}  {count(node['hop'], 'link')} away, weight {node['weight']:.2f}"

    yield from _or_else(map(line, result["nodes"]), "no related blocks")


def _relate(result: Json, _pen: Pen) -> Lines:
    waiting = "" if result["target_id"] else "; it waits for its target, which does not exist yet"
    yield f"made an edge of weight {result['weight']:.2f}{waiting}"


def _unrelate(result: Json, _pen: Pen) -> Lines:
    yield f"removed {count(result['removed'], 'edge')}"


def _changed_node(result: Json, pen: Pen, *, did: str = "") -> Lines:
    """`did` says what was done. Without it, that is either a revision or a change to the file."""
    if "message" in result:
        yield pen(result["message"])
        return
    node = result["node"]
    if node:
        yield _line(node, pen)
    if "summary" in result:
        yield from _indented(result["summary"], pen)
        yield f"{result['tokens_before']} → {result['tokens_after']} tokens"
    if "affected" in result:
        yield f"forgot it, {count(result['affected'], 'block')} affected"
    snapshot = f"at snapshot {result['snapshot_id']}"
    if result.get("dry_run"):
        yield "nothing was changed"
    elif not did and node and "revision" in node:
        yield f"kept as a revision, {snapshot}; the file changes when you `accept` it"
    else:
        yield f"{did or 'written to the file'}, {snapshot}"


def _op(change: Json, pen: Pen) -> str:
    return f"#{change['snapshot_id']} {pen(*_OPS[change['op']])} {pen.place(change['file'])}"


def _change(change: Json, pen: Pen) -> str:
    """With the block's id, since one that was removed has no line to name it by."""
    return _columns(_op(change, pen), pen(change["label"]), pen(f"id {change['node_id']}", "dim"))


def _delta(result: Json, pen: Pen) -> Lines:
    if "notes" in result:
        yield from past.changed_notes(result, pen)
        return
    yield from _or_else((_change(change, pen) for change in result["changes"]), "no changes")


def _diff(result: Json, pen: Pen) -> Lines:
    lines = (line for change in result["changes"] for line in (_change(change, pen), *_patch(change["diff"], pen)))
    yield from _or_else(lines, "no changes")


def _history(result: Json, pen: Pen) -> Lines:
    for change in result["changes"]:
        origin = pen(f"{when(change['created_at'])}, {change['author']}: {change['title']}")
        yield f"{_op(change, pen)}  {origin}"
        for side, sign, style in (("old", "-", "red"), ("new", "+", "green")):
            if change[side] is not None and change["old"] != change["new"]:
                yield from _indented(change[side], pen, f"    {sign} ", style)
    if not result["changes"]:
        yield "no history"


def _snapshots(result: Json, pen: Pen) -> Lines:
    def line(snapshot: Json) -> str:
        saves = f" ({snapshot['saves']} saves)" if snapshot["saves"] > 1 else ""
        author = pen(snapshot["author"], "cyan")
        return f"#{snapshot['id']:<5} {when(snapshot['created_at'])}  {author}  {pen(snapshot['title'])}{saves}"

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
        yield f"{'would change' if dry_run else 'changed'} the revisions of {count(result['revisions'], 'block')}"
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
    source, destination = pen.place(result["source"]), pen.place(result["destination"])
    if result.get("merged"):
        yield f"{'would merge' if result['dry_run'] else 'merged'} {source} into {destination}"
    else:
        yield f"{moved} {source} to {destination}"
    for path, edits in result["links"].items():
        if not result["dry_run"] and f"{path}/".startswith(f"{result['source']}/"):  # It is named as it was.
            path = result["destination"] + path.removeprefix(result["source"])
        yield f"{mended} {count(edits, 'edit')} to links in {pen.place(path)}"
    for path in result["unchecked"]:
        yield f"{pen('check by hand:', 'yellow')} {pen.place(path)} may have links that were not mended"


def _written_note(result: Json, pen: Pen) -> Lines:
    yield pen.place(result["file"], result.get("line"))


def _property_renamed(result: Json, pen: Pen) -> Lines:
    yield from map(pen.place, result["files"])
    yield f"{'would change' if result['dry_run'] else 'changed'} {count(len(result['files']), 'note')}"
    for path in result["unchecked"]:
        yield f"{pen('check by hand:', 'yellow')} {pen.place(path)} may still use the old name"


def _backlinks(result: Json, pen: Pen) -> Lines:
    for key, name in (("links", "backlink"), ("mentions", "unlinked mention")):
        yield pen(count(len(result[key]), name), "bold")
        yield from (f"{pen.place(link['file'], link['line'])}  {pen(link['text'])}" for link in result[key])


def _compiled(result: Json, _pen: Pen) -> Lines:
    """In remindb's words, since its `compile` is a command here too."""
    from remind_ls.compat.remindb.replies import compiled_counts

    yield compiled_counts(result)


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
        rows["Blocks"] = f"{nodes['total']:,} ({parts(nodes['by_type'])})"
        rows["Tokens"] = f"{nodes['tokens']:,}"
        if nodes["tokens_estimated"]:
            rows["Tokens"] += " (estimated: the cl100k_base vocabulary is not downloaded yet)"
        states = parts({key: heat[key] for key in ("hot", "cold", "pinned")})
        rows["Temperature"] = f"average {heat['avg']:.2f}, median {heat['median']:.2f} ({states})"
    if links["total"] or links["pending"]:
        edges = links["by_origin"].get("manual", 0)
        rows["Links"] = f"{links['total'] - edges:,} in notes, {links['pending']:,} leading nowhere yet"
        if edges:
            rows["Links"] += f", {count(edges, 'manual edge')}"
    if snapshots["count"]:
        rows["Snapshots"] = f"{snapshots['count']:,}, latest #{snapshots['head_id']}: {snapshots['latest_title']}"
    for name, value in rows.items():
        yield f"{pen(format(name + ':', '<13'), 'bold')}{pen(value)}"


def _doctor(result: Json, pen: Pen) -> Lines:
    for check in result["checks"]:
        status = pen(check["status"], {"pass": "green", "warn": "yellow", "fail": "red"}[check["status"]])
        yield f"{status} {_CHECKS.get(check['name'], check['name'])}: {pen(check['detail'])}"
    if "backup" in result:
        fixed = ", ".join(_CHECKS.get(name, name) for name in result["fixed"])
        yield f"fixed {fixed or 'nothing'}; the database as it was is in {pen(result['backup'])}"


def _backed_up(result: Json, pen: Pen) -> Lines:
    yield f"copied the database, at snapshot {result['snapshot_id']}, to {pen(result['backup'])}"


def _database_restored(result: Json, pen: Pen) -> Lines:
    yield f"restored {pen(result['restored'])}"
    yield f"the database as it was is in {pen(result['backup'])}"


def _cold(result: Json, pen: Pen) -> Lines:
    """Each note, with the command for each thing that could be done about it."""

    def command(*words: str) -> str:
        return pen(shlex.join(["remind", *words]), "dim")

    for note in result["notes"]:
        facts = f"{count(note['token_count'], 'token')}, linked from {count(note['backlinks'], 'note')}"
        yield f"{pen.place(note['file'])}  not read or edited for {note['unused_for']}  {pen(facts, 'dim')}"
        yield f"    keep       {command('keep-warm', note['file'])}"
        if "summarize" in note:
            yield f"    summarise  {command('summarize', note['summarize'])}"
        if place := note.get("link_from"):
            yield f"    link       {pen(place['link'], 'cyan')} from {pen.place(place['file'], place['line'])}"
        yield f"    archive    {command('mv', note['file'], note['archive_to'])}"
    if result["has_more"]:
        yield pen("there are more; --limit lists them", "dim")
    if not result["notes"]:
        yield "no note has gone cold"


def _purged(result: Json, pen: Pen) -> Lines:
    return (f"erased the history of {pen.place(path)}" for path in result["files"])


def _workspaces(result: Json, pen: Pen) -> Lines:
    def line(known: Json) -> str:
        state = "" if known["exists"] else pen(" (gone)", "yellow")
        return f"{pen(known['root'] or known['db_path'], 'magenta')}{state}  {known['bytes'] / 2**20:.1f} MB"

    removed = [f"removed {pen(path)}" for path in result.get("removed", ())]
    yield from removed or _or_else(map(line, result["workspaces"]), "no workspaces")


_SHOWN: dict[str, Callable[[Json, Pen], Lines]] = {
    "search": _search,
    "similar": _search,
    "node_at": _node_at,
    "pin": partial(_acted_on, did="pinned"),
    "unpin": partial(_acted_on, did="unpinned"),
    "keep_warm": partial(_acted_on, did="kept warm"),
    "cold": _cold,
    "fetch": _fetch_in_order,
    "fetch_batch": _fetch,
    "tree": _tree,
    "related": _related,
    "relate": _relate,
    "unrelate": _unrelate,
    "write": _changed_node,
    "summarize": _changed_node,
    "forget": _changed_node,
    "accept": partial(_changed_node, did="put the revision into the file"),
    "discard": partial(_changed_node, did="discarded the revision"),
    "delta": _delta,
    "diff": _diff,
    "history": _history,
    "snapshots": _snapshots,
    "rollback": _restored,
    "revert": _restored,
    "check": _checked,
    "mv": _moved,
    "rename_property": _property_renamed,
    "daily": _written_note,
    "new": _written_note,
    "backlinks": _backlinks,
    "compile": _compiled,
    "stats": _stats,
    "doctor": _doctor,
    "backup": _backed_up,
    "restore": _database_restored,
    "purge": _purged,
    "share": shared,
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
    "tick": replies.ticked,
    "task_add": replies.task_created,
    "task_update_status": replies.task_moved,
}
