"""The results of the verbs as remindb words them, with ids and lines added."""

import json
import os
from collections.abc import Iterable, Iterator
from datetime import date

from remind_ls.text.labels import provenance, warnings
from remind_ls.verbs.session import Json

_SEPARATOR = "\n\n---\n\n"
_LONGEST_HISTORY_TEXT = 100
_VALUE_COLUMN = 20
_NAMED_AT_MOST = 20


def tree(result: Json, _: Json) -> str:
    def branch(node: Json, depth: int, file: str | None) -> Iterator[str]:
        yield "  " * depth + _line(node, with_file=node["file"] != file)
        for child in node["children"]:
            yield from branch(child, depth + 1, node["file"])

    lines = (line for root in result["roots"] for line in branch(root, 0, None))
    return _listing(lines, result, "empty tree", "name a root or a file, or raise the budget")


def search(result: Json, given: Json) -> str:
    def entry(hit: Json) -> str:
        line = _line(hit, f" score={hit['score']:.2f}")
        if "restore" in hit:  # Its text cannot be fetched.
            return f"{line}\n  {hit['snippet']}\n  deleted; a rollback puts it back: {json.dumps(hit['restore'])}"
        return line + (f"\n  {hit['snippet']}" if given["snippets"] else "")

    return _listing(map(entry, result["hits"]), result, "no results")


def fetch(result: Json, _: Json) -> str:
    blocks, file = [], None
    for node in result["nodes"]:
        if _is_user_item(node):
            blocks.append(f"[{node['kind']}] ({_user_facts(node)})\n{node['content']}")
            continue
        place = f" file={node['file']}" if node["file"] != file else ""
        score = f"score={node['score']:.2f} " if "score" in node else ""
        form = f" format={node['format']}" if node.get("format", "plain") != "plain" else ""
        revised = f" revision={node['revision']['effect']}" if "revision" in node else ""
        blocks.append(
            f"[{node['type']}] ({score}id={node['id']}{place} line={node['line']}{form}{revised})"
            f"{_labels(node)}\n{node['content']}"
        )
        file = node["file"]
    blocks += [
        f"{key.replace('_', ' ')}: {', '.join(result[key])}" for key in ("not_found", "over_budget") if result.get(key)
    ]
    if result["omitted"] > len(result.get("over_budget", ())):
        blocks.append(f"note: {result['omitted']} left out; raise the budget")
    if "note" in result:
        blocks.append(f"note: {result['note']}")
    return _SEPARATOR.join(blocks) or "nothing fits the budget"


def related(result: Json, _: Json) -> str:
    lines = (_line(node, f" hop={node['hop']} weight={node['weight']:.2f}") for node in result["nodes"])
    return _listing(lines, result, "no related nodes")


def delta(result: Json, _: Json) -> str:
    if "notes" in result:
        return _changed_notes(result)
    lines = (
        f"[{change['op']}] {change['node_id']} (snapshot {change['snapshot_id']}) {_place(change)}"
        for change in result["changes"]
    )
    return _listing(lines, result, "no changes").replace("; diff from ", "; MemoryDiff from ")


def _changed_notes(result: Json) -> str:
    lines = []
    for note in result["notes"]:
        moved = f" (moved from {note['moved_from']})" if "moved_from" in note else ""
        lines.append(f"[{note['op']}] {note['file']}{moved}")
        for edit in note["edits"]:
            removed, added = edit["removed"] and f"[-{edit['removed']}-]", edit["added"] and f"{{+{edit['added']}+}}"
            lines.append(
                f"  {edit['line']}: " + " ".join(filter(None, [edit["before"], removed, added, edit["after"]]))
            )
    if result["more_notes"]:
        lines.append("more notes have changed; raise the limit or the budget")
    return _listing(lines, result, "no changes")


def diff(result: Json, _: Json) -> str:
    blocks = (
        f"[{change['op']}] {change['node_id']} {_place(change)}\n{change['diff']}\n" for change in result["changes"]
    )
    return _listing(blocks, result, "no changes").removesuffix("\n")


def history(result: Json, _: Json) -> str:
    lines = []
    for change in result["changes"]:
        lines.append(f"snapshot {change['snapshot_id']}: {change['op']}")
        lines += [f"  {side}: {_cut(change[side])}" for side in ("old", "new") if change[side]]
    return "\n".join(lines) or f"no history for {result['node_id']}"


