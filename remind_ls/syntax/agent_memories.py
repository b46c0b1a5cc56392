"""Take apart the Markdown in which coding agents keep rules and memories, into statements that can stand alone."""

import math
import re
import textwrap
from collections.abc import Iterator
from datetime import datetime
from itertools import product
from typing import Any, NamedTuple

from remind_ls.limits import LimitError
from remind_ls.syntax.markdown.blocks import Block
from remind_ls.syntax.markdown.front_matter import Entry, front_matter_height, read_entries
from remind_ls.syntax.markdown.inlines import opaque_ranges
from remind_ls.syntax.markdown.parser import parse
from remind_ls.syntax.markdown.segments import Kind
from remind_ls.syntax.memory_notes.episodes import read_time

_SUFFIXES = (".md", ".mdc", ".markdown")
RULE_FILES = (".cursorrules", ".windsurfrules", ".clinerules")

# The files that a rule is for, in Claude Code and Cline, Cursor and Windsurf, Copilot, and Kiro.
_GLOB_KEYS = ("paths", "globs", "applyTo", "fileMatchPattern")
_EVERYTHING = {"*", "**", "**/*"}
_COMMA_BETWEEN_GLOBS = re.compile(r",(?![^{}]*+\})")
_BRACES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")
_MOST_FORMS = 16
_LONGEST_GLOBS = 2000
# The types of Claude Code's memories, as those of episodes.
_TYPES = {"user": "preference", "feedback": "preference", "project": "fact", "reference": "fact"}
_LONGEST_WHOLE = 2000
_LONGEST_LEAD = 200
_LONGEST_HEADING = 100
_HEADINGS_KEPT = 2
_MARKER = re.compile(r"( *)([-+*]|\d{1,9}[.)])(?:[ \t]{1,4}|$)")
_COMMENTS = re.compile(r"\A(?:\s*<!--(?:(?!-->).)*+-->)+", re.DOTALL)
_LEAD = re.compile(r".*[:：][*_]*|(\*\*|__)[^\n]+\1", re.DOTALL)
_INCLUSION = re.compile(r"(?<!\S)@([^\s@]+?\.(?:mdc|md|markdown))(?![\w/])")
_POINTER = re.compile(r"\[[^\[\]\n]*+\]\((?:\./)?([^()\s]+\.md)\)[^\n]*")


class MemoryStatement(NamedTuple):
    text: str
    topic: str
    """The headings above it."""
    lines: range
    """Counted from 0."""

    @property
    def points_to(self) -> str | None:
        """The file that it links to, if it is shaped like a line of an index."""
        pointer = _POINTER.fullmatch(self.text)
        return pointer[1] if pointer else None


class AgentMemory(NamedTuple):
    statements: list[MemoryStatement]
    globs: tuple[str, ...]
    """The files that it is for. Empty if it is for all."""
    episode_type: str | None
    modified: datetime | None
    inclusions: list[str]
    """The Markdown files that it takes in with `@path`."""


def is_memory_name(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES) or name in RULE_FILES


def read_agent_memory(lines: list[str], file_name: str) -> AgentMemory:
    height = front_matter_height(lines)
    entries = {entry.key: entry for entry in read_entries("\n".join(lines[:height]))} if height else {}
    details = _details(entries)
    note = parse(lines)
    blocks = [pair for pair in zip(note.blocks, note.starts, strict=True) if pair[0].kind is not Kind.FRONT_MATTER]
    description = " ".join(entries["description"].text().split()) if "description" in entries else ""
    body = "\n".join(lines[height:]).strip()
    if "name" in entries and "type" in details and len(body) <= _LONGEST_WHOLE:
        # Claude Code keeps one memory in a file: what holds, why, and how to apply it.
        text = body if description in body else f"{description}\n\n{body}".strip()
        statements = [MemoryStatement(text, "", range(len(lines)))] if text else []
    else:
        has_title = bool(blocks) and blocks[0][0].level == 1
        subject = "" if has_title or len(description) > _LONGEST_HEADING else description
        statements = list(_statements(blocks, subject, file_name))
    return AgentMemory(
        statements,
        _globs(entries),
        _TYPES.get(str(details.get("type"))),
        read_time(str(details.get("modified"))),
        [path for block, _ in blocks for path in _inclusions(block)],
    )


def _details(entries: dict[str, Entry]) -> dict[str, Any]:
    """Later versions of Claude Code nest them under `metadata`."""
    nested = entries["metadata"].value() if "metadata" in entries else None
    outer = {key: entries[key].text() for key in ("type", "modified") if key in entries}
    return outer | (nested if isinstance(nested, dict) else {})


