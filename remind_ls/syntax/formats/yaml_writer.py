"""Write data as YAML, with sorted keys and as few quotes as keep its meaning."""

import json

from remind_ls.syntax.formats.values import Bare, Value
from remind_ls.text.patterns import lazy_regex

YAML_BARE = lazy_regex(
    r"[-+]?(?:\.[0-9]++|[0-9]++(?:\.[0-9]*+)?)(?:[eE][-+]?[0-9]++)?|0x[0-9a-fA-F]++|0o[0-7]++"
    r"|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)|true|True|TRUE|false|False|FALSE|null|Null|NULL|~|<<"
)
"""What YAML 1.2 does not read as a string unless it is quoted."""
_UNPRINTABLE = lazy_regex("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_NEEDS_QUOTES = lazy_regex(r"""^(?:[\s,\[\]{}#&*!|>'"%@`]|[-?:](?: |$)|---|\.\.\.|$)|: | #|[:\s]$|[\t\n]""")
_FLOW_MARK = lazy_regex(r"[,\[\]{}:?]")
# Deeper data goes on one line, as its indentation would outgrow it.
_DEEPEST_INDENT = 24


def entry_text(key: str, value: Value) -> str:
    lines: list[str] = []
    _write(lines, f"{scalar_text(key)}:", value, 2)
    return "\n".join(lines)


def item_text(value: Value, indent: int = 0) -> str:
    lines: list[str] = []
    _write(lines, " " * indent + "-", value, indent + 2)
    return "\n".join(lines)


def scalar_text(text: str, *, in_flow: bool = False) -> str:
    if isinstance(text, Bare):
        return text
    is_unclear = _NEEDS_QUOTES.search(text) or _UNPRINTABLE.search(text) or YAML_BARE.fullmatch(text)
    if not is_unclear and not (in_flow and _FLOW_MARK.search(text)):
        return text
    return _UNPRINTABLE.sub(lambda found: f"\\u{ord(found[0]):04x}", json.dumps(text, ensure_ascii=False))


def one_line(value: Value) -> str:
    data = value.data
    if isinstance(data, str):
        return scalar_text(data, in_flow=True)
    if isinstance(data, list):
        return f"[{', '.join(map(one_line, data))}]"
    return "{" + ", ".join([f"{scalar_text(key, in_flow=True)}: {one_line(data[key])}" for key in sorted(data)]) + "}"


def _write(lines: list[str], lead: str, value: Value, indent: int) -> None:
    """`lead` is the key or the dash in front of the value, and `indent` the column of what goes under that."""
    data, margin = value.data, " " * indent
    if isinstance(data, str):
        body = data.removesuffix("\n")
        # Escaped line breaks would be hard to read, and would join the words on either side for search.
        if "\n" in data and body[:1].strip() and body[-1].strip() and not _UNPRINTABLE.search(body):
            lines.append(f"{lead} |" if data.endswith("\n") else f"{lead} |-")
            lines += (margin + line if line else "" for line in body.split("\n"))
        else:
            lines.append(f"{lead} {scalar_text(data)}")
    elif not data or indent > _DEEPEST_INDENT:
        lines.append(f"{lead} {one_line(value)}")
    else:
        first = len(lines)
        if isinstance(data, list):
            for item in data:
                _write(lines, margin + "-", item, indent + 2)
        else:
            for key in sorted(data):
                _write(lines, f"{margin}{scalar_text(key)}:", data[key], indent + 2)
        lines[first] = f"{lead} {lines[first][indent:]}" if lead.endswith("-") else f"{lead}\n{lines[first]}"
