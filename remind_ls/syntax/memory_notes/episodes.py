"""An episode as Markdown: a block quote, signed with what is known about it.

    > Redis cache TTL is 300 seconds
    >
    > — fact · 2026-03-02 09:15:00 +0100 · `tool:redis` · by `Ada` · on `main` · at `91c2d07e55ab` ^4be07c1d9a3f

Reading forgives what people and formatters do to a note, and keeps what it does not understand.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property, lru_cache
from typing import Any, Literal, NamedTuple, get_args

from xxhash import xxh32_hexdigest, xxh64_hexdigest

from remind_ls.syntax.markdown.blocks import compile_block
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.parser import parse
from remind_ls.syntax.markdown.segments import Kind
from remind_ls.syntax.memory_notes.boilerplate import DELETED, TIME
from remind_ls.syntax.memory_notes.conflicts import has_conflict, sides_of
from remind_ls.syntax.memory_notes.entities import Named, entities_in, entity_named
from remind_ls.syntax.memory_notes.quotes import (
    escape,
    escape_markup,
    has_html,
    into_comment,
    out_of_comment,
    reference,
    unescape,
)
from remind_ls.text.lines import well_formed
from remind_ls.text.patterns import lazy_regex

TypeName = Literal[
    "observation", "decision", "question", "preference", "meta", "spec", "plan", "task", "outcome", "fact"
]
Status = Literal["in_progress", "blocked", "todo", "done"]
Priority = Literal["p0", "p1", "p2"]
TYPES: tuple[str, ...] = get_args(TypeName)
ID_LENGTH = 12
TEXT_MARK = 6
ID = r"[0-9A-Za-z-]{8,64}"

_SIGNATURE = lazy_regex(rf"[ \t]*— (.*) \^({ID})[ \t]*")
_FORGED = lazy_regex(rf"\^(?={ID}[ \t]*$)", re.MULTILINE)
_FIELD = lazy_regex(r"(?:(\w+) )?`([^`]+)`|[^\s·`][^·`]*")
_TIME = lazy_regex(TIME)
_QUOTE = lazy_regex(r" {0,3}> ?")
_BOX = lazy_regex(r"([-*+] {1,4})\[(.)\](?: |$)")
_MAY_REACH_OUT = lazy_regex(r"```|~~~|[<^]|%%|\$\$")
_NO_TEXT = lazy_regex(r"<!--|<{7}|={7}|>{7}|\|{7}")
_STATUSES = {"in progress": "in_progress", "in_progress": "in_progress", "blocked": "blocked"}
_TICKS = {"x": "done", "X": "done", "/": "in_progress"}
_ORIGIN = {"by": "author", "on": "branch", "at": "commit"}
_LONGEST_CACHED = 4000


class Side(NamedTuple):
    """What one of those who disagree has said."""

    value: Any
    author: str
    branch: str
    time: datetime


class Disagreement(NamedTuple):
    """Different values that were given to one field of an episode, each without knowing of the others."""

    field: str
    """`content`, `type`, `entities`, `confidence`, `deleted`, or a key of the metadata such as `status`."""
    sides: tuple[Side, ...]
    """The episode shows the first one's value until a later change settles it."""


