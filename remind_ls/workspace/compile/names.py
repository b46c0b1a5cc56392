"""The names under which a file can be found."""

import posixpath
from itertools import groupby

from remind_ls.store.nodes.files import Name
from remind_ls.syntax.file_formats import derived_format, is_note, without_suffix
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.names import fold, name_key, slug
from remind_ls.text.positions import Span, points_in
from remind_ls.workspace.dialects.dialect import Dialect

FOLDER_NOTES = ("index.md", "readme.md", "_index.md", "index.mdx")


def names_of(dialect: Dialect, path: str, note: Note | None = None) -> set[Name]:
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
        names += ((kind, heading.name) for heading in note.outline.headings)
        if note.title:
            names += [("title", note.title), ("slug", slug(note.title))]
    return {Name(name_key(name), kind, name) for kind, name in names if name or kind == "folder"}


def tags_of(note: Note) -> list[tuple[str, Span]]:
    """Each tag, without its `#`, and where it is."""
    found = []
    for index, group in groupby(note.tags(), lambda pair: pair[0]):
        tags = [tag for _, tag in group]
        points = points_in(note.blocks[index].text, {offset for tag in tags for offset in (tag.start, tag.end)})
        found += [(tag.text, Span(points[tag.start], points[tag.end]).shifted(note.starts[index])) for tag in tags]
    return found


def keys_of(names: set[Name]) -> set[str]:
    """The keys of the links that these names could answer."""
    keys = {name.key for name in names}
    # `[up](../)` reaches a folder's note or a route without naming it, and `#label` names no file.
    return keys | {"", ".", "..", "index"} if any(map(_is_reached_unnamed, names)) else keys


def _is_reached_unnamed(name: Name) -> bool:
    return name.kind in ("folder", "label") or (name.kind in ("route", "redirect") and name.name.endswith("/"))
