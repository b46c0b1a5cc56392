"""Memory in view: code lenses and inlay hints."""

from collections.abc import Iterator

from lsprotocol import types as lsp

from remind_ls.lsp import convert
from remind_ls.lsp.commands import personal
from remind_ls.lsp.commands.nodes import node_command, revision_commands
from remind_ls.lsp.queries import Question, ask_about
from remind_ls.lsp.server import Server
from remind_ls.notes.queries.annotations import Annotation, annotations
from remind_ls.notes.queries.highlights import targets
from remind_ls.notes.queries.preview import preview
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.display import count
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.overrides import subtree


def register(server: Server) -> None:
    server.feature(lsp.TEXT_DOCUMENT_CODE_LENS, lsp.CodeLensOptions())(code_lenses)
    server.feature(lsp.TEXT_DOCUMENT_INLAY_HINT, lsp.InlayHintOptions())(inlay_hints)


def code_lenses(ls: Server, params: lsp.CodeLensParams) -> object:
    if (question := ask_about(ls, params.text_document)) is None:
        return None

    def answer(view: View) -> list[lsp.CodeLens]:
        if not view.workspace.settings.display.code_lens:
            return []
        found = annotations(view, question.path, question.note)
        commands = [*personal.lenses(question, view)]
        commands += [(one.node.line, command) for one in found for command in _commands(question, one)]
        return [lsp.CodeLens(lsp.Range(start := lsp.Position(line, 0), start), command) for line, command in commands]

    return question.when_complete(answer)


def _commands(question: Question, one: Annotation) -> Iterator[lsp.Command]:
    if one.backlinks:
        arguments = {"uri": question.uri, "position": {"line": one.node.line, "character": 0}}
        yield lsp.Command(
            title=count(one.backlinks, "backlink"), command="remind.editor.showBacklinks", arguments=[arguments]
        )
    if one.node.pinned:
        yield node_command(question, "Pinned: unpin", "unpin", one.node)
    if one.revision:
        yield from revision_commands(question, one.node, one.revision, is_stale=one.is_stale, brief=True)


def inlay_hints(ls: Server, params: lsp.InlayHintParams) -> object:
    if (question := ask_about(ls, params.text_document)) is None:
        return None
    lines = convert.to_lines(params.range)

    def answer(view: View) -> list[lsp.InlayHint]:
        display, clock = view.workspace.settings.display, view.store.heat.clock()
        labels = []
        nodes = view.nodes(question.path) if display.temperature or display.tokens else []
        for index, node in enumerate(nodes):
            if node.line in lines:
                tokens = count(sum(one.tokens for one in subtree(nodes, index)), "token")
                parts = [f"{node.temperature(clock):.2f}°"] * display.temperature + [tokens] * display.tokens
                labels.append((question.text.end_of(node.line), " · ".join(parts)))
        for found, span, target in targets(view, question.path, question.note, lines) if display.embeds else ():
            if target and found.link.embed and (text := preview(view, target).text):
                labels.append((span.end, shorten(text, 100)))
        return [
            lsp.InlayHint(lsp.Position(point.line, point.units(ls.encoding)), label, padding_left=True)
            for point, label in sorted(labels)
        ]

    return question.when_complete(answer)
