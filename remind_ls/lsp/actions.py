"""Code actions."""

from lsprotocol import types as lsp

from remind_ls.lsp.asking import ask_about
from remind_ls.lsp.diagnostics import cold_diagnostic
from remind_ls.lsp.server import Server
from remind_ls.notes.cold import cold_text
from remind_ls.workspace.view import View

_COLD_FIXES = (("Pin", "pin"), ("Keep warm", "keepWarm"), ("Summarize", "summarize"))


def register(server: Server) -> None:
    options = lsp.CodeActionOptions(code_action_kinds=[lsp.CodeActionKind.QuickFix])
    server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, options)(code_actions)


def code_actions(ls: Server, params: lsp.CodeActionParams) -> object:
    question, only = ask_about(ls, params.text_document), params.context.only
    if question is None or (only and lsp.CodeActionKind.QuickFix not in only):
        return []

    def answer(view: View) -> list[lsp.CodeAction | lsp.Command]:
        actions: list[lsp.CodeAction | lsp.Command] = []
        for cold in cold_text(view, question.path):
            if params.range.start.line <= cold.node.line <= params.range.end.line:
                diagnostic = cold_diagnostic(view, cold, ls.encoding)
                for title, verb in _COLD_FIXES:
                    arguments = {"node_id": cold.node.id, "workspace": params.text_document.uri}
                    command = lsp.Command(title=title, command=f"remind.{verb}", arguments=[arguments])
                    fix = lsp.CodeAction(title, lsp.CodeActionKind.QuickFix, [diagnostic], command=command)
                    actions.append(
                        fix if ls.supports("text_document.code_action.code_action_literal_support") else command
                    )
        return actions

    return question.when_complete(answer)
