"""The names under which a file can be found, and a note's tags and links as they are stored."""

import posixpath
from collections.abc import Sequence
from itertools import groupby

from remind_ls.store.nodes.files import Name
from remind_ls.store.nodes.relations import Occurrence
from remind_ls.syntax.file_formats import derived_format, is_note, without_suffix
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.names import fold, name_key, slug
from remind_ls.text.positions import Span, points_in
from remind_ls.workspace.dialects.dialect import Dialect

FOLDER_NOTES = ("index.md", "readme.md", "_index.md", "index.mdx")


def names_of(dialect: Dialect, path: str, note: Note | None = None, indexes: range | None = None) -> set[Name]:
    """With `indexes`, only the headings among those blocks count."""
    folder, base = posixpath.split(path)
    names = [("file", path), *dialect.names(path, note)]
    if is_note(path):
        stem = without_suffix(base)
        if slug(stem) != fold(stem):
            names.append(("slug", slug(stem)))
        if base.lower() in FOLDER_NOTES:
            names.append(("folder", folder))
    if note:
        names += (("alias", alias) for alias in note.front_matter.aliases)
        # A page's headings are kept apart, so that completion does not offer them and a note's come first.
        kind = "page heading" if derived_format(path) else "heading"
        places = note.outline.headings if indexes is None else note.places_in(indexes)
        names += ((kind, place.name) for place in places if place.kind == "heading")
        if note.title:
            names += [("title", note.title), ("slug", slug(note.title))]
    return {Name(name_key(name), kind, name) for kind, name in names if name or kind == "folder"}


def tags_of(note: Note, indexes: range | None = None) -> list[tuple[str, Span]]:
    """Each tag, without its `#`, and where it is."""
    found = []
    for index, group in groupby(note.tags(indexes), lambda pair: pair[0]):
        tags = [tag for _, tag in group]
        points = points_in(note.blocks[index].text, {offset for tag in tags for offset in (tag.start, tag.end)})
        found += [(tag.text, Span(points[tag.start], points[tag.end]).shifted(note.starts[index])) for tag in tags]
    return found


def occurrences(note: Note, ids: Sequence[str], indexes: range | None = None) -> list[Occurrence]:
    return [
        Occurrence(ids[found.block], found.link.style, found.link.span, found.destination)
        for found in (note.links if indexes is None else note.links_in(indexes))
        if found.destination
    ]


def keys_of(names: set[Name]) -> set[str]:
    """The keys of the links that these names could answer."""
    keys = {name.key for name in names}
    # `[up](../)` reaches a folder's note or a route without naming it, and `#label` names no file.
    return keys | {"", ".", "..", "index"} if any(map(_is_reached_unnamed, names)) else keys


def _is_reached_unnamed(name: Name) -> bool:
    return name.kind in ("folder", "label") or (name.kind in ("route", "redirect") and name.name.endswith("/"))
