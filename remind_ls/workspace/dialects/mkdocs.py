"""MkDocs, with Python-Markdown, its common extensions, and Material's blog."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from remind_ls.syntax.file_formats import is_note, without_suffix
from remind_ls.syntax.markdown.anchor_rules import AnchorRules
from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.sites.settings_files import strings_in, yaml_values
from remind_ls.workspace.dialects.dialect import (
    Form,
    FrontMatterEntries,
    MenuEntry,
    Site,
    SiteFolder,
    as_folder,
    html_page,
)
from remind_ls.workspace.dialects.markers import MARKERS
from remind_ls.workspace.dialects.site_files import SiteFiles, base_of, map_at, maps_at, text_at, texts_at, value_at
from remind_ls.workspace.dialects.ways import Way

_FLAVOUR = Flavour(
    is_site=True,
    tags="snippets",
    admonitions=True,
    markdown_in_html="on request",
    attributes=True,
    definition_lists=True,
)
_EMOJI = re.compile(r":[a-z0-9_+-]+:")
_KNOWN_SLUGS = re.compile(r":(?:pymdownx|markdown\.extensions)\.")
_NUMBERED = re.compile(r"(.*)_([0-9]+)")
_DOCUMENTED_OBJECT = re.compile(r"^\s*:::[ \t]+([\w.]+)[ \t]*$", re.MULTILINE)
_MADE_SECTION = re.compile(r"^(?::::[ \t]+mkdocs-[\w-]+|\{\{.*\}\})[ \t\r]*$", re.MULTILINE)
_FENCE = re.compile(r"^[ \t]*+(?:```|~~~)", re.MULTILINE)
_MAKE_PAGES = ("gen-files", "api-autonav", "monorepo", "multirepo")
_THEME_FILES = ("assets/javascripts/", "assets/stylesheets/", "assets/images/favicon.png", "img/favicon.ico", "search/")


class SlugFunction(NamedTuple):
    name: str = "ascii"
    """Python-Markdown's `ascii` or `unicode`, or PyMdown's, by its case: `lower`, `fold` or `none`."""
    separator: str = "-"

    def __call__(self, text: str) -> str:
        if self.name == "ascii":
            text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
        if self.name in ("ascii", "unicode"):
            words = re.sub(r"[^\w\s-]", "", text).strip().lower()
            return re.sub(rf"[{re.escape(self.separator)}\s]+", lambda _: self.separator, words)
        text = unicodedata.normalize("NFC", text).strip()
        text = {"lower": text.lower(), "fold": text.casefold()}.get(self.name, text)
        return re.sub(r"[^\w\- ]", "", text).replace(" ", self.separator)


@dataclass(frozen=True)
class MkDocsAnchors(AnchorRules):
    is_site = True
    drops_footnotes = True
    headings: SlugFunction = field(default_factory=SlugFunction)
    tabs: SlugFunction | None = None
    tabs_under_headings: bool = False
    has_emoji: bool = False

    def slug(self, text: str) -> str:
        return self.headings(" ".join((_EMOJI.sub("", text) if self.has_emoji else text).split()))

    def anchors(self, places: Sequence[Place]) -> dict[str, Place]:
        taken: dict[str, Place] = {}
        used = {place.name for place in places if place.kind == "id"}
        heading_above: dict[Place, str] = {}
        last_heading = ""
        for place, own_id in self.with_own_ids(places):
            if place.kind == "heading":
                last_heading = own_id or _unique(self.slug(self.text_of(place)), used)
                taken.setdefault(last_heading, place)
            elif place.kind == "footnote":
                taken[f"fn:{place.name}"] = taken[f"fnref:{place.name}"] = place
            elif place.kind == "tab":
                heading_above[place] = last_heading
        if self.tabs:  # They get their anchors after all the headings.
            for tab, heading in heading_above.items():
                prefix = heading + self.tabs.separator if heading and self.tabs_under_headings else ""
                taken[_unique(prefix + self.tabs(_EMOJI.sub("", tab.name)), used)] = tab
        return taken

    def is_built_in(self, fragment: str) -> bool:
        return fragment.startswith("__")  # Tabs without slugs, lines of code, and the theme's own.


@dataclass(frozen=True)
class MkDocs(Site):
    name = "mkdocs"
    directory_urls: bool = True
    snippet_folders: tuple[str, ...] = ()
    plugins: tuple[str, ...] = ()
    blogs: tuple[str, ...] = ()
    redirected: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    has_inventories: bool = False
    """mkdocstrings knows the names of other projects, and their glossaries have names of several words."""

    @classmethod
    def find(cls, files: SiteFiles) -> Self | None:
        config = files.first(*MARKERS["mkdocs"])
        settings = files.settings(config)
        parent = text_at(settings, "INHERIT")
        if parent:
            settings = _merged(files.settings(parent), settings)
        source = files.folder(settings.get("docs_dir"), "docs")
        if source is None:
            return None
        extensions = _by_name(settings.get("markdown_extensions"))
        plugins = _by_name(settings.get("plugins"))
        tabs = extensions.get("pymdownx.tabbed", {})
        snippets = extensions.get("pymdownx.snippets", {})
        snippet_bases = texts_at(snippets, "base_path") or [".", source.removeprefix(files.home)]
        overrides = files.paths(text_at(settings, "theme", "custom_dir"))
        return cls(
            files.home,
            _FLAVOUR,
            MkDocsAnchors(
                are_guessed=any(not _KNOWN_SLUGS.search(tag) for tag in map_at(extensions, "toc", "slugify")),
                smart_dashes="smarty" in extensions,
                headings=_slug_function(extensions.get("toc", {})),
                tabs=_slug_function(tabs) if tabs.get("slugify") else None,
                tabs_under_headings=bool(tabs.get("combine_header_slug")),
                has_emoji="pymdownx.emoji" in extensions,
            ),
            pages=(SiteFolder(source),),
            assets=tuple(SiteFolder(as_folder(path)) for path in overrides),
            base=base_of(text_at(settings, "site_url")),
            menus=files.paths(config),
            appended=files.paths(
                *(posixpath.join(base, name) for base in snippet_bases for name in texts_at(snippets, "auto_append"))
            ),
            runs_hooks=bool(settings.get("hooks")) or "macros" in plugins,
            has_inventories=any(
                value_at(handler, "inventories") or value_at(handler, "import")
                for handler in map_at(plugins, "mkdocstrings", "handlers").values()
            ),
            files=files,
            directory_urls=settings.get("use_directory_urls") is not False,
            snippet_folders=tuple(folder for folder in map(files.folder, snippet_bases) if folder is not None),
            plugins=tuple(plugins),
            blogs=(as_folder(text_at(plugins, "blog", "blog_dir") or "blog"),) if "blog" in plugins else (),
            redirected=tuple(map_at(plugins, "redirects", "redirect_maps")),
            languages=tuple(text_at(language, "locale") for language in maps_at(plugins, "i18n", "languages")),
        )

    def route(self, pages: SiteFolder, inner: str, front: FrontMatterEntries) -> str | None:
        if not is_note(inner):
            return pages.route + inner
        if any(inner.startswith(f"{blog}posts/") for blog in self.blogs):
            return None
        page = html_page(inner, ("index", "README"))
        return pages.route + (as_folder(page.removesuffix(".html")) if self.directory_urls else page)

    def ways(self, form: Form, origin: str) -> Sequence[Way]:
        if form == "include":
            ways = [Way("file", written, folder) for folder in self.snippet_folders for written in ("", "./")]
            return [*ways, Way("file"), Way("file", "", self.source)] if "include-markdown" in self.plugins else ways
        if form == "html":
            return self.route_ways()
        return [Way("file"), Way("file", "/", self.source), *self.route_ways()]

    def menu_entries(self, path: str, text: str) -> Iterator[MenuEntry]:
        ways = [Way("file", None, self.source), Way("file", "/", self.source)]
        with suppress(ValueError):
            settings = yaml_values(text)
            redirects = map_at(_by_name(value_at(settings, "plugins")), "redirects", "redirect_maps")
            for _, name in strings_in([value_at(settings, "nav"), redirects]):
                if is_note(name.partition("#")[0]) and "*" not in name:
                    yield MenuEntry(str(name), name.start, name.end, ways)

    def may_build(self, way: Way, address: str) -> bool:
        inner = address.removeprefix(self.source) if way.kind == "file" else address
        is_source_file = way.kind == "file" and (is_note(inner) or "." in posixpath.basename(inner))
        for blog in self.blogs:  # Archives and categories are made, and a post's route has its date.
            if inner.startswith(blog) and not (
                inner.startswith(f"{blog}posts/") or (way.kind == "route" and "." in inner)
            ):
                return way.kind == "route" or is_source_file
        inside = self.source.removeprefix(self.home)
        stem, suffix = posixpath.splitext(inner)
        return (
            any(without_suffix(old) == without_suffix(inner).rstrip("/") for old in self.redirected)
            or any(self.files.has(f"{inside}{stem}.{language}{suffix}") for language in self.languages)
            or (any(name in self.plugins for name in _MAKE_PAGES) and not self.files.has(inside + inner.split("/")[0]))
            or inner.startswith(_THEME_FILES)
            or ("rss" in self.plugins and inner.startswith("feed_"))
            or super().may_build(way, address)
        )

    def may_define(self, label: str) -> bool:
        has_references = "autorefs" in self.plugins or "mkdocstrings" in self.plugins
        return has_references and (" " not in label or self.has_inventories)

    def may_anchor(self, fragment: str, text: str) -> bool:
        prose = "".join(_FENCE.split(text)[::2])
        # A hook mostly fills in a table or the like, unless the page has no sections of its own.
        has_macros = "macros" in self.plugins or (self.runs_hooks and "\n##" not in prose)
        is_made = any(has_macros or line.startswith(":") for line in _MADE_SECTION.findall(prose))
        return is_made or fragment.startswith(tuple(_DOCUMENTED_OBJECT.findall(text)))


def _by_name(value: object) -> dict[str, dict[str, Any]]:
    """Plugins or extensions with their options. They are given as a map, or as a list of names and maps."""
    named: dict[str, dict[str, Any]] = {}
    for item in value if isinstance(value, list) else [value]:
        members: dict[Any, Any] = item if isinstance(item, dict) else {str(item): None}
        for name in members:
            short = str(name).removeprefix("markdown.extensions.").removeprefix("material/")
            named[short] = members[name] if isinstance(members[name], dict) else {}
    return named


def _merged(parent: dict[str, Any], own: dict[str, Any], depth: int = 3) -> dict[str, Any]:
    both = (key for key in own if depth and isinstance(parent.get(key), dict) and isinstance(own[key], dict))
    return parent | own | {key: _merged(parent[key], own[key], depth - 1) for key in both}


def _slug_function(options: dict[str, Any]) -> SlugFunction:
    """It is given as a tag that names a Python function."""
    separator = text_at(options, "separator") or "-"
    for tag, arguments in map_at(options, "slugify").items():
        if tag.endswith("slugify_unicode"):
            return SlugFunction("unicode", separator)
        if "pymdownx" in tag:
            case = text_at(arguments, "kwds", "case") or ("lower" if tag.endswith("uslugify") else "none")
            return SlugFunction(case.removesuffix("-ascii"), separator)
    return SlugFunction("ascii", separator)


def _unique(anchor: str, used: set[str]) -> str:
    while anchor in used or not anchor:
        numbered = _NUMBERED.fullmatch(anchor)
        anchor = f"{numbered[1]}_{int(numbered[2][:18]) + 1}" if numbered else f"{anchor}_1"
    used.add(anchor)
    return anchor


DIALECT = MkDocs
