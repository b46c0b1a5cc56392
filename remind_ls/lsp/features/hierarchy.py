"""The call hierarchy as the link graph: incoming calls are backlinks, and outgoing calls are links."""

from lsprotocol import types as lsp

from remind_ls.lsp import convert
from remind_ls.lsp.folder import Folder
from remind_ls.lsp.queries import ask_about
from remind_ls.lsp.server import Server
from remind_ls.notes.queries import graph
from remind_ls.workspace.buffers.view import View


def register(server: Server) -> None:
    server.feature(lsp.TEXT_DOCUMENT_PREPARE_CALL_HIERARCHY)(prepare)
    server.feature(lsp.CALL_HIERARCHY_INCOMING_CALLS)(incoming_calls)
    server.feature(lsp.CALL_HIERARCHY_OUTGOING_CALLS)(outgoing_calls)


def prepare(ls: Server, params: lsp.CallHierarchyPrepareParams) -> object:
    question = ask_about(ls, params.text_document)
    if question is None:
        return None

    def answer(view: View) -> list[lsp.CallHierarchyItem] | None:
        vertex = graph.vertex_at(view, question.path, question.point(params.position))
        return [_item(question.folder, vertex)] if vertex else None

    return question.when_linked(answer)


def incoming_calls(ls: Server, params: lsp.CallHierarchyIncomingCallsParams) -> object:
    return _calls(ls, params.item, outward=False)


def outgoing_calls(ls: Server, params: lsp.CallHierarchyOutgoingCallsParams) -> object:
    return _calls(ls, params.item, outward=True)


def _calls(ls: Server, item: lsp.CallHierarchyItem, *, outward: bool) -> object:
    document = ls.folders.find(item.uri)
    if document is None:
        return None
    folder, path = document
    neighbours_of = graph.outgoing if outward else graph.incoming
    call = lsp.CallHierarchyOutgoingCall if outward else lsp.CallHierarchyIncomingCall
    heading = item.name if item.kind == lsp.SymbolKind.String else None

    def answer() -> list[object]:
        view = View(folder.workspace)
        vertex = graph.find_vertex(view, path, heading, item.range.start.line)
        return [
            call(_item(folder, other), [convert.to_range(span, ls.encoding) for span in spans])
            for other, spans in neighbours_of(view, vertex).items()
        ]

    return folder.service.submit(answer, searches=False)


def _item(folder: Folder, vertex: graph.Vertex) -> lsp.CallHierarchyItem:
    start = lsp.Position(vertex.heading.line if vertex.heading else 0, 0)
    place = lsp.Range(start, start)
    kind = lsp.SymbolKind.String if vertex.heading else lsp.SymbolKind.File
    return lsp.CallHierarchyItem(
        vertex.name or vertex.path, kind, folder.uri(vertex.path), place, place, detail=vertex.path
    )
