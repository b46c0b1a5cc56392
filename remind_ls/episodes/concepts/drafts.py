"""A concept while it is being changed, and the lines of its note afterwards."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from remind_ls.english.noun_phrases import stem_set
from remind_ls.syntax.memory_notes.boilerplate import CITATION, DELETED
from remind_ls.syntax.memory_notes.concept_versions import replaced_by
from remind_ls.syntax.memory_notes.concepts import ConceptNote, Line, Role, line_hash, write_marks, write_state
from remind_ls.syntax.memory_notes.episodes import write_time
from remind_ls.syntax.memory_notes.quotes import into_comment, to_line

_BLOCK_START = re.compile(r"^(?:[-+*#>=_|\[~]|\d(?=\d*[.)](?: |$)))")
_LIKE_A_CITATION = re.compile(rf"(?={CITATION})\[(\[)")
_OUR_KEYS = ("concept", "confidence", "created", "updated", "tag", "tags")
_LISTED: tuple[Role, ...] = ("statement", "condition", "exception", "doubt", "relation", "sources")


class DraftRelation(NamedTuple):
    strength: float = 0.5
    context: str = ""


@dataclass
class ConceptDraft:
    """Its text fields hold what the memory wrote. What a person wrote stays in `note`."""

    id: str
    note: ConceptNote
    path: str = ""
    title: str = ""
    summary: str = ""
    conditions: str = ""
    exceptions: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    relations: dict[tuple[str, str], DraftRelation] = field(default_factory=dict)
    """By type and target id."""
    sources: dict[str, None] = field(default_factory=dict)
    """The ids of its episodes, as an ordered set."""
    marks: dict[str, str] = field(default_factory=dict)
    """For each source, its hash when it was consolidated. One that is missing or differs is pending."""
    topic: tuple[str, ...] = ()
    confidence: float = 0.5
    tags: tuple[str, ...] = ()
    authored: bool = False
    """A model or an agent wrote its text. Otherwise all of that is derived from its sources."""
    deleted: datetime | None = None
    given: dict[Role, list[str]] = field(default_factory=dict)
    """Lines that the caller sets. They replace all of their role, and are the caller's from then on."""
    fixed: set[str] = field(default_factory=set)
    """What was set by hand, and is no longer worked out."""
    after: list[str] = field(default_factory=list)
    """The names of the shared versions that it replaces."""
    taken_over: list[str] = field(default_factory=list)
    """What people wrote in a version that was made at the same time."""

    @classmethod
    def of(cls, note: ConceptNote, path: str) -> "ConceptDraft":
        def ours(role: Role) -> list[str]:
            return [line.text for line in note.of(role) if line.ours]

        state = note.state
        draft = cls(note.id, note, path, note.title, " ".join(ours("summary")), " ".join(ours("condition")))
        draft.exceptions = ours("exception")
        draft.doubts = ours("doubt")
        draft.sources = dict.fromkeys(note.sources)
        draft.marks = note.marks
        draft.topic = tuple(_strings(state.get("topic")))
        draft.fixed = set(_strings(state.get("fixed")))
        draft.after = replaced_by(note)
        draft.confidence = note.confidence
        draft.tags = note.tags
        draft.deleted = note.deleted
        draft.authored = bool(state.get("authored"))
        if state.get("confidence") != note.confidence:
            draft.fixed.add("confidence")
        if note.tags and _tags_hash(note.tags) not in str(state.get("wrote", "")).split():
            draft.fixed.add("tags")
        return draft

    @property
    def has_own_title(self) -> bool:
        """Whether a person has written its title, or removed it."""
        titles = self.note.of("title")
        if "title" in self.given:
            return True
        return not titles[0].ours if titles else bool(self.note.lines)

    def stems(self) -> frozenset[str]:
        return stem_set("\n".join([self.title, self.summary, *(line.text for line in self.note.of("statement"))]))

    def theirs(self) -> list[Line]:
        """A person's lines that will stay."""
        kept = (line for line in self.note.lines if not line.ours and line.role not in self.given)
        return [line for line in kept if line.role != "head" and line.source.strip()]

    def is_written_in(self) -> bool:
        """Whether removing its note would lose something that a person put there."""
        return bool(
            self.theirs()
            or self.given
            or self.taken_over
            or own_head(self.note)
            or (self.tags and "tags" in self.fixed)
        )


def own_head(note: ConceptNote) -> list[str]:
    """The lines that a person has added to its front matter, tags apart."""
    return [line for line in _head_without(note, _OUR_KEYS) if line.strip()]


def paragraph(text: str) -> str:
    """Text as one line that Markdown reads as a paragraph, whatever it starts with."""
    return _BLOCK_START.sub(lambda found: f"&#{ord(found[0])};", to_line(text.strip()))


def item(label: str, text: str, *links: str) -> str:
    """A list item such as `- **Fact:** text [[link]]`."""
    line = _LIKE_A_CITATION.sub(r"&#91;\1", to_line(text) if label else paragraph(text))
    return " ".join(filter(None, ["-", label and f"**{label}:**", line, *links]))


