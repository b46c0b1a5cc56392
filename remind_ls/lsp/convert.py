"""The core's values as the protocol's, in the position encoding that the editor chose."""

import re
from collections.abc import Sequence

from lsprotocol import types as lsp

from remind_ls.notes.changes import differences
from remind_ls.text.lines import Text, printable
from remind_ls.text.positions import Encoding, Point, Span
from remind_ls.verbs.results import Range

SEVERITIES = {
    "error": lsp.DiagnosticSeverity.Error,
    "warning": lsp.DiagnosticSeverity.Warning,
    "information": lsp.DiagnosticSeverity.Information,
    "hint": lsp.DiagnosticSeverity.Hint,
}


def to_point(text: Text, position: lsp.Position, encoding: Encoding) -> Point:
    return text.point(position.line, position.character, encoding)


def to_range(span: Span, encoding: Encoding) -> lsp.Range:
    start, end = span
    return lsp.Range(lsp.Position(start.line, start.units(encoding)), lsp.Position(end.line, end.units(encoding)))


def to_json_range(span: Span, encoding: Encoding) -> Range:
    """For long lists, where making and then serialising the protocol's classes would take most of the time."""
    start, end = span
    return {
        "start": {"line": start.line, "character": start.units(encoding)},
        "end": {"line": end.line, "character": end.units(encoding)},
    }


def to_lines(span: lsp.Range) -> range:
    return range(span.start.line, span.end.line + 1)


def to_text_edits(old: Text, new: Text, encoding: Encoding) -> list[lsp.TextEdit]:
    """Edits to the lines that differ and no others, so that cursors and marks stay where they are."""
    return [
        lsp.TextEdit(to_range(span, encoding), text.replace("\n", old.newline)) for span, text in differences(old, new)
    ]


def to_workspace_edit(
    changes: Sequence[tuple[str, int | None, list[lsp.TextEdit]]], *, versioned: bool
) -> lsp.WorkspaceEdit:
    """With versions, an editor refuses the edit if the person has typed since it was made."""
    if not versioned:
        return lsp.WorkspaceEdit(changes={uri: edits for uri, _, edits in changes})
    return lsp.WorkspaceEdit(
        document_changes=[
            lsp.TextDocumentEdit(lsp.OptionalVersionedTextDocumentIdentifier(uri, version), edits)
            for uri, version, edits in changes
        ]
    )


def code_block(text: str, language: str = "markdown") -> str:
    """A note's text in a hover, where it must not be able to load an image or pose as our own words."""
    fence = "`" * max(_longest_run_of_backticks(text) + 1, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def code_span(text: str) -> str:
    fence = "`" * (_longest_run_of_backticks(text) + 1)
    space = " " if "`" in text else ""
    return f"{fence}{space}{' '.join(text.splitlines())}{space}{fence}"


def notice(text: str) -> str:
    """For a popup, which may quote a note or a file's name. There VS Code makes `[x](command:y)` a link that runs."""
    return printable(text).replace("](", "] (")


def _longest_run_of_backticks(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
