"""A workspace's side threads, and the signal that ends all of its long work."""

import threading
from collections.abc import Callable

from remind_ls.errors import RemindError

_THREAD_NAME = "background"


class StoppedError(RemindError):
    """The workspace was closed during long work. What was finished is kept."""


class Background:
    def __init__(self) -> None:
        self.stopping = threading.Event()
        self.is_served = False
        """Whether a server does the workspace's chores, so that a verb need not."""
        self.holds_lock = False
        """Whether a side thread has the workspace's lock, which it may keep for seconds."""
        self._threads: list[threading.Thread] = []

    def run(self, job: Callable[[], object]) -> threading.Thread:
        """Run long work on a thread of its own. `close` waits for it, so it must call `check_running`."""
        thread = threading.Thread(target=job, name=_THREAD_NAME, daemon=True)
        thread.start()
        self._threads = [*(earlier for earlier in self._threads if earlier.is_alive()), thread]
        return thread

    def is_side_thread(self) -> bool:
        return threading.current_thread().name == _THREAD_NAME

    def check_running(self) -> None:
        if self.stopping.is_set():
            raise StoppedError("the workspace is closing")

    def close(self) -> None:
        self.stopping.set()
        for thread in self._threads:
            thread.join()
