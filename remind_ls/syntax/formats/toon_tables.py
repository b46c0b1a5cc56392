"""Turn a TOON table back into what it was compacted from."""

import re

from remind_ls.syntax.formats.document import MalformedError
from remind_ls.syntax.formats.toon_header import HEADER
from remind_ls.syntax.formats.toon_values import read_toon
from remind_ls.syntax.formats.toon_writer import ALIGNMENTS, CELL_BORDER
from remind_ls.syntax.formats.values import Value
from remind_ls.syntax.formats.yaml_writer import entry_text, item_text


def uncompacted(text: str) -> str | None:
    """A TOON list or table with each value on its own line again, beside its key."""
    table = _table(text)
    if table is None or isinstance(table.data, str):
        return None
    if isinstance(table.data, list):
        return "\n".join(map(item_text, table.data))
    return "\n".join(entry_text(key, value) for key, value in table.data.items())


def markdown_table(text: str, *, with_head: bool) -> str | None:
    """A TOON table as a Markdown table without padding."""
    table = _table(text)
    if table is None or not isinstance(table.data, list):
        return None
    records = [row.data for row in table.data if isinstance(row.data, dict)]
    rows = [[cell.data for cell in record.values() if isinstance(cell.data, str)] for record in records]
    if not rows or len(rows[0]) < len(records[0]):
        return None
    fields = list(records[0])
    given = re.search(r"^# align: (.*)$", text, re.MULTILINE)
    rules = {name: f"{left}---{right}" for (left, right), name in ALIGNMENTS.items()}
    names = (given[1].split(",") if given else []) + [""] * len(fields)
    head = [fields, [rules.get(name.strip(), "---") for name in names[: len(fields)]]] if with_head else []
    lines = (" | ".join(CELL_BORDER.sub(r"\\|", cell) for cell in row) for row in head + rows)
    return "\n".join(f"| {line} |".replace("\n", "<br>") for line in lines)


def _table(text: str) -> Value | None:
    try:
        return read_toon(text)[0] if HEADER.match(text) else None
    except MalformedError:
        return None
