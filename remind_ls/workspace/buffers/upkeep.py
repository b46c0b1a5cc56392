"""Tell the saves that a rename in the editor causes from a person's own edits, for the sake of cold."""

from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.text.encoding import read_text
from remind_ls.text.lines import Text


class Upkeep:
    """An editor saves a rename's edits as it saves any other, so they are known by the text that they leave."""

    def __init__(self) -> None:
        self._texts: dict[str, set[int]] = {}

    def expect(self, path: str, before: Text, after: Text) -> None:
        """`before` is what an undo leaves."""
        self._texts.setdefault(path, set()).update(map(_hash, (before, after)))

    def made(self, path: str, data: bytes) -> bool:
        return path in self._texts and _hash(read_text(data)) in self._texts[path]


def _hash(text: Text) -> int:
    """Editors convert line ends, and add a last one, unasked."""
    return content_hash("\n".join(text.lines).rstrip("\n").encode(errors="replace"))
