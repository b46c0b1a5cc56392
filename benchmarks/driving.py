"""Drive a language server over stdio as an editor would, and check each answer."""

import compileall
import os
import statistics
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from tests.support import data
from tests.support.client import Client, ResponseError

REPEATS = 60
BACKLINKS = 25
PATIENCE_SECONDS = 900
# Every server gets the same notes, added to the vault, so that the right answers are known.
TARGET, OTHER, SHORT = "benchmark-target.md", "benchmark-target2.md", "benchmark-short.md"
PROSE, LIST = "benchmark-prose.md", "benchmark-list.md"
TYPING = "benchmark-typing.md"
LINK = "[[benchmark-target]]"


def add_notes(vault, *, large_ones=True):
    """Two notes of 100 kB, one of prose and one that is a single list of links, and some small ones."""
    names = sorted(path.stem for path in vault.rglob("*.md") if path.stem.isascii())
    sentence = "The committee met again and agreed to keep the older plan, with a few changes to its dates. "
    parts = {
        PROSE: [
            f"## Part {n}\n\n{sentence * 2}See [[{names[n % len(names)]}]].\n\n{sentence * 2}\n" for n in range(400)
        ],
        LIST: [f"- [[{name}]] is listed here" for name in names[:4000]],
    }
    files = {TARGET: "# benchmark-target\n\nText.\n", OTHER: "# benchmark-target2\n", SHORT: f"Type here. {LINK}\n"}
    for name, blocks in parts.items() if large_ones else ():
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
            time.sleep(0.01 + (time.perf_counter() - self.started) / 200)
        return time.perf_counter() - self.started

    def cpu_share(self, seconds):
        process = psutil.Process(self.client.process.pid)
        before = sum(process.cpu_times()[:2])
        time.sleep(seconds)
        return (sum(process.cpu_times()[:2]) - before) / seconds

    def wait_until_idle(self):
        while self.cpu_share(1) > 0.05:
            assert time.perf_counter() - self.started < PATIENCE_SECONDS, "never idle"

    def defines(self):
        found = self.client.definition(SHORT, LINK)
        return bool(found) and found[0] == TARGET

    def has_backlinks(self, count=BACKLINKS):
        params = self.client.at(SHORT, LINK) | {"context": {"includeDeclaration": False}}
        return len(self.client.request("textDocument/references", params) or []) == count

    def has_all_links(self):
        """References may be answered before the compile has ended. A lens, which counts them, never is."""
        lenses = self.client.about("codeLens", TARGET)
        return any(lens["command"]["title"] == f"{BACKLINKS} backlinks" for lens in lenses)

    def median_ms(self, step, repeats=REPEATS):
        """`step` gets ready, and returns the messages to send and a check of the last one's answer."""
        times = []
        for repeat in range(repeats):
            notifications, request, is_right = step(repeat)
            started = time.perf_counter()
            for notification in notifications:
                self.client.notify(*notification)
            answer = self.client.request(*request)
            times.append((time.perf_counter() - started) * 1000)
            assert is_right(answer), f"wrong answer to {request[0]}: {answer}"
            time.sleep(0.03)  # A fast typist's pace.
        return statistics.median(times)

    def keystrokes(self, name, *, in_link=False, repeats=REPEATS):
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
            return [("textDocument/didChange", change)], request, lambda found: leads_to(found, target)

        return self.median_ms(step, repeats)

    def question(self, method, is_right, repeats=REPEATS, **extra):
        request = f"textDocument/{method}", self.client.at(SHORT, LINK) | extra
        return self.median_ms(lambda _: ([], request, is_right), repeats)

    def completion(self, repeats=REPEATS):
        def is_right(found):
            items = found["items"] if isinstance(found, dict) else found
            return any("prob" in item["label"].lower() for item in items)

        if self.client.uri(TYPING) not in self.client.texts:
            self.client.open(TYPING)
        request = "textDocument/completion", self.client.at(TYPING, "[[prob", after=True)
        return self.median_ms(lambda _: ([], request, is_right), repeats)

    def save(self, name, backlinks=BACKLINKS):
        """Save a note, and wait until that is recorded: the server answers references only then."""
        started = time.perf_counter()
        self.client.save(name)
        assert self.has_backlinks(backlinks)
        return (time.perf_counter() - started) * 1000

    def saves(self, name, count=REPEATS, backlinks=BACKLINKS):
        times = []
        for _ in range(count):
            self.client.replace(name, "Type here", "Type herex")
            time.sleep(0.1)
            times.append(self.save(name, backlinks))
        return statistics.median(times)

    def __enter__(self):
        return self

    def __exit__(self, *_):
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


def leads_to(found, target):
    return bool(found) and (found[0] if isinstance(found, list) else found)["uri"].endswith("/" + target)


@contextmanager
def scratch():
    """A folder for vaults, which also holds the databases."""
    compileall.compile_dir(data.REPOSITORY / "remind_ls", quiet=1)  # As installing it does.
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        data.fill_token_cache(folder / "tiktoken")
        os.environ.update(REMIND_LS_HOME=str(folder / "home"), TIKTOKEN_CACHE_DIR=str(folder / "tiktoken"))
        yield folder


def print_table(results):
    """`results` has the figures of each column. With two columns, the first is divided by the second."""
    columns = [*results, *(["Ratio"] if len(results) == 2 else [])]
    print(f"\n| Measure | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name in next(iter(results.values())):
        values = [figures[name] for figures in results.values()]
        values += [values[0] / values[1]] if len(values) == 2 else []
        cells = (f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for value in values)
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
