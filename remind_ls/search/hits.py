"""What a search returns for each item that it found."""

from collections.abc import Mapping, Sequence
from typing import Literal, NotRequired, TypedDict, cast

from remind_ls.search.trace import ScoreStep, rounded
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.store.search.places import NodeOrigin
from remind_ls.syntax.memory_notes.boilerplate import without_bookkeeping
from remind_ls.syntax.query.parser import Query
from remind_ls.syntax.query.snippets import snippet
from remind_ls.verbs.results import EpisodeLabels, Node, UserRecord
from remind_ls.verbs.scopes import Scope, scope_of
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.recorder import FIRST_COMPILE

NodeKind = Literal["note", "episode", "concept"]


class Excerpt(TypedDict):
    score: float
    snippet: str
    """About 160 characters on one line."""
    marks: list[list[int]]
    """The start and end of each match in the snippet, in code points."""
    explanation: NotRequired[list[ScoreStep]]
    """Only with `explain`: the steps that led to the score."""


class PutBack(TypedDict):
    """The arguments of the `rollback` that brings deleted text back."""

    snapshot_id: int
    file: NotRequired[str]
    node_id: NotRequired[str]
    keep_added: NotRequired[bool]


class HitOrigin(EpisodeLabels, total=False):
    episode_id: str
    concept_id: str
    written_at: int
    """When it last changed, or when an episode was remembered, in seconds since 1970."""
    git_head: str
    """What was checked out at its last change."""
    deleted_at: int
    """Only with `is:deleted`, as is `restore`. In seconds since 1970."""
    restore: PutBack


class NodeHit(Node, Excerpt, HitOrigin):
    kind: NodeKind
    scope: Scope


class UserHit(UserRecord, Excerpt):
    pass


def excerpt(text: str, score: float, query: Query) -> Excerpt:
    shown = snippet(text, query)
    return {"score": rounded(score), "snippet": shown.text, "marks": [list(mark) for mark in shown.marks]}


def node_hits(
    session: Session,
    scored: Sequence[tuple[NodeRow, float]],
    query: Query,
    labels: Mapping[int, EpisodeLabels] | None = None,
) -> list[NodeHit]:
    """`labels` are by a node's key. Call while `reading`."""
    origins = session.store.places.origins(node.key for node, _ in scored)
    hidden_history = session.screen.hidden_history() if scored else {}
    hits: list[NodeHit] = []
    for node, score in scored:
        origin = origins[node.key]
        was_private = (origin.snapshot_id or 0) <= hidden_history.get(node.file_id, 0)
        hits.append(
            {
                **session.describe(node),
                "kind": kind_of(origin),
                "scope": scope_of(session, node.path),
                **excerpt(without_bookkeeping(session.screen.node(node).shown_content), score, query),
                **_describe_origin(origin, with_last_change=not was_private),
            }
        )
        if labels and node.key in labels:
            hits[-1] = cast(NodeHit, {**hits[-1], **labels[node.key]})
    return hits


def kind_of(origin: NodeOrigin) -> NodeKind:
    return "concept" if origin.concept_id else "episode" if origin.episodes else "note"


def _describe_origin(origin: NodeOrigin, *, with_last_change: bool) -> HitOrigin:
    described: HitOrigin = {}
    # The first compile bears the name of whoever ran it, but records what others had written.
    if with_last_change and origin.message != FIRST_COMPILE and origin.author and origin.changed_at is not None:
        described["author"] = origin.author
        described["written_at"] = int(origin.changed_at)
        if origin.git_head:
            described["git_head"] = origin.git_head
    if origin.concept_id:
        described["concept_id"] = origin.concept_id
    if origin.episodes == 1 and origin.episode_id:  # A list that was written by hand is one block with several.
        described["episode_id"] = origin.episode_id
        if origin.episode_created:
            described["written_at"] = int(origin.episode_created)
    return described
