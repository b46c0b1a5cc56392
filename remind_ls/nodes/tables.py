"""A Markdown table is read as TOON where that is shorter, and may be written back as TOON."""

import re

from remind_ls.errors import UsageError
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.file_formats import derived_format
from remind_ls.syntax.formats.toon_tables import markdown_table
from remind_ls.syntax.formats.toon_writer import CELL_BORDER, compact_table
from remind_ls.syntax.secrets.detector import MARKER
from remind_ls.verbs.session import Session


class Tables:
    """Converts tables to TOON and back. It caches where tables begin, so make one for each `Session.reading`."""

    def __init__(self, session: Session, *, as_written: bool = False) -> None:
        self._as_written = as_written
        self._session = session
        self._first_parts: dict[str, NodeRow] = {}

    def compacted(self, node: NodeRow) -> str | None:
        """The node's text as the caller may see it, in TOON. None if it is no table, or would not gain."""
        if self._as_written or node.type != "table" or derived_format(node.path):
            return None
        screen = self._session.screen
        tokens = self._session.workspace.tokens
        first = self._first_part(node)
        if first.id != node.id and (first.role or node.role):
            return None  # A revision may have made either something else.
        text = screen.node(node).shown_content
        toon = compact_table(text, "" if first.id == node.id else screen.text(first.content))
        tokens.load()
        # Padding is cheap in tokens and quotes are not, so fewer bytes can be more tokens.
        return toon if toon and tokens.count(toon) < tokens.count(text) else None

    def restored(self, node: NodeRow, payload: str) -> str:
        """New text for a node. TOON that is to replace a Markdown table becomes a table again."""
        if node.type != "table" or derived_format(node.path) or not re.match(r"\[\d+\]\{", payload):
            return payload
        if payload == self.compacted(node):
            return self._session.screen.node(node).shown_content
        table = markdown_table(payload, with_head=self._first_part(node).id == node.id)
        if not table:
            raise UsageError("the payload starts like a TOON table but is not one; check its row count and its cells")
        return _with_rows_as_shown(table, self._session.screen.node(node).shown_content)

    def _first_part(self, node: NodeRow) -> NodeRow:
        """The node with the header, as a long table is cut into several."""
        if node.id not in self._first_parts:
            above = None
            for current in self._session.store.nodes.in_file(node.path):
                if above and above.type == current.type == "table" and above.end_line + 1 == current.line:
                    self._first_parts[current.id] = self._first_parts[above.id]
                else:
                    self._first_parts[current.id] = current
                above = current
        return self._first_parts.get(node.id, node)


def _with_rows_as_shown(table: str, shown: str) -> str:
    """TOON loses padding, and a row gets its secret back only if it returns exactly as it was shown."""

    def cells(row: str) -> tuple[str, ...]:
        return tuple(cell.strip() for cell in CELL_BORDER.split(row.strip().strip("|")))

    redacted: dict[tuple[str, ...], list[str]] = {}
    for row in filter(MARKER.search, shown.split("\n")):
        redacted.setdefault(cells(row), []).append(row)
    rows = []
    for row in table.split("\n"):
        same = redacted.get(cells(row))
        rows.append(same.pop(0) if same else row)
    return "\n".join(rows)
