"""Deal with a write that a crash cut short: finish it, or take it back if somebody has begun to do so."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum, auto

from remind_ls.errors import RemindError
from remind_ls.store.history.journal import Journal, PendingWrite
from remind_ls.store.history.moves import Move
from remind_ls.text.diff import common_ends
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.files import batch, safe_write
from remind_ls.workspace.files.attachments import record_moves
from remind_ls.workspace.files.batch import FileChange
from remind_ls.workspace.files.letter_case import is_spelled_so
from remind_ls.workspace.workspace import Workspace

_MOST_NAMED = 20


class _StepState(Enum):
    """What a step's file is like now."""

    AS_BEFORE = auto()
    AS_AFTER = auto()
    HALF_WRITTEN = auto()
    EDITED = auto()


def recover_interrupted_write(workspace: Workspace) -> None:
    """A file that has been edited since the crash is never touched. The user is told what was done."""
    store = workspace.store
    if not store.writes.pending():
        return
    with workspace.exclusive():
        journal = store.writes.journal()
        if not journal.steps:  # Another process has seen to it, or it was a write that has now ended.
            return
        _remove_temporary_files(workspace, journal.steps)
        found = _look(workspace, journal)
        begun = [index for index, state in enumerate(found) if state in (_StepState.AS_AFTER, _StepState.HALF_WRITTEN)]
        # Steps are made in order. So one that was reached, and whose file is as it was, has been put back.
        reached = max([journal.steps_done, *begun])
        was_put_back = _StepState.AS_BEFORE in found[:reached]
        if begun and not was_put_back:
            outcome = "is now finished"
            left = _finish(workspace, journal, found, reached)
        else:
            left = _take_back(workspace, journal, found, reached)
            reason = "its files had been put back" if was_put_back else "none of its changes was found"
            outcome = f"is dropped, since {reason}; run it again if you want it"
        batch.clear_journal(workspace)
    verb = re.split("[ :]", journal.steps[0].message)[0]  # The rest may name a private note, and agents read logs.
    message = f"an interrupted `{verb}` {outcome}"
    if left:
        others = f" and {len(left) - _MOST_NAMED} more" if len(left) > _MOST_NAMED else ""
        message += f". Changed since, and left alone: {', '.join(left[:_MOST_NAMED])}{others}"
    workspace.listener.message("warning", message)


def _finish(workspace: Workspace, journal: Journal, found: Sequence[_StepState], reached: int) -> list[str]:
    """Make the steps that are missing, record all as the verb would have, and return the files that were left."""
    left, written, moves = [], [], []
    for index, (step, state) in enumerate(zip(journal.steps, found, strict=True)):
        if state is _StepState.EDITED:
            if index >= reached:
                left.append(step.path)
        elif step.moved_to:
            try:
                if state is _StepState.AS_BEFORE:
                    batch.move_file(workspace, step.path, step.moved_to)
                moves.append((step.path, step.moved_to))
            except (OSError, RemindError):
                left.append(step.path)
        elif state is _StepState.AS_AFTER or _write_now(workspace, journal, step, state, step.data):
            written.append(step.path)
        else:
            left.append(step.path)
    touched = {*written, *batch.paths_of((), moves)}
    batch.sync_folders(workspace, touched)
    recorder = Recorder(workspace, journal.steps[0].message, journal.steps[0].author)
    catch_up(workspace, touched, recorder)
    record_moves(workspace, moves, recorder)
    return left


def _take_back(workspace: Workspace, journal: Journal, found: Sequence[_StepState], reached: int) -> list[str]:
    """Undo the steps that still stand, and return the files that may still hold part of the change."""
    left, changes, moves = [], [], []
    for index, (step, state) in enumerate(zip(journal.steps, found, strict=True)):
        if step.moved_to:
            if state is _StepState.AS_AFTER:
                moves.append((step.path, step.moved_to))
            elif index < reached and os.path.lexists(workspace.locate(step.moved_to)):
                left.append(step.moved_to)
            continue
        if state is _StepState.AS_BEFORE or (state is _StepState.EDITED and index >= reached):
            continue
        before = _bytes_before(workspace, journal, step)
        if state is _StepState.EDITED or batch.hash_of(before) != step.before_hash:
            left.append(step.path)
        elif state is _StepState.AS_AFTER:
            changes.append(FileChange(step.path, before, step.data))
        elif not _write_now(workspace, journal, step, state, before):
            left.append(step.path)
    return left + batch.undo(workspace, changes, moves)


def _write_now(
    workspace: Workspace, journal: Journal, step: PendingWrite, state: _StepState, data: bytes | None
) -> bool:
    """Give the file of an unfinished step these bytes, if it is still as it was found."""
    with suppress(RemindError):
        present = batch.read_bytes(workspace, step.path)
        if _state_of_file(workspace, journal, step, present) is state:
            return not batch.change_each(workspace, [FileChange(step.path, present, data)])
    return False


def _look(workspace: Workspace, journal: Journal) -> list[_StepState]:
    """The state of each step. The last is looked at first, since a move changes where the earlier ones' files are."""
    found = []
    later_moves: list[Move] = []
    for step in reversed(journal.steps):
        place = _place_now(step.path, later_moves)
        if step.moved_to:
            state = _state_of_move(workspace, place, _place_now(step.moved_to, later_moves))
            if state is _StepState.AS_AFTER:
                later_moves.insert(0, (step.path, step.moved_to))
        else:
            try:
                present = batch.read_bytes(workspace, place) if place else None
                state = _state_of_file(workspace, journal, step, present)
            except RemindError:
                state = _StepState.EDITED
        found.append(state)
    return found[::-1]


def _place_now(path: str, moves: Sequence[Move]) -> str | None:
    """Where these moves have taken what was at a path. None if they have put something else there."""
    for old, new in moves:
        if f"{path}/".startswith(f"{old}/"):
            path = new + path[len(old) :]
        elif f"{path}/".startswith(f"{new}/"):
            return None
    return path


def _state_of_move(workspace: Workspace, old: str | None, new: str | None) -> _StepState:
    if old and is_spelled_so(workspace.locate(old)):
        return _StepState.AS_BEFORE
    return _StepState.AS_AFTER if new and is_spelled_so(workspace.locate(new)) else _StepState.EDITED


def _state_of_file(workspace: Workspace, journal: Journal, step: PendingWrite, present: bytes | None) -> _StepState:
    if present == step.data:
        return _StepState.AS_AFTER
    if batch.hash_of(present) == step.before_hash:
        return _StepState.AS_BEFORE
    is_step_in_hand = step in journal.steps[journal.steps_done : journal.steps_done + 1]
    if is_step_in_hand and present and step.data and (before := _bytes_before(workspace, journal, step)):
        # A file that is written in place starts with the new bytes, and goes on with the old ones.
        written, _ = common_ends(present, step.data)
        if len(present) >= len(before) and present[written:] == before[written:]:
            return _StepState.HALF_WRITTEN
    return _StepState.EDITED


def _bytes_before(workspace: Workspace, journal: Journal, step: PendingWrite) -> bytes | None:
    file = workspace.store.files.get(step.path)
    if file is None or step.before_hash is None:
        return None
    return workspace.store.versions.at(file.id, journal.base_snapshot)


def _remove_temporary_files(workspace: Workspace, steps: Sequence[PendingWrite]) -> None:
    for step in steps:
        if not step.moved_to:
            with suppress(OSError, RemindError):
                safe_write.temporary_for(batch.real_location(workspace, step.path)).unlink(missing_ok=True)
