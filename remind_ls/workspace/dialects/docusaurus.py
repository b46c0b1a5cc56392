"""Docusaurus: its docs with their versions and translations, its blog and its pages."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from remind_ls.syntax.file_formats import is_note, without_suffix
from remind_ls.syntax.markdown.anchor_rules import AnchorRules
from remind_ls.syntax.markdown.flavour import MDX
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.sites.script_literals import COMPUTED, Written, javascript_values, objects_in
from remind_ls.workspace.dialects.dialect import (
    Form,
    FrontMatterEntries,
    MenuEntry,
    Site,
    SiteFolder,
    as_folder,
    entries_of,
    innermost,
    is_drawn_by_a_component,
    text_in,
)
from remind_ls.workspace.dialects.markers import MARKERS
from remind_ls.workspace.dialects.site_files import SiteFiles, base_of, map_at, text_at, texts_at
from remind_ls.workspace.dialects.ways import Way

_NUMBER_PREFIX = re.compile(r"(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")
_DATED_POST = re.compile(r"(.*?)(\d{4})[-/](\d{1,2})[-/](\d{1,2})[-/]?(.*?)(?:/index)?")
_SCRIPTS = (".js", ".jsx", ".ts", ".tsx")
_TRANSLATED_DOCS = "docusaurus-plugin-content-docs"
_NOT_IDS = ("customProps", "keywords")


@dataclass(frozen=True)
class DocusaurusAnchors(AnchorRules):
    is_site = True
    drops_footnotes = True

    def anchors(self, places: Sequence[Place]) -> dict[str, Place]:
        """A first-level heading uses up its slug, but the page does not get it."""
        return {anchor: place for anchor, place in super().anchors(places).items() if place.level > 1}

    def is_built_in(self, fragment: str) -> bool:
        return fragment.startswith(("user-content-fn", "footnote-label", "__docusaurus"))


@dataclass(frozen=True)
class Docusaurus(Site):
    name = "docusaurus"
    adds_base = True
    blog: str = ""
    """The folder of its posts, from `home`."""
    trailing_slash: bool = False
    unsure_prefix: str = ""
    """The route of the docs, if that is only the default because the settings could not be read."""
    sidebars: tuple[tuple[str, str], ...] = ()
    """Each file of sidebars, with the route of the docs that it lists."""

    @classmethod
    def find(cls, files: SiteFiles) -> Self | None:
        objects = list(objects_in(javascript_values(files.text(files.first(*MARKERS["docusaurus"])))))
        settings = next((found for found in objects if "baseUrl" in found or "presets" in found), {})
        preset = next((found for found in objects if _is_preset(found)), {})
        docs = map_at(preset, "docs")
        # The docs often lie beside the site's folder.
        docs_name = text_at(docs, "path") or files.first("docs", "../docs") or "docs"
        docs_route = _route_of(docs, "docs")
        sidebar = text_at(docs, "sidebarPath") or files.first(
            *(f"sidebars{end}" for end in (*_SCRIPTS, ".json", ".mjs"))
        )
        versions = _versions(files, docs, docs_name, docs_route, sidebar)
        for plugin in objects:
            if (
                plugin is not docs
                and plugin is not preset.get("blog")
                and text_at(plugin, "id")
                and "routeBasePath" in plugin
            ):
                versions.append(
                    (text_at(plugin, "path") or "docs", _route_of(plugin, "docs"), text_at(plugin, "sidebarPath"))
                )
        blog = text_at(preset, "blog", "path") or "blog"
        places = [(name, route) for name, route, _ in versions]
        places += [(blog, _route_of(map_at(preset, "blog"), "blog")), ("src/pages", "")]
        places += _translations(files, versions)
        statics = [(name, "") for name in texts_at(settings, "staticDirectories") or ["static"]]
        sidebars = [(path, route) for _, route, name in versions for path in files.paths(name)]
        pages = _in_workspace(files, places)
        if not pages:
            return None
        return cls(
            files.home,
            MDX,
            DocusaurusAnchors(),
            pages=pages,
            assets=_in_workspace(files, statics),
            base=base_of(text_at(settings, "baseUrl")),
            menus=(*(path for path, _ in sidebars), *files.paths(files.first(*MARKERS["docusaurus"]))),
            old_routes=tuple(old for rule in objects if "to" in rule for old in texts_at(rule, "from")),
            files=files,
            blog=as_folder(posixpath.normpath(blog)),
            trailing_slash=settings.get("trailingSlash") is True,
            unsure_prefix=docs_route if not settings or docs.get("routeBasePath") is COMPUTED else "",
            sidebars=tuple(sidebars),
        )

    def names(self, path: str, note: Note | None) -> Iterator[tuple[str, str]]:
        yield from super().names(path, note)
        pages = innermost(self.pages, path)
        if pages and is_note(path):
            yield "page id", pages.route + _doc_id(path.removeprefix(pages.folder), entries_of(note))

    def route(self, pages: SiteFolder, inner: str, front: FrontMatterEntries) -> str | None:
        stem, suffix = posixpath.splitext(inner)
        is_own_page = pages.folder == f"{self.home}src/pages/"
        if not (is_note(inner) or (is_own_page and suffix in _SCRIPTS)) or "/_" in f"/{inner}":
            return None
        slug = text_in(front, "slug")
        if is_own_page:
            route = slug or re.sub(r"(?<![^/])index$", "", stem)
        elif pages.folder == self.home + self.blog:
            dated = _DATED_POST.fullmatch(stem)
            route = slug or (
                f"{dated[2]}/{dated[3]}/{dated[4]}/{dated[1]}{dated[5]}" if dated else stem.removesuffix("/index")
            )
        else:
            route = _doc_route(inner, front)
        route = pages.route + route.lstrip("/")
        return as_folder(route) if self.trailing_slash else route

    def ways(self, form: Form, origin: str) -> Sequence[Way]:
        from_site = Way("file", "@site/", self.home)
        if form == "include":
            return [Way("file"), from_site]
        routes = self.route_ways()
        if self.unsure_prefix:
            routes.append(Way("route", "/", self.unsure_prefix))
        if form == "html":
            return routes
        own = innermost(self.pages, origin)
        # A translation falls back on the pages that are not translated.
        roots = dict.fromkeys([own.folder if own else self.source, self.source, self.home])
        from_roots = [Way("file", written, root, reaches="notes") for root in roots for written in ("/", "")]
        return [Way("file"), *from_roots, from_site, *routes]

    def menu_entries(self, path: str, text: str) -> Iterator[MenuEntry]:
        values = javascript_values(text)
        route = dict(self.sidebars).get(path)
        if route is not None:
            for doc_id in _ids_in_sidebars(values):
                yield MenuEntry(str(doc_id), doc_id.start, doc_id.end, [Way("page id", "", route)], "." not in doc_id)
            return
        routes = [Way("route", written, real) for written in ("/", "") for real in ("", self.unsure_prefix)]
        for item in objects_in(values):
            for key, ways in (("to", routes), ("docId", [Way("page id", "", self.pages[0].route)])):
                if isinstance(item.get(key), Written):
                    yield MenuEntry(str(item[key]), item[key].start, item[key].end, ways, is_certain=False)

    def may_build(self, way: Way, address: str) -> bool:
        if way.kind != "route" or is_note(address):
            return False
        parts = address.strip("/").split("/")
        blog = next((place.route for place in self.pages if place.folder == self.home + self.blog), None)
        is_listing = blog is not None and (as_folder(address) == blog or {"archive", "authors", "page"} & {*parts})
        is_made = "category" in parts or "tags" in parts or parts[-1] in ("search", "rss.xml", "atom.xml")
        return bool(is_listing or is_made) or super().may_build(way, address)

    def may_anchor(self, fragment: str, text: str) -> bool:
        return is_drawn_by_a_component(text)


def _is_preset(options: dict[Any, Any]) -> bool:
    """The theme's settings have a key `docs` too."""
    docs = options.get("docs")
    is_theme = "navbar" in options or "footer" in options or "sidebar" in map_at(options, "docs")
    return (isinstance(docs, dict) or docs is False or "blog" in options) and not is_theme