def _globs(entries: dict[str, Entry]) -> tuple[str, ...]:
    """Cursor writes them with commas and without quotes, which is not YAML."""
    if "alwaysApply" in entries and entries["alwaysApply"].value() is True:
        return ()
    names = []
    for entry in filter(None, map(entries.get, _GLOB_KEYS)):
        names += [entry.source.strip()] if entry.source.lstrip().startswith("*") else entry.names("\n")
    written = ",".join(names)
    if len(written) > _LONGEST_GLOBS:  # Each statement repeats them.
        raise LimitError(f"its patterns for files have over {_LONGEST_GLOBS:,} characters")
    globs = [glob.partition(" #")[0].strip(" \t\"'") for glob in _COMMA_BETWEEN_GLOBS.split(written)]
    globs = [plain for glob in filter(None, globs) for plain in _without_braces(glob)]
    return () if _EVERYTHING.intersection(globs) else tuple(dict.fromkeys(globs))


def _without_braces(glob: str) -> list[str]:
    """`*.{c,h}` as `*.c` and `*.h`, which any matcher understands. One with very many forms stays as it is."""
    choices = [part.split(",") if number % 2 else [part] for number, part in enumerate(_BRACES.split(glob))]
    if math.prod(map(len, choices)) > _MOST_FORMS:
        return [glob]
    return ["".join(parts) for parts in product(*choices)]


def _inclusions(block: Block) -> list[str]:
    if block.type == "code" or "@" not in block.text:
        return []
    code = opaque_ranges(block.text)
    found = _INCLUSION.finditer(block.text)
    return [path[1] for path in found if not any(start <= path.start() < end for start, end in code)]


def _statements(blocks: list[tuple[Block, int]], subject: str, file_name: str) -> Iterator[MemoryStatement]:
    headings = {0: subject}
    section: list[tuple[Block, int]] = []

    def topic() -> str:
        names = [name for name in headings.values() if name and name.lower() != file_name.lower()]
        return " › ".join(name[:_LONGEST_HEADING] for name in names[-_HEADINGS_KEPT:])

    for block, start in blocks:
        if block.level:
            yield from _in_section(section, topic())
            section = []
            headings = {level: name for level, name in headings.items() if level < block.level}
            headings[block.level] = block.marks.anchors[0].name.rstrip(":： ")
        elif block.kind is not Kind.RULE:
            section.append((block, start))
    yield from _in_section(section, topic())


def _in_section(blocks: list[tuple[Block, int]], topic: str) -> list[MemoryStatement]:
    """A paragraph is one statement with the code, table or steps below it. Each bullet is one, with its lead."""
    found: list[MemoryStatement] = []
    lead = ""
    is_open = False
    """Whether the last statement takes in what follows."""
    for block, start in blocks:
        text = _COMMENTS.sub("", block.text).strip("\n") if block.kind is Kind.TEXT else block.text
        if not _INCLUSION.sub("", text).strip():
            continue
        whole = MemoryStatement(text.rstrip(), topic, range(start, start + block.height))
        marker = _MARKER.match(text) if block.kind is Kind.ITEM else None
        if marker and not marker[2][0].isdigit():
            if is_open and len(found[-1].text) <= _LONGEST_LEAD and _LEAD.fullmatch(found[-1].text):
                lead = found.pop().text + " "  # "Never do these:" turns each bullet round.
            found += [MemoryStatement(lead + item, topic, lines) for item, lines in _bullets(text, start)]
            is_open = False
            continue
        lead = ""
        follows_on = is_open and (block.kind is not Kind.TEXT or _LEAD.fullmatch(found[-1].text))
        if follows_on and len(found[-1].text) <= _LONGEST_WHOLE:
            before = found.pop()
            whole = MemoryStatement(f"{before.text}\n\n{whole.text}", topic, range(before.lines[0], whole.lines.stop))
        found.append(whole)
        is_open = True
    return found


def _bullets(text: str, start: int) -> Iterator[tuple[str, range]]:
    """Each outermost item with those under it, and without its own marker."""
    lines = text.split("\n")
    firsts, margins = [], [len(text)]
    for number, line in enumerate(lines):
        marker = _MARKER.match(line)
        if marker and len(marker[1]) < margins[-1]:
            firsts.append(number)
            margins.append(marker.end())
    for first, end, margin in zip(firsts, [*firsts[1:], len(lines)], margins[1:], strict=True):
        below = textwrap.dedent("\n".join(lines[first + 1 : end]))
        item = f"{lines[first][margin:]}\n{below}".strip()
        if _INCLUSION.sub("", _COMMENTS.sub("", item)).strip():
            yield item, range(start + first, start + end)
