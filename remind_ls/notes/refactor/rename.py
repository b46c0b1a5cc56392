"""Rename what the cursor is on, from its definition or from any link to it."""

import posixpath
import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote

from remind_ls.errors import ConflictError, UsageError
from remind_ls.notes.changes import Changes, Replacement, applied, editing, reparsed, source
from remind_ls.notes.link_text import markdown_escaped, stem_of, wiki_escaped
from remind_ls.notes.queries.backlinks import pending_mentions
from remind_ls.notes.queries.subjects import Followed, follow
from remind_ls.notes.queries.tags import is_under, tag_uses
from remind_ls.notes.refactor.move import plan_checked_move
from remind_ls.notes.refactor.properties import plan_property_rename, property_at
from remind_ls.notes.refactor.relink import plan_changes
from remind_ls.syntax.file_formats import derived_format, is_note, without_suffix
from remind_ls.syntax.markdown.destinations import Destination, parts_of
from remind_ls.syntax.markdown.headings import words_of_heading
from remind_ls.syntax.markdown.inlines import find_marks
from remind_ls.syntax.markdown.marks import Anchor, Link, Piece, Place
from remind_ls.syntax.markdown.note import Note, label_key
from remind_ls.syntax.names import fold
from remind_ls.text.positions import Point, Span
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.dialects.ways import is_explicit
from remind_ls.workspace.links.resolver import Target, join


class Renaming(NamedTuple):
    span: Span
    """The text under the cursor that stands for the thing."""
    name: str
    plan: Callable[[str], Changes]


def renaming_at(view: View, path: str, point: Point) -> Renaming | None:
    note = view.note(path)
    if note is None:
        return None
    followed = follow(view, path, point)
    if followed:
        return _from_link(view, path, followed, point)
    tagged = note.tag_at(point)
    if tagged:
        return Renaming(note.span_of(*tagged), tagged[1].text, partial(_rename_tag, view, tagged[1].text))
    named = property_at(note, point)
    if named:
        return Renaming(note.span_of(0, named), named.text, partial(plan_property_rename, view, named.text))
    on_line = []
    for (index, anchor), place in zip(note.anchors(), note.outline.places, strict=True):
        is_in_block = note.starts[index] <= point.line < note.starts[index] + note.blocks[index].height
        if is_in_block and anchor.kind != "template":
            words = _renamed_part(anchor)
            span = note.span_of(index, words)
            is_on_id = span.start.line == point.line and span.start.column - 1 <= point.column <= span.end.column
            if is_on_id or (anchor.kind == "heading" and (note.blocks[index].level or span.start.line == point.line)):
                on_line.append(Renaming(span, words.text, partial(_rename_place, view, path, place)))
    if on_line:
        return on_line[-1]
    if point == Point(0):  # A note's name is written nowhere in it, so its very start stands for that.
        return Renaming(Span(point, point), stem_of(path), partial(_rename_file, view, path))
    return None


def _renamed_part(anchor: Anchor) -> Piece:
    return words_of_heading(anchor.written) if anchor.kind == "heading" else anchor.written


def _from_link(view: View, path: str, followed: Followed, point: Point) -> Renaming | None:
    note, (index, link, destination), target = followed
    offset = (note.offset_at(point) or (0, 0))[1]
    if link.has_label and not (link.style == "definition" and offset >= link.target.start):
        return Renaming(
            note.span_of(index, link.label), link.label.text, partial(_rename_label, view, path, note, link)
        )
    if destination is None:
        return None
    parts = parts_of(link)
    on_name = (
        parts.name.text
        and link.start + link.embed <= offset <= parts.name.end
        and (link.style == "wiki" or offset >= parts.name.start)
    )
    last = _last_segment(parts.name)
    if target is None:
        plan = partial(_rename_unwritten, view, path, destination)
        return Renaming(note.span_of(index, last), unquote(last.text), plan) if last.text else None
    if target.rule in ("id", "unindexed"):
        return None
    place = _named_place(view, target, destination)
    piece = parts.name
    if destination.fragment and not on_name and is_note(target.path):
        piece = parts.fragment
        place = target.place
        if "#" in piece.text and piece.start <= offset <= piece.start + piece.text.rindex("#"):
            place = view.resolver.outline(target.path).find(piece.text[: piece.text.index("#", offset - piece.start)])
        if place is None or place.kind in ("top", "line"):
            return None
    if place:
        name = words_of_heading(Piece(place.written or place.name, 0)).text
        return Renaming(note.span_of(index, piece), name, partial(_rename_place, view, target.path, place))
    return Renaming(note.span_of(index, last), stem_of(target.path), partial(_rename_file, view, target.path))


def _named_place(view: View, target: Target, link: Destination) -> Place | None:
    """The heading or label that a link's name means, where it means one rather than a file."""
    if target.rule == "label":
        return target.place
    if target.rule == "heading" or link.source:
        return target.place if target.place and target.place.kind == "heading" else None
    note = view.note(target.path) if target.rule == "title" else None
    if note and not note.front_matter.title:
        return next((heading for heading in note.outline.headings if heading.level == 1), None)
    return None


def _last_segment(name: Piece) -> Piece:
    last = name.text.rpartition("/")[2]
    return Piece(without_suffix(last), name.end - len(last))