def stats(result: Json, _: Json) -> str:
    nodes, snapshots, heat, links = (result[key] for key in ("nodes", "snapshots", "temperature", "relations"))
    latest = {
        "latest": f'#{snapshots["head_id"]}, {_age(snapshots["latest_age_s"])} ago, "{snapshots["latest_message"]}"',
        "cursor": snapshots["cursor_hash"],
    }
    states = {
        "avg": f"{heat['avg']:.2f}",
        "median": f"{heat['median']:.2f}",
        f"hot (>={heat['hot_threshold']:g})": heat["hot"],
        f"cold (<{heat['cold_threshold']:g})": heat["cold"],
        "pinned": heat["pinned"],
    }
    origins = links["by_origin"] | ({"pending": links["pending"]} if links["pending"] else {})
    unit = "tokens, estimated" if nodes["tokens_estimated"] else "tokens"
    sections: tuple[tuple[str, object, Json], ...] = (
        ("Nodes", f"{nodes['total']} ({nodes['tokens']} {unit})", nodes["by_type"]),
        ("Snapshots", snapshots["count"], latest if snapshots["count"] else {}),
        ("Temperature", "", states),
        ("Relations", links["total"] + links["pending"], origins),
        ("FTS rows", result["fts_rows"], {}),
    )
    lines = [f"Database: {result['db_path']} ({_size(result['db_bytes'])})"]
    for name, value, parts in sections:
        lines.append(_row(name, value))
        lines += [_row(f"  {'└' if key == [*parts][-1] else '├'}─ {key}", part) for key, part in parts.items()]
    return "\n".join(lines + _problems(result))


def wrote(result: Json, _: Json) -> str:
    if "message" in result:
        return str(result["message"])
    node = result["node"]
    return f"wrote node {node['id']} ({node['token_count']} tokens)\n{_whereabouts(result)}"


def summarized(result: Json, given: Json) -> str:
    node, sizes = result["node"], f"({result['tokens_before']} → {result['tokens_after']} tokens)"
    if given.get("dry_run"):
        return f"would summarize node {node['id']} {sizes}\n{result['summary']}"
    written = "" if "summary" in given else f"\n{result['summary']}"
    return f"summarized node {node['id']} {sizes}\n{_whereabouts(result)}{written}"


def forgot(result: Json, given: Json) -> str:
    if "message" in result:
        return str(result["message"])
    node = result["node"]
    mode = given.get("mode", "strict")
    return f"forgot node {node['id']} (mode={mode}, {result['affected']} affected)\n{_whereabouts(result)}"


def compiled(result: Json, _: Json) -> str:
    return "\n".join([compiled_counts(result), *_problems(result)])


def compiled_counts(result: Json) -> str:
    added, modified, removed = result["added"], result["modified"], result["removed"]
    return f"compiled: {added} added, {modified} modified, {removed} removed ({added + modified + removed} ops)"


def rolled_back(result: Json, given: Json) -> str:
    target, made = given["snapshot_id"], result["snapshot_id"]
    if "diff" in result:
        lines = [f"would restore {len(result['files'])} files and {result['revisions']} revisions", result["diff"]]
    elif result["files"] or result["revisions"]:
        lines = [f"rolled back to snapshot {target} (new snapshot {made}, {result['affected']} nodes affected)"]
    elif str(made) == str(target):
        lines = [f"already at snapshot {target}; nothing to do"]
    else:
        lines = [f"no rollback applied: nothing that can be restored differs from snapshot {target}"]
    if "pruned" in result:
        lines[0] += f"; pruned {result['pruned']} intermediate snapshot(s)"
    if result.get("proposed"):
        lines.append(f"proposed to the user for review: {_some(result['proposed'])}")
    if result["not_allowed"]:
        lines.append(f"left, as only the user can undo the user's work: {_some(result['not_allowed'])}")
    if result["left"]:
        lines.append(f"left, as history lacks their text: {_some(result['left'])}")
    return "\n".join(filter(None, lines))


def edge_made(result: Json, given: Json) -> str:
    return f"edge created ({'resolved' if result['resolved'] else 'pending'}): {_edge(result, given)}"


def edge_removed(result: Json, given: Json) -> str:
    return f"edge removed: {_edge(result, given)}"