@dataclass(frozen=True)
class EpisodeEntry:
    id: str
    content: str
    created: datetime
    chosen_type: str | None = None
    given_entities: tuple[str, ...] = ()
    confidence: float = 1.0
    metadata: dict[str, Any] = field(default_factory=dict)
    found: dict[str, Any] = field(default_factory=dict)
    """What a model made of it: `type`, `title`, `entities` and `relations`."""
    updated: datetime | None = None
    deleted: datetime | None = None
    remarks: tuple[str, ...] = ()
    """The parts of its signature that mean nothing to us."""
    signed: bool = True
    """If not, a person wrote it straight into the note, and its id comes from its text."""
    author: str = ""
    """Git's name for the person, `agent NAME`, or `agent NAME for PERSON`. Empty if nobody is known."""
    branch: str = ""
    commit: str = ""
    """The first digits of the commit that was checked out when it was written."""
    disagreements: tuple[Disagreement, ...] = ()
    conflicted_file: str = ""
    """The note in which git has left a conflict over it."""

    @property
    def type(self) -> str:
        guess = self.found.get("type")
        return self.chosen_type or (guess if guess in TYPES and guess != "task" else "observation")

    @property
    def status(self) -> str:
        return str(self.metadata.get("status") or "")

    def settling(self, *fields: str) -> "EpisodeEntry":
        """To be written when somebody has chosen values for these fields, even those that it shows already."""
        return replace(self, disagreements=tuple(left for left in self.disagreements if left.field not in fields))

    @cached_property
    def entities(self) -> tuple[Named, ...]:
        found = self.found.get("entities")
        by_model = [name for name in found if isinstance(name, str)] if isinstance(found, list) else []
        named = list(filter(None, map(entity_named, self.given_entities or by_model))) or entities_in(self.content)
        # Of those with one id, the first spelling counts.
        return tuple({entity.id: entity for entity in reversed(named)}.values())[::-1]

    @cached_property
    def mark(self) -> str:
        """Changes with whatever a concept may have been built on. Its start depends on the text alone."""
        weighed = [self.metadata.get(key) for key in ("strategy", "result", "superseded_by")]
        rest = json.dumps([self.chosen_type, self.given_entities, float(self.confidence), weighed])
        return xxh32_hexdigest(self.content.encode())[:TEXT_MARK] + xxh32_hexdigest(rest.encode())[:4]


class Placed(NamedTuple):
    entry: EpisodeEntry
    line: int
    source: str
    side: str = ""
    """If git has left a conflict over it, what the markers call the side that has it so."""


def write_time(time: datetime) -> str:
    return f"{time.replace(tzinfo=None).isoformat(' ', 'seconds')} {time:%z}"[:25]


def read_time(text: str) -> datetime | None:
    """A time without an offset is local."""
    with suppress(ValueError, OverflowError, OSError):
        time = datetime.fromisoformat(re.sub(r" (?=[+-]\d)", "", text.strip()))
        local = time.astimezone()
        return (time if time.tzinfo else local).replace(microsecond=0)
    return None


def write_entry(entry: EpisodeEntry) -> list[str]:
    box = f"[{'x' if entry.status == 'done' else ' '}] " if entry.chosen_type == "task" else ""
    text = _FORGED.sub(reference, escape(box + entry.content))
    lines = _quoted(text, entry)
    if _MAY_REACH_OUT.search(text) and not _stays_inside(lines, entry.id):
        lines = _quoted(escape_markup(text), entry)
    if entry.deleted:
        opening = f"{DELETED}{write_time(entry.deleted)}. To restore it, remove this line and the closing one."
        return [opening, *map(into_comment, lines), "-->"]
    return lines


def entries_in(note: Note, name: str) -> list[Placed]:
    """The episodes of a note with this file name. In a conflict, those of both sides."""
    if not any("<<<<<<<" in block.text for block in note.blocks):
        return _entries_in(note, name)
    lines = lines_in(note)
    if not has_conflict("\n".join(lines)):
        return _entries_in(note, name)
    found: dict[tuple[str, str], Placed] = {}
    for label, numbers in sides_of(lines):
        for entry, line, source, _ in _entries_in(parse([lines[number] for number in numbers]), name):
            known = found.get((entry.id, source))
            found[entry.id, source] = known._replace(side="") if known else Placed(entry, numbers[line], source, label)
    return sorted(found.values(), key=lambda placed: placed.line)


def lines_in(note: Note) -> list[str]:
    """All but its rules, which are no blocks. So what is written back starts from the file, not from this."""
    lines: list[str] = []
    for block, start in zip(note.blocks, note.starts, strict=True):
        lines += [""] * (start - len(lines)) + block.text.split("\n")
    return lines


