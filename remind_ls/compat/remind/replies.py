"""Results as text, in Remind's shapes. Agents, the command line and `create_memory` all read these.

Programs written for Remind parse them, so its spellings stay, such as `conf: 0.80, n=2` and `key=value`.
A text's further lines are indented, so that none can pass for a line of ours.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby

from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.display import count
from remind_ls.text.labels import provenance, warnings
from remind_ls.verbs.session import Json

_PREVIEW = 200
_UNSHOWN = ("confirmed_at", "source", "triage_density", "superseded_by")
_GROUPS = ("fact", "decision", "preference", "spec", "plan", "task", "outcome", "question", "observation", "meta")
_VIA = {"search": "", "association": ", via association", "entity": ", via entity match"}
_CONTRADICTIONS_SHOWN = 3
_CONCEPTS_SHOWN = 20


def recalled(result: Json) -> str:
    parts = []
    if "entity" in result:
        for about in result["entities"]:
            parts.append(_lines(f"MEMORY ABOUT: {about['display_name']}", "", *_by_type(about["episodes"], "")))
    else:
        if result["episodes"]:
            parts.append(_lines("RELEVANT EPISODES:", "", *_with_history(result["episodes"])))
        if result["concepts"]:
            parts.append("RELEVANT MEMORY:")
            parts += [_lines(*_recalled_concept(found)) for found in result["concepts"]]
        if result["entities"]:
            parts.append("---\nMATCHED ENTITIES:")
            for about in result["entities"]:
                parts.append(_lines(f"[{about['id']}] {about['display_name']}", *_by_type(about["episodes"], "  ")))
    if result["omitted"]:
        parts.append(f"({result['omitted']} more left out by the budget)")
    if not parts:
        parts.append(
            f"(No memories about {result['entity']})" if "entity" in result else "(No relevant memories found)"
        )
    if "note" in result:
        parts.append(f"note: {result['note']}")
    return "\n\n".join(parts)


def remembered(result: Json) -> str:
    kind = result.get("episode_type")
    entities = ", ".join(result.get("entity_ids", ()))
    nearest = result.get("nearest", ())
    return _lines(
        f"{'Already remembered' if result.get('repeated') else 'Remembered'} as episode {result['id']}",
        kind and f"  Type: {kind}",
        _if("  Entities: ", entities),
        _if("  Replaces: ", ", ".join(result.get("replaced", ()))),
        "  Nearest (supersede any that this outdates):" if nearest else None,
        *(_bullet(episode | {"content": _preview(episode["content"])}, "    ") for episode in nearest),
    )


def ingested(result: Json) -> str:
    level = f"({result['buffered_characters']}/{result['buffer_size']} chars)"
    if result.get("started"):
        return f"The buffer is full {level}; work on it has started in the background."
    if not result["flushed_characters"]:
        if result["buffered_characters"]:
            return f"Buffered {level}. It is read when full or flushed."
        return "The buffer was empty."
    ids = result["ids"]
    made = f"{count(len(ids), 'episode')}: {', '.join(ids)}" if ids else "nothing new to remember"
    return _lines(
        f"Flushed {result['flushed_characters']} characters; {made}",
        consolidated(result["consolidation"]) if "consolidation" in result else None,
        _if("Warning: ", result.get("warning")),
    )


def consolidated(result: Json) -> str:
    if not (result["episodes_processed"] or result["concepts"] or result["concepts_removed"]):
        waiting = f"{count(result['pending'], 'episode')} pending; force consolidates fewer than 3"
        return f"Nothing was consolidated: {waiting}." if result["pending"] else "No episodes to consolidate."
    shown = result["concepts"][:_CONCEPTS_SHOWN]
    more = len(result["concepts"]) - _CONCEPTS_SHOWN
    return _lines(
        result.get("diff") or None,
        "Consolidation preview (nothing was written):" if "diff" in result else "Consolidation complete:",
        f"  Episodes processed: {result['episodes_processed']}",
        f"  Concepts created: {result['concepts_created']}",
        f"  Concepts updated: {result['concepts_updated']}",
        _if("  Concepts removed: ", result["concepts_removed"]),
        *(f"    {'+' if item['created'] else '~'} [{item['id']}] {_preview(item['title'])}" for item in shown),
        f"    and {more} more" if more > 0 else None,
        _if("  Contradictions found: ", result["contradictions_found"]),
        *(f"    - {_contradiction(item)}" for item in result["contradiction_details"][:_CONTRADICTIONS_SHOWN]),
        _if("  Still pending: ", "diff" not in result and result["pending"]),
        _if("  Snapshot: ", result["snapshot_id"]),
        _if("Warning: ", result.get("warning")),
    )


def concepts(result: Json) -> str:
    def line(listed: Json) -> str:
        tags = f" [{', '.join(listed['tags'])}]" if listed["tags"] else ""
        standing = f"conf: {listed['confidence']:.2f}, n={listed['instance_count']}"
        return f"[{listed['id']}] {_preview(listed['title'])} ({standing}){tags}{_warned(listed)}"

    more = result["total"] - len(result["concepts"])
    return _lines(*map(line, result["concepts"]), f"and {more} more" if more else None) or "No concepts yet."


def concept(result: Json) -> str:
    standing = f"{result['confidence']:.2f}, n={result['instance_count']}, decay factor: {result['decay_factor']:.2f}"
    return _lines(
        f"[{result['id']}] {_preview(result['title'])}{_warned(result)}",
        f"  {_indented(result['summary'], '  ')}",
        *_qualifiers(result),
        _if("  Tags: ", _preview(", ".join(result["tags"]))),
        f"  Confidence: {standing}",
        f"  Note: {result['file']}",
        *(["", "  Source episodes:"] if result["episodes"] else []),
        *(_bullet(episode, "    ") for episode in result["episodes"]),
    )


def episodes(result: Json) -> str:
    def line(episode: Json) -> str:
        state = f"{episode['episode_type']}, {'✓' if episode['consolidated'] else 'pending'}"
        return f"[{episode['id']}] {_minute(episode['created_at'])} ({state}) {_labelled(episode)}"

    return _lines(*map(line, result["episodes"])) or "No episodes."


def inspected(result: Json) -> str:
    if "id" in result:
        return concept(result)
    return concepts(result) if "concepts" in result else episodes(result)


def with_statuses(result: Json) -> str:
    def line(episode: Json) -> str:
        state = _preview(episode["metadata"].get("status") or "no status")
        return f"[{episode['id']}] ({state}) {_labelled(episode)}"

    return _lines(*map(line, result["episodes"])) or "None found."


def stats(result: Json) -> str:
    return _lines(*(line for _, line in _stats_rows(result)))


def stats_without_zeros(result: Json) -> list[str]:
    """For a person, who may keep only notes and have no use for rows about concepts."""
    return [line for number, line in _stats_rows(result) if number]


def _stats_rows(result: Json) -> list[tuple[int, str]]:
    """Each line, after the number that it reports."""

    def by_type(counts: Json) -> str:
        return f" ({', '.join(f'{number} {name}' for name, number in counts.items())})" if counts else ""

    pending, buffered = result["unconsolidated_episodes"], result["buffered_characters"]
    to_ingest = f", and {buffered} characters to ingest" if buffered else ""
    relations = count(result["relations"], "relation")
    fading = f"; concepts fade next at {result['next_decay_at']}" if result["next_decay_at"] else ""
    return [
        (result["episodes"], f"Episodes:    {result['episodes']}{by_type(result['episode_types'])}"),
        (pending + buffered, f"Pending:     {pending}{to_ingest}"),
        (result["concepts"], f"Concepts:    {result['concepts']}"),
        (result["relations"], f"Related:     {relations} between concepts{by_type(result['relation_types'])}"),
        (result["entities"], f"Entities:    {result['entities']}{by_type(result['entity_types'])}"),
        (result["mentions"], f"Mentions:    {result['mentions']}"),
        (result["recall_count"], f"Recalls:     {result['recall_count']}{fading}"),
    ]


def status(result: Json) -> str:
    return _lines(
        f"Consolidation: {'running' if result['consolidating'] else 'idle'}",
        f"Ingest: {'running' if result['ingesting'] else 'idle'}, {result['buffered_characters']} characters buffered",
        f"Pending episodes: {result['unconsolidated_episodes']}",
        "`remind stats` shows the workspace, and counts its notes and links.",
    )


def entities(result: Json) -> str:
    more = result["total"] - len(result["entities"])
    return _lines(*map(_entity, result["entities"]), f"and {more} more" if more else None) or "No entities."


def entity(result: Json) -> str:
    return _lines(
        _entity(result),
        f"  Type: {result['type']}",
        f"  Name: {result['display_name']}",
        *(f"  {line}" for line in _entity_relations(result)),
        *(_bullet(episode, "  ") for episode in result["episodes"]),
    )


def entity_relations(result: Json) -> str:
    return _lines(*_entity_relations(result)) or f"{result['id']} has no relations."


def extracted(result: Json) -> str:
    return f"{count(result['relations_found'], 'relation')} in {count(result['episodes_processed'], 'episode')}."


def tasks(result: Json) -> str:
    lines: list[str] = []
    for state, group in groupby(result["tasks"], lambda task: task["status"]):
        listed = list(map(_task, group))
        lines += ["", f"{state.upper()} ({len(listed)}):", *listed]
    boxes = result["checkboxes"]
    if boxes:
        lines += ["", f"IN NOTES ({len(boxes)}):"]
        lines += map(_checkbox, boxes)
    return _lines(*lines[1:], f"and {result['omitted']} more" if result["omitted"] else None) or "No tasks."


def task_created(result: Json) -> str:
    return f"Created task {result['id']}"


def ticked(result: Json) -> str:
    lines = []
    for box in result["checkboxes"]:
        did = "Ticked" if box["status"] == "done" else "Unticked"
        did = did if box["changed"] else f"Already {did.lower()}:"
        lines.append(f"{did} {box['file']}:{box['line']} {_preview(box['content'])}")
        if "next" in box:
            lines.append(f"  It recurs: {_preview(box['next'])}")
    is_undoable = any(box["changed"] for box in result["checkboxes"]) and not result["unsaved"]
    return _lines(*lines, f"`remind revert {result['snapshot_id']}` takes it back." if is_undoable else None)


def task_moved(result: Json) -> str:
    if "checkboxes" in result:
        return ticked(result)
    reason = result["metadata"].get("blocked_reason")
    return f"Task {result['id']} -> {result['metadata']['status']}" + (f" ({_preview(reason)})" if reason else "")


def updated(result: Json) -> str:
    return f"Updated {_kind(result)} {result['id']}\n  Changed: {', '.join(result['changed']) or 'nothing'}"


def superseded(result: Json) -> str:
    return f"Episode {result['id']} is superseded by {result['metadata']['superseded_by']}."


def deleted(result: Json) -> str:
    return f"Deleted {_kind(result)} {result['id']}. It can be restored."


def restored(result: Json) -> str:
    return f"Restored {_kind(result)} {result['id']}."


def deleted_items(result: Json) -> str:
    lines: list[str] = []
    for name, key in (("episodes", "content"), ("concepts", "title")):
        lines += [f"Deleted {name}:"] if result[name] else []
        lines += (
            f"  [{item['id']}] {_preview(item[key])} (deleted: {_minute(item['deleted_at'])})" for item in result[name]
        )
    return _lines(*lines) or "Nothing is deleted."


def purged(result: Json) -> str:
    erased = f"Purged {count(result['episodes'], 'episode')} and {count(result['concepts'], 'concept')}."
    return _lines(erased, _if("Warning: ", result.get("warning")))


def imported(result: Json) -> str:
    made = f"{count(result['episodes_imported'], 'episode')} and {count(result['concepts_imported'], 'concept')}"
    return f"Imported {made}" + (f"; {result['skipped']} were here already." if result["skipped"] else ".")


def _lines(*lines: str | None) -> str:
    return "\n".join(line for line in lines if line is not None)


def _if(label: str, value: object) -> str | None:
    return f"{label}{value}" if value else None


def _indented(text: str, margin: str) -> str:
    return f"\n{margin}".join(text.strip().splitlines())


def _preview(value: object) -> str:
    return shorten(" ".join(str(value).split()), _PREVIEW)


def _minute(time: str | None) -> str:
    return time[:16].replace("T", " ") if time else "unknown"


def _kind(record: Json) -> str:
    return "episode" if "episode_type" in record else "concept"


def _warned(item: Json) -> str:
    return "".join(f" ({_preview(warning)})" for warning in warnings(item))


def _origin(episode: Json) -> str:
    origin = ", ".join(map(_preview, provenance(episode)))
    return f" ({origin})" if origin else ""


def _labelled(episode: Json) -> str:
    """Its text on one line of a list."""
    return _preview(episode["content"]) + _origin(episode) + _warned(episode)


def _bullet(episode: Json, margin: str) -> str:
    metadata = dict(episode["metadata"])
    if "contradicted_by" in episode:
        metadata["contradicted_by"] = episode["contradicted_by"]
    details = [*warnings(episode), *(f"{key}={value}" for key, value in metadata.items() if key not in _UNSHOWN)]
    lead = f"[{episode['episode_type']}, {_minute(episode['created_at'])}] "
    if details:
        lead += f"({', '.join(map(_preview, details))}) "
    return f"{margin}• {lead}{_indented(episode['content'], margin + '    ')} [{episode['id']}]{_origin(episode)}"


def _with_history(listed: list[Json]) -> Iterator[str]:
    """An outdated episode is indented under the current one."""
    above: set[str] = set()
    for episode in listed:
        yield _bullet(episode, "    " if episode.get("successor_id") in above else "  ")
        above.add(episode["id"])


def _by_type(listed: Iterable[Json], margin: str) -> Iterator[str]:
    ordered = sorted(listed, key=lambda episode: _GROUPS.index(episode["episode_type"]))
    for kind, group in groupby(ordered, lambda episode: episode["episode_type"]):
        heading = "META" if kind == "meta" else f"{kind.upper()}S"
        yield f"{margin}[{heading}]"
        yield from (_bullet(episode, margin + "  ") for episode in group)


def _recalled_concept(found: Json) -> Iterator[str | None]:
    facts = (
        f"confidence: {found['confidence']:.2f}, last updated: {_minute(found['updated_at'])}{_VIA[found['source']]}"
    )
    yield f"[{found['id']}] {_preview(found['title'])} ({facts}){_warned(found)}"
    yield _if("  ", _indented(found["summary"], "  "))
    yield from _qualifiers(found)
    if found["episodes"]:
        yield from ("", "  Source episodes:", *(_bullet(source, "    ") for source in found["episodes"]))


def _qualifiers(found: Json) -> Iterator[str | None]:
    yield _if("  → Applies when: ", _preview(found["conditions"] or ""))
    yield _if("  → Exceptions: ", "; ".join(map(_preview, found["exceptions"])))
    yield f"  Contradictions: {'; '.join(map(_contradiction, found['contradictions'])) or '(none)'}"
    for link in found["relations"]:
        yield f"  → {link['type']}: {_preview(link['target_title'])} [{link['target_id']}]"
    names = [entity_id.partition(":")[2] for entity_id in found["entity_ids"]]
    yield _if("  Entities: ", _preview(", ".join(dict.fromkeys(names))))


def _contradiction(contradiction: Json) -> str:
    ids = (
        f" (older: {contradiction['older_id']}, newer: {contradiction['newer_id']})"
        if "older_id" in contradiction
        else ""
    )
    return _preview(contradiction["evidence"]) + ids


def _entity(about: Json) -> str:
    return f"{about['id']} ({count(about['mention_count'], 'mention')})"


def _entity_relations(result: Json) -> Iterator[str]:
    for link in result["relations"]:
        arrow, other = ("→", link["target_id"]) if link["source_id"] == result["id"] else ("←", link["source_id"])
        yield f"{arrow} {_preview(link['relation_type'])} {other.partition(':')[2]} ({link['strength']:.0%})"


def _checkbox(box: Json) -> str:
    state = box["status"] + (f", due {box['due']}" if "due" in box else "")
    name = f"[{box['id']}] " if "id" in box else ""
    return f"  {name}{box['file']}:{box['line']} ({state}) {_preview(box['content'])}"


def _task(task: Json) -> str:
    reason = task["metadata"].get("blocked_reason") if task["status"] == "blocked" else None
    remarks = [_if("blocked: ", reason and _preview(reason)), _if("waits for ", ", ".join(task["waiting_for"]))]
    state = "; ".join(filter(None, remarks)) or ("ready" if task["ready"] else "")
    ending = f" — {state}" if state else ""
    return f"  [{task['id']}] ({task['priority']}) {_preview(task['content'])}{ending}{_origin(task)}{_warned(task)}"
