"""Summarize, write and forget. Unless told to `apply`, they leave a person's note as it is."""

from typing import Literal

from remind_ls.errors import ConflictError, UsageError
from remind_ls.memory.arguments import check_temperature
from remind_ls.memory.model_summary import model_summary
from remind_ls.memory.own_folder import add_entry, is_own
from remind_ls.memory.revising import Selection, outcome, revise, rewrite, select
from remind_ls.memory.session import Json, Session
from remind_ls.memory.summariser import summarise
from remind_ls.memory.tables import Tables
from remind_ls.store.revisions import RevisionKind
from remind_ls.syntax.names import format_of
from remind_ls.syntax.privacy import says_private
from remind_ls.syntax.text import Text
from remind_ls.workspace.locations import personal_folder
from remind_ls.workspace.recording import Recorder
from remind_ls.workspace.view import View

ForgetMode = Literal["strict", "cascade", "reparent"]
_FORGETTING: dict[ForgetMode, RevisionKind] = {
    "strict": "forget:strict",
    "cascade": "forget:cascade",
    "reparent": "forget:reparent",
}
_LARGEST_PAYLOAD = 2**20


def summarize(
    session: Session,
    node_id: str,
    summary: str | None = None,
    *,
    apply: bool = False,
    temperature: float | None = None,
    dry_run: bool = False,
) -> Json:
    """Let a summary stand for a block, or for a heading's section. Without one, one is written."""
    check_temperature(temperature)
    workspace = session.workspace
    workspace.tokens.load()
    offered = model_summary(session, node_id) if summary is None else None
    with workspace.exclusive():
        node, span = selection = select(session, node_id, "summary")
        if not span or node.type == "preamble":
            what = "is front matter" if span else "is a heading with nothing under it"
            raise UsageError(f"node {node_id} {what}, which cannot be summarised")
        summary = offered.text_for(span) if offered else summary
        if summary is None:
            note, remembered = View(workspace).note(node.path), [one for one in span if one.role != "forgotten"]
            remembered = [one._replace(content=session.screen.text(one.content)) for one in remembered]
            summary = summarise(remembered, workspace.tokens.count, note.definitions if note else ())
        summary = session.screen.incoming(_clean("summary", summary))
        sizes = {
            "tokens_before": sum(one.tokens for one in span),
            "tokens_after": workspace.tokens.count(summary),
        }
        recorder = Recorder(workspace, f"summarize:{node.id}")
        unsaved = []
        if not dry_run:
            unsaved = _change(session, selection, "summary", summary, recorder, apply=apply)
            heat = workspace.settings.temperature.summarize_rebound if temperature is None else temperature
            with session.store.writing():
                session.store.heat.set([(node.id, heat)])
        origin = offered.report() if offered else {}
        return outcome(session, node.id, recorder, unsaved) | {"summary": summary} | sizes | origin


def write(session: Session, payload: str, *, anchor: str | None = None, apply: bool = False) -> Json:
    """Add text to the memory's own notes, or with an anchor give that node new text."""
    payload = _clean("payload", payload)
    workspace = session.workspace
    workspace.tokens.load()
    with workspace.exclusive():
        recorder = Recorder(workspace, "write")
        if anchor is None:
            node, unsaved = add_entry(session, session.screen.incoming(payload), recorder)
        else:
            node, _ = selection = select(session, anchor, "write")
            recorder.message = f"write:{node.id}"
            with session.reading():
                payload = session.screen.incoming(Tables(session).restored(node, payload))
            unchanged = payload == session.screen.text(node.content) and not node.role
            unsaved = [] if unchanged else _change(session, selection, "write", payload, recorder, apply=apply)
        return outcome(session, node.id, recorder, unsaved)


def forget(session: Session, node_id: str, *, mode: ForgetMode = "strict", apply: bool = False) -> Json:
    """Take a node out of memory: a leaf, a whole subtree (`cascade`), or a heading alone (`reparent`)."""
    with session.workspace.exclusive():
        node, below = select(session, node_id, "forget:cascade")
        children = sum(one.parent_id == node.id and one.role != "forgotten" for one in below)
        if children and mode == "strict":
            raise ConflictError(f"node {node_id} has {children} children; use mode cascade or reparent")
        recorder = Recorder(session.workspace, f"forget:{mode}:{node.id}")
        selection = Selection(node, below if mode == "cascade" else [node])
        unsaved = _change(session, selection, _FORGETTING[mode], "", recorder, apply=apply)
        affected = len(selection.span) + (children if mode == "reparent" else 0)
        return outcome(session, node.id, recorder, unsaved) | {"affected": affected}


def _change(
    session: Session, selection: Selection, kind: RevisionKind, text: str, recorder: Recorder, *, apply: bool
) -> list[str]:
    # Agents are given the personal notes as files, so a revision there would change nothing for them.
    apply |= session.may_edit_notes and session.workspace.root.path == personal_folder(session.workspace.home)
    if (own := is_own(session, path := selection.node.path) and not format_of(path)) or apply:
        if not own:
            session.require_edit_notes("apply")
        if session.screen.guarded and selection.node.line <= 2 and says_private(text):
            raise UsageError(f"that would make {path} private, which is for the user to decide")
        return rewrite(session, selection, kind, text, recorder)
    revise(session, selection, kind, text, recorder)
    return []


def _clean(name: str, text: str) -> str:
    if not text.strip():
        raise UsageError(f"{name} is empty")
    if "\0" in text:
        raise UsageError(f"{name} holds a NUL character")
    if (size := len(text.encode())) > _LARGEST_PAYLOAD:
        raise UsageError(f"{name} has {size} bytes, and the most is {_LARGEST_PAYLOAD}")
    return "\n".join(Text.of(text).lines).strip("\n")
