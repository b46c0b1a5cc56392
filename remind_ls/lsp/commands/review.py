"""The review of a workspace together with that of the personal memory, which has a history of its own."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeVar

from remind_ls.episodes.concepts.update import keeping_concepts_true
from remind_ls.errors import RemindError
from remind_ls.history import review as reviewing
from remind_ls.history.review import DecisionResult, ReviewItem, ReviewResult
from remind_ls.lsp.folder import Folder
from remind_ls.lsp.uris import uri_of
from remind_ls.personal.mount import caught_up, open_personal
from remind_ls.verbs.declaration import Effect, editor_view
from remind_ls.verbs.session import Session
from remind_ls.workspace.locations import personal_folder

_Result = TypeVar("_Result")
_PERSONAL = "personal "
"""Starts the key of an item in the personal memory."""


@editor_view()
def review(session: Session) -> ReviewResult:
    result = reviewing.review(session)
    if not _has_personal_beside(session):
        return result
    try:
        personal = _in_personal(session, reviewing.review)
    except RemindError as error:
        session.workspace.report_once("warning", [f"the personal memory is missing from the review: {error}"])
        return result
    for group in personal["groups"]:
        group["items"] = [_marked(session, item) for item in group["items"]]
    items = [item for part in (result, personal) for group in part["groups"] for item in group["items"]]
    return {
        "groups": reviewing.grouped(items),
        "count": len(items),
        "has_more": result["has_more"] or personal["has_more"],
    }


@editor_view()
def review_item(session: Session, *, key: str | None = None, node_id: str | None = None) -> ReviewItem:
    if key and key.startswith(_PERSONAL):
        own_key = key.removeprefix(_PERSONAL)
        return _marked(session, _in_personal(session, lambda personal: reviewing.review_item(personal, key=own_key)))
    item = reviewing.review_item(session, key=key, node_id=node_id)
    if item["is_revision"] and isinstance(session.editor, Folder):
        session.editor.shown_revisions[item["node_id"]] = item["revision"]
    return item


@editor_view(effect=Effect.WRITES_FILES, wrapper=keeping_concepts_true)
def decide(
    session: Session, keys: list[str], decision: Literal["accept", "undo"], *, force: bool = False
) -> DecisionResult:
    """Accept or undo items. With several, one that is refused is listed and the rest go ahead."""

    def decide_on(some: list[str], owner: Session) -> DecisionResult:
        return reviewing.decide(owner, some, decision, force=force, goes_on=len(keys) > 1)

    result = decide_on([key for key in keys if not key.startswith(_PERSONAL)], session)
    if personal_keys := [key.removeprefix(_PERSONAL) for key in keys if key.startswith(_PERSONAL)]:
        personal = _in_personal(session, lambda owner: decide_on(personal_keys, owner))
        result["done"] += personal["done"]
        result["refused"] += personal["refused"]
        result["unsaved"] += personal["unsaved"]
    return {**result, "waiting": review(session)["count"]}


def _folder(session: Session) -> Path:
    return personal_folder(session.workspace.home)


def _has_personal_beside(session: Session) -> bool:
    return session.workspace.root.path != _folder(session) and _folder(session).is_dir()


def _in_personal(session: Session, job: Callable[[Session], _Result]) -> _Result:
    """If the editor has a personal note open, the job must see its buffer."""
    assert isinstance(session.editor, Folder)
    opened = next((folder for folder in session.editor.neighbours() if folder.is_personal), None)
    if opened:
        return opened.service.submit(lambda: job(opened.session)).result()
    with open_personal(session) as personal, caught_up(personal):
        return job(Session(personal.workspace))


def _marked(session: Session, item: ReviewItem) -> ReviewItem:
    """An item of the personal memory, with a key and URIs that tell it from those of the workspace."""
    if item["place"]:
        item["place"]["uri"] = uri_of(_folder(session) / item["place"]["file"])
    for sides in item.get("sides", ()):
        sides["uri"] = uri_of(_folder(session) / sides["file"])
    return {**item, "key": _PERSONAL + item["key"]}
