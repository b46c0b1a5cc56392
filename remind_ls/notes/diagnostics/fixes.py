"""The quick fixes. Each yields what it can offer for one problem: a title, and the changes that it would make."""

import posixpath
from collections.abc import Callable, Iterator
from typing import NamedTuple
from urllib.parse import unquote

from remind_ls.errors import RemindError
from remind_ls.notes.actions import Selection
from remind_ls.notes.block_ids import fresh_id
from remind_ls.notes.changes import Changes, appended, editing, insertion
from remind_ls.notes.diagnostics.problems import Problem
from remind_ls.notes.link_text import markdown_escaped, relative_path, stem_of
from remind_ls.notes.queries.fuzzy import closest, plain
from remind_ls.notes.queries.name_index import directory
from remind_ls.notes.refactor.move import check_new_path
from remind_ls.notes.site_links import name_along
from remind_ls.notes.templates import new_note
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.destinations import Destination, is_attachment, parts_of
from remind_ls.syntax.markdown.marks import Piece
from remind_ls.syntax.markdown.note import NoteLink
from remind_ls.workspace.buffers.view import View

Offers = Iterator[tuple[str, Changes]]
_MOST_RIVALS_OFFERED = 5


class Fix(NamedTuple):
    summary: str
    """For the manual."""
    offers: Callable[[Selection, Problem], Offers]
    is_sure: bool = False
    """If it has a single offer, `check --fix` applies that."""


def note_for_link(view: View, origin: str, link: Destination) -> Changes | None:
    """The making of the note that a link is waiting for. None if no note can be made there."""
    if not link.wiki and view.dialects.site_of(origin) and (link.form or link.name[0] == "/" or not is_note(link.name)):
        return None  # It does not say where the file would be.
    path, text = new_note(view.workspace, link, origin)
    heading = link.name if link.source else _heading_for(link)
    if heading and not heading.startswith("^"):
        text = f"{text.rstrip()}\n\n## {heading}\n".lstrip()
    try:
        check_new_path(view, path)
    except RemindError:
        return None
    return Changes(created={path: text})


def _create_note(at: Selection, problem: Problem) -> Offers:
    changes = note_for_link(at.view, at.path, _link_of(problem)[1])
    if changes:
        yield f"Create {next(iter(changes.created))}", changes


def _similar_files(at: Selection, problem: Problem) -> Offers:
    written, link = _link_of(problem)
    if link.form == "label":
        return
    files = directory(at.view)
    wants_note = not is_attachment(link)
    paths, names = [], []
    for entry, name in zip(files.entries, files.names, strict=True):
        if is_note(entry.path) == wants_note:
            paths.append(entry.path)
            names.append(name)
    close = closest(stem_of(unquote(link.source or link.name)), names)
    for path in dict.fromkeys(paths[index] for index in close):
        yield f"Did you mean {path}?", _point_at(at, written, link, path)


def _similar_places(at: Selection, problem: Problem) -> Offers:
    if problem.target is None or problem.target.place:
        return  # The link names a node by its id, or its place is known.
    written, link = _link_of(problem)
    path = problem.target.path
    wanted = _missing_place(link)
    is_block = wanted.startswith("^")
    places = [place for place in at.view.outline(path).places if place.name and (place.kind == "block") == is_block]
    names = [plain(place.name).replace("-", " ") for place in places]
    writer = at.writer(problem.span.start.line)
    parts = parts_of(written.link)
    for index in closest(wanted.lstrip("^").replace("-", " "), names):
        fragment = writer.fragment(path, places[index], wiki=link.wiki).removeprefix("#")
        if fragment:
            piece = parts.fragment if link.fragment else parts.name
            yield f"Did you mean #{fragment}?", _replace(at, written, piece, fragment)


def _exact_anchor(at: Selection, problem: Problem) -> Offers:
    written, _ = _link_of(problem)
    target = problem.target
    anchor = at.view.resolver.outline(target.path).slug_of(target.place) if target and target.place else ""
    if anchor:
        yield f"Write #{anchor}", _replace(at, written, parts_of(written.link).fragment, markdown_escaped(anchor))


def _add_heading(at: Selection, problem: Problem) -> Offers:
    assert problem.target
    _, link = _link_of(problem)
    path = problem.target.path
    wanted = _missing_place(link)
    note = at.view.note(path)
    text = at.view.text(path)
    if not note or not text or wanted.startswith("^") or problem.target.place:
        return
    name = _heading_for(link) or wanted
    parent_name = link.fragment.rpartition("#")[0]
    if parent_name:  # As in `[[Note#Parent#Child]]`.
        parent = at.view.resolver.outline(path).find(parent_name)
        if parent is None or not 0 < parent.level < 6:
            return
        last_block = note.section_end(note.block_at(parent.line) or 0) - 1
        edit = insertion(note.span_of(last_block).end, f"\n\n{'#' * (parent.level + 1)} {name}")
    else:
        edit = appended(text, f"## {name}")
    yield f"Add the heading {name} to {posixpath.basename(path)}", Changes().add(path, [edit])


def _choose_file(at: Selection, problem: Problem) -> Offers:
    written, link = _link_of(problem)
    for path in _fitting_paths(problem):
        yield f"Link to {path}", _point_at(at, written, link, path)


