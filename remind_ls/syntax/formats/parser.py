"""One entry point for every format besides Markdown."""

from remind_ls.syntax.formats.data_blocks import data_document
from remind_ls.syntax.formats.document import Document
from remind_ls.syntax.formats.html_blocks import html_document
from remind_ls.syntax.formats.json_values import read_json, read_json_lines
from remind_ls.syntax.formats.toon_values import read_toon
from remind_ls.syntax.formats.yaml_values import read_yaml

_READERS = {"json": read_json, "jsonl": read_json_lines, "yaml": read_yaml, "toon": read_toon}


def parse_document(kind: str, lines: list[str]) -> Document:
    """`kind` is what `format_of` gives. Raises `MalformedError`."""
    text = "\n".join(lines)
    return html_document(text) if kind == "html" else data_document(_READERS[kind](text))
