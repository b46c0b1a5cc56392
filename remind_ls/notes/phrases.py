"""Numbers and times as every front end words them."""

from datetime import datetime


def count(number: int, thing: str, *, grouped: bool = False) -> str:
    return f"{number:{',' if grouped else ''}} {thing}{'s' * (number != 1)}"


def when(seconds: float) -> str:
    return f"{datetime.fromtimestamp(seconds):%Y-%m-%d %H:%M}"
