"""What a hover says about a link's target."""

from collections.abc import Sequence
from typing import NamedTuple

from remind_ls.notes.queries.backlinks import count_backlinks
from remind_ls.notes.queries.source_lines import lines_of
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.file_formats import derived_format, is_note
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.markdown.marks import Place
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.overrides import subtree
from remind_ls.workspace.links.resolver import Target
from remind_ls.workspace.settings.sections.nodes import Temperature

_MOST_LINES = 24
_MOST_CHARACTERS = 1500


class Preview(NamedTuple):
    path: str
    line: int
    backlinks: int
    text: str = ""
    node: NodeRow | None = None
    """None for an attachment or an empty note."""
    temperature: float = 0.0
    tokens: int = 0
    """Of all that the link names: the note, the section or the block."""


def preview(view: View, target: Target) -> Preview:
    path = target.path
    place = target.place or view.outline(path).top
    count = count_backlinks(view, path, place)
    source = lines_of(view, path) if place.kind == "line" and not is_note(path) else None
    if source:
        return Preview(path, place.line, count, clip("\n".join(source[place.line : place.line + _MOST_LINES + 1])))
    index = view.index_at(path, place.line) if is_note(path) or path in view.drafts else None
    if derived_format(path) and path not in view.drafts and (nodes := view.nodes(path)):
        return _derived(view, path, place, nodes, count)
    if index is None:
        return Preview(path, place.line, count)
    nodes = view.nodes(path)
    node = nodes[index]
    named = nodes[index:] if place.kind == "top" else subtree(nodes, index)
    text = _source(named, place.line if node.type in ("list", "table") or place.kind == "line" else node.line)
    tokens = sum(part.tokens for part in (nodes if place.kind == "top" else named))
    return Preview(path, place.line, count, text, node, node.temperature(view.store.heat.clock()), tokens)


def _derived(view: View, path: str, place: Place, nodes: Sequence[NodeRow], backlinks: int) -> Preview:
    """In HTML and data, the lines of a node's text are not those of the file."""
    on_line = [at for at, node in enumerate(nodes) if node.line == place.line]
    named_so = [at for at in on_line if place.name == nodes[at].id or shorten(place.name) == nodes[at].label]
    candidates = named_so or on_line or [view.index_at(path, place.line) or 0]
    index = candidates[0]
    node = nodes[index]
    named = nodes if place.kind == "top" else subtree(nodes, index)
    text = clip("\n\n".join(part.content for part in named[: _MOST_LINES + 1]))
    heat = node.temperature(view.store.heat.clock())
    return Preview(path, place.line, backlinks, text, node, heat, sum(part.tokens for part in named))


def describe_heat(node: NodeRow, temperature: float, settings: Temperature) -> str:
    if node.pinned:
        return "pinned"
    if temperature >= settings.hot_threshold:
        return "hot"
    return "cold" if temperature < settings.cold_threshold else "warm"


def clip(text: str) -> str:
    kept = "\n".join(text[:_MOST_CHARACTERS].split("\n")[:_MOST_LINES])
    return text if kept == text else kept.rstrip() + "\n…"


def _source(nodes: Sequence[NodeRow], first_line: int) -> str:
    lines: list[str] = []
    end = nodes[0].line
    for node in nodes[: _MOST_LINES + 1]:
        if node.line > end:
            lines.append("")
        lines += node.content.split("\n")
        end = node.end_line + 1
    return clip("\n".join(lines[first_line - nodes[0].line :]))
