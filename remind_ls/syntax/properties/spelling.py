"""Where a property's name stands in front matter, and how a name or a value is written there."""

import json
import re

from remind_ls.syntax.markdown.front_matter import read_entries
from remind_ls.syntax.markdown.marks import Piece
from remind_ls.syntax.properties.values import is_json

_JSON_TOKEN = re.compile(r'"((?:\\.|[^"\\])*+)"(\s*+:)?|[\[\]{}]')
_PLAIN_YAML = re.compile(r"[^\W\d](?:[\w ./+-]*[\w.+-])?")
_BARE_TOML = re.compile(r"[A-Za-z0-9_-]+")
# Other programs read YAML 1.1, in which all these are no text.
_YAML_WORDS = frozenset({"true", "false", "null", "yes", "no", "on", "off"})


def name_pieces(front_matter: str) -> list[Piece]:
    """The name of each property, without its quotes."""
    if is_json(front_matter):
        return _json_names(front_matter)
    return [
        Piece(entry.key, front_matter.index(entry.key, front_matter.rfind("\n", 0, entry.start) + 1))
        for entry in read_entries(front_matter)
    ]


def respelled_name(front_matter: str, old: Piece, name: str) -> tuple[Piece, str]:
    """The piece to replace and its new text. A name keeps its quotes, and gains some if it needs them."""
    quote = front_matter[old.start - 1]
    if quote == '"' or (quote == "'" and "'" not in name):
        return old, name
    if quote == "'":
        return Piece(f"'{old.text}'", old.start - 1), f'"{name}"'
    return old, written_name(name, is_toml=front_matter.startswith("+"))


def written_name(name: str, *, is_toml: bool) -> str:
    return name if is_toml and _BARE_TOML.fullmatch(name) else written_text(name, is_toml=is_toml)


def written_text(text: str, *, is_toml: bool) -> str:
    """So that it is read as this text, also as an item in brackets."""
    is_plain = not is_toml and _PLAIN_YAML.fullmatch(text) and text.lower() not in _YAML_WORDS
    return text if is_plain else json.dumps(text, ensure_ascii=False)


def written_value(value_type: str, value: str, *, is_toml: bool) -> str:
    """For the type and value of a `PropertyRow`."""
    return written_text(value, is_toml=is_toml) if value_type in ("text", "link") else value


def _json_names(front_matter: str) -> list[Piece]:
    names, depth = [], 0
    for token in _JSON_TOKEN.finditer(front_matter):
        if token[1] is None:
            depth += 1 if token[0] in "[{" else -1
        elif token[2] and depth == 1:
            names.append(Piece(token[1], token.start(1)))
    return names
