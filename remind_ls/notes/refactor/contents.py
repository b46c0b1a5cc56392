"""Insert or update a table of contents, between the same markers that marksman uses."""

import re
from collections.abc import Iterator

from remind_ls.notes.actions import Action, Selection
from remind_ls.notes.changes import editing
from remind_ls.notes.link_text import bracket_escaped, heading_words
from remind_ls.text.positions import Point, Span
from remind_ls.workspace.settings import obsidian

_START, _END = "<!--toc:start-->", "<!--toc:end-->"
_MARKER = re.compile(r"\s*<!--\s*toc:(start|end)\s*-->\s*")


def table_of_contents(at: Selection) -> Iterator[Action]:
    note, lines = at.note, at.text.lines
    headings = [
        heading
        for heading in note.outline.headings
        if heading.name and note.blocks[note.block_at(heading.line) or 0].level
    ]
    title = headings[0] if headings and headings[0].level == 1 and headings[0].line == note.outline.top.line else None
    if title and all(heading.level > 1 for heading in headings[1:]):
        headings = headings[1:]
    if not headings:
        return
    writer = at.writer(-1)
    # Obsidian does not follow slugs.
    wiki = writer.style.prefers_wiki and obsidian.is_vault(at.view.workspace.root.path)
    entries, levels = [_START], [0]
    for heading in headings:
        levels = [level for level in levels if level < heading.level] + [heading.level]
        label = heading_words(heading.name) if wiki else bracket_escaped(heading.name)
        link = (writer.wiki_link if wiki else writer.markdown_link)(at.path, heading, label)
        entries.append(f"{'  ' * (len(levels) - 2)}- {link}")
    table = "\n".join([*entries, _END])

    existing = _existing(at)
    if existing:
        if at.source(existing) != table:
            yield Action("Update the table of contents", "source", lambda: editing(at.path, existing, table))
        return
    line = at.span.start.line
    if note.block_at(line) is not None or lines[line].strip():
        first = note.block_at(note.outline.top.line) or 0
        line = note.starts[first] + (note.blocks[first].height if title else 0)
    before = "\n" if line and lines[line - 1].strip() else ""
    after = "\n\n" if lines[line].strip() else "\n"
    here = Span(Point(line), Point(line))
    yield Action("Insert a table of contents", "source", lambda: editing(at.path, here, before + table + after))


def _existing(at: Selection) -> Span | None:
    start = None
    for number, line in enumerate(at.text.lines):
        marker = _MARKER.fullmatch(line) if "toc:" in line else None
        if marker and at.note.blocks[at.note.block_at(number) or 0].type != "code":
            if marker[1] == "start":
                start = number
            elif start is not None:
                return Span(Point(start), at.text.end_of(number))
    return None
