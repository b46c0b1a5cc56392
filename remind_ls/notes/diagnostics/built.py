"""Tell a broken link from one whose target only a build can know: a generated page, or an included file's heading."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from remind_ls.notes.queries.fuzzy import closest, plain
from remind_ls.syntax.file_formats import HTML, NOTE_SUFFIX, is_note
from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.names import is_network_path
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.dialects.dialect import Site
from remind_ls.workspace.dialects.ways import Way
from remind_ls.workspace.links.resolver import join

_COMMENT = re.compile(r"<!--(.{0,200}?)-->")
_GITHUBS_OWN_PAGE = re.compile(r"(?:\.\./)+(?:blob|tree|raw)/")
_DEEPEST_INCLUDE = 3
_NEARLY_THE_SAME = 85


def may_be_built(view: View, origin: str, link: Destination) -> bool:
    """For a link that leads to no file."""
    site = view.dialects.site_of(origin)
    name = unquote(link.name)
    if site:
        if _may_be_on_the_site(view, site, origin, link, name):
            return True
    elif _may_be_a_route(origin, name) or _is_ignored(view, join(posixpath.dirname(origin), name)):
        return True
    return works_where_it_is_included(view, origin, link)


def may_be_anchored(view: View, origin: str, link: Destination, path: str) -> bool:
    """For a link to the note at `path`, which has no such anchor."""
    fragment = unquote(link.fragment)
    outline = view.resolver.outline(path)
    if outline.rules.is_built_in(fragment) or works_where_it_is_included(view, origin, link):
        return True
    site = view.dialects.site_of(path)
    note = view.note(path) if site else None
    if site is None or note is None:
        return False
    text = str(view.text(path))
    starts = (
        outline.rules.slug(place.name) if place.name else "" for place in outline.places if place.kind == "template"
    )
    if fragment.startswith(tuple(starts)) or site.may_anchor(fragment, text):
        return True
    if is_in_a_comment_for_hooks(view, path, fragment.lstrip("+")):
        return True
    for included in included_by(view, path, note):
        if included is None or (is_note(included) and view.resolver.outline(included).find(fragment)):
            return True
    return False


def may_be_defined(view: View, origin: str, note: Note, key: tuple[bool, str]) -> bool:
    """For a label or a footnote that its own note does not define."""
    site = view.dialects.site_of(origin)
    is_footnote, label = key
    if site and not is_footnote:
        # A loop in a template may define `[#{{ number }}]` many times over.
        starts = (other.partition("{{")[0] for _, other in note.definitions if "{{" in other)
        if site.may_define(label) or label.startswith(tuple(starts)) or is_in_a_comment_for_hooks(view, origin, label):
            return True
    others = [*included_by(view, origin, note), *includers_of(view, origin), *(site.appended if site else ())]
    notes = (view.note(path) for path in others if path)
    return any(other and key in other.definitions for other in notes)


def is_in_a_comment_for_hooks(view: View, path: str, words: str) -> bool:
    """On a site with code of its own, `<!-- setting speed -->` may become an anchor, a label or a link."""
    site = view.dialects.site_of(path)
    comments = _COMMENT.findall(str(view.text(path))) if site and site.runs_hooks else ()
    as_whole_words = re.compile(rf"(?<![^\s\[]){re.escape(words)}(?![^\s\]])", re.IGNORECASE)
    return any(map(as_whole_words.search, comments))


def included_by(view: View, path: str, note: Note, depth: int = _DEEPEST_INCLUDE) -> Iterator[str | None]:
    """The files that a note includes, and those that they do. None stands for one that may hold anything."""
    for _, link, destination in note.links:
        if destination and destination.form == "include":
            target = view.resolve(destination, path)
            if target is None:
                if link.quiet:
                    yield None
                continue
            yield target.path
            inner = view.note(target.path) if depth else None
            if inner:
                yield from included_by(view, target.path, inner, depth - 1)


def includers_of(view: View, path: str) -> list[str]:
    return view.includers(path) if view.dialects.sites else []


def works_where_it_is_included(view: View, origin: str, link: Destination) -> bool:
    targets = (view.resolve(link, includer) for includer in includers_of(view, origin))
    return any(target and target.place and target.rule != "name" for target in targets)


def _may_be_a_route(origin: str, name: str) -> bool:
    """A site that is not known here may be built from the notes, and has pages that are no file."""
    suffix = posixpath.splitext(name)[1]
    leaves_workspace = join(posixpath.dirname(origin), name).startswith("..")
    if _GITHUBS_OWN_PAGE.match(name):
        return True
    return suffix in HTML.suffixes or (not suffix and (name.startswith("/") or leaves_workspace))


def _may_be_on_the_site(view: View, site: Site, origin: str, link: Destination, name: str) -> bool:
    if link.form == "label" and _may_be_an_outside_label(view, site, name):
        return True
    is_url = link.form in ("", "html") and not is_note(name)
    if is_url and name.startswith("/") and not site.is_inside(name):
        return True
    if is_url and not name.startswith("/") and view.resolver.address_of(origin, Way("route")) is None:
        # The page's own route is not known, so only a link to an attachment can be told.
        return posixpath.splitext(name)[1] in ("", *HTML.suffixes) or link.form == "html"
    return may_be_at(view, site, view.resolver.ways_for(link, origin), name)


def may_be_at(view: View, site: Site, ways: Iterable[Way], name: str) -> bool:
    """Whether a build may make something where a name leads in one of these ways."""
    for way in ways:
        address = way.read(name)
        if address is None:
            continue
        leaves_site = (
            way.kind == "route" and address.startswith("..") and posixpath.splitext(name)[1] in ("", *HTML.suffixes)
        )
        if (
            leaves_site
            or site.may_build(way, address)
            or (way.kind == "route" and site.is_redirected(address))
            or any(_is_ignored(view, path) for path in _sources(site, way, address))
        ):
            return True
    return False


def _may_be_an_outside_label(view: View, site: Site, label: str) -> bool:
    """One that is nearly one of the site's own is more likely a slip."""
    if not site.has_outside_labels:
        return False
    own = [plain(name) for _, name, _ in view.all_named(["label"])]
    return not closest(label, own, least_score=_NEARLY_THE_SAME)


def _sources(site: Site, way: Way, address: str) -> list[str]:
    """The files from which a page at an address would most likely come."""
    if way.kind == "file":
        return [address + ending for ending in way.endings]
    if way.kind not in ("route", "page id"):
        return []
    inner = address.rstrip("/").removesuffix(".html")
    places = [place for place in (*site.pages, *site.assets) if inner.startswith(place.route)]
    return [folder + inner.removeprefix(route) + end for folder, route in places for end in ("", NOTE_SUFFIX)]


def _is_ignored(view: View, path: str) -> bool:
    """What is kept out of git is made by a build, and so is missing from a fresh clone."""
    is_inside = bool(path) and not path.startswith("..") and not is_network_path(path)
    return is_inside and view.ignores(path)
