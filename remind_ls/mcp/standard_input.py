"""The stdio transport's input. The SDK's own reader would keep a line of any length in memory."""

import io
import os

from remind_ls.limits import MEGABYTE

MESSAGE_LIMIT = 32 * MEGABYTE


class MessageLines(io.TextIOWrapper):
    """One message to a line. A line past the limit ends the input, since its own end may never come."""

    def __init__(self) -> None:
        # As in the SDK, the protocol gets a descriptor of its own, so that no child process can read from it.
        private = os.dup(0)
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), 0)
        super().__init__(os.fdopen(private, "rb", closefd=False), encoding="utf-8", errors="replace")
        self.was_too_long = False
        self._unread: list[str] = []

    def put_back(self, lines: list[str]) -> None:
        self._unread = [*lines, *self._unread]

    def readline(self, size: int = -1, /) -> str:  # type: ignore[override]
        if self._unread:
            return self._unread.pop(0)
        if self.was_too_long:
            return ""
        line = super().readline(MESSAGE_LIMIT + 1)
        if len(line) > MESSAGE_LIMIT:
            self.was_too_long = True
            return ""
        return line
