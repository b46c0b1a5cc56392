"""Read many notes on every core.

The workers are plain child processes: `multiprocessing` would import the main module of whichever
program embeds us. Each ends when its input closes, so none outlives a parent that is killed.
"""

import gc
import os
import sys
from collections import deque
from collections.abc import Generator, Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from remind_ls.workspace.compile.reader import ReadResult, read_note
from remind_ls.workspace.compile.request import ReadRequest

_NOTES_PER_WORKER = 200
_CHUNK = 64
_CHUNKS_AHEAD = 20
_MOST_WORKERS = 8  # Beyond this they only wait for the one process that writes.
_START = "import sys; sys.path.append(sys.argv[1]); from remind_ls.workspace.compile.workers import serve; serve()"


def read_notes(orders: Sequence[ReadRequest], most_workers: int | None) -> Generator[ReadResult, None, None]:
    """The readings, in order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = min(most_workers or _MOST_WORKERS, cores, len(orders) // _NOTES_PER_WORKER)
    if count < 2:
        yield from map(read_note, orders)
        return
    import pickle  # Most commands find few notes changed.
    import subprocess
    from concurrent.futures import Future, ThreadPoolExecutor
    from queue import SimpleQueue

    # -P keeps a module in the current folder, which may be a cloned repository, from being imported.
    command = [sys.executable, "-P", "-c", _START, str(Path(__file__).parents[2])]
    processes = [subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) for _ in range(count)]
    idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
    for process in processes:
        idle.put(process)

    def ask(chunk: Sequence[ReadRequest]) -> bytes | None:
        """Only moves bytes: unpickling here would take the interpreter from the thread that writes."""
        worker = idle.get()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump(chunk, worker.stdin)
            worker.stdin.flush()
            size = int.from_bytes(worker.stdout.read(8))
            reply = worker.stdout.read(size)
            return reply if size and len(reply) == size else None
        except OSError:
            return None
        finally:
            idle.put(worker)

    def readings(chunk: Sequence[ReadRequest], reply: Future[bytes | None]) -> Iterable[ReadResult]:
        pickled = reply.result()
        found: Iterable[ReadResult] = pickle.loads(pickled) if pickled else map(read_note, chunk)  # A worker died.
        return found

    threads = ThreadPoolExecutor(count, "reader")
    try:
        ahead: deque[tuple[Sequence[ReadRequest], Future[bytes | None]]] = deque()
        for start in range(0, len(orders), _CHUNK):
            chunk = orders[start : start + _CHUNK]
            ahead.append((chunk, threads.submit(ask, chunk)))
            if len(ahead) > _CHUNKS_AHEAD:
                yield from readings(*ahead.popleft())
        while ahead:
            yield from readings(*ahead.popleft())
    finally:
        threads.shutdown(cancel_futures=True)
        for process in processes:
            process.kill()
            process.communicate()


def serve() -> None:
    import pickle

    gc.set_threshold(100_000)
    if hasattr(os, "nice"):
        os.nice(10)  # The editor comes first, and then the one process that writes, which all wait for.
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        while True:
            reply = pickle.dumps(list(map(read_note, pickle.load(sys.stdin.buffer))))
            sys.stdout.buffer.write(len(reply).to_bytes(8) + reply)
            sys.stdout.buffer.flush()
