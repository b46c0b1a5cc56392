"""Front matter as the index holds it: a row for each value, and for each item of a list."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, time
from typing import Any, NamedTuple

from remind_ls.syntax.names import fold
from remind_ls.syntax.properties.values import (
    PropertyLink,
    as_json,
    read_number,
    spelled_properties,
    type_of,
    value_of,
)
from remind_ls.text.lines import well_formed

_EPOCH = datetime(1970, 1, 1)


class PropertyRow(NamedTuple):
    """A vault's declared types can change while its notes do not, so a row does not depend on them."""

    key: str
    """The name, folded."""
    nth: int
    name: str
    type: str
    """A `PropertyType`, or `null` for no value. Only a list or a map with nothing in it is a `list` here."""
    value: str
    """As spelled, without quotes."""
    folded: str
    number: float | None
    """For a date its `wall_seconds`. Text that spells a number has one too."""


def property_rows(front_matter: str) -> list[PropertyRow]:
    rows: list[PropertyRow] = []
    for name, spelled in spelled_properties(front_matter).items():
        key = fold(name)
        for value_type, text, number in list(_items(spelled)) or [("list", "", None)]:
            rows.append(PropertyRow(key, len(rows), name, value_type, text, fold(text), number))
    return rows


def wall_seconds(moment: date) -> float:
    """Seconds since 1970 by the clock on the wall, so that a day is the same day in each time zone."""
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time())
    if moment.tzinfo:
        with suppress(OverflowError, OSError, ValueError):  # In the year 1 or 9999.
            moment = moment.astimezone()
    return (moment.replace(tzinfo=None) - _EPOCH).total_seconds()


def _items(spelled: Any) -> Iterator[tuple[str, str, float | None]]:
    value = value_of(spelled)
    if isinstance(value, list | dict):
        for item in spelled.values() if isinstance(spelled, dict) else spelled:
            yield from _items(item)
    elif value is None:
        yield "null", "", None
    elif isinstance(value, bool):
        yield "checkbox", str(value).lower(), None
    elif isinstance(value, PropertyLink):
        yield "link", str(value), None
    else:
        text = well_formed(str(spelled if isinstance(spelled, str) else as_json(value))).strip()
        number = wall_seconds(value) if isinstance(value, date) else read_number(text)
        yield type_of(value), text, None if number is None else float(number)
