"""Pieces of SQL that say what a node must satisfy, and the ways to join them."""

from collections.abc import Iterable
from typing import NamedTuple


class Condition(NamedTuple):
    """An SQL expression about a node `n` and its file `f`."""

    sql: str
    parameters: tuple[object, ...] = ()
    candidates: "Condition | None" = None
    """A query that finds each file that may pass, without a look at them all.

    Its columns are `file_id` and `node_id`, which is the node to show for the file, or NULL for its first.
    """


def any_of(conditions: Iterable[Condition]) -> Condition:
    conditions = list(conditions)
    if not conditions:
        return Condition("FALSE")
    found = [condition.candidates for condition in conditions if condition.candidates]
    candidates = _joined(" UNION ", found, "{}") if len(found) == len(conditions) else None
    return _joined(" OR ", conditions)._replace(candidates=candidates)


def all_of(conditions: Iterable[Condition]) -> Condition:
    conditions = list(conditions)
    if not conditions:
        return Condition("TRUE")
    candidates = next((condition.candidates for condition in conditions if condition.candidates), None)
    return _joined(" AND ", conditions)._replace(candidates=candidates)


def negated(condition: Condition) -> Condition:
    return Condition(f"NOT ({condition.sql})", condition.parameters)


def _joined(operator: str, conditions: list[Condition], form: str = "({})") -> Condition:
    sql = operator.join(form.format(condition.sql) for condition in conditions)
    return Condition(sql, tuple(parameter for condition in conditions for parameter in condition.parameters))
