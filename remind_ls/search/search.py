"""The search verb: relevance weighed with heat, over every kind of item, within a budget."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, NotRequired, TypedDict

from remind_ls.search.familiarity import familiarity, heat_factor
from remind_ls.search.hits import NodeHit, UserHit, excerpt, node_hits
from remind_ls.search.index import Index
from remind_ls.search.relevance import Found, find, prepare, read_query
from remind_ls.store.search.filters import USER_KINDS, WORKSPACE_KINDS, kinds_of
from remind_ls.syntax.query.parser import Query
from remind_ls.verbs.budgets import choose_budget, fit
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Session
from remind_ls.workspace.locations import personal_folder

if TYPE_CHECKING:
    from remind_ls.search.user_items import UserCandidates

# Relevance is raised to this power, so that heat decides near ties and nothing else.
SHARPNESS = 8
_SPARE_CANDIDATES = 40
# Personal entries and messages have no heat, so they count as a new block does.
_USER_ITEM_TEMPERATURE = 0.5


class SearchResult(TypedDict):
    hits: list[NodeHit | UserHit]
    omitted: int
    """How many hits the budget left out."""
    note: NotRequired[str]
    """Says how the answer is not quite what was asked for."""


class _Answer(NamedTuple):
    """That of one workspace. An editor may have several open."""

    session: Session
    found: Found
    hits: list[NodeHit]


@verb(group="find", effect=Effect.WARMS)
def search(
    session: Session,
    query: str,
    *,
    budget: int | None = None,
    limit: int = 20,
    peek: bool = False,
    rerank: bool = False,
) -> SearchResult:
    """Search notes, episodes and concepts, best first. Add in:personal, in:messages or in:all to the query for more.

    The hits are warmed, unless this is a `peek`.
    """
    limit = bounded(limit, 20, 1000)
    parsed = read_query(session, query)
    kinds = kinds_of(parsed.filters)
    candidates, notes = None, list[str]()
    if not kinds.isdisjoint(USER_KINDS):
        candidates, notes = _user_candidates(session, parsed, kinds, limit)

    answers = []
    if kinds.isdisjoint(WORKSPACE_KINDS):
        notes.append(parsed.caveat)
    else:
        for searched in (session, *session.peers):
            answers.append(_answer(searched, query, limit, rerank, [candidates.index] if candidates else []))
    if any(answer.hits and not answer.found.is_corrected for answer in answers):
        answers = [answer for answer in answers if not answer.found.is_corrected]
    notes += [answer.found.note for answer in answers if answer.found.note][:1]
    note = "; ".join(filter(None, notes))

    user_hits = _user_hits(session, candidates, parsed, answers, limit) if candidates else []
    found: list[tuple[NodeHit | UserHit, Session | None]] = []
    for answer in answers:
        found += ((hit, answer.session) for hit in answer.hits)
    found += ((hit, None) for hit in user_hits)
    found = sorted(found, key=lambda pair: -pair[0]["score"])[:limit]

    def reply(hits: list[NodeHit | UserHit]) -> SearchResult:
        result: SearchResult = {"hits": hits, "omitted": len(found) - len(hits)}
        if note:
            result["note"] = note
        return result

    budget = choose_budget(budget, session.workspace.settings.budgets.search)
    hits = fit(session, (hit for hit, _ in found), budget, reply)
    if not peek:
        for answer in answers:
            answer.session.warm(hit["id"] for hit, owner in found[: len(hits)] if owner is answer.session)
    return reply(hits)


def _answer(session: Session, query: str, limit: int, rerank: bool, beside: Sequence[Index]) -> _Answer:
    prepare(session, rerank=rerank)
    with session.reading() as store:
        found = find(session, query, limit + _SPARE_CANDIDATES, rerank=rerank, beside=beside)
        clock = store.heat.clock()
        scored = [(node, relevance**SHARPNESS * familiarity(session, node, clock)) for node, relevance in found.matches]
        scored.sort(key=lambda pair: (-pair[1], pair[0].path, pair[0].line))
        return _Answer(session, found, node_hits(session, scored[:limit], found.query))


def _user_candidates(
    session: Session, query: Query, kinds: set[str], limit: int
) -> "tuple[UserCandidates | None, list[str]]":
    """The entries and messages to rank, and what the caller should know of those that were left out."""
    # Imported here, so that a search of the workspace alone does not load personal memory.
    from remind_ls.personal.items import NOTES, is_offered
    from remind_ls.personal.mount import open_personal
    from remind_ls.search.user_items import UserCandidates

    for given in query.filters:
        if given.name != "in" and not given.negated:
            return None, [f"{given.name}: is about blocks of notes, so no personal entry or message was searched"]
    notes = []
    wants_entries = "personal" in kinds and is_offered(session, "personal")
    wants_messages = "messages" in kinds and is_offered(session, "messages")
    if wants_entries != ("personal" in kinds) or wants_messages != ("messages" in kinds):
        notes.append("this server was started without the tools for personal memory")
    if "notes" in kinds and session.workspace.root.path == personal_folder(session.workspace.home):
        wants_entries = False  # They are found as this workspace's notes.
    if not wants_entries and not wants_messages:
        return None, notes
    with open_personal(session) as personal:
        if wants_entries and not personal.policy.enabled:
            notes.append("personal memory is off, so its entries were not searched")
        candidates = UserCandidates(
            personal, query, limit, notes=NOTES if wants_entries else (), messages=wants_messages
        )
    return candidates, notes


def _user_hits(
    session: Session, candidates: "UserCandidates", query: Query, answers: list[_Answer], limit: int
) -> list[UserHit]:
    """Scored on one scale with the nodes, whose hits are scaled down if an entry or a message matches best."""
    from remind_ls.personal.items import describe_user_item

    nodes = answers[0].found if answers and not answers[0].found.is_corrected else None
    matches = candidates.ranked(nodes.weights if nodes else None)[:limit]
    if not matches:
        return []
    best_of_nodes = nodes.best_score if nodes else 0
    best = max(matches[0].score, best_of_nodes)
    if 0 < best_of_nodes < best:
        for answer in answers:
            for hit in answer.hits:
                hit["score"] = float(f"{hit['score'] * (best_of_nodes / best) ** SHARPNESS:.4g}")
    familiar = heat_factor(_USER_ITEM_TEMPERATURE)
    return [
        {**describe_user_item(session, item), **excerpt(item.text, (score / best) ** SHARPNESS * familiar, query)}
        for item, score in matches
    ]
