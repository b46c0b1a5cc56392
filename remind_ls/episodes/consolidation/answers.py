"""The changes to concepts that rules, a model or an agent propose for a batch of episodes, and their JSON form."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from remind_ls.episodes.storage.validation import clean_entities
from remind_ls.episodes.storage.writer import new_id
from remind_ls.errors import UsageError
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.memory_notes.concepts import RELATIONS
from remind_ls.syntax.memory_notes.episodes import TYPES
from remind_ls.text.lines import well_formed
from remind_ls.verbs.session import Json, Session

_LONGEST_TEXT = 2**20
KEYS = ("analysis", "episodes", "updates", "new_concepts", "new_relations", "contradictions")
_NEW_CONCEPT_KEYS = (
    "temp_id",
    "title",
    "summary",
    "confidence",
    "conditions",
    "source_episodes",
    "exceptions",
    "tags",
    "relations",
)
_UPDATE_KEYS = (
    "concept_id",
    "new_title",
    "new_summary",
    "confidence_delta",
    "reasoning",
    "source_episodes",
    "add_exceptions",
    "add_tags",
    "add_relations",
)


class ConceptLink(NamedTuple):
    source: str
    target: str
    type: str
    strength: float = 0.5
    context: str = ""


@dataclass
class ConceptProposal:
    """A new concept, or what is to change in an old one."""

    id: str
    is_new: bool
    sources: list[str] = field(default_factory=list)
    title: str = ""
    summary: str = ""
    confidence: float = 0.0
    """For an old concept, what is added to it."""
    conditions: str = ""
    exceptions: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    topic: tuple[str, ...] = ()
    dropped: list[str] = field(default_factory=list)
    """Sources that no longer belong to it."""


class ReportedContradiction(NamedTuple):
    concept_id: str
    evidence: str
    resolution: str


@dataclass
class Answer:
    proposals: list[ConceptProposal] = field(default_factory=list)
    links: list[ConceptLink] = field(default_factory=list)
    doubts: list[ReportedContradiction] = field(default_factory=list)
    found: dict[str, Json] = field(default_factory=dict)
    """What was made of single episodes, by id."""


class Fields:
    """Reads checked values from a JSON object. Each error gives the path to the value that is wrong."""

    def __init__(self, session: Session, where: str, value: object, keys: Sequence[str] | None) -> None:
        if not isinstance(value, dict):
            raise UsageError(f"{where} must be an object, not {shorten(repr(value))}")
        unknown = [key for key in value if keys is not None and key not in keys]
        if keys is not None and unknown:
            raise UsageError(f"{where} has the unknown key {shorten(repr(unknown[0]))}; it takes {', '.join(keys)}")
        self._session = session
        self._where = where
        self.value = value

    def text(self, key: str, *, needed: bool = False) -> str:
        value = self.value.get(key)
        if needed and not (isinstance(value, str) and value.strip()):
            raise self.wrong(key, "a string that is not empty")
        if not isinstance(value, str | None) or len(value or "") > _LONGEST_TEXT:
            raise self.wrong(key, f"a string of at most {_LONGEST_TEXT} characters")
        return self._session.screen.incoming(well_formed(value or "")).strip()

    def choice(self, key: str, choices: Sequence[str]) -> str:
        if self.value.get(key) not in choices:
            raise self.wrong(key, f"one of {', '.join(choices)}")
        return str(self.value[key])

    def number(self, key: str, default: float, least: float = 0) -> float:
        value = self.value.get(key)
        if value is None:
            return default
        if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= 1:
            raise self.wrong(key, f"a number from {least} to 1")
        return float(value)

    def texts(self, key: str) -> list[str]:
        if not all(isinstance(text, str) for text in self._list(key)):
            raise self.wrong(key, "a list of strings")
        cleaned = (self._session.screen.incoming(well_formed(text)).strip() for text in self._list(key))
        return list(dict.fromkeys(filter(None, cleaned)))

    def part(self, key: str) -> "Fields":
        return Fields(self._session, f"{self._where}.{key}", self.value.get(key) or {}, None)

    def objects(self, key: str, *keys: str) -> list["Fields"]:
        where = f"{self._where}.{key}"
        return [Fields(self._session, f"{where}[{at}]", part, keys or None) for at, part in enumerate(self._list(key))]

    def links(self, key: str, source: str | None = None) -> list[ConceptLink]:
        return [
            ConceptLink(
                source or fields.text("source_id", needed=True),
                fields.text("target_id", needed=True),
                fields.choice("type", RELATIONS),
                fields.number("strength", 0.5),
                fields.text("context"),
            )
            for fields in self.objects(key, "source_id", "target_id", "type", "strength", "context")
        ]

    def wrong(self, key: str, expected: str) -> UsageError:
        return UsageError(f"{self._where}.{key} must be {expected}, not {shorten(repr(self.value.get(key)))}")

    def _list(self, key: str) -> list[Any]:
        value = self.value.get(key)
        if not isinstance(value, list | None):
            raise self.wrong(key, "a list")
        return value or []


def read_answer(session: Session, given: object) -> Answer:
    """Checks its shape. Each new concept gets its real id here."""
    top = Fields(session, "answer", given, KEYS)
    answer = Answer()
    if not top.value:
        raise UsageError(f"the answer is empty; it takes {', '.join(KEYS)}")
    ids: dict[str, str] = {}
    twice: set[str] = set()

    def real_id(name: str) -> str:
        if name in twice:
            raise UsageError(f"two new concepts have the temp_id {shorten(name)!r}")
        return ids.get(name, name)

    for index, fields in enumerate(top.objects("new_concepts", *_NEW_CONCEPT_KEYS)):
        temp_id = fields.text("temp_id") or f"NEW_{index}"
        if temp_id in ids:
            twice.add(temp_id)
        ids[temp_id] = new_id()
        answer.proposals.append(_new_concept(ids[temp_id], fields))
        answer.links += fields.links("relations", ids[temp_id])
    for fields in top.objects("updates", *_UPDATE_KEYS):
        concept_id = fields.text("concept_id", needed=True)
        answer.proposals.append(_update(concept_id, fields))
        answer.links += fields.links("add_relations", concept_id)
    answer.links = [
        link._replace(source=real_id(link.source), target=real_id(link.target))
        for link in answer.links + top.links("new_relations")
    ]
    for fields in top.objects("contradictions", "concept_id", "evidence", "resolution"):
        name = real_id(fields.text("concept_id", needed=True))
        answer.doubts.append(
            ReportedContradiction(name, fields.text("evidence", needed=True), fields.text("resolution"))
        )
    for fields in top.objects("episodes", "id", "type", "title", "entities", "relations"):
        answer.found[fields.text("id", needed=True)] = _found(session, fields)
    return answer


def _new_concept(concept_id: str, fields: Fields) -> ConceptProposal:
    sources = fields.texts("source_episodes")
    if not sources:
        raise fields.wrong("source_episodes", "a list with at least one episode's id")
    return ConceptProposal(
        concept_id,
        is_new=True,
        sources=sources,
        title=fields.text("title"),
        summary=fields.text("summary", needed=True),
        confidence=fields.number("confidence", 0.5),
        conditions=fields.text("conditions"),
        exceptions=fields.texts("exceptions"),
        tags=fields.texts("tags"),
    )


def _update(concept_id: str, fields: Fields) -> ConceptProposal:
    return ConceptProposal(
        concept_id,
        is_new=False,
        sources=fields.texts("source_episodes"),
        title=fields.text("new_title"),
        summary=fields.text("new_summary"),
        confidence=fields.number("confidence_delta", 0, -1),
        exceptions=fields.texts("add_exceptions"),
        tags=fields.texts("add_tags"),
    )


def _found(session: Session, fields: Fields) -> Json:
    """What an answer says about a single episode, in the form that the episode keeps."""
    relations = []
    for link in fields.objects("relations", "source", "target", "type", "strength"):
        ends = clean_entities(session, [link.text("source", needed=True), link.text("target", needed=True)])
        if len(ends) == 2:
            kind = " ".join(link.text("type", needed=True).lower().split())
            relations.append([*ends, kind, link.number("strength", 0.5)])
    found = {
        "type": fields.choice("type", TYPES) if fields.value.get("type") else "",
        "title": shorten(fields.text("title")),
        "entities": list(clean_entities(session, fields.texts("entities"))),
        "relations": relations,
    }
    return {key: value for key, value in found.items() if value}
