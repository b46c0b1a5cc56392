"""Sphinx, with MyST-Parser."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.anchor_rules import AnchorRules
from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.syntax.markdown.marks import Piece, Place
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.sites import myst
from remind_ls.syntax.sites.script_literals import python_values
from remind_ls.workspace.dialects.dialect import Form, FrontMatterEntries, MenuEntry, Site, SiteFolder, html_page
from remind_ls.workspace.dialects.site_files import SiteFiles, texts_at
from remind_ls.workspace.dialects.ways import Way

_FLAVOUR = Flavour(is_site=True, attributes=True, definition_lists=True, myst=True)
_DOCUMENTS = (".md", ".rst", ".ipynb")
_TOCTREE = re.compile(r"^( *)\.\. toctree::.*\n((?:(?:\1 +.*|[ \t\r]*)\n)*+(?:\1 +.*)?)", re.MULTILINE)
_ENTRY = re.compile(r"^ +([^\s:].*?)\s*$", re.MULTILINE)
_OBJECT = re.compile(r"[A-Za-z_]\w*(?:(?:\.|::)[A-Za-z_]\w*)+")
_CLASS = re.compile(r"[A-Z]++[a-z][A-Za-z0-9]*+")
_OWN_PAGES = ("genindex", "modindex", "py-modindex", "search")


@dataclass(frozen=True)
class MystAnchors(AnchorRules):
    is_site = True
    depth: int = 6
    """Headings down to this level get a slug like GitHub's. Each has the id that Docutils gives its section."""

    def slug(self, text: str) -> str:
        return re.sub(r"[^\w\- ]", "", text.strip().lower()).replace(" ", "-")

    def has_slug(self, place: Place) -> bool:
        return place.kind == "heading" and place.level <= self.depth

    def anchors(self, places: Sequence[Place]) -> dict[str, Place]:
        taken = super().anchors([place for place in places if place.kind == "heading"])
        for place in places:
            if place.kind == "heading":
                taken.setdefault(_docutils_id(self.text_of(place)), place)
            elif place.kind in ("id", "term"):
                taken.setdefault(place.name.lower(), place)
                taken.setdefault(_docutils_id(place.name), place)
        taken.pop("", None)
        return taken

    def spellings(self, fragment: str) -> Iterable[str]:
        return [fragment, fragment.lower()]

    def is_built_in(self, fragment: str) -> bool:
        return re.fullmatch(r"id\d+|(?:module|term|equation)-.*", fragment) is not None


@dataclass(frozen=True)
class Sphinx(Site):
    name = "sphinx"
    has_labels = True
    extensions: tuple[str, ...] = ()
    documents_code: bool = False

    @classmethod
    def find(cls, files: SiteFiles) -> Self | None:
        text = files.text("conf.py")
        # A site in reStructuredText alone leaves its Markdown files, such as a README, to GitHub.
        has_index = files.has("index.md") or (not text.strip() and files.has("index.rst"))
        if not (files.is_chosen or "myst" in text or has_index):
            return None
        settings = python_values(text)
        depth = settings.get("myst_heading_anchors", 0 if settings else 6)
        extras = (files.folder(name) for name in texts_at(settings, "html_extra_path"))
        return cls(
            files.home,
            _FLAVOUR,
            MystAnchors(are_guessed="myst_heading_slug_func" in settings, depth=depth if isinstance(depth, int) else 6),
            pages=(SiteFolder(files.home),),
            assets=tuple(SiteFolder(folder) for folder in extras if folder),
            menus=tuple(
                path for path, rst in files.texts(files.home, ".rst").items() if "toctree::" in rst or ":doc:" in rst
            ),
            has_outside_labels="intersphinx_mapping" in settings,
            files=files,
            documents_code=re.search("autodoc|autoapi", text) is not None,
            extensions=tuple(name.rpartition(".")[2] for name in texts_at(settings, "extensions")),
        )

    def names(self, path: str, note: Note | None) -> Iterator[tuple[str, str]]:
        yield from super().names(path, note)
        kinds = ("id", "term", "heading") if "autosectionlabel" in self.extensions else ("id", "term")
        for place in note.outline.places if note else ():
            if place.kind in kinds:
                yield "label", place.name.lower()

    def route(self, pages: SiteFolder, inner: str, front: FrontMatterEntries) -> str | None:
        stem, suffix = posixpath.splitext(inner)
        return pages.route + (html_page(stem + ".md") if suffix in _DOCUMENTS else inner)

    def ways(self, form: Form, origin: str) -> Sequence[Way]:
        if form == "label":
            return [Way("label", "")]
        if form == "html":
            return [Way("file"), *self.route_ways()]
        files = [Way("file", endings=("", *_DOCUMENTS)), Way("file", "/", self.source, ("", *_DOCUMENTS))]
        return files if form else [*files, Way("label", ""), Way("route")]

    def menu_entries(self, path: str, text: str) -> Iterator[MenuEntry]:
        relative, rooted = self.ways("page", path)
        ways = [relative._replace(real=posixpath.join(posixpath.dirname(path), "")), rooted]
        for toctree in _TOCTREE.finditer(text):
            for line in _ENTRY.finditer(text, *toctree.span(2)):
                entry = myst.without_title(Piece(line[1], line.start(1)))
                if myst.names_a_page(entry.text):
                    yield MenuEntry(entry.text, entry.start, entry.end, ways)
        for role in myst.RST_DOC.finditer(text):
            entry = myst.without_title(Piece(role[1], role.start(1)))
            yield MenuEntry(entry.text, entry.start, entry.end, ways, is_certain=False)

    def may_build(self, way: Way, address: str) -> bool:
        if way.kind != "label":
            return posixpath.basename(address).removesuffix(".html") in _OWN_PAGES or "/_autosummary/" in f"/{address}"
        is_object = _OBJECT.fullmatch(address) and not is_note(address) and not address.endswith((".rst", ".html"))
        if is_object and not re.search(r"\.(?:png|jpe?g|gif|svg|pdf|txt|zip|py|ipynb)$", address):
            return True  # Of an API.
        if self.documents_code and _CLASS.fullmatch(address):
            return True
        texts = self.files.texts(self.source, ".rst").values()
        in_rst = any(label.lower() == address.lower() for text in texts for label in myst.RST_LABEL.findall(text))
        return in_rst or address in _OWN_PAGES or ":" in address

    def may_anchor(self, fragment: str, text: str) -> bool:
        return self.may_build(Way("label"), fragment)


def _docutils_id(text: str) -> str:
    ascii_text = unicodedata.normalize("NFKD", text.lower()).encode("ascii", "ignore").decode()
    return re.sub(r"[^a-z0-9]+", "-", ascii_text).lstrip("-0123456789").rstrip("-")


DIALECT = Sphinx
