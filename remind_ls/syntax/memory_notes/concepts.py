"""A concept as a note of its own: a title, perhaps a summary, and a list with one statement to a line.

    - **Fact:** Redis cache TTL is 300 seconds [[2026-03-02-3fa9c1#^4be07c1d9a3f|2026-03-02]]
    - **Causes:** [[stale-prices-91c2d07e55ab|Stale prices]] (0.7)

A closing comment holds a hash of each line that the memory wrote. Every other line is a person's.
"""

import json
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple, get_args

from xxhash import xxh32_hexdigest, xxh64_hexdigest

from remind_ls.syntax.markdown.front_matter import front_matter_height, read_entries
from remind_ls.syntax.memory_notes.boilerplate import CITATION, DELETED, STATE, TIME
from remind_ls.syntax.memory_notes.conflicts import with_both_sides
from remind_ls.syntax.memory_notes.episodes import ID, ID_LENGTH, read_time
from remind_ls.syntax.memory_notes.quotes import from_line, out_of_comment
from remind_ls.text.patterns import lazy_regex

RelationName = Literal[
    "implies", "specializes", "generalizes", "part_of", "causes", "context_of", "correlates", "contradicts"
]
RELATIONS: tuple[str, ...] = get_args(RelationName)
Role = Literal[
    "head", "title", "summary", "statement", "condition", "exception", "doubt", "relation", "sources", "other"
]
LABELS: dict[str, Role] = {
    "Applies when": "condition",
    "Except": "exception",
    "Contradiction": "doubt",
    "Sources": "sources",
}

_ITEM = lazy_regex(r"[ \t]*[-*+]\s+(?:(?:\*\*|__)([\w ]+):(?:\*\*|__)(?:\s|$))?(.*)")
_CITATION = lazy_regex(rf"\[\[[^\[\]|\n]*#\^({ID})(?:\|[^\[\]\n]*)?\]\]")
_CITATIONS_AT_END = lazy_regex(rf"(?: ?{CITATION})++[ \t]*$")
_CITED_NOTE = lazy_regex(r"\[\[[^\[\]|\n]*(?=#\^)")
_RELATED = lazy_regex(r"\[\[([^\[\]|#]+)[^\[\]]*\]\](?: \(([01](?:\.\d+)?)\))?:? ?(.*)")
_STATE = lazy_regex(rf"{STATE}[^{{]*(\{{.*\}}) --\\*>[ \t]*")
_STYLE = lazy_regex(r"^\s*[-+]|[\s*_\\]")
_FENCE = lazy_regex(r" {0,3}(```|~~~)")


class Line(NamedTuple):
    source: str
    role: Role
    ours: bool = False
    text: str = ""
    label: str = ""
    cited: tuple[str, ...] = ()
    target: str = ""
    """Of a relation: the note's name as the link has it. Its type is the `label`, and its context the `text`."""
    strength: float = 0.5


@dataclass
class ConceptNote:
    id: str
    lines: list[Line] = field(default_factory=list)
    """All of them but the closing comment, and without the comment that a deleted concept is wrapped in."""
    title: str = ""
    confidence: float = 0.5
    tags: tuple[str, ...] = ()
    created: datetime | None = None
    updated: datetime | None = None
    deleted: datetime | None = None
    state: dict[str, Any] = field(default_factory=dict)

    def of(self, *roles: Role) -> list[Line]:
        return [line for line in self.lines if line.role in roles]

    @property
    def marks(self) -> dict[str, str]:
        """The episodes that it has taken in, each with the mark that it had then."""
        return read_marks(self.state)

    @property
    def sources(self) -> list[str]:
        return list(dict.fromkeys(cited for line in self.lines for cited in line.cited))


def cited_in(text: str) -> list[str]:
    """The ids of the episodes that some of a concept's lines cite."""
    return _CITATION.findall(text)


def line_hash(line: str) -> str:
    """The same after a formatter has been over the line, or a cited note was renamed."""
    return xxh32_hexdigest(_STYLE.sub("", _CITED_NOTE.sub("", line)).encode())


def write_state(state: dict[str, Any], explanation: str = "") -> str:
    written = json.dumps(state).replace(">", "\\u003e")  # So that no value can end the comment.
    return f"{STATE} {explanation}{written} -->"


