"""Code actions: fixes, refactorings, and what can be done to the node at the cursor."""

from concurrent.futures import Future

from lsprotocol import types as lsp

from remind_ls.errors import ConflictError, RemindError, UsageError
from remind_ls.lsp import convert
from remind_ls.lsp.commands.drift import drift_fixes
from remind_ls.lsp.commands.nodes import commands_at
from remind_ls.lsp.edits import can_apply, to_edit
from remind_ls.lsp.features.cold import cold_fixes, offer_actions
from remind_ls.lsp.features.diagnostics import to_diagnostic
from remind_ls.lsp.features.new_notes import carry_out_and_open, opening_command, ready_to_open
from remind_ls.lsp.queries import Question, ask_about, question_in
from remind_ls.lsp.server import Server
from remind_ls.notes.actions import Action, Selection
from remind_ls.notes.changes import Changes
from remind_ls.notes.code_actions import KINDS, offers
from remind_ls.text.positions import Span
from remind_ls.verbs.session import Json
from remind_ls.workspace.buffers.view import View

_RUN = "remind.editor.runAction"
# Not `source`, which VS Code leaves out of the menu at the cursor.
_MEMORY = "refactor.memory"
_BETWEEN_NOTES = ("refactor.extract", "refactor.inline")


def register(server: Server) -> None:
    options = lsp.CodeActionOptions(code_action_kinds=[*KINDS, _MEMORY], resolve_provider=True)
    server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, options)(code_actions)
    server.feature(lsp.CODE_ACTION_RESOLVE)(resolve)
    server.editor_commands[_RUN] = run_action


def code_actions(ls: Server, params: lsp.CodeActionParams) -> object:
    question = ask_about(ls, params.text_document)
    if question is None:
        return None
    ls.notice_use_of(params.text_document.uri)
    start, end = sorted(map(question.point, (params.range.start, params.range.end)))
    only = [getattr(kind, "value", kind) for kind in params.context.only or ()]

    def is_wanted(kind: str) -> bool:
        return not only or any(f"{kind}.".startswith(f"{wanted}.") or not wanted for wanted in only)

    def answer(view: View) -> list[lsp.CodeAction] | list[lsp.Command]:
        lines = convert.to_lines(params.range)
        sources = (drift_fixes, cold_fixes) if is_wanted("quickfix") else ()
        found = [fix for source in sources for fix in source(question, view, lines)]
        selection = Selection(view, question.path, question.note, question.text, Span(start, end))
        # An editor has only guessed at the text of a file that is not UTF-8, and saving it would spoil the file.
        for action in offers(selection, is_wanted) if view.is_text(question.path) else ():
            found += _offered(ls, question, view, action, Span(start, end))
        if is_wanted(_MEMORY):
            found += offer_actions(ls, question, view, end, _MEMORY) if view.is_text(question.path) else ()
            fixes = [(fix.command.command, fix.command.arguments) for fix in found if fix.command]
            for command in commands_at(question, view, start.line):
                if (command.command, command.arguments) not in fixes:
                    found.append(lsp.CodeAction(command.title, _MEMORY, command=command))
        if ls.supports("text_document.code_action.code_action_literal_support"):
            return found
        return [action.command for action in found if action.command]

    return question.when_complete(answer)


def resolve(ls: Server, action: lsp.CodeAction) -> object:
    if not isinstance(action.data, dict) or action.edit or action.command:
        return action
    question = question_in(ls, action.data)
    data = action.data

    def answer(view: View) -> lsp.CodeAction:
        _leave_to_editor(ls, question, view, action, _found_again(question, view, data).plan())
        return action

    return question.when_complete(answer)


def run_action(ls: Server, arguments: Json) -> Future[None]:
    """For an action whose edit is not left to the editor."""
    question = question_in(ls, arguments)

    def job(view: View) -> None:
        action = _found_again(question, view, arguments)
        carry_out_and_open(ls, question.folder, view, action.plan(), action.title)

    return question.when_complete(job)


def _offered(ls: Server, question: Question, view: View, action: Action, span: Span) -> list[lsp.CodeAction]:
    """With its edit to be resolved later, else with its edit now, else as a command that the server carries out."""
    offer = lsp.CodeAction(action.title, action.kind)
    if action.fixes:
        offer.diagnostics = [to_diagnostic(action.fixes, question.encoding)]
    place = [span.start.line, span.start.column, span.end.line, span.end.column]
    data = {
        "uri": question.uri,
        "version": question.version,
        "place": place,
        "title": action.title,
        "kind": action.kind,
    }
    resolves = ls.capability("text_document.code_action.resolve_support.properties")
    operations = ls.capability("workspace.workspace_edit.resource_operations")
    is_lazy = (
        isinstance(resolves, list | tuple)
        and "edit" in resolves
        and isinstance(operations, list | tuple)
        and {"create", "delete"} <= set(operations)
    )
    if action.kind in _BETWEEN_NOTES and ls.wants("reloads"):
        # As the editor's own edit, half of it would wait in a buffer, and undo would delete a note at once.
        offer.command = lsp.Command(title=action.title, command=_RUN, arguments=[data])
        return [offer]
    if is_lazy and action.kind in _BETWEEN_NOTES:
        offer.data = data
    try:
        changes = None if offer.data else action.plan()
    except RemindError:
        return []
    if not ls.supports("text_document.code_action.code_action_literal_support") or (
        changes and not _is_for_the_editor(ls, question, changes)
    ):
        offer.command = lsp.Command(title=action.title, command=_RUN, arguments=[data])
    elif changes:
        _leave_to_editor(ls, question, view, offer, changes)
    return [offer]


def _leave_to_editor(ls: Server, question: Question, view: View, offer: lsp.CodeAction, changes: Changes) -> None:
    offer.edit = to_edit(ls, question.folder, view, ready_to_open(ls, changes))
    offer.command = opening_command(ls, question.folder, changes)


def _is_for_the_editor(ls: Server, question: Question, changes: Changes) -> bool:
    """An edit to the note in hand is like typing. One that reaches other notes is made on disk, where that can be."""
    reaches_others = bool(changes.created or changes.removed or changes.edits.keys() - {question.path})
    return can_apply(ls, changes) and not (reaches_others and ls.wants("reloads"))


def _found_again(question: Question, view: View, data: Json) -> Action:
    match data.get("place"):
        case [int(first), int(start), int(last), int(end)]:
            span = Span(
                *sorted((question.text.point(first, start, "utf-32"), question.text.point(last, end, "utf-32")))
            )
        case _:
            raise UsageError("place must be four numbers")
    at = Selection(view, question.path, question.note, question.text, span)
    same = [offer for offer in offers(at, lambda kind: kind == data.get("kind")) if offer.title == data.get("title")]
    if not same or data.get("version") != question.version:
        raise ConflictError(f"{question.path} has changed since this action was offered; ask again")
    return same[0]
