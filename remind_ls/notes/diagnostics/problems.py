"""What is wrong with a note's links, and why it is private where that may surprise.

A false alarm is a bug, so what may be meant otherwise is let pass.
"""

import json
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

from remind_ls.notes.style import style_of
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.marks import Piece
from remind_ls.syntax.markdown.note import Note, NoteLink, label_key
from remind_ls.syntax.markdown.private_flag import find_flag
from remind_ls.syntax.names import fold
from remind_ls.text.positions import Point, Span
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.links.resolver import Target, join
from remind_ls.workspace.privacy.exclusions import pattern_for
from remind_ls.workspace.privacy.screen import Screen
from remind_ls.workspace.settings.schema import Settings

_PLACEHOLDER = re.compile(r"\{\{|\{%|<%|^% |\$\{|\$[A-Z_]{3}")
# In a wiki link most dots belong to a note's name, so only these make it an attachment.
_ATTACHMENT = re.compile(
    r"\.(?:avif|bmp|gif|heic|ico|jpe?g|png|svg|tiff?|webp|flac|m4a|mp3|ogg|wav|3gp|avi|mkv|mov|mp4|ogv|webm"
    r"|pdf|canvas|base|csv|docx|epub|pptx|txt|xlsx|zip)$",
    re.IGNORECASE,
)
_BROKEN_HEADING = re.compile(r"^ {0,3}#{1,6}(\u00a0)", re.MULTILINE)
_FLAG_IS_OFF = (
    "This hides the note from agents, although it is not a proper flag. Write private: true in front matter that "
    "starts on the first line, or put an example in backticks."
)


class Problem(NamedTuple):
    span: Span
    code: str
    message: str
    link: NoteLink | None = None
    target: Target | None = None


def severity_of(settings: Settings, code: str) -> str:
    return str(getattr(settings.diagnostics, code.replace("-", "_")))


def problems_in(
    view: View, path: str, note: Note, lines: range | None = None, *, screen: Screen | None = None
) -> list[Problem]:
    """In order, without those that are switched off. With `lines`, only those that touch them.

    A caller that checks many notes gives one `screen` for all.
    """
    checker = _Checker(view, path, note)
    found = [*checker.of_anchors(), *checker.of_privacy(screen or Screen(view.workspace))]
    for link in note.links:
        span = note.link_span(link)
        if lines is None or (span.start.line < lines.stop and span.end.line >= lines.start):
            found += checker.of_link(link, span)
    wanted = (one for one in found if lines is None or one.link or one.span.start.line in lines)
    return sorted(
        (one for one in wanted if severity_of(view.workspace.settings, one.code) != "off"), key=lambda one: one[:2]
    )


def is_placeholder(target: str) -> bool:
    return _PLACEHOLDER.search(target) is not None


def is_attachment(link: Destination) -> bool:
    if link.wiki:
        return _ATTACHMENT.search(link.name) is not None
    return not is_note(link.name) and re.search(r"\.[A-Za-z]\w{0,7}$", link.name) is not None


