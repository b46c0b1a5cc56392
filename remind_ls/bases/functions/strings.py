"""Functions on text and regular expressions."""

import html
import re
from collections.abc import Iterator
from itertools import islice

import regex

from remind_ls.bases.errors import MisfitError
from remind_ls.bases.patterns import Pattern
from remind_ls.bases.signatures import Context, function, method
from remind_ls.bases.values import FileValue, LinkValue, Value, are_equal, described, text_of
from remind_ls.syntax.names import fold

_REFERENCE = re.compile(r"\$(?:([$&`'])|([0-9]{1,2})|<(\w+)>)")
_WORD_START = re.compile(r"(?<!\S)\S")


@function("escapeHTML")
def _escape_html(text: str) -> str:
    return html.escape(text).replace("&#x27;", "&#39;")


@method("contains")
def _contains(context: Context, text: str | LinkValue, part: Value) -> bool:
    """In any case, as Obsidian has it."""
    context.budget.step()
    if isinstance(text, LinkValue) and isinstance(part, LinkValue | FileValue):
        return are_equal(text, part)  # A property with one link, where other notes have lists.
    if isinstance(part, list | dict | Pattern):
        raise MisfitError(f"a string cannot contain {described(part)}")
    whole = text.target if isinstance(text, LinkValue) else text
    wanted = part.target if isinstance(part, LinkValue) else part.name if isinstance(part, FileValue) else text_of(part)
    return part is not None and fold(wanted) in fold(whole)


@method("containsAll")
def _contains_all(context: Context, text: str | LinkValue, *parts: Value) -> bool:
    return all(_contains(context, text, part) for part in spread(parts))


@method("containsAny")
def _contains_any(context: Context, text: str | LinkValue, *parts: Value) -> bool:
    return any(_contains(context, text, part) for part in spread(parts))


def spread(arguments: tuple[Value, ...] | list[Value]) -> list[Value]:
    """With each list's items in the place of the list."""
    return [item for argument in arguments for item in (argument if isinstance(argument, list) else [argument])]


@method("startsWith")
def _starts_with(text: str, start: str) -> bool:
    return text.startswith(start)


@method("endsWith")
def _ends_with(text: str, end: str) -> bool:
    return text.endswith(end)


@method("lower")
def _lower(text: str) -> str:
    return text.lower()


@method("title")
def _title(text: str) -> str:
    return _WORD_START.sub(lambda letter: letter[0].upper(), text)


@method("trim")
def _trim(text: str) -> str:
    return text.strip()


@method("reverse")
def _reverse(text: str) -> str:
    return text[::-1]


@method("slice")
def _slice(text: str, start: float, end: float | None = None) -> str:
    return text[int(start) : None if end is None else int(end)]


@method("repeat")
def _repeat(context: Context, text: str, count: float) -> str:
    if not count >= 0:
        raise MisfitError("repeat() needs a count of 0 or more")
    context.budget.allow(len(text) * count)
    return text and text * int(count)


@method("matches")
def _matches(context: Context, pattern: Pattern, value: Value) -> bool:
    text = value.target if isinstance(value, LinkValue) else text_of(value)
    return value is not None and next(_found(context, pattern, text), None) is not None


@method("replace")
def _replace(context: Context, text: str, old: str | Pattern, new: str) -> str:
    if isinstance(old, str):
        context.budget.allow(len(text) + text.count(old) * (len(new) - len(old)))
        return text.replace(old, new)
    pieces, end, size = [], 0, len(text)
    for match in islice(_found(context, old, text), None if old.is_global else 1):
        pieces.append(text[end : match.start()])
        for piece in _replacement(match, new):
            size += len(piece)
            context.budget.allow(size)
            context.budget.step()
            pieces.append(piece)
        end = match.end()
    return "".join(pieces) + text[end:]


def _replacement(match: regex.Match[str], template: str) -> Iterator[str]:
    end = 0
    for reference in _REFERENCE.finditer(template):
        yield template[end : reference.start()]
        end = reference.end()
        sign, digits, name = reference.groups()
        if sign in ("`", "'"):
            yield match.string[: match.start()] if sign == "`" else match.string[match.end() :]
        elif sign:
            yield match[0] if sign == "&" else "$"
        elif name:
            yield match.groupdict().get(name) or ""
        elif 0 < int(digits) <= match.re.groups:
            yield match[int(digits)] or ""
        elif 0 < int(digits[0]) <= match.re.groups:
            yield (match[int(digits[0])] or "") + digits[1:]
        else:
            yield reference[0]
    yield template[end:]


@method("split")
def _split(context: Context, text: str, separator: str | Pattern, most: float | None = None) -> Value:
    parts: list[Value] = []
    if isinstance(separator, str):
        parts += text.split(separator) if separator else text
    else:
        end = 0
        for match in _found(context, separator, text):
            if match.end() > end and match.start() < len(text):
                parts += [text[end : match.start()], *match.groups()]
                end = match.end()
                context.budget.made(list(match.groups()))
        parts.append(text[end:])
    return parts if most is None or most < 0 else parts[: int(most)]


def _found(context: Context, pattern: Pattern, text: str) -> Iterator[regex.Match[str]]:
    try:
        # Concurrent, so that a server's other threads go on meanwhile.
        for match in pattern.compiled.finditer(text, concurrent=True, timeout=context.budget.seconds_left()):
            context.budget.step()
            yield match
    except (TimeoutError, MemoryError):
        raise context.budget.out_of_time() from None
