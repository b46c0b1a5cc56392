"""What a note's front matter gives the index: a title, aliases, an id, tags and wiki links."""

import re
from typing import NamedTuple

from remind_ls.syntax.markdown.front_matter import TOML_TABLE, Entry, read_entries
from remind_ls.syntax.markdown.inlines import wiki_links
from remind_ls.syntax.markdown.marks import Link, Marks, Piece
from remind_ls.text.patterns import lazy_regex

_COMMENT = lazy_regex(r"""(?:^|[ \t])#[^\n"']*$|^[ \t]*#.*$""", re.MULTILINE)
_TAG = lazy_regex(r"[^\s,#]+")


class FrontMatter(NamedTuple):
    keys: tuple[str, ...] = ()
    title: str = ""
    aliases: tuple[str, ...] = ()
    id: str = ""


def compile_front_matter(text: str) -> tuple[FrontMatter, Marks]:
    entries = read_entries(text)
    title = note_id = ""
    aliases: list[str] = []
    tags: list[Piece] = []
    for entry in entries:
        key = entry.key.lower()
        if key == "title":
            title = title or entry.text()
        elif key == "id":
            note_id = entry.text()
        elif key in ("alias", "aliases"):
            aliases += entry.names(",")
        elif key in ("tag", "tags"):
            tags += _tags(entry)
    keys = tuple(entry.key for entry in entries)
    return FrontMatter(keys, title, tuple(aliases), note_id), Marks(tuple(_links(text)), tags=tuple(tags))


def _tags(entry: Entry) -> list[Piece]:
    tags = []
    offset = 0
    for name in _TAG.findall(entry.text()):
        found_at = entry.source.find(name, offset)
        if found_at >= 0:
            tags.append(Piece(name, entry.start + found_at))
            offset = found_at + len(name)
    return tags


def _links(text: str) -> list[Link]:
    """The wiki links outside comments. One without quotes may be meant as a nested list, so it is never reported."""
    if "[[" not in text:
        return []
    uncommented = _COMMENT.sub(_blanked, text)
    is_toml = text.startswith("+")
    links = []
    for link in wiki_links(TOML_TABLE.sub(_blanked, uncommented) if is_toml else text):
        if uncommented[link.start] != " ":
            before = text[max(link.start - 500, 0) : link.start].rpartition("\n")[2]
            is_quoted = before.count('"') % 2 or before.count("'") % 2
            links.append(link._replace(quiet=not is_quoted))
    return links


def _blanked(match: re.Match[str]) -> str:
    return " " * len(match[0])
