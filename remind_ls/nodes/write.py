"""Summarize, write and forget. Unless told to `apply`, they leave a person's note as it is."""

from collections.abc import Sequence
from typing import Literal, NotRequired

from remind_ls.errors import ConflictError, UsageError
from remind_ls.nodes import other_kinds
from remind_ls.nodes.model_summary import model_summary
from remind_ls.nodes.revisions import NodeChange, NodeSpan, outcome, revise, rewrite, select, with_its_secrets
from remind_ls.nodes.summariser import summarise
from remind_ls.nodes.tables import Tables
from remind_ls.store.history.revisions import RevisionKind
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.file_formats import derived_format
from remind_ls.syntax.markdown.private_flag import says_private
from remind_ls.text.display import count
from remind_ls.text.lines import Text
from remind_ls.verbs.authorship import is_agents_text
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.items import blocks_of, find_item, user_item_id
from remind_ls.verbs.memory_folder import add_entry, is_own
from remind_ls.verbs.parameters import check_temperature
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.locations import personal_folder

ForgetMode = Literal["strict", "cascade", "reparent"]
_FORGETTING: dict[ForgetMode, RevisionKind] = {
    "strict": "forget:strict",
    "cascade": "forget:cascade",
    "reparent": "forget:reparent",
}
_LARGEST_PAYLOAD = 2**20


class SummarizeResult(NodeChange):
    summary: str
    tokens_before: int
    tokens_after: int
    written_by: NotRequired[str]
    """If no summary was given: the model's name, or `built-in`."""
    warning: NotRequired[str]
    """Why the model that the user chose did not write it."""
    dry_run: NotRequired[bool]
    """True if nothing was changed, as was asked."""


class ForgetResult(NodeChange):
    affected: int
    """How many blocks were forgotten or given another parent."""


@verb(group="nodes", effect=Effect.WRITES_FILES, locks_itself=True)
def summarize(
    session: Session,
    node_id: str,
    summary: str | None = None,
    *,
    apply: bool = False,
    temperature: float | None = None,
    dry_run: bool = False,
) -> SummarizeResult:
    """Let a summary stand for a block, or for a heading's section. Without one, one is written."""
    check_temperature(temperature)
    workspace = session.workspace
    workspace.tokens.load()
    other_kinds.refuse_to_summarize(session, node_id)
    offered = model_summary(session, node_id) if summary is None else None
    with workspace.exclusive():
        selection = select(session, node_id, "summary")
        node, span = selection
        place = f"{node.path}:{node.line + 1}"
        if not span:
            problem = f"{place} is a heading with nothing under it, which cannot be summarised"
            raise UsageError(problem, code="empty-section")
        if node.type == "preamble":
            raise UsageError(f"{place} is front matter, which cannot be summarised", code="front-matter")
        if offered:
            summary = offered.text_for(span)
        if summary is None:
            summary = _built_in_summary(session, node.path, span)
        summary = session.screen.incoming(_clean("summary", summary))
        recorder = Recorder(workspace, f"summarize:{node.id}")
        if dry_run:
            change = outcome(session, node.id, recorder)
        else:
            change = _change(session, selection, "summary", summary, recorder, apply=apply)
            if not change.get("proposed"):
                heat = workspace.settings.temperature.summarize_rebound if temperature is None else temperature
                with session.store.writing():
                    session.store.heat.set([(node.id, heat)])
                    session.mark_read([node.id])
                change = outcome(session, node.id, recorder, change["unsaved"])  # With its new temperature.
        result: SummarizeResult = {
            "snapshot_id": change["snapshot_id"],
            "node": change["node"],
            "unsaved": change["unsaved"],
            "summary": summary,
            "tokens_before": sum(block.tokens for block in span),
            "tokens_after": workspace.tokens.count(summary),
        }
        if change.get("proposed"):
            result["proposed"] = True
        if dry_run:
            result["dry_run"] = True
        if offered:
            result["written_by"] = offered.written_by
            if offered.warning:
                result["warning"] = offered.warning
        return result


@verb(group="nodes", effect=Effect.WRITES_FILES, locks_itself=True)
def write(session: Session, payload: str, *, anchor: str | None = None, apply: bool = False) -> NodeChange:
    """Add text to the memory's own notes, or give new text to the item that `anchor` names."""
    payload = _clean("payload", payload)
    user_item = user_item_id(session, anchor) if anchor else None
    if user_item:
        return other_kinds.write_user_item(session, user_item, payload)
    workspace = session.workspace
    workspace.tokens.load()
    with workspace.exclusive():
        recorder = Recorder(workspace, "write")
        if anchor is None:
            _refuse_making_private(session, payload)
            node, unsaved = add_entry(session, session.screen.incoming(payload), recorder)
            return outcome(session, node.id, recorder, unsaved)
        changed = other_kinds.write_episode_or_concept(session, anchor, payload)
        if changed:
            return changed
        selection = select(session, anchor, "write")
        node = selection.node
        recorder.message = f"write:{node.id}"
        with session.reading():
            payload = session.screen.incoming(Tables(session).restored(node, payload))
        if payload == session.screen.text(node.content) and not node.role:
            return outcome(session, node.id, recorder)
        if session.screen.guarded and not derived_format(node.path):
            with_its_secrets(session, selection, payload)  # Refused now, while its author can still mend it.
        return _change(session, selection, "write", payload, recorder, apply=apply)


