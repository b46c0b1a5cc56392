"""Symbols, folding, selection ranges, document links, highlights and semantic tokens."""

from collections.abc import Iterator
from concurrent.futures import Future

from lsprotocol import types as lsp

from remind_ls.lsp import convert
from remind_ls.lsp.folder import Folder
from remind_ls.lsp.queries import Question, ask_about
from remind_ls.lsp.server import Server
from remind_ls.notes.queries import highlights, structure
from remind_ls.notes.queries.fuzzy import Names, grades
from remind_ls.notes.queries.name_index import find_files, find_headings
from remind_ls.notes.queries.subjects import Location, line_location
from remind_ls.notes.queries.tags import all_tags, tag_uses
from remind_ls.syntax.file_formats import is_note
from remind_ls.text.lines import well_formed
from remind_ls.workspace.buffers.view import View

# Standard types, which every theme colours.
_TOKEN_TYPES = {"link": "class", "label": "variable", "tag": "enumMember", "unresolved": "comment"}
_MOST_SYMBOLS = 100
_MOST_TAGS = 20
_MOST_SELECTION_STEPS = 100


def register(server: Server) -> None:
    legend = lsp.SemanticTokensLegend(list(_TOKEN_TYPES.values()), [])
    server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(document_symbols)
    server.feature(lsp.WORKSPACE_SYMBOL)(workspace_symbols)
    server.feature(lsp.TEXT_DOCUMENT_FOLDING_RANGE)(folding_ranges)
    server.feature(lsp.TEXT_DOCUMENT_SELECTION_RANGE)(selection_ranges)
    server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_LINK, lsp.DocumentLinkOptions())(document_links)
    server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)(document_highlights)
    server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, legend)(all_tokens)
    server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, legend)(tokens_in_range)


def document_symbols(ls: Server, params: lsp.DocumentSymbolParams) -> object:
    question = ask_about(ls, params.text_document)
    if question is None:
        return None

    def nested(section: structure.HeadingSection) -> lsp.DocumentSymbol:
        ranges = question.range(section.span), question.range(section.heading)
        return lsp.DocumentSymbol(
            section.name, lsp.SymbolKind.String, *ranges, children=[nested(child) for child in section.children]
        )

    def flat(sections: list[structure.HeadingSection], parent: str | None) -> Iterator[lsp.SymbolInformation]:
        for section in sections:
            location = question.folder.location(Location(question.path, section.span))
            yield lsp.SymbolInformation(
                location=location, name=section.name, kind=lsp.SymbolKind.String, container_name=parent
            )
            yield from flat(section.children, section.name)

    found = structure.sections(question.note)
    if ls.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [nested(section) for section in found]
    return list(flat(found, None))


def workspace_symbols(ls: Server, params: lsp.WorkspaceSymbolParams) -> Future[list[lsp.SymbolInformation]]:
    query = well_formed(params.query)

    def search(folder: Folder) -> Future[list[tuple[int, lsp.SymbolInformation]]]:
        return folder.service.submit(lambda: list(_symbols(folder, View(folder.workspace), query)), searches=False)

    searches = [search(folder) for folder in ls.folders.main()]

    def merged() -> list[lsp.SymbolInformation]:
        found = [pair for future in searches for pair in future.result()]
        found.sort(key=lambda pair: pair[0])
        return [symbol for _, symbol in found[:_MOST_SYMBOLS]]

    return ls.pool.submit(merged)


