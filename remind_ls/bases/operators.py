"""Arithmetic and comparison. With an absent value, a sum is absent and a comparison is false."""

import math
import operator
from datetime import date

from remind_ls.bases.errors import MisfitError
from remind_ls.bases.times import Duration, Elapsed, read_date, read_duration, shifted
from remind_ls.bases.values import LinkValue, Value, are_equal, comparable, described, is_truthy, read_number, text_of

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}


def unary(sign: str, value: Value) -> Value:
    if sign == "!":
        return not is_truthy(value)
    return binary("*", value, -1.0 if sign == "-" else 1.0)


def binary(sign: str, left: Value, right: Value) -> Value:
    if sign in ("==", "!="):
        return are_equal(left, right) == (sign == "==")
    if sign in _ORDERS:
        if isinstance(left, Elapsed | Duration) and isinstance(right, str):
            right = read_duration(right) or right
        pair = comparable(left, right)
        return pair is not None and bool(_ORDERS[sign](*pair))
    if isinstance(left, date):
        return _from_date(sign, left, right)
    if left is None and isinstance(right, str) and read_duration(right):
        return None  # As in `due + "1w"` for a note with no `due`.
    if sign == "+" and isinstance(left, list) and isinstance(right, list):
        return left + right
    if sign == "+" and (isinstance(left, str | LinkValue) or isinstance(right, str | LinkValue)):
        return text_of(left) + text_of(right)
    if left is None or right is None:
        return None
    if isinstance(left, Duration):
        return _from_duration(sign, left, right)
    if isinstance(left, Elapsed) and isinstance(right, Duration):
        return _from_duration(sign, Duration(milliseconds=left), right)
    first, second = _number(left), _number(right)
    if first is None or second is None:
        raise _misfit(sign, left, right)
    return _arithmetic(sign, first, second)


def _from_date(sign: str, day: date, other: Value) -> Value:
    if other is None:
        return None
    if isinstance(other, str) and sign == "-":
        other = read_date(other) or other
    if sign == "-" and isinstance(other, date):
        return Elapsed.between(other, day)
    span = read_duration(other) if isinstance(other, str) else other
    if isinstance(span, Elapsed):
        span = Duration(milliseconds=span)
    if sign in "+-" and isinstance(span, Duration):
        return shifted(day, span if sign == "+" else span.times(-1))
    if sign == "+" and isinstance(other, str) and not other.lstrip(" +-")[:1].isdigit():
        return text_of(day) + other
    if sign in "+-" and isinstance(other, str):
        raise MisfitError(f'{other[:40]!r} is not a duration, such as "2d" or "1 month"')
    raise _misfit(sign, day, other)


def _from_duration(sign: str, span: Duration, other: Value) -> Value:
    if isinstance(other, Elapsed):
        other = Duration(milliseconds=other)
    if isinstance(other, Duration) and sign in "+-":
        return span.plus(other if sign == "+" else other.times(-1))
    if isinstance(other, Duration) and sign == "/":
        return _arithmetic(sign, span.length, other.length)
    if isinstance(other, float) and sign in "*/":
        return span.times(_arithmetic(sign, 1.0, other))
    raise _misfit(sign, span, other)


def _number(value: Value) -> float | None:
    if isinstance(value, str):
        return read_number(value)
    return float(value) if isinstance(value, float | bool) else None


def _arithmetic(sign: str, left: float, right: float) -> float:
    match sign:
        case "+":
            return left + right
        case "-":
            return left - right
        case "*":
            return left * right
        case "/":
            return left / right if right else left * math.copysign(math.inf, right)
    return math.fmod(left, right) if right and math.isfinite(left) else math.nan


def _misfit(sign: str, left: Value, right: Value) -> MisfitError:
    return MisfitError(f"{sign} does not work between {described(left)} and {described(right)}")
