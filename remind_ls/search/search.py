"""The search verb: relevance weighed with heat, within a budget."""

from remind_ls.search.heat_score import familiarity
from remind_ls.search.relevance import Found, find, prepare
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.memory_notes.boilerplate import without_bookkeeping
from remind_ls.syntax.query.parser import Query
from remind_ls.syntax.query.snippets import snippet
from remind_ls.verbs.budgets import choose_budget, fit
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Json, Session

# Relevance is raised to this power, so that heat decides near ties and nothing else.
SHARPNESS = 8
_SPARE_CANDIDATES = 40


@verb(group="find", effect=Effect.WARMS)
def search(
    session: Session,
    query: str,
    *,
    budget: int | None = None,
    limit: int = 20,
    peek: bool = False,
    rerank: bool = False,
) -> Json:
    """The nodes that best match a query, best first. They are warmed, unless this is a `peek`."""
    limit = bounded(limit, 20, 1000)
    answers = []
    for one in (session, *session.peers):
        prepare(one, rerank=rerank)
        with one.reading():
            answer = find(one, query, limit + _SPARE_CANDIDATES, rerank=rerank)
            answers.append((one, answer, _hits(one, answer, limit)))
    if any(hits and not answer.is_corrected for _, answer, hits in answers):
        answers = [each for each in answers if not each[1].is_corrected]
    notes = [answer.note for _, answer, _ in answers if answer.note]
    found = [(hit, one) for one, _, hits in answers for hit in hits]
    found = sorted(found, key=lambda pair: -pair[0]["score"])[:limit]

    def reply(hits: list[Json]) -> Json:
        return {"hits": hits, "omitted": len(found) - len(hits)} | ({"note": notes[0]} if notes else {})

    budget = choose_budget(budget, session.workspace.settings.budgets.search)
    hits = fit(session, (hit for hit, _ in found), budget, reply)
    for one in () if peek else (session, *session.peers):
        one.warm(hit["id"] for hit, owner in found[: len(hits)] if owner is one)
    return reply(hits)


def describe_hit(session: Session, node: NodeRow, score: float, query: Query) -> Json:
    shown = snippet(without_bookkeeping(session.screen.node(node).shown_content), query)
    marks = [list(mark) for mark in shown.marks]
    return {**session.describe(node), "score": float(f"{score:.4g}"), "snippet": shown.text, "marks": marks}


def _hits(session: Session, found: Found, limit: int) -> list[Json]:
    clock = session.store.heat.clock()
    scored = [(relevance**SHARPNESS * familiarity(session, node, clock), node) for node, relevance in found.matches]
    scored.sort(key=lambda pair: (-pair[0], pair[1].path, pair[1].line))
    return [describe_hit(session, node, score, found.query) for score, node in scored[:limit]]
