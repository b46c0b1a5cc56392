"""Turn a note into Markdown that other programs read: embeds become text, and wiki links ordinary links."""

import posixpath
import re
from collections.abc import Iterator
from copy import copy
from itertools import accumulate
from os.path import commonprefix
from typing import NamedTuple
from urllib.parse import quote, unquote

from remind_ls.history.past import Past
from remind_ls.history.past_links import PastCatalog
from remind_ls.notes.changes import within
from remind_ls.notes.refactor.inline import named_span
from remind_ls.notes.refactor.transfer import definitions_needed
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.destinations import Destination, without_parameters
from remind_ls.syntax.markdown.marks import Link
from remind_ls.syntax.markdown.note import Note, NoteLink, label_key
from remind_ls.syntax.markdown.parser import parse
from remind_ls.text.lines import Text
from remind_ls.text.positions import Point, Span
from remind_ls.workspace.links.resolver import Resolver, Target, join

_DEEPEST = 24
_MOST_EMBEDS = 5000
_MOST_CHARACTERS = 20_000_000
_PICTURE = re.compile(r"\.(?:avif|bmp|gif|jpe?g|png|svg|tiff?|webp)$", re.IGNORECASE)
_SIZE = re.compile(r"(?:^|\\?\|)\s*\d+(?:x\d+)?\s*$")
_MARGIN = re.compile(r"(?:[ \t]*(?:>|(?:[-+*]|\d{1,9}[.)]|\[\^[^\]\s]+\]:)(?=[ \t])))*[ \t]*")
_BREAKS_YAML = re.compile(r"""[:#"'\\,\[\]{}&*!|>%@`]""")


class _Edit(NamedTuple):
    """Offsets are from the start of the note."""

    start: int
    end: int
    text: str


class _Source:
    """One use of a note. Each has labels of its own, as two notes may both have a `[^1]`."""

    def __init__(self, path: str, note: Note, text: str) -> None:
        self.path, self.note, self.text, self.label_suffix = path, note, text, ""
        self.lines = Text.of(text)
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self.lines.lines)]
        self.hidden_parts = list(_hidden_parts(self))

    def offset(self, point: Point) -> int:
        return self._line_starts[point.line] + point.column

    def block_start(self, index: int) -> int:
        return self._line_starts[self.note.starts[index]]

    def line_before(self, offset: int) -> str:
        return self.text[self.text.rfind("\n", 0, offset) + 1 : offset]

    def line_after(self, offset: int) -> str:
        end = self.text.find("\n", offset)
        return self.text[offset : None if end < 0 else end]


