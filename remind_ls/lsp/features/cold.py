"""Cold notes in an editor: what can be done about one, and those that are offered beside a paragraph."""

from collections.abc import Iterator
from concurrent.futures import Future

from lsprotocol import types as lsp

from remind_ls.errors import NotFoundError, UsageError
from remind_ls.lsp.commands.nodes import node_command
from remind_ls.lsp.edits import to_edit
from remind_ls.lsp.features.diagnostics import to_diagnostic
from remind_ls.lsp.queries import Question, question_in
from remind_ls.lsp.server import Server
from remind_ls.nodes.cold import place_to_link_from
from remind_ls.notes.actions import Selection
from remind_ls.notes.changes import Changes, insertion, source
from remind_ls.notes.diagnostics.problems import CheckedFile
from remind_ls.notes.diagnostics.rules import RULE_BY_CODE, diagnose
from remind_ls.notes.link_text import stem_of
from remind_ls.notes.queries.cold_notes import ColdNotes
from remind_ls.search.forgotten import ForgottenNote
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.text.positions import Point, Span
from remind_ls.verbs.planned_edits import carry_out
from remind_ls.verbs.session import Json
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.privacy.screen import Screen

_FIXES = (("Pin", "pin"), ("Keep warm", "keepWarm"), ("Summarize", "summarize"))
_LOOK = "remind.editor.look"
_OPEN = "remind.editor.openCold"
_LINK = "remind.editor.linkCold"


def register(server: Server) -> None:
    server.editor_commands |= {_LOOK: look, _OPEN: open_cold, _LINK: link_cold}


def look(ls: Server, arguments: Json) -> None:
    """The editor names the note that has the focus, or none."""
    uri = arguments.get("uri")
    if not isinstance(uri, str | None):
        raise UsageError("uri must be a string")
    ls.look_at(ls.folders.find(uri) if uri else None)


def cold_fixes(question: Question, view: View, lines: range) -> Iterator[lsp.CodeAction]:
    file = CheckedFile(view, question.path, question.note, Screen(view.workspace), lines)
    for diagnostic in diagnose(file, [RULE_BY_CODE["cold-node"]]):
        node = diagnostic.problem.node
        shown = to_diagnostic(diagnostic, question.encoding)
        assert node
        if view.workspace.config.sets_temperatures:
            commands = [node_command(question, title, verb, node) for title, verb in _FIXES]
        else:
            commands = list(_review_commands(question, view, node))
        yield from (lsp.CodeAction(command.title, "quickfix", [shown], command=command) for command in commands)


def _review_commands(question: Question, view: View, top: NodeRow) -> Iterator[lsp.Command]:
    notes = ColdNotes(view)
    note = notes.to_review(question.path)
    for title, verb in _FIXES:
        yield node_command(question, title, verb, note.part_to_summarise if note and verb == "summarize" else top)
    yield lsp.Command(title="Link to it from a similar note", command=_LINK, arguments=[{"uri": question.uri}])
    destination = notes.archived(question.path)
    move = {"source": question.path, "destination": destination, "workspace": question.uri}
    yield lsp.Command(title=f"Archive as {destination}", command="remind.mv", arguments=[move])


def link_cold(ls: Server, arguments: Json) -> Future[None]:
    """Add a link below the block that is most like a note, and show it there."""
    question = question_in(ls, arguments)
    folder = question.folder

    def job(view: View) -> None:
        place = place_to_link_from(folder.session, view, question.path)
        if place is None:
            raise NotFoundError(f"no note is like {question.path} that does not link to it already")
        file = place["file"]
        _, text = source(view, file)
        nodes = view.nodes(file)
        index = view.index_at(file, place["line"] - 1) or 0
        while index + 1 < len(nodes) and nodes[index + 1].type == nodes[index].type in ("list", "table"):
            index += 1  # A long list or table is several nodes.
        last = nodes[index].end_line
        gap = "\n" if any(line.strip() for line in text.lines[last + 1 : last + 2]) else ""
        changes = Changes().add(file, [insertion(text.end_of(last), f"\n\n{place['link']}{gap}")])
        carry_out(folder.session, view, changes, f"link to {question.path}")
        folder.session.mark_read(node.id for node in view.nodes(question.path))
        ls.diagnostics.refresh()
        ls.open_document(folder.uri(file), _at(last + 2), otherwise=f"The link is in {file}:{last + 3}.")

    return question.when_complete(job)


def open_cold(ls: Server, arguments: Json) -> None:
    question, line = question_in(ls, arguments), arguments.get("line")
    if not isinstance(line, int) or line < 0:
        raise UsageError("line must be a number, counted from 0")
    ls.open_document(question.uri, _at(line), otherwise=f"The note is {question.path}.")


def offer_lenses(question: Question, view: View) -> Iterator[tuple[int, lsp.Command]]:
    for paragraph, offer in question.folder.offers.standing(view, question.path):
        yield paragraph.line, _open_command(question, offer, f"Forgotten: {stem_of(offer.node.path)} ({offer.age})")


def offer_actions(ls: Server, question: Question, view: View, point: Point, kind: str) -> Iterator[lsp.CodeAction]:
    """In the paragraph that has the offers: link to each at the cursor, or open it."""
    for paragraph, offer in question.folder.offers.standing(view, question.path):
        if not paragraph.line <= point.line <= paragraph.end_line:
            continue
        name = f"the forgotten note {stem_of(offer.node.path)}"
        at = Selection(view, question.path, question.note, question.text, Span(point, point))
        line = question.text.lines[point.line]
        end = point.column + len(line[point.column :].partition(" ")[0])  # Not in the middle of a word.
        link = (" " if line[:end][-1:].strip() else "") + at.writer(point.line).link(offer.node.path)
        changes = Changes().add(question.path, [insertion(question.text.point(point.line, end, "utf-32"), link)])
        yield lsp.CodeAction(f"Link to {name}", kind, edit=to_edit(ls, question.folder, view, changes))
        command = _open_command(question, offer, f"Open {name}")
        yield lsp.CodeAction(command.title, kind, command=command)


def _open_command(question: Question, offer: ForgottenNote, title: str) -> lsp.Command:
    arguments = {"uri": question.folder.uri(offer.node.path), "line": offer.node.line}
    return lsp.Command(title=title, command=_OPEN, arguments=[arguments])


def _at(line: int) -> lsp.Range:
    return lsp.Range(lsp.Position(line, 0), lsp.Position(line, 0))
