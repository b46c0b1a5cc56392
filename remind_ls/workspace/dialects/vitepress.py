"""VitePress."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.anchor_rules import AnchorRules
from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.syntax.sites.script_literals import Written, javascript_values, objects_in
from remind_ls.workspace.dialects.dialect import (
    Form,
    FrontMatterEntries,
    MenuEntry,
    Site,
    SiteFolder,
    html_page,
    is_drawn_by_a_component,
)
from remind_ls.workspace.dialects.site_files import SiteFiles, base_of, map_at, text_at
from remind_ls.workspace.dialects.ways import Way

_FLAVOUR = Flavour(is_site=True, tags="vitepress", attributes=True)
_SCRIPTS = (".ts", ".mts", ".js", ".mjs")
_CONFIG_KEYS = {"title", "themeConfig", "srcDir", "locales", "rewrites", "cleanUrls", "description", "markdown"}
_EMOJI = re.compile(r"(?<!\w):[a-z0-9_+-]+:(?!\w)")
_SEPARATORS = re.compile(r"""[\s~`!@#$%^&*()\-_+=\[\]{}|\\;:"'“”‘’<>,.?/]+""")
_OWN_SLUGS = re.compile(r"\banchor:\s*+\{[^{}]*\bslugify")
_PARAMETER = re.compile(r":(\w+)(\*|\(\.\*\))?")


@dataclass(frozen=True)
class VitePressAnchors(AnchorRules):
    is_site = True

    def slug(self, text: str) -> str:
        letters = re.sub(r"[\u0300-\u036f\x00-\x1f]", "", unicodedata.normalize("NFKD", _EMOJI.sub("", text)))
        words = _SEPARATORS.sub("-", letters).strip("-").lower()
        return "_" + words if re.match("[0-9]", words) else words

    def is_built_in(self, fragment: str) -> bool:
        return fragment in ("app", "VPContent")


@dataclass(frozen=True)
class VitePress(Site):
    name = "vitepress"
    adds_base = True
    writes_html = False
    rewrites: tuple[tuple[str, str], ...] = ()
    has_unknown_rewrites: bool = False

    @classmethod
    def find(cls, files: SiteFiles) -> Self | None:
        scripts = [
            f"{folder}/{name}"
            for folder in (".vitepress", ".vitepress/config")
            for name in files.names_in(folder)
            if name.endswith(_SCRIPTS)
        ]
        mains = [name for name in scripts if posixpath.splitext(name)[0].endswith(("/config", "/index", "/shared"))]
        settings: dict[Any, Any] = {}
        for name in mains:
            for candidate in objects_in(javascript_values(files.text(name))):
                is_config = "themeConfig" in candidate or (_CONFIG_KEYS & {*candidate} and "items" not in candidate)
                if is_config or candidate.keys() == {"base"}:
                    settings = candidate | settings
        source = files.folder(settings.get("srcDir"))
        if source is None:
            return None
        rewrites = map_at(settings, "rewrites")
        return cls(
            files.home,
            _FLAVOUR,
            VitePressAnchors(are_guessed=any(_OWN_SLUGS.search(files.text(name)) for name in mains)),
            pages=(SiteFolder(source),),
            assets=(SiteFolder(source + "public/"),),
            base=base_of(text_at(settings, "base")),
            menus=files.paths(*scripts),
            files=files,
            rewrites=tuple(
                (old, str(new)) for old, new in rewrites.items() if isinstance(old, str) and isinstance(new, str)
            ),
            has_unknown_rewrites="rewrites" in settings and not isinstance(settings["rewrites"], dict),
        )

    def route(self, pages: SiteFolder, inner: str, front: FrontMatterEntries) -> str | None:
        if not is_note(inner):
            return None  # An image beside a page is bundled under another name.
        for old, new in self.rewrites:
            rewritten = _rewritten(inner, old, new)
            if rewritten:
                return pages.route + html_page(rewritten)
        return pages.route + html_page(inner)

    def ways(self, form: Form, origin: str) -> Sequence[Way]:
        if form == "include":
            return [Way("file", "@/", self.source), Way("file", "@", self.source), Way("file")]
        # A link to `a.md` is only given another suffix, so it must name the page as it is after rewriting.
        files = Way("file", reaches="attachments" if self.rewrites else "anything")
        return [files, files._replace(written="/", real=self.source), *self.route_ways()]

    def menu_entries(self, path: str, text: str) -> Iterator[MenuEntry]:
        bases: dict[int, str] = {}  # By the object's identity. A sidebar's items inherit its `base`.
        for item in objects_in(javascript_values(text)):
            base = text_at(item, "base") if "items" in item else ""
            base = base or bases.get(id(item), "")
            bases |= {id(inner): base for inner in objects_in(item.get("items"))}
            link = item.get("link")
            if isinstance(link, Written):
                written = "/" if link.startswith("/") else ""
                ways = [Way("route", written, base.lstrip("/")), Way("route", "./", base.lstrip("/"))]
                # The items of a function's result get a base that is not known here.
                yield MenuEntry(str(link), link.start, link.end, ways, is_certain=bool(written and "text" in item))

    def may_build(self, way: Way, address: str) -> bool:
        if way.kind != "route":
            return False
        folder = self.source.removeprefix(self.home) + posixpath.dirname(address)
        is_dynamic = any("[" in name for name in self.files.names_in(folder) + self.files.names_in(f"{folder}/.."))
        is_feed = address.endswith((".rss", ".xml", "llms.txt", "llms-full.txt"))
        return is_dynamic or is_feed or self.has_unknown_rewrites or super().may_build(way, address)

    def may_anchor(self, fragment: str, text: str) -> bool:
        return is_drawn_by_a_component(text)


def _rewritten(path: str, old: str, new: str) -> str | None:
    """A rule's `:name` stands for one segment, and `:name*` for the rest."""
    parts = _PARAMETER.split(old)
    names = parts[1::3]
    if len(names) > 4 or sum(map(bool, parts[2::3])) > 1:
        return None
    groups = ["(.*)" if is_rest else "([^/]+)" for is_rest in parts[2::3]]
    found = re.fullmatch(
        "".join(re.escape(text) + group for text, group in zip(parts[::3], [*groups, ""], strict=True)), path
    )
    if found is None:
        return None
    values = dict(zip(names, found.groups(), strict=True))
    return _PARAMETER.sub(lambda parameter: values.get(parameter[1], ""), new)


DIALECT = VitePress
