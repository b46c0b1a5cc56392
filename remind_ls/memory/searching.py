"""Find nodes by their words."""

import re
from itertools import islice

from remind_ls.memory.arguments import bounded
from remind_ls.memory.budgets import choose_budget, fit
from remind_ls.memory.ranking import familiarity
from remind_ls.memory.session import Json, Session
from remind_ls.store.nodes import NodeRow
from remind_ls.store.store import Store

# Relevance is raised to this power, so that heat decides near ties and nothing else.
_SHARPNESS = 8
_SPARE_CANDIDATES = 100
_SNIPPET_LENGTH = 160
_SNIPPET_LEAD = 40


def search(session: Session, query: str, *, budget: int | None = None, limit: int = 20, peek: bool = False) -> Json:
    """The nodes that best match a query, best first. They are warmed, unless this is a `peek`."""
    limit = bounded(limit, 20, 1000)
    found = [(hit, one) for one in (session, *session.peers) for hit in _hits(one, query, limit)]
    found = sorted(found, key=lambda pair: -pair[0]["score"])[:limit]

    def reply(hits: list[Json]) -> Json:
        return {"hits": hits, "omitted": len(found) - len(hits)}

    budget = choose_budget(budget, session.workspace.settings.budgets.search)
    hits = fit(session, (hit for hit, _ in found), budget, reply)
    for one in () if peek else (session, *session.peers):
        one.warm(hit["id"] for hit, owner in found[: len(hits)] if owner is one)
    return reply(hits)


def _hits(session: Session, query: str, limit: int) -> list[Json]:
    with session.reading() as store:
        matches = _matches(store, query, limit + _SPARE_CANDIDATES + store.revisions.count_overrides())
        best, clock = max((relevance for _, relevance in matches), default=1.0), store.heat.clock()
        scored = [
            ((relevance / best) ** _SHARPNESS * familiarity(session, node, clock), node) for node, relevance in matches
        ]
        scored.sort(key=lambda pair: (-pair[0], pair[1].path, pair[1].line))
        return [
            session.describe(node, score=float(f"{score:.4g}"), snippet=_snippet(node.shown_content, query))
            for score, node in scored[:limit]
        ]


def _matches(store: Store, query: str, limit: int) -> list[tuple[NodeRow, float]]:
    """The nodes that memory shows for the matching rows, each with its best relevance."""
    rows = store.words.search(query, limit)
    nodes = store.nodes.by_keys({abs(key) for key, _ in rows})
    owners = store.nodes.by_ids({node.owner_id for node in nodes.values() if node.owner_id})
    summarised = {one.node_id for one in store.revisions.open_on(owners) if one.kind == "summary"}
    matches: dict[str, tuple[NodeRow, float]] = {}
    for key, relevance in rows:
        node = nodes[abs(key)]
        # A summary is found by the words that it stands for. Rewritten or forgotten words are gone.
        if node.owner_id and key > 0:
            if node.owner_id not in summarised or node.role == "forgotten":
                continue
            node = owners[node.owner_id]
        matches.setdefault(node.id, (node, relevance))
    return list(matches.values())


def _snippet(content: str, query: str) -> str:
    """The stretch of a node that holds most of the query's words."""
    text = " ".join(content.split())
    if len(text) <= _SNIPPET_LENGTH:
        return text
    stems = {word[: max(len(word) - 2, 4)] for word in re.findall(r"\w+", query.lower())[:32]}
    pattern = re.compile(rf"\b(?:{'|'.join(map(re.escape, stems))})", re.IGNORECASE)
    places = [(found.start(), found[0].lower()) for found in islice(pattern.finditer(text), 200)] if stems else []

    def weight(start: int) -> int:
        return sum(map(len, {stem for at, stem in places if 0 <= at - start < _SNIPPET_LENGTH - _SNIPPET_LEAD}))

    focus = max((at for at, _ in places), key=weight, default=0)
    start = max(min(focus - _SNIPPET_LEAD, len(text) - _SNIPPET_LENGTH), 0)
    start = text.find(" ", start, focus) + 1 or start if start else 0
    end = start + _SNIPPET_LENGTH
    if end < len(text) and (space := text.rfind(" ", focus, end)) > 0:
        end = space
    return f"{'…' * (start > 0)}{text[start:end]}{'…' * (end < len(text))}"
