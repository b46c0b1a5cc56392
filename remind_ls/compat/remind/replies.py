"""Results as text, in Remind's shapes. Agents, the command line and `create_memory` all read these.

A text's further lines are indented, so that none can pass for a line of ours.
"""

from collections.abc import Iterable, Iterator
from itertools import groupby

from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.display import count
from remind_ls.verbs.session import Json

_PREVIEW = 200
_UNSHOWN = ("source", "triage_density")
_GROUPS = ("fact", "decision", "preference", "spec", "plan", "task", "outcome", "question", "observation", "meta")
_VIA = {"search": "", "association": ", via association", "entity": ", via entity match"}
_CONTRADICTIONS_SHOWN = 3
_CONCEPTS_SHOWN = 20


def recalled(result: Json) -> str:
    parts = []
    if "entity" in result:
        for one in result["entities"]:
            parts.append(_lines(f"MEMORY ABOUT: {one['display_name']}", "", *_by_type(one["episodes"], "")))
    else:
        if result["episodes"]:
            parts.append(_lines("RELEVANT EPISODES:", "", *(_bullet(one, "  ") for one in result["episodes"])))
        if result["concepts"]:
            parts += ["RELEVANT MEMORY:", *(_lines(*_recalled_concept(one)) for one in result["concepts"])]
        if result["entities"]:
            parts.append("---\nMATCHED ENTITIES:")
            parts += (
                _lines(f"[{one['id']}] {one['display_name']}", *_by_type(one["episodes"], "  "))
                for one in result["entities"]
            )
    if result["omitted"]:
        parts.append(f"({result['omitted']} more left out by the budget)")
    nothing = f"(No memories about {result['entity']})" if "entity" in result else "(No relevant memories found)"
    return ("\n\n".join(parts) or nothing) + (f"\n\nnote: {result['note']}" if "note" in result else "")


def remembered(result: Json) -> str:
    kind, entities = result.get("episode_type"), ", ".join(result.get("entity_ids", ()))
    return _lines(f"Remembered as episode {result['id']}", kind and f"  Type: {kind}", _if("  Entities: ", entities))


def ingested(result: Json) -> str:
    level = f"({result['buffered_characters']}/{result['buffer_size']} chars)"
    if result.get("started"):
        return f"The buffer is full {level}; work on it has started in the background."
    if not result["flushed_characters"]:
        return (
            f"Buffered {level}. It is read when full or flushed."
            if result["buffered_characters"]
            else "The buffer was empty."
        )
    made = (
        f"{count(len(result['ids']), 'episode')}: {', '.join(result['ids'])}"
        if result["ids"]
        else "nothing new to remember"
    )
    then = consolidated(result["consolidation"]) if "consolidation" in result else None
    return _lines(
        f"Flushed {result['flushed_characters']} characters; {made}", then, _if("Warning: ", result.get("warning"))
    )


def consolidated(result: Json) -> str:
    if not (result["episodes_processed"] or result["concepts"] or result["concepts_removed"]):
        waiting = f"{count(result['pending'], 'episode')} pending; force consolidates fewer than 3"
        return f"Nothing was consolidated: {waiting}." if result["pending"] else "No episodes to consolidate."
    shown, more = result["concepts"][:_CONCEPTS_SHOWN], len(result["concepts"]) - _CONCEPTS_SHOWN
    return _lines(
        result.get("diff") or None,
        "Consolidation preview (nothing was written):" if "diff" in result else "Consolidation complete:",
        f"  Episodes processed: {result['episodes_processed']}",
        f"  Concepts created: {result['concepts_created']}",
        f"  Concepts updated: {result['concepts_updated']}",
        _if("  Concepts removed: ", result["concepts_removed"]),
        *(f"    {'+' if one['created'] else '~'} [{one['id']}] {_preview(one['title'])}" for one in shown),
        f"    and {more} more" if more > 0 else None,
        _if("  Contradictions found: ", result["contradictions_found"]),
        *(f"    - {_contradiction(one)}" for one in result["contradiction_details"][:_CONTRADICTIONS_SHOWN]),
        _if("  Still pending: ", "diff" not in result and result["pending"]),
        _if("  Snapshot: ", result["snapshot_id"]),
        _if("Warning: ", result.get("warning")),
    )


def concepts(result: Json) -> str:
    def line(one: Json) -> str:
        tags = f" [{', '.join(one['tags'])}]" if one["tags"] else ""
        return (
            f"[{one['id']}] {_preview(one['title'])} (conf: {one['confidence']:.2f}, n={one['instance_count']}){tags}"
        )

    more = result["total"] - len(result["concepts"])
    return _lines(*map(line, result["concepts"]), f"and {more} more" if more else None) or "No concepts yet."


def concept(result: Json) -> str:
    standing = f"{result['confidence']:.2f}, n={result['instance_count']}, decay factor: {result['decay_factor']:.2f}"
    return _lines(
        f"[{result['id']}] {_preview(result['title'])}",
        f"  {_indented(result['summary'], '  ')}",
        *_qualifiers(result),
        _if("  Tags: ", _preview(", ".join(result["tags"]))),
        f"  Confidence: {standing}",
        f"  Note: {result['file']}",
        *(["", "  Source episodes:"] if result["episodes"] else []),
        *(_bullet(one, "    ") for one in result["episodes"]),
    )


