"""What the finder of a diagnostic rule is given, and what it yields."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.markdown.destinations import Destination, has_template_placeholder
from remind_ls.syntax.markdown.note import Note, NoteLink
from remind_ls.syntax.markdown.private_flag import PrivateFlag, find_flag
from remind_ls.text.positions import Point, Span
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.links.resolver import Target
from remind_ls.workspace.privacy.screen import Screen

WHOLE_FILE = Span(Point(0), Point(0))
"""Where a problem is shown that has no place of its own."""


class CheckedLink(NamedTuple):
    """A link to something in the workspace."""

    written: NoteLink
    span: Span
    destination: Destination


class Problem(NamedTuple):
    """The fields after `message` are for the quick fixes."""

    span: Span
    message: str
    link: NoteLink | None = None
    target: Target | None = None
    node: NodeRow | None = None


class Diagnostic(NamedTuple):
    """A problem, with the code of the rule that found it and the severity that the settings give that rule."""

    code: str
    severity: str
    problem: Problem


@dataclass
class CheckedFile:
    """One file under check. What several rules need, such as where its links lead, is worked out once."""

    view: View
    path: str
    note: Note
    """Empty if the file cannot be parsed."""
    screen: Screen
    """Says why a note is private. One serves all the files of a check."""
    lines: range | None = None
    """If given, only the problems on these lines are wanted."""
    linked_file_ids: Collection[int] | None = None
    """The files with a link to or from another, if orphans are wanted."""
    commit_ages: Mapping[str, int] | None = None
    """For each path, how many commits ago git last changed it, if stale notes are wanted."""

    @cached_property
    def private_flag(self) -> tuple[int, PrivateFlag] | None:
        """The first `private: true`, with the index of its block. One in code below the note's text is an example."""
        note, has_text_above = self.note, False
        for index, block in enumerate(note.blocks):
            if block.type == "code" and has_text_above:
                continue
            has_text_above = has_text_above or block.type not in ("heading", "preamble")
            flag = find_flag(block.text, starts_note=note.starts[index] == 0)
            if flag:
                return index, flag
        return None

    @cached_property
    def links(self) -> list[tuple[NoteLink, Span]]:
        """The links that may be reported. Those in comments and templates are left out."""
        note, lines = self.note, self.lines
        reportable = []
        for written in note.links:
            link = written.link
            span = note.link_span(written)
            if lines is not None and (span.start.line >= lines.stop or span.end.line < lines.start):
                continue
            is_commented_out = note.enclosed("%%", written.block, link.start)
            if not (link.quiet or is_commented_out or has_template_placeholder(link.target.text)):
                reportable.append((written, span))
        return reportable

    @property
    def resolved_links(self) -> list[tuple[CheckedLink, Target]]:
        """The links that reach a file, though perhaps not the heading or block that they name in it."""
        return self._followed_links[0]

    @property
    def unresolved_links(self) -> list[CheckedLink]:
        return self._followed_links[1]

    @cached_property
    def _followed_links(self) -> tuple[list[tuple[CheckedLink, Target]], list[CheckedLink]]:
        resolved, unresolved = [], []
        for written, span in self.links:
            if not written.destination or not written.link.has_target:
                continue
            link = CheckedLink(written, span, written.destination)
            target = self.view.resolve_cheaply(written.destination, self.path)
            if target:
                resolved.append((link, target))
            elif not self._only_looks_like_a_wiki_link(written):
                unresolved.append(link)
        return resolved, unresolved

    def _only_looks_like_a_wiki_link(self, written: NoteLink) -> bool:
        """A wiki's table of contents, an index as in `x[[i]]`, or code in an HTML tag."""
        link = written.link
        if link.style != "wiki":
            return False
        before = self.note.blocks[written.block].text[max(link.start - 200, 0) : link.start]
        return link.target.text.strip("_") == "TOC" or re.search(r"(?:\w|<code>[^<]*)\Z", before, re.ASCII) is not None
