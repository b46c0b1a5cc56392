"""Rename a property in every note. Nothing but its name is touched."""

import re
from collections.abc import Iterator
from contextlib import suppress

from remind_ls.errors import ConflictError, NotFoundError, RemindError, UsageError
from remind_ls.limits import SETTINGS_FILE_LIMIT, read_limited
from remind_ls.notes.changes import Changes, Replacement, applied, reparsed, source
from remind_ls.notes.refactor.relink import plan_changes
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.markdown.marks import Piece
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.private_flag import says_private
from remind_ls.syntax.names import fold
from remind_ls.syntax.properties.spelling import name_pieces, respelled_name
from remind_ls.text.display import some_of
from remind_ls.text.encoding import read_text
from remind_ls.text.positions import Point
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.names import names_of

_TYPES_FILE = ".obsidian/types.json"
_NOT_IN_A_NAME = re.compile(r'["\\\x00-\x1f\x7f-\x9f\u2028\u2029]')


def property_at(note: Note, point: Point) -> Piece | None:
    """The name under the cursor. It is in the note's first block."""
    at = note.offset_at(point)
    if at is None or not note.blocks[at[0]].front_matter:
        return None
    return next((name for name in name_pieces(note.blocks[0].text) if name.start <= at[1] <= name.end), None)


def plan_property_rename(view: View, old: str, new: str) -> Changes:
    """The old name is found in any case. The notes of episodes and concepts keep theirs, by which they are read."""
    key, new = fold(old.strip()), new.strip()
    if not new or _NOT_IN_A_NAME.search(new):
        raise UsageError(f'{shorten(new)!r} cannot be the name of a property: that is one line, without " or \\')
    having, unmended = [], []
    for path in _candidates(view, key):
        note, _ = source(view, path)
        if _names(note, key):
            having.append(path)
        elif any(row.key == key for row in note.property_rows):  # It is written in a way that is not followed.
            unmended.append(path)
    if not having and not unmended:
        raise NotFoundError(f"no note has the property {shorten(old)}")
    taken = [path for path in having if fold(new) != key and _names(source(view, path)[0], fold(new))]
    if taken:
        raise ConflictError(f"both {old} and {new} are in {some_of(taken)}; remove one of them there first")
    changes = Changes(
        unchecked=[*unmended, *_naming_elsewhere(view, old.strip())], unchecked_what="Uses of this property"
    )
    renames_notes = False
    for path in having:
        note, text = source(view, path)
        block = note.blocks[0].text
        respelled = (respelled_name(block, name, new) for name in _names(note, key) if name.text != new)
        edits = [Replacement(note.span_of(0, piece), written) for piece, written in respelled]
        after = reparsed(view, path, applied(text, edits))
        _require_only_the_name_changed(path, note, after)
        dialect = view.dialects.of(path)
        renames_notes = renames_notes or names_of(dialect, path, note) != names_of(dialect, path, after)
        changes.add(path, edits)
    # A link may have found its note by the alias, the title or the address that this property gave it.
    return plan_changes(view, changes, {}) if renames_notes else changes


def _candidates(view: View, key: str) -> list[str]:
    store = view.store
    stored = (
        path for file_id, path in store.properties.files_with(key) if not store.places.any_holds_memories([file_id])
    )
    drafts = (path for path in view.changed_drafts if is_note(path) and not view.workspace.mount.covers(path))
    # A symlink's note is changed under its real name.
    return sorted({view.workspace.scan.aliases.get(path, path) for path in (*stored, *drafts)})


def _names(note: Note, key: str) -> list[Piece]:
    has_front_matter = note.blocks and note.blocks[0].front_matter
    return [name for name in name_pieces(note.blocks[0].text) if fold(name.text) == key] if has_front_matter else []


def _require_only_the_name_changed(path: str, before: Note, after: Note) -> None:
    if says_private(before.blocks[0].text) and not says_private(after.blocks[0].text):
        raise ConflictError(f"this property hides {path} from agents, and would not under another name")
    if [row.value for row in before.property_rows] != [row.value for row in after.property_rows]:
        raise ConflictError(f"the front matter of {path} would not read the same under that name")


def _naming_elsewhere(view: View, name: str) -> Iterator[str]:
    """The notes that cannot be read, and the bases and settings that name a property."""
    store = view.store
    yield from (path for path, _ in store.files.problems() if is_note(path))
    as_word = re.compile(rf"(?<![\w-]){re.escape(name)}(?![\w-])", re.IGNORECASE)
    yield from dict.fromkeys(path for path, block in store.note_lists.base_blocks() if as_word.search(block))
    for path in (*(path for path in store.files.present() if path.lower().endswith(".base")), _TYPES_FILE):
        with suppress(OSError, RemindError):
            if as_word.search(str(read_text(read_limited(view.workspace.locate(path), SETTINGS_FILE_LIMIT)))):
                yield path
