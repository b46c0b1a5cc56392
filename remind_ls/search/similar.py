"""Suggest notes that are about the same as a block, and that its note does not link to yet."""

from remind_ls.notes.link_text import Writer, stem_of
from remind_ls.notes.style import style_of
from remind_ls.search.filters import narrowing_of
from remind_ls.search.index import Index
from remind_ls.search.postings import rarity
from remind_ls.search.relevance import best_matches, prepare, relevances
from remind_ls.search.search import describe_hit
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.memory_notes.boilerplate import without_bookkeeping
from remind_ls.syntax.query.parser import Query, plain_terms
from remind_ls.text.words import without_addresses
from remind_ls.verbs.budgets import choose_budget, fit
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.embeddings import shortfall

_LONGEST_TEXT = 1500
_TERMS_WEIGHED, _TERMS_USED = 80, 24
_BLOCKS_PER_NOTE = 10
_LEAST_RELEVANCE = 0.3


@verb(group="find", effect=Effect.READS)
def similar(session: Session, anchor: str, *, limit: int = 10, budget: int | None = None) -> Json:
    """Notes that are about the same as a block, and that its note does not link to. Nothing is warmed."""
    limit = bounded(limit, 10, 100)
    prepare(session)
    with session.reading() as store:
        node, index = session.find(anchor), Index(session)
        query = _query_from(index, node)
        notes = {file for file, path in store.files.paths().items() if is_note(path)}
        narrowing = narrowing_of(session, (), notes - store.places.linked_from(node.file_id) - {node.file_id})
        wanted = limit * _BLOCKS_PER_NOTE
        best: dict[int, Json] = {}
        for other, relevance in best_matches(session, relevances(index, query, narrowing, wanted), wanted):
            if relevance >= _LEAST_RELEVANCE and other.file_id not in best and len(best) < limit:
                best[other.file_id] = describe_hit(session, other, relevance, query)
        names, note = store.titles.of(best), session.screen.message(shortfall(session.workspace))

    view = View(session.workspace)
    writer = Writer(view.resolver, style_of(view), node.path, label_first=session.workspace.label_first)
    for file, hit in best.items():
        title = next((name for kind, name in names.get(file, ()) if kind == "title"), stem_of(hit["file"]))
        hit |= {"title": session.screen.text(title), "link": session.screen.text(writer.link(hit["file"]))}

    def reply(hits: list[Json]) -> Json:
        return {"hits": hits, "omitted": len(best) - len(hits)} | ({"note": note} if note else {})

    return reply(fit(session, best.values(), choose_budget(budget, session.workspace.settings.budgets.search), reply))


def _query_from(index: Index, node: NodeRow) -> Query:
    """A block's most telling words that are also found elsewhere. A heading stands for its section."""
    session, nodes = index.session, [node]
    if node.type == "heading":
        for other in session.store.nodes.in_file(node.path):
            if other.role in (None, "revised") and any(other.parent_id == one.id for one in nodes) and len(nodes) < 20:
                nodes.append(other)
    texts = (without_bookkeeping(session.screen.node(one).shown_content) for one in nodes)
    text = without_addresses("\n".join(texts))[:_LONGEST_TEXT]
    own = {one.key for one in nodes}
    terms = plain_terms(text.replace('"', " ").replace("*", " "), index.language)[:_TERMS_WEIGHED]
    weights = {
        term: rarity(index, term)
        for term in terms
        if index.is_common(term) or not index.counts(term).keys() <= own or index.titled(term)
    }
    return Query(text, tuple(sorted(weights, key=weights.__getitem__)[-_TERMS_USED:]), None, (), index.language)
