"""Definition, hover and references."""

from collections.abc import Callable

from lsprotocol import types as lsp

from remind_ls.lsp import convert
from remind_ls.lsp.asking import Question, ask_about
from remind_ls.lsp.server import Server
from remind_ls.memory.gestures import visit
from remind_ls.notes import navigation
from remind_ls.notes.backlinks import pending_mentions
from remind_ls.notes.preview import clip, describe_heat, preview
from remind_ls.notes.subjects import Followed, follow
from remind_ls.workspace.view import View


def register(server: Server) -> None:
    server.feature(lsp.TEXT_DOCUMENT_DEFINITION)(definition)
    server.feature(lsp.TEXT_DOCUMENT_HOVER)(hover)
    server.feature(lsp.TEXT_DOCUMENT_REFERENCES)(references)


def definition(ls: Server, params: lsp.DefinitionParams) -> object:
    def answer(question: Question, _view: View, followed: Followed) -> list[lsp.Location] | None:
        found = navigation.definition(question.path, followed)
        return [question.folder.location(found)] if found else None

    return _follow_link(ls, params.text_document, params.position, answer)


def hover(ls: Server, params: lsp.HoverParams) -> object:
    def answer(question: Question, view: View, followed: Followed) -> lsp.Hover | None:
        quoted, place, facts = _describe(question, view, followed)
        if not (quoted or facts):
            return None
        return lsp.Hover(
            _markup(ls, quoted, place, facts),
            convert.to_range(followed.note.link_span(followed.link), ls.encoding),
        )

    return _follow_link(ls, params.text_document, params.position, answer)


def references(ls: Server, params: lsp.ReferenceParams) -> object:
    if (question := ask_about(ls, params.text_document)) is None:
        return None

    def answer(view: View) -> list[lsp.Location]:
        point, with_declaration = question.point(params.position), params.context.include_declaration
        found = navigation.references(view, question.path, point, with_declaration=with_declaration)
        return [question.folder.location(location) for location in found]

    return question.when_complete(answer)


def _follow_link(
    ls: Server,
    document: lsp.TextDocumentIdentifier,
    position: lsp.Position,
    answer: Callable[[Question, View, Followed], object],
) -> object:
    """Answer as early as the answer is sure: at once, when the files are listed, or when all are read."""
    if (question := ask_about(ls, document)) is None:
        return None
    point, folder = question.point(position), question.folder

    def attempt(view: View, otherwise: Callable[[], object] | None = None) -> object:
        followed = follow(view, question.path, point)
        if followed and followed.depends_on_other_notes and otherwise:
            return otherwise()
        if followed and (target := followed.target):
            folder.service.later(lambda: visit(folder.session, target))
        return followed and answer(question, view, followed)

    def when_complete() -> object:
        return question.when_complete(attempt)

    def when_listed() -> object:
        folder.workspace.listed.wait()
        return attempt(question.view(), when_complete)

    is_listed = folder.workspace.listed.is_set()
    return attempt(question.view(), when_complete if is_listed else lambda: ls.pool.submit(when_listed))


def _describe(question: Question, view: View, followed: Followed) -> tuple[str, str, list[str]]:
    """The text to quote, where it is, and what else there is to say."""
    if target := followed.target:
        found = preview(view, target)
        facts = [] if target.place else ["the heading or block is missing"]
        if found.node:
            heat = describe_heat(found.node, found.temperature, view.workspace.settings.temperature)
            facts += [f"temperature {found.temperature:.2f} ({heat})", _count(found.tokens, "token")]
        complete = question.folder.service.ready.is_set()
        facts.append(_count(found.backlinks, "backlink") + ("" if complete else " so far"))
        return found.text, f"{found.path}:{found.line + 1}" if found.node else found.path, facts
    if link := followed.destination:
        count = len(pending_mentions(view, link))
        return "", link.source or link.name or link.node_id, ["not written yet", _count(count, "backlink")]
    if local := followed.local_definition:
        text = followed.note.blocks[local.block].text[local.link.start :]
        return clip(text.split("\n[")[0]), "", []
    return "", "", []


def _markup(ls: Server, quoted: str, place: str, facts: list[str]) -> lsp.MarkupContent:
    formats = ls.capability("text_document.hover.content_format")
    plain = isinstance(formats, list | tuple) and lsp.MarkupKind.Markdown not in formats
    if not plain:
        quoted, place = quoted and convert.code_block(quoted), place and convert.code_span(place)
    text = "\n\n".join(filter(None, [quoted, " · ".join(filter(None, [place, *facts]))]))
    return lsp.MarkupContent(lsp.MarkupKind.PlainText if plain else lsp.MarkupKind.Markdown, text)


def _count(number: int, thing: str) -> str:
    return f"{number} {thing}{'s' * (number != 1)}"
