"""Write to a person: colour on a terminal, progress on long work, and no escape code from a note."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from remind_ls.text.lines import printable
from remind_ls.workspace.listener import Level, Listener

if TYPE_CHECKING:
    from rich.progress import Progress

    from remind_ls.workspace.memory.mount import Mount

_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "blue": 34, "magenta": 35, "cyan": 36}
_FEWEST_NOTES_SHOWN = 100


def safe(text: object) -> str:
    return printable(str(text))


class Pen:
    def __init__(self, stream: TextIO, mount: "Mount | None" = None) -> None:
        wanted = stream.isatty() and os.environ.get("TERM") != "dumb"
        self._colour = not os.environ.get("NO_COLOR") and (wanted or bool(os.environ.get("FORCE_COLOR")))
        self._is_watched = stream.isatty()
        self._mount = mount
        self.thresholds = (0.1, 0.5)

    def __call__(self, text: object, style: str = "") -> str:
        return f"\x1b[{_CODES[style]}m{safe(text)}\x1b[0m" if self._colour and style else safe(text)

    def match(self, text: str) -> str:
        """A word that a search found. Text for a pipe stays as the note has it, so that grep finds a phrase."""
        if self._colour:
            return f"\x1b[{_CODES['bold']};{_CODES['red']}m{safe(text)}\x1b[0m"
        return f"«{safe(text)}»" if self._is_watched else safe(text)

    def path(self, file: str) -> str:
        """A note's path from the current folder, if that is near, so that a terminal can open it."""
        mount, here = self._mount, Path.cwd()
        if mount is None:
            return file
        root = mount.root.path
        location = mount.locate(file)
        if not location.is_relative_to(root):  # The repository's memory, seen from a linked worktree.
            return str(location)
        if here.is_relative_to(root) or root.is_relative_to(here):
            return os.path.relpath(location, here)
        return str(location) if mount.covers(file) else file

    def place(self, file: str, line: int | None = None) -> str:
        return self(self.path(file).replace("\n", "\\n") + (f":{line}" if line else ""), "magenta")

    def temperature(self, temperature: float) -> str:
        cold, hot = self.thresholds
        return self(f"{temperature:.2f}", "red" if temperature >= hot else "blue" if temperature < cold else "yellow")


class TerminalListener(Listener):
    def __init__(self) -> None:
        self._bar: Progress | None = None
        self.said: set[str] = set()

    def message(self, level: Level, text: str) -> None:
        if text not in self.said:
            self.said.add(text)
            name, colour = {
                "error": ("error", "red"),
                "warning": ("warning", "yellow"),
                "log": ("note", "dim"),
            }[level]
            print(f"{Pen(sys.stderr)(name + ':', colour)} {safe(text)}", file=sys.stderr)

    def progress(self, done: int, total: int) -> None:
        self._advance("Compiling", done, total)

    def embedding(self, done: int, total: int) -> None:
        self._advance("Embedding", done, total)

    def _advance(self, work: str, done: int, total: int) -> None:
        if not done and not self._bar and total >= _FEWEST_NOTES_SHOWN and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import MofNCompleteColumn, Progress

            columns = (*Progress.get_default_columns(), MofNCompleteColumn())
            self._bar = Progress(*columns, console=Console(stderr=True), transient=True)
            self._bar.add_task(work, total=total)
            self._bar.start()
        if self._bar:
            self._bar.update(self._bar.task_ids[0], completed=done)
            if done == total:
                self._bar.stop()
                self._bar = None
