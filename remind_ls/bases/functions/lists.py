"""Functions on lists. `filter`, `map` and `reduce` take an expression, so the evaluator has those."""

import math
import statistics
from collections.abc import Hashable
from datetime import date

from remind_ls.bases.functions.strings import spread
from remind_ls.bases.signatures import Context, function, method
from remind_ls.bases.times import moment_of
from remind_ls.bases.values import TagValue, Value, are_equal, identity, sort_key, tag_key, text_of


@function("list")
def _list(value: Value) -> Value:
    return value if isinstance(value, list) else [] if value is None else [value]


@method("contains")
def _contains(context: Context, items: list[Value], wanted: Value) -> bool:
    for item in items:
        context.budget.step()
        if are_equal(item, wanted):
            return True
        if isinstance(item, TagValue) and isinstance(wanted, str) and tag_key(item).startswith(tag_key(wanted) + "/"):
            return True
    return False


@method("containsAll")
def _contains_all(context: Context, items: list[Value], *wanted: Value) -> bool:
    return all(_contains(context, items, value) for value in spread(wanted))


@method("containsAny")
def _contains_any(context: Context, items: list[Value], *wanted: Value) -> bool:
    return any(_contains(context, items, value) for value in spread(wanted))


@method("flat")
def _flat(items: list[Value]) -> list[Value]:
    return [inner for item in items for inner in (_flat(item) if isinstance(item, list) else [item])]


@method("join")
def _join(context: Context, items: list[Value], separator: str = ",") -> str:
    context.budget.allow(len(items) * len(separator))
    return separator.join(map(text_of, items))


@method("reverse")
def _reverse(items: list[Value]) -> Value:
    return items[::-1]


@method("slice")
def _slice(items: list[Value], start: float, end: float | None = None) -> Value:
    return items[int(start) : None if end is None else int(end)]


@method("sort")
def _sort(items: list[Value]) -> Value:
    return sorted(items, key=sort_key)


@method("unique")
def unique(items: list[Value]) -> list[Value]:
    firsts: dict[Hashable, Value] = {}
    for item in items:
        firsts.setdefault(identity(item), item)
    return list(firsts.values())


def _numbers(items: list[Value]) -> list[float]:
    return [float(item) for item in items if isinstance(item, float) and math.isfinite(item)]


@method("sum")
def total(items: list[Value]) -> float:
    return math.fsum(_numbers(items))


@method("mean")
def mean(items: list[Value]) -> float | None:
    return statistics.fmean(numbers) if (numbers := _numbers(items)) else None


@method("median")
def median(items: list[Value]) -> float | None:
    return statistics.median(numbers) if (numbers := _numbers(items)) else None


@method("stddev")
def deviation(items: list[Value]) -> float | None:
    return statistics.pstdev(numbers) if (numbers := _numbers(items)) else None


@method("min")
def smallest(items: list[Value]) -> float | None:
    return min(_numbers(items), default=None)


@method("max")
def largest(items: list[Value]) -> float | None:
    return max(_numbers(items), default=None)


@method("earliest")
def earliest(items: list[Value]) -> date | None:
    return min((item for item in items if isinstance(item, date)), key=moment_of, default=None)


@method("latest")
def latest(items: list[Value]) -> date | None:
    return max((item for item in items if isinstance(item, date)), key=moment_of, default=None)