class _Checker:
    def __init__(self, view: View, path: str, note: Note) -> None:
        self._view, self._path, self._note = view, path, note

    def of_anchors(self) -> Iterator[Problem]:
        note, seen = self._note, set()
        for index, anchor in note.anchors():
            if anchor.kind == "block" and not note.enclosed("%%", index, anchor.written.start):
                if fold(anchor.name) in seen:
                    message = f"^{anchor.name} is already used in this note, so no link can reach this block."
                    yield Problem(note.span_of(index, anchor.written), "duplicate-block-id", message)
                seen.add(fold(anchor.name))
        for index, block in enumerate(note.blocks):
            for found in (
                _BROKEN_HEADING.finditer(block.text) if block.type == "text" and "#\u00a0" in block.text else ()
            ):
                span = note.span_of(index, Piece(found[1], found.start(1)))
                if note.is_prose(span.start):
                    yield Problem(span, "broken-heading", "This is a no-break space, so the line is not a heading.")

    def of_privacy(self, screen: Screen) -> Iterator[Problem]:
        note = self._note
        has_text_above = False
        for index, block in enumerate(note.blocks):
            if block.type == "code" and has_text_above:
                continue
            has_text_above = has_text_above or block.type not in ("heading", "preamble")
            flag = find_flag(block.text, starts_note=note.starts[index] == 0)
            if flag:
                if not flag.is_proper:
                    span = note.span_of(index, Piece(block.text[flag.start : flag.end], flag.start))
                    yield Problem(span, "private-flag", _FLAG_IS_OFF)
                return
        if inheritance := screen.inheritance(self._path):
            how = "looks like a copy of" if inheritance.way == "copy" else "came from"
            pattern = pattern_for(self._path)
            message = (
                f"This note is hidden from agents, because it {how} {inheritance.origin}, which is private. "
                f"Add {json.dumps('!' + pattern, ensure_ascii=False)} to agents.exclude to show it, "
                "or the same without the ! to keep it hidden."
            )
            yield Problem(Span(Point(0), Point(0)), "private-origin", message)

    def of_link(self, found: NoteLink, span: Span) -> Iterator[Problem]:
        link, destination = found.link, found.destination
        if link.quiet or self._note.enclosed("%%", found.block, link.start) or is_placeholder(link.target.text):
            return
        if link.has_label and (about_label := self._of_label(found)):
            yield Problem(span, *about_label, found)
        if destination and link.has_target:
            target = self._view.resolve_cheaply(destination, self._path)
            if not target and link.style == "wiki" and self._is_other_syntax(found):
                return
            problems = self._of_target(destination, target) if target else self._of_missing(destination)
            yield from (Problem(span, code, message, found, target) for code, message in problems)

    def _is_other_syntax(self, found: NoteLink) -> bool:
        """A wiki's table of contents, an index as in `x[[i]]`, or code in an HTML tag."""
        link = found.link
        before = self._note.blocks[found.block].text[max(link.start - 200, 0) : link.start]
        return link.target.text.strip("_") == "TOC" or re.search(r"(?:\w|<code>[^<]*)\Z", before, re.ASCII) is not None

    def _of_label(self, found: NoteLink) -> tuple[str, str] | None:
        link, note = found.link, self._note
        text, label = note.blocks[found.block].text, link.label.text
        first = note.definitions.get(label_key(link))
        if first:
            repeats = link.style.endswith("definition") and first != (found.block, link)
            differs = repeats and (link.style != "definition" or first[1].target.text != link.target.text)
            return (
                ("duplicate-label", f"{label} is already defined in this note, and the first counts.")
                if differs
                else None
            )
        if link.style == "footnote":
            # `[^a-z]` and `[^0-9]+` are regular expressions.
            is_pattern = (
                not re.fullmatch(r"[\w.:-]+", label)
                or re.fullmatch(r"(?:\w-\w)+_?", label)
                or text[link.end :][:1] in ("+", "*", "{")
            )
            return None if is_pattern else ("missing-footnote", f"The footnote [^{label}] is not defined.")
        shown = text[link.start + link.embed + 1 : link.label.start - 2]
        # `matrix[i][j]`, `[1][2]` and `[x][ ]` are not meant as links.
        is_index = re.search(r"[\w\])]$", text[max(link.start - 1, 0) : link.start]) or text[link.end :][:1] == "["
        is_row = link.label.start > link.start + 2 and (len(shown) < 2 or shown.isdigit() or shown[0] in "!@^")
        return None if is_index or is_row else ("missing-label", f"The label [{label}] is not defined.")

    def _of_missing(self, link: Destination) -> Iterator[tuple[str, str]]:
        name = link.source or link.name if link.wiki else unquote(link.name)
        if link.node_id:
            yield "missing-block", f"There is no node with the id {link.node_id}."
        elif link.wiki and is_attachment(link):
            yield "missing-attachment", f"There is no file named {name}."
        elif link.wiki:
            yield "unwritten-note", f"There is no note named {name} yet."
        elif is_note(name) or not self._may_be_a_route(name):
            yield "missing-attachment" if is_attachment(link) else "missing-note", f"{name} does not exist."

    def _may_be_a_route(self, name: str) -> bool:
        """A site that is built from the notes has pages that are no file here."""
        suffix = posixpath.splitext(name)[1]
        leaves = join(posixpath.dirname(self._path), name).startswith("..")
        return suffix in (".html", ".htm") or (not suffix and (name.startswith("/") or leaves))

    def _of_target(self, link: Destination, target: Target) -> Iterator[tuple[str, str]]:
        if target.rivals and target.rule == "name":
            others = ", ".join(target.rivals[:3]) + ", …" * (len(target.rivals) > 3)
            yield "ambiguous-name", f"This leads to {target.path}, but also fits {others}."
        if not link.wiki and target.rule == "name" and not style_of(self._view).is_vault:
            yield "indirect-path", f"{unquote(link.name)} is not there from this note. It was found at {target.path}."
        elif not link.wiki and target.rule in ("path", "name", "folder") and self._is_miscased(link, target):
            yield "wrong-case", f"The path is spelled {target.path}, which matters on Linux and GitHub."
        if not link.is_plain and target.place is None and self._can_see_into(target):
            where = "this note" if target.path == self._path else target.path
            name = unquote(link.fragment) or link.name
            if name.startswith("^"):
                yield "missing-block", f"There is no block {name} in {where}."
            elif not name.startswith(":~:"):  # A browser's text fragment.
                yield "missing-heading", f"There is no heading {name} in {where}."

    def _can_see_into(self, target: Target) -> bool:
        file = self._view.store.files.get(target.path)
        return not (file and file.problem)

    def _is_miscased(self, link: Destination, target: Target) -> bool:
        real = unicodedata.normalize("NFC", target.path)
        for name in (unquote(link.name), link.name):
            written = name if target.rule == "name" else join(posixpath.dirname(self._path), name)
            if unicodedata.normalize("NFC", written).removesuffix(".html") in real:
                return False
        return True
