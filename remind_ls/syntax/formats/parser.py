"""One entry point for every format besides Markdown."""

from pkgutil import resolve_name

from remind_ls.syntax.file_formats import DERIVED_FORMATS
from remind_ls.syntax.formats.data_blocks import data_document
from remind_ls.syntax.formats.document import Document


def parse_document(format_name: str, lines: list[str]) -> Document:
    """Raises `MalformedError`."""
    file_format = DERIVED_FORMATS[format_name]
    read = resolve_name(f"{__package__}.{file_format.reader}")
    text = "\n".join(lines)
    document: Document = read(text) if file_format.kind == "page" else data_document(read(text))
    return document
