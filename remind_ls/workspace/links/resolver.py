"""Where a link leads. The same rules serve the stored index and the open buffers laid over it."""

import posixpath
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple
from urllib.parse import unquote

from remind_ls.store.nodes.files import Name
from remind_ls.store.store import Store
from remind_ls.syntax.file_formats import BUILT_SUFFIX, NOTE_SUFFIX, NOTE_SUFFIXES, is_note, is_page, without_suffix
from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.marks import Place
from remind_ls.syntax.markdown.outline import Outline, lines_named
from remind_ls.syntax.names import fold, name_key
from remind_ls.workspace.compile.names import FOLDER_NOTES
from remind_ls.workspace.dialects.dialect import Dialect, Form, Site, as_folder
from remind_ls.workspace.dialects.finder import Dialects
from remind_ls.workspace.dialects.ways import Way, is_explicit, spellings_of

MatchRule = Literal[
    "own",
    "path",
    "name",
    "note id",
    "alias",
    "title",
    "slug",
    "folder",
    "route",
    "redirect",
    "label",
    "heading",
    "id",
    "unindexed",
]
"""How a link's target was found."""
_OTHER_NAMES: tuple[MatchRule, ...] = ("alias", "note id", "title", "slug", "folder")
_TOP = Place("top", 0)


class Target(NamedTuple):
    path: str
    place: Place | None
    """None if the file is there but the heading or block is not."""
    rule: MatchRule
    """`path` if the link spells out where the file is, `name` if that had to be searched for."""
    rivals: tuple[str, ...] = ()
    """Other files that fit the name as well."""
    way: Way | None = None
    """Which of its dialect's ways the link took, if it took one."""


class Catalog:
    """What the resolver and the diagnostics need to know of other files, as the store has it."""

    def __init__(self, store: Store, dialects: Dialects) -> None:
        self.store = store
        self.dialects = dialects

    def named(self, key: str, kinds: Sequence[str]) -> list[tuple[str, str, str]]:
        """The kind, the name and the file's path of each name of these kinds with this `name_key`."""
        return self.store.files.named(key, kinds)

    def all_named(self, kinds: Sequence[str]) -> list[tuple[str, str, str]]:
        return self.store.files.all_named(kinds)

    def names(self, path: str) -> set[Name]:
        file = self.store.files.get(path)
        return self.store.files.names(file.id) if file else set()

    def outline(self, path: str) -> Outline:
        return self.store.files.outline(path) or Outline(_TOP)

    def locate(self, node_id: str) -> tuple[str, int] | None:
        node = self.store.nodes.get(node_id)
        return (node.path, node.line) if node and node.removed_at is None else None

    def includers(self, path: str) -> list[str]:
        """The notes that include a file."""
        file = self.store.files.get(path)
        return self.store.relations.includers(file.id) if file else []

    def latest_links(self, limit: int) -> list[tuple[str, str, str, str]]:
        """The style, name, note and target of the latest links from one note to another file."""
        return self.store.relations.examples(limit)

    def links_version(self) -> object:
        """Changes whenever `latest_links` may."""
        return self.store.history.head_id()


class Lookups:
    """What a resolver has looked up. It must not outlive a change to the catalog."""

    def __init__(self) -> None:
        self.named: dict[tuple[str, tuple[str, ...]], list[tuple[str, str, str]]] = {}
        self.names: dict[str, set[Name]] = {}
        self.files: dict[str, list[tuple[str, str]]] = {}
        self.ways: dict[tuple[Form, str], list[Way]] = {}
        self.outlines: dict[str, Outline] = {}
        self.headings: dict[str, str | None] = {}


