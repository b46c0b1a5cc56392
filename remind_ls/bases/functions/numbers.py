"""Functions on numbers, which round as JavaScript's do."""

import math
import random
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from decimal import Context as Precision

from remind_ls.bases.errors import MisfitError
from remind_ls.bases.signatures import function, method
from remind_ls.bases.times import Duration, epoch_milliseconds
from remind_ls.bases.values import read_number, text_of

_MOST_DIGITS = 100


@function("number")
def _number(value: float | bool | str | date | Duration) -> float | None:
    if isinstance(value, date):
        return epoch_milliseconds(value)
    if not isinstance(value, str):
        return float(value.length if isinstance(value, Duration) else value)
    found = read_number(value)
    if found is None and value:
        raise MisfitError(f"{value[:40]!r} is not a number")
    return found


@function("max")
def _max(first: float | None, *others: float | None) -> float | None:
    return max((number for number in (first, *others) if number is not None), default=None)


@function("min")
def _min(first: float | None, *others: float | None) -> float | None:
    return min((number for number in (first, *others) if number is not None), default=None)


@function("random")
def _random() -> float:
    return random.random()


@method("abs")
def _abs(number: float) -> float:
    return abs(number)


@method("ceil")
def _ceil(number: float) -> float:
    return -_floor(-number)


@method("floor")
def _floor(number: float) -> float:
    return float(math.floor(number)) if math.isfinite(number) else number


@method("round")
def _round(number: float, digits: float = 0) -> float:
    scale = 10.0 ** _digits(digits, fewest=-_MOST_DIGITS)
    return _floor(number * scale + 0.5) / scale


@method("toFixed")
def _to_fixed(number: float, digits: float = 0) -> str:
    if not abs(number) < 1e21:
        return text_of(number)
    step = Decimal(1).scaleb(-_digits(digits, fewest=0))
    return format(Decimal(number + 0.0).quantize(step, ROUND_HALF_UP, Precision(prec=2 * _MOST_DIGITS)), "f")


def _digits(digits: float, fewest: int) -> int:
    if not fewest <= digits <= _MOST_DIGITS:
        raise MisfitError(f"the number of digits must be from {fewest} to {_MOST_DIGITS}")
    return int(digits)
