"""What one conversation has been given since it began or was compacted.

Each thing given is an empty file with a hash for its name. Making one is atomic, so hooks that run side by side need
no lock, and never give one thing twice.
"""

import os
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

from xxhash import xxh64_hexdigest

from remind_ls.limits import MEGABYTE
from remind_ls.personal.hooks import HookEvent
from remind_ls.workspace.locations import unasked_folder

_KEPT_SECONDS = 30 * 86400
_MOST_READ = 20 * MEGABYTE
# In JSON the quotes of a text are escaped, so only a record of Claude Code's or Codex's own can hold these.
_COMPACTION = rb'"subtype": ?"compact_boundary"|"type": ?"compacted"'
_GEMINIS_COMPACTION = rb"</state_snapshot>"
_BYTES_THAT_TELL = 400


def name_for(*parts: object) -> str:
    return xxh64_hexdigest(ascii(parts).encode())


class Conversation:
    """Without an id, or a data folder that can be written, nothing is kept beyond this event."""

    def __init__(self, home: Path, event: HookEvent) -> None:
        self.id = event.conversation
        self._event = event
        self._folder = unasked_folder(home) / "conversations" / name_for(event.conversation, event.subagent)
        self._given = self._folder / "given"
        self._given_now: set[str] = set()

    def has(self, *thing: object) -> bool:
        name = name_for(*thing)
        return name in self._given_now or os.path.exists(self._given / name)

    def take(self, *thing: object) -> bool:
        """Note that something is given. False if it has been already."""
        if self.has(*thing):
            return False
        self._given_now.add(name_for(*thing))
        if self._event.conversation:
            with suppress(OSError):
                make_folder(self._given)
                try:
                    (self._given / name_for(*thing)).touch(0o600, exist_ok=False)
                except FileExistsError:
                    return False
        return True

    def forget(self) -> None:
        shutil.rmtree(self._given, ignore_errors=True)

    def changes(self, name: str, value: str) -> bool:
        """Keep a value, and say whether it is another than the one before."""
        if not self._event.conversation:
            return True
        with suppress(OSError):
            if (self._folder / name).read_bytes() == value.encode():
                return False
        with suppress(OSError):
            make_folder(self._folder)
            (self._folder / name).write_bytes(value.encode())
        return True

    def was_compacted(self) -> bool:
        """Whether its transcript has gained a summary, for an agent whose hooks do not say so."""
        event, start = self._event, 0
        if event.subagent or not event.conversation or not os.path.isfile(event.transcript):
            return False
        with suppress(OSError, ValueError):
            start = int((self._folder / "read").read_bytes())
        try:
            with open(event.transcript, "rb") as transcript:
                size = transcript.seek(0, os.SEEK_END)
                transcript.seek(max(start if 0 <= start <= size else 0, size - _MOST_READ))
                added = transcript.read(_MOST_READ)
                self.changes("read", str(transcript.tell()))
        except OSError:
            return False
        ends = [mark.end() for mark in re.finditer(_GEMINIS_COMPACTION if event.is_geminis else _COMPACTION, added)]
        # Gemini CLI writes a summary again whenever it tidies the turns after it.
        return bool(ends) and self.changes("summary", name_for(added[: ends[-1]][-_BYTES_THAT_TELL:]))


def make_folder(folder: Path) -> None:
    """With those above it, each for its owner alone."""
    if not folder.parent.is_dir():
        make_folder(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)


def sweep(home: Path) -> None:
    """Remove what was kept for conversations and workspaces that have long been idle."""
    for kept in unasked_folder(home).glob("*/*"):
        with suppress(OSError):
            if time.time() - kept.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(kept) if kept.is_dir() else kept.unlink()