def _route_of(options: dict[Any, Any], default: str) -> str:
    given = options.get("routeBasePath")
    return as_folder(given if isinstance(given, str) else default)


def _versions(
    files: SiteFiles, docs: dict[Any, Any], name: str, route: str, sidebar: str
) -> list[tuple[str, str, str]]:
    """The folder, route and sidebars of each version of the docs. The latest release has the bare route."""
    released = [str(version) for values in javascript_values(files.text("versions.json")) for version in values]
    latest = text_at(docs, "lastVersion") or (released[0] if released else "current")

    def route_of(version: str) -> str:
        given = map_at(docs, "versions", version).get("path")
        usual = "" if version == latest else "next" if version == "current" else version
        return route + as_folder(given if isinstance(given, str) else usual)

    return [(name, route_of("current"), sidebar)] + [
        (f"versioned_docs/version-{version}", route_of(version), f"versioned_sidebars/version-{version}-sidebars.json")
        for version in released
    ]


def _translations(files: SiteFiles, versions: list[tuple[str, str, str]]) -> Iterator[tuple[str, str]]:
    for language in files.names_in("i18n"):
        for name, route, _ in versions:
            version = posixpath.basename(name) if name.startswith("versioned_docs/") else "current"
            if files.has(f"i18n/{language}/{_TRANSLATED_DOCS}/{version}"):
                yield f"i18n/{language}/{_TRANSLATED_DOCS}/{version}", f"{language}/{route}"


def _in_workspace(files: SiteFiles, places: list[tuple[str, str]]) -> tuple[SiteFolder, ...]:
    return tuple(SiteFolder(folder, route) for name, route in places if (folder := files.folder(name)) is not None)


def _without_numbers(path: str, front: FrontMatterEntries) -> str:
    if text_in(front, "parse_number_prefixes") == "false":
        return path
    prefixes = ((part, _NUMBER_PREFIX.match(part)) for part in path.split("/"))
    return "/".join(part[prefix.end() :] if prefix else part for part, prefix in prefixes)


def _doc_id(inner: str, front: FrontMatterEntries) -> str:
    folder, stem = posixpath.split(_without_numbers(without_suffix(inner), front))
    return posixpath.join(folder, text_in(front, "id") or stem)


def _doc_route(inner: str, front: FrontMatterEntries) -> str:
    folder, base = posixpath.split(_doc_id(inner, front))
    slug = text_in(front, "slug")
    *folders, stem = without_suffix(inner).lower().split("/")
    if not slug and stem in ("index", "readme", *folders[-1:]):
        return as_folder(folder)
    return Way("route", None, as_folder(folder)).read(slug or base) or slug


def _ids_in_sidebars(values: list[Any]) -> Iterator[Written]:
    """A doc is listed by its bare id in an array, or as an object of the type `doc` or `ref`."""
    for item in objects_in(values):
        if item.get("type") in ("doc", "ref") and isinstance(item.get("id"), Written):
            yield item["id"]
        for key, members in item.items():
            if isinstance(members, list) and isinstance(key, str) and key not in _NOT_IDS:
                yield from (member for member in members if isinstance(member, Written))


DIALECT = Docusaurus