class Expansion:
    def __init__(self, past: Past, path: str) -> None:
        self._catalog = PastCatalog(past)
        self._resolver = Resolver(self._catalog)
        self._path = path
        self._sources: dict[str, _Source] = {}
        self._open: list[tuple[str, Span]] = []
        """The embeds that are being expanded."""
        self._definitions: list[str] = []
        self._embeds = self._characters = 0
        self.problems: dict[str, None] = {}
        """What was not expanded, and why."""

    def text(self) -> str:
        source = self._source(self._path, "")
        body = self._converted(source, Span(Point(0), source.lines.end_of(len(source.lines.lines) - 1)))
        return "\n\n".join([body.strip("\n"), *self._definitions]) + "\n"

    def _source(self, path: str, label_suffix: str) -> _Source:
        if path not in self._sources:
            note, text = self._catalog.note(path), self._catalog.past.text(path)
            assert note is not None and text is not None
            self._sources[path] = _Source(path, note, text)
        source = copy(self._sources[path])
        source.label_suffix = label_suffix
        return source

    def _converted(self, source: _Source, span: Span) -> str:
        done, end = source.offset(span.start), source.offset(span.end)
        edits = list(source.hidden_parts)
        for found in source.note.links:
            if within(source.note.link_span(found), span) and not source.note.enclosed(
                "%%", found.block, found.link.start
            ):
                edits += self._link_edits(source, found)
        pieces = []
        for edit in sorted(edits):
            if edit.end > done and edit.start < end:  # A comment may reach past either end, or hold another edit.
                pieces += [source.text[done : max(edit.start, done)], edit.text]
                done = edit.end
        return "".join([*pieces, source.text[done:end]])

    def _link_edits(self, source: _Source, found: NoteLink) -> Iterator[_Edit]:
        index, link, destination = found
        base = source.block_start(index)
        if link.has_label and source.label_suffix and label_key(link) in source.note.definitions:
            yield _relabelled(source, link, base)
        if destination is None or link.style in ("reference", "tag"):
            return
        block = source.note.blocks[index]
        start, end = base + link.start, base + link.end
        if block.front_matter:
            if link.style == "wiki":
                yield _Edit(start, end, " ".join(_BREAKS_YAML.sub(" ", _words(link)).split()))
            return
        target = self._resolver.resolve(destination, source.path)
        is_embed = link.embed and link.style != "html" and (target is None or is_note(target.path))
        body = self._embedded(source, found, target) if is_embed and not _PICTURE.search(destination.name) else None
        if body is not None and block.type in ("table", "heading") and _is_phrase(body):
            yield _Edit(start, end, re.sub(r"(?<!\\)\|", r"\|", body.replace("\n", " ")))
        elif body is not None and block.type not in ("table", "heading"):
            yield _placed(source, start, end, body)
        elif link.style == "wiki":
            written = self._as_link(source, link, destination, target)
            yield _Edit(start, end, re.sub(r"(?<!\\)\|", r"\|", written) if block.type == "table" else written)
        else:
            if link.embed and link.style == "inline" and target and is_note(target.path):
                yield _Edit(start, start + 1, "")
            if target or source.path != self._path:
                address = self._markdown_address(source, destination, target)
                yield _Edit(base + link.target.start, base + link.target.end, address)
        if body is not None and block.type in ("table", "heading") and not _is_phrase(body):
            self._leave(link, f"does not fit in a {block.type}")

    def _embedded(self, source: _Source, found: NoteLink, target: Target | None) -> str | None:
        """None if it is to stay a link."""
        if target is None or target.place is None:
            self._leave(found.link, "leads nowhere")
            return None
        inner = self._source(target.path, f"-embed{self._embeds + 1}")
        note = inner.note
        if all(block.front_matter for block in note.blocks):
            return ""
        span = named_span(note, inner.lines, target.place)
        chain = [*self._open, (source.path, source.note.link_span(found))]
        if any(path == inner.path and within(embed, span) for path, embed in chain):
            self._leave(found.link, "would contain itself")
            return None
        if len(chain) > _DEEPEST or self._embeds >= _MOST_EMBEDS or self._characters > _MOST_CHARACTERS:
            self._leave(found.link, "is past the limit on embeds")
            return None
        self._embeds += 1
        self._characters += inner.offset(span.end) - inner.offset(span.start)
        outer, self._open = self._open, chain
        links = [link for link in note.links if within(note.link_span(link), span)]
        body = self._converted(inner, span)
        for definition in definitions_needed(note, links, span):
            self._definitions.append(self._converted(inner, definition))
        self._open = outer
        is_code = note.blocks[note.block_at(span.start.line) or 0].type == "code"
        return (body if is_code else _outdented(body)).strip("\n").rstrip()

    def _as_link(self, source: _Source, link: Link, destination: Destination, target: Target | None) -> str:
        words = re.sub(r"(?<!\\)[\[\]]", r"\\\g<0>", _words(link))
        path = target.path if target else join(posixpath.dirname(source.path), destination.name)
        if link.embed and _PICTURE.search(path):
            return f"![{_SIZE.sub('', words) if link.label.text else ''}]({self._address(path)})"
        if target is None:
            return words
        fragment = self._slug(target) if is_note(path) else destination.fragment
        if path == self._path and not fragment:
            return words
        return f"[{words}]({self._with_fragment(path, fragment)})"

    def _markdown_address(self, source: _Source, destination: Destination, target: Target | None) -> str:
        """A vault finds a file by its bare name and a heading by its words, where others need a path and a slug."""
        path = target.path if target else join(posixpath.dirname(source.path), unquote(destination.name))
        fragment = (self._slug(target) if target else "") or destination.fragment
        return self._with_fragment(path, fragment)

    def _slug(self, target: Target) -> str:
        if not is_note(target.path) or target.place is None or target.place.kind not in ("heading", "id"):
            return ""
        return self._resolver.outline(target.path).slug_of(target.place)

    def _with_fragment(self, path: str, fragment: str) -> str:
        if not fragment:
            return self._address(path)
        anchor = re.sub(r"[\s()<>]", lambda found: quote(found[0]), fragment)
        return f"{'' if path == self._path else self._address(path)}#{anchor}"

    def _address(self, path: str) -> str:
        """From the folder of the note that is shown."""
        folder = posixpath.dirname(self._path)
        return quote(posixpath.relpath(f"/{path}", f"/{folder}"), errors="replace")

    def _leave(self, link: Link, reason: str) -> None:
        self.problems[f"the embed of {link.target.text} {reason}"] = None


