"""How heat and recency weigh on a node's score."""

from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.verbs.session import Session


def familiarity(session: Session, node: NodeRow, clock: float) -> float:
    """What a node's relevance is multiplied by."""
    workspace = session.workspace
    recency = 1.0
    if node.last_accessed_at is not None:
        hours = max(workspace.clock.now() - node.last_accessed_at, 0) / 3600
        # Without the floor, a node read once would sink below every node never read.
        recency = max(1 / (1 + hours / 24), workspace.settings.search.recency_floor)
    return heat_factor(node.temperature(clock)) * recency


def heat_factor(temperature: float) -> float:
    return 0.3 + 0.7 * temperature
