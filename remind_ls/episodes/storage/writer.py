"""Write to the memory folder. An `EpisodeWriter` collects edits to its notes, and makes them as one snapshot."""

import os
import platform
import re
import secrets
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import groupby

from xxhash import xxh32_hexdigest

from remind_ls.episodes.results import WriteOutcome
from remind_ls.errors import ConflictError, RemindError
from remind_ls.store.episodes.episodes import EpisodeRow
from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.syntax.markdown.parser import parse
from remind_ls.syntax.markdown.private_flag import says_private
from remind_ls.syntax.memory_notes.concepts import write_marks, write_state
from remind_ls.syntax.memory_notes.episodes import ID_LENGTH, EpisodeEntry, write_entry
from remind_ls.text.encoding import read_text
from remind_ls.verbs.edits import Edit, Source, apply_edits, source_of
from remind_ls.verbs.memory_folder import create_folder, folder_name
from remind_ls.verbs.session import Session
from remind_ls.workspace import git
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.episode_index import EPISODES, SET_ASIDE
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.workspace import Workspace

# Each write compiles its whole note again, so this bounds what `remember` costs.
_LARGEST_NOTE = 10_000
_MARKS_IN_A_COMMENT = 200
_MAY_BE_OPEN = re.compile(r" {0,3}(?:```|~~~|<)")
HAS_WRITTEN = "has written episodes"
"""Set in the database by the first write. Until then nothing is consolidated unasked."""


