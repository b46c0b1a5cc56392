"""Every name in the workspace, kept ready for searching as somebody types."""

from collections.abc import Callable
from functools import cached_property
from heapq import nsmallest
from typing import NamedTuple

from remind_ls.notes.link_text import stem_of
from remind_ls.notes.queries.fuzzy import Names, grades, plain
from remind_ls.syntax.file_formats import is_note, without_suffix
from remind_ls.syntax.names import fold
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.settings.excluded_files import excluded_files

_KINDS = ("file", "alias", "title")
_WARM_NODES = 300
_EXCLUDED_GRADES = 100
"""Added to the grade of an excluded file, which puts it after every other match."""


class NameEntry(NamedTuple):
    kind: str
    name: str
    path: str


class Directory:
    """The names, aliases and titles of files. `names` and `paths` are in the order of `entries`."""

    def __init__(self, rows: list[tuple[str, str, str]]) -> None:
        named = (NameEntry(kind, stem_of(path) if kind == "file" else name, path) for kind, name, path in rows)
        # A title or alias that repeats the file's name adds nothing.
        unique: dict[tuple[str, str], NameEntry] = {}
        for entry in sorted(named, key=lambda entry: entry.kind != "file"):
            unique.setdefault((fold(entry.name), entry.path), entry)
        self.entries = list(unique.values())
        self.names = Names(entry.name for entry in self.entries)
        self.titles = {path: name for kind, name, path in rows if kind == "title"}

    @cached_property
    def paths(self) -> Names:
        return Names(without_suffix(entry.path) if entry.kind == "file" else "" for entry in self.entries)


def directory(view: View) -> Directory:
    files = view.store.files
    return view.workspace.cache.get(
        "directory", files.names_version(), lambda: Directory(files.all_named(_KINDS)), may_lag=True
    )


def unwritten_names(view: View) -> tuple[list[str], Names]:
    """The names of links that reach nothing, as they are written and for matching."""

    def load() -> tuple[list[str], Names]:
        names = list({plain(name): name for name in view.store.relations.unwritten()}.values())
        return names, Names(names)

    version = view.store.history.head_id(), view.store.files.names_version()
    return view.workspace.cache.get("unwritten", version, load, may_lag=True)


def find_files(
    view: View, query: str, most: int, wanted: Callable[[NameEntry], bool] = lambda _: True
) -> list[tuple[int, NameEntry]]:
    """Files by name, alias or title, or with a slash by path. Each with its grade; warmer ones first."""
    unsaved = [(name.kind, name.name, path) for path, draft in view.changed_drafts.items() for name in draft.names]
    unsaved = [row for row in unsaved if row[0] in _KINDS and is_note(row[2])]
    found = []
    for source, skipped in ((directory(view), view.changed_drafts), (Directory(unsaved), {})):
        matches = grades(without_suffix(query), source.paths if "/" in query else source.names, most)
        for index, grade in matches.items():
            entry = source.entries[index]
            if entry.path not in skipped:
                found.append((grade, entry))
    return warmest_first(view, [pair for pair in found if wanted(pair[1])], most)


def find_headings(view: View, query: str, most: int) -> list[tuple[int, NameEntry]]:
    def load() -> tuple[Names, list[list[NameEntry]]]:
        by_name: dict[str, list[NameEntry]] = {}
        for row in view.store.files.all_named(["heading"]):
            by_name.setdefault(row[1], []).append(NameEntry(*row))
        return Names(by_name), list(by_name.values())

    names, groups = view.workspace.cache.get("headings", view.store.history.head_id(), load, may_lag=True)
    drafts = view.changed_drafts
    found = [
        (grade, entry)
        for index, grade in grades(query, names, most).items()
        for entry in groups[index]
        if entry.path not in drafts
    ]
    unsaved = [
        NameEntry("heading", heading.name, path)
        for path, draft in drafts.items()
        for heading in draft.note.outline.headings
    ]
    found += [
        (grade, unsaved[index]) for index, grade in grades(query, Names(entry.name for entry in unsaved), most).items()
    ]
    return warmest_first(view, list(dict.fromkeys(found)), most)


def warmest_first(view: View, found: list[tuple[int, NameEntry]], most: int) -> list[tuple[int, NameEntry]]:
    def plain_order(entry: NameEntry) -> tuple[bool, int, int, str]:
        return not is_note(entry.path), len(entry.name), entry.path.count("/"), entry.path

    if excluded := excluded_files(view.workspace):
        found = [(grade + _EXCLUDED_GRADES * (entry.path in excluded), entry) for grade, entry in found]
    if len(found) > most * 2:  # Reading every note's heat would be too slow, so shortlist.
        warm = view.store.heat.warmest_files(_WARM_NODES)
        rest = min(warm.values(), default=0.0)
        found = nsmallest(most * 2, found, lambda pair: (pair[0], -warm.get(pair[1].path, rest), len(pair[1].name)))
    heat = view.store.heat.of_files({entry.path for _, entry in found})
    return sorted(found, key=lambda pair: (pair[0], -round(heat.get(pair[1].path, 0), 2), plain_order(pair[1])))[:most]
