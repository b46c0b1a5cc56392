"""The table of search filters. A filter is one row of `FILTERS`, with a function that gives its SQL."""

import math
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import NamedTuple, get_args

from remind_ls.store.connection import EACH, each
from remind_ls.syntax.file_formats import NOTE_SUFFIXES
from remind_ls.syntax.markdown.blocks import NodeType
from remind_ls.syntax.names import fold
from remind_ls.syntax.query.filters import Filter, FilterSyntax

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
_IS_CONCEPT = "f.id IN (SELECT file_id FROM concepts)"


class Condition(NamedTuple):
    """An SQL expression about a node `n` and its file `f`."""

    sql: str
    parameters: tuple[object, ...] = ()


class FilterContext(NamedTuple):
    """What a filter may need to know of the workspace and the caller."""

    cold_threshold: float
    hot_threshold: float
    secret_tags: Callable[[str], Collection[str]]
    """For a folded tag, those of its spellings and of the tags under it that the caller may not see."""


class SearchFilter(NamedTuple):
    syntax: FilterSyntax
    condition: Callable[[str, FilterContext], Condition]
    """What a node must satisfy for one value."""
    any_of_several: bool = False
    """Given twice, either will do, since a node can have only one such value. Otherwise both must hold."""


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
    if state == "pinned":
        return Condition("n.pinned")
    threshold = context.hot_threshold if state == "hot" else context.cold_threshold
    # A little lower, so that rounding does not put a node that is exactly at a threshold below it.
    limit = math.log(max(threshold, 1e-300)) - 1e-9
    return Condition(f"{LOG_HEAT} {'>=' if state == 'hot' else '<'} ?", (limit,))


def _in(value: str, _: FilterContext) -> Condition:
    return of_kinds(_KINDS_BY_VALUE[value])


FILTERS = (
    SearchFilter(FilterSyntax("in", tuple(_KINDS_BY_VALUE)), _in, any_of_several=True),
    SearchFilter(FilterSyntax("path"), _path, any_of_several=True),
    SearchFilter(FilterSyntax("tag"), _tag),
    SearchFilter(FilterSyntax("type", get_args(NodeType)), _type, any_of_several=True),
    SearchFilter(FilterSyntax("is", ("pinned", "cold", "hot"), takes_or=False), _state),
)
FILTER_SYNTAX = tuple(row.syntax for row in FILTERS)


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
                conditions.append(Condition(f"NOT ({condition.sql})", condition.parameters))
            else:
                wanted.append(condition)
        conditions += [any_of(wanted)] if wanted and row.any_of_several else wanted
    return conditions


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


def outside_files(file_ids: Iterable[int]) -> Condition:
    return Condition(f"f.id NOT IN {EACH}", (each(file_ids),))


def in_markdown() -> Condition:
    return any_of(Condition("f.path LIKE ?", (f"%{suffix}",)) for suffix in NOTE_SUFFIXES)


def any_of(conditions: Iterable[Condition]) -> Condition:
    return _joined("OR", list(conditions)) or Condition("FALSE")


def all_of(conditions: Iterable[Condition]) -> Condition:
    return _joined("AND", list(conditions)) or Condition("TRUE")


def tag_key(tag: str) -> str:
    return fold(tag).strip("#/")


def _joined(operator: str, conditions: list[Condition]) -> Condition | None:
    if not conditions:
        return None
    sql = f" {operator} ".join(f"({condition.sql})" for condition in conditions)
    return Condition(sql, tuple(parameter for condition in conditions for parameter in condition.parameters))
