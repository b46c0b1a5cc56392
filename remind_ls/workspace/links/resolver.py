"""Where a link leads. The same rules serve the stored index and the open buffers laid over it."""

import posixpath
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal, NamedTuple
from urllib.parse import unquote

from remind_ls.store.store import Store
from remind_ls.syntax.file_formats import NOTE_SUFFIX, NOTE_SUFFIXES, is_note, is_page
from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.outline import Outline, Place
from remind_ls.syntax.names import fold, name_key
from remind_ls.workspace.compile.names import FOLDER_NOTES
from remind_ls.workspace.links.dialects import Dialect, Dialects

MatchRule = Literal["own", "path", "name", "alias", "title", "slug", "folder", "heading", "id", "unindexed"]
"""How a link's target was found."""
_OTHER_NAMES: tuple[MatchRule, ...] = ("alias", "title", "slug", "folder")
_TOP = Place("top", 0)


class Target(NamedTuple):
    path: str
    place: Place | None
    """None if the file is there but the heading or block is not."""
    rule: MatchRule
    """`path` if the link spells out where the file is, `name` if that had to be searched for."""
    rivals: tuple[str, ...] = ()
    """Other files that fit the name as well."""


class Catalog:
    """What the resolver needs to know, as the store has it."""

    def __init__(self, store: Store, dialects: Dialects) -> None:
        self.store = store
        self.dialects = dialects

    def named(self, key: str, kinds: Sequence[str]) -> list[tuple[str, str, str]]:
        """The kind, the name and the file's path of each name of these kinds with this `name_key`."""
        return self.store.files.named(key, kinds)

    def outline(self, path: str) -> Outline:
        return self.store.files.outline(path) or Outline(_TOP)

    def locate(self, node_id: str) -> tuple[str, int] | None:
        node = self.store.nodes.get(node_id)
        return (node.path, node.line) if node and node.removed_at is None else None


class Resolver:
    """Remembers what it has looked up, so it must not outlive a change to its catalog."""

    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self.dialects = catalog.dialects
        self._named = cache(catalog.named)
        self._files: dict[str, list[tuple[str, str]]] = {}
        self._outlines: dict[str, Outline] = {}
        self._headings: dict[str, str | None] = {}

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
            has_places = found.rule == "own" or is_note(found.path)
            place = self.outline(found.path).find(link.fragment) if has_places else _TOP
            if link.fragment and not has_places and is_page(found.path):
                place = self.outline(found.path).find(link.fragment) or _TOP  # A script may make the rest.
            return Target(found.path, place, found.rule, found.rivals)
        if link.wiki and not link.fragment and not is_explicit(link.name):
            return self._heading(link.name, origin) or self._node(link.possible_id)
        return None

    def file_for(self, link: Destination, origin: str) -> Target | None:
        """The file that a link names, with no place in it yet."""
        if not link.name:
            return Target(origin, None, "own")
        folder = posixpath.dirname(origin)
        spellings = (link.name, unquote(link.name)) if link.wiki else (unquote(link.name), link.name)
        for name in dict.fromkeys(spellings):
            if link.wiki:
                found = self._wiki_file(name, folder)
            else:
                found = self._markdown_file(name, folder, self.dialects.of_link(origin, name))
            if found:
                return found
        return None

    def outline(self, path: str) -> Outline:
        """A file's places, under the anchor rules of its dialect."""
        if path not in self._outlines:
            self._outlines[path] = self._catalog.outline(path).under(self.dialects.of(path).anchors)
        return self._outlines[path]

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

    def _markdown_file(self, name: str, folder: str, dialect: Dialect) -> Target | None:
        path = join(folder, name)
        found = self._at(dialect.files_for(path)) or self._folder_note(path)
        if found or is_explicit(name):
            return found
        from_root = self._at(dialect.files_for(name))
        return from_root._replace(rule="name") if from_root else self._ending_in(dialect.files_for(name))

    def _candidates(self, path: str) -> list[tuple[str, str]]:
        """The files with the same `name_key`, each as its path and its folded path."""
        key = name_key(path)
        if key not in self._files:
            self._files[key] = sorted((found, fold(found)) for _, _, found in self._catalog.named(key, ["file"]))
        return self._files[key]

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
        if wanted not in self._headings:
            named = self._catalog.named(name_key(label), ["heading", "page heading"])
            fitting = [(kind, path) for kind, name, path in named if fold(name) == wanted]
            self._headings[wanted] = min(fitting)[1] if fitting else None
        path = self._headings[wanted]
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


def is_explicit(name: str) -> bool:
    return name.startswith(("/", "./", "../")) or name in (".", "..")


def join(folder: str, name: str) -> str:
    """A link's path as a path from the root, which it may leave by starting with `../`."""
    path = posixpath.normpath(name.lstrip("/") if name.startswith("/") else posixpath.join(folder, name))
    return "" if path == "." else path


def _shortest(paths: Iterable[str], rule: MatchRule) -> Target:
    best, *rivals = sorted(set(paths), key=lambda path: (len(path), path))
    return Target(best, None, rule, tuple(rivals))
