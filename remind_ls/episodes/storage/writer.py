"""Write to the memory folder. An `EpisodeWriter` collects edits to its notes, and makes them as one snapshot.

A note that the team has is not changed. What would change it is added to a note of this sitting instead.
"""

import os
import re
import secrets
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from itertools import groupby
from typing import Literal

from remind_ls.episodes.results import WriteOutcome
from remind_ls.episodes.storage.reader import episodes_of
from remind_ls.errors import ConflictError, RemindError
from remind_ls.store.episodes.changes import ChangeRow
from remind_ls.store.episodes.episodes import EpisodeRow
from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.syntax.markdown.parser import parse
from remind_ls.syntax.markdown.private_flag import says_private
from remind_ls.syntax.memory_notes.changes import as_entry, changed_fields
from remind_ls.syntax.memory_notes.concepts import write_marks, write_state
from remind_ls.syntax.memory_notes.episodes import ID_LENGTH, EpisodeEntry, read_entry, write_entry
from remind_ls.text.encoding import read_text
from remind_ls.verbs.edits import Edit, Source, apply_edits, source_of
from remind_ls.verbs.memory_folder import create_folder, folder_name, team_of, writer_of
from remind_ls.verbs.session import Session
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.compile.recorder import Recorder, is_agent
from remind_ls.workspace.compile.shared_pins import write_pins
from remind_ls.workspace.drift.changes import with_code_seen
from remind_ls.workspace.memory.conflicted import conflict_in, holds_conflict
from remind_ls.workspace.memory.layout import CHANGES, EPISODES, SET_ASIDE
from remind_ls.workspace.memory.origin import Origin, origin_of
from remind_ls.workspace.memory.sharing import is_private
from remind_ls.workspace.privacy.held_back import HeldBack, warn_of_secret

# Each write compiles its whole note again, so this bounds what `remember` costs.
_LARGEST_NOTE = 10_000
_MARKS_IN_A_COMMENT = 200
_MAY_BE_OPEN = re.compile(r" {0,3}(?:```|~~~|<)")
# Links name a note of episodes without its folder, so no other may share its name.
_PREFIXES = {EPISODES: "", CHANGES: "changed-", SET_ASIDE: "read-"}
_PRIVATE_HEAD = ("---", "private: true", "---", "")
HAS_WRITTEN = "has written episodes"
"""Set in the database by the first write. Until then nothing is consolidated unasked."""


Audience = Literal["team", "clone", "private"]


