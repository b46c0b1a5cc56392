"""What an editor's preview must be told to draw a note: where each link leads, and what each embed holds.

Everything is keyed by how it is written and never by its place, so the answer still holds while the person types.
"""

import os
import posixpath
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from textwrap import dedent
from typing import Literal, NotRequired, TypedDict
from urllib.parse import quote, unquote

from remind_ls.notes.changes import within
from remind_ls.notes.link_text import stem_of
from remind_ls.notes.refactor.inline import named_span
from remind_ls.notes.refactor.transfer import definitions_needed
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.anchor_rules import AnchorRules
from remind_ls.syntax.markdown.destinations import Destination, without_parameters
from remind_ls.syntax.markdown.marks import Link, Place
from remind_ls.syntax.markdown.note import Note, NoteLink, label_key
from remind_ls.syntax.media import Medium, medium_of
from remind_ls.syntax.sites.prose import CODE_DIRECTIVES
from remind_ls.text.lines import Text
from remind_ls.text.positions import Point, Span
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.links.resolver import Target, join
from remind_ls.workspace.settings import obsidian

_DEEPEST = 8
_MOST_EMBEDS = 500
_MOST_CHARACTERS = 1_000_000
_PAST_LIMIT = "It is past the limit on embeds."
_BLOCK_ID = re.compile(r"\s\^[A-Za-z0-9-]++$")
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")

Style = Literal["wiki", "link", "image", "html"]


class CellPiece(TypedDict):
    """A piece of a table's cell."""

    text: str
    href: NotRequired[str]


class ShownTable(TypedDict):
    titles: list[str]
    rows: list[list[list[CellPiece]]]
    caption: str
    remarks: list[str]


class ShownLink(TypedDict):
    style: Style
    written: str
    """A wiki link's source, with a table's escaped pipes as plain ones. For any other link, its address."""
    text: str
    href: str | None
    """From the folder of the previewed note. None if the link leads nowhere."""
    medium: NotRequired[Medium]
    embedded: NotRequired["Embedded"]
    table: NotRequired[ShownTable]
    problem: NotRequired[str]
    """Why an embed is only a link."""


class ShownPage(TypedDict):
    links: list[ShownLink]
    bases: dict[str, ShownTable]
    """By the text of their code blocks."""
    respellings: dict[str, str]
    """Markdown to read in place of each of a site generator's tags that makes a link."""
    admonitions: bool
    code_directives: list[str] | None
    """Those of MyST's directives that hold no Markdown. None where there are no directives."""
    indented_code: bool
    definition_lists: bool
    bare_sizes: bool
    """Whether `![250](a.png)` gives a width, as in Obsidian. Elsewhere the number is the picture's name."""


class Embedded(ShownPage):
    markdown: str


@dataclass(frozen=True)
class BaseRunner:
    """How to run bases. Each is given the path of the note that holds it."""

    of_embed: Callable[[str, Destination, Target], ShownTable | None]
    in_blocks: Callable[[str, Note, Span], dict[str, ShownTable]]


@dataclass(frozen=True)
class _Excerpt:
    """A note, or what an embed names of one."""

    path: str
    note: Note
    span: Span
    outer: tuple[tuple[str, Span], ...] = ()
    """The excerpts that it stands in."""


@dataclass(frozen=True)
class _PreviewAnchors(AnchorRules):
    """A preview gives each heading GitHub's anchor, on a site too, and hides its block id."""

    def text_of(self, place: Place) -> str:
        return _BLOCK_ID.sub("", super().text_of(place)).strip()


