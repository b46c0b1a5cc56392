"""Definition, hover and references."""

from collections.abc import Callable

from lsprotocol import types as lsp

from remind_ls.episodes.in_notes import entity_at, entity_references
from remind_ls.lsp.features.base_hover import hover_base_block, hover_base_link
from remind_ls.lsp.features.hover import Description, describe_link, describe_spot, markup
from remind_ls.lsp.features.new_notes import offer_to_create
from remind_ls.lsp.queries import Question, ask_about
from remind_ls.lsp.server import Server
from remind_ls.nodes.pins import warm_link_target
from remind_ls.notes.queries import navigation
from remind_ls.notes.queries.early_backlinks import early_references
from remind_ls.notes.queries.subjects import Followed, follow
from remind_ls.text.positions import Point, Span
from remind_ls.verbs.results import EditorLocation
from remind_ls.workspace.buffers.view import View


def register(server: Server) -> None:
    server.feature(lsp.TEXT_DOCUMENT_DEFINITION)(definition)
    server.feature(lsp.TEXT_DOCUMENT_HOVER)(hover)
    server.feature(lsp.TEXT_DOCUMENT_REFERENCES)(references)


def definition(ls: Server, params: lsp.DefinitionParams) -> object:
    def answer(question: Question, view: View, followed: Followed) -> list[EditorLocation] | None:
        found = navigation.definition(question.path, followed)
        if found is None:
            offer_to_create(ls, question, view, followed.link)
        return [question.folder.json_location(found)] if found else None

    return _follow_link(ls, params.text_document, params.position, answer)


def hover(ls: Server, params: lsp.HoverParams) -> object:
    def shown(question: Question, description: Description, span: Span) -> lsp.Hover:
        return lsp.Hover(markup(ls, description, "text_document.hover.content_format"), question.range(span))

    def on_link(question: Question, view: View, followed: Followed) -> object:
        if table := hover_base_link(ls, question, followed):
            return table
        description = describe_link(question.folder, view, question.path, followed)
        return shown(question, description, followed.note.link_span(followed.link)) if description else None

    def elsewhere(question: Question, view: View, point: Point) -> object:
        if table := hover_base_block(ls, question, point):
            return table
        found = describe_spot(question.folder, view, question.path, question.note, point)
        return shown(question, *found) if found else None

    return _follow_link(ls, params.text_document, params.position, on_link, elsewhere)


def references(ls: Server, params: lsp.ReferenceParams) -> object:
    question = ask_about(ls, params.text_document)
    if question is None:
        return None

    folder, point = question.folder, question.point(params.position)
    with_declaration = params.context.include_declaration
    entity = None if question.note.link_at(point) else entity_at(question.text.lines[point.line], point)

    def answer(view: View) -> list[EditorLocation]:
        if entity:
            entity_id, _ = entity
            found = entity_references(view, entity_id)
        else:
            found = navigation.references(view, question.path, point, with_declaration=with_declaration)
        return list(map(folder.json_location, found))

    def answer_early() -> object:
        folder.workspace.scan.listed.wait()
        found = early_references(question.view(), question.path, point, with_declaration=with_declaration)
        return question.when_linked(answer, polls=False) if found is None else list(map(folder.json_location, found))

    if entity or folder.service.ready.is_set():
        return question.when_linked(answer, polls=False)
    return ls.pool.submit(answer_early)


def _follow_link(
    ls: Server,
    document: lsp.TextDocumentIdentifier,
    position: lsp.Position,
    on_link: Callable[[Question, View, Followed], object],
    elsewhere: Callable[[Question, View, Point], object] | None = None,
) -> object:
    """Answer with `on_link` for the link at a position, or with `elsewhere` if there is none.

    The answer comes as early as it is sure: at once, when the files are listed, or when all are compiled.
    """
    question = ask_about(ls, document)
    if question is None:
        return None
    ls.notice_use_of(document.uri)
    point = question.point(position)
    folder = question.folder

    def attempt(view: View, try_later: Callable[[], object] | None = None) -> object:
        """Without `try_later`, this is the last attempt."""
        followed = follow(view, question.path, point)
        if followed is None:
            if elsewhere and try_later and not folder.service.ready.is_set():
                return when_linked()
            return elsewhere(question, view, point) if elsewhere else None
        if followed.depends_on_other_notes and try_later:
            return try_later()
        answer = on_link(question, view, followed)  # First, so that it shows the heat from before this visit.
        target = followed.target
        if target:
            folder.service.in_passing(lambda: warm_link_target(folder.session, target))
        return answer

    def when_linked() -> object:
        return question.when_linked(attempt)

    def when_listed() -> object:
        return question.when_listed(lambda view: attempt(view, when_linked), ls.pool)

    is_listed = folder.workspace.scan.listed.is_set()
    return attempt(question.view(), when_linked if is_listed else when_listed)
