"""Search the text that is gone: deleted notes, removed blocks, and the sentences and items that a block has lost."""

from collections.abc import Iterator
from typing import NamedTuple

from remind_ls.search.hits import HitOrigin, NodeHit, PutBack, excerpt, kind_of
from remind_ls.search.node_index import NodeIndex
from remind_ls.store.history.snapshots import PastText
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.file_formats import derived_format, without_suffix
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.memory_notes.boilerplate import without_bookkeeping
from remind_ls.syntax.query.filters import Filter
from remind_ls.syntax.query.matches import matches, passage
from remind_ls.syntax.query.parser import Query, Term
from remind_ls.text.word_changes import losses, sentences
from remind_ls.text.words import words_of
from remind_ls.verbs.scopes import scope_of
from remind_ls.verbs.session import Session

_DELETED = Filter("is", ("deleted",))
# Fewer words than this may stand in another sentence by chance.
_TELLING_WORDS = 4
_MOST_TWINS = 50
# The forms of a word begin alike.
_SHARED_LETTERS = 2


class _Gone(NamedTuple):
    past: PastText
    node: NodeRow
    text: str
    weight: float


def asks_for_deleted(query: Query) -> bool:
    return _DELETED in query.filters


def deleted_hits(session: Session, query: Query, limit: int, as_of: float | None) -> list[NodeHit]:
    """Those with the most of the query's words first, and of these the latest. One for each block or whole note."""
    others = tuple(given for given in query.filters if given != _DELETED)
    hits: dict[tuple[str, str], NodeHit] = {}
    with session.reading() as store:
        condition = NodeIndex(session, others).condition
        found = (
            gone
            for past in store.history.past_texts(session.screen.hidden_history(), condition.sql, condition.parameters)
            if (as_of is None or past.changed_at <= as_of) and (gone := _matching(session, past, query))
        )
        best = 0.0
        # Without words all weigh the same, so only the latest need be read.
        for gone in sorted(found, key=lambda gone: -gone.weight) if query.terms else found:
            path, restore = _way_back(session, gone)
            key = ("file", path) if restore and "file" in restore else ("node", gone.node.id)
            if restore is None or key in hits:
                continue
            text = _not_elsewhere(session, gone)
            if text and (not query.terms or matches(f"{text}\n{_name(gone.past)}", query)):
                best = best or gone.weight
                hits[key] = _hit(session, gone._replace(text=text, weight=gone.weight / best), path, restore, query)
            if len(hits) == limit:
                break
    return list(hits.values())


def _matching(session: Session, past: PastText, query: Query) -> _Gone | None:
    """What a block has lost of an earlier text, if that answers the query."""
    if query.terms and not _may_match(f"{past.text}\n{_name(past)}", query):
        return None
    node = session.store.nodes.by_keys([past.node_key])[past.node_key]
    text = without_bookkeeping(session.screen.text_in(past.path, past.text))
    if node.removed_at is None:
        now = without_bookkeeping(session.screen.text_in(node.path, node.content))
        lost = (loss for loss in losses(text, now) if _is_wanted(loss.text, loss.successor, query))
        text = "\n".join(loss.text for loss in lost)
    if not text or (query.unwanted and passage(text, query.language).satisfies(query.unwanted)):
        return None
    if not query.terms:
        return _Gone(past, node, text, 1.0)
    named = f"{text}\n{_name(past)}"
    weight = sum(term.weight for term in _terms_in(named, query))
    return _Gone(past, node, text, weight) if matches(named, query) else None


def _may_match(text: str, query: Query) -> bool:
    """Most texts have none of the words, and need no comparing."""
    if text.isascii():
        lowered = text.lower()
        if not any(term.words[0][:_SHARED_LETTERS] in lowered for term in query.terms):
            return False
    return any(_terms_in(text, query))


def _is_wanted(lost: str, successor: str, query: Query) -> bool:
    """A sentence that was only edited counts if that took out a word which is looked for."""
    return not successor or bool(set(_terms_in(lost, query)) - set(_terms_in(successor, query)))


def _terms_in(text: str, query: Query) -> Iterator[Term]:
    return filter(passage(text, query.language).places, query.terms)


def _name(past: PastText) -> str:
    """A deleted note is found by its name too."""
    return without_suffix(past.path.rpartition("/")[2]) if past.took_the_note else ""


def _not_elsewhere(session: Session, gone: _Gone) -> str:
    """Without the sentences that have moved to another block."""
    return "".join(sentence for sentence in sentences(gone.text) if not _has_moved(session, sentence, gone)).strip()


def _has_moved(session: Session, sentence: str, gone: _Gone) -> bool:
    """To a private note too, where an agent must not find it."""
    store = session.store
    words, _ = words_of(sentence)
    keys = [key for key in store.files.blocks_with(words) if key != gone.node.key] if words else []
    return any(
        _may_have_received(session, node, gone)
        and (len(words) >= _TELLING_WORDS or any(words_of(other)[0] == words for other in sentences(node.content)))
        for node in store.nodes.by_keys(sorted(keys)[-_MOST_TWINS:]).values()
    )


def _may_have_received(session: Session, block: NodeRow, gone: _Gone) -> bool:
    """A block that was not written since is just a twin. So is one that stood beside a note until that was deleted."""
    if gone.past.took_the_note and not session.screen.hides(block.path):
        return block.updated_at >= gone.past.changed_at
    return block.updated_at > gone.node.created_at


def _way_back(session: Session, gone: _Gone) -> tuple[str, PutBack | None]:
    """The note's latest path, and the rollback. None where there is none, or the note was only ignored."""
    store, node = session.store, gone.node
    previous = store.history.before(gone.past.snapshot_id)
    file_id = node.file_id if node.removed_at is None else store.versions.latest_name(node.file_id, previous)
    path = store.files.path(file_id)
    is_there = store.versions.exists(file_id)
    if not previous or session.screen.hides(path) or (not is_there and session.workspace.locate(path).exists()):
        return path, None
    if derived_format(path) or (gone.past.took_the_note and not is_there):
        return path, {"snapshot_id": previous, "file": path}
    restore: PutBack = {"snapshot_id": previous, "node_id": node.id}
    return path, restore if node.removed_at is not None else {**restore, "keep_added": True}


def _hit(session: Session, gone: _Gone, path: str, restore: PutBack, query: Query) -> NodeHit:
    session.workspace.tokens.load()
    node = gone.node._replace(
        path=path,
        role=None,
        shown_content=gone.text,
        other_label=shorten(gone.text),
        shown_tokens=session.workspace.tokens.count(gone.text),
    )
    origin = session.store.places.origins([node.key])[node.key] if node.removed_at is None else None
    deletion: HitOrigin = {"deleted_at": int(gone.past.changed_at), "restore": restore}
    return {
        **session.describe(node),
        "kind": kind_of(origin) if origin else "note",
        "scope": scope_of(session, path),
        **excerpt(gone.text, gone.weight, query),
        **deletion,
    }
