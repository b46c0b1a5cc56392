"""The quick fixes for each problem."""

import posixpath
from collections.abc import Iterator
from functools import partial
from urllib.parse import unquote

from remind_ls.errors import RemindError
from remind_ls.notes.actions import Action, Selection
from remind_ls.notes.block_ids import fresh_id
from remind_ls.notes.changes import Changes, appended, editing, insertion
from remind_ls.notes.diagnostics.problems import Problem, is_attachment, problems_in
from remind_ls.notes.link_text import markdown_escaped, relative_path, stem_of
from remind_ls.notes.queries.fuzzy import closest, plain
from remind_ls.notes.queries.name_index import directory
from remind_ls.notes.refactor.move import check_new_path
from remind_ls.notes.templates import new_note
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.destinations import Destination, parts_of
from remind_ls.syntax.markdown.marks import Piece
from remind_ls.syntax.markdown.note import NoteLink
from remind_ls.workspace.links.resolver import Target

_MOST_PROBLEMS = 20


def quick_fixes(at: Selection) -> Iterator[Action]:
    start, end = at.span
    found = problems_in(at.view, at.path, at.note, range(start.line, end.line + 1))
    touched = [problem for problem in found if problem.span.start <= end and start <= problem.span.end]
    # An editor may ask about the cursor while it shows the whole line's problems.
    for problem in (touched or found)[:_MOST_PROBLEMS]:
        for title, changes in _Fixer(at, problem).fixes():
            yield Action(title, "quickfix", partial(_given, changes), problem)


def _given(changes: Changes) -> Changes:
    return changes


def _heading_for(link: Destination) -> str:
    """The text of a heading that a link's fragment would find."""
    wanted = unquote(link.fragment).rpartition("#")[2]
    is_slug = not link.wiki and " " not in wanted and wanted == wanted.lower()
    return " ".join((wanted.replace("-", " ").capitalize() if is_slug else wanted).split())


class _Fixer:
    def __init__(self, at: Selection, problem: Problem) -> None:
        self._at, self._problem = at, problem
        self._writer = at.writer(problem.span.start.line)

    def fixes(self) -> Iterator[tuple[str, Changes]]:
        at, (span, code, _, found, target) = self._at, self._problem
        if code == "broken-heading":
            yield "Use an ordinary space", editing(at.path, span, " ")
        elif code == "duplicate-block-id":
            new = fresh_id(at.text.lines[span.start.line], {place.name for place in at.note.outline.places})
            yield f"Give this block the id ^{new}", editing(at.path, span, new)
        elif found and code in ("missing-footnote", "missing-label"):
            yield from self._for_label(found)
        elif found and (link := found.destination) and code != "duplicate-label" and not link.node_id:
            if target is None:
                yield from self._for_missing_file(found, link)
            elif code in ("missing-heading", "missing-block"):
                yield from self._for_missing_place(found, link, target)
            else:
                for path in (target.path, *target.rivals[:5]):
                    yield self._pointing_at(found, link, path, f"Link to {path}", exactly=code != "ambiguous-name")

    def _replacing(self, found: NoteLink, piece: Piece, text: str) -> Changes:
        return editing(self._at.path, self._at.note.span_of(found.block, piece), text)

    def _pointing_at(
        self, found: NoteLink, link: Destination, path: str, title: str, *, exactly: bool = False
    ) -> tuple[str, Changes]:
        parts, at = parts_of(found.link), self._at
        if link.source:
            return title, self._replacing(found, parts.source, path)
        if link.wiki:
            return title, self._replacing(found, parts.name, self._writer.wiki_name(path))
        in_angles = at.note.blocks[found.block].text[: found.link.target.start].endswith("<")
        written = self._writer.markdown_path(path, in_angles=in_angles)
        if exactly:
            name = "/" + path if link.name.startswith("/") else relative_path(at.path, path)
            dot = "./" * (link.name.startswith("./") and not name.startswith("."))
            written = markdown_escaped(dot + name, in_angles=in_angles)
        return title, self._replacing(found, parts.name, written)

    def _for_missing_file(self, found: NoteLink, link: Destination) -> Iterator[tuple[str, Changes]]:
        view, wants_note = self._at.view, not is_attachment(link)
        if wants_note:
            path, text = new_note(view.workspace, link, self._at.path)
            heading = link.name if link.source else _heading_for(link)
            if heading and not heading.startswith("^"):
                text = f"{text.rstrip()}\n\n## {heading}\n".lstrip()
            try:
                check_new_path(view, path)
                yield f"Create {path}", Changes(created={path: text})
            except RemindError:
                pass  # Somewhere that no note can be made.
        files = directory(view)
        entries = [
            (entry, name)
            for entry, name in zip(files.entries, files.names, strict=True)
            if is_note(entry.path) == wants_note
        ]
        close = closest(stem_of(unquote(link.source or link.name)), [name for _, name in entries])
        for path in dict.fromkeys(entries[index][0].path for index in close):
            yield self._pointing_at(found, link, path, f"Did you mean {path}?")

    def _for_missing_place(self, found: NoteLink, link: Destination, target: Target) -> Iterator[tuple[str, Changes]]:
        view, parts = self._at.view, parts_of(found.link)
        wanted = (unquote(link.fragment) or link.name).rpartition("#")[2]
        is_block = wanted.startswith("^")
        places = [place for place in view.outline(target.path).places if (place.kind == "block") == is_block]
        for index in closest(
            wanted.lstrip("^").replace("-", " "), [plain(one.name).replace("-", " ") for one in places]
        ):
            if written := self._writer.fragment(target.path, places[index], wiki=link.wiki)[1:]:
                yield (
                    f"Did you mean #{written}?",
                    self._replacing(found, parts.fragment if link.fragment else parts.name, written),
                )
        note, text = view.note(target.path), view.text(target.path)
        above = link.fragment.rpartition("#")[0]
        parent = view.outline(target.path).find(above) if above else None
        if note and text and not is_block and (not above or (parent and 0 < parent.level < 6)):
            name = _heading_for(link) or wanted
            edit = appended(text, f"## {name}")
            if parent:
                end = note.span_of(note.section_end(note.block_at(parent.line) or 0) - 1).end
                edit = insertion(end, f"\n\n{'#' * (parent.level + 1)} {name}")
            yield f"Add the heading {name} to {posixpath.basename(target.path)}", Changes().add(target.path, [edit])

    def _for_label(self, found: NoteLink) -> Iterator[tuple[str, Changes]]:
        at, link = self._at, found.link
        mark = "^" * (link.style == "footnote")
        labels = [
            one.label.text for (is_footnote, _), (_, one) in at.note.definitions.items() if is_footnote == bool(mark)
        ]
        for index in closest(link.label.text, [plain(label) for label in labels]):
            yield f"Did you mean [{mark}{labels[index]}]?", self._replacing(found, link.label, labels[index])
        definition = f"[{mark}{' '.join(link.label.text.split())}]: {'' if mark else '<>'}"
        yield f"Define [{mark}{link.label.text}]", Changes().add(at.path, [appended(at.text, definition)])
