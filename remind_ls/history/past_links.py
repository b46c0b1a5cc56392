"""Where links led at some moment."""

from collections.abc import Sequence
from functools import cached_property

from remind_ls.history.past import Committed, Past
from remind_ls.store.nodes.files import Name
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.outline import Outline
from remind_ls.syntax.markdown.parser import parse
from remind_ls.syntax.names import name_key
from remind_ls.workspace.compile.names import names_of
from remind_ls.workspace.links.resolver import Catalog


class PastCatalog(Catalog):
    """Only the notes that have a name now, or have changed since, are read to see whether they had it then."""

    def __init__(self, past: Past) -> None:
        super().__init__(past.session.store, past.session.workspace.dialects)
        self.past = past
        self._notes: dict[str, Note | None] = {}

    def note(self, path: str) -> Note | None:
        if path not in self._notes:
            text = self.past.text(path) if is_note(path) else None
            flavour = self.past.session.workspace.flavour_of(path)
            self._notes[path] = None if text is None else parse(text.split("\n"), flavour)
        return self._notes[path]

    def named(self, key: str, kinds: Sequence[str]) -> list[tuple[str, str, str]]:
        holders = {path for _, _, path in super().named(key, kinds)}
        paths = holders | {self.past.name_then(path) for path in holders}
        if list(kinds) == ["file"]:
            paths.update(path for path in self._changed if name_key(path) == key)
        elif not isinstance(self.past, Committed):  # In git that would cost a process for each changed note.
            paths.update(filter(is_note, self._changed))
        found = ((name, path) for path in sorted(paths) for name in self.names(path))
        return [(name.kind, name.name, path) for name, path in found if name.key == key and name.kind in kinds]

    def names(self, path: str) -> set[Name]:
        note = self.note(path)
        is_gone = note is None if is_note(path) else self.past.session.screen.hides(path)
        return set() if is_gone else names_of(self.dialects.of(path), path, note)

    def outline(self, path: str) -> Outline:
        return (self.note(path) or Note([], [])).outline

    def locate(self, node_id: str) -> tuple[str, int] | None:
        """A block is found by the text that it has now."""
        node = self.store.nodes.get(node_id)
        path = self.past.name_then(node.path) if node else ""
        note = self.note(path)
        if node is None or note is None:
            return None
        starts = (start for start, block in zip(note.starts, note.blocks, strict=True) if block.hash == node.hash)
        return path, next(starts, note.outline.top.line)

    @cached_property
    def _changed(self) -> list[str]:
        return list(self.past.changed())
