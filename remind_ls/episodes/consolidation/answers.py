"""What any way of thinking answers to a batch of episodes, and how such an answer is read from JSON."""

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


class ConceptLink(NamedTuple):
    source: str
    target: str
    type: str
    strength: float = 0.5
    context: str = ""


@dataclass
class Thought:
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


class Doubt(NamedTuple):
    concept_id: str
    evidence: str
    resolution: str


@dataclass
class Answer:
    thoughts: list[Thought] = field(default_factory=list)
    links: list[ConceptLink] = field(default_factory=list)
    doubts: list[Doubt] = field(default_factory=list)
    found: dict[str, Json] = field(default_factory=dict)
    """What was made of single episodes, by id."""


class Fields:
    """One JSON object, whose every error says where it is."""

    def __init__(self, session: Session, where: str, value: object, keys: Sequence[str] | None) -> None:
        if not isinstance(value, dict):
            raise UsageError(f"{where} must be an object, not {shorten(repr(value))}")
        if keys is not None and (unknown := [key for key in value if key not in keys]):
            raise UsageError(f"{where} has the unknown key {shorten(repr(unknown[0]))}; it takes {', '.join(keys)}")
        self._session, self._where, self.value = session, where, value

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
        if (value := self.value.get(key)) is None:
            return default
        if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= 1:
            raise self.wrong(key, f"a number from {least} to 1")
        return float(value)

    def texts(self, key: str) -> list[str]:
        if not all(isinstance(one, str) for one in self._list(key)):
            raise self.wrong(key, "a list of strings")
        cleaned = (self._session.screen.incoming(well_formed(one)).strip() for one in self._list(key))
        return list(dict.fromkeys(filter(None, cleaned)))

    def part(self, key: str) -> "Fields":
        return Fields(self._session, f"{self._where}.{key}", self.value.get(key) or {}, None)

    def objects(self, key: str, *keys: str) -> list["Fields"]:
        where = f"{self._where}.{key}"
        return [Fields(self._session, f"{where}[{at}]", one, keys or None) for at, one in enumerate(self._list(key))]

    def links(self, key: str, source: str | None = None) -> list[ConceptLink]:
        return [
            ConceptLink(
                source or one.text("source_id", needed=True),
                one.text("target_id", needed=True),
                one.choice("type", RELATIONS),
                one.number("strength", 0.5),
                one.text("context"),
            )
            for one in self.objects(key, "source_id", "target_id", "type", "strength", "context")
        ]

    def wrong(self, key: str, expected: str) -> UsageError:
        return UsageError(f"{self._where}.{key} must be {expected}, not {shorten(repr(self.value.get(key)))}")

    def _list(self, key: str) -> list[Any]:
        if not isinstance(value := self.value.get(key), list | None):
            raise self.wrong(key, "a list")
        return value or []


def read_answer(session: Session, given: object) -> Answer:
    """Checks its shape. Each new concept gets its real id here."""
    top, answer = Fields(session, "answer", given, KEYS), Answer()
    if not top.value:
        raise UsageError(f"the answer is empty; it takes {', '.join(KEYS)}")
    ids: dict[str, str] = {}
    twice: set[str] = set()

    def real(name: str) -> str:
        if name in twice:
            raise UsageError(f"two new concepts have the temp_id {shorten(name)!r}")
        return ids.get(name, name)

    lists = ("source_episodes", "exceptions", "tags", "relations")
    for at, one in enumerate(
        top.objects("new_concepts", "temp_id", "title", "summary", "confidence", "conditions", *lists)
    ):
        if (name := one.text("temp_id") or f"NEW_{at}") in ids:
            twice.add(name)
        ids[name] = new_id()
        if not (sources := one.texts("source_episodes")):
            raise one.wrong("source_episodes", "a list with at least one episode's id")
        said = (
            one.text("title"),
            one.text("summary", needed=True),
            one.number("confidence", 0.5),
            one.text("conditions"),
        )
        answer.thoughts.append(Thought(ids[name], True, sources, *said, one.texts("exceptions"), one.texts("tags")))
        answer.links += one.links("relations", ids[name])
    added = ("source_episodes", "add_exceptions", "add_tags", "add_relations")
    for one in top.objects(
        "updates", "concept_id", "new_title", "new_summary", "confidence_delta", "reasoning", *added
    ):
        concept_id = one.text("concept_id", needed=True)
        said = (one.text("new_title"), one.text("new_summary"), one.number("confidence_delta", 0, -1), "")
        more = (one.texts("add_exceptions"), one.texts("add_tags"))
        answer.thoughts.append(Thought(concept_id, False, one.texts("source_episodes"), *said, *more))
        answer.links += one.links("add_relations", concept_id)
    answer.links = [
        link._replace(source=real(link.source), target=real(link.target))
        for link in answer.links + top.links("new_relations")
    ]
    for one in top.objects("contradictions", "concept_id", "evidence", "resolution"):
        name = real(one.text("concept_id", needed=True))
        answer.doubts.append(Doubt(name, one.text("evidence", needed=True), one.text("resolution")))
    for one in top.objects("episodes", "id", "type", "title", "entities", "relations"):
        answer.found[one.text("id", needed=True)] = _found(session, one)
    return answer


def _found(session: Session, one: Fields) -> Json:
    relations = [
        [*ends, " ".join(link.text("type", needed=True).lower().split()), link.number("strength", 0.5)]
        for link in one.objects("relations", "source", "target", "type", "strength")
        if len(ends := clean_entities(session, [link.text("source", needed=True), link.text("target", needed=True)]))
        == 2
    ]
    found = {
        "type": one.choice("type", TYPES) if one.value.get("type") else "",
        "title": shorten(one.text("title")),
        "entities": list(clean_entities(session, one.texts("entities"))),
        "relations": relations,
    }
    return {key: value for key, value in found.items() if value}
