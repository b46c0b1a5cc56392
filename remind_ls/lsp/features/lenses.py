"""Code lenses and inlay hints: backlinks, pins, revisions, temperatures and sizes."""

from collections.abc import Iterator

from lsprotocol import types as lsp

from remind_ls.lsp import convert
from remind_ls.lsp.commands import personal
from remind_ls.lsp.commands.nodes import node_command, revision_commands
from remind_ls.lsp.features.cold import offer_lenses
from remind_ls.lsp.queries import Question, ask_about
from remind_ls.lsp.server import Server
from remind_ls.notes.queries.annotations import Annotation, annotations
from remind_ls.notes.queries.highlights import targets
from remind_ls.notes.queries.preview import preview
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.display import count
from remind_ls.text.positions import Point
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.overrides import subtree


def register(server: Server) -> None:
    server.feature(lsp.TEXT_DOCUMENT_CODE_LENS, lsp.CodeLensOptions())(code_lenses)
    server.feature(lsp.TEXT_DOCUMENT_INLAY_HINT, lsp.InlayHintOptions())(inlay_hints)


def code_lenses(ls: Server, params: lsp.CodeLensParams) -> object:
    question = ask_about(ls, params.text_document)
    if question is None:
        return None

    def answer(view: View) -> list[lsp.CodeLens]:
        if not view.workspace.settings.display.code_lens:
            return []
        lenses = [_lens(line, command) for line, command in personal.lenses(question, view)]
        for annotation in annotations(view, question.path, question.note):
            lenses += [_lens(annotation.node.line, command) for command in _commands(question, annotation)]
        return lenses + [_lens(line, command) for line, command in offer_lenses(question, view)]

    return question.when_linked(answer)


def _lens(line: int, command: lsp.Command) -> lsp.CodeLens:
    start = lsp.Position(line, 0)
    return lsp.CodeLens(lsp.Range(start, start), command)


def _commands(question: Question, annotation: Annotation) -> Iterator[lsp.Command]:
    if annotation.backlinks:
        arguments = {"uri": question.uri, "position": {"line": annotation.node.line, "character": 0}}
        yield lsp.Command(
            title=count(annotation.backlinks, "backlink"), command="remind.editor.showBacklinks", arguments=[arguments]
        )
    if annotation.node.pinned:
        yield node_command(question, "Pinned: unpin", "unpin", annotation.node)
    if annotation.revision:
        yield from revision_commands(
            question, annotation.node, annotation.revision, is_stale=annotation.is_stale, brief=True
        )


def inlay_hints(ls: Server, params: lsp.InlayHintParams) -> object:
    question = ask_about(ls, params.text_document)
    if question is None:
        return None
    lines = convert.to_lines(params.range)

    def answer(view: View) -> list[lsp.InlayHint]:
        labels = [*_block_labels(question, view, lines), *_embed_labels(question, view, lines)]
        return [
            lsp.InlayHint(lsp.Position(point.line, point.units(ls.encoding)), label, padding_left=True)
            for point, label in sorted(labels)
        ]

    return question.when_linked(answer)


def _block_labels(question: Question, view: View, lines: range) -> Iterator[tuple[Point, str]]:
    """The temperature and the size of each block, as far as the settings ask for them."""
    display = view.workspace.settings.display
    if not (display.temperature or display.tokens):
        return
    nodes = view.nodes(question.path)
    clock = view.store.heat.clock()
    for index, node in enumerate(nodes):
        if node.line not in lines:
            continue
        parts = []
        if display.temperature:
            parts.append(f"{node.temperature(clock):.2f}°")
        if display.tokens:
            parts.append(count(sum(inner.tokens for inner in subtree(nodes, index)), "token"))
        yield question.text.end_of(node.line), " · ".join(parts)


def _embed_labels(question: Question, view: View, lines: range) -> Iterator[tuple[Point, str]]:
    """The first words of what each embed shows."""
    if not view.workspace.settings.display.embeds:
        return
    for found, span, target in targets(view, question.path, question.note, lines):
        text = preview(view, target).text if target and found.link.embed else ""
        if text:
            yield span.end, shorten(text, 100)
