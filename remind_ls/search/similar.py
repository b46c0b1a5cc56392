"""Suggest notes that are about the same as an item, and that its note does not link to yet."""

from collections.abc import Collection
from typing import NotRequired, TypedDict

from remind_ls.notes.link_text import Writer, stem_of
from remind_ls.notes.style import style_of
from remind_ls.search.hits import NodeHit, node_hits
from remind_ls.search.node_index import NodeIndex
from remind_ls.search.postings import rarity, weigh_terms
from remind_ls.search.prose_terms import prose_terms
from remind_ls.search.relevance import best_matches, node_scores, not_excluded, prepare
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.store.search.filters import in_markdown, outside_files
from remind_ls.syntax.memory_notes.boilerplate import without_bookkeeping
from remind_ls.syntax.query.parser import Query
from remind_ls.verbs.budgets import choose_budget, fit
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.items import Item, find_item, user_item_id
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.embeddings import shortfall

_MOST_BLOCKS_READ = 20
_TERMS_USED = 24
_BLOCKS_PER_NOTE = 10
_LEAST_RELEVANCE = 0.3


class SimilarHit(NodeHit):
    title: str
    link: str
    """A link to its note, written in the workspace's style."""


class SimilarResult(TypedDict):
    hits: list[SimilarHit]
    omitted: int
    """How many hits the budget left out."""
    note: NotRequired[str]
    """Says what search by meaning still lacks."""


@verb(group="find", effect=Effect.READS)
def similar(session: Session, anchor: str, *, limit: int = 10, budget: int | None = None) -> SimilarResult:
    """Notes that are about the same as an item, and that its note does not link to. Nothing is warmed."""
    limit = bounded(limit, 10, 100)
    prepare(session)
    text = _text_of_user_item(session, anchor)
    origin = ""
    with session.reading() as store:
        within, blocks = [in_markdown(), *not_excluded(session)], []
        if text is None:
            item = find_item(session, anchor)
            blocks = _blocks_to_read(session, item)
            origin = item.node.path
            text = "\n".join(without_bookkeeping(session.screen.node(block).shown_content) for block in blocks)
            within.append(outside_files({item.node.file_id, *store.places.linked_from(item.node.file_id)}))
        index = NodeIndex(session, within=within)
        query = _query_from(index, text, {block.key for block in blocks})
        wanted = limit * _BLOCKS_PER_NOTE
        scores = node_scores(index, query, weigh_terms([index], query), wanted)
        best: dict[int, tuple[NodeRow, float]] = {}
        for node, relevance in best_matches(session, scores, wanted):
            if relevance >= _LEAST_RELEVANCE and len(best) < limit:
                best.setdefault(node.file_id, (node, relevance))
        hits = node_hits(session, list(best.values()), query)
        names = store.titles.of(best)
        note = session.screen.message(shortfall(session.workspace))

    view = View(session.workspace)
    writer = Writer(view.resolver, style_of(view), origin)
    suggestions: list[SimilarHit] = []
    for file, hit in zip(best, hits, strict=True):
        title = dict(names.get(file, ())).get("title", stem_of(hit["file"]))
        link = writer.link(hit["file"])
        suggestions.append({**hit, "title": session.screen.text(title), "link": session.screen.text(link)})

    def reply(kept: list[SimilarHit]) -> SimilarResult:
        result: SimilarResult = {"hits": kept, "omitted": len(suggestions) - len(kept)}
        if note:
            result["note"] = note
        return result

    return reply(fit(session, suggestions, choose_budget(budget, session.workspace.settings.budgets.search), reply))


def _text_of_user_item(session: Session, anchor: str) -> str | None:
    name = user_item_id(session, anchor)
    if name is None:
        return None
    from remind_ls.personal.items import find_user_item  # Slow to import, and seldom needed.

    return find_user_item(session, name).text


def _blocks_to_read(session: Session, item: Item) -> list[NodeRow]:
    """A heading stands for its section."""
    blocks = {item.node.id: item.node}
    if item.is_whole_note or item.node.type == "heading":
        for other in session.store.nodes.in_file(item.node.path):
            is_part = other.type != "preamble" if item.is_whole_note else other.parent_id in blocks
            if is_part and other.role in (None, "revised") and len(blocks) < _MOST_BLOCKS_READ:
                blocks[other.id] = other
    return list(blocks.values())


def _query_from(index: NodeIndex, text: str, own_keys: Collection[int]) -> Query:
    """A text's most telling words that are also found elsewhere."""
    text, terms = prose_terms(text, index.language)
    weights = {
        term: rarity([index], term)
        for term in terms
        if index.is_common(term) or index.counts(term).keys() - own_keys or index.titled(term)
    }
    return Query(text, tuple(sorted(weights, key=weights.__getitem__)[-_TERMS_USED:]), None, (), index.language)
