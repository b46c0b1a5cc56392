"""Convert the link at the cursor between its wiki, inline and reference forms."""

import re
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote

from remind_ls.notes.actions import Action, Selection
from remind_ls.notes.changes import Changes, Replacement, appended
from remind_ls.notes.link_text import bracket_escaped, markdown_escaped, stem_of, wiki_escaped
from remind_ls.notes.refactor.transfer import definition_span
from remind_ls.syntax.file_formats import NOTE_SUFFIX, is_note, without_suffix
from remind_ls.syntax.markdown.destinations import (
    Destination,
    is_attachment,
    is_external,
    markdown_destination,
    without_parameters,
)
from remind_ls.syntax.markdown.inlines import inline_links
from remind_ls.syntax.markdown.note import NoteLink, label_key
from remind_ls.syntax.names import slug
from remind_ls.text.positions import Point, Span


class _LinkContent(NamedTuple):
    """What all three forms have."""

    span: Span
    mark: str
    """`!` for an embed."""
    text: str
    address: str
    """As it stands in parentheses or in a definition, with any title."""


def conversions(at: Selection) -> Iterator[Action]:
    found = _link_at(at)
    if found is None or at.note.blocks[found.block].front_matter:
        return
    link = _read(at, found)
    if link is None:
        return
    style = found.link.style
    if style != "wiki" and (wiki := _as_wiki(at, found, link)):
        yield Action("Convert to a wiki link", "refactor.rewrite", partial(_replace, at, found, link, wiki))
    if style != "inline":
        inline = f"{link.mark}[{link.text}]({link.address})"
        yield Action("Convert to an inline link", "refactor.rewrite", partial(_replace, at, found, link, inline))
    if style != "reference":
        yield Action("Convert to a reference link", "refactor.rewrite", partial(_to_reference, at, link))


def _link_at(at: Selection) -> NoteLink | None:
    note = at.note
    found = note.link_at(at.span.start)
    if found:
        return found if found.link.style in ("wiki", "inline", "reference") else None
    # Links to the web are not among a note's `links`, but can be converted too.
    index, offset = note.offset_at(at.span.start) or (0, -1)
    if offset < 0 or note.blocks[index].type == "code":
        return None
    block = note.blocks[index]
    for link in inline_links(block.text, table=block.type == "table"):
        if link.start <= offset <= link.end:
            return NoteLink(index, link, None)
    return None


def _read(at: Selection, found: NoteLink) -> _LinkContent | None:
    note, (index, link, destination) = at.note, found
    text = note.blocks[index].text
    start = Point(note.starts[index]).after(text[: link.start])
    span = Span(start, start.after(text[link.start : link.end]))
    mark = "!" if link.embed else ""
    if link.style == "inline":
        return _LinkContent(span, mark, link.label.text, _one_line(text[link.label.end + 2 : link.end - 1]))
    if link.style == "reference":
        if label_key(link) not in note.definitions:
            return None
        is_full = link.label.start > link.start + link.embed + 1
        shown = text[link.start + link.embed + 1 : link.label.start - 2] if is_full else link.label.text
        return _LinkContent(
            span, mark, shown, _one_line(at.source(definition_span(note, label_key(link))).partition("]:")[2])
        )
    # No other form has a weight, a source or an id.
    if not destination or without_parameters(link.target.text) != link.target.text:
        return None
    # Nor has one an image's size, or the embedding of a note.
    if link.embed and (
        not is_attachment(destination) or re.fullmatch(r"\d+(?:x\d+)?", link.label.text.rpartition("|")[2].strip())
    ):
        return None
    address = _address(at, destination)
    return _LinkContent(
        span, mark, link.label.text.strip() or bracket_escaped(link.target.text.strip().lstrip("#")), address
    )


def _one_line(text: str) -> str:
    return re.sub(r"\s*\n[ \t>]*", " ", text).strip()


def _address(at: Selection, link: Destination) -> str:
    target = at.view.resolve(link, at.path)
    if target and ((target.place and is_note(target.path)) or not link.fragment):
        return at.writer(-1).address(target.path, target.place)
    if target:
        written = at.writer(-1).markdown_path(target.path)
    elif is_attachment(link) or is_note(link.name):
        written = markdown_escaped(link.name)
    else:
        written = markdown_escaped(link.name + NOTE_SUFFIX)
    return f"{written}#{markdown_escaped(link.fragment)}" if link.fragment else written


def _as_wiki(at: Selection, found: NoteLink, link: _LinkContent) -> str | None:
    address = re.fullmatch(r"<([^<>]*)>|(\S+)", link.address)  # A title would be lost.
    shown = re.sub(r"\\(\W)", r"\1", _one_line(link.text))
    written = (address[1] or address[2] or "") if address else ""
    if not address or is_external(written) or re.search(r"[\[\]|]", shown):
        return None
    destination = markdown_destination(written)
    writer = at.writer(link.span.start.line)
    target = at.view.resolve(destination, at.path)
    if target and ((target.place and is_note(target.path)) or not destination.fragment):
        return None if target.rule == "unindexed" else link.mark + writer.wiki_link(target.path, target.place, shown)
    name = writer.wiki_name(target.path) if target else wiki_escaped(without_suffix(unquote(destination.name)))
    fragment = f"#{unquote(destination.fragment)}" if destination.fragment else ""
    return f"{link.mark}[[{writer.labelled(name + fragment, shown)}]]"


def _replace(at: Selection, found: NoteLink, link: _LinkContent, new: str) -> Changes:
    """A definition that nothing uses any more goes too."""
    note = at.note
    edits = [Replacement(link.span, new)]
    key = label_key(found.link)
    if (
        found.link.style == "reference"
        and sum(other.link.style == "reference" and label_key(other.link) == key for other in note.links) == 1
    ):
        start, end = definition_span(note, key)
        if not start.column and start.line:
            alone = (
                note.span_of(note.definitions[key][0]) == (start, end)
                and start.line > 1
                and not at.text.lines[start.line - 1].strip()
            )
            last_kept_line = start.line - (2 if alone else 1)  # The blank line above goes with it.
            edits.append(Replacement(Span(at.text.end_of(last_kept_line), end), ""))
    return _merged(at, edits)


def _to_reference(at: Selection, link: _LinkContent) -> Changes:
    note = at.note
    for key, (_, definition) in note.definitions.items():
        if not key[0] and at.source(definition_span(note, key)).partition("]:")[2].strip() == link.address:
            return _merged(at, [Replacement(link.span, f"{link.mark}[{link.text}][{definition.label.text}]")])
    base = slug(link.text)[:40].strip("-") or slug(stem_of(link.address)) or "link"
    label, number = base, 1
    while note.mentions_label((False, label)):
        number += 1
        label = f"{base}-{number}"
    final = note.blocks[-1]
    follows_others = sum(other.style == "definition" for other in final.marks.links) == final.height
    added = appended(at.text, f"[{label}]: {link.address or '<>'}", tight=follows_others)
    return _merged(at, [Replacement(link.span, f"{link.mark}[{link.text}][{label}]"), added])


def _merged(at: Selection, edits: list[Replacement]) -> Changes:
    first, *rest = sorted(edits)
    if rest and first.span.end == rest[0].span.start:
        edits = [Replacement(Span(first.span.start, rest[0].span.end), first.text + rest[0].text)]
    return Changes().add(at.path, edits)
