"""Where source code defines a function or a class, in any language that is indented as usual.

No grammar is needed: a definition starts on a line that declares the name, and goes on while the lines are indented.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from remind_ls.text.patterns import lazy_regex

_BY_KEYWORD = frozenset("ex exs go jl kt kts lua php pl py pyi r rb rs scala swift vim zig".split())  # noqa: SIM905
# In these a function may have no keyword, and is told from a call by the brace after its parameters.
_BY_BRACE = frozenset("bash c cc cjs cpp cs cxx dart h hpp java js jsx mjs sh svelte ts tsx vue".split())  # noqa: SIM905
_KEYWORD = "class|def|defmodule|defp|enum|fn|fun|func|function|interface|module|object|record|struct|sub|trait|type"
_AFTER_NAME = r"[ \t]*(?:[(<:{\[=!]|$|(?:do|extends|implements|interface|struct|where)\b)"
_CONTROL = r"(?:await|case|else|for|if|new|return|switch|throw|while|yield)\b"
_CLOSES = lazy_regex(r"[)\]{}>]|(?:end|endfunction|where)\b")
_GOES_ON = lazy_regex(r"[({\[,:]$|^where\b|^[)>\]][^;]*$")
_COMMENT = ("#", "//", "--")
_ATTRIBUTE = ("@", "#[")
_LONGEST_LINE = 1000


def is_source(path: str) -> bool:
    return _suffix(path) in _BY_KEYWORD | _BY_BRACE


def definitions_of(symbol: str, path: str, text: str) -> list[str]:
    """The text of each definition of `name` or `Owner.name`. Overloads that follow each other count as one."""
    *owners, name = symbol.split(".")
    # A minified file is one line, in which nothing can be told apart.
    lines = [line.rstrip() if len(line) <= _LONGEST_LINE else _indent(line) + "…" for line in text.split("\n")]
    found = list(_ranges(name, path, lines))
    if owners and owners[-1].lower() not in re.split(r"[/.]", path.lower()):
        found = [extent for extent in found if _belongs_to(owners[-1], lines, extent)]
    groups = found[:1]
    for before, extent in pairwise(found):
        if any(lines[before.stop : extent.start]):
            groups.append(extent)
        else:
            groups[-1] = range(groups[-1].start, max(groups[-1].stop, extent.stop))
    whole = text.split("\n")
    return ["\n".join(whole[group.start : group.stop]) for group in groups]


def _suffix(path: str) -> str:
    return posixpath.splitext(path)[1][1:].lower()


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _ranges(name: str, path: str, lines: Sequence[str]) -> Iterator[range]:
    name = re.escape(name)
    forms = [
        rf"(?:[\w()@]++ ){{0,6}}(?:{_KEYWORD})[ *]++(?:\([^()\n]*+\) *+)?(?:\w++[.:])*{name}{_AFTER_NAME}",
        rf"(?:\w++ ){{0,4}}(?:\w++\.)*{name}(?::[^=\n]++)? *+(?:=|<-|:) *+(?:async *+)?"
        r"(?:function\b|(?:\([^()]*+\)(?::[^=\n]++)?|\w++) *+=>)",
    ]
    if _suffix(path) in _BY_BRACE:
        forms.append(
            rf"(?!{_CONTROL})(?:[\w<>\[\],:?.@]++[ \t*&]++){{0,8}}(?:\w++::)*{name} *+(?:<[^<>\n]*+>)?"
            r"\((?:[^();]++|\([^();]*+\))*+\)[^;{}()=\n]*+\s*+\{"
        )
    text = "\n".join(lines)
    for match in re.finditer(rf"^[ \t]*+(?:{'|'.join(forms)})", text, re.MULTILINE):
        first = text.count("\n", 0, match.start())
        stop = _end_of(lines, first)
        while first and lines[first - 1].lstrip().startswith(_ATTRIBUTE):
            first -= 1
        yield range(first, stop)


def _end_of(lines: Sequence[str], first: int) -> int:
    depth = len(_indent(lines[first]))
    stop = first + 1
    in_string = False
    for number in range(stop, len(lines)):
        line = lines[number]
        words, indent = line.lstrip(), len(_indent(line))
        if in_string or (words and indent > depth):
            stop = number + 1
            in_string ^= (line.count('"""') + line.count("'''")) % 2 == 1
        elif indent == depth and _CLOSES.match(words):
            stop = number + 1
            if not _GOES_ON.search(words):
                break
        elif words and not words.startswith(_COMMENT):
            break
    return stop


def _belongs_to(owner: str, lines: Sequence[str], extent: range) -> bool:
    """Whether the owner is named by its declaration, as a receiver is in Go, or by the line that encloses it."""
    declaration = next(line for line in lines[extent.start :] if not line.lstrip().startswith(_ATTRIBUTE))
    depth = len(_indent(declaration))
    above = (line for line in reversed(lines[: extent.start]) if len(_indent(line)) < depth)
    enclosing = next((line for line in above if " " in line.strip() and not line.lstrip().startswith(_COMMENT)), "")
    name = re.escape(owner)
    return bool(re.search(rf"\b{name}(?:\) |\.|:)", declaration) or re.search(rf"\b{name}\b", enclosing))
