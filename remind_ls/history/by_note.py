"""What has changed since a moment, note by note and in words."""

from collections.abc import Iterator
from typing import Literal, NotRequired, TypedDict

from remind_ls.history.past import Past, Recorded
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.parser import parse
from remind_ls.syntax.memory_notes.boilerplate import without_bookkeeping
from remind_ls.text.word_changes import count_words, word_changes
from remind_ls.verbs.session import Session
from remind_ls.workspace.scan.scanner import is_hidden


class WordEdit(TypedDict):
    line: int
    """Where it is now, counted from 1."""
    before: str
    """The few words that stand before it, as `after` has those that follow."""
    removed: str
    added: str
    after: str


class ChangedNote(TypedDict):
    file: str
    op: Literal["add", "mod", "rem"]
    moved_from: NotRequired[str]
    words_added: int
    words_removed: int
    edits: list[WordEdit]


def changed_notes(session: Session, past: Past) -> Iterator[ChangedNote]:
    """The net change of each note's file, in the order of their paths."""
    now = Recorded(session, session.store.history.head_id())
    paths = sorted(path for path in past.changed() if is_note(path) and not is_hidden(path))
    earlier = {path: past.name_then(path) for path in paths if now.text(path) is not None}
    moved = {old for new, old in earlier.items() if old != new}
    for path in paths:
        name = earlier.get(path, path)
        if path not in earlier and session.workspace.locate(path).exists():
            continue  # It is private or ignored, and not gone.
        old = None if name == path and path in moved else past.text(name)
        new = now.text(path)
        if old == new and (name == path or old is None):
            continue
        edits: list[WordEdit] = [
            {"line": line + 1, "before": before, "removed": removed, "added": added, "after": after}
            for line, before, removed, added, after in word_changes(_lines(old), _lines(new))
        ]
        note: ChangedNote = {
            "file": path,
            "op": "add" if old is None else "rem" if new is None else "mod",
            "words_added": sum(count_words(edit["added"]) for edit in edits),
            "words_removed": sum(count_words(edit["removed"]) for edit in edits),
            "edits": edits,
        }
        if name != path and old is not None:
            note["moved_from"] = name
        yield note


def _lines(text: str | None) -> list[str]:
    """Without the signatures and ids that stand around episodes. Every block stays on its line."""
    lines = text.split("\n") if text else []
    if text and ("^" in text or "<!--" in text):
        note = parse(lines)
        for start, block in zip(note.starts, note.blocks, strict=True):
            own = without_bookkeeping(block.text).split("\n")
            lines[start : start + block.height] = own + [""] * (block.height - len(own))
    return lines
