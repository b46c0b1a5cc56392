"""Numbers and times as every front end words them."""

from collections.abc import Sequence
from datetime import datetime

_MOST_NAMED = 10


def count(number: int, thing: str, *, grouped: bool = False) -> str:
    return f"{number:{',' if grouped else ''}} {thing}{'s' * (number != 1)}"


def some_of(names: Sequence[str]) -> str:
    """The first few names, and how many more there are."""
    listed = ", ".join(names[:_MOST_NAMED])
    return f"{listed} and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else listed


def when(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"
