"""The cold text in a note that is worth acting on. In an old workspace almost everything is cold."""

from typing import NamedTuple

from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.overrides import subtree

_NOTES_THAT_MAKE_BOILERPLATE = 5


class Cold(NamedTuple):
    node: NodeRow
    tokens: int
    """Of the block, or of the whole section under a heading."""
    temperature: float
    """Of its warmest part."""


def cold_text(view: View, path: str, *, even_if_off: bool = False) -> list[Cold]:
    """The largest outermost cold blocks and wholly cold sections, in the note's order."""
    settings = view.workspace.settings
    limits = settings.diagnostics
    if not settings.temperature.enabled or (limits.cold_node == "off" and not even_if_off):
        return []
    nodes, clock = view.nodes(path), view.store.heat.clock()
    found = []
    index = 0
    while index < len(nodes):
        node, section = nodes[index], subtree(nodes, index)
        warmest = max(one.temperature(clock) for one in section)
        settled = any(one.pinned or one.role for one in section)
        if node.pinned or node.type == "preamble":
            index += len(section)  # Pinning a heading is the answer for its whole section.
        elif settled or warmest >= settings.temperature.cold_threshold:
            index += 1
        else:
            index += len(section)
            if sum(one.tokens for one in section) >= limits.cold_min_tokens:
                tokens = sum(one.tokens for one in section if not _is_boilerplate(view, one))
                if tokens >= limits.cold_min_tokens:
                    found.append(Cold(node, tokens, warmest))
    largest = sorted(found, key=lambda cold: -cold.tokens)[: limits.cold_max_per_note]
    return sorted(largest, key=lambda cold: cold.node.line)


def _is_boilerplate(view: View, node: NodeRow) -> bool:
    return view.store.nodes.files_with_hash(node.hash, _NOTES_THAT_MAKE_BOILERPLATE) == _NOTES_THAT_MAKE_BOILERPLATE
