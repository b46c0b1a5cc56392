"""Open a note that has just been made, and offer to make the one that a followed link is waiting for."""

from concurrent.futures import Future

from lsprotocol import types as lsp

from remind_ls.errors import RemindError, UsageError
from remind_ls.lsp import convert
from remind_ls.lsp.folder import Folder
from remind_ls.lsp.queries import Question
from remind_ls.lsp.server import Server
from remind_ls.notes.changes import Changes
from remind_ls.notes.diagnostics.fixes import note_for_link
from remind_ls.notes.diagnostics.link_problems import missing_notes, unwritten_notes
from remind_ls.notes.diagnostics.problems import CheckedFile
from remind_ls.notes.opening import line_below_title, with_room
from remind_ls.syntax.markdown.note import NoteLink
from remind_ls.text.lines import Text
from remind_ls.text.positions import Point, Span
from remind_ls.verbs.planned_edits import carry_out
from remind_ls.verbs.session import Json
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.privacy.screen import Screen

_OPEN = "remind.editor.openNewNote"
_CREATE = "Create"


def register(server: Server) -> None:
    server.editor_commands[_OPEN] = open_new_note


def open_below_title(ls: Server, folder: Folder, path: str, *, otherwise: str) -> None:
    text = View(folder.workspace).text(path) or Text.of("")
    ls.open_document(folder.uri(path), _range(ls, text), otherwise=otherwise)


def ready_to_open(ls: Server, changes: Changes) -> Changes:
    """The same changes, with a line for the cursor in each new note."""
    if ls.is_neovim:
        changes.created = {path: with_room(text) for path, text in changes.created.items()}
    return changes


def carry_out_and_open(ls: Server, folder: Folder, view: View, changes: Changes, message: str) -> None:
    carry_out(folder.session, view, ready_to_open(ls, changes), message)
    for path in changes.created:
        open_below_title(ls, folder, path, otherwise=f"Made {path}.")


def opening_command(ls: Server, folder: Folder, changes: Changes) -> lsp.Command | None:
    """For the editor to run once it has made the note itself, which it may not have saved or told us of."""
    if not changes.created or not ls.supports("window.show_document.support"):
        return None
    path, text = next(iter(changes.created.items()))
    start = _range(ls, Text.of(text)).start
    arguments = {"uri": folder.uri(path), "line": start.line, "character": start.character}
    return lsp.Command(title="Open the new note", command=_OPEN, arguments=[arguments])


def open_new_note(ls: Server, arguments: Json) -> None:
    match arguments:
        case {"uri": str(uri), "line": int(line), "character": int(character)} if min(line, character) >= 0:
            if ls.folders.find(uri):
                position = lsp.Position(line, character)
                ls.open_document(uri, lsp.Range(position, position), otherwise="The note has been made.")
                return
    raise UsageError("this takes the uri of a note in an open workspace, a line and a character")


def offer_to_create(ls: Server, question: Question, view: View, followed: NoteLink) -> None:
    """Ask, without waiting for the answer. VS Code also follows a link on Ctrl+hover, so nothing is made unasked."""
    folder, link = question.folder, followed.destination
    if link is None or not _leads_to_no_note(question, view, followed):
        return
    planned = note_for_link(view, question.path, link)
    if planned is None:
        return
    (path,) = planned.created
    if path in folder.offered_notes:
        return
    folder.offered_notes.add(path)

    def create() -> None:
        try:
            now = View(folder.workspace)
            written = now.resolve(link, question.path)
            if written:  # While the question was open.
                open_below_title(ls, folder, written.path, otherwise=f"{written.path} is there now.")
            else:
                carry_out_and_open(ls, folder, now, note_for_link(now, question.path, link) or planned, f"new {path}")
        except RemindError as error:
            folder.warn(f"{path} was not made: {error}")

    def answered(reply: Future[object]) -> None:
        folder.offered_notes.discard(path)
        choice = None if reply.cancelled() or reply.exception() else reply.result()
        if isinstance(choice, dict) and choice.get("title") == _CREATE:
            folder.service.submit(create)

    message = convert.notice(f"{path} is not written yet. Create it?")
    params = {
        "type": lsp.MessageType.Info.value,
        "message": message,
        "actions": [{"title": _CREATE}, {"title": "Cancel"}],
    }
    ls.protocol.ask(lsp.WINDOW_SHOW_MESSAGE_REQUEST, params).add_done_callback(answered)


def _leads_to_no_note(question: Question, view: View, link: NoteLink) -> bool:
    """As the diagnostics judge it, whether or not they are shown."""
    line = question.note.link_span(link).start.line
    file = CheckedFile(view, question.path, question.note, Screen(view.workspace), range(line, line + 1))
    return any(problem.link == link for problem in (*unwritten_notes(file), *missing_notes(file)))


def _range(ls: Server, text: Text) -> lsp.Range:
    """The start of the line below the title, or the end of a note that has no such line."""
    last = len(text.lines) - 1
    if ls.is_neovim and last and not text.lines[last]:
        last -= 1
    line = line_below_title(text)
    point = Point(line) if line <= last else text.end_of(last)
    return convert.to_range(Span(point, point), ls.encoding)
