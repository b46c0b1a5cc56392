"""The search verb: relevance weighed with heat, over every kind of item, within a budget."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, NotRequired, TypedDict

from remind_ls.search.bearing import may_answer
from remind_ls.search.deleted import asks_for_deleted, deleted_hits
from remind_ls.search.familiarity import familiarity, heat_factor
from remind_ls.search.hits import NodeHit, UserHit, excerpt, node_hits
from remind_ls.search.index import Index
from remind_ls.search.query_reading import read_query
from remind_ls.search.relevance import Found, find, is_by_plain_words, prepare
from remind_ls.search.trace import Trace, rounded
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.store.search.filters import USER_KINDS, WORKSPACE_KINDS, kinds_of
from remind_ls.syntax.query.filters import PROPERTY
from remind_ls.syntax.query.parser import Query
from remind_ls.verbs.budgets import choose_budget, fit
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.results import EpisodeLabels
from remind_ls.verbs.session import Session
from remind_ls.verbs.times import time_as_of
from remind_ls.workspace.locations import personal_folder
from remind_ls.workspace.settings.excluded_files import excluded_files

if TYPE_CHECKING:
    from remind_ls.search.user_items import UserCandidates

# Relevance is raised to this power, so that temperature decides near ties and nothing else.
SHARPNESS = 8
_SPARE_CANDIDATES = 40
# Personal entries and messages have no heat, so they count as a new block does.
_USER_ITEM_TEMPERATURE = 0.5
_SHARE = "as a share of the best match"
_SHARPENED = f"raised to the power {SHARPNESS}, so that temperature decides only near ties"
_DELETED = "the query's words that it has; of two with as many, the one deleted later leads"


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
    bears: bool
    """Whether any of them bears on the query."""


@verb(group="find", effect=Effect.WARMS)
def search(
    session: Session,
    query: str,
    *,
    budget: int | None = None,
    limit: int = 20,
    peek: bool = False,
    rerank: bool = False,
    as_of: str | None = None,
    explain: bool = False,
) -> SearchResult:
    """Search notes, episodes and concepts, best first. Add in:personal, in:messages or in:all to the query for more.

    The hits are warmed, unless this is a `peek` or comes from the shell or an editor. With is:deleted it finds text
    that is gone.

    as_of: leave out what was written after this time, such as 2026-03-01, monday or "2 hours ago"
    explain: give each hit the steps that led to its score
    """
    until = time_as_of(session, as_of)
    limit = bounded(limit, 20, 1000)
    parsed = read_query(session, query)
    if asks_for_deleted(parsed):
        return _search_deleted(session, parsed, limit, budget, until, explain)
    kinds = kinds_of(parsed.filters)
    candidates, notes = None, list[str]()
    if not kinds.isdisjoint(USER_KINDS):
        candidates, notes = _user_candidates(session, parsed, kinds, limit, until)

    answers = []
    if kinds.isdisjoint(WORKSPACE_KINDS):
        notes.append(parsed.caveat)
    else:
        for searched in (session, *session.peers):
            beside = [candidates.index] if candidates else []
            answers.append(_answer(searched, query, limit, rerank, beside, until, Trace(is_on=explain)))
    if any(answer.hits and not answer.found.is_corrected for answer in answers):
        answers = [answer for answer in answers if not answer.found.is_corrected]
    notes += [answer.found.note for answer in answers if answer.found.note][:1]

    user_hits = _user_hits(session, candidates, parsed, answers, limit, Trace(is_on=explain)) if candidates else []
    found: list[tuple[NodeHit | UserHit, Session | None]] = []
    for answer in answers:
        found += ((hit, answer.session) for hit in answer.hits)
    found += ((hit, None) for hit in user_hits)
    found = sorted(found, key=lambda pair: -pair[0]["score"])[:limit]
    if answers and not user_hits and any(answer.hits for answer in answers) and not any(a.bears for a in answers):
        notes.append("nothing seems to bear on this: each hit has only a few of its words")
    if until is not None and "notes" in kinds:
        notes.append("blocks of notes that have changed since are left out; `history` has their earlier text")
    if answers and not found and not session.screen.guarded and excluded_files(session.workspace):
        notes.append("Obsidian's Excluded files were not searched")
    note = "; ".join(filter(None, notes))

    def reply(hits: list[NodeHit | UserHit]) -> SearchResult:
        result: SearchResult = {"hits": hits, "omitted": len(found) - len(hits)}
        if note:
            result["note"] = note
        return result

    budget = choose_budget(budget, session.workspace.settings.budgets.search)
    hits = fit(session, (hit for hit, _ in found), budget, reply)
    if not peek and not session.by_person:
        for answer in answers:
            answer.session.warm(hit["id"] for hit, owner in found[: len(hits)] if owner is answer.session)
    return reply(hits)


def _search_deleted(
    session: Session, query: Query, limit: int, budget: int | None, as_of: float | None, explain: bool
) -> SearchResult:
    found = [hit for searched in (session, *session.peers) for hit in deleted_hits(searched, query, limit, as_of)]
    found = sorted(found, key=lambda hit: (-hit["score"], -hit.get("deleted_at", 0)))[:limit]
    if explain:
        for hit in found:
            hit["explanation"] = [{"reason": _DELETED, "score": hit["score"]}]

    def reply(hits: list[NodeHit]) -> SearchResult:
        result: SearchResult = {"hits": [*hits], "omitted": len(found) - len(hits)}
        if query.caveat:
            result["note"] = query.caveat
        return result

    return reply(fit(session, found, choose_budget(budget, session.workspace.settings.budgets.search), reply))


def _answer(
    session: Session, query: str, limit: int, rerank: bool, beside: Sequence[Index], as_of: float | None, trace: Trace
) -> _Answer:
    prepare(session, rerank=rerank)
    with session.reading() as store:
        found = find(session, query, limit + _SPARE_CANDIDATES, rerank=rerank, beside=beside, as_of=as_of, trace=trace)
        trace.record(_SHARE, {node.key: relevance for node, relevance in found.matches})
        trace.record(_SHARPENED, {node.key: relevance**SHARPNESS for node, relevance in found.matches})
        clock = store.heat.clock()
        scored = [(node, relevance**SHARPNESS * familiarity(session, node, clock)) for node, relevance in found.matches]
        trace.record("its temperature, and when it was last read", {node.key: score for node, score in scored})
        scored, labels = _in_order(session, scored, found, limit, as_of)
        trace.record("its place among the statements on its subject", {node.key: score for node, score in scored})
        texts = (f"{session.screen.node(node).shown_content}\n{node.path}" for node, _ in found.matches)
        bears = not is_by_plain_words(session, found) or any(
            may_answer(found.query.text, text, found.query.language) for text in texts
        )
        hits = node_hits(session, scored, found.query, labels)
        if trace.is_on:
            for hit, (node, _) in zip(hits, scored, strict=True):
                hit["explanation"] = trace.of(node.key)
        return _Answer(session, found, hits, bears)


def _in_order(
    session: Session, scored: list[tuple[NodeRow, float]], found: Found, limit: int, as_of: float | None
) -> tuple[list[tuple[NodeRow, float]], dict[int, EpisodeLabels]]:
    """The first `limit`. Only episodes and concepts can be outdated, so other hits need none of the rules for that."""
    if not session.store.places.any_holds_memories(node.file_id for node, _ in scored):
        return sorted(scored, key=lambda hit: (-hit[1], hit[0].path, hit[0].line))[:limit], {}
    from remind_ls.search.succession import current_first

    return current_first(session, scored, found, limit, as_of)


def _user_candidates(
    session: Session, query: Query, kinds: set[str], limit: int, as_of: float | None
) -> "tuple[UserCandidates | None, list[str]]":
    """The entries and messages to rank, and what the caller should know of those that were left out."""
    # Imported here, so that a search of the workspace alone does not load personal memory.
    from remind_ls.personal.items import NOTES, is_offered
    from remind_ls.personal.mount import open_personal
    from remind_ls.search.user_items import UserCandidates

    for given in query.filters:
        if given.name != "in" and not given.negated:
            spelled = f"[{given.values[0]}]" if given.name == PROPERTY else f"{given.name}:"
            return None, [f"{spelled} is about blocks of notes, so no personal entry or message was searched"]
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
            personal, query, limit, notes=NOTES if wants_entries else (), messages=wants_messages, as_of=as_of
        )
    return candidates, notes


def _user_hits(
    session: Session, candidates: "UserCandidates", query: Query, answers: list[_Answer], limit: int, trace: Trace
) -> list[UserHit]:
    """Scored on one scale with the nodes, whose hits are scaled down if an entry or a message matches best."""
    from remind_ls.personal.items import describe_user_item

    nodes = answers[0].found if answers and not answers[0].found.is_corrected else None
    matches = candidates.ranked(nodes.weights if nodes else None, trace)[:limit]
    if not matches:
        return []
    best_of_nodes = nodes.best_score if nodes else 0
    best = max(matches[0].score, best_of_nodes)
    if 0 < best_of_nodes < best:
        for answer in answers:
            for hit in answer.hits:
                hit["score"] = rounded(hit["score"] * (best_of_nodes / best) ** SHARPNESS)
                if "explanation" in hit:
                    hit["explanation"].append({"reason": "an entry or a message matches better", "score": hit["score"]})
    shares = {match.key: match.score / best for match in matches}
    trace.record(_SHARE, shares)
    trace.record(_SHARPENED, {key: share**SHARPNESS for key, share in shares.items()})
    scores = {key: share**SHARPNESS * heat_factor(_USER_ITEM_TEMPERATURE) for key, share in shares.items()}
    trace.record("it counts as being as warm as a new block", scores)
    hits: list[UserHit] = []
    for item, _, key in matches:
        hits.append({**describe_user_item(session, item), **excerpt(item.text, scores[key], query)})
        if trace.is_on:
            hits[-1]["explanation"] = trace.of(key)
    return hits
