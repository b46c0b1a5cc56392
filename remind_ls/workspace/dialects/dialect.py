"""What the resolver, the diagnostics, completion and rename ask about a folder of notes, and the plain answers."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple, Self

from remind_ls.syntax.file_formats import is_note, without_suffix
from remind_ls.syntax.markdown.anchor_rules import AnchorRules
from remind_ls.syntax.markdown.flavour import MDX, PLAIN, Flavour
from remind_ls.syntax.markdown.front_matter import Entry, read_entries
from remind_ls.syntax.markdown.marks import LinkForm
from remind_ls.syntax.markdown.note import Note
from remind_ls.workspace.dialects.hosts import redirected_by_host
from remind_ls.workspace.dialects.site_files import SiteFiles
from remind_ls.workspace.dialects.ways import Way

Form = LinkForm | Literal["wiki"]
FrontMatterEntries = Mapping[str, Entry]
_OWN_COMPONENT = re.compile(
    r"""(?:\bfrom |\bimport\()['"](?:\.\.?|@site)/(?:[^'"\n]*/)?[\w-]++(?:\.vue|\.[jt]sx?)?['"]"""
)


@dataclass(frozen=True)
class Dialect:
    """Notes as GitHub and Obsidian read them. Here a folder is '' for the root, or else ends in a slash.

    Its `repr` is part of the compile key, so a change to any field has the notes compiled again.
    """

    name: ClassVar[str] = "plain"
    home: str = ""
    """The folder with its settings."""
    flavour: Flavour = PLAIN
    anchors: AnchorRules = field(default_factory=AnchorRules)

    @classmethod
    def find(cls, files: SiteFiles) -> Self | None:
        """The dialect of a folder that holds its marker. None if that file belongs to another tool."""
        return cls(files.home)

    def folders(self) -> Sequence[str]:
        """Those that it governs, with all that is in them."""
        return [self.home]

    def flavour_of(self, path: str) -> Flavour:
        return MDX if path.lower().endswith(".mdx") else self.flavour

    def names(self, path: str, note: Note | None) -> Iterator[tuple[str, str]]:
        """The kind and text of each name that it gives a file, besides those that every file has."""
        if note and note.front_matter.id:  # As obsidian.nvim and Dendron write it.
            yield "note id", note.front_matter.id

    def ways(self, form: Form, origin: str) -> Sequence[Way]:
        """How a link in the note at `origin` may name a file, the likeliest first."""
        return ()

    def moved(self, move: Callable[[str], str]) -> Self:
        """As it would be if its folders were where `move` says."""
        return replace(self, home=move(self.home))


class SiteFolder(NamedTuple):
    folder: str
    route: str = ""
    """Where on the site its files appear."""


class MenuEntry(NamedTuple):
    """A page that a file other than a note names."""

    name: str
    start: int
    end: int
    """Its offsets in the file's text, with its quotes."""
    ways: Sequence[Way]
    is_certain: bool = True
    """False if it may be no link at all, so that it is mended but never reported."""


@dataclass(frozen=True)
class Site(Dialect):
    """The source of a site. A route is a page's address from the site's root, such as `guide/` or `guide/a.html`."""

    adds_base: ClassVar[bool] = False
    """The generator puts the base before each link that starts with a slash."""
    ignores_case: ClassVar[bool] = False
    has_labels: ClassVar[bool] = False
    """An id is a name on the whole site, so `#id` leads to it from any page."""
    shows_folders: ClassVar[bool] = False
    """A link to a folder without an index may still be meant for a reader on GitHub."""
    writes_html: ClassVar[bool] = True
    """Links to a page whose route ends in `.html` are written with that."""

    pages: tuple[SiteFolder, ...] = ()
    assets: tuple[SiteFolder, ...] = ()
    base: str = "/"
    """Where the site lies on its host."""
    menus: tuple[str, ...] = ()
    """The files, other than notes, that name pages."""
    appended: tuple[str, ...] = ()
    """The files that are added to every page."""
    old_routes: tuple[str, ...] = ()
    """Those that its settings redirect."""
    runs_hooks: bool = False
    """Code of its own rewrites the pages, and may make anchors, labels and links of their comments."""
    has_outside_labels: bool = False
    """A label may be one of another project's."""
    files: SiteFiles = field(kw_only=True, repr=False, compare=False)

    def folders(self) -> Sequence[str]:
        return [place.folder for place in (*self.pages, *self.assets)]

    @property
    def source(self) -> str:
        """Its first folder of pages."""
        return self.pages[0].folder

    def flavour_of(self, path: str) -> Flavour:
        return self.flavour

    def names(self, path: str, note: Note | None) -> Iterator[tuple[str, str]]:
        assets = innermost(self.assets, path)
        pages = innermost(self.pages, path)
        if assets:
            yield "route", f"/{assets.route}{path.removeprefix(assets.folder)}"
        elif pages:
            front = entries_of(note)
            route = self.route(pages, path.removeprefix(pages.folder), front)
            if route is not None:
                yield "route", "/" + route.lstrip("/")
                for other in self.redirects(front):
                    address = posixpath.join("/", posixpath.dirname(route.rstrip("/")), other)
                    yield "redirect", re.sub(r"/index\.html$", "/", address)

    def route(self, pages: SiteFolder, inner: str, front: FrontMatterEntries) -> str | None:
        """That of the file at the path `inner` of a folder of pages. None if it has none, or only a build knows it."""
        return pages.route + (html_page(inner) if is_note(inner) else inner)

    def redirects(self, front: FrontMatterEntries) -> Sequence[str]:
        """Other routes that lead to a page."""
        return ()

    def route_ways(self) -> list[Way]:
        """Those of a link that a browser follows as it is written."""
        ways = [Way("route"), Way("route", self.base)]
        return [*ways, Way("route", "/")] if self.adds_base and self.base != "/" else ways

    def menu_entries(self, path: str, text: str) -> Iterator[MenuEntry]:
        return iter(())

    def is_inside(self, address: str) -> bool:
        """Whether a link that starts with a slash leads into the site, and not to something else on its host."""
        return self.adds_base or f"{address}/".startswith(self.base)

    def may_build(self, way: Way, address: str) -> bool:
        """Whether a build may make something at an address where the source has nothing."""
        return way.kind == "route" and address in ("sitemap.xml", "robots.txt", "404.html")

    def is_redirected(self, route: str) -> bool:
        """Whether its settings or its host's lead on from a route that no page has."""
        return route.strip("/").removesuffix(".html") in self._old_routes

    @cached_property
    def _old_routes(self) -> set[str]:
        on_host = (old.removeprefix(self.base) for old in redirected_by_host(self.files, self.folders()))
        return {old.strip("/").removesuffix(".html") for old in (*self.old_routes, *on_host) if old}

    def may_define(self, label: str) -> bool:
        """Whether a build may supply a `[label]` that its page does not define."""
        return False

    def may_anchor(self, fragment: str, text: str) -> bool:
        """Whether a build may make this anchor on the page with this text."""
        return False

    def allows_empty_links(self, path: str) -> bool:
        return False

    def moved(self, move: Callable[[str], str]) -> Self:
        def all_moved(places: Sequence[SiteFolder]) -> tuple[SiteFolder, ...]:
            return tuple(SiteFolder(move(folder), route) for folder, route in places)

        return replace(self, home=move(self.home), pages=all_moved(self.pages), assets=all_moved(self.assets))


def is_drawn_by_a_component(text: str) -> bool:
    """Whether a page has no sections, and imports a component of the site's own that may make them."""
    return "\n##" not in text and _OWN_COMPONENT.search(text) is not None


def innermost(places: Sequence[SiteFolder], path: str) -> SiteFolder | None:
    holding = (place for place in places if path.startswith(place.folder))
    return max(holding, key=lambda place: len(place.folder), default=None)


def entries_of(note: Note | None) -> FrontMatterEntries:
    if note is None or not note.blocks or not note.blocks[0].front_matter:
        return {}
    return {entry.key.lower(): entry for entry in read_entries(note.blocks[0].text)}


def text_in(front: FrontMatterEntries, key: str) -> str:
    return front[key].text() if key in front else ""


def names_in(front: FrontMatterEntries, key: str) -> list[str]:
    return front[key].names(r"\s+") if key in front else []


def html_page(inner: str, index_names: Sequence[str] = ("index",)) -> str:
    """The route of a note where each becomes an HTML file of its name."""
    folder, stem = posixpath.split(without_suffix(inner))
    return as_folder(folder) if stem in index_names else without_suffix(inner) + ".html"


def as_folder(path: str) -> str:
    """With a final slash and no first one, or empty."""
    inner = path.strip("/")
    return inner + "/" if inner else ""
