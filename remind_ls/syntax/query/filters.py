"""Take the filters out of a search query, with the operators that were written around them."""

import re
from functools import cache
from typing import NamedTuple

_LEFT_OVER = re.compile(r"(?:^|(?<=\())\s*+AND(?!\S)|(?<!\S)\(\s*+\)")
_PHRASE = re.compile(r'"[^"]*"')
_ANY_VALUE = r'"[^"]+"|(?:[^\s"()]|\([^\s"()]*+\))++'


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


def take_filters(text: str, known: tuple[FilterSyntax, ...]) -> Filtered:
    if not known or ":" not in text:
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
        first = run[0]
        are_alike = all(each.name == first.name and each.negated == after_not for each in run)
        if are_alike and syntax_of[first.name].takes_or:
            found.append(first._replace(values=tuple(value for each in run for value in each.values)))
            return ""
        found.extend(run)
        if len(run) > 1 and not after_not:
            *others, last = [f"several {syntax.name}:" for syntax in known if syntax.takes_or]
            caveat = f"OR was ignored, as it joins only {', '.join(others)} or {last} filters"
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
    spellings = "|".join(f"(?ai:{syntax.name}):(?:{_value_pattern(syntax)})" for syntax in known)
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
    name, _, value = written.removeprefix("-").partition(":")
    name = name.lower()
    value = value.strip('"')
    values = tuple(value.lower().split(",")) if syntax_of[name].choices else (value,)
    return Filter(name, values, negated=written.startswith("-") != after_not)
