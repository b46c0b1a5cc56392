"""The one source of time, so that tests can move it."""

import time


class Clock:
    def now(self) -> float:
        """Unix time in seconds."""
        return time.time()

    def uptime(self) -> float:
        """Seconds from an arbitrary start. Never runs backwards."""
        return time.monotonic()