def pinned(node: Json, given: Json) -> str:
    return f"pinned node {node['id']}" + (f" at temperature {given['temperature']:g}" if "temperature" in given else "")


def unpinned(node: Json, _: Json) -> str:
    return f"unpinned node {node['id']}"


def moved(result: Json, _: Json) -> str:
    action = f"{'would move' if result['dry_run'] else 'moved'} {result['source']} to {result['destination']}"
    lines = [f"{action} ({sum(result['links'].values())} link edits in {len(result['links'])} notes)"]
    if result["unchecked"]:
        lines.append(f"links not checked or mended in: {', '.join(result['unchecked'])}")
    if "note" in result:
        lines.append(f"note: {result['note']}")
    return "\n".join(lines)


def _line(node: Json, facts: str = "", *, with_file: bool = True) -> str:
    if _is_user_item(node):
        return f"[{node['kind']}] {node['label']} ({_user_facts(node)}{facts})"
    file = f" file={node['file']}" if with_file else ""
    if node.get("kind", "note") != "note":
        facts += f" kind={node['kind']}"
    rest = f"temp={node['temperature']:.2f} tok={node['token_count']} line={node['line']}"
    return f"[{node['type']}] {node['label']} (id={node['id']}{file}{facts} {rest}){_labels(node)}"


def _labels(node: Json) -> str:
    said = []
    if "episode_id" in node and "written_at" in node:
        said = [f"episode {node['episode_id']}", str(date.fromtimestamp(node["written_at"])), *provenance(node)]
    return "".join(f" [{label}]" for label in (", ".join(said), *warnings(node)) if label)


def _is_user_item(item: Json) -> bool:
    return item.get("kind") in ("personal", "message")


def _user_facts(item: Json) -> str:
    facts = f"id={item['id']}"
    if item["kind"] == "message":
        facts += f" role={item['author']} conversation={json.dumps(item['conversation'], ensure_ascii=False)}"
    else:
        facts += f" file={os.path.basename(item['file'])}"
    if "written_at" in item:
        facts += f" date={date.fromtimestamp(item['written_at'])}"
    return facts


def _listing(entries: Iterable[str], result: Json, nothing: str, advice: str = "raise the budget") -> str:
    notes = [f"{result['omitted']} more left out; {advice}"] if result.get("omitted") else []
    lines = list(entries) or ([] if notes or "next_since_snapshot" in result else [nothing])
    return "\n".join(lines + [f"note: {note}" for note in (*notes, result.get("note")) if note])


def _place(change: Json) -> str:
    return str(change["file"]) + (f":{change['line']}" if change["line"] else "")


def _whereabouts(result: Json) -> str:
    node = result["node"]
    if result.get("proposed"):
        return (
            "kept as a proposal for the user to review, as they have revised this themselves; nothing has changed yet"
        )
    if "revision" in node:
        return f"kept as a revision of {_place(node)} for the user to review; the file is unchanged"
    return f"in {_place(node)}"


def _edge(result: Json, given: Json) -> str:
    return f"{result['source_id']} -> " + str(result["target_id"] or f'"{given.get("target_label", "")}"')


def _cut(text: str) -> str:
    data = text.encode()
    cut = data[:_LONGEST_HISTORY_TEXT].decode(errors="ignore")
    if len(data) > _LONGEST_HISTORY_TEXT:
        cut += "..."
    return cut.replace("\n", "\n       ")


def _row(name: str, value: object) -> str:
    return f"{name + ':':<{_VALUE_COLUMN - 2}} {value}".rstrip()


def _problems(result: Json) -> list[str]:
    problems = result["problems"]
    lines = [f"warning: {problem}" for problem in problems[:_NAMED_AT_MOST]]
    if len(problems) > _NAMED_AT_MOST:
        lines.append(f"warning: and {len(problems) - _NAMED_AT_MOST} more")
    return lines


def _some(paths: list[str]) -> str:
    named = ", ".join(paths[:_NAMED_AT_MOST])
    return f"{named} and {len(paths) - _NAMED_AT_MOST} more" if len(paths) > _NAMED_AT_MOST else named


def _age(seconds: int) -> str:
    for unit, length in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= length:
            return f"{seconds // length}{unit}"
    return f"{seconds}s"


def _size(size: int) -> str:
    return f"{size / 2**20:.1f} MB" if size >= 2**20 else f"{size / 2**10:.1f} KB"
