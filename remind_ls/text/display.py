"""Numbers and times as every front end words them."""

from collections.abc import Sequence
from datetime import datetime

_MOST_NAMED = 10


def count(number: int, thing: str, *, grouped: bool = False) -> str:
    """As in `1 note` and `2 notes`. `grouped` puts commas between thousands."""
    digits = f"{number:,}" if grouped else str(number)
    return f"{digits} {thing}" if number == 1 else f"{digits} {thing}s"


def some_of(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    listed = ", ".join(names[:_MOST_NAMED])
    return f"{listed} and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else listed


def when(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"


def cell_text(value: object) -> str:
    """A JSON value as a table shows it."""
    if isinstance(value, list):
        return ", ".join(cell_text(item) for item in value if item is not None)
    if isinstance(value, dict):
        return ", ".join(f"{name}: {cell_text(item)}" for name, item in value.items())
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)
