"""Time remind-ls beside marksman on obsidian-hub, over stdio, with one client that checks each answer.

python -m benchmarks.servers [--only remind-ls] [--vault DIR]
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

from tests.support import data
from tests.support.client import SERVER, Client, ResponseError

REPEATS = 60
BACKLINKS = 25
PATIENCE_SECONDS = 900
# Every server gets the same notes, added to the vault, so that the right answers are known.
TARGET, OTHER, SHORT = "benchmark-target.md", "benchmark-target2.md", "benchmark-short.md"
PROSE, LIST = "benchmark-prose.md", "benchmark-list.md"
TYPING = "benchmark-typing.md"
LINK = "[[benchmark-target]]"


def add_notes(vault):
    """Two notes of 100 kB, one of prose and one that is a single list of links, and some small ones."""
    names = sorted(path.stem for path in vault.rglob("*.md") if path.stem.isascii())
    sentence = "The committee met again and agreed to keep the older plan, with a few changes to its dates. "
    parts = {
        PROSE: [f"## Part {n}\n\n{sentence * 2}See [[{names[n]}]].\n\n{sentence * 2}\n" for n in range(len(names))],
        LIST: [f"- [[{name}]] is listed here" for name in names],
    }
    files = {TARGET: "# benchmark-target\n\nText.\n", OTHER: "# benchmark-target2\n", SHORT: f"Type here. {LINK}\n"}
    for name, blocks in parts.items():
        while len(text := "\n".join(blocks)) > 100_000:
            del blocks[-max((len(text) - 100_000) // 500, 1) :]
        blocks.insert(len(blocks) // 2, f"- Type here. {LINK}" if name == LIST else f"Type here. {LINK}\n")
        files[name] = "\n".join(blocks) + "\n"
    folders = sorted({path.parent for path in vault.rglob("*.md")})
    for number in range(BACKLINKS - 3):
        files[folders[number % len(folders)] / f"benchmark-from-{number}.md"] = f"See {LINK}.\n"
    files[TYPING] = "See [[prob]]\n"
    files[".marksman.toml"] = '[core]\nincremental_references = true\ntext_sync = "incremental"\n'
    (vault / ".obsidian").mkdir(exist_ok=True)
    for name, text in files.items():
        (vault / name).write_text(text, "utf-8")


class Run:
    """One life of one server."""

    def __init__(self, command, vault):
        self.started = time.perf_counter()
        self.client = Client(vault, command, timeout=PATIENCE_SECONDS, stderr=subprocess.DEVNULL)
        self.peak_memory = 0
        self._ended = threading.Event()
        threading.Thread(target=self._watch_memory, daemon=True).start()
        self.client.initialize().open(SHORT)

    def seconds_until(self, is_right):
        while not is_right():
            assert time.perf_counter() - self.started < PATIENCE_SECONDS, "no right answer"
            time.sleep(0.05)
        return time.perf_counter() - self.started

    def defines(self):
        found = self.client.definition(SHORT, LINK)
        return bool(found) and found[0] == TARGET

    def has_backlinks(self):
        params = self.client.at(SHORT, LINK) | {"context": {"includeDeclaration": False}}
        return len(self.client.request("textDocument/references", params) or []) == BACKLINKS

    def median_ms(self, step):
        """`step` gets ready, and returns the messages to send and a check of the last one's answer."""
        times = []
        for repeat in range(REPEATS):
            notifications, request, is_right = step(repeat)
            started = time.perf_counter()
            for notification in notifications:
                self.client.notify(*notification)
            answer = self.client.request(*request)
            times.append((time.perf_counter() - started) * 1000)
            assert is_right(answer), f"wrong answer to {request[0]}: {answer}"
            time.sleep(0.03)  # A fast typist's pace.
        return statistics.median(times)

    def keystrokes(self, name, *, in_link=False):
        client, uri = self.client, self.client.uri(name)
        if uri not in client.texts:
            client.open(name)

        def step(repeat):
            text, target = client.text(name), TARGET
            start = end = text.index("Type here") + len("Type here")
            new = "x"
            if in_link:
                start = end = text.index(LINK[:-2]) + len(LINK) - 2
                new, end, target = ("", end + 1, TARGET) if repeat % 2 else ("2", end, OTHER)
            span = {"start": client.position(text, start), "end": client.position(text, end)}
            client.texts[uri] = text[:start] + new + text[end:]
            client.versions[uri] += 1
            document = {"uri": uri, "version": client.versions[uri]}
            change = {"textDocument": document, "contentChanges": [{"range": span, "text": new}]}
            request = "textDocument/definition", client.at(name, LINK[:-2])
            return [("textDocument/didChange", change)], request, lambda found: _leads_to(found, target)

        return self.median_ms(step)

    def question(self, method, is_right, **extra):
        request = f"textDocument/{method}", self.client.at(SHORT, LINK) | extra
        return self.median_ms(lambda _: ([], request, is_right))

    def completion(self):
        def is_right(found):
            items = found["items"] if isinstance(found, dict) else found
            return any("prob" in item["label"].lower() for item in items)

        self.client.open(TYPING)
        request = "textDocument/completion", self.client.at(TYPING, "[[prob", after=True)
        return self.median_ms(lambda _: ([], request, is_right))

    def stop(self):
        self._ended.set()
        self.client.timeout = 20
        with suppress(AssertionError, ResponseError, subprocess.TimeoutExpired):
            self.client.stop()

    def _watch_memory(self):
        with suppress(psutil.NoSuchProcess):
            process = psutil.Process(self.client.process.pid)
            while not self._ended.wait(0.25):
                with suppress(psutil.NoSuchProcess):
                    family = [process, *process.children(recursive=True)]
                    self.peak_memory = max(self.peak_memory, sum(one.memory_info().rss for one in family))