@verb(group="nodes", effect=Effect.WRITES_FILES, locks_itself=True)
def forget(session: Session, node_id: str, *, mode: ForgetMode = "strict", apply: bool = False) -> ForgetResult:
    """Take an item out of memory. A heading or a note needs `cascade`, and `reparent` takes a heading alone.

    An episode or a concept is deleted so that it can be restored, and a personal entry is removed.
    """
    user_item = user_item_id(session, node_id)
    if user_item:
        return {**other_kinds.forget_user_item(session, user_item), "affected": 1}
    with session.workspace.exclusive():
        deleted = other_kinds.forget_episode_or_concept(session, node_id)
        if deleted:
            return {**deleted, "affected": 1}
        with session.reading():
            item = find_item(session, node_id)
            blocks = [block for block in blocks_of(session, item) if block.type != "preamble"]
        if len(blocks) > 1:
            if mode != "cascade":
                raise ConflictError(f"{node_id} is a whole note of {len(blocks)} blocks; use mode cascade")
            return _forget_note(session, blocks, apply=apply)
        node, below = select(session, item.node.id, "forget:cascade")
        children = sum(inner.parent_id == node.id and inner.role != "forgotten" for inner in below)
        if children and mode == "strict":
            under = count(children, "block")
            raise ConflictError(f"{node.path}:{node.line + 1} has {under} under it; use mode cascade or reparent")
        recorder = Recorder(session.workspace, f"forget:{mode}:{node.id}")
        selection = NodeSpan(node, below if mode == "cascade" else [node])
        result = _change(session, selection, _FORGETTING[mode], "", recorder, apply=apply)
        affected = len(selection.span) + (children if mode == "reparent" else 0)
        return {**result, "affected": affected}


def _forget_note(session: Session, blocks: Sequence[NodeRow], *, apply: bool) -> ForgetResult:
    """In one snapshot: one edit to the file, or else a revision for each block that lies under no other."""
    recorder = Recorder(session.workspace, f"forget:cascade:{blocks[0].id}")
    selections = [NodeSpan(blocks[0], blocks)]
    if not apply and not _may_rewrite_unasked(session, selections[0]):
        ids = {block.id for block in blocks}
        selections = [select(session, block.id, "forget:cascade") for block in blocks if block.parent_id not in ids]
    # From the end, so that an edit to the file moves none of the lines that are still to go.
    changes = [_change(session, part, "forget:cascade", "", recorder, apply=apply) for part in reversed(selections)]
    result: ForgetResult = {**changes[-1], "affected": len(blocks)}
    if any(change.get("proposed") for change in changes):
        result["proposed"] = True
    return result


def _built_in_summary(session: Session, path: str, span: Sequence[NodeRow]) -> str:
    screen = session.screen
    note = View(session.workspace).note(path)
    blocks = [
        block._replace(content=screen.text(block.content), given_label=screen.label(block.label, block.content))
        for block in span
        if block.role != "forgotten"
    ]
    return summarise(blocks, session.workspace.tokens.count, note.definitions if note else ())


def _change(
    session: Session, selection: NodeSpan, kind: RevisionKind, text: str, recorder: Recorder, *, apply: bool
) -> NodeChange:
    """Put a change into the file where that is asked for or allowed, and else keep it as a revision."""
    node = selection.node
    # Agents are given the personal notes as files, so a revision there would change nothing for them.
    if session.may_edit_notes and session.workspace.root.path == personal_folder(session.workspace.home):
        apply = True
    if not _may_rewrite_unasked(session, selection):
        if not apply:
            proposed = revise(session, selection, kind, text, recorder)
            result = outcome(session, node.id, recorder)
            if proposed:
                result["proposed"] = True
            return result
        session.require_edit_notes("apply", code="apply-not-allowed")
    _refuse_making_private(session, text)
    return outcome(session, node.id, recorder, rewrite(session, selection, kind, text, recorder))


def _may_rewrite_unasked(session: Session, selection: NodeSpan) -> bool:
    """True in the memory folder, except that an agent may not change what a person wrote there."""
    path = selection.node.path
    if not is_own(session, path) or derived_format(path):
        return False
    return session.may_edit_notes or all(is_agents_text(session, node) for node in selection.span)


def _refuse_making_private(session: Session, text: str) -> None:
    if session.screen.guarded and says_private(text):
        raise UsageError(
            "that would make the note private, which is for the user to decide; put the line in a code block"
        )


def _clean(name: str, text: str) -> str:
    if not text.strip():
        raise UsageError(f"{name} is empty", code="empty-text")
    if "\0" in text:
        raise UsageError(f"{name} holds a NUL character")
    size = len(text.encode())
    if size > _LARGEST_PAYLOAD:
        raise UsageError(f"{name} has {size} bytes, and the most is {_LARGEST_PAYLOAD}", code="too-large")
    return "\n".join(Text.of(text).lines).strip("\n")