def _entries_in(note: Note, name: str) -> list[Placed]:
    day = read_time(name[:10]) or datetime.fromtimestamp(0, UTC)
    found: list[Placed] = []
    taken: set[str] = set()
    for block, start in zip(note.blocks, note.starts, strict=True):
        if block.type in ("text", "list"):
            for entry, offset, source, _ in _in_block(block.text, day):
                # A copy in the same note was made to be written over, so it is an episode of its own.
                while not entry.id or entry.id in taken:
                    own = xxh64_hexdigest(f"{name} {entry.id} {entry.content}".encode())[:ID_LENGTH]
                    entry = replace(entry, id=own, signed=False)
                taken.add(entry.id)
                found.append(Placed(entry, start + offset, source))
    return found


def read_entry(source: str, entry_id: str, created: float) -> EpisodeEntry:
    """An episode from the source that `entries_in` gave for it."""
    entry = _read_block(source, None)[0].entry
    if entry.id == entry_id and entry.created.year > 1:
        return entry
    time = datetime.fromtimestamp(created, UTC).astimezone()
    return replace(entry, id=entry_id, created=time, signed=entry.id == entry_id)


def _quoted(text: str, entry: EpisodeEntry) -> list[str]:
    lines = text.split("\n")
    if entry.chosen_type == "task":
        lines = [f"- {lines[0]}", *(f"  {line}" if line else "" for line in lines[1:])]
    return [f"> {line}" if line else ">" for line in (*lines, "", _signature(entry))]


def _stays_inside(lines: list[str], entry_id: str) -> bool:
    """Whether a quoted episode has only its own block id, and opens nothing that would swallow what follows."""
    text = "\n".join(lines)
    marks = compile_block(Kind.TEXT, text).marks
    ids = [anchor.name for anchor in marks.anchors if anchor.kind == "block"]
    return ids == [entry_id] and not marks.fences and not has_html(text)


def _signature(entry: EpisodeEntry) -> str:
    metadata, task = dict(entry.metadata), []
    if entry.chosen_type == "task":
        status = metadata.pop("status", "todo")
        priority = metadata.pop("priority", None) or "p1"
        task = [priority, status.replace("_", " ") if status in _STATUSES else ""]
    fields = [
        entry.chosen_type,
        write_time(entry.created),
        *task,
        " ".join(map(_code_span, entry.given_entities)),
        entry.confidence != 1 and f"confidence {entry.confidence}",
        entry.updated and f"edited {write_time(entry.updated)}",
        metadata and json_span(metadata),
        entry.found and f"found {json_span(entry.found)}",
        *(f"{label} {_code_span(value)}" for label, name in _ORIGIN.items() if (value := getattr(entry, name))),
        *entry.remarks,
    ]
    return f"— {' · '.join(map(str, filter(None, fields)))} ^{entry.id}"


def _code_span(text: str) -> str:
    return "`" + re.sub("[`&{\x00-\x1f\x7f-\x9f\u2028\u2029]", reference, text) + "`"


def json_span(value: dict[str, Any]) -> str:
    text = well_formed(json.dumps(value, ensure_ascii=False))
    return "`" + re.sub("[`\x7f-\x9f\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", text) + "`"


def _in_block(text: str, day: datetime) -> tuple[Placed, ...]:
    return _read_cached(text, day) if len(text) <= _LONGEST_CACHED else _read_block(text, day)


def _read_block(text: str, day: datetime | None) -> tuple[Placed, ...]:
    day = day or datetime.min.replace(tzinfo=UTC)
    lines = text.split("\n")
    if text.startswith(DELETED):
        time = _TIME.match(text, len(DELETED))
        deleted = (read_time(time[0]) if time else None) or day
        inner = _read_block(out_of_comment("\n".join(lines[1:-1])), day)
        return tuple(Placed(replace(placed.entry, deleted=deleted), 0, text) for placed in inner[:1])
    found = []
    for first, last in _episode_ranges(lines):
        entry = _read(lines[first:last], day)
        if entry:
            found.append(Placed(entry, first, "\n".join(lines[first:last])))
    return tuple(found)


