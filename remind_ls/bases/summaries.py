"""Obsidian's built-in summaries of a column."""

from collections.abc import Callable

from remind_ls.bases import operators
from remind_ls.bases.functions import lists
from remind_ls.bases.values import Value, is_empty


def _range(values: list[Value]) -> Value:
    if lists.largest(values) is None:
        return operators.binary("-", lists.latest(values), lists.earliest(values))
    return operators.binary("-", lists.largest(values), lists.smallest(values))


SUMMARIES: dict[str, Callable[[list[Value]], Value]] = {
    "Average": lists.mean,
    "Min": lists.smallest,
    "Max": lists.largest,
    "Sum": lists.total,
    "Range": _range,
    "Median": lists.median,
    "Stddev": lists.deviation,
    "Earliest": lists.earliest,
    "Latest": lists.latest,
    "Checked": lambda values: float(sum(value is True for value in values)),
    "Unchecked": lambda values: float(sum(value is False for value in values)),
    "Empty": lambda values: float(sum(map(is_empty, values))),
    "Filled": lambda values: float(sum(not is_empty(value) for value in values)),
    "Unique": lambda values: float(len(lists.unique([value for value in values if not is_empty(value)]))),
}
