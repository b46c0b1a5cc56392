"""What running a base gives."""

from typing import Any, NotRequired, TypedDict


class BaseRow(TypedDict):
    file: str
    values: list[Any]
    """One for each column. A date is in ISO 8601, a link is in its brackets, and what is absent is null."""


class BaseSummary(TypedDict):
    column: str
    name: str
    value: Any


class BaseGroup(TypedDict):
    value: Any
    count: int
    """How many of the rows it has. They follow those of the group before."""
    summaries: list[BaseSummary]


class BaseResult(TypedDict):
    columns: list[str]
    """As the view's `order` spells them."""
    rows: list[BaseRow]
    titles: list[str]
    """For each column, its display name."""
    view: str
    views: list[str]
    total: int
    """How many files passed the filters, before the view's limit."""
    summaries: list[BaseSummary]
    group_by: NotRequired[str]
    """The title of the property that `groups` go by."""
    groups: NotRequired[list[BaseGroup]]
    problems: list[str]
    """Each place where a note's value did not suit a formula, which left a cell empty or a row out."""
