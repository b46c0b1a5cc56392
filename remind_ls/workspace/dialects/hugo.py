"""Hugo, with Goldmark."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from remind_ls.syntax.file_formats import is_note, without_suffix
from remind_ls.syntax.markdown.anchor_rules import AnchorRules
from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.names import is_in_words
from remind_ls.workspace.dialects.dialect import (
    Form,
    FrontMatterEntries,
    MenuEntry,
    Site,
    SiteFolder,
    as_folder,
    innermost,
    names_in,
    text_in,
)
from remind_ls.workspace.dialects.markers import MARKERS
from remind_ls.workspace.dialects.site_files import SiteFiles, base_of, map_at, maps_at, text_at, texts_at, value_at
from remind_ls.workspace.dialects.ways import Way

_FLAVOUR = Flavour(is_site=True, tags="shortcodes", attributes=True, definition_lists=True)
_PAGE_ENDINGS = ("", ".md", "/index.md", "/_index.md")
_LINK_HOOKS = ("layouts/_markup/render-link.html", "layouts/_default/_markup/render-link.html")
_CONFIG_FOLDER = "config/_default"
_MENU_ENTRY = re.compile(r"""\b(?:pageRef|url)"?\s*[=:]\s*(["']?)(/[^\s"']*)\1""", re.IGNORECASE)
_SHORTCODE_ON_ITS_OWN = re.compile(r"^\{\{[<%]\s*+(?!include\b)([\w-]++)", re.MULTILINE)
_ID_ARGUMENT = re.compile(r"""\{\{[<%][^{}]{0,500}?\s(?:id|anchor)=["`]?([^\s"`>%]+)""")
_IMAGE = re.compile(r"!(?=\[)")
_SHORTCODE_TEMPLATES = ("layouts/_shortcodes/{}.html", "layouts/shortcodes/{}.html", "layouts/_shortcodes/{}.md")
_MAKES_ANCHORS = re.compile(r"""\sid=["']?\{\{|^\s*#{2,6} |printf "#{2,6} """, re.MULTILINE)
_DATE = re.compile(r"(\d{4})-(\d\d)-(\d\d)")


@dataclass(frozen=True)
class HugoAnchors(AnchorRules):
    is_site = True
    drops_footnotes = True
    style: str = "github"
    terms: bool = False

    def slug(self, text: str) -> str:
        text = "".join(letter.lower() for letter in text.strip())  # So a last sigma stays as any other.
        if self.style == "blackfriday":
            return re.sub(r"[\W_]+", "-", text).strip("-")
        if self.style == "github-ascii":
            text = unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode()
        kept = (letter for letter in text if letter.isalpha() or letter.isdecimal() or letter in "_- ")
        return "".join(kept).replace(" ", "-") or "heading"

    def text_of(self, place: Place) -> str:
        """An image's description counts, as a link's text does."""
        return super().text_of(place._replace(written=_IMAGE.sub("", place.written)))

    def has_slug(self, place: Place) -> bool:
        return place.kind == "heading" or (self.terms and place.kind == "term")

    def is_built_in(self, fragment: str) -> bool:
        return re.fullmatch(r"fn(?:ref\d*)?:\d+|TableOfContents", fragment) is not None


@dataclass(frozen=True)
class Hugo(Site):
    name = "hugo"
    ignores_case = True
    resolves_links: bool = False
    """A hook looks up the page that a Markdown link names, as `relref` does. A theme may have one."""
    languages: tuple[tuple[str, str], ...] = ()
    """Each with its route. A page in one is named like `about.fr.md`."""
    permalinks: tuple[tuple[str, str], ...] = ()
    taxonomies: tuple[str, ...] = ()
    ugly_sections: tuple[str, ...] = ()
    """Those whose pages end in `.html`. '*' stands for all."""
    themes: tuple[str, ...] = ()
    outputs: tuple[str, ...] = ()
    """The names, without a suffix, of the files that its output formats make."""
    mounted_files: tuple[str, ...] = ()
    """Where single files from elsewhere are put."""
    keeps_case: bool = False
    has_unseen_files: bool = False
    """It imports modules, or its theme is not checked out."""

    @classmethod
    def find(cls, files: SiteFiles) -> Self | None:
        config = files.first(*(name for name in MARKERS["hugo"] if "." in name))
        has_layout = files.first("archetypes", "layouts", "themes", _CONFIG_FOLDER) and files.has("content")
        is_named = any(name.startswith("hugo.") for name in (config, *files.names_in(_CONFIG_FOLDER)))
        if not (files.is_chosen or is_named or has_layout):
            return None  # Many programs have a `config.toml`.
        if files.first("theme.toml", "../../themes/" + posixpath.basename(files.home[:-1])) and not files.has(
            "content"
        ):
            return None  # A theme has settings too.
        settings = _settings(files, config)
        if value_at(settings, "base_url") and not files.is_chosen:
            return None  # That is Zola's.
        default = text_at(settings, "defaultContentLanguage") or "en"
        has_folder = value_at(settings, "defaultContentLanguageInSubdir") is True
        languages = {
            code: "" if code == default and not has_folder else f"{code}/"
            for code in (default, *map(str, map_at(settings, "languages")))
        }
        pages, assets = _mounts(files, settings, languages, default)
        if not pages:
            return None
        themes = texts_at(settings, "theme")
        imports = bool(maps_at(settings, "module", "imports"))
        hooks = map_at(settings, "markup", "goldmark", "renderHooks", "link")
        uses_embedded = value_at(hooks, "enableDefault") is True or text_at(hooks, "useEmbedded") in (
            "always",
            "fallback",
        )
        parser = map_at(settings, "markup", "goldmark", "parser")
        typographer = value_at(settings, "markup", "goldmark", "extensions", "typographer")
        has_dashes = typographer is not False and value_at(typographer, "disable") is not True
        ugly = value_at(settings, "uglyURLs")
        formats = map_at(settings, "outputFormats").values()
        patterns = map_at(settings, "permalinks") | map_at(settings, "permalinks", "page")
        return cls(
            files.home,
            _FLAVOUR,
            HugoAnchors(
                smart_dashes=has_dashes and text_at(typographer, "enDash") != "--",
                style=text_at(parser, "autoIDType") or text_at(parser, "autoHeadingIDType") or "github",
                terms=value_at(parser, "autoDefinitionTermID") is True,
            ),
            pages=pages,
            assets=assets,
            base=base_of(text_at(settings, "baseURL")),
            menus=files.paths(config, *(f"{_CONFIG_FOLDER}/{name}" for name in files.names_in(_CONFIG_FOLDER))),
            files=files,
            resolves_links=bool(uses_embedded or themes or imports or len(languages) > 1 or files.first(*_LINK_HOOKS)),
            languages=tuple(languages.items()),
            permalinks=tuple((key.strip("/"), str(value)) for key, value in patterns.items() if isinstance(value, str)),
            taxonomies=tuple(map(str, map_at(settings, "taxonomies").values())) or ("tags", "categories"),
            ugly_sections=("*",) if ugly is True else tuple(name for name, is_on in map_at(ugly).items() if is_on),
            themes=tuple(themes),
            outputs=("index", "llms", *filter(None, (text_at(given, "baseName") for given in formats))),
            mounted_files=tuple(
                text_at(mount, "target")
                for mount in maps_at(settings, "module", "mounts")
                if files.is_file(text_at(mount, "source"))
            ),
            keeps_case=value_at(settings, "disablePathToLower") is True,
            has_unseen_files=imports or any(not files.names_in(f"themes/{theme}") for theme in themes),
        )

    def route(self, pages: SiteFolder, inner: str, front: FrontMatterEntries) -> str | None:
        folder, name = posixpath.split(inner)
        if not is_note(inner) and not inner.endswith(".html"):
            return pages.route + as_folder(self._urlized(folder)) + name
        stem = posixpath.splitext(name)[0]
        prefix = pages.route
        for code, route in self.languages:
            if stem.endswith(f".{code}"):
                stem, prefix = stem.removesuffix(f".{code}"), route
        url = text_in(front, "url")
        if url:
            url = url if url.startswith("/") else prefix + url
            return url if posixpath.splitext(url)[1] else as_folder(url)
        if stem == "_index":
            return prefix + as_folder(self._urlized(folder))
        if stem == "index":
            folder, stem = posixpath.split(folder)
        pattern = dict(self.permalinks).get(folder.partition("/")[0])
        path = _expanded(pattern, folder, stem, front) if pattern else f"{folder}/{text_in(front, 'slug') or stem}"
        if path is None:
            return None
        route = self._urlized(path).strip("/")
        is_ugly = bool({"*", folder.partition("/")[0]} & {*self.ugly_sections})
        return prefix + (f"{route}.html" if is_ugly and route else as_folder(route))

    def redirects(self, front: FrontMatterEntries) -> Sequence[str]:
        return [alias if alias.endswith(".html") else alias.rstrip("/") + "/" for alias in names_in(front, "aliases")]

    def ways(self, form: Form, origin: str) -> Sequence[Way]:
        own = innermost(self.pages, origin)
        content = own.folder if own else self.source
        codes = [code for code, _ in self.languages]
        language = next((code for code in codes if without_suffix(origin).endswith(f".{code}")), codes[0])
        # A page's name means its translation into the language of the link's own page.
        endings = (*(ending.replace(".md", f".{language}.md") for ending in _PAGE_ENDINGS[1:]), *_PAGE_ENDINGS)
        endings = endings if len(codes) > 1 else _PAGE_ENDINGS
        to_pages = [Way("file", endings=endings), *(Way("file", start, content, endings) for start in ("/", ""))]
        if form == "include":
            return [*to_pages, Way("file", "/", self.home), Way("file", "", self.home)]
        if form == "page":
            return [*to_pages, Way("file name", "")]
        if self.resolves_links and form != "html":
            return [*self.route_ways(), *to_pages, Way("route", "/"), Way("file", "/", self.home + "assets/")]
        is_bundle = posixpath.basename(origin).startswith(("index.", "_index."))
        return [*self.route_ways(), Way("file", reaches="attachments")] if is_bundle else self.route_ways()

    def menu_entries(self, path: str, text: str) -> Iterator[MenuEntry]:
        ways = [Way("route", "/"), Way("file", "/", self.source, _PAGE_ENDINGS)]
        for found in _MENU_ENTRY.finditer(text):
            yield MenuEntry(found[2], found.start(1), found.end(), ways, is_certain=False)

    def is_inside(self, address: str) -> bool:
        section = self.source.removeprefix(self.home) + address.split("/")[1]
        return super().is_inside(address) or (self.resolves_links and self.files.has(section))

    def may_build(self, way: Way, address: str) -> bool:
        wanted = without_suffix(address).strip("/").lower()
        if any(
            f"/{wanted}".endswith("/" + without_suffix(path).partition("/")[2].lower()) for path in self.mounted_files
        ):
            return True
        if way.kind == "file":  # A page in another language, or a section without an index.
            name = address.removeprefix(self.home).removesuffix(".md")
            return any(self.files.has(f"{name}.{code}.md") for code, _ in self.languages)
        for _, route in self.languages:
            address = address.removeprefix(route)
        first, _, rest = address.partition("/")
        stem, suffix = posixpath.splitext(posixpath.basename(address))
        section = self.source.removeprefix(self.home) + first
        return (
            first in ("", *self.taxonomies)
            or (not rest and self.files.has(section))
            or self.files.has(f"{section}/_content.gotmpl")
            or re.search(r"page/\d+/?$", address) is not None
            or (stem in self.outputs and suffix in (".xml", ".json", ".txt"))
            or (self.has_unseen_files and address.endswith((".css", ".js", ".ico")))
            or super().may_build(way, address)
        )

    def may_anchor(self, fragment: str, text: str) -> bool:
        """A shortcode may make headings. Where its template is not here, a page that has none of its own tells so."""
        if fragment.endswith(tuple(_ID_ARGUMENT.findall(text))):
            return True
        homes = ("", *(f"themes/{theme}/" for theme in self.themes))
        for name in set(_SHORTCODE_ON_ITS_OWN.findall(text)):
            places = (home + place.format(name) for home in homes for place in _SHORTCODE_TEMPLATES)
            template = self.files.text(self.files.first(*places))
            if _MAKES_ANCHORS.search(template) if template else "\n##" not in text:
                return True
        return False

    def _urlized(self, path: str) -> str:
        path = "".join(letter for letter in re.sub(r"\s+", "-", path) if is_in_words(letter) or letter in "./\\#+~@%-")
        return path if self.keeps_case else path.lower()


def _settings(files: SiteFiles, config: str) -> dict[str, Any]:
    """Those of the one file, and those of `config/_default`, where a file is named for its key and its language."""
    settings = files.settings(config)
    for name in files.names_in(_CONFIG_FOLDER):
        key, suffix = posixpath.splitext(name)
        if suffix in (".toml", ".yaml", ".yml", ".json"):
            values = files.settings(f"{_CONFIG_FOLDER}/{name}")
            key, _, language = key.partition(".")
            if key == "languages" and language:
                values = map_at(settings, key) | {language: values}
            if key in ("hugo", "config") and not language:
                settings |= values
            elif key == "languages" or not language:
                settings[key] = map_at(settings, key) | values
    return settings


def _mounts(
    files: SiteFiles, settings: dict[str, Any], languages: dict[str, str], default: str
) -> tuple[tuple[SiteFolder, ...], tuple[SiteFolder, ...]]:
    """The folders of pages, and those of assets."""
    content, static = [], []
    for mount in maps_at(settings, "module", "mounts"):
        if files.is_file(text_at(mount, "source")):
            continue
        component, _, inner = text_at(mount, "target").partition("/")
        codes = texts_at(mount, "lang") + texts_at(mount, "sites", "matrix", "languages")
        if component == "content":
            content.append((text_at(mount, "source"), languages.get([*codes, default][0], "") + as_folder(inner)))
        elif component == "static":
            static.append((text_at(mount, "source"), as_folder(inner)))
    for code, route in languages.items():
        usual = (text_at(settings, "contentDir") or "content") if code == default and not content else ""
        name = text_at(settings, "languages", code, "contentDir") or usual
        content += [(name, route)] if name else []
    static = static or [(name, "") for name in texts_at(settings, "staticDir") or ["static"]]
    static += [(f"themes/{theme}/static", "") for theme in texts_at(settings, "theme")]

    def in_workspace(places: list[tuple[str, str]]) -> tuple[SiteFolder, ...]:
        return tuple(SiteFolder(folder, route) for name, route in places if (folder := files.folder(name)) is not None)

    return in_workspace(content), in_workspace(static)


def _expanded(pattern: str, folder: str, stem: str, front: FrontMatterEntries) -> str | None:
    """A pattern of `permalinks` for one page. None if it has a token that is not known here."""
    slug = text_in(front, "slug")
    title = text_in(front, "title")
    values = {"section": folder.partition("/")[0], "sections": folder, "title": title, "slug": slug or title}
    values |= {"filename": stem, "contentbasename": stem, "slugorfilename": slug or stem}
    values["slugorcontentbasename"] = slug or stem
    date = _DATE.match(text_in(front, "date"))
    if date:
        values |= {"year": date[1], "month": date[2], "day": date[3]}
    if not values.keys() >= set(re.findall(r":(\w+\[?)", pattern)):
        return None
    return re.sub(r":(\w+)", lambda token: values[token[1]], pattern)


DIALECT = Hugo
