"""Read many notes on every core.

The workers are plain child processes: `multiprocessing` would import the main module of whichever
program embeds us. Each ends when its input closes, so none outlives a parent that is killed.
"""

import gc
import logging
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue

from remind_ls.workspace.reading import Order, Reading, read_note

logger = logging.getLogger(__name__)

_NOTES_PER_WORKER = 200
_CHUNK = 64
_CHUNKS_AHEAD = 10
_MOST_WORKERS = 8  # Beyond this they only wait for the one process that writes.
_START = "import sys; sys.path.append(sys.argv[1]); from remind_ls.workspace.workers import serve; serve()"


def read_notes(orders: Sequence[Order], most_workers: int | None) -> Generator[Reading, None, None]:
    """The readings, in order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = min(most_workers or _MOST_WORKERS, cores, len(orders) // _NOTES_PER_WORKER)
    if count < 2:
        yield from map(read_note, orders)
        return
    # -P keeps a module in the current folder, which may be a cloned repository, from being imported.
    command = [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2])]
    processes = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(count)]
    idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
    for process in processes:
        idle.put(process)

    def ask(chunk: Sequence[Order]) -> list[Reading]:
        worker = idle.get()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump(chunk, worker.stdin)
            worker.stdin.flush()
            readings: list[Reading] = pickle.load(worker.stdout)
            return readings
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            logger.info("A worker ended early (%r); reading its notes here", error)
            return list(map(read_note, chunk))
        finally:
            idle.put(worker)

    threads = ThreadPoolExecutor(count, "reader")
    try:
        ahead: deque[Future[list[Reading]]] = deque()
        for start in range(0, len(orders), _CHUNK):
            ahead.append(threads.submit(ask, orders[start : start + _CHUNK]))
            if len(ahead) > max(count * 2, _CHUNKS_AHEAD):
                yield from ahead.popleft().result()
        while ahead:
            yield from ahead.popleft().result()
    finally:
        threads.shutdown(cancel_futures=True)
        for process in processes:
            process.kill()
            process.communicate()


def serve() -> None:
    gc.set_threshold(100_000)
    if hasattr(os, "nice"):
        os.nice(10)  # The editor's requests come first, and then the process that writes.
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        while True:
            pickle.dump(list(map(read_note, pickle.load(sys.stdin.buffer))), sys.stdout.buffer)
            sys.stdout.buffer.flush()
