"""Time what personal memory adds to an agent's turn: `python -m benchmarks.personal [--messages N]`."""

import argparse
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import count
from pathlib import Path

from remind_ls import Memory
from remind_ls.admin.agents.entries import this_program

_RUNS = 30


def report(name: str, job: Callable[[], object], runs: int = _RUNS) -> None:
    def cpu() -> float:
        times = os.times()
        return times.user + times.system + times.children_user + times.children_system

    walls, started = [], cpu()
    for _ in range(runs):
        before = time.perf_counter()
        job()
        walls.append((time.perf_counter() - before) * 1000)
    spent = (cpu() - started) * 1000 / runs
    print(f"| {name} | {statistics.median(walls):,.0f} | {max(walls):,.0f} | {spent:,.0f} |", flush=True)


def transcript(path: Path, messages: int) -> None:
    """Forty made-up words a message, with the frequencies of a language."""
    chance = random.Random(0)
    words = ["".join(chance.choices("aeioubdgklmnprst", k=chance.randint(3, 9))) for _ in range(20_000)]
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    stream = iter(chance.choices(["launch", *words[1:]], weights, k=messages * 40))
    with open(path, "w") as file:
        for n in range(messages):
            content = " ".join(" ".join(next(stream) for _ in range(10)) + "." for _ in range(4))
            line = {"role": ("user", "assistant")[n % 2], "content": content, "conversation": f"c{n // 40}"}
            print(json.dumps(line), file=file)


def measure(folder: Path, messages: int) -> None:
    os.environ["REMIND_LS_HOME"] = str(folder / "home")
    (root := folder / "project").mkdir()
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "s", "cwd": str(root), "prompt": "Hello"})

    def command(*words: str) -> Callable[[], object]:
        return lambda: subprocess.run(words, cwd=root, input=event.encode(), capture_output=True, check=True)

    program, numbers = this_program(), count()
    with Memory(root) as memory:
        for target in ("memory", "user"):
            memory.memory("add", target, "\n".join(f"Never waters café bed {n} on a system day" for n in range(60)))
        transcript(folder / "chat.jsonl", messages)
        print("| Milliseconds | Median | Slowest | CPU |\n|---|---:|---:|---:|")
        report(f"Import {messages:,} messages", lambda: memory.import_messages([str(folder / "chat.jsonl")]), 1)
        report("Consolidate them", memory.consolidate_memory, 1)
        report("Python starting, for comparison", command(sys.executable, "-c", "pass"))
        report("`context`", command(*program, "context"))
        report("`context --hook`", command(*program, "context", "--hook"))
        report("`messages hook`", command(*program, "messages", "hook"), 10)
        report("`Memory.context()`", memory.context)
        report("`Memory.memory()` on a full file", lambda: memory.memory("add", "user", f"Keeps hive {next(numbers)}"))
        report("`Memory.session_search()` for the commonest word", lambda: memory.session_search("launch"))
        settings = {"redaction": {"custom": [{"kind": "badge", "pattern": r"B-\d{4}"}]}, "agents": {"exclude": ["a/"]}}
        (folder / "home" / "config.json").write_text(json.dumps(settings))
        report("`context` with `redaction` and `agents.exclude` set", command(*program, "context"))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=50_000)
    with tempfile.TemporaryDirectory() as scratch:
        measure(Path(scratch), parser.parse_args().messages)
