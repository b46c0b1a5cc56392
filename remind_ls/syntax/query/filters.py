"""Take the filters out of a search query, with the operators that were written around them."""

import re
from collections.abc import Collection
from functools import cache
from typing import NamedTuple

from remind_ls.syntax.query.properties import PROPERTY_FILTER
from remind_ls.text.patterns import lazy_regex

PROPERTY = "property"
"""The name of the filter that is written in brackets. Its value is what stands between them."""

_LEFT_OVER = lazy_regex(r"(?:^|(?<=\())\s*+AND(?!\S)|(?<!\S)\(\s*+\)")
_PHRASE = lazy_regex(r'"[^"]*"')
_ANY_VALUE = r'[<>=]{0,2}"[^"]+"|\[\[[^\[\]]++\]\]|(?:[^\s"()]|\([^\s"()]*+\))++'


class FilterSyntax(NamedTuple):
    name: str
    choices: tuple[str, ...] = ()
    """The values that it takes, if not any text. With another value it is an ordinary word of the query."""
    takes_or: bool = True
    """Whether `OR`, or a comma between choices, joins several of its values."""


class Filter(NamedTuple):
    name: str
    values: tuple[str, ...]
    """Any one of them will do."""
    negated: bool = False


class Filtered(NamedTuple):
    text: str
    """The query without its filters."""
    filters: tuple[Filter, ...] = ()
    caveat: str = ""


def take_filters(text: str, known: tuple[FilterSyntax, ...], refused: Collection[tuple[str, str]] = ()) -> Filtered:
    """`refused` has the name and value of each filter that is to stay among the words."""
    if not known or (":" not in text and "[" not in text):
        return Filtered(text)
    single_pattern, group_pattern = _patterns(known)
    syntax_of = {syntax.name: syntax for syntax in known}
    found: list[Filter] = []
    caveat = ""

    def take(group: re.Match[str]) -> str:
        nonlocal caveat
        if not group["filters"]:  # A quoted phrase, in which nothing is a filter.
            return group[0]
        after_not = bool(group["not"])
        run = [_filter(written, syntax_of, after_not) for written in single_pattern.findall(group["filters"])]
        if any((each.name, value) in refused for each in run for value in each.values):
            return group[0]
        first = run[0]
        are_alike = all(each.name == first.name and each.negated == after_not for each in run)
        if are_alike and syntax_of[first.name].takes_or:
            found.append(first._replace(values=tuple(value for each in run for value in each.values)))
            return ""
        found.extend(run)
        if len(run) > 1 and not after_not:
            caveat = "OR was ignored, as it joins only filters of one kind, and not is: or reversed ones"
        return ""

    text = group_pattern.sub(take, text)
    if found:
        text = _LEFT_OVER.sub("", text)
    return Filtered(text, tuple(found), caveat or _unknown_choice(text, known))


def _unknown_choice(rest: str, known: tuple[FilterSyntax, ...]) -> str:
    """A caveat if what is left of a query looks like a filter with a value that it does not take, as `in:tasks`."""
    unquoted = _PHRASE.sub(" ", rest)
    for syntax in known:
        if syntax.choices and re.search(rf"(?<![^\s(])(?<!\w\()-?(?ai:{syntax.name}):\w", unquoted):
            # Where a singular will do as well, the plural is enough to show.
            *others, last = [choice for choice in syntax.choices if f"{choice}s" not in syntax.choices]
            return f"{syntax.name}: takes only {', '.join(others)} or {last}, so it was read as plain words"
    return ""


@cache
def _patterns(known: tuple[FilterSyntax, ...]) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """One for a single filter, and one for filters joined by OR with the AND, NOT and brackets around them."""
    spellings = "|".join(
        PROPERTY_FILTER if syntax.name == PROPERTY else f"(?ai:{syntax.name}):(?:{_value_pattern(syntax)})"
        for syntax in known
    )
    single = rf"-?(?:{spellings})(?![^\s)])"
    run = rf"{single}(?:\s++OR\s++{single})*+"
    group = rf"(?<![^\s(])(?<!\w\()(?:AND\s++)?(?P<not>NOT\s++)?(?P<filters>\(\s*+{run}\s*+\)|{run})"
    return re.compile(single), re.compile(rf'{group}|"[^"]*"')


def _value_pattern(syntax: FilterSyntax) -> str:
    if not syntax.choices:
        return _ANY_VALUE
    choice = f"(?ai:{'|'.join(syntax.choices)})"
    return f'"?{choice}(?:,{choice})*"?' if syntax.takes_or else f'"?{choice}"?'


def _filter(written: str, syntax_of: dict[str, FilterSyntax], after_not: bool) -> Filter:
    is_negated = written.startswith("-") != after_not
    written = written.removeprefix("-")
    if written.startswith("["):
        return Filter(PROPERTY, (written[1:-1],), is_negated)
    name, _, value = written.partition(":")
    name = name.lower()
    value = value.strip('"')
    values = tuple(value.lower().split(",")) if syntax_of[name].choices else (value,)
    return Filter(name, values, is_negated)
