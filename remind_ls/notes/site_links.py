"""Write a link as a site's generator reads it: in the same way, and with the same ending, as one that is given."""

import posixpath
from collections.abc import Iterator, Sequence

from remind_ls.syntax.file_formats import BUILT_SUFFIX, is_note
from remind_ls.workspace.dialects.dialect import Dialect, Site
from remind_ls.workspace.dialects.ways import Way
from remind_ls.workspace.links.resolver import Resolver

_INDEX_NAMES = ("index", "_index", "readme")


def name_along(
    resolver: Resolver, dialect: Dialect, ways: Sequence[Way], path: str, like: str | None, taken: Way | None = None
) -> str | None:
    """A name that leads to a file, not yet escaped. None if no way does.

    `like` is the name that it replaces, and `taken` the way in which that was read or in which this is wanted.
    """

    def distance(way: Way) -> tuple[bool, bool, bool]:
        if taken is None:
            return False, False, False
        is_rooted, was_rooted = ((one_way.written or "").startswith("/") for one_way in (way, taken))
        return is_rooted != was_rooted, way.written != taken.written, way.kind != taken.kind

    for way in sorted(ways, key=distance):
        address = resolver.address_of(path, way) if way.kind != "label" and way.admits(path) else None
        for spelling in () if address is None else _endings(dialect, way, address, like):
            name = way.write(spelling)
            if name is not None and like and like.startswith("./") and way.written is None and name[0] != ".":
                name = "./" + name
            found = resolver.along(ways, name, dialect) if name else None
            if found and found.path == path and found.rule != "redirect":
                return name
    return None


def _endings(dialect: Dialect, way: Way, address: str, like: str | None) -> Iterator[str]:
    """An address with the ending that `like` has, and then as the dialect has it."""
    stem, suffix = posixpath.splitext(address)
    is_page = is_note(address) or suffix in (BUILT_SUFFIX, ".rst") or (way.kind == "route" and not suffix)
    if posixpath.splitext(stem)[1] + suffix in way.endings:  # As in `about.fr.md`, which a French page calls `about`.
        stem = posixpath.splitext(stem)[0]
    if address.endswith("/"):
        stem, is_page = address, True
    if like is not None and is_page and way.kind != "page id":
        wanted = posixpath.splitext(like)[1] if is_note(like) or like.endswith((BUILT_SUFFIX, ".rst")) else ""
        names_index = posixpath.splitext(posixpath.basename(like))[0].lower() in _INDEX_NAMES
        if way.kind != "route" and posixpath.basename(stem).lower() in _INDEX_NAMES and not names_index:
            stem = posixpath.join(posixpath.dirname(stem), "")
        is_folder = stem.endswith("/") or not stem
        if isinstance(dialect, Site) and dialect.ignores_case and like == like.lower() and not wanted:
            stem = stem.lower()
        if wanted:
            if way.kind == "route":
                yield (f"{stem}index" if is_folder else stem) + wanted
        elif like.endswith("/"):
            yield stem if is_folder else stem + "/"
        elif not is_folder or not isinstance(dialect, Site) or dialect.writes_html:
            yield stem.removesuffix("/")
    if way.kind == "route" and isinstance(dialect, Site) and not dialect.writes_html:
        yield address.removesuffix(BUILT_SUFFIX)
    yield address
