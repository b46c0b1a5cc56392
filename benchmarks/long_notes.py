"""What a long note costs beside a short one: saving a line, rolling back, and typing in a site's page.

python -m benchmarks.long_notes [saves] [closed] [rollback] [page]
"""

import random
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from datetime import date, timedelta

import psutil

from benchmarks.driving import LINK, SHORT, TARGET, Run, print_table, scratch
from remind_ls import Memory
from tests.support.client import SERVER

SAVES = 10
LOG = "log.md"
_WORDS = ("build", "cache", "deploy", "failed", "fixed", "index", "merged", "plan", "review", "server", "the", "with")


def _line(number):
    """One in ten has a link, and one in ten a tag."""
    chance = random.Random(number)
    mark = {0: " [[other]]", 5: f" #{chance.choice(_WORDS)}"}.get(number % 10, "")
    return f"{' '.join(chance.choices(_WORDS, k=12))} {number}{mark}"


def _dated(number):
    heading = "" if number % 4 else f"\n## {date(2000, 1, 1) + timedelta(number // 4)}\n\n"
    return f"{heading}- {_line(number)}\n"


SHAPES = {
    "one list": lambda number: f"- {_line(number)}\n",
    "paragraphs": lambda number: f"\n{_line(number)}\n",
    "dated headings": _dated,
}


def log_of(entry, size):
    entries, length = ["# Log\n\n"], 0
    while length < size:
        entries.append(entry(len(entries)))
        length += len(entries[-1])
    return "".join(entries)


def vault_with(folder, name, text):
    folder.mkdir(parents=True)
    for path, content in {name: text, "other.md": "# Other\n", TARGET: "# Target\n", SHORT: f"{LINK}\n"}.items():
        (folder / path).write_text(content, "utf-8")
    return folder


def _settled_cpu(run):
    """The server's CPU seconds so far, once it has stopped working."""
    process = psutil.Process(run.client.process.pid)
    run.has_backlinks(1)
    before, now = -1, sum(process.cpu_times()[:2])
    while now > before:
        time.sleep(0.3)
        before, now = now, sum(process.cpu_times()[:2])
    return now


def _save(run, line, at_top):
    """Wall time until it is recorded, and all the CPU time that follows from it, in milliseconds."""
    client = run.client
    at = len("# Log\n\n") if at_top else len(client.text(LOG))
    client.change(LOG, at, at, line)
    client.wait_for_diagnostics(LOG)
    before = _settled_cpu(run)
    wall = run.save(LOG, 1)
    return wall, (_settled_cpu(run) - before) * 1000


def saves(folder):
    for shape, entry in SHAPES.items():
        with ExitStack() as running:
            runs = {}
            for name, size in {"2 MB": 2_000_000, "100 kB": 100_000}.items():
                vault = vault_with(folder / shape / name, LOG, log_of(entry, size))
                runs[name] = run = running.enter_context(Run(SERVER, vault))
                run.client.open(LOG)
            figures = {name: {} for name in runs}
            for place, first in {"end": 100_000, "top": 200_000}.items():
                lines = [entry(first + number) for number in range(SAVES)]
                turns = [[_save(run, line, place == "top") for run in runs.values()] for line in lines]
                for name, times in zip(runs, zip(*turns, strict=True), strict=True):
                    wall, cpu = zip(*times, strict=True)
                    figures[name][f"{shape}, at the {place}: until recorded (ms)"] = statistics.median(wall)
                    figures[name][f"{shape}, at the {place}: CPU until idle (ms)"] = statistics.mean(cpu)
            for name, run in runs.items():
                assert run.client.command("stats")["snapshots"]["count"] == 1 + 2 * SAVES
                figures[name][f"{shape}: peak memory (MB)"] = run.peak_memory / 2**20
        print_table(figures)


def _search_cpu(vault):
    """In milliseconds, for a search from a shell, which first compiles what has changed."""
    before = psutil.Process().cpu_times()
    command = [sys.executable, "-m", "remind_ls", "search", "target"]
    assert TARGET in subprocess.run(command, cwd=vault, check=True, capture_output=True, text=True).stdout
    after = psutil.Process().cpu_times()
    return (after.children_user + after.children_system - before.children_user - before.children_system) * 1000


def closed(folder):
    """The first change that a process sees to a note that no editor has open."""
    figures = {"2 MB": {}, "100 kB": {}}
    for shape, entry in SHAPES.items():
        for name, size in {"2 MB": 2_000_000, "100 kB": 100_000}.items():
            vault = vault_with(folder / shape / name, LOG, log_of(entry, size))
            _search_cpu(vault)
            times = []
            for number in range(3):
                with (vault / LOG).open("a", encoding="utf-8") as log:
                    log.write(entry(100_000 + number))
                times.append(_search_cpu(vault))
            figures[name][f"{shape}: a search after a line was appended (CPU ms)"] = statistics.median(times)
            figures[name][f"{shape}: a search after no change (CPU ms)"] = _search_cpu(vault)
    print_table(figures)


def rollback(folder):
    formatters = {
        "one list, other bullets": ("one list", lambda text: text.replace("\n- ", "\n* ")),
        "paragraphs, wrapped": ("paragraphs", lambda text: text.replace(" the ", "\nthe ").replace("\n\n", ".\n\n")),
    }
    figures = {"2 MB": {}, "200 kB": {}}
    for name, size in {"2 MB": 2_000_000, "200 kB": 200_000}.items():
        for row, (shape, formatter) in formatters.items():
            text = log_of(SHAPES[shape], size)
            with Memory(vault := vault_with(folder / shape / name, LOG, text)) as memory:
                memory.compile()
                (vault / LOG).write_text(formatter(text), "utf-8")
                memory.compile()
                times = []
                for _ in range(3):
                    started = time.process_time()
                    diff = memory.rollback(1, dry_run=True)["diff"]
                    times.append(time.process_time() - started)
                    assert len(diff) > 1.9 * size
            figures[name][f"{row} (CPU ms)"] = statistics.median(times) * 1000
    print_table(figures)


def page(folder):
    section = "## Part {0}\n\n{1}\n{1}\nSee [the other](other.md).\n\n!!! note\n\n    {1}\n\n```sh\nmake {0}\n```\n\n"
    parts = [section.format(number, _line(10 * number + 1)) for number in range(330)]
    parts.insert(len(parts) // 2, f"Type here. {LINK}\n\n")
    with ExitStack() as running:
        runs = {}
        for name in ("A site's page", "A plain note"):
            vault = vault_with(folder / name, LOG, "".join(parts))
            if "site" in name:
                (vault / "mkdocs.yml").write_text("site_name: Site\ndocs_dir: .\nplugins: [roamlinks]\n")
            runs[name] = run = running.enter_context(Run(SERVER, vault))
            run.seconds_until(lambda run=run: run.has_backlinks(2))
        turns = [[run.keystrokes(LOG, repeats=20) for run in runs.values()] for _ in range(5)]
    row = "Keystroke in 100 kB, then a definition (ms)"
    print_table({name: {row: statistics.median(times)} for name, *times in zip(runs, *turns, strict=True)})


if __name__ == "__main__":
    all_parts = {part.__name__: part for part in (saves, closed, rollback, page)}
    for part_name in sys.argv[1:] or all_parts:
        with scratch() as scratch_folder:
            all_parts[part_name](scratch_folder)
