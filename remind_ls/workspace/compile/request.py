"""How a file is to be read. It stands apart from the reader, so that a workspace opens without loading that."""

from typing import NamedTuple

from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.workspace.dialects.dialect import Dialect


class ReadRequest(NamedTuple):
    location: str
    path: str
    known_hash: int | None
    max_size: int
    flavour: Flavour | None
    """None for a file of which only the bytes are wanted, for history."""
    prepare_with: str = ""
    """The data folder, if the note is new and its ids and token counts should be worked out too."""
    estimate: bool = False
    rows_in: Dialect | None = None
    """With `prepare_with`: the note's dialect, if its rows are wanted in place of the note."""
    only_links: bool = False
    """Its nodes will not be stored, so only its names, anchors and links need be worked out beforehand."""
