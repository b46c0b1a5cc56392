"""The table of search filters. A filter is one row of `FILTERS`, with a function that gives its SQL."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple, get_args

from remind_ls.store.connection import EACH, each
from remind_ls.store.history.births import LAST_SNAPSHOT
from remind_ls.store.search import note_filters
from remind_ls.store.search.conditions import Condition, any_of, negated
from remind_ls.syntax.file_formats import NOTE_SUFFIXES
from remind_ls.syntax.markdown.blocks import NodeType
from remind_ls.syntax.names import fold
from remind_ls.syntax.query.filters import PROPERTY, Filter, FilterSyntax

WORKSPACE_KINDS = ("notes", "episodes", "concepts")
"""What a search covers unless `in:` says otherwise."""
USER_KINDS = ("personal", "messages")
"""These are no nodes of the workspace, so no SQL here finds them."""
_KINDS_BY_VALUE = {
    **{kind: (kind,) for kind in (*WORKSPACE_KINDS, *USER_KINDS)},
    # As a hit's `kind` spells them.
    **{kind.removesuffix("s"): (kind,) for kind in (*WORKSPACE_KINDS, *USER_KINDS)},
    "all": (*WORKSPACE_KINDS, *USER_KINDS),
}

LOG_HEAT = "(n.warmth - iif(n.pinned, n.heat_clock, (SELECT decay FROM clock)))"
"""The logarithm of a node's temperature."""
EPISODES_IN_NODE = """episodes e WHERE e.file_id = n.file_id
    AND e.line BETWEEN n.line AND n.line + length(n.content) - length(replace(n.content, char(10), ''))"""
_IS_EPISODE = f"EXISTS (SELECT 1 FROM {EPISODES_IN_NODE})"
_IS_TASK = f"""n.type IN ('list', 'text') AND instr(n.content, '[') AND has_checkbox(n.content)
    OR EXISTS (SELECT 1 FROM {EPISODES_IN_NODE} AND e.type = 'task' AND e.deleted IS NULL)"""
_IS_CONCEPT = "f.id IN (SELECT file_id FROM concepts)"


class FilterContext(NamedTuple):
    """What a filter may need to know of the workspace and the caller."""

    cold_threshold: float
    hot_threshold: float
    secret_tags: Callable[[str], Collection[str]]
    """For a folded tag, those of its spellings and of the tags under it that the caller may not see."""
    notes: note_filters.NoteFacts


class SearchFilter(NamedTuple):
    syntax: FilterSyntax
    condition: Callable[[str, FilterContext], Condition]
    """What a node must satisfy for one value."""
    any_of_several: bool = False
    """Given twice, either will do, since a node can have only one such value. Otherwise both must hold."""
    of_whole_notes: bool = False
    """Its condition is about the file `f` alone."""


def _path(pattern: str, _: FilterContext) -> Condition:
    """A pattern is a part of the path, or with `*` or `?` the whole of it. A leading slash ties it to the root."""
    pattern = fold(pattern).replace("\\", "/")
    is_rooted = pattern.startswith(("/", "./"))
    if is_rooted:
        pattern = pattern.removeprefix(".")
    if "*" in pattern or "?" in pattern:
        glob = pattern.replace("[", "[[]").replace("**/", "*")
        return Condition("'/' || fold(f.path) GLOB ?", (glob if is_rooted else f"*/{glob}",))
    return Condition(f"instr('/' || fold(f.path), ?) {'= 1' if is_rooted else '> 0'}", (pattern,))


def _tag(tag: str, context: FilterContext) -> Condition:
    key = tag_key(tag)
    # "0" is the character after "/", so the range holds the tags that are nested under this one.
    return Condition(
        f"""f.id IN (SELECT file_id FROM tags t
                     WHERE (t.key = ? OR t.key >= ? AND t.key < ?) AND t.name NOT IN {EACH})""",
        (key, f"{key}/", f"{key}0", each(context.secret_tags(key))),
    )


def _type(node_type: str, _: FilterContext) -> Condition:
    return Condition("n.type = ?", (node_type,))


def _state(state: str, context: FilterContext) -> Condition:
    if state == "deleted":  # `search` answers this from history.
        return Condition("n.removed_at IS NOT NULL")
    if state == "pinned":
        return Condition("n.pinned")
    if state == "task":
        return Condition(_IS_TASK)
    threshold = context.hot_threshold if state == "hot" else context.cold_threshold
    # A little lower, so that rounding does not put a node that is exactly at a threshold below it.
    limit = math.log(max(threshold, 1e-300)) - 1e-9
    return Condition(f"{LOG_HEAT} {'>=' if state == 'hot' else '<'} ?", (limit,))


def _in(value: str, _: FilterContext) -> Condition:
    return of_kinds(_KINDS_BY_VALUE[value])


def _on_notes(name: str, condition: Callable[[str, note_filters.NoteFacts], Condition]) -> SearchFilter:
    return SearchFilter(FilterSyntax(name), lambda value, context: condition(value, context.notes), of_whole_notes=True)


