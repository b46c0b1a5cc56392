"""Take the filters out of a search query, with the operators that were written around them."""

import re
from typing import NamedTuple, get_args

from remind_ls.syntax.markdown.blocks import NodeType

_CHOICES = {"type": get_args(NodeType), "is": ("pinned", "cold", "hot")}
_CHOSEN = "|".join(f'{name}:"?(?:{"|".join(values)})"?' for name, values in _CHOICES.items())
_ONE = rf'-?(?i:(?:path|tag):(?:"[^"]+"|(?:[^\s"()]|\([^\s"()]*+\))++)|{_CHOSEN})(?![^\s)])'
_RUN = rf"{_ONE}(?:\s++OR\s++{_ONE})*+"
_GROUP = re.compile(rf'(?<![^\s(])(?<!\w\()(?:AND\s++)?(NOT\s++)?(\(\s*+{_RUN}\s*+\)|{_RUN})|"[^"]*"')
_LEFT_OVER = re.compile(r"(?:^|(?<=\())\s*+AND(?!\S)|(?<!\S)\(\s*+\)")


class Filter(NamedTuple):
    name: str
    values: tuple[str, ...]
    """Any one of them will do."""
    negated: bool = False


class Filtered(NamedTuple):
    text: str
    filters: tuple[Filter, ...] = ()
    caveat: str = ""


def take_filters(text: str) -> Filtered:
    found: list[Filter] = []
    caveat = ""

    def take(group: re.Match[str]) -> str:
        nonlocal caveat
        if not group[2]:
            return group[0]
        first, *others = run = [_filter(one, bool(group[1])) for one in re.findall(_ONE, group[2])]
        if first.name != "is" and all((one.name, one.negated) == (first.name, bool(group[1])) for one in run):
            found.append(first._replace(values=tuple(value for one in run for value in one.values)))
        else:
            found.extend(run)
            if others and not group[1]:
                caveat = "OR was ignored, as it joins only several path:, several tag: or several type: filters"
        return ""

    text = _GROUP.sub(take, text)
    return Filtered(_LEFT_OVER.sub("", text) if found else text, tuple(found), caveat)


def _filter(written: str, is_reversed: bool) -> Filter:
    name, _, value = written.removeprefix("-").partition(":")
    name, value = name.lower(), value.strip('"')
    return Filter(name, (value.lower() if name in _CHOICES else value,), written.startswith("-") != is_reversed)
