"""The one reader of a note's YAML or TOML front matter. `context` imports this, so it must import little.

Each top-level entry is read by itself, and only when it is asked for. So one broken line costs that entry and no
other, and a compile pays only for the title, the aliases and the tags.
"""

import json
import re
from typing import Any, NamedTuple

from remind_ls.text.patterns import lazy_regex

TOML_TABLE = lazy_regex(r"^\[+[\w.\"' -]+\]+[ \t]*$", re.MULTILINE)
_CLOSING_FENCES = {"---": ("---", "..."), "+++": ("+++",)}
_YAML_KEY = lazy_regex(r"""^(?:"([^"\n]+)"|'([^'\n]+)'|([^\s#:\-][^:\n]*+))[ \t]*:(?=\s)""", re.MULTILINE)
_TOML_KEY = lazy_regex(r"""^(?:"([^"\n]+)"|'([^'\n]+)'|([\w.-]++))[ \t]*=""", re.MULTILINE)
# A line with words that need no quotes, perhaps after a list's dash, or with no value at all.
_SIMPLE_LINE = lazy_regex(r"(?:[ \t]*-)?[ \t]+(\w(?:[\w ./+-]++|:(?=\w))*+)|[ \t]*-?[ \t]*")
# YAML takes only a plain space after a colon, and people also type a no-break one.
_LEADING_SPACE = lazy_regex(r"\A[^\S\n]+")
_DEEPEST = 200

# The core schema of YAML 1.2, in which `no` and `12:30` are text. PyYAML's own types are those of YAML 1.1.
_NULLS = ("", "~", "null", "Null", "NULL")
_BOOLEANS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_INTEGER = lazy_regex(r"[-+]?[0-9]{1,100}")
_FLOAT = lazy_regex(r"[-+]?(?:[0-9]++(?:\.[0-9]*+)?|\.[0-9]++)(?:[eE][-+]?[0-9]++)?")


class _Unquoted(str):
    """A YAML scalar without quotes, whose type depends on how it is spelled."""

    __slots__ = ()


class Entry(NamedTuple):
    key: str
    source: str
    """All that follows the key's `:` or `=`, up to the next key."""
    start: int
    """Of the source, in the front matter's text."""
    is_toml: bool

    def value(self) -> Any:
        """Text, a number, a boolean, None, a list or a dict. TOML has dates too."""
        return typed(self.spelled())

    def text(self) -> str:
        """The value as it is spelled, where it is a name: `title: 1.10` is no number."""
        return " ".join(_texts(self.spelled()))

    def names(self, separator: str) -> list[str]:
        """The items of a list as they are spelled. Any other value is split at the pattern `separator`."""
        value = self.spelled()
        texts = _texts(value)
        if not isinstance(value, list):
            texts = [part.strip() for text in texts for part in re.split(separator, text)]
        return [text for text in texts if text]

    def spelled(self) -> Any:
        """The value with each YAML scalar as text. `typed` gives those their types."""
        return _read_toml(self.source) if self.is_toml else _read_yaml(self.source)


def front_matter_height(lines: list[str]) -> int:
    """How many lines the front matter takes, fences included; 0 if there is none. It starts on the first line."""
    closing_fences = _CLOSING_FENCES.get(lines[0].rstrip()) if lines else None
    if closing_fences:
        for number in range(1, len(lines)):
            if lines[number].rstrip() in closing_fences:
                return number + 1
    return 0


def read_entries(text: str) -> list[Entry]:
    """The top-level entries of front matter, which is given with its fences."""
    is_toml = text.startswith("+")
    table = TOML_TABLE.search(text) if is_toml else None
    limit = table.start() if table else text.rfind("\n") + 1
    pattern = _TOML_KEY if is_toml else _YAML_KEY
    keys = list(pattern.finditer(text, 0, limit))
    if not keys and (indent := indent_of(text)):
        keys = list(re.compile(f"^{indent}{pattern.pattern[1:]}", re.MULTILINE).finditer(text, 0, limit))
    entries = []
    for index, key in enumerate(keys, 1):
        start = key.end()
        end = keys[index].start() if index < len(keys) else limit
        entries.append(Entry(key[key.lastindex or 0].strip(), text[start:end], start, is_toml))
    return entries