def _symbols(folder: Folder, view: View, query: str) -> Iterator[tuple[int, lsp.SymbolInformation]]:
    """The notes, headings and tags that match, each with its grade. A lower grade is a better match."""

    def symbol(name: str, kind: lsp.SymbolKind, location: Location) -> lsp.SymbolInformation:
        return lsp.SymbolInformation(
            location=folder.location(location), name=name, kind=kind, container_name=location.path
        )

    if not query.startswith("#"):
        for grade, entry in find_files(view, query, _MOST_SYMBOLS, lambda entry: is_note(entry.path)):
            yield grade, symbol(entry.name, lsp.SymbolKind.File, line_location(entry.path, 0))
        for grade, entry in find_headings(view, query, _MOST_SYMBOLS):
            for heading in view.resolver.outline(entry.path).headings:
                if heading.name == entry.name:
                    yield grade, symbol(entry.name, lsp.SymbolKind.String, line_location(entry.path, heading.line))
    tags = [name for name, _ in all_tags(view).most_common()]
    matches = grades(query.lstrip("#"), Names(tags), _MOST_TAGS)
    for index in sorted(matches, key=lambda index: (matches[index], index))[:_MOST_TAGS]:
        uses = tag_uses(view, tags[index])
        if uses:
            first_use = Location(uses[0].path, uses[0].span)
            yield matches[index], symbol(f"#{tags[index]}", lsp.SymbolKind.Key, first_use)


def folding_ranges(ls: Server, params: lsp.FoldingRangeParams) -> list[lsp.FoldingRange] | None:
    question = ask_about(ls, params.text_document)
    if question is None:
        return None
    return [
        lsp.FoldingRange(first, last, kind=kind) for first, last, kind in structure.folds(question.note, question.text)
    ]


def selection_ranges(ls: Server, params: lsp.SelectionRangeParams) -> list[lsp.SelectionRange] | None:
    question = ask_about(ls, params.text_document)
    if question is None:
        return None
    ranges = []
    for position in params.positions:
        *inner, whole = structure.enclosing(question.note, question.text, question.point(position))
        found = lsp.SelectionRange(question.range(whole))
        for span in reversed(inner[-_MOST_SELECTION_STEPS:]):
            found = lsp.SelectionRange(question.range(span), found)
        ranges.append(found)
    return ranges


def document_links(ls: Server, params: lsp.DocumentLinkParams) -> object:
    question = ask_about(ls, params.text_document)
    if question is None:
        return None

    def answer(view: View) -> list[lsp.DocumentLink]:
        links = []
        for _, span, target in highlights.targets(view, question.path, question.note):
            if target:
                line = f"#L{target.place.line + 1}" if target.place and target.place.kind != "top" else ""
                links.append(lsp.DocumentLink(question.range(span), question.folder.uri(target.path) + line))
        return links

    return question.when_linked(answer)


def document_highlights(ls: Server, params: lsp.DocumentHighlightParams) -> object:
    question = ask_about(ls, params.text_document)
    if question is None:
        return None
    ls.notice_use_of(params.text_document.uri)

    def answer(view: View) -> list[lsp.DocumentHighlight]:
        spans = highlights.highlights(view, question.path, question.note, question.point(params.position))
        return [lsp.DocumentHighlight(question.range(span)) for span in spans]

    return question.when_linked(answer)


def all_tokens(ls: Server, params: lsp.SemanticTokensParams) -> object:
    return _tokens(ask_about(ls, params.text_document), None)


def tokens_in_range(ls: Server, params: lsp.SemanticTokensRangeParams) -> object:
    return _tokens(ask_about(ls, params.text_document), convert.to_lines(params.range))


def _tokens(question: Question | None, lines: range | None) -> object:
    if question is None:
        return None

    def answer(view: View) -> lsp.SemanticTokens:
        data, kinds = [], list(_TOKEN_TYPES)
        line = column = 0
        for (start, end), kind in highlights.tokens(view, question.path, question.note, question.text, lines):
            first = start.units(question.encoding)
            last = end.units(question.encoding)
            # The protocol counts a token's place from the one before it, and its column only on the same line.
            offset = first - column if start.line == line else first
            data += [start.line - line, offset, last - first, kinds.index(kind), 0]
            line, column = start.line, first
        return lsp.SemanticTokens(data)

    return question.when_linked(answer)
