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