def indent_of(text: str) -> str:
    """That of the first entry. Front matter may be indented as a whole."""
    first = re.search(r"\n( *+)[^\s#]", text)
    return first[1] if first else ""


def _read_yaml(source: str) -> Any:
    # Most entries are bare words or JSON, and importing PyYAML takes longer than compiling a note.
    lines = source.split("\n")
    matches = [_SIMPLE_LINE.fullmatch(line) for line in lines]
    if all(matches):
        words = [_Unquoted(match[1].strip()) for match in matches if match and match[1]]
        later_lines = [line for line in lines[1:] if line.strip()]
        if not later_lines:
            return words[0] if words else None
        if not lines[0].strip() and all(line.lstrip().startswith("-") for line in later_lines):
            return words
    if source.lstrip().startswith('["') and source.count("[") + source.count("{") <= _DEEPEST:
        try:
            return json.loads(source, parse_int=_Unquoted, parse_float=_Unquoted)
        except ValueError:
            pass
    return _parse_yaml(source)


def _parse_yaml(source: str) -> Any:
    """Built from the parser's events, so that no tag runs, no alias is expanded, and depth cannot crash the loader."""
    import yaml

    # The members so far of each collection that is open. A map's are its keys and values in turn.
    members: list[list[Any]] = [[]]
    entry = "key: " + _LEADING_SPACE.sub("", source)
    try:
        for event in yaml.parse(entry, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.ScalarEvent):
                members[-1].append(event.value if event.style else _Unquoted(event.value))
            elif isinstance(event, yaml.AliasEvent):
                members[-1].append(None)
            elif isinstance(event, yaml.CollectionStartEvent):
                if len(members) > _DEEPEST:
                    return None
                members.append([])
            elif isinstance(event, yaml.SequenceEndEvent):
                items = members.pop()
                members[-1].append(items)
            elif isinstance(event, yaml.MappingEndEvent):
                items = members.pop()
                pairs = zip(items[::2], items[1::2], strict=True)
                members[-1].append({str(key): value for key, value in pairs if isinstance(key, str)})
    except (yaml.YAMLError, UnicodeError):
        return _salvage(source)
    return members[0][0].get("key")


def _read_toml(source: str) -> Any:
    import tomllib

    try:
        return tomllib.loads("key =" + source)["key"]
    except (ValueError, RecursionError):
        return _salvage(source)


def _salvage(source: str) -> str | list[str]:
    """What a person meant by a value that does not parse, such as `title: Plan: part two`."""
    first, *rest = (line.strip() for line in source.split("\n"))
    if first.startswith("["):
        items = first.strip(" []").split(",")
    elif first:
        return first.strip("\"'")
    else:
        items = [line[1:] for line in rest if line.startswith("-")]
    return [item.strip().strip("\"'") for item in items]


def typed(value: Any) -> Any:
    if isinstance(value, list):
        return [typed(item) for item in value]
    if isinstance(value, dict):
        return {key: typed(item) for key, item in value.items()}
    if not isinstance(value, _Unquoted):
        return value
    if value in _NULLS:
        return None
    if _INTEGER.fullmatch(value):
        return int(value)
    if _FLOAT.fullmatch(value):
        return float(value)
    return _BOOLEANS.get(value, str(value))


def _texts(value: Any) -> list[str]:
    """Each scalar in a value that is neither empty nor null."""
    if isinstance(value, list):
        return [text for item in value for text in _texts(item)]
    if isinstance(value, dict):
        # To YAML, an alias such as `- Dune: part two` is a map.
        return [": ".join([key, *_texts(item)]) for key, item in value.items()]
    if value is None or (isinstance(value, _Unquoted) and value in ("~", "null")):
        return []
    text = str(value).strip().encode(errors="replace").decode()  # JSON can spell half of a surrogate pair.
    return [text] if text else []
