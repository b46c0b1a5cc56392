"""Completion, with a preview on resolve."""

from concurrent.futures import Future

from lsprotocol import types as lsp

from remind_ls.episodes.in_notes import complete_entity
from remind_ls.errors import ConflictError, UsageError
from remind_ls.lsp import convert
from remind_ls.lsp.features.hover import describe_target, markup
from remind_ls.lsp.queries import Question, ask_about, question_in
from remind_ls.lsp.server import Server
from remind_ls.notes.block_ids import addressable
from remind_ls.notes.changes import Changes, source
from remind_ls.notes.completion.candidates import complete
from remind_ls.notes.completion.suggestions import Suggestion
from remind_ls.syntax.markdown.marks import Place
from remind_ls.text.positions import Point, span_in
from remind_ls.verbs.planned_edits import carry_out
from remind_ls.verbs.results import Range
from remind_ls.verbs.session import Json
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.links.resolver import Target

_ADD_BLOCK_ID = "remind.editor.addBlockId"
_KINDS = {
    "note": lsp.CompletionItemKind.File,
    "file": lsp.CompletionItemKind.File,
    "alias": lsp.CompletionItemKind.Enum,
    "date": lsp.CompletionItemKind.Event,
    "heading": lsp.CompletionItemKind.Field,
    "tag": lsp.CompletionItemKind.Keyword,
    "property": lsp.CompletionItemKind.Property,
    "value": lsp.CompletionItemKind.Value,
    "keyword": lsp.CompletionItemKind.Keyword,
    "unwritten": lsp.CompletionItemKind.Text,
}


def register(server: Server) -> None:
    options = lsp.CompletionOptions(trigger_characters=["[", "#", "^", "(", "/", "!", ":"], resolve_provider=True)
    server.feature(lsp.TEXT_DOCUMENT_COMPLETION, options)(completion)
    server.feature(lsp.COMPLETION_ITEM_RESOLVE)(resolve)
    server.editor_commands[_ADD_BLOCK_ID] = add_block_id


def completion(ls: Server, params: lsp.CompletionParams) -> object:
    question = ask_about(ls, params.text_document)
    if question is None:
        return None
    point = question.point(params.position)

    def answer(view: View) -> Json:
        line = question.text.lines[point.line]
        found = complete(view, question.path, point) or complete_entity(view, line, point)
        if ls.is_neovim and not ls.wants("replaces"):
            found = [_before_brackets(suggestion, line, point) for suggestion in found]
        # Most suggestions replace the same columns, so each range is converted once.
        ranges = {
            (start, end): convert.to_json_range(span_in(line, start, end, point.line), question.encoding)
            for start, end in {(suggestion.start, suggestion.end) for suggestion in found}
        }
        items = [
            _item(question, point, suggestion, rank, ranges[suggestion.start, suggestion.end])
            for rank, suggestion in enumerate(found)
        ]
        if ls.wants("replaces"):
            for item, suggestion in zip(items, found, strict=True):
                item["data"] = item.get("data", {}) | {"replaces": line[point.column : suggestion.end]}
        # Ranked and capped here, so the editor must ask again for each letter.
        return {"isIncomplete": bool(items), "items": items}

    service = question.folder.service
    searches_words = "[[^^" in question.text.lines[point.line][: point.column]
    if searches_words and (not service.ready.is_set() or service.workspace.store.words.any_waiting()):
        return question.when_complete(answer)
    return question.when_listed(answer, ls.pool)


def resolve(ls: Server, item: lsp.CompletionItem) -> lsp.CompletionItem:
    """Add a preview of the note, heading or block that an item links to."""
    match item.data:
        case {"uri": str(uri), "line": int() | None as line}:
            document = ls.folders.find(uri)
        case _:
            return item
    if document is None:
        return item
    folder, path = document
    view = View(folder.workspace)
    if view.note(path) or view.store.files.get(path):
        description = describe_target(folder, view, Target(path, _place_at(view, path, line), "path"))
        item.documentation = markup(ls, description, "text_document.completion.completion_item.documentation_format")
    return item


def _place_at(view: View, path: str, line: int | None) -> Place:
    outline = view.outline(path)
    if line is None:
        return outline.top
    return next((heading for heading in outline.headings if heading.line == line), Place("line", line))


def add_block_id(ls: Server, arguments: Json) -> Future[None]:
    """Run after a block of another note is chosen: a completion can edit its own document only."""
    question = question_in(ls, arguments)
    wanted = arguments.get("id")
    if not isinstance(wanted, str):
        raise UsageError("id must be a string")

    def job(view: View) -> None:
        note, _ = source(view, question.path)
        block = next((block for block in addressable(note) if block.id == wanted), None)
        if block is None:
            raise ConflictError(f"the block in {question.path} has changed, so it did not get the id ^{wanted}")
        if block.edit:
            carry_out(question.folder.session, view, Changes().add(question.path, [block.edit]), f"add ^{wanted}")

    return question.when_complete(job)


def _before_brackets(suggestion: Suggestion, line: str, point: Point) -> Suggestion:
    """Neovim's own completion replaces nothing after the cursor, so without our plugin it would double the brackets."""
    rest = line[point.column : suggestion.end]
    kept = len(rest) - len(rest.rstrip("]")) if suggestion.text.endswith("]]") else 0
    return suggestion._replace(end=suggestion.end - kept, text=suggestion.text[:-kept]) if kept else suggestion


def _item(question: Question, point: Point, suggestion: Suggestion, rank: int, replaced: Range) -> Json:
    typed = question.text.lines[point.line][suggestion.start : point.column]
    item: Json = {
        "label": suggestion.label,
        "kind": _KINDS.get(suggestion.kind, lsp.CompletionItemKind.Reference).value,
        "sortText": f"{rank:04}",
        # It starts with what was typed, or the editor's own filter would drop aliases, dates and loose matches.
        "filterText": suggestion.label if suggestion.label.startswith(typed) else f"{typed} {suggestion.label}",
        "textEdit": {"range": replaced, "newText": suggestion.text},
    }
    if suggestion.detail:
        item["detail"] = suggestion.detail
    if suggestion.path:
        item["data"] = {
            "uri": question.folder.uri(suggestion.path),
            "line": suggestion.place.line if suggestion.place else None,
        }
    if suggestion.needs_id and suggestion.needs_id.edit:
        edit = suggestion.needs_id.edit
        if suggestion.path == question.path:
            new = edit.text.replace("\n", question.text.newline)
            item["additionalTextEdits"] = [lsp.TextEdit(question.range(edit.span), new)]
        else:
            arguments = [{"uri": question.folder.uri(suggestion.path), "id": suggestion.needs_id.id}]
            item["command"] = lsp.Command(title="Add the block id", command=_ADD_BLOCK_ID, arguments=arguments)
    return item
