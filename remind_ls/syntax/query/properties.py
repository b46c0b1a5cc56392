"""What stands between the brackets of a property filter, such as `status:Draft OR Published`, and a filter's time."""

import re
from datetime import datetime
from typing import Literal, NamedTuple

from remind_ls.errors import UsageError
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.names import fold
from remind_ls.text.dates import Period, parse_day, parse_past
from remind_ls.text.patterns import lazy_regex

_QUOTED = r'"[^"]*+"'
_LINK = r"\[\[[^\[\]]++\]\]"
_PATTERN = r"(?<=[:\s(-])/(?:\\.|[^/\\])++/(?=[\s)\]]|$)"
_NAME = r'"[^"]++"|[^\s\[\]!^:"][^\[\]:"]*+'
PROPERTY_FILTER = rf"\[(?:{_NAME})(?::(?:{_QUOTED}|{_LINK}|{_PATTERN}|[^\[\]])*+)?\]"

_OPERATOR = r"[<>]=?|="
_TOKEN = lazy_regex(rf'-(?![\d.])|[()]|{_LINK}|{_PATTERN}|(?:(?:{_OPERATOR})\s*+)?(?:{_QUOTED}|[^\s()"]++)|\S')
_COMPARISON = lazy_regex(rf"({_OPERATOR})?\s*(.*)", re.DOTALL)
_AGE = lazy_regex(r"(\d{1,5})([hdwmy])", re.ASCII)
_UNITS = {"h": 3600, "d": 86400, "w": 7 * 86400, "m": 30 * 86400, "y": 365 * 86400}
_OPPOSITES = {"": ">=", "=": ">=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_MOST_TOKENS = 60
_RANGE = lazy_regex(r"([\d-]++(?:\.\d++)?)\.\.([\d-]++(?:\.\d++)?)")


class Test(NamedTuple):
    """What one value must be."""

    kind: Literal["word", "exact", "link", "pattern", "null", "<", "<=", ">", ">=", "="]
    operand: str = ""


class Group(NamedTuple):
    operator: Literal["AND", "OR", "NOT"]
    operands: tuple["Group | Test", ...]


class PropertyFilter(NamedTuple):
    name: str
    test: Group | Test | None
    """None if any value will do, and so will none."""

    @property
    def key(self) -> str:
        return fold(self.name)


class TimeTest(NamedTuple):
    operator: str
    period: Period


def property_name(written: str) -> str:
    """The name in a filter, which is given without its brackets."""
    return _split(written)[0]


def read_property_filter(written: str) -> PropertyFilter:
    name, value = _split(written)
    tokens = _TOKEN.findall(value)[::-1]
    if not tokens:
        return PropertyFilter(name, None)
    try:
        if len(tokens) > _MOST_TOKENS:
            raise ValueError("it is too long")
        test = _alternatives(tokens)
        if tokens:
            raise ValueError("a ) closes nothing")
    except ValueError as error:
        raise UsageError(f"[{shorten(written)}] is no filter: {error}") from None
    return PropertyFilter(name, test)


def read_time_filter(name: str, written: str, now: datetime) -> TimeTest:
    """For `modified:` and `created:`. An age compares as one does: `<7d` is less than seven days ago."""
    found = _COMPARISON.fullmatch(written)
    assert found
    operator, time = found[1] or "", found[2].strip('"')
    if age := _AGE.fullmatch(time.lower()):
        moment = max(now.timestamp() - int(age[1]) * _UNITS[age[2]], 0)
        return TimeTest(_OPPOSITES[operator], Period(moment, moment))
    period = _year(time) or parse_past(time, now)
    if period is None:
        examples = "2026-03-01, >=2026-03, today or 7d"
        raise UsageError(f"{name}:{shorten(written)} is no filter: {name}: takes a time such as {examples}")
    return TimeTest(operator or "=", period)


def period_named(text: str, now: datetime) -> Period | None:
    """The time that a property is compared with. As in a link to a daily note, a weekday is the next one."""
    day = parse_day(text, now.date())
    return _year(text) or parse_past(day.isoformat() if day else text, now)


def _year(text: str) -> Period | None:
    if not re.fullmatch(r"[12]\d{3}", text, re.ASCII):
        return None
    try:
        return Period(datetime(int(text), 1, 1).timestamp(), datetime(int(text) + 1, 1, 1).timestamp())
    except OSError:  # Windows knows no time before 1970.
        return None


def _split(written: str) -> tuple[str, str]:
    """The value keeps a space in the place of its colon, after which a pattern may start."""
    name = re.match(_NAME, written)
    assert name
    return name[0].strip('"').strip(), " " + written[name.end() + 1 :]


def _alternatives(tokens: list[str]) -> Group | Test:
    """Takes its tokens from the end of the list."""
    alternatives: list[list[Group | Test]] = [[_operand(tokens)]]
    while tokens and tokens[-1] != ")":
        if tokens[-1] in ("OR", "AND") and tokens.pop() == "OR":
            alternatives.append([])
        alternatives[-1].append(_operand(tokens))
    return _joined("OR", [_joined("AND", operands) for operands in alternatives])


def _joined(operator: Literal["AND", "OR"], operands: list[Group | Test]) -> Group | Test:
    return operands[0] if len(operands) == 1 else Group(operator, tuple(operands))


def _operand(tokens: list[str]) -> Group | Test:
    token = tokens.pop() if tokens else ""
    if token in ("-", "NOT"):
        return Group("NOT", (_operand(tokens),))
    if token == "(":
        inner = _alternatives(tokens)
        if not tokens:
            raise ValueError("a ( is not closed")
        tokens.pop()
        return inner
    if token == '"':
        raise ValueError("a quote is not closed")
    if token in ("", ")") or re.fullmatch(_OPERATOR, token):
        raise ValueError("a value is missing")
    return _test(token)


def _test(token: str) -> Test:
    if token.startswith("[["):
        return Test("link", token[2:-2].partition("|")[0].strip())
    if len(token) > 2 and token[0] == token[-1] == "/":
        return Test("pattern", token[1:-1])
    if token.startswith(("!=", "<>")):
        raise ValueError("to reverse a filter, put a - before its [")
    if bounds := _RANGE.fullmatch(token):
        raise ValueError(f"a range is written >={bounds[1]} <={bounds[2]}")
    token = token.removeprefix("=") if token.startswith("==") else token
    for operator in ("<=", ">=", "<", ">", "="):
        if token.startswith(operator):
            return Test(operator, token.removeprefix(operator).strip().strip('"'))
    if token.startswith('"'):
        return Test("exact", token[1:-1].strip())
    return Test("null") if token == "null" else Test("word", token)
