"""Verbs about whole notes: move them, and see what leads to one."""

import os
import posixpath
from typing import NotRequired, TypedDict

from remind_ls.errors import ConflictError, NotFoundError, RemindError, UsageError
from remind_ls.notebook.private_moves import changes_what_is_seen, keep_excluded
from remind_ls.notes.queries.backlinks import find_backlinks
from remind_ls.notes.queries.mentions import unlinked_mentions
from remind_ls.notes.queries.subjects import Location
from remind_ls.notes.refactor.merge import plan_merge
from remind_ls.notes.refactor.move import plan_checked_move
from remind_ls.syntax.file_formats import derived_format, is_note
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.verbs.declaration import Effect, editor_view, verb
from remind_ls.verbs.items import did_you_mean, find_file
from remind_ls.verbs.planned_edits import carry_out
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.files.batch import CHANGED_ON_DISK

_LEAD_CHARACTERS = 20
_LONGEST_LINE = 160
_MOST_ATTEMPTS = 3


class MoveResult(TypedDict):
    snapshot_id: int
    source: str
    destination: str
    links: dict[str, int]
    """For each note whose links were mended, how many edits that took."""
    unchecked: list[str]
    """The files with links that may now be broken, and could not be mended."""
    kept_private: list[str]
    """The patterns that were added to `agents.exclude`, so that what moved stays hidden."""
    unsaved: list[str]
    """The notes that were changed only in an editor's buffer."""
    dry_run: bool
    merged: NotRequired[bool]
    note: NotRequired[str]
    """For an agent: that files which it cannot see were left with broken links."""


@verb(group="notes", effect=Effect.WRITES_FILES)
def mv(session: Session, source: str, destination: str, *, dry_run: bool = False, merge: bool = False) -> MoveResult:
    """Move or rename a note, an attachment or a folder, and mend the links to it and in it.

    merge: the destination is a note that exists; add the source's text and properties to it, and remove the source
    """
    session.require_edit_notes("moving a note")
    workspace, screen = session.workspace, session.screen
    if not source or not destination:
        raise UsageError(f"{'destination' if source else 'source'} is empty")
    if merge:
        return _merge(session, source, destination, dry_run=dry_run)
    old = find_file(session, source, folders=True, exact=True)
    new = _new_path(session, old, destination, is_by_name=old != session.path_of(source))
    kept_private: list[str] = []
    with workspace.exclusive():
        for attempts_left in reversed(range(_MOST_ATTEMPTS)):
            catch_up(workspace)
            # Settings, ignore files and ignored files are not in the workspace, and so not an agent's to move.
            if screen.guarded and all(map(screen.hides, session.store.files.under(old))):
                raise NotFoundError(f"{source} is not in the workspace", code="no-file")
            if screen.guarded and changes_what_is_seen(session, old, new):
                raise RemindError(f"agents cannot move {source} to {destination}; ask the user to")
            view = View(workspace)
            changes = plan_checked_move(view, old, new)
            if changes.moves and not dry_run:
                kept_private += keep_excluded(workspace, changes.moves)
            try:
                unsaved = [] if dry_run or not changes.moves else carry_out(session, view, changes, f"mv {old} {new}")
                break
            except ConflictError as error:
                # Somebody saved a note meanwhile. The move was taken back, and is planned again on their text.
                if error.code != CHANGED_ON_DISK or not attempts_left:
                    raise
    result: MoveResult = {
        "snapshot_id": session.store.history.head_id(),
        "source": old,
        "destination": new,
        "links": {path: len(edits) for path, edits in changes.edits.items() if not screen.hides(path)},
        "unchecked": changes.unchecked,
        "kept_private": kept_private,
        "unsaved": unsaved,
        "dry_run": dry_run,
    }
    if screen.guarded:  # An ignored note's name is not for agents either.
        indexed = session.store.files.present()
        visible = [path for path in changes.unchecked if not screen.hides(path)]
        result["unchecked"] = [path for path in visible if path in indexed]
        if result["unchecked"] != visible:
            result["note"] = "files that are not indexed link to it, and were not mended; tell the user"
    return result


