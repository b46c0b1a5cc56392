"""The cold text in a note that is worth acting on: by the calendar, or by temperature where a workspace sets that."""

from collections.abc import Iterator
from typing import NamedTuple

from remind_ls.notes.diagnostics.problems import CheckedFile, Problem
from remind_ls.notes.queries.cold_notes import ColdNote, ColdNotes, is_boilerplate
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.text.positions import span_in
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.overrides import subtree


class Cold(NamedTuple):
    node: NodeRow
    tokens: int
    """Of the block, or of the whole section under a heading."""
    temperature: float
    """Of its warmest part."""
    message: str
    note: ColdNote | None = None
    """Where a whole note is cold by the calendar."""


def cold_nodes(file: CheckedFile) -> Iterator[Problem]:
    for node, _, _, message, _ in cold_text(file.view, file.path):
        first_line = node.content.partition("\n")[0]
        yield Problem(span_in(first_line, 0, len(first_line), node.line), message, node=node)


def cold_text(view: View, path: str) -> list[Cold]:
    if view.workspace.config.sets_temperatures:
        return _by_temperature(view, path)
    notes = ColdNotes(view)
    note = notes.to_review(path)
    return [as_cold_text(view, notes, note)] if note else []


def as_cold_text(view: View, notes: ColdNotes, note: ColdNote) -> Cold:
    """A note is read as a whole, so it gets one hint, at its top."""
    clock = view.store.heat.clock()
    warmest = max(node.temperature(clock) for node in note.nodes)
    return Cold(note.nodes[0], note.tokens, warmest, f"Not read or edited for {notes.age(note.last_use)}.", note)


def _by_temperature(view: View, path: str) -> list[Cold]:
    """The largest outermost cold blocks and wholly cold sections, in the note's order."""
    settings = view.workspace.settings
    limits = settings.diagnostics
    if not settings.temperature.enabled:
        return []
    nodes = view.nodes(path)
    clock = view.store.heat.clock()
    found = []
    index = 0
    while index < len(nodes):
        node = nodes[index]
        section = subtree(nodes, index)
        warmest = max(part.temperature(clock) for part in section)
        is_dealt_with = any(part.pinned or part.role for part in section)
        if node.pinned or node.type == "preamble":
            index += len(section)  # Pinning a heading is the answer for its whole section.
        elif is_dealt_with or warmest >= settings.temperature.cold_threshold:
            index += 1
        else:
            index += len(section)
            if sum(part.tokens for part in section) >= limits.cold_min_tokens:
                tokens = sum(part.tokens for part in section if not is_boilerplate(view, part))
                if tokens >= limits.cold_min_tokens:
                    what = "section" if node.type == "heading" else "block"
                    message = f"This {what} has gone cold: {tokens} tokens at temperature {warmest:.2f}."
                    found.append(Cold(node, tokens, warmest, message))
    largest = sorted(found, key=lambda cold: -cold.tokens)[: limits.cold_max_per_note]
    return sorted(largest, key=lambda cold: cold.node.line)
