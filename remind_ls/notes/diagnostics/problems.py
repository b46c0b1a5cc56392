"""What the finder of a diagnostic rule is given, and what it yields."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from typing import NamedTuple
from urllib.parse import unquote

from remind_ls.notes.diagnostics.built import may_be_built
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
    episode_id: str | None = None


class Diagnostic(NamedTuple):
    """A problem, with the code of the rule that found it and the severity that the settings give that rule."""

    code: str
    severity: str
    problem: Problem


@dataclass
class CheckedText:
    """What follows from a note's text alone, so that a save or a change elsewhere need not work it out again."""

    note: Note
    lines: range | None
    problems: dict[str, list[Problem]] = field(default_factory=dict)
    """By code, those of the rules that read nothing else."""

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

    @cached_property
    def links_with_labels(self) -> list[tuple[NoteLink, Span]]:
        return [(written, span) for written, span in self.links if written.link.has_label]

    @cached_property
    def links_without_targets(self) -> list[tuple[NoteLink, Span]]:
        return [(written, span) for written, span in self.links if not written.link.target.text]

    @cached_property
    def links_by_destination(self) -> dict[Destination, list[CheckedLink]]:
        found = defaultdict(list)
        for written, span in self.links:
            if written.destination and written.link.has_target:
                found[written.destination].append(CheckedLink(written, span, written.destination))
        return found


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
    earlier: CheckedText | None = None
    """The `text` of an earlier check, which is used again if the note is the same."""

    @cached_property
    def text(self) -> CheckedText:
        earlier = self.earlier
        is_same = earlier and earlier.note is self.note and earlier.lines == self.lines
        return earlier if earlier and is_same else CheckedText(self.note, self.lines)

    @property
    def private_flag(self) -> tuple[int, PrivateFlag] | None:
        return self.text.private_flag

    @property
    def links(self) -> list[tuple[NoteLink, Span]]:
        return self.text.links

    @property
    def resolved_links(self) -> list[tuple[CheckedLink, Target]]:
        """The links that reach a file, though perhaps not the heading or block that they name in it.

        A wiki link to the whole of the only file with its name can have no fault, and is left out.
        """
        return self._followed_links[0]

    @property
    def unresolved_links(self) -> list[CheckedLink]:
        return self._followed_links[1]

    @cached_property
    def links_to_missing_files(self) -> list[tuple[CheckedLink, str]]:
        """Each with the name of the file."""
        missing = []
        is_built = cache(partial(may_be_built, self.view, self.path))
        for link in self.unresolved_links:
            destination = link.destination
            if destination.node_id:
                continue
            if destination.wiki:
                missing.append((link, destination.source or destination.name))
            elif not is_built(destination):
                missing.append((link, unquote(destination.name)))
        return missing

    @cached_property
    def _followed_links(self) -> tuple[list[tuple[CheckedLink, Target]], list[CheckedLink]]:
        resolved: list[tuple[CheckedLink, Target]] = []
        unresolved: list[CheckedLink] = []
        for destination, links in self.text.links_by_destination.items():
            target = self.view.resolve_cheaply(destination, self.path)
            if target is None:
                unresolved += (link for link in links if not self._only_looks_like_a_wiki_link(link.written))
            elif target.rivals or not (destination.wiki and destination.is_plain):
                resolved += ((link, target) for link in links)
        return resolved, unresolved

    def _only_looks_like_a_wiki_link(self, written: NoteLink) -> bool:
        """A wiki's table of contents, an index as in `x[[i]]`, or code in an HTML tag."""
        link = written.link
        if link.style != "wiki":
            return False
        before = self.note.blocks[written.block].text[max(link.start - 200, 0) : link.start]
        return link.target.text.strip("_") == "TOC" or re.search(r"(?:\w|<code>[^<]*)\Z", before, re.ASCII) is not None
