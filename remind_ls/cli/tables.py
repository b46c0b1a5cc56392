"""Rows of JSON values as a table for a terminal, and as CSV for a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from remind_ls.cli.terminal import Pen, safe
from remind_ls.text.display import cell_text

_WIDEST_CELL = 60
# A spreadsheet runs such a cell as a formula, in some locales also with the full-width signs.
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@＝＋－＠]")
# One that splits at semicolons or tabs, as much of Europe's do, takes no notice of our quotes and finds more cells.
_INNER_FORMULA = re.compile(r"""(?<=[;\t\r\n])(?=[ "]*+(?:[=＝]|[+\-@＋－＠][^;\t\r\n]*?[(|]))""")


def table_lines(columns: Sequence[str], rows: Iterable[Sequence[object]], pen: Pen) -> Iterator[str]:
    """A column of numbers is set to the right. Long cells are cut, except in the first column, which names the row."""
    from rich.cells import cell_len, set_cell_size

    def shown(value: object, column: int) -> str:
        text = safe(" ".join(cell_text(value).split()))
        return set_cell_size(text, _WIDEST_CELL - 1) + "…" if column and cell_len(text) > _WIDEST_CELL else text

    rows = list(rows)
    cells = [[shown(value, column) for column, value in enumerate(row)] for row in (columns, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
    is_numeric = [all(row[at] is None or _is_number(row[at]) for row in rows) for at in range(len(columns))]
    for number, row in enumerate(cells):
        padded = []
        for text, width, to_the_right in zip(row, widths, is_numeric, strict=True):
            padding = " " * (width - cell_len(text))
            padded.append(padding + text if to_the_right and rows else text + padding)
        yield pen("  ".join(padded).rstrip(), "" if number else "bold")


def csv_lines(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    """One record each. Text that a spreadsheet would run as a formula gets a `'` before it."""
    for row in (columns, *rows):
        record = io.StringIO()
        csv.writer(record).writerow(map(_csv_cell, row))
        yield record.getvalue().removesuffix("\r\n")


def _csv_cell(value: object) -> str:
    text = _INNER_FORMULA.sub("'", cell_text(value))
    return safe(f"'{text}" if _FORMULA.match(text) and not _is_number(value) else text)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)