def read_state(line: str) -> dict[str, Any] | None:
    found = _STATE.fullmatch(line)
    if found:
        with suppress(ValueError, RecursionError):
            state: dict[str, Any] = json.loads(found[1])
            return state
    return None


def write_marks(marks: dict[str, str]) -> str:
    return " ".join(f"{episode_id}:{mark}" for episode_id, mark in marks.items())


def read_marks(state: dict[str, Any]) -> dict[str, str]:
    return dict(re.findall(rf"({ID}):(\w*)", str(state.get("read", "")), re.ASCII))


def read_concept(source: str, name: str) -> ConceptNote:
    """The concept in a note with this name, which has no suffix."""
    note = ConceptNote(xxh64_hexdigest(name.encode())[:ID_LENGTH])
    lines = with_both_sides(source).rstrip("\n").split("\n")
    if lines[0].startswith(DELETED) and "-->" in lines and (time := re.search(TIME, lines[0])):
        end = lines.index("-->")
        note.deleted = read_time(time[0])
        lines = out_of_comment("\n".join(lines[1:end] + lines[end + 1 :])).split("\n")
    head = front_matter_height(lines)
    _read_head(note, lines[:head])
    body = []
    for line in lines[head:]:
        state = read_state(line) if line.startswith(STATE) else None
        if state is None:
            body.append(line)
        else:  # A merge can leave two.
            note.state |= state | {key: f"{note.state.get(key, '')} {state.get(key, '')}" for key in ("read", "wrote")}
    ours = set(str(note.state.get("wrote", "")).split())
    role = "summary"
    fenced = False
    for line in body:
        is_ours = bool(line) and line_hash(line) in ours
        if not is_ours and _FENCE.match(line):
            fenced = not fenced
        if line.startswith("# ") and not note.title and not fenced:
            note.title = from_line(line[2:]).strip()
            note.lines.append(Line(line, "title", is_ours, note.title))
        elif (is_ours or not fenced) and (item := _ITEM.fullmatch(line)):
            note.lines.append(_read_item(line, item[1] or "", item[2], is_ours))
            role = "other"
        else:
            role = "other" if line.startswith("#") and not fenced and not is_ours else role
            cited = tuple(_CITATION.findall(line))
            is_summary = is_ours or (role == "summary" and line.strip())
            note.lines.append(Line(line, "summary" if is_summary else "other", is_ours, from_line(line), cited=cited))
    note.title = note.title or name
    return note


def _read_head(note: ConceptNote, lines: list[str]) -> None:
    note.lines += (Line(line, "head") for line in lines)
    for entry in read_entries("\n".join(lines)):
        if entry.key in ("tag", "tags"):
            note.tags += tuple(entry.names(r"[\s,#]+"))
        elif entry.key == "concept" and re.fullmatch(ID, entry.text()):
            note.id = entry.text()
        elif entry.key == "confidence":
            note.confidence = _confidence(entry.value(), note.confidence)
        elif entry.key in ("created", "updated"):
            setattr(note, entry.key, read_time(entry.text()))


def _confidence(value: object, default: float) -> float:
    """A property editor may have put the number in quotes."""
    if isinstance(value, str) and re.fullmatch(r"\d*\.?\d+", value):
        value = float(value)
    if isinstance(value, int | float) and not isinstance(value, bool) and value >= 0:
        return float(min(value, 1))
    return default


def _read_item(line: str, label: str, rest: str, ours: bool) -> Line:
    relation = label.lower().replace(" ", "_")
    if relation in RELATIONS and (found := _RELATED.fullmatch(rest)):
        strength = min(float(found[2] or 0.5), 1.0)
        return Line(line, "relation", ours, from_line(found[3]), relation, (), found[1].strip(), strength)
    citations = _CITATIONS_AT_END.search(rest) if rest.rstrip().endswith("]]") else None
    text = rest[: citations.start()] if citations else rest
    cited = tuple(_CITATION.findall(rest[len(text) :] if ours else rest))
    text = text if ours else re.sub(f" ?{CITATION}", "", text)
    return Line(line, LABELS.get(label, "statement"), ours, from_line(text), label, cited)