class Addresses:
    """Where links lead, from the folder of the previewed note."""

    def __init__(self, view: View, origin: str) -> None:
        self._workspace, self._origin = view.workspace, origin
        self._outline = cache(lambda path: view.outline(path).under(_PreviewAnchors()))

    def of(self, target: Target, fragment: str = "") -> str:
        if is_note(target.path):
            fragment = self._anchor_in_note(target)
        anchor = f"#{quote(fragment, safe='=')}" if fragment else ""
        if target.path == self._origin:
            return anchor or "#"
        there = self._workspace.locate(target.path)
        try:
            relative = os.path.relpath(there, self._workspace.locate(self._origin).parent)
        except ValueError:  # A repository's memory may lie on another drive.
            return there.as_uri()
        return quote(relative.replace(os.sep, "/"), errors="surrogateescape") + anchor

    def _anchor_in_note(self, target: Target) -> str:
        """A preview opens another note at headings only, so there a link to a block leads to its section."""
        place = target.place
        if place is None or place.kind == "top":
            return ""
        if place.kind == "block" and target.path == self._origin:
            return f"^{place.name}"
        outline = self._outline(target.path)
        last_line = place.line + (place.kind == "id" and not place.level)  # A label stands right above its heading.
        above = bisect_right(outline.headings, last_line, key=lambda heading: heading.line)
        return outline.slug_of(outline.headings[above - 1]) if above else ""


class PageBuilder:
    def __init__(self, view: View, path: str, tables: BaseRunner) -> None:
        self._view, self._path, self._tables = view, path, tables
        self._addresses, self._text = Addresses(view, path), cache(view.text)
        self._is_vault = obsidian.is_vault(view.workspace.root.path)
        self._embeds = self._characters = 0

    def page(self, note: Note, text: Text) -> ShownPage:
        span = Span(Point(0), text.end_of(len(text.lines) - 1))
        return self._page(_Excerpt(self._path, note, span), note.links)

    def _page(self, part: _Excerpt, links: list[NoteLink]) -> ShownPage:
        note = part.note
        shown: dict[tuple[Style, str], ShownLink] = {}
        respellings = {}
        for index, link, destination in links:
            block = note.blocks[index]
            if not destination or block.front_matter or note.enclosed("%%", index, link.start):
                continue
            target = self._view.resolve_cheaply(destination, part.path)
            style, written, respelling = _as_written(note, index, link, target)
            respellings.update(respelling)
            if (style, written) not in shown:
                shown[style, written] = one = self._link(part, style, written, link, destination, target)
                if link.embed and style != "html" and target:
                    self._fill(one, part, destination, target)
        flavour = self._view.workspace.flavour_of(part.path)
        return {
            "links": list(shown.values()),
            "bases": self._tables.in_blocks(part.path, note, part.span),
            "respellings": respellings,
            "admonitions": flavour.admonitions,
            "code_directives": sorted(CODE_DIRECTIVES) if flavour.myst else None,
            "indented_code": flavour.indented_code,
            "definition_lists": flavour.definition_lists,
            "bare_sizes": self._is_vault,
        }

    def _link(
        self, part: _Excerpt, style: Style, written: str, link: Link, destination: Destination, target: Target | None
    ) -> ShownLink:
        names = without_parameters(link.target.text).split("#")
        name = " › ".join(one for one in names if one and not (link.embed and one.startswith("^")))
        # On a site, the generator gives words to a link that has none.
        is_on_site = style == "link" and self._view.dialects.site_of(part.path)
        text = (link.label.text.strip() or name) if style == "wiki" else name if is_on_site else ""
        if target is None and style != "wiki" and part.path != self._path:
            # As it is written, it would count from the folder of the previewed note.
            target = Target(join(posixpath.dirname(part.path), unquote(destination.name)), None, "path")
        fragment = destination.fragment if destination.wiki else unquote(destination.fragment)
        href = self._addresses.of(target, fragment) if target else None
        return {"style": style, "written": written, "text": text, "href": href}

    def _fill(self, shown: ShownLink, part: _Excerpt, destination: Destination, target: Target) -> None:
        """Add what an embed holds."""
        if medium := medium_of(target.path):
            shown["medium"] = medium
        elif is_note(target.path):
            shown["text"] = shown["text"] or stem_of(target.path)
            embedded = self._embedded(part, self._view.resolve(destination, part.path) or target)
            if isinstance(embedded, str):
                shown["problem"] = embedded
            else:
                shown["embedded"] = embedded
        elif table := self._tables.of_embed(part.path, destination, target):
            shown["text"] = shown["text"] or posixpath.basename(target.path)
            shown["table"] = table

    def _embedded(self, outer: _Excerpt, target: Target) -> Embedded | str:
        """Or else why it cannot be shown."""
        if self._is_outside(target):
            return "It is outside the workspace."
        note, text = self._view.note(target.path), self._text(target.path)
        if note is None or text is None:
            return "This note cannot be read."
        if target.place is None:
            return "The heading or block is missing."
        if all(block.front_matter for block in note.blocks):
            return "This note is empty."
        if self._embeds >= _MOST_EMBEDS:
            return _PAST_LIMIT
        span = named_span(note, text, target.place)
        chain = (*outer.outer, (outer.path, outer.span))
        is_previewed_note = target.path == self._path and target.place.kind == "top"
        if is_previewed_note or (target.path, span) in chain:
            return "It would contain itself."
        if len(chain) > _DEEPEST:
            return _PAST_LIMIT
        self._embeds += 1  # Even if it proves too long, since finding that out is the work.
        links = _links_within(note, span)
        definitions = definitions_needed(note, links, span)
        markdown = "\n\n".join([_body(note, text, span), *(_between(text, other) for other in definitions)])
        if self._characters + len(markdown) > _MOST_CHARACTERS:
            return _PAST_LIMIT
        self._characters += len(markdown)
        links += [found for other in definitions for found in _links_within(note, other)]
        return {**self._page(_Excerpt(target.path, note, span, chain), links), "markdown": markdown}

    def _is_outside(self, target: Target) -> bool:
        """Opening a note must not read whatever file it names, by `..` or through a symlink."""
        workspace = self._view.workspace
        real = Path(os.path.realpath(workspace.locate(target.path)))
        return target.rule == "unindexed" and not workspace.mount.contains(real)