def _spell_out_path(at: Selection, problem: Problem) -> Offers:
    """Write a markdown link's whole path, as it is on disk, whatever the workspace's style is."""
    written, link = _link_of(problem)
    for path in _fitting_paths(problem):
        name = "/" + path if link.name.startswith("/") else relative_path(at.path, path)
        if link.name.startswith("./") and not name.startswith("."):
            name = "./" + name
        if at.view.dialects.site_of(at.path):
            name = _name_on_site(at, link, path) or ""
        if name:
            escaped = name if link.form == "page" else markdown_escaped(name, in_angles=_is_in_angles(at, written))
            yield f"Link to {path}", _replace(at, written, parts_of(written.link).name, escaped)


def _similar_labels(at: Selection, problem: Problem) -> Offers:
    assert problem.link
    link = problem.link.link
    wants_footnote = link.style == "footnote"
    labels = [
        definition.label.text
        for (is_footnote, _), (_, definition) in at.note.definitions.items()
        if is_footnote == wants_footnote
    ]
    caret = "^" if wants_footnote else ""
    for index in closest(link.label.text, [plain(label) for label in labels]):
        yield f"Did you mean [{caret}{labels[index]}]?", _replace(at, problem.link, link.label, labels[index])


def _define_label(at: Selection, problem: Problem) -> Offers:
    assert problem.link
    link = problem.link.link
    label = " ".join(link.label.text.split())
    if link.style == "footnote":
        title, definition = f"Define [^{link.label.text}]", f"[^{label}]: "
    else:
        title, definition = f"Define [{link.label.text}]", f"[{label}]: <>"
    yield title, Changes().add(at.path, [appended(at.text, definition)])


def _new_block_id(at: Selection, problem: Problem) -> Offers:
    taken = {place.name for place in at.note.outline.places}
    new_id = fresh_id(at.text.lines[problem.span.start.line], taken)
    yield f"Give this block the id ^{new_id}", editing(at.path, problem.span, new_id)


def _ordinary_space(at: Selection, problem: Problem) -> Offers:
    yield "Use an ordinary space", editing(at.path, problem.span, " ")


CREATE_NOTE = Fix("create it", _create_note)
SIMILAR_FILES = Fix("did you mean", _similar_files)
SIMILAR_PLACES = Fix("did you mean", _similar_places)
EXACT_ANCHOR = Fix("write its anchor", _exact_anchor, is_sure=True)
ADD_HEADING = Fix("add it", _add_heading)
CHOOSE_FILE = Fix("choose the file", _choose_file)
SPELL_OUT_PATH = Fix("spell the path out", _spell_out_path, is_sure=True)
SIMILAR_LABELS = Fix("did you mean", _similar_labels)
DEFINE_LABEL = Fix("define it", _define_label)
NEW_BLOCK_ID = Fix("a new id", _new_block_id)
ORDINARY_SPACE = Fix("an ordinary space", _ordinary_space, is_sure=True)


def _link_of(problem: Problem) -> tuple[NoteLink, Destination]:
    assert problem.link and problem.link.destination
    return problem.link, problem.link.destination


def _fitting_paths(problem: Problem) -> list[str]:
    """The file that a link reaches, and others that its name fits."""
    assert problem.target
    return [problem.target.path, *problem.target.rivals[:_MOST_RIVALS_OFFERED]]


def _missing_place(link: Destination) -> str:
    return (unquote(link.fragment) or link.name).rpartition("#")[2]


def _heading_for(link: Destination) -> str:
    """The text of a heading that a link's fragment would find."""
    wanted = unquote(link.fragment).rpartition("#")[2]
    is_slug = not link.wiki and " " not in wanted and wanted == wanted.lower()
    if is_slug:
        wanted = wanted.replace("-", " ").capitalize()
    return " ".join(wanted.split())


def _point_at(at: Selection, written: NoteLink, link: Destination, path: str) -> Changes:
    """Make a link name another file, in the workspace's style."""
    parts = parts_of(written.link)
    if link.source:
        return _replace(at, written, parts.source, path)
    on_site = None if link.wiki else _name_on_site(at, link, path)
    if on_site:
        return _replace(at, written, parts.name, on_site if link.form == "page" else markdown_escaped(on_site))
    writer = at.writer(at.note.link_span(written).start.line)
    name = writer.wiki_name(path) if link.wiki else writer.markdown_path(path, in_angles=_is_in_angles(at, written))
    return _replace(at, written, parts.name, name)


def _name_on_site(at: Selection, link: Destination, path: str) -> str | None:
    """A name for a file that is written like this link's, if the note is a page of a site."""
    resolver = at.view.resolver
    site = resolver.dialects.site_of(at.path)
    ways = resolver.ways_for(link, at.path)
    like = unquote(link.name)
    taken = next((way for way in ways if way.read(like) is not None), None)
    return name_along(resolver, site, ways, path, like, taken) if site else None


def _is_in_angles(at: Selection, written: NoteLink) -> bool:
    return at.note.blocks[written.block].text[: written.link.target.start].endswith("<")


def _replace(at: Selection, written: NoteLink, piece: Piece, text: str) -> Changes:
    return editing(at.path, at.note.span_of(written.block, piece), text)