def _leads_to(found, target):
    return bool(found) and (found[0] if isinstance(found, list) else found)["uri"].endswith("/" + target)


def measure(command, vault):
    first = Run(command, vault)
    try:
        figures = {
            "First start, to a right definition (s)": first.seconds_until(first.defines),
            "First start, to complete backlinks (s)": first.seconds_until(first.has_backlinks),
        }
    finally:
        first.stop()
    run = Run(command, vault)
    try:
        backlinks = {"context": {"includeDeclaration": False}}
        return figures | {
            "Restart, to complete backlinks (s)": run.seconds_until(run.has_backlinks),
            "Definition (ms)": run.question("definition", lambda found: _leads_to(found, TARGET)),
            "Hover (ms)": run.question("hover", lambda found: "benchmark-target" in str(found)),
            "References (ms)": run.question("references", lambda found: len(found) == BACKLINKS, **backlinks),
            "Completion of `[[prob` (ms)": run.completion(),
            "Keystroke in a short note, then a definition (ms)": run.keystrokes(SHORT),
            "Keystroke in 100 kB of prose, then a definition (ms)": run.keystrokes(PROSE),
            "The same, changing that link's target (ms)": run.keystrokes(PROSE, in_link=True),
            "Keystroke in a 100 kB list, then a definition (ms)": run.keystrokes(LIST),
            "Peak memory, workers included (MB)": max(first.peak_memory, run.peak_memory) / 2**20,
        }
    finally:
        run.stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--only", choices=["remind-ls", "marksman"])
    parser.add_argument("--vault", type=Path, help="a folder to copy and use instead of obsidian-hub")
    options = parser.parse_args()
    servers = {"remind-ls": SERVER, "marksman": [shutil.which("marksman"), "server"]}
    servers = {name: command for name, command in servers.items() if options.only in (None, name)}
    if None in servers.get("marksman", ()):
        sys.exit("marksman is not on PATH; see docs/performance.md, or pass --only remind-ls")

    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        vault = (
            shutil.copytree(options.vault, folder / "vault") if options.vault else data.unpack("obsidian-hub", folder)
        )
        add_notes(vault)
        data.fill_token_cache(folder / "tiktoken")
        os.environ.update(REMIND_LS_HOME=str(folder / "home"), TIKTOKEN_CACHE_DIR=str(folder / "tiktoken"))
        results = {name: measure(command, vault) for name, command in servers.items()}

    columns = [*results, *(["Ratio"] if len(results) == 2 else [])]
    print(f"| Measure | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name in next(iter(results.values())):
        values = [figures[name] for figures in results.values()]
        values += [values[0] / values[1]] if len(values) == 2 else []
        print(f"| {name} | {' | '.join(f'{value:.3g}' for value in values)} |")


if __name__ == "__main__":
    main()