def _merge(session: Session, source: str, destination: str, *, dry_run: bool) -> MoveResult:
    if session.screen.guarded:  # Text that stands apart from what it stood by may no longer be known for a secret.
        raise RemindError("agents cannot merge notes; ask the user to")
    gone, kept = (find_file(session, name, exact=True) for name in (source, destination))
    for name, path in ((source, gone), (destination, kept)):
        if path not in session.store.files.under(path):
            raise NotFoundError(f"{name} is not in the workspace", code="no-file")
    view = View(session.workspace)
    changes = plan_merge(view, gone, kept)
    unsaved = [] if dry_run else carry_out(session, view, changes, f"merge {gone} into {kept}")
    if not dry_run:
        session.mark_read(node.id for node in session.store.nodes.in_file(kept)[:1])
    return {
        "snapshot_id": session.store.history.head_id(),
        "source": gone,
        "destination": kept,
        "links": {path: len(edits) for path, edits in sorted(changes.edits.items()) if path != kept},
        "unchecked": changes.unchecked,
        "kept_private": [],
        "unsaved": unsaved,
        "dry_run": dry_run,
        "merged": True,
    }


def _new_path(session: Session, old: str, destination: str, *, is_by_name: bool) -> str:
    """The destination may be a folder to move into, and may lack the note's suffix."""
    locate = session.workspace.locate
    new = session.path_of(destination)
    if is_by_name and new == destination and "/" not in new and not locate(new).is_dir():
        new = posixpath.join(posixpath.dirname(old), new)  # From one name to another, a note stays in its folder.
    only_case_differs = old.lower() == new.lower()
    if destination.endswith(("/", os.sep)) or (locate(new).is_dir() and not only_case_differs):
        return posixpath.normpath(posixpath.join(new, posixpath.basename(old)))
    if is_note(old) and not is_note(new) and locate(old).is_file():
        return new + posixpath.splitext(old)[1]
    return new


class MentionLine(TypedDict):
    file: str
    line: int
    """Counted from 1, as is `column`."""
    column: int
    text: str
    """The line, from a few words before the place."""


class BacklinksResult(TypedDict):
    links: list[MentionLine]
    mentions: list[MentionLine]
    """The places that name the note without a link."""


@verb(group="find", effect=Effect.READS)
@editor_view()
def backlinks(session: Session, file: str) -> BacklinksResult:
    """The links to a file, and the places that mention it without a link."""
    view = View(session.workspace)
    path = find_file(session, file)
    stored = view.store.files.get(path)
    if path not in view.drafts and not (stored and stored.present):
        raise NotFoundError(f"{file} is not in the workspace{did_you_mean(session, file)}", code="no-file")
    return {
        "links": [mention_line(view, Location(link.path, link.span)) for link in find_backlinks(view, path)],
        "mentions": [mention_line(view, mention) for mention in unlinked_mentions(view, path)],
    }


def mention_line(view: View, location: Location) -> MentionLine:
    start = location.span.start
    line = _line_of(view, location.path, start.line)
    text = shorten(_from_just_before(line, start.column), _LONGEST_LINE)
    return {"file": location.path, "line": start.line + 1, "column": start.column + 1, "text": text}


def _line_of(view: View, path: str, number: int) -> str:
    """A note's line comes from its node, which spares reading the file. The nodes of other formats lack the source."""
    source = view.text(path) if derived_format(path) else None
    if source:
        return source.lines[number] if number < len(source.lines) else ""
    index = view.index_at(path, number)
    if index is None:
        return ""
    node = view.nodes(path)[index]
    lines = node.content.split("\n")
    offset = number - node.line
    return lines[offset] if offset < len(lines) else ""


def _from_just_before(line: str, column: int) -> str:
    """A few whole words lead up to the place, so that it still shows in a narrow list."""
    first = column - _LEAD_CHARACTERS
    if first <= 0:
        return line
    space = line.find(" ", first - 1, column)
    return "…" + line[space + 1 if space >= 0 else first :]
