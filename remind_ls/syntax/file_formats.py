"""The formats of file that are compiled to nodes. A new format is one row here, and the reader that the row names."""

from typing import Literal, NamedTuple


class FileFormat(NamedTuple):
    name: str
    """As the setting `formats.enabled` spells it."""
    kind: Literal["note", "page", "data"]
    """A note's nodes hold its own lines, and can be edited. The others' nodes hold text derived from the file.

    A page has headings and links, as a note does. Data has only keys and values.
    """
    suffixes: tuple[str, ...]
    """The usual one first."""
    reader: str = ""
    """The function in `syntax/formats/` that turns a page's text into a `Document`, or data into `Value`s.

    It is given by name, so that a reader is imported only when a file needs it.
    """


MARKDOWN = FileFormat("markdown", "note", (".md", ".markdown", ".mdx"))
HTML = FileFormat("html", "page", (".html", ".htm"), "html_blocks:html_document")
JSON = FileFormat("json", "data", (".json",), "json_values:read_json")
FORMATS = (
    MARKDOWN,
    HTML,
    JSON,
    FileFormat("jsonl", "data", (".jsonl", ".ndjson"), "json_values:read_json_lines"),
    FileFormat("yaml", "data", (".yaml", ".yml"), "yaml_values:read_yaml"),
    FileFormat("toon", "data", (".toon",), "toon_values:read_toon"),
)

DERIVED_FORMATS = {file_format.name: file_format for file_format in FORMATS if file_format.kind != "note"}
NOTE_SUFFIXES = tuple(suffix for row in FORMATS if row.kind == "note" for suffix in row.suffixes)
NOTE_SUFFIX = MARKDOWN.suffixes[0]
"""What a new note's name ends in."""
BUILT_SUFFIX = HTML.suffixes[0]
"""What the page that a generator builds from a note ends in."""
_DERIVED_BY_SUFFIX = {suffix: row for row in DERIVED_FORMATS.values() for suffix in row.suffixes}


def is_note(path: str) -> bool:
    return path.lower().endswith(NOTE_SUFFIXES)


def derived_format(path: str) -> FileFormat | None:
    """The format of a page or a data file. None for a note, and for a file that is not compiled."""
    return _DERIVED_BY_SUFFIX.get(path[path.rfind(".") :].lower())


def is_page(path: str) -> bool:
    file_format = derived_format(path)
    return file_format is not None and file_format.kind == "page"


def is_data(path: str) -> bool:
    file_format = derived_format(path)
    return file_format is not None and file_format.kind == "data"


def without_suffix(path: str) -> str:
    """A note's path without its suffix. Any other path is returned whole."""
    return path[: path.rindex(".")] if is_note(path) else path
