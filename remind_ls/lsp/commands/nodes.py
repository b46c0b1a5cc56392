"""What can be done to a node from a lens or a code action, and the commands that show things about one."""

from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from lsprotocol import types as lsp

from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.history import timeline
from remind_ls.lsp.folder import Folder
from remind_ls.lsp.queries import Question, question_in
from remind_ls.lsp.server import Server
from remind_ls.nodes import revisions
from remind_ls.notes.queries.annotations import earlier_versions, revisions_on
from remind_ls.notes.queries.backlinks import links_into
from remind_ls.notes.queries.subjects import Location
from remind_ls.store.history.revisions import Revision
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.diff import unified
from remind_ls.text.display import when
from remind_ls.verbs.session import Json
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.locations import beside

_VERSIONS_OFFERED = 3
_MOST_CHOICES = 20
_SMALLEST_SUMMARISED = 40
_REVISION_NAMES = {"summary": "Summarised", "write": "Rewritten"}


def register(server: Server) -> None:
    server.editor_commands["remind.editor.showHistory"] = show_history
    server.editor_commands["remind.editor.showRevision"] = show_revision
    server.editor_commands["remind.editor.showBacklinks"] = show_backlinks


def node_command(question: Question, title: str, verb: str, node: NodeRow, **arguments: object) -> lsp.Command:
    """The command that calls a verb on a node, for a lens or a code action."""
    where = "uri" if verb.startswith("editor.") else "workspace"
    return lsp.Command(
        title=title, command=f"remind.{verb}", arguments=[{"node_id": node.id, where: question.uri, **arguments}]
    )


def revision_commands(
    question: Question, node: NodeRow, revision: Revision, *, is_stale: bool, brief: bool = False
) -> Iterator[lsp.Command]:
    """Show, accept and discard. `brief` gives the titles for lenses, and not those for a menu.

    Each command names the revision, so that one which takes its place meanwhile is not accepted unread.
    """
    folder = question.folder

    def command(title: str, verb: str, **arguments: object) -> lsp.Command:
        return node_command(question, title, verb, node, revision=revision.id, **arguments)

    if is_stale and revision.id in folder.workspace.store.listings.awaiting_save():
        yield command("Accepted, not saved yet", "editor.showRevision")
        return
    was_read = folder.shown_revisions.get(node.id, revision.id) == revision.id
    is_replaced = not was_read and folder.workspace.store.revisions.latest_before(node.id, revision.id) is not None
    state = f"{_REVISION_NAMES.get(revision.kind, 'Forgotten')} by {shorten(revision.author, 30)}"
    if is_stale:
        state += ", stale"
    elif is_replaced:
        state += ", changed since you read it"
    ending = "" if brief else " the revision"
    # `state` is for a client that shows a lens as plain text, with nothing to click.
    yield command(f"{state}: show" if brief else "Show the revision", "editor.showRevision", state=state)
    if not is_stale and not is_replaced:
        yield command(f"Accept{ending}", "accept")
    yield command(f"Discard{ending}", "discard")


def commands_at(question: Question, view: View, line: int) -> Iterator[lsp.Command]:
    """All that can be done to the block at a line."""
    index = question.note.block_at(line)
    if index is None:
        return
    nodes = view.nodes(question.path)
    node = nodes[index]
    is_heading = node.type == "heading"
    by_node = revisions_on(view, nodes)
    revision = by_node.get(node.id) or by_node.get(node.owner_id or "")
    if revision:
        owner = next(other for other in nodes if other.id == revision.node_id)
        yield from revision_commands(question, owner, revision, is_stale=owner.revision_id != revision.id)
    if node.role != "forgotten":
        verb = "unpin" if node.pinned else "pin"
        yield node_command(question, f"{verb.capitalize()} this {'heading' if is_heading else 'block'}", verb, node)
    first = index + 1 if is_heading else index  # A summary stands for the text under a heading.
    tokens = sum(block.tokens for block in nodes[first : question.note.section_end(index)])
    if not node.role and node.type != "preamble" and tokens >= _SMALLEST_SUMMARISED:
        yield node_command(question, f"Summarize this {'section' if is_heading else 'block'}", "summarize", node)
    if revision and revision.kind == "summary" and question.folder.edits_summaries:
        yield node_command(question, "Edit the summary", "summarize", owner)
    yield node_command(question, "Show the history of this block", "editor.showHistory", node)
    for text, snapshot in earlier_versions(view, node, _VERSIONS_OFFERED):
        title = f"Restore an earlier version of this block, from {when(snapshot.created_at)}: {shorten(text, 50)}"
        yield node_command(question, title, "rollback", node, snapshot_id=snapshot.id, force=True)


