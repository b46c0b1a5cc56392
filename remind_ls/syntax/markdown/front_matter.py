"""YAML or TOML front matter.

Each top-level entry is read by itself, so one broken line costs that entry and no other. Values stay
text: `title: 2024` and `aliases: [no]` are names, not a number and a boolean.
"""

import re
from typing import Any, NamedTuple

from remind_ls.syntax.markdown.inlines import wiki_links
from remind_ls.syntax.markdown.marks import Marks, Piece

_CLOSERS = {"---": ("---", "..."), "+++": ("+++",)}
_YAML_KEY = re.compile(r"""^(?:"([^"\n]+)"|'([^'\n]+)'|([^\s#:\-][^:\n]*+))[ \t]*:(?=\s)""", re.MULTILINE)
_TOML_KEY = re.compile(r"""^(?:"([^"\n]+)"|'([^'\n]+)'|([\w.-]++))[ \t]*=""", re.MULTILINE)
_TOML_TABLE = re.compile(r"^\[+[\w.\"' -]+\]+[ \t]*$", re.MULTILINE)
_COMMENT = re.compile(r"""(?:^|[ \t])#[^\n"']*$|^[ \t]*#.*$""", re.MULTILINE)
_PLAIN_VALUE = re.compile(r"(?:[ \t]*-)?[ \t]+(\w[\w ./-]*+)|[ \t]*-?[ \t]*")
_DEEPEST = 200


class FrontMatter(NamedTuple):
    keys: tuple[str, ...] = ()
    title: str = ""
    aliases: tuple[str, ...] = ()


def front_matter_height(lines: list[str]) -> int:
    """How many lines the front matter takes, fences included; 0 if there is none."""
    closers = _CLOSERS.get(lines[0].rstrip()) if lines else None
    if closers:
        for number in range(1, len(lines)):
            if lines[number].rstrip() in closers:
                return number + 1
    return 0


def read_front_matter(text: str) -> tuple[FrontMatter, Marks]:
    toml = text.startswith("+")
    limit = text.rindex("\n") + 1
    table = _TOML_TABLE.search(text) if toml else None
    limit = table.start() if table else limit
    found = list((_TOML_KEY if toml else _YAML_KEY).finditer(text, 0, limit))
    keys = tuple(key[key.lastindex or 0].strip() for key in found)

    title, aliases, tags = "", [], []
    for index, name in enumerate(map(str.lower, keys)):
        if name in ("title", "alias", "aliases", "tag", "tags"):
            start, end = found[index].end(), found[index + 1].start() if index + 1 < len(found) else limit
            values, listed = (_toml_values if toml else _yaml_values)(text[start:end])
            if name == "title":
                title = title or " ".join(values)
            elif name.startswith("alias"):
                aliases += values if listed else [part.strip() for one in values for part in one.split(",")]
            else:
                tags += _locate_tags(text, values, start, end)

    links = []
    if "[[" in text:
        uncommented = _COMMENT.sub(lambda comment: " " * len(comment[0]), text)
        for link in wiki_links(_TOML_TABLE.sub(lambda line: " " * len(line[0]), uncommented) if toml else text):
            if uncommented[link.start] != " ":
                before = text[max(link.start - 500, 0) : link.start].rpartition("\n")[2]
                links.append(link._replace(quiet=not (before.count('"') % 2 or before.count("'") % 2)))
    return FrontMatter(keys, title, tuple(filter(None, aliases))), Marks(tuple(links), tags=tuple(tags))


def _locate_tags(text: str, values: list[str], start: int, end: int) -> list[Piece]:
    tags = []
    for name in re.findall(r"[^\s,#]+", " ".join(values)):
        at = text.find(name, start, end)
        if at >= 0:
            tags.append(Piece(name, at))
            start = at + len(name)
    return tags


def _yaml_values(source: str) -> tuple[list[str], bool]:
    """The strings of one entry's value, and whether they came as a list."""
    lines = source.split("\n")
    plain = [_PLAIN_VALUE.fullmatch(line) for line in lines]
    listed = not lines[0].strip()
    if all(plain) and (listed or not "".join(lines[1:]).strip()):
        # Most entries are bare words, and loading PyYAML takes longer than compiling a note.
        words = [found[1].strip() for found in plain if found and found[1]]
        return [word for word in words if word != "null"], listed

    import yaml

    values, depth = [], 0
    try:
        # Events, not objects: aliases are never expanded and tags never run.
        for event in yaml.parse("key:" + source, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            listed = listed or isinstance(event, yaml.SequenceStartEvent)
            if isinstance(event, yaml.ScalarEvent) and event.value.strip() not in ("", "~", "null"):
                values.append(event.value.strip())
            if depth > _DEEPEST:
                return [], listed
    except yaml.YAMLError:
        return _salvage(source)
    return values[1:], listed


def _toml_values(source: str) -> tuple[list[str], bool]:
    import tomllib

    try:
        value: Any = tomllib.loads("key =" + source)["key"]
    except (tomllib.TOMLDecodeError, RecursionError):
        return _salvage(source)
    listed = isinstance(value, list)
    return [str(item) for item in (value if listed else [value])], listed


def _salvage(source: str) -> tuple[list[str], bool]:
    """What a person meant by a value that does not parse, such as `title: Plan: part two`."""
    first, *rest = source.split("\n")
    if first.strip().startswith("["):
        parts, listed = first.strip(" []").split(","), True
    elif first.strip():
        parts, listed = [first], False
    else:
        parts, listed = [line.strip()[1:] for line in rest if line.strip().startswith("-")], True
    return [value for part in parts if (value := part.strip().strip("\"'"))], listed