def _words(link: Link) -> str:
    """What a reader sees of a wiki link."""
    parts = (part.strip().removeprefix("^") for part in without_parameters(link.target.text).split("#"))
    label = _SIZE.sub("", link.label.text) if link.embed and not _PICTURE.search(link.target.text) else link.label.text
    return label.strip() or " > ".join(filter(None, parts))


def _hidden_parts(source: _Source) -> Iterator[_Edit]:
    """The `%%` comments and block ids, which other programs would print."""
    note = source.note
    fences = [
        source.block_start(index) + fence.start
        for index, block in enumerate(note.blocks)
        for fence in block.marks.fences
        if fence.text == "%%"
    ]
    yield from (_Edit(start, end + 2, "") for start, end in zip(fences[::2], fences[1::2], strict=False))
    for index, anchor in note.anchors():
        if anchor.kind == "block":
            caret = source.block_start(index) + anchor.written.start - 1
            before = source.line_before(caret)
            yield _Edit(caret - len(before) + len(before.rstrip()), caret + 1 + len(anchor.written.text), "")


def _relabelled(source: _Source, link: Link, base: int) -> _Edit:
    end = base + link.label.end
    if link.style == "reference" and link.label.start - link.start <= 1 + link.embed:  # Its label is its text too.
        return _Edit(end, base + link.end, f"][{link.label.text}{source.label_suffix}]")
    return _Edit(end, end, source.label_suffix)


def _is_phrase(body: str) -> bool:
    blocks = parse(body.split("\n")).blocks
    return not blocks or (len(blocks) == 1 and blocks[0].type == "text" and not body.startswith((">", "<", "$$")))


def _placed(source: _Source, start: int, end: int, body: str) -> _Edit:
    """Within its sentence if it is a phrase. Else as blocks of its own, inside the quote or item that it stands in."""
    before, after = source.line_before(start), source.line_after(end)
    margin = _MARGIN.match(before)
    assert margin
    indent = re.sub(r"[^>\s]", " ", margin[0])
    is_first, is_last = margin.end() == len(before), not after.strip()
    if not _is_phrase(body) or (is_first and is_last and not indent):
        above = source.line_before(max(start - len(before) - 1, 0))
        below = source.line_after(end + len(after) + 1)
        opens_item = indent != margin[0]
        opening = "\n\n" if not is_first else "\n" if above.strip("> \t") and not opens_item else ""
        closing = "\n\n" if not is_last else "\n" if below.strip("> \t") else ""
        body = opening + body + closing
        end += 0 if is_last else len(after) - len(after.lstrip())
    return _Edit(start, end, body.replace("\n", "\n" + indent))


def _outdented(body: str) -> str:
    """An item of a nested list would be code."""
    lines = body.split("\n")
    shared = commonprefix([line[: len(line) - len(line.lstrip())] for line in lines if line.strip()])  # noqa: RUF071
    return "\n".join(line.removeprefix(shared) for line in lines)