# Each new episode has the rest of its note read again.
_read_cached = lru_cache(maxsize=1024)(_read_block)


def _episode_ranges(lines: list[str]) -> Iterator[tuple[int, int]]:
    """A signature ends an episode, and outside a quote each item of a list starts one."""
    first = 0
    for index, line in enumerate(lines):
        if _NO_TEXT.match(line):
            yield first, index
            first = index + 1
            if line.startswith("<!--"):
                return
        elif line[:2] in ("- ", "* ", "+ "):
            yield first, index
            first = index
        elif "^" in line and _SIGNATURE.fullmatch(_unquoted(line)):
            yield first, index + 1
            first = index + 1
    yield first, len(lines)


def _unquoted(line: str) -> str:
    quote = _QUOTE.match(line)
    return line[quote.end() :] if quote else line


def _read(source: list[str], day: datetime) -> EpisodeEntry | None:
    lines = list(map(_unquoted, source))
    signature = _SIGNATURE.fullmatch(lines[-1]) if lines else None
    details: dict[str, Any] = {"created": day, "metadata": {}}
    task: dict[str, str] = {}
    if signature:
        lines = lines[: -2 if len(lines) > 1 and not lines[-2].strip() else -1]
        _read_signature(signature[1], details, task)
    if not any(line.strip() for line in lines):
        return None
    box = _BOX.match(lines[0])
    if box and not signature:
        details["chosen_type"] = "task"
    if details.get("chosen_type") == "task":
        if box:
            lines = [lines[0][box.end() :], *(line.removeprefix(" " * len(box[1])) for line in lines[1:])]
        status = _TICKS.get(box[2] if box else "") or task.get("status", "todo")
        details["metadata"] |= {"status": status, "priority": task.get("priority", "p1")}
    elif not signature and source[0][:2] in ("- ", "* ", "+ "):
        lines = [lines[0][2:], *(line.removeprefix("  ") for line in lines[1:])]
    content = unescape("\n".join(lines))
    return EpisodeEntry(signature[2] if signature else "", content if signature else content.strip(), **details)


def _read_signature(text: str, details: dict[str, Any], task: dict[str, str]) -> None:
    entities, remarks = [], []
    for part in _FIELD.finditer(text):
        whole = part[0].strip()
        label = part[1]
        code = part[2]
        word = whole.lower()
        if code and code.startswith("{") and label in (None, "found") and (value := json_object(code)) is not None:
            details[label or "metadata"] = value
        elif code and not label and not code.startswith("{"):
            entities.append(unescape(code))
        elif code and label in _ORIGIN:
            details[_ORIGIN[label]] = unescape(code)
        elif word in TYPES:
            details["chosen_type"] = word
        elif word in _STATUSES:
            task["status"] = _STATUSES[word]
        elif word in get_args(Priority):
            task["priority"] = word
        elif _TIME.fullmatch(whole) and (time := read_time(whole)):
            details["created"] = time
        elif word.startswith("edited ") and (time := read_time(whole[7:])):
            details["updated"] = time
        elif number := re.fullmatch(r"confidence (\d+(?:\.\d+)?(?:e-\d+)?)", word):
            details["confidence"] = min(float(number[1]), 1.0)
        else:
            remarks.append(whole)
    details |= {"given_entities": tuple(entities), "remarks": tuple(remarks)}


def json_object(text: str) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        value: dict[str, Any] = json.loads(text, parse_constant=lambda _: None)
        json.dumps(value, ensure_ascii=False).encode()  # A lone surrogate could not be stored.
        return value
    return None