def _one_line(name: str) -> str:
    if not name.strip() or len(name.strip().splitlines()) > 1:
        raise UsageError("the new name must be one line of text")
    return name.strip()


def _rename_file(view: View, path: str, new_name: str) -> Changes:
    """A bare name stays in the folder. A path counts from the root, or with `./` and `../` from the file."""
    name = _one_line(new_name)
    suffix = posixpath.splitext(path)[1]
    has_suffix = is_note(name) if is_note(path) else name.lower().endswith(suffix.lower())
    if not has_suffix:
        name += suffix
    folder = posixpath.dirname(path) if "/" not in name or is_explicit(name) else ""
    return plan_checked_move(view, path, join(folder, name))


def _rename_unwritten(view: View, path: str, link: Destination, new_name: str) -> Changes:
    name = without_suffix(_one_line(new_name))
    changes = Changes()
    if "/" in name:
        raise UsageError("a note that is not written yet can get another name, but not another folder")
    renamed = link._replace(name=posixpath.join(posixpath.dirname(link.name), name))
    taken = view.resolver.file_for(renamed, path)
    if taken:
        raise ConflictError(f"{taken.path} already has that name")
    for mention in pending_mentions(view, link, path):
        note = view.note(mention.path)
        found = note.link_at(mention.span.start) if note else None
        if note and found and found.link.style == "reference":
            block, definition = note.definitions[label_key(found.link)]
            found = found._replace(block=block, link=definition)
        if note and found:
            written = wiki_escaped(name) if found.link.style == "wiki" else markdown_escaped(name)
            piece = _last_segment(parts_of(found.link).name)
            changes.add(mention.path, [Replacement(note.span_of(found.block, piece), written)])
    return changes


def _rename_place(view: View, path: str, place: Place, new_name: str) -> Changes:
    if derived_format(path):
        raise UsageError(f"this heading is in {path}, and only those of Markdown notes can be renamed")
    note, text = source(view, path)
    name = _one_line(new_name)
    if place.kind == "block":
        name = name.removeprefix("^")
        if not re.fullmatch(r"[A-Za-z0-9-]+", name):
            raise UsageError(f"a block id has only Latin letters, digits and hyphens, unlike {name!r}")
    if place.kind in ("block", "id"):
        others = (other for other in note.outline.places if other.kind == place.kind and other != place)
        if any(fold(other.name) == fold(name) for other in others):
            raise ConflictError(f"{path} already has the id {name}")
    position = note.outline.places.index(place)
    index, anchor = list(note.anchors())[position]
    if (
        place.kind == "heading"
        and not anchor.written.text
        and not note.blocks[index].text[: anchor.written.start].endswith(" ")
    ):
        name = " " + name
    changes = editing(path, note.span_of(index, _renamed_part(anchor)), name)
    after = reparsed(view, path, applied(text, changes.edits[path])).outline.places
    if [(new.kind, new.level) for new in after] != [(old.kind, old.level) for old in note.outline.places]:
        raise UsageError(f"{name!r} would not be read as this {'heading' if place.kind == 'heading' else 'id'}")
    return plan_changes(view, changes, {})


def _rename_tag(view: View, tag: str, new_name: str) -> Changes:
    name = _one_line(new_name).removeprefix("#")
    if [found.text for found in find_marks(f"#{name}").tags] != [name]:
        raise UsageError(f"{name!r} is not a tag: it needs a letter, and takes no space or punctuation but - _ /")
    depth = tag.count("/") + 1
    uses = tag_uses(view, tag)
    becoming = {fold("/".join([name, *use.name.split("/")[depth:]])) for use in uses}
    for use in tag_uses(view, name):
        if fold(use.name) in becoming and not is_under(use.name, tag):
            raise ConflictError(f"#{use.name} is already used in {use.path}")
    changes = Changes(unchecked=[path for path, _ in view.store.files.problems() if not derived_format(path)])
    for path in {use.path for use in uses} - set(changes.unchecked):
        note = source(view, path)[0]
        renamed = [(index, found) for index, found in note.tags() if is_under(found.text, tag)]
        pieces = [(index, Piece("/".join(found.text.split("/")[:depth]), found.start)) for index, found in renamed]
        changes.add(path, [Replacement(note.span_of(*piece), name) for piece in pieces])
    return changes


def _rename_label(view: View, path: str, note: Note, link: Link, new_name: str) -> Changes:
    is_footnote, _ = old = label_key(link)
    name = _one_line(new_name).removeprefix("^" if is_footnote else "")
    if re.search(r"[\[\]\s]" if is_footnote else r"[\[\]]|^\^|\\$", name) or not name:
        raise UsageError(f"{name!r} cannot be a {'footnote' if is_footnote else 'reference'} label")
    new = label_key(link._replace(label=Piece(name, 0)))
    if new != old and new in note.definitions:
        raise ConflictError(f"{path} already defines {name}")
    if new != old and note.mentions_label(new):
        written = f"[^{name}]" if is_footnote else f"[{name}]"
        raise ConflictError(f"{path} already has {written} in its text")
    uses = (found for found in note.links if found.link.has_label and label_key(found.link) == old)
    changes = Changes().add(path, [Replacement(note.span_of(found.block, found.link.label), name) for found in uses])
    # On a site a footnote is an anchor too.
    return plan_changes(view, changes, {}) if is_footnote and view.dialects.site_of(path) else changes