def new_id() -> str:
    return secrets.token_hex(ID_LENGTH // 2)


def now_of(session: Session) -> datetime:
    return datetime.fromtimestamp(int(session.workspace.clock.now())).astimezone()


class EpisodeWriter:
    """Use it while the workspace is `exclusive`."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.folder = folder_name(session)
        self._sources: dict[str, Source] = {}
        self._data: dict[str, bytes | None] = {}
        self._replaced: dict[str, dict[int, tuple[EpisodeRow | ChangeRow, EpisodeEntry | None]]] = defaultdict(dict)
        self._records: dict[str, tuple[EpisodeEntry, Audience]] = {}
        self._for_team: set[str] = set()
        self.team = team_of(session.workspace)
        self._held_back = HeldBack(session.workspace)
        self._has_appended = False
        self.places: dict[str, str] = {}
        """The note of each episode that was added."""

    def source(self, path: str) -> Source:
        if path not in self._sources:
            self._sources[path] = source_of(self._session, path)
        return self._sources[path]

    def add(self, entries: Iterable[EpisodeEntry], *, private: bool = False, said_here: bool = True) -> None:
        """Those that are `said_here`, rather than imported, are signed with their author, branch and commit."""
        if said_here:
            entries = map(self._signed, entries)
        audience = "private" if private else self._audience
        entries = list(entries)
        staying = {entry.id for entry in entries if audience == "team" and self._held_back.covers(entry)}
        self._add((entry for entry in entries if entry.id not in staying), audience)
        self._add((entry for entry in entries if entry.id in staying), "clone")
        if staying and said_here:
            warn_of_secret(self._session.workspace, " ".join(sorted(staying)))

    def move_to_team(self, rows: Sequence[EpisodeRow]) -> None:
        """Take episodes out of their notes, and put them into one that the team gets."""
        self._add((read_entry(row.written, row.id, row.created) for row in rows), "team")
        for row in rows:
            self._replaced[row.path][row.line] = row, None

    def replace(self, row: EpisodeRow, entry: EpisodeEntry | None) -> None:
        """None erases it from its note, shared or not, with the records of its changes. Call while `reading`."""
        changes = self._session.store.episodes.changes
        if entry and self.reaches_team(row.path):
            self._refuse_new_secret(row, entry)
        if entry is None:
            self._replaced[row.path][row.line] = row, None
            for record in changes.records_of(row.id):
                self._replaced[record.path][record.line] = record, None
        elif self.may_rewrite(row):
            self._replaced[row.path][row.line] = row, entry
        else:
            self._record_change(row.id, entry)

    def may_rewrite(self, row: EpisodeRow) -> bool:
        """Whether an episode is changed where it stands, and not by a record."""
        data = self.source(row.path).data or b""
        return not (row.merged or holds_conflict(data) or (self.team.is_sealed(row.path) and not is_private(data)))

    def give_to_team(self, path: str) -> None:
        self._for_team.add(path)

    def reaches_team(self, path: str) -> bool:
        """Whether the team has a note, or gets it with this write."""
        return (path in self._for_team or self.team.has(path)) and not is_private(self._current(path).data or b"")

    def add_pins(self, turns: dict[str, int]) -> None:
        if turns:
            self._append(CHANGES, self._today, [[write_pins(turns)]], "team")

    def respell(self, path: str, spellings: dict[str, str]) -> None:
        """Replace texts in a note, after all other edits to it."""
        self.edits()
        source = self._current(path)
        text = "".join(source.text().whole_lines())
        for old, new in spellings.items():
            text = text.replace(old, new)
        self._data[path] = source.encode(text)

    def set_aside(self, marks: dict[str, str]) -> None:
        """Record that these episodes are consolidated, though no concept cites them."""
        pairs = list(marks.items())
        why = "has consolidated these episodes, and put them into no concept. "
        comments = [
            [write_state({"read": write_marks(dict(pairs[at : at + _MARKS_IN_A_COMMENT]))}, why)]
            for at in range(0, len(pairs), _MARKS_IN_A_COMMENT)
        ]
        if comments:
            self._append(SET_ASIDE, self._today, comments, self._audience)

    def put(self, path: str, lines: Sequence[str] | None) -> None:
        """Replace a whole note, or delete it for None."""
        source = self.source(path)
        self._data[path] = None if lines is None else source.with_lines(0, _height(source.text().lines), lines)

    def edits(self) -> list[Edit]:
        records, self._records = self._records, {}
        while self._replaced:
            path, replacements = self._replaced.popitem()
            for line in sorted(replacements, reverse=True):
                self._splice(path, *replacements[line])
        for record, audience in records.values():
            self._append(CHANGES, self._today, [write_entry(record)], audience)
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
        for path in self._for_team:
            self.team.give(path)
        recorder = Recorder(workspace, message)
        unsaved = apply_edits(session, edits, recorder)
        if self._has_appended and not session.store.get(HAS_WRITTEN):
            with session.store.writing():
                session.store.set(HAS_WRITTEN, 1)
        return {"snapshot_id": recorder.made, "unsaved": unsaved}

    @property
    def _today(self) -> str:
        return now_of(self._session).date().isoformat()

    @property
    def _audience(self) -> Audience:
        return "team" if self.team.gets_everything else "clone"

    def _add(self, entries: Iterable[EpisodeEntry], audience: Audience) -> None:
        for day, group in groupby(entries, lambda entry: entry.created.date().isoformat()):
            of_day = list(group)
            paths = self._append(EPISODES, day, map(write_entry, of_day), audience)
            self.places.update(zip((entry.id for entry in of_day), paths, strict=True))

    def _refuse_new_secret(self, row: EpisodeRow, entry: EpisodeEntry) -> None:
        secrets_of = self._held_back.secrets_of
        if (found := secrets_of(entry)) and found - secrets_of(row.read()):
            raise RemindError(
                f"the team has episode {row.id}, and this would add a secret to it; nothing was written. "
                "`remember` keeps such a text in this clone"
            )

    def _record_change(self, episode_id: str, entry: EpisodeEntry) -> None:
        table = self._session.store.episodes
        ((old, row),) = episodes_of(table.by_ids([episode_id], ()))
        versions = table.changes.versions(episode_id)
        assert versions
        after = {field: versions.names(field) for field in changed_fields(old, entry)}
        if after:
            record = self._signed(EpisodeEntry(new_id(), "", now_of(self._session)))
            audience: Audience = "team" if self.team.has(row.path) else "clone"
            is_hidden = is_private(self.source(row.path).data or b"")
            self._records[episode_id] = as_entry(record, entry, after), "private" if is_hidden else audience

    @cached_property
    def _origin(self) -> Origin:
        return origin_of(self._session.workspace.root.path)

    def _signed(self, entry: EpisodeEntry) -> EpisodeEntry:
        person, branch, commit = self._origin
        caller = self._session.workspace.author
        author = " for ".join(filter(None, [caller if is_agent(caller) else "", person]))
        return with_code_seen(self._session.workspace, replace(entry, author=author, branch=branch, commit=commit))

    def _is_compiled(self, source: Source) -> bool:
        file = self._session.store.files.get(source.path)
        known = file.hash if file and file.present else None
        return known == (None if source.data is None else content_hash(source.data))

    def _current(self, path: str) -> Source:
        source = self.source(path)
        return source._replace(data=self._data.get(path, source.data))

    def _splice(self, path: str, row: EpisodeRow | ChangeRow, entry: EpisodeEntry | None) -> None:
        source = self._current(path)
        old = read_text(source.data or b"").lines
        wanted = row.written.split("\n")
        first, last = row.line, row.line + len(wanted)
        if holds_conflict(source.data):
            raise conflict_in(path)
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

    def _append(self, subfolder: str, day: str, blocks: Iterable[list[str]], audience: Audience) -> list[str]:
        """Add blocks to this writer's notes of a day, and return the path of each."""
        workspace = self._session.workspace
        self._has_appended = True
        stem = f"{self.folder}/{subfolder}/{_PREFIXES[subfolder]}{day}-{writer_of(workspace)}"
        heading = [] if subfolder == SET_ASIDE else [f"# {day}", ""]
        if audience == "team":
            stem += f"-{self.team.sitting}"
        elif audience == "private":
            stem += "-private"
            heading[:0] = _PRIVATE_HEAD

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
        if audience == "team":
            self._for_team.update(paths)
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
        if holds_conflict(source.data) or (self.team.is_sealed(path) and not is_private(source.data)):
            return False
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
