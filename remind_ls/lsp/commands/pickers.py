"""Lists for an editor's pickers, and tables of text. Excluded files are left out, and nothing warms."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import TypedDict

from remind_ls.bases.blocks import base_blocks, is_base
from remind_ls.bases.layout import grid, row_count, summary_lines
from remind_ls.bases.verb import base as run_named_base
from remind_ls.notebook.listing import columns_asked_about, names_in, notes
from remind_ls.notebook.notes import MentionLine, mention_line
from remind_ls.notes.queries.subjects import Location
from remind_ls.notes.queries.tags import tag_uses
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.names import fold
from remind_ls.syntax.properties.values import as_json, property_named
from remind_ls.text.display import cell_text, count
from remind_ls.verbs.declaration import editor_view
from remind_ls.verbs.properties import properties_of
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.names import tags_of
from remind_ls.workspace.settings.excluded_files import excluded_files

_EXAMPLES = 40
_LONGEST_CELL = 200


class NameInUse(TypedDict):
    name: str
    notes: int
    examples: list[str]
    """A tag's first notes, or a property's commonest values."""


class NamesInUse(TypedDict):
    names: list[NameInUse]
    """Those in the most notes come first."""


class NameUses(TypedDict):
    uses: list[MentionLine]


class TableRow(TypedDict):
    file: str
    cells: list[str]


class TextTable(TypedDict):
    titles: list[str]
    rows: list[TableRow]
    remarks: list[str]


class BaseTable(TextTable):
    view: str
    views: list[str]


class BaseList(TypedDict):
    bases: list[str]
    """As `base` takes them."""


@editor_view()
def tags(session: Session) -> NamesInUse:
    """The tags, each under its commonest spelling."""
    view = View(session.workspace)
    with view.store.reading():
        paths = view.store.files.paths()
        by_path = {paths[file]: names for file, names in view.store.tags.by_file().items()}
    by_path |= {path: [name for name, _ in tags_of(draft.note)] for path, draft in view.changed_drafts.items()}
    spellings: Counter[str] = Counter()
    tagged: dict[str, dict[str, None]] = defaultdict(dict)
    for path in sorted(by_path.keys() - excluded_files(session.workspace).keys()):
        spellings.update(by_path[path])
        for name in by_path[path]:
            tagged[fold(name)][path] = None
    return _most_used_first(
        {"name": name, "notes": len(tagged[key]), "examples": list(tagged[key])[:_EXAMPLES]}
        for key, name in _commonest(spellings).items()
    )


@editor_view()
def tagged(session: Session, tag: str) -> NameUses:
    """The lines with a tag, or with one nested under it."""
    view, excluded = View(session.workspace), excluded_files(session.workspace)
    lines = {(use.path, use.span.start.line): use for use in reversed(tag_uses(view, tag.removeprefix("#")))}
    uses = sorted(use for use in lines.values() if use.path not in excluded)
    return {"uses": [mention_line(view, Location(use.path, use.span)) for use in uses]}


@editor_view()
def properties(session: Session) -> NamesInUse:
    """The properties' names, each under its commonest spelling."""
    names: list[NameInUse] = []
    with session.reading() as store:
        excluded = excluded_files(session.workspace)
        for key, name in _commonest(Counter(store.properties.name_counts())).items():
            paths = [path for _, path in store.properties.files_with(key) if path not in excluded]
            values = store.properties.commonest_values(key, excluded.values(), _EXAMPLES)
            examples = [f"{_cell(value)} ({uses})" for value, uses in values]
            if paths:
                names.append({"name": name, "notes": len(paths), "examples": examples})
    return _most_used_first(names)


@editor_view()
def property_values(session: Session, name: str) -> TextTable:
    """The notes that have a property, in the order of its values."""
    with session.reading() as store:
        excluded = excluded_files(session.workspace)
        paths = {file: path for file, path in store.properties.files_with(fold(name)) if path not in excluded}
        values = {
            paths[file]: as_json(property_named(own, name)) for file, own in properties_of(session, paths).items()
        }

    def order(path: str) -> tuple[int, float, str, str]:
        value = values[path]
        if isinstance(value, int | float):
            return 0, value, "", path
        text = cell_text(value)
        return 1 if text else 2, 0, fold(text), path

    rows: list[TableRow] = [{"file": path, "cells": [_cell(values[path]), path]} for path in sorted(values, key=order)]
    return {"titles": [name, "file"], "rows": rows, "remarks": []}


@editor_view()
def note_table(session: Session, query: str = "", *, sort: str = "", columns: str = "") -> TextTable:
    """`notes`, with the columns that the shell's table would have."""
    names = names_in([columns]) or columns_asked_about(query, sort)
    names = [name for name in names if fold(name) != "file"] or ["title"]
    result = notes(session, query, sort=sort, columns=names)
    rows: list[TableRow] = [
        {"file": note["file"], "cells": [note["file"], *(_cell(note["properties"][name]) for name in names)]}
        for note in result["notes"]
    ]
    remarks = [count(len(rows), "note", grouped=True), *filter(None, [result.get("note")])]
    return {"titles": ["file", *names], "rows": rows, "remarks": remarks}


@editor_view()
def bases(session: Session, *, file: str | None = None) -> BaseList:
    """The `base` code blocks of a note, and then the workspace's base files."""
    path = session.path_of(file) if file else ""
    note = View(session.workspace).note(path) if path else None
    blocks = [f"{path}:{block.first_line}" for block in base_blocks(note, path)] if note else []
    with session.reading() as store:
        files = filter(is_base, store.files.present())
        return {"bases": blocks + sorted(set(files) - excluded_files(session.workspace).keys())}


@editor_view()
def base_table(session: Session, base: str, *, view: str | None = None, file: str | None = None) -> BaseTable:
    """`base`, as if it were embedded in the note `file`."""
    result = run_named_base(session, base, view=view, this=file)
    titles, values = grid(result)
    rows: list[TableRow] = [
        {"file": row["file"], "cells": list(map(_cell, cells))}
        for row, cells in zip(result["rows"], values, strict=True)
    ]
    return {
        "titles": list(map(_cell, titles)),
        "rows": rows,
        "remarks": [row_count(len(rows), result["total"]), *summary_lines(result), *result["problems"]],
        "view": result["view"],
        "views": result["views"],
    }


def _commonest(spellings: Counter[str]) -> dict[str, str]:
    return {fold(name): name for name, _ in reversed(spellings.most_common())}


def _most_used_first(names: Iterable[NameInUse]) -> NamesInUse:
    return {"names": sorted(names, key=lambda used: (-used["notes"], fold(used["name"])))}


def _cell(value: object) -> str:
    return shorten(cell_text(value), _LONGEST_CELL)