class Resolver:
    def __init__(self, catalog: Catalog, known: Lookups | None = None) -> None:
        self._catalog = catalog
        self.dialects = catalog.dialects
        self._known = known or Lookups()

    def resolve(self, link: Destination, origin: str, *, into: str | None = None) -> Target | None:
        """Where a link in the note at `origin` leads, or None while it is pending.

        One that names another file than `into` gets no place in it, since finding that could mean parsing the note.
        """
        if link.node_id:
            return self._node(link.node_id)
        if link.source:
            return self._heading_in_source(link)
        found = self.file_for(link, origin)
        if found and into not in (None, found.path):
            return found
        if found:
            return self._with_place(found, link, origin)
        if link.wiki and not link.fragment and not is_explicit(link.name):
            return self._heading(link.name, origin) or self._node(link.possible_id)
        return None

    def file_for(self, link: Destination, origin: str) -> Target | None:
        """The file that a link names, with no place in it yet."""
        if not link.name:
            return Target(origin, None, "own")
        dialect = self.dialects.of(origin)
        ways = self.ways_for(link, origin)
        folder = posixpath.dirname(origin)
        spellings = dict.fromkeys((link.name, unquote(link.name)) if link.wiki else (unquote(link.name), link.name))
        for name in spellings if ways else ():
            found = self.along(ways, name, dialect)
            if found:
                return found
        is_on_site = isinstance(dialect, Site) and not link.wiki
        if is_on_site and (link.form not in ("", "html") or posixpath.splitext(link.name)[1] in ("", BUILT_SUFFIX)):
            return None
        for name in spellings:
            found = self._wiki_file(name, folder) if link.wiki else self._markdown_file(name, folder)
            if found:  # On a site it is broken, but an editor can still follow it, and offer to mend it.
                return found._replace(rule="name") if is_on_site else found
        return None

    def ways_for(self, link: Destination, origin: str) -> Sequence[Way]:
        """Those that the dialect of a link's note allows it, with the relative ones counting from that note."""
        form: Form = "wiki" if link.wiki else link.form
        if (form, origin) not in self._known.ways:
            self._known.ways[form, origin] = self._ways_from(form, origin)
        return self._known.ways[form, origin]

    def _ways_from(self, form: Form, origin: str) -> list[Way]:
        dialect = self.dialects.of(origin)
        if form == "wiki" and isinstance(dialect, Site):
            return []
        ways = []
        for way in dialect.ways(form, origin):
            start = self.address_of(origin, way) if way.written is None else ""
            if start is not None:
                ways.append(way._replace(real=as_folder(posixpath.dirname(start))) if way.written is None else way)
        return ways

    def along(self, ways: Iterable[Way], name: str, dialect: Dialect) -> Target | None:
        """What a name leads to in the first of these ways that leads anywhere."""
        for way in ways:
            address = way.read(name)
            found = None if address is None else self._at_address(way, address, dialect)
            if found and way.admits(found.path):
                return found._replace(way=way)
        return None

    def address_of(self, path: str, way: Way) -> str | None:
        """What a way calls a file, such as its route. None if it has no such name."""
        if way.kind == "file":
            return path
        if way.kind == "file name":
            return posixpath.basename(path)
        return min((name.name.lstrip("/") for name in self._names(path) if name.kind == way.kind), default=None)

    def outline(self, path: str) -> Outline:
        """A file's places, under the anchor rules of its dialect."""
        if path not in self._known.outlines:
            self._known.outlines[path] = self._catalog.outline(path).under(self.dialects.of(path).anchors)
        return self._known.outlines[path]

    def namesakes(self, ending: str) -> int:
        """How many files' paths end in these whole segments."""
        wanted = "/" + fold(ending)
        return sum(f"/{folded}".endswith(wanted) for _, folded in self._candidates(ending))

    def _wiki_file(self, name: str, folder: str) -> Target | None:
        suffixes = (*NOTE_SUFFIXES, "")
        if is_explicit(name):
            path = join(folder, name)
            return self._at([path + suffix for suffix in suffixes]) or self._folder_note(path)
        candidates = self._candidates(name)
        if not candidates:
            return self._by_other_name(name, folder)
        if len(candidates) == 1 and "/" not in name:  # The usual case, without trying each step.
            path = candidates[0][0]
            parent, _, base = path.rpartition("/")
            if base == name + NOTE_SUFFIX:
                return Target(path, None, "path" if parent in ("", folder) else "name")
        return (
            self._at([name + suffix for suffix in suffixes])
            or self._at([join(folder, name) + suffix for suffix in suffixes])
            or self._ending_in([name + suffix for suffix in suffixes])
            or self._by_other_name(name, folder)
        )

    def _markdown_file(self, name: str, folder: str) -> Target | None:
        path = join(folder, name)
        found = self._at(_files_for(path)) or self._folder_note(path)
        if found or is_explicit(name):
            return found
        from_root = self._at(_files_for(name))
        return from_root._replace(rule="name") if from_root else self._ending_in(_files_for(name)) or self._by_id(name)

    def _by_id(self, name: str) -> Target | None:
        paths = [path for _, other, path in self._named(name_key(name), ("note id",)) if other == name]
        return _shortest(paths, "note id") if paths else None

    def _with_place(self, found: Target, link: Destination, origin: str) -> Target:
        if found.rule == "label":
            return found
        if not (found.rule == "own" or is_note(found.path)):
            lines = lines_named(link.fragment)
            place = self.outline(found.path).find(link.fragment) if link.fragment and is_page(found.path) else None
            # A script may make the other places of a page, and a viewer knows what `#page=3` means.
            return found._replace(place=place or (Place("line", lines.start) if lines else _TOP))
        outline = self.outline(found.path)
        site = self.dialects.site_of(origin) if found.rule == "own" else None
        if site and site.has_labels and not outline.find_exactly(link.fragment):
            elsewhere = self.along([Way("label", "")], unquote(link.fragment), site)
            if elsewhere:
                return elsewhere
        return found._replace(place=outline.find(link.fragment) or self._unsigned_episode(found.path, link.fragment))

    def _unsigned_episode(self, path: str, fragment: str) -> Place | None:
        """One that was typed into a shared note never gets its id written there, and concepts cite it all the same."""
        rows = self._catalog.store.episodes.by_ids([fragment[1:]], ()) if fragment.startswith("^") else []
        return next((Place("line", row.line) for row in rows if row.path == path and not row.read().signed), None)

    def _at_address(self, way: Way, address: str, dialect: Dialect) -> Target | None:
        if way.kind == "file":
            found = (self._at([(address + ending).lstrip("/")]) for ending in way.endings)
            target = next(filter(None, found), None)
            is_bare = target is not None and "." not in posixpath.basename(target.path)
            # The route `/gemfile` does not mean the file `Gemfile`.
            return None if target and is_bare and target.path != address else target
        if way.kind == "file name":
            names = [address, *(address + suffix for suffix in NOTE_SUFFIXES)]
            by_name = self._ending_in(names) or self._by_other_name(address, "")
            is_sure = by_name and not by_name.rivals and by_name.rule in ("name", "folder")
            return (
                by_name._replace(rule="path")
                if by_name and is_sure and self.dialects.of(by_name.path) is dialect
                else None
            )
        if way.kind == "route":
            return self._at_route(address, dialect)
        wanted = address.lower() if way.kind == "label" else address
        for _, name, path in sorted(self._named(name_key(address), (way.kind,))):
            if name == wanted and self.dialects.of(path) is dialect:
                if way.kind == "label":
                    return Target(path, self.outline(path).find(wanted), "label")
                return Target(path, None, "route")
        return None

    def _at_route(self, address: str, dialect: Dialect) -> Target | None:
        if is_note(address) and isinstance(dialect, Site) and not dialect.writes_html:
            address = without_suffix(address) + BUILT_SUFFIX
        folder, last = posixpath.split(address)
        key = name_key(folder if last in ("index", "index.html") else address)
        rules: tuple[MatchRule, ...] = ("route", "redirect")
        for rule in rules:
            for _, route, path in sorted({*self._named(key, (rule,)), *self._named(name_key(address), (rule,))}):
                if address in spellings_of(route.lstrip("/")) and self.dialects.of(path) is dialect:
                    return Target(path, None, rule)
        return None

    def _named(self, key: str, kinds: tuple[str, ...]) -> list[tuple[str, str, str]]:
        if (key, kinds) not in self._known.named:
            self._known.named[key, kinds] = self._catalog.named(key, kinds)
        return self._known.named[key, kinds]

    def _names(self, path: str) -> set[Name]:
        if path not in self._known.names:
            self._known.names[path] = self._catalog.names(path)
        return self._known.names[path]

    def _candidates(self, path: str) -> list[tuple[str, str]]:
        """The files with the same `name_key`, each as its path and its folded path."""
        key = name_key(path)
        if key not in self._known.files:
            self._known.files[key] = sorted((found, fold(found)) for _, _, found in self._catalog.named(key, ["file"]))
        return self._known.files[key]

    def _at(self, paths: list[str]) -> Target | None:
        """The first of several spellings of one path, which differ in their suffixes, that is a file."""
        candidates = self._candidates(paths[-1])
        if not candidates:
            return None
        for path in paths:
            wanted = fold(path)
            found = [real for real, folded in candidates if folded == wanted]
            if found:
                return Target(path if path in found else found[0], None, "path")
        return None

    def _ending_in(self, endings: list[str]) -> Target | None:
        candidates = self._candidates(endings[-1])
        if not candidates:
            return None
        for ending in endings:
            wanted = "/" + fold(ending)
            found = [real for real, folded in candidates if folded.endswith(wanted)]
            if found:
                return _shortest([real for real in found if real.endswith("/" + ending)] or found, "name")
        return None

    def _folder_note(self, folder: str) -> Target | None:
        for name in FOLDER_NOTES:
            found = self._at([posixpath.join(folder, name)])
            if found:
                return found._replace(rule="folder")
        return None

    def _by_other_name(self, name: str, folder: str) -> Target | None:
        named = self._named(name_key(name), _OTHER_NAMES)
        wanted = fold(name)
        for rule in _OTHER_NAMES:
            names = [(fold(other), path) for kind, other, path in named if kind == rule]
            if rule == "folder":
                paths = [path for other, path in names if f"/{other}".endswith("/" + wanted.rstrip("/"))]
            else:
                paths = [path for other, path in names if other == wanted]
            if paths:
                return _shortest([path for path in paths if posixpath.dirname(path) == folder] or paths, rule)
        return None

    def _heading(self, label: str, origin: str) -> Target | None:
        place = self._heading_in(origin, label)
        if place:
            return Target(origin, place, "heading")
        wanted = fold(label)
        if wanted not in self._known.headings:
            named = self._catalog.named(name_key(label), ["heading", "page heading"])
            fitting = [(kind, path) for kind, name, path in named if fold(name) == wanted]
            self._known.headings[wanted] = min(fitting)[1] if fitting else None
        path = self._known.headings[wanted]
        return Target(path, self._heading_in(path, label), "heading") if path else None

    def _heading_in(self, path: str, label: str) -> Place | None:
        wanted = fold(label)
        found = (heading for heading in self.outline(path).headings if fold(heading.name) == wanted)
        return min(found, key=lambda heading: heading.level, default=None)

    def _heading_in_source(self, link: Destination) -> Target | None:
        names = [link.source.lstrip("/") + suffix for suffix in ("", *NOTE_SUFFIXES)]
        found = self._at(names) or self._ending_in(names)
        if not found:
            return None
        label = "#".join(filter(None, (link.name, link.fragment)))
        return found._replace(place=self._heading_in(found.path, label) or self.outline(found.path).find(label))

    def _node(self, node_id: str) -> Target | None:
        found = self._catalog.locate(node_id) if node_id else None
        return Target(found[0], Place("node", found[1], node_id), "id") if found else None


def _files_for(path: str) -> list[str]:
    """The files that a markdown link to this path can mean, the likeliest first.

    A site's marker is often out of sight, as when only a book's `src` is opened. So `a.html` may mean `a.md` anywhere.
    """
    files = [path, *(path + suffix for suffix in NOTE_SUFFIXES)]
    return [*files, path.removesuffix(BUILT_SUFFIX) + NOTE_SUFFIX] if path.endswith(BUILT_SUFFIX) else files


def join(folder: str, name: str) -> str:
    """A link's path as a path from the root, which it may leave by starting with `../`."""
    path = posixpath.normpath(name.lstrip("/") if name.startswith("/") else posixpath.join(folder, name))
    return "" if path == "." else path


def _shortest(paths: Iterable[str], rule: MatchRule) -> Target:
    best, *rivals = sorted(set(paths), key=lambda path: (len(path), path))
    return Target(best, None, rule, tuple(rivals))
