"""`remind.editor.preview`: what an editor needs to draw a note, with the tables of its bases."""

import re
import time
from collections.abc import Callable
from concurrent.futures import Future
from itertools import islice
from urllib.parse import unquote

from remind_ls.bases.blocks import BaseText, base_blocks, is_base
from remind_ls.bases.layout import grid, row_count, summary_lines
from remind_ls.bases.results import BaseResult
from remind_ls.bases.verb import read_base, run_base
from remind_ls.errors import RemindError
from remind_ls.lsp.queries import question_in
from remind_ls.lsp.server import Server
from remind_ls.notes.shown_page import Addresses, BaseRunner, CellPiece, PageBuilder, ShownPage, ShownTable
from remind_ls.syntax.markdown.destinations import Destination, wiki_destination
from remind_ls.syntax.markdown.inlines import wiki_links
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.markdown.note import Note
from remind_ls.text.display import cell_text
from remind_ls.text.positions import Span
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.links.resolver import Target

_SECONDS = 4.0
"""Of processor time, for all the bases of one preview. The workspace's thread does nothing else meanwhile."""
_MOST_ROWS = 200
_MOST_COLUMNS = 30
_LONGEST_TEXT = 500
_MOST_REMARKS = 20
_NAME_COLUMNS = ("file.name", "file.basename", "file.path", "file.file", "file")
_WEB_LINK = re.compile(r"\[(?P<text>[^\[\]]++)\]\((?P<href>https?://\S+)\)|https?://\S+")


def preview_page(ls: Server, arguments: Json) -> Future[ShownPage]:
    question = question_in(ls, arguments)

    def job(view: View) -> ShownPage:
        bases = _Bases(question.folder.session, view, question.path)
        builder = PageBuilder(view, question.path, BaseRunner(bases.of_embed, bases.in_blocks))
        return builder.page(question.note, question.text)

    return question.when_complete(job)


class _Bases:
    def __init__(self, session: Session, view: View, previewed: str) -> None:
        self._session, self._view, self._addresses = session, view, Addresses(view, previewed)
        self._deadline = time.thread_time() + _SECONDS

    def of_embed(self, holder: str, destination: Destination, target: Target) -> ShownTable | None:
        if not is_base(target.path):
            return None
        view = destination.fragment if destination.wiki else unquote(destination.fragment)
        return self._run(lambda: read_base(self._session, target.path), view, holder)

    def in_blocks(self, holder: str, note: Note, span: Span) -> dict[str, ShownTable]:
        blocks = (block for block in base_blocks(note, holder) if span.start.line < block.first_line <= span.end.line)
        return {block.text: self._run_block(block) for block in blocks}

    def _run_block(self, block: BaseText) -> ShownTable:
        return self._run(lambda: block, None, block.file)

    def _run(self, read: Callable[[], BaseText], view: str | None, this: str) -> ShownTable:
        seconds = self._deadline - time.thread_time()
        if seconds <= 0:
            return _failure(f"the bases of this note took over {_SECONDS:g} seconds")
        try:
            with self._session.reading():
                result = run_base(self._session, read(), view, this, seconds)
        except RemindError as error:
            return _failure(str(error))
        return self._table(result)

    def _table(self, result: BaseResult) -> ShownTable:
        titles, values = grid(result)
        columns = [""] * (len(titles) - len(result["columns"])) + result["columns"]
        rows = [
            [
                self._cell(value, row["file"], is_name=column in _NAME_COLUMNS)
                for column, value in zip(columns[:_MOST_COLUMNS], cells, strict=False)
            ]
            for row, cells in zip(result["rows"][:_MOST_ROWS], values, strict=False)
        ]
        facts = [_short(result["view"]), row_count(len(rows), result["total"])]
        if len(titles) > _MOST_COLUMNS:
            facts.append(f"{_MOST_COLUMNS} of {len(titles)} columns")
        remarks = [*islice(summary_lines(result), _MOST_REMARKS), *result["problems"][:_MOST_REMARKS]]
        return {
            "titles": [_short(title) for title in titles[:_MOST_COLUMNS]],
            "rows": rows,
            "caption": " · ".join(filter(None, facts)),
            "remarks": [_short(remark) for remark in remarks],
        }

    def _cell(self, value: object, file: str, *, is_name: bool) -> list[CellPiece]:
        if is_name:
            return [{"text": _short(value), "href": self._addresses.of(Target(file, None, "path"))}]
        items = value if isinstance(value, list) else [value]
        pieces = [self._piece(cell_text(item), file) for item in items[:_MOST_COLUMNS] if item is not None]
        return [*pieces, {"text": "…"}] if len(items) > _MOST_COLUMNS else pieces

    def _piece(self, text: str, file: str) -> CellPiece:
        """A value that is one link and nothing else is drawn as a link."""
        if web := _WEB_LINK.fullmatch(text):
            return {"text": _short(web["text"] or text), "href": web["href"] or text}
        link = next(wiki_links(text), None)
        if link is None or (link.start, link.end) != (0, len(text)):
            return {"text": _short(text)}
        words = _short(link.label.text or link.target.text)
        target = self._view.resolve_cheaply(wiki_destination(link.target.text), file)
        return {"text": words, "href": self._addresses.of(target)} if target else {"text": words}


def _failure(reason: str) -> ShownTable:
    return {"titles": [], "rows": [], "caption": "This base cannot be shown", "remarks": [_short(reason)]}


def _short(value: object) -> str:
    return shorten(cell_text(value), _LONGEST_TEXT)