def episodes(result: Json) -> str:
    def line(one: Json) -> str:
        state = f"{one['episode_type']}, {'✓' if one['consolidated'] else 'pending'}"
        return f"[{one['id']}] {_minute(one['created_at'])} ({state}) {_preview(one['content'])}"

    return _lines(*map(line, result["episodes"])) or "No episodes."


def inspected(result: Json) -> str:
    return (concept if "id" in result else concepts if "concepts" in result else episodes)(result)


def with_statuses(result: Json) -> str:
    lines = (
        f"[{one['id']}] ({_preview(one['metadata'].get('status') or 'no status')}) {_preview(one['content'])}"
        for one in result["episodes"]
    )
    return _lines(*lines) or "None found."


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
    relations = count(result["relations"], "relation")
    fading = f"; concepts fade next at {result['next_decay_at']}" if result["next_decay_at"] else ""
    return [
        (result["episodes"], f"Episodes:    {result['episodes']}{by_type(result['episode_types'])}"),
        (pending + buffered, f"Pending:     {pending}, and {buffered} characters to ingest"),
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
        *(_bullet(one, "  ") for one in result["episodes"]),
    )


def entity_relations(result: Json) -> str:
    return _lines(*_entity_relations(result)) or f"{result['id']} has no relations."


def extracted(result: Json) -> str:
    return f"{count(result['relations_found'], 'relation')} in {count(result['episodes_processed'], 'episode')}."


def tasks(result: Json) -> str:
    lines: list[str] = []
    for state, group in groupby(result["tasks"], lambda one: one["status"]):
        listed = list(map(_task, group))
        lines += ["", f"{state.upper()} ({len(listed)}):", *listed]
    if boxes := result["checkboxes"]:
        lines += ["", f"IN NOTES ({len(boxes)}):"]
        lines += (f"  {one['file']}:{one['line']} ({one['status']}) {_preview(one['content'])}" for one in boxes)
    return _lines(*lines[1:], f"and {result['omitted']} more" if result["omitted"] else None) or "No tasks."


def task_created(result: Json) -> str:
    return f"Created task {result['id']}"


def task_moved(result: Json) -> str:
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
            f"  [{one['id']}] {_preview(one[key])} (deleted: {_minute(one['deleted_at'])})" for one in result[name]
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


def _bullet(episode: Json, margin: str) -> str:
    metadata = episode["metadata"] | {key: episode[key] for key in ("contradicted_by",) if key in episode}
    details = ", ".join(_preview(f"{key}={one}") for key, one in metadata.items() if key not in _UNSHOWN)
    lead = f"[{episode['episode_type']}, {_minute(episode['created_at'])}] {details and f'({details}) '}"
    return f"{margin}• {lead}{_indented(episode['content'], margin + '    ')} [{episode['id']}]"


def _by_type(listed: Iterable[Json], margin: str) -> Iterator[str]:
    ordered = sorted(listed, key=lambda one: _GROUPS.index(one["episode_type"]))
    for kind, group in groupby(ordered, lambda one: one["episode_type"]):
        yield f"{margin}[{kind.upper()}{'S' * (kind != 'meta')}]"
        yield from (_bullet(one, margin + "  ") for one in group)


def _recalled_concept(one: Json) -> Iterator[str | None]:
    facts = f"confidence: {one['confidence']:.2f}, last updated: {_minute(one['updated_at'])}{_VIA[one['source']]}"
    yield f"[{one['id']}] {_preview(one['title'])} ({facts})"
    yield _if("  ", _indented(one["summary"], "  "))
    yield from _qualifiers(one)
    if one["episodes"]:
        yield from ("", "  Source episodes:", *(_bullet(source, "    ") for source in one["episodes"]))


def _qualifiers(one: Json) -> Iterator[str | None]:
    yield _if("  → Applies when: ", _preview(one["conditions"] or ""))
    yield _if("  → Exceptions: ", "; ".join(map(_preview, one["exceptions"])))
    yield f"  Contradictions: {'; '.join(map(_contradiction, one['contradictions'])) or '(none)'}"
    for link in one["relations"]:
        yield f"  → {link['type']}: {_preview(link['target_title'])} [{link['target_id']}]"
    yield _if("  Entities: ", _preview(", ".join({name.partition(":")[2]: 0 for name in one["entity_ids"]})))


def _contradiction(one: Json) -> str:
    ids = f" (older: {one['older_id']}, newer: {one['newer_id']})" if "older_id" in one else ""
    return _preview(one["evidence"]) + ids


def _entity(one: Json) -> str:
    return f"{one['id']} ({count(one['mention_count'], 'mention')})"


def _entity_relations(result: Json) -> Iterator[str]:
    for one in result["relations"]:
        arrow, other = ("→", one["target_id"]) if one["source_id"] == result["id"] else ("←", one["source_id"])
        yield f"{arrow} {_preview(one['relation_type'])} {other.partition(':')[2]} ({one['strength']:.0%})"


def _task(one: Json) -> str:
    reason = one["metadata"].get("blocked_reason") if one["status"] == "blocked" else None
    remarks = [_if("blocked: ", reason and _preview(reason)), _if("waits for ", ", ".join(one["waiting_for"]))]
    said = "; ".join(filter(None, remarks)) or "ready" * one["ready"]
    return f"  [{one['id']}] ({one['priority']}) {_preview(one['content'])}{said and f' — {said}'}"