def new_id() -> str:
    return secrets.token_hex(ID_LENGTH // 2)


def now_of(session: Session) -> datetime:
    return datetime.fromtimestamp(int(session.workspace.clock.now())).astimezone()


def writer_of(workspace: Workspace) -> str:
    """Differs between machines, clones and git branches, so that no two of them add to the same note."""
    token = workspace.store.get("episode writer")
    return xxh32_hexdigest(os.fsencode(f"{token} {platform.node()} {git.branch(workspace.root.path)}"))


class EpisodeWriter:
    """Use it while the workspace is `exclusive`."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.folder = folder_name(session)
        self._sources: dict[str, Source] = {}
        self._data: dict[str, bytes | None] = {}
        self._replaced: dict[str, dict[int, tuple[EpisodeRow, EpisodeEntry | None]]] = defaultdict(dict)
        self._has_appended = False
        self.places: dict[str, str] = {}
        """The note of each episode that was added."""

    def source(self, path: str) -> Source:
        if path not in self._sources:
            self._sources[path] = source_of(self._session, path)
        return self._sources[path]

    def add(self, entries: Iterable[EpisodeEntry], *, private: bool = False) -> None:
        head, suffix = (["---", "private: true", "---", ""], "-private") if private else ([], "")
        for day, group in groupby(entries, lambda entry: entry.created.date().isoformat()):
            of_day = list(group)
            paths = self._append(EPISODES, day, map(write_entry, of_day), [*head, f"# {day}", ""], suffix)
            self.places.update(zip((entry.id for entry in of_day), paths, strict=True))

    def replace(self, row: EpisodeRow, entry: EpisodeEntry | None) -> None:
        self._replaced[row.path][row.line] = row, entry

    def set_aside(self, marks: dict[str, str]) -> None:
        """Record that these episodes are consolidated, though no concept cites them."""
        pairs = list(marks.items())
        why = "has consolidated these episodes, and put them into no concept. "
        comments = [
            [write_state({"read": write_marks(dict(pairs[at : at + _MARKS_IN_A_COMMENT]))}, why)]
            for at in range(0, len(pairs), _MARKS_IN_A_COMMENT)
        ]
        if comments:
            self._append(SET_ASIDE, now_of(self._session).date().isoformat(), comments, [])

    def put(self, path: str, lines: Sequence[str] | None) -> None:
        """Replace a whole note, or delete it for None."""
        source = self.source(path)
        self._data[path] = None if lines is None else source.with_lines(0, _height(source.text().lines), lines)

    def edits(self) -> list[Edit]:
        while self._replaced:
            path, replacements = self._replaced.popitem()
            for line in sorted(replacements, reverse=True):
                self._splice(path, *replacements[line])
        added = ((self._sources[path], data) for path, data in self._data.items())
        return [Edit(source, data) for source, data in added if data != source.data]

    def commit(self, message: str) -> WriteOutcome:
        """Make the collected edits, as one snapshot."""
        session, workspace = self._session, self._session.workspace
        edits = self.edits()
        if not edits:
            return {"snapshot_id": None, "unsaved": []}
        new = {edit.source.path.rpartition("/")[0]: edit.source.path for edit in edits if edit.source.data is None}
        if session.screen.guarded and any(map(session.screen.is_excluded, new.values())):
            raise RemindError(f"agents.exclude covers {self.folder}/, so nothing was written; tell the user")
        if new:
            create_folder(session)
        unlisted = next((path for path in new.values() if not workspace.would_list(path)), None)
        if unlisted:
            raise RemindError(f"{unlisted} is excluded by .remindb/ignore, so nothing was written")
        # What somebody else did to these notes is not part of this snapshot.
        behind = [edit.source.path for edit in edits if not self._is_compiled(edit.source)]
        if behind or session.store.get("rules") is None:
            catch_up(workspace, behind)
        recorder = Recorder(workspace, message)
        unsaved = apply_edits(session, edits, recorder)
        if self._has_appended and not session.store.get(HAS_WRITTEN):
            with session.store.writing():
                session.store.set(HAS_WRITTEN, 1)
        return {"snapshot_id": recorder.made, "unsaved": unsaved}

    def _is_compiled(self, source: Source) -> bool:
        file = self._session.store.files.get(source.path)
        known = file.hash if file and file.present else None
        return known == (None if source.data is None else content_hash(source.data))

    def _current(self, path: str) -> Source:
        source = self.source(path)
        return source._replace(data=self._data.get(path, source.data))

    def _splice(self, path: str, row: EpisodeRow, entry: EpisodeEntry | None) -> None:
        source = self._current(path)
        old = read_text(source.data or b"").lines
        wanted = row.source.split("\n")
        first, last = row.line, row.line + len(wanted)
        if old[first:last] != wanted:
            raise ConflictError(f"{path} changed meanwhile; nothing was written, so try again")
        has_text_above = first > 0 and bool(old[first - 1].strip())
        has_text_below = last < len(old) and bool(old[last].strip())
        lines = []
        if entry:  # It needs an empty line on either side.
            lines = write_entry(entry)
            if has_text_above:
                lines.insert(0, "")
            if has_text_below:
                lines.append("")
        elif not has_text_above and not has_text_below and last < len(old) - 1:
            last += 1  # Of the two empty lines around it, one goes with it.
        self._data[path] = source.with_lines(first, last, lines)

    def _append(
        self, subfolder: str, day: str, blocks: Iterable[list[str]], heading: list[str], suffix: str = ""
    ) -> list[str]:
        """Add blocks to this writer's notes of a day, and return the path of each."""
        workspace = self._session.workspace
        self._has_appended = True
        # Links name a note of episodes without its folder, so no other may share its name.
        prefix = "read-" if subfolder == SET_ASIDE else ""
        stem = f"{self.folder}/{subfolder}/{prefix}{day}-{writer_of(workspace)}{suffix}"

        def path_of(part: int) -> str:
            return f"{stem}-{part}{NOTE_SUFFIX}" if part > 1 else stem + NOTE_SUFFIX

        def is_free(part: int) -> bool:
            return path_of(part) not in self._data and not os.path.lexists(workspace.locate(path_of(part)))

        # A busy day has many parts. Find the last by doubling and then halving.
        beyond = next(2**power for power in range(1, 64) if is_free(2**power))
        part = max(bisect_left(range(beyond), True, 1, key=is_free) - 1, 1)
        paths = []
        for block in blocks:
            while not self._add_to(path_of(part), block, heading):
                part += 1
            paths.append(path_of(part))
        return paths

    def _add_to(self, path: str, block: list[str], heading: list[str]) -> bool:
        """Append a block to a note, which starts with `heading` if it is new. False if this note cannot take it."""
        workspace = self._session.workspace
        source = self._current(path)
        # It must be on disk when the call returns, so a note that an editor holds is passed over.
        if source.draft or len(source.data or b"") >= _LARGEST_NOTE or path in workspace.leases.of_others():
            return False
        if source.data is None:
            self._data[path] = "\n".join([*heading, *block, "", ""]).encode()
            return True
        with suppress(RemindError):  # Somebody saved it in an encoding that lacks one of the characters.
            old = source.text().lines
            end = _height(old)
            gap = [""] if end and old[end - 1].strip() else []
            # The last empty line keeps git from joining this with a change to the entry above into a conflict.
            data = source.with_lines(end, end, [*gap, *block, ""])
            # A code fence or a comment that was left open would swallow the block.
            is_sound = not any(map(_MAY_BE_OPEN.match, old)) or end + len(gap) in parse(read_text(data).lines).starts
            # Somebody may have taken the flag off a note of private episodes.
            keeps_privacy = says_private("\n".join(old)) or not says_private("\n".join(heading))
            if is_sound and keeps_privacy and not self._session.screen.hides(path):
                self._data[path] = data
                return True
        return False


def _height(lines: Sequence[str]) -> int:
    """The number of lines, without the empty one after a last line break."""
    return len(lines) if lines[-1] else len(lines) - 1