def lines_of(draft: ConceptDraft, items: Sequence[str], waiting: list[list[object]], updated: datetime) -> list[str]:
    """The whole note. `waiting` has its relations to deleted concepts."""
    title = [] if draft.has_own_title else [f"# {to_line(draft.title)}"]
    summary = [paragraph(draft.summary)] if draft.summary else []
    body = [line for line in draft.note.lines if line.role != "head"]
    split = 0
    while split < len(body) and body[split].role not in _LISTED and not _is_section(body[split]):
        split += 1
    opening = _opening(body[:split], title + draft.given.get("title", []), summary, draft)
    listed, rest = _list(body[split:], items, draft)
    tags = [_tags_hash(draft.tags)] if draft.tags and "tags" not in draft.fixed else []
    state = {
        "topic": draft.topic,
        "authored": draft.authored,
        "fixed": sorted(draft.fixed),
        "confidence": draft.confidence,
        "waiting": waiting,
        "after": " ".join(draft.after),
        "read": write_marks(draft.marks),
        "wrote": " ".join([*map(line_hash, (*title, *summary, *items)), *tags]),
    }
    closing = write_state({key: value for key, value in state.items() if value or key == "confidence"})
    parts = filter(None, map(_trimmed, (_head(draft, updated), opening, listed, rest, draft.taken_over, [closing])))
    lines = [line for part in parts for line in ("", *part)][1:]
    if draft.deleted:
        first = f"{DELETED}{write_time(draft.deleted)}. To restore it, remove this line and the closing one."
        return [first, *map(into_comment, lines), "-->"]
    return lines


def lines_of_removed(draft: ConceptDraft) -> list[str]:
    """The last version of a shared concept of which nothing is left."""
    state = write_state({"removed": True, "after": " ".join(draft.after)}, "has removed this concept. ")
    return ["---", f"concept: {draft.id}", "---", "", state]


def _tags_hash(tags: Sequence[str]) -> str:
    return line_hash(f"tags: {json.dumps(tags)}")


def _strings(value: object) -> list[str]:
    return [text for text in value if isinstance(text, str)] if isinstance(value, list) else []


def _is_section(line: Line) -> bool:
    return line.role == "other" and line.source.startswith("#")


def _trimmed(lines: list[str]) -> list[str]:
    used = [at for at, line in enumerate(lines) if line.strip()]
    return lines[used[0] : used[-1] + 1] if used else []


def _head(draft: ConceptDraft, updated: datetime) -> list[str]:
    old = [line.source for line in draft.note.of("head")]
    if old and not old[0].startswith("---"):
        return old
    ours = {
        "concept": draft.id,
        "confidence": draft.confidence,
        "created": write_time(draft.note.created or updated),
        "updated": write_time(updated),
    }
    replaced = set(ours)
    if draft.tags != draft.note.tags:
        replaced |= {"tag", "tags"}
    tags = [f"tags: {json.dumps(draft.tags, ensure_ascii=False)}"] if draft.tags and "tags" in replaced else []
    return [
        "---",
        *(f"{key}: {value}" for key, value in ours.items()),
        *tags,
        *_head_without(draft.note, replaced),
        "---",
    ]


def _head_without(note: ConceptNote, keys: Collection[str]) -> list[str]:
    """The lines of the front matter, without those of these keys. Comments stay."""
    others, key = [], ""
    for line in note.of("head")[1:-1]:
        if line.source[:1].isalnum():
            key = line.source.partition(":")[0]
        if key not in keys or line.source.startswith("#"):
            others.append(line.source)
    return others


def _opening(old: list[Line], title: list[str], summary: list[str], draft: ConceptDraft) -> list[str]:
    """The title and the summary, around whatever a person has put there."""
    summary = summary + draft.given.get("summary", [])
    at = next((index for index, line in enumerate(old) if line.role == "title"), -1)
    kept = [None if line.ours or line.role in draft.given else line.source for line in old]
    before = [line for line in kept[: at + 1] if line is not None]
    after = _trimmed([line for line in kept[at + 1 :] if line is not None])
    parts = filter(None, [before + title, *([line] for line in summary), after])
    return [line for part in parts for line in ("", *part)]


def _list(old: list[Line], items: Sequence[str], draft: ConceptDraft) -> tuple[list[str], list[str]]:
    """Our items, each with the person's lines that hung under it. Then all else that they wrote."""
    wanted = set(map(line_hash, items))
    hanging: dict[str, list[str]] = defaultdict(list)  # By the hash of our item above them.
    spelled: dict[str, str] = {}  # Our items as the note has them, which a formatter may have respelled.
    rest: list[str] = []
    above, in_list = "", True
    for line in old:
        if line.ours:
            in_list = line.role in _LISTED
            key = line_hash(line.source)
            if key in wanted:
                above, spelled[key] = key, line.source
        elif line.role not in draft.given:
            in_list = in_list and bool(line.source.strip()) and not _is_section(line)
            if in_list:
                hanging[above].append(line.source)
            else:
                rest.append(line.source)
    listed = hanging.pop("", [])
    for new in items:
        key = line_hash(new)
        listed += [spelled.get(key, new), *hanging.pop(key, [])]
    return listed + [line for role in _LISTED for line in draft.given.get(role, [])], rest