def _links_within(note: Note, span: Span) -> list[NoteLink]:
    first, last = (bisect_right(note.starts, point.line) - 1 for point in span)
    start, end = (bisect_left(note.links, block, key=lambda found: found.block) for block in (first, last + 1))
    return [found for found in note.links[start:end] if within(note.link_span(found), span)]


def _as_written(note: Note, index: int, link: Link, target: Target | None) -> tuple[Style, str, dict[str, str]]:
    """What a renderer knows a link by. If it would see no link there, also how to respell the text so that it does."""
    style: Style = "image" if link.embed else "link"
    if link.style == "reference":
        index, link = note.definitions[label_key(link)]
    text = note.blocks[index].text
    source = text[link.start : link.end]
    if link.style == "wiki":
        return "wiki", source.replace("\\|", "|"), {}
    if link.style == "html":
        return "html", link.target.text, {}
    if link.style != "tag" and not (link.style == "definition" and link.form):
        return style, link.target.text, {}
    address = quote(link.target.text + (f"#{link.fragment.text}" if link.fragment.text else ""), safe="")
    address = f"{link.form}%3A{address}"
    if target is None:
        return style, address, {}
    if link.style == "definition":
        return style, address, {source: f"[{link.label.text}]: {address}"}
    if source.startswith(("[", "![", "](")):
        return style, address, {text[max(link.label.end, link.start) : link.end]: f"]({address})"}
    if text[: link.start].endswith(('="', "='")):
        return "html", address, {text[link.start - 2 : link.end]: text[link.start - 2 : link.start] + address}
    if source == link.target.text:  # A directive's argument. As bare words it could stand anywhere.
        return style, source, {}
    # As HTML, since the tag may stand within some.
    if medium_of(target.path) == "image":
        return "html", address, {source: f'<img src="{address}" alt="">'}
    words = _PUNCTUATION.sub(lambda found: f"&#{ord(found[0])};", source)
    return "html", address, {source: f'<a href="{address}">{words}</a>'}


def _body(note: Note, text: Text, span: Span) -> str:
    """A comment that reaches past either end is closed there."""
    start, end = (note.offset_at(point) for point in span)
    body = _between(text, span)
    if not (start and note.blocks[start[0]].type == "code"):
        body = dedent(body)  # An item of a nested list would be code.
    opening, closing = ("%%" if at and note.enclosed("%%", at[0], at[1] - 1) else "" for at in (start, end))
    return opening + body + closing


def _between(text: Text, span: Span) -> str:
    lines = text.lines[span.start.line : span.end.line + 1]
    lines[-1] = lines[-1][: span.end.column]
    lines[0] = lines[0][span.start.column :]
    return "\n".join(lines)
