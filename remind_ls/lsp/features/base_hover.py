"""A base's table, on hovering a link to it or its code block."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from itertools import islice
from urllib.parse import unquote

from lsprotocol import types as lsp

from remind_ls.bases.blocks import BaseText, base_block_at, is_base
from remind_ls.bases.layout import grid, row_count, summary_lines
from remind_ls.bases.results import BaseResult
from remind_ls.bases.verb import read_base, run_base
from remind_ls.errors import RemindError
from remind_ls.lsp.features.hover import Description, markup
from remind_ls.lsp.queries import Question
from remind_ls.lsp.server import Server
from remind_ls.notes.queries.subjects import Followed
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.display import cell_text
from remind_ls.text.lines import printable
from remind_ls.text.positions import Point, Span, span_in

_SECONDS = 2.0
"""The workspace's thread does nothing else meanwhile."""
_MOST_ROWS = 20
_MOST_COLUMNS = 12
_WIDEST_CELL = 40
_MOST_REMARKS = 8
_LONGEST_REMARK = 300


def hover_base_link(ls: Server, question: Question, followed: Followed) -> Future[lsp.Hover] | None:
    """`this` is the note that embeds the base. After a plain link it is the base, as when that is opened."""
    target, destination = followed.target, followed.destination
    if not (target and destination and is_base(target.path)):
        return None
    session = question.folder.session
    view = destination.fragment if destination.wiki else unquote(destination.fragment)
    this = question.path if followed.link.link.embed else target.path
    span = followed.note.link_span(followed.link)
    return _hover(ls, question, span, lambda: read_base(session, target.path), view, this)


def hover_base_block(ls: Server, question: Question, point: Point) -> Future[lsp.Hover] | None:
    block = base_block_at(question.note, question.path, point.line)
    if block is None:
        return None
    text = "\n".join(question.text.lines[block.lines.start : block.lines.stop])
    span = span_in(text, 0, len(text), block.lines.start)
    return _hover(ls, question, span, lambda: block, None, question.path)


def _hover(
    ls: Server, question: Question, span: Span, read: Callable[[], BaseText], view: str | None, this: str
) -> Future[lsp.Hover]:
    def answer() -> lsp.Hover:
        session = question.folder.session
        try:
            with session.reading():
                description = _described(run_base(session, read(), view, this, _SECONDS))
        except RemindError as error:
            description = Description(facts=("This base cannot be shown",), listed=(_line(error, _LONGEST_REMARK),))
        return lsp.Hover(markup(ls, description, "text_document.hover.content_format"), question.range(span))

    return question.folder.service.submit(answer)


def _described(result: BaseResult) -> Description:
    """The table is quoted as a note's text is, so that no cell can load an image or pose as our own words."""
    titles, rows = grid(result)
    rows = rows[:_MOST_ROWS]
    facts = [row_count(len(rows), result["total"])]
    if len(titles) > _MOST_COLUMNS:
        facts.append(f"{_MOST_COLUMNS} of {len(titles)} columns")
    remarks = [*islice(summary_lines(result), _MOST_REMARKS), *result["problems"][:_MOST_REMARKS]]
    listed = tuple(_line(remark, _LONGEST_REMARK) for remark in remarks)
    return Description(_table(titles, rows) if rows else "", _line(result["view"], _WIDEST_CELL), tuple(facts), listed)


def _table(titles: Sequence[object], rows: Sequence[Sequence[object]]) -> str:
    from rich.cells import cell_len, set_cell_size

    cells = [
        [_line(value, _WIDEST_CELL).replace("|", r"\|") for value in row[:_MOST_COLUMNS]] for row in (titles, *rows)
    ]
    widths = [max(3, *map(cell_len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(set_cell_size, row, widths))} |" for row in cells)


def _line(value: object, longest: int) -> str:
    return printable(shorten(" ".join(cell_text(value).split()), longest))