def show_history(ls: Server, arguments: Json) -> Future[timeline.HistoryResult]:
    question = question_in(ls, arguments)
    node_id = _node_id(arguments)

    def job(_view: View) -> timeline.HistoryResult:
        result = timeline.history(question.folder.session, node_id, depth=128)
        entries = [
            f"snapshot {change['snapshot_id']}, {when(change['created_at'])}, {change['author']}: {change['message']}\n"
            f"{_diff(change['old'], change['new'])}"
            for change in reversed(result["changes"])
        ]
        text = "\n\n".join(entries) or "This block has not been saved yet."
        _show(ls, question.folder, f"history-{result['node_id']}", text)
        return result

    return question.when_complete(job)


def show_revision(ls: Server, arguments: Json) -> Future[Json]:
    question = question_in(ls, arguments)
    node_id = _node_id(arguments)

    def job(_view: View) -> Json:
        session = question.folder.session
        listed = [entry for entry in revisions.list_revisions(session) if entry["node"]["id"] == node_id]
        if not listed:
            raise NotFoundError("this block has no revision", code="no-revision")
        revision = next((entry for entry in listed if entry["id"] == arguments.get("revision")), listed[0])
        question.folder.shown_revisions[node_id] = revision["id"]
        heading = f"{revision['kind']} by {revision['author']}, {when(revision['created_at'])}"
        if revision["stale"]:
            heading += " (stale)"
        diff = _diff(revision["original"], revision["text"])
        _show(ls, question.folder, f"revision-{node_id}", f"{heading}\n{diff}")
        return dict(revision)

    return question.when_complete(job)


def show_backlinks(ls: Server, arguments: Json) -> Future[list[lsp.Location]]:
    """The protocol cannot open an editor's own list of references, so this offers a choice and goes there."""
    question = question_in(ls, arguments)
    position = arguments.get("position")
    line = position.get("line") if isinstance(position, dict) else None
    if not isinstance(line, int):
        raise UsageError("position must be an object with a line")

    def job(view: View) -> list[lsp.Location]:
        places = _backlinks_at(question, view, line)
        if not arguments.get("quiet"):  # Else the client shows the result itself.
            choices = {
                f"{place.path}:{place.span.start.line + 1}": question.folder.location(place)
                for place in places[:_MOST_CHOICES]
            }
            prompt = f"{len(places)} backlinks"
            if len(places) > _MOST_CHOICES:
                prompt += f", the first {_MOST_CHOICES}"
            _choose(ls, choices, prompt)
        return [question.folder.location(place) for place in places]

    return question.when_complete(job)


def _backlinks_at(question: Question, view: View, line: int) -> list[Location]:
    """The links to the block at a line. At the top of a note, that is every link into the note."""
    links = list(links_into(view, question.path))
    if line != question.note.outline.top.line:
        node_id = view.node_id_at(question.path, line)
        links = [link for link in links if link.node_id == node_id and link.kind != "top"]
    mentions = (link.mention for link in links)
    return sorted(Location(mention.path, mention.span) for mention in mentions if mention.style != "definition")


def _choose(ls: Server, choices: dict[str, lsp.Location], prompt: str) -> None:
    """Let the person pick one of some places by its title, and go there."""

    def go(title: object) -> None:
        if isinstance(title, str) and title in choices:
            ls.open_document(choices[title].uri, choices[title].range, otherwise=title)

    def answered(reply: Future[Any]) -> None:
        with suppress(RemindError):
            chosen = reply.result()
            if isinstance(chosen, dict):
                go(chosen.get("title"))

    if len(choices) == 1:
        go(next(iter(choices)))
    elif choices and ls.supports("window.show_document.support"):
        actions = [lsp.MessageActionItem(title) for title in choices]
        params = lsp.ShowMessageRequestParams(lsp.MessageType.Info, prompt, actions)
        ls.window_show_message_request(params).add_done_callback(answered)
    else:
        ls.show(f"{prompt}: {', '.join(choices)}")


def _show(ls: Server, folder: Folder, name: str, text: str) -> None:
    """Show a text in a file of its own where the editor can open one, and else as a message."""
    if not ls.supports("window.show_document.support"):
        ls.show(text)
        return
    page = beside(folder.workspace.database.path, "pages") / f"{name}.diff"
    page.parent.mkdir(mode=0o700, exist_ok=True)
    page.write_text(text + "\n", "utf-8")
    ls.open_document(page.as_uri(), otherwise=text)


def _diff(old: str | None, new: str | None) -> str:
    return unified(old.split("\n") if old else [], new.split("\n") if new else []) or "(moved)"


def _node_id(arguments: Json) -> str:
    node_id = arguments.get("node_id")
    if not isinstance(node_id, str) or not (node_id.isascii() and node_id.isalnum()):
        raise UsageError("node_id must be a block's id")
    return node_id
