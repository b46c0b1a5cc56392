"""Replace a link with the note, section or block that it leads to."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import count

from remind_ls.notes.actions import Action, Selection
from remind_ls.notes.backlinks import links_into
from remind_ls.notes.block_ids import addressable
from remind_ls.notes.carrying import carried, definitions_needed, relevelled
from remind_ls.notes.changes import Changes, Replacement, appended, insertion, source, within
from remind_ls.notes.relinking import Rehearsal, Relinker
from remind_ls.notes.subjects import Followed, follow
from remind_ls.syntax.marks import Piece
from remind_ls.syntax.names import is_note
from remind_ls.syntax.note import Note, label_key
from remind_ls.syntax.outline import Place
from remind_ls.syntax.positions import Point, Span
from remind_ls.syntax.text import Text
from remind_ls.workspace.resolver import Target

_TRAILING_ID = re.compile(r"[ \t]+\^[A-Za-z0-9-]+\Z")


def inlinings(at: Selection) -> Iterator[Action]:
    followed = follow(at.view, at.path, at.span.start)
    if not followed or followed.link.link.style not in ("wiki", "inline", "reference"):
        return
    target = followed.target
    if not target or not target.place or target.path == at.path or not is_note(target.path):
        return
    note = at.view.note(target.path)
    if (
        at.note.blocks[followed.link.block].type not in ("text", "list")
        or not note
        or all(one.front_matter for one in note.blocks)
    ):
        return
    what = target.path if target.place.kind == "top" else f"this part of {target.path}"
    yield Action(
        f"Inline {what}", "refactor.inline", partial(_inline, at, followed, target, target.place, remove=False)
    )
    # Only where nothing would be lost: no other link, no front matter and no unsaved text.
    is_spare = (
        not note.blocks[0].front_matter and target.rule != "unindexed" and target.path not in at.view.changed_drafts
    )
    if (
        target.place.kind == "top"
        and is_spare
        and sum(one.mention.path != target.path for one in links_into(at.view, target.path)) == 1
    ):
        plan = partial(_inline, at, followed, target, target.place, remove=True)
        yield Action(f"Inline {what} and delete it", "refactor.inline", plan)


def _inline(at: Selection, followed: Followed, target: Target, place: Place, *, remove: bool) -> Changes:
    view = at.view
    note, text = source(view, target.path)
    span = _named_span(note, text, place)
    inside = [found for found in note.links if within(note.link_span(found), span)]
    borrowed = definitions_needed(note, inside, span)
    travelling = [
        found for found in note.links if any(within(note.link_span(found), part) for part in (span, *borrowed))
    ]
    # A link to one of its own headings goes on working as it is, once the note is gone.
    mended = [one for one in travelling if not (remove and one.destination and not one.destination.name)]

    edits = Relinker(view, Rehearsal(view, {}, {}), lambda same: same, {}).mend(target.path, note, mended, at.path)
    used = {label_key(found.link) for found in travelling if found.link.has_label}
    for found in travelling:
        if found.link.has_label and (key := label_key(found.link)) in at.note.definitions:
            names = ((key[0], f"{key[1]}-{number}") for number in count(2))
            free = next(name for name in names if name not in at.note.definitions and name not in used)[1]
            edits.append(
                _relabelled(
                    note,
                    found.block,
                    found.link.label,
                    free,
                    shows_label=found.link.style == "reference" and found.link.label.start - found.link.start <= 2,
                )
            )
    levels = [heading.level for heading in note.outline.headings if span.start.line <= heading.line <= span.end.line]
    owner = at.note.parents[followed.link.block]
    edits += relevelled(note, span, (0 if owner is None else at.note.blocks[owner].level) + 1 - min(levels, default=1))

    body = carried(text, span, edits)
    is_phrase = "\n" not in body and (
        place.kind == "block" or note.blocks[note.block_at(span.start.line) or 0].type == "text"
    )
    changes = Changes(removed=[target.path] * remove).add(
        at.path, _put_in(at, followed, body if remove else _TRAILING_ID.sub("", body), is_phrase)
    )
    if borrowed:
        at_end = appended(at.text, "\n\n".join(carried(text, part, edits) for part in borrowed))
        *earlier, last = changes.edits[at.path]
        joined = (
            [Replacement(last.span, last.text + at_end.text)] if last.span.end == at_end.span.start else [last, at_end]
        )
        changes.edits[at.path] = earlier + joined
    return changes


def _relabelled(note: Note, index: int, label: Piece, new: str, *, shows_label: bool) -> Replacement:
    if not shows_label:
        return Replacement(note.span_of(index, label), new)
    rest = "][" if note.blocks[index].text.startswith("][]", label.end) else ""
    return Replacement(note.span_of(index, Piece(rest, label.end)), f"][{new}")


def _named_span(note: Note, text: Text, place: Place) -> Span:
    if place.kind == "block" and (one := next((one for one in addressable(note) if one.id == place.name), None)):
        start = Point(one.line).after(text.lines[one.line][: text.lines[one.line].index(one.text.partition("\n")[0])])
        return Span(start, start.after(one.text))
    index = note.block_at(place.line) or 0
    last = len(note.blocks) if place.kind == "top" else note.section_end(index)
    return Span(Point(note.starts[index]), note.span_of(last - 1).end)


def _put_in(at: Selection, followed: Followed, body: str, is_phrase: bool) -> list[Replacement]:
    """In the link's place where it fits, and else below the block, with the link's words left behind."""
    index, link, destination = followed.link
    span, block = at.note.link_span(followed.link), at.note.span_of(index)
    if is_phrase:
        return [Replacement(span, body)]
    above, below = (
        at.text.lines[line].strip() if 0 <= line < len(at.text.lines) else ""
        for line in (span.start.line - 1, block.end.line + 1)
    )
    ending = "\n" * bool(below)
    if at.source(block).strip() == at.source(span):
        return [Replacement(block, "\n" * bool(above) + body + ending)]
    words = link.label.text if link.style != "reference" else at.source(span)[link.embed + 1 :].partition("]")[0]
    words = words or (destination.name or destination.fragment if destination else "")
    if span.end == block.end:
        return [Replacement(span, f"{words}\n\n{body}{ending}")]
    return [Replacement(span, words), insertion(block.end, f"\n\n{body}{ending}")]
