"""A base's result as the rows that a person sees, in the shell and in a hover."""

from collections.abc import Iterator
from typing import Any

from remind_ls.bases.results import BaseResult, BaseSummary
from remind_ls.text.display import cell_text, count


def grid(result: BaseResult) -> tuple[list[str], list[list[Any]]]:
    """The titles and the rows. Each row's group is in a first column, unless a column shows that already."""
    rows = [row["values"] for row in result["rows"]]
    if "groups" not in result or result["group_by"] in result["titles"]:
        return result["titles"], rows
    groups = (group["value"] for group in result["groups"] for _ in range(group["count"]))
    return [result["group_by"], *result["titles"]], [[group, *row] for group, row in zip(groups, rows, strict=True)]


def summary_lines(result: BaseResult) -> Iterator[str]:
    titles = dict(zip(result["columns"], result["titles"], strict=True))

    def worded(summary: BaseSummary) -> str:
        column, value = summary["column"], summary["value"]
        title = titles.get(column) or titles.get(column.removeprefix("note.")) or column
        return f"{summary['name']} of {title}: {f'{value:.12g}' if isinstance(value, float) else cell_text(value)}"

    yield from map(worded, result["summaries"])
    for group in result.get("groups", ()):
        if group["summaries"]:
            yield f"{cell_text(group['value']) or 'None'} · " + ", ".join(map(worded, group["summaries"]))


def row_count(shown: int, total: int) -> str:
    return ("" if shown == total else f"{shown:,} of ") + count(total, "row", grouped=True)
