"""Jekyll, with kramdown, and with the plugins of GitHub Pages that make links between files work."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Self

from remind_ls.syntax.file_formats import NOTE_SUFFIXES, is_note
from remind_ls.syntax.markdown.anchor_rules import AnchorRules
from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.names import is_in_words
from remind_ls.syntax.sites.settings_files import strings_in, yaml_values
from remind_ls.workspace.dialects.dialect import (
    Form,
    FrontMatterEntries,
    MenuEntry,
    Site,
    SiteFolder,
    as_folder,
    names_in,
    text_in,
)
from remind_ls.workspace.dialects.markers import MARKERS
from remind_ls.workspace.dialects.site_files import SiteFiles, base_of, map_at, maps_at, text_at, texts_at, value_at
from remind_ls.workspace.dialects.ways import Way, spellings_of

_FLAVOUR = Flavour(is_site=True, tags="liquid", markdown_in_html="on request", attributes=True, definition_lists=True)
_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "ordinal": "/:categories/:year/:y_day/:title:output_ext",
    "none": "/:categories/:title:output_ext",
}
_POST = re.compile(r"(\d{4}-\d\d-\d\d)-(.*)")
_PLACEHOLDER = re.compile(r":([a-z]+(?:_[a-z]+)?)")
_PERMALINK = re.compile(r"""\A---\s(?:(?!---).*\n)*?permalink:[ \t]*["']?/?([^\s"']*)""")


@dataclass(frozen=True)
class KramdownAnchors(AnchorRules):
    is_site = True
    drops_footnotes = True

    def slug(self, text: str) -> str:
        return "".join(
            "-" if letter in " \t" else letter.lower() for letter in text if is_in_words(letter) or letter in "- \t"
        )

    def anchors(self, places: Sequence[Place]) -> dict[str, Place]:
        footnotes = (place for place in places if place.kind == "footnote")
        return super().anchors(places) | {f"{kind}:{note.name}": note for note in footnotes for kind in ("fn", "fnref")}

    def is_built_in(self, fragment: str) -> bool:
        return fragment.startswith("markdown-toc")


@dataclass(frozen=True)
class Jekyll(Site):
    name = "jekyll"
    shows_folders = True
    style: str = _STYLES["date"]
    collections: tuple[tuple[str, str], ...] = ()
    """Each that has pages, with its permalink."""
    collections_folder: str = ""
    defaults: tuple[tuple[str, str, str], ...] = ()
    """The path, the type and the permalink of each default for front matter that gives one."""
    has_theme: bool = False

    @classmethod
    def find(cls, files: SiteFiles) -> Self | None:
        if files.first("_toc.yml", "scaffolds") and not files.is_chosen:
            return None  # Jupyter Book and Hexo have a `_config.yml` too.
        settings = files.settings(files.first(*MARKERS["jekyll"]))
        source = files.folder(settings.get("source"))
        if source is None:
            return None
        style = text_at(settings, "permalink") or "date"
        style = _STYLES.get(style, style)
        collections = [
            (
                name,
                text_at(options, "permalink") or (style if name == "posts" else f"/:collection/:path{_ending(style)}"),
            )
            for name, options in ({"posts": None} | map_at(settings, "collections")).items()
            if name == "posts" or value_at(options, "output") is True
        ]
        defaults = [
            (
                text_at(default, "scope", "path"),
                text_at(default, "scope", "type"),
                text_at(default, "values", "permalink"),
            )
            for default in maps_at(settings, "defaults")
        ]
        data = source.removeprefix(files.home) + "_data"
        return cls(
            files.home,
            _FLAVOUR,
            KramdownAnchors(smart_dashes=True),
            pages=(SiteFolder(source),),
            base=base_of(text_at(settings, "baseurl")),
            menus=files.paths(*(f"{data}/{name}" for name in files.names_in(data) if name.endswith((".yml", ".yaml")))),
            files=files,
            style=style,
            collections=tuple(collections),
            collections_folder=as_folder(text_at(settings, "collections_dir")),
            defaults=tuple(default for default in defaults if default[2]),
            has_theme=bool(texts_at(settings, "theme") or texts_at(settings, "remote_theme")),
        )

    def route(self, pages: SiteFolder, inner: str, front: FrontMatterEntries) -> str | None:
        *folders, name = inner.removeprefix(self.collections_folder).split("/")
        stem, suffix = posixpath.splitext(name)
        special = next((folder for folder in folders if folder.startswith("_")), "")
        collection = special[1:]
        if name.startswith("_") or (special and collection not in dict(self.collections)):
            return None
        inside = folders[folders.index(special) + 1 :] if special else folders
        if not is_note(name) and suffix != ".html":
            return pages.route + "/".join([*filter(None, [collection]), *inside, name.replace(".scss", ".css")])
        values = {"basename": stem, "output_ext": ".html", "path": "/".join(inside)}
        if collection:
            values |= _document_values(stem, folders[: folders.index(special)], front)
            values |= {"collection": collection, "path": "/".join([*inside, stem])}
            pattern = dict(self.collections)[collection]
        elif stem in ("index", "README"):
            pattern = "/:path/"
        else:
            pattern = f"/:path/:basename{_ending(self.style) if is_note(name) else '.html'}"
        for path, kind, permalink in self.defaults:
            if f"{inner}/".startswith(as_folder(path)) and kind in ("", collection or "pages"):
                pattern = permalink
        pattern = text_in(front, "permalink") or pattern
        if not values.keys() >= set(_PLACEHOLDER.findall(pattern)):
            return None
        route = re.sub("/+", "/", _PLACEHOLDER.sub(lambda found: values[found[1]], pattern)).lstrip("/")
        return pages.route + re.sub(r"(?<![^/])index\.html$", "", route)

    def redirects(self, front: FrontMatterEntries) -> Sequence[str]:
        return ["/" + route.lstrip("/") for route in names_in(front, "redirect_from")]

    def ways(self, form: Form, origin: str) -> Sequence[Way]:
        if form == "post":
            return [
                Way("file", "", f"{self.source}{self.collections_folder}_posts/", NOTE_SUFFIXES),
                Way("file name", ""),
            ]
        if form == "include":
            return [Way("file", "", f"{self.source}_includes/")]
        if form == "page":
            folders = dict.fromkeys([self.source, self.source + self.collections_folder])
            return [Way("file", written, folder) for folder in folders for written in ("", "/")]
        if form == "route":
            return [Way("route", "/"), Way("route", "")]
        return [Way("file"), Way("file", "/", self.source), *self.route_ways()]

    def menu_entries(self, path: str, text: str) -> Iterator[MenuEntry]:
        with suppress(ValueError):
            for key, name in strings_in(yaml_values(text)):
                if key in ("url", "link", "href", "path") and name.startswith("/"):
                    yield MenuEntry(str(name), name.start, name.end, [Way("route", "/")], is_certain=False)

    def may_build(self, way: Way, address: str) -> bool:
        if way.kind != "route":
            return False
        for path, text in self.files.texts(self.source, ".html").items():  # These are not indexed with their routes.
            permalink = _PERMALINK.match(text)
            stem = posixpath.splitext(path.removesuffix("/index.html"))[0]
            if permalink and address in spellings_of(permalink[1]):
                return True
            if (
                not permalink
                and "/_" not in f"/{path}"
                and posixpath.basename(stem) == posixpath.basename(address.rstrip("/"))
            ):
                return True
        return (
            re.search(r"^$|^feed[./]|(?:^|/)page\d+/?$", address) is not None
            or (self.has_theme and address.startswith("assets/") and address.endswith((".css", ".js")))
            or super().may_build(way, address)
        )


def _ending(style: str) -> str:
    """How the routes of pages end, which follows from those of posts."""
    return "/" if style.endswith("/") else ":output_ext" if style.endswith(":output_ext") else ""


def _document_values(stem: str, folders_above: list[str], front: FrontMatterEntries) -> dict[str, str]:
    """The placeholders of a permalink, for a post or another document of a collection."""
    post = _POST.fullmatch(stem)
    slug = text_in(front, "slug") or (post[2] if post else stem)
    categories = [*folders_above, *names_in(front, "categories"), *filter(None, [text_in(front, "category")])]
    values = {
        "name": _slugified(stem),
        "slug": _slugified(slug),
        "title": re.sub(r"[^\w.~!$&'()+,;=@]+", "-", slug).strip("-"),
        "categories": "/".join(dict.fromkeys(category.lower() for category in categories)),
    }
    with suppress(ValueError):
        day = date.fromisoformat(text_in(front, "date")[:10] or (post[1] if post else ""))
        values |= {"year": f"{day:%Y}", "short_year": f"{day:%y}", "month": f"{day:%m}", "day": f"{day:%d}"}
        values |= {"i_month": str(day.month), "i_day": str(day.day), "y_day": f"{day:%j}"}
    return values


def _slugified(text: str) -> str:
    return re.sub(r"[\W_]+", "-", text).strip("-").lower()


DIALECT = Jekyll
