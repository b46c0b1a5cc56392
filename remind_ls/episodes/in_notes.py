"""Entities where any note writes them as `type:name`: what completes one, and what else mentions it.

Also the episode at a place in its note, with the others on its subject.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from remind_ls.episodes.results import ShownEpisode
from remind_ls.episodes.shown import describe_episodes
from remind_ls.episodes.storage.reader import StoredEpisode, episodes_of
from remind_ls.notes.completion.suggestions import Suggestion
from remind_ls.notes.queries.fuzzy import best_first
from remind_ls.notes.queries.subjects import Location
from remind_ls.search.standing import standings
from remind_ls.store.episodes.episodes import EntityRow
from remind_ls.syntax.memory_notes.boilerplate import DELETED
from remind_ls.syntax.memory_notes.entities import TYPED, WRITTEN, entity_named
from remind_ls.text.display import count
from remind_ls.text.positions import Point, Span, span_in
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View

_HISTORY_SHOWN = 5
_LOOK_BACK = 200
_MOST_REFERENCES = 5000
_TYPING = re.compile(rf"{TYPED}(?!//)([\w./@+#-]*)$")
# Only a code span can hold a name with a space.
_ANY = re.compile(rf"(?<=`){TYPED}(?!//)[^`\n]+(?=`)|{WRITTEN.pattern}")


class EntitySummary(NamedTuple):
    entity: EntityRow
    latest: list[ShownEpisode]
    concepts: int


def entity_at(line: str, point: Point) -> tuple[str, Span] | None:
    for entity_id, start, end in _written(line):
        if start <= point.column <= end:
            return entity_id, span_in(line, start, end, point.line)
    return None


def complete_entity(view: View, line: str, point: Point) -> list[Suggestion]:
    typed = _TYPING.search(line, max(point.column - _LOOK_BACK, 0), point.column)
    if not typed:
        return []
    store = view.store
    everything = view.workspace.cache.get("entities", store.history.head_id(), lambda: store.episodes.entities(()))
    rows = [row for row in everything if row.id.startswith(typed[1] + ":")]
    rest = re.compile(r"[\w./@+#-]*[\w+#]|").match(line, point.column)
    end = rest.end() if rest else point.column
    suggestions = []
    for index in best_first(typed[2], [row.name for row in rows], view.workspace.settings.display.completions):
        label = f"{typed[1]}:{rows[index].name}"
        is_plain = WRITTEN.fullmatch(label) or line[: typed.start()].endswith("`")
        detail = count(rows[index].mentions, "mention")
        suggestions.append(Suggestion(label, "entity", typed.start(), end, label if is_plain else f"`{label}`", detail))
    return suggestions


def summary_of(view: View, entity_id: str, most: int) -> EntitySummary | None:
    table = view.store.episodes
    rows = table.entities((), [entity_id])
    if not rows:
        return None
    latest = describe_episodes(Session(view.workspace), episodes_of(table.newest((), most, entity=entity_id)))
    return EntitySummary(rows[0], latest, len(table.concepts.by_files(dict(table.concepts.about(entity_id, -1)), ())))


def subject_at(view: View, path: str, line: int) -> tuple[ShownEpisode, list[ShownEpisode]] | None:
    """The episode on a line of a saved note, and the others on its subject: the current one, then the latest."""
    file = view.store.files.get(path)
    if file is None or path in view.changed_drafts or not view.store.episodes.any_in(file.id):
        return None
    above = view.store.episodes.between(file.id, 0, line)
    if not above or line > above[-1].line + above[-1].source.count("\n"):
        return None
    session, row = Session(view.workspace), above[-1]
    known = standings(session, [row])
    others = [StoredEpisode(*member) for member in known[row.id].subject if member.entry.id != row.id]
    return describe_episodes(session, episodes_of([row]), known)[0], describe_episodes(
        session, others[:_HISTORY_SHOWN], known
    )


def entity_references(view: View, entity_id: str) -> list[Location]:
    """Where it is written out, and each other episode that mentions it."""
    store, drafts = view.store, view.changed_drafts
    nodes = store.nodes.by_keys(store.episodes.nodes_holding(entity_id.partition(":")[0] + ":")).values()
    blocks = [
        (node.path, node.line, node.content) for node in nodes if node.path not in drafts and not node.source_height
    ]
    for path, draft in drafts.items():
        blocks += ((path, line, block.text) for block, line in zip(draft.note.blocks, draft.note.starts, strict=True))
    found = [
        Location(path, span_in(text, start, end, line))
        for path, line, text in blocks
        for written, start, end in _written(text)
        if written == entity_id and not text.startswith(DELETED)
    ]
    for entry, row in episodes_of(store.episodes.newest((), _MOST_REFERENCES, entity=entity_id)):
        if row.path not in drafts and all(written != entity_id for written, _, _ in _written(row.source)):
            name = next((entity.name for entity in entry.entities if entity.id == entity_id), "")
            start = end = 0
            if name in row.source:
                start = row.source.index(name)
                end = start + len(name)
            found.append(Location(row.path, span_in(row.source, start, end, row.line)))
    return sorted(found)[:_MOST_REFERENCES]


def _written(text: str) -> Iterator[tuple[str, int, int]]:
    for found in _ANY.finditer(text):
        named = entity_named(found[0])
        if named:
            yield named.id, *found.span()
