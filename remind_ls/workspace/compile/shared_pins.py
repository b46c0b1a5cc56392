"""Pins that came with shared memory. Each takes effect once, so it can be removed again here."""

from collections.abc import Mapping

from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.store.store import Store
from remind_ls.syntax.memory_notes.concepts import read_state, write_state

_MOST_TURNS = 2**31


def write_pins(turns: Mapping[str, int]) -> str:
    return write_state({"pins": turns}, "has pinned the items with an odd number, and unpinned the others. ")


def pins_in(lines: list[str]) -> dict[str, int]:
    turns: dict[str, int] = {}
    for state in filter(None, map(read_state, lines)):
        pins = state.get("pins")
        for target, turn in pins.items() if isinstance(pins, dict) else ():
            if type(turn) is int and 0 < turn < _MOST_TURNS and target.isprintable():
                turns[target] = max(turn, turns.get(target, 0))
    return turns


def block_target(node: NodeRow) -> str:
    """Names a block that is neither an episode nor a concept, in every clone."""
    return f"{node.path.partition('/')[2]}#{node.hash}"


def nodes_of(store: Store, folder: str, target: str) -> list[NodeRow]:
    """The blocks that the id of an episode or concept, or a `block_target`, stands for."""
    if "#" in target:
        path = f"{folder}/{target.rpartition('#')[0]}"
        return [node for node in store.nodes.in_file(path) if block_target(node) == target]
    for episode in store.episodes.by_ids([target], ()):
        return list(store.nodes.by_ids([episode.node_id]).values())
    return [node for row in store.episodes.concepts.by_ids([target], ()) for node in store.nodes.in_file(row.path)]


def apply_pins(store: Store, folder: str) -> None:
    for target, turn in store.episodes.changes.pins_to_apply().items():
        nodes = nodes_of(store, folder, target)
        if nodes:  # Else it waits for its item.
            store.heat.set_pinned([node.id for node in nodes if node.pinned != turn % 2], turn % 2 == 1)
            store.episodes.changes.set_applied(target, turn)