FILTERS = (
    SearchFilter(FilterSyntax("in", tuple(_KINDS_BY_VALUE)), _in, any_of_several=True),
    SearchFilter(FilterSyntax("path"), _path, any_of_several=True, of_whole_notes=True),
    SearchFilter(FilterSyntax("tag"), _tag, of_whole_notes=True),
    SearchFilter(FilterSyntax("type", get_args(NodeType)), _type, any_of_several=True),
    SearchFilter(FilterSyntax("is", ("pinned", "cold", "hot", "deleted", "task"), takes_or=False), _state),
    _on_notes(PROPERTY, note_filters.with_property),
    _on_notes("modified", note_filters.modified),
    _on_notes("created", note_filters.created),
    _on_notes("links-to", note_filters.linking_to),
)
FILTER_SYNTAX = tuple(row.syntax for row in FILTERS)
OF_WHOLE_NOTES = frozenset(row.syntax.name for row in FILTERS if row.of_whole_notes)


def conditions_of(filters: Sequence[Filter], context: FilterContext) -> list[Condition]:
    """What a node must satisfy to pass a query's filters."""
    conditions = []
    for row in FILTERS:
        wanted = []
        for given in filters:
            if given.name != row.syntax.name:
                continue
            condition = any_of(row.condition(value, context) for value in given.values)
            if given.negated:
                conditions.append(negated(condition))
            else:
                wanted.append(condition)
        conditions += [any_of(wanted)] if wanted and row.any_of_several else wanted
    return conditions


def file_conditions_of(filters: Sequence[Filter], context: FilterContext) -> list[Condition]:
    """What a file `f` must satisfy. A filter on blocks holds if one of them passes, and reversed if none does.

    The notes of episodes and concepts pass only if `in:` or `path:` asks for something.
    """
    conditions = conditions_of([given for given in filters if given.name in OF_WHOLE_NOTES], context)
    on_blocks = [given for given in filters if given.name not in OF_WHOLE_NOTES]
    conditions += map(_in_any_block, conditions_of([given for given in on_blocks if not given.negated], context))
    unwanted = (conditions_of([given._replace(negated=False)], context) for given in on_blocks if given.negated)
    conditions += (negated(_in_any_block(condition)) for (condition,) in unwanted)
    if not any(given.name in ("in", "path") and not given.negated for given in filters):
        conditions.append(Condition(f"NOT {_IS_CONCEPT} AND f.id NOT IN (SELECT file_id FROM episodes)"))
    return conditions


def _in_any_block(condition: Condition) -> Condition:
    sql = f"EXISTS (SELECT 1 FROM nodes n WHERE n.file_id = f.id AND n.removed_at IS NULL AND ({condition.sql}))"
    return Condition(sql, condition.parameters)


def kinds_of(filters: Sequence[Filter]) -> set[str]:
    """The kinds of item that a query's `in:` filters ask for."""
    wanted: set[str] = set()
    unwanted: set[str] = set()
    for given in filters:
        if given.name == "in":
            kinds = unwanted if given.negated else wanted
            kinds.update(kind for value in given.values for kind in _KINDS_BY_VALUE[value])
    return (wanted or set(WORKSPACE_KINDS)) - unwanted


def of_kinds(kinds: Collection[str]) -> Condition:
    tests = {"notes": f"NOT {_IS_CONCEPT} AND NOT {_IS_EPISODE}", "episodes": _IS_EPISODE, "concepts": _IS_CONCEPT}
    if tests.keys() <= set(kinds):
        return Condition("TRUE")
    return any_of(Condition(sql) for kind, sql in tests.items() if kind in kinds)


def written_by(time: float, first_compile: str) -> Condition:
    """An episode dates from when it was remembered, and any other block from its last change.

    The snapshot with the message `first_compile` found text of unknown age, which passes.
    """
    changed = f"SELECT iif(s.message = ?, 0, s.created_at) FROM snapshots s WHERE s.id = {LAST_SNAPSHOT}"
    written = f"coalesce((SELECT min(e.created) FROM {EPISODES_IN_NODE}), ({changed}), 0)"
    return Condition(f"{written} <= ?", (first_compile, time))


def outside_files(file_ids: Iterable[int]) -> Condition:
    return Condition(f"f.id NOT IN {EACH}", (each(file_ids),))


def not_forgotten() -> Condition:
    """A file whose first block memory has not been told to forget."""
    forgotten = "SELECT id FROM overrides CROSS JOIN nodes ON key = node_key WHERE role = 'forgotten'"
    return Condition(f"coalesce(f.top_id, '') NOT IN ({forgotten})")


def in_markdown() -> Condition:
    return any_of(Condition("f.path LIKE ?", (f"%{suffix}",)) for suffix in NOTE_SUFFIXES)


def tag_key(tag: str) -> str:
    return fold(tag).strip("#/")
