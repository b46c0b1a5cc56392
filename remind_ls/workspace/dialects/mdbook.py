"""mdBook. Its navigation, `SUMMARY.md`, is an ordinary note."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import regex

from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.anchor_rules import AnchorRules
from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.syntax.markdown.marks import Place
from remind_ls.workspace.dialects.dialect import Form, FrontMatterEntries, Site, SiteFolder, html_page
from remind_ls.workspace.dialects.site_files import SiteFiles, base_of, map_at, text_at, value_at
from remind_ls.workspace.dialects.ways import Way

_NOT_IN_A_SLUG = regex.compile(r"[^\p{Alphabetic}\p{N}\s_-]")
_FILE = re.compile(r"\.(?:md|html|png|jpe?g|gif|svg|webp|pdf|txt|zip|rs|toml|css|js)$", re.IGNORECASE)


@dataclass(frozen=True)
class MdBookAnchors(AnchorRules):
    is_site = True

    def slug(self, text: str) -> str:
        return re.sub(r"\s", "-", _NOT_IN_A_SLUG.sub("", text.strip().lower()))

    def anchors(self, places: Sequence[Place]) -> dict[str, Place]:
        """Before version 0.5 dashes stayed as they were by default, and a book does not say which builds it."""
        anchors = super().anchors(places)
        older = AnchorRules.anchors(replace(self, smart_dashes=False), places)
        return anchors | {anchor: place for anchor, place in older.items() if anchor not in anchors}

    def is_built_in(self, fragment: str) -> bool:
        return fragment.startswith(("footnote-", "fr-"))


@dataclass(frozen=True)
class MdBook(Site):
    name = "mdbook"

    @classmethod
    def find(cls, files: SiteFiles) -> Self | None:
        settings = files.settings("book.toml")
        source = files.folder(value_at(settings, "book", "src"), "src")
        if source is None:
            return None
        html = map_at(settings, "output", "html")
        commands = (text_at(given, "command") for given in map_at(settings, "preprocessor").values())
        return cls(
            files.home,
            Flavour(is_site=True, tags="mdbook", attributes=True),
            MdBookAnchors(smart_dashes=html.get("smart-punctuation") is not False),
            pages=(SiteFolder(source),),
            base=base_of(text_at(html, "site-url")),
            runs_hooks=any(command and not command.startswith("mdbook-") for command in commands),
            files=files,
            old_routes=tuple(old.partition("#")[0] for old in map_at(html, "redirect")),
        )

    def route(self, pages: SiteFolder, inner: str, front: FrontMatterEntries) -> str | None:
        return pages.route + (html_page(inner, ("index", "README", "readme")) if is_note(inner) else inner)

    def ways(self, form: Form, origin: str) -> Sequence[Way]:
        if form == "include":
            return [Way("file")]
        return [Way("file"), Way("file", "/", self.source), *self.route_ways()]

    def may_build(self, way: Way, address: str) -> bool:
        is_made = address in ("", "index.html", "print.html", "toc.html")
        is_name = self.runs_hooks and not _FILE.search(address)  # For a preprocessor of its own to look up.
        return way.kind == "route" and (is_made or is_name)

    def may_define(self, label: str) -> bool:
        return self.runs_hooks

    def may_anchor(self, fragment: str, text: str) -> bool:
        return self.runs_hooks and "." in fragment  # No slug has a dot.

    def allows_empty_links(self, path: str) -> bool:
        return posixpath.basename(path) == "SUMMARY.md"  # A chapter that is not written yet.


DIALECT = MdBook
