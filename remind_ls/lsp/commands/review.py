"""The review of a workspace together with that of the personal memory, which has a history of its own."""

from collections.abc import Callable
from pathlib import Path
from typing import Literal, TypeVar

from remind_ls.episodes.concepts.update import keeping_concepts_true
from remind_ls.errors import RemindError
from remind_ls.history import review as workspace_review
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
    """What waits for review in the workspace and in the personal memory, the newest first."""
    result = workspace_review.review(session)
    if not _has_separate_personal_folder(session):
        return result
    try:
        personal = _in_personal(session, workspace_review.review)
    except RemindError as error:
        session.workspace.report_once("warning", [f"the personal memory is missing from the review: {error}"])
        return result
    for group in personal["groups"]:
        group["items"] = [_as_personal(session, item) for item in group["items"]]
    items = [item for part in (result, personal) for group in part["groups"] for item in group["items"]]
    return {
        "groups": workspace_review.grouped(items),
        "count": len(items),
        "has_more": result["has_more"] or personal["has_more"],
    }


@editor_view()
def review_item(session: Session, *, key: str | None = None, node_id: str | None = None) -> ReviewItem:
    """One item with both sides of its change. A revision then counts as shown, and its lens offers Accept."""
    if key and key.startswith(_PERSONAL):
        own_key = key.removeprefix(_PERSONAL)
        return _as_personal(
            session, _in_personal(session, lambda personal: workspace_review.review_item(personal, key=own_key))
        )
    item = workspace_review.review_item(session, key=key, node_id=node_id)
    if item["is_revision"] and isinstance(session.editor, Folder):
        session.editor.shown_revisions[item["node_id"]] = item["revision"]
    return item


@editor_view(effect=Effect.WRITES_FILES, wrapper=keeping_concepts_true)
def decide(
    session: Session, keys: list[str], decision: Literal["accept", "undo"], *, force: bool = False
) -> DecisionResult:
    """Accept or undo items. With several, one that is refused is listed and the rest go ahead."""

    def decide_on(own_keys: list[str], owner: Session) -> DecisionResult:
        return workspace_review.decide(owner, own_keys, decision, force=force, goes_on=len(keys) > 1)

    result = decide_on([key for key in keys if not key.startswith(_PERSONAL)], session)
    personal_keys = [key.removeprefix(_PERSONAL) for key in keys if key.startswith(_PERSONAL)]
    if personal_keys:
        personal = _in_personal(session, lambda owner: decide_on(personal_keys, owner))
        result["done"] += personal["done"]
        result["refused"] += personal["refused"]
        result["unsaved"] += personal["unsaved"]
    return {**result, "waiting": review(session)["count"]}


def _personal_folder(session: Session) -> Path:
    return personal_folder(session.workspace.home)


def _has_separate_personal_folder(session: Session) -> bool:
    return session.workspace.root.path != _personal_folder(session) and _personal_folder(session).is_dir()


def _in_personal(session: Session, job: Callable[[Session], _Result]) -> _Result:
    """Run a job on the personal memory. If the editor has that open, it runs there, so that it sees unsaved text."""
    assert isinstance(session.editor, Folder)
    opened = next((folder for folder in session.editor.neighbours() if folder.is_personal), None)
    if opened:
        return opened.service.submit(lambda: job(opened.session)).result()
    with open_personal(session) as personal, caught_up(personal):
        return job(Session(personal.workspace))


def _as_personal(session: Session, item: ReviewItem) -> ReviewItem:
    """An item of the personal memory, with a key and URIs that tell it from those of the workspace."""
    if item["place"]:
        item["place"]["uri"] = uri_of(_personal_folder(session) / item["place"]["file"])
    for sides in item.get("sides", ()):
        sides["uri"] = uri_of(_personal_folder(session) / sides["file"])
    return {**item, "key": _PERSONAL + item["key"]}
