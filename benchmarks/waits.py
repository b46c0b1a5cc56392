"""Short waits beside those of other programs: a search from the shell, a check with no index, and references.

python -m benchmarks.waits [--release DIR] [--lychee PROGRAM] [--marksman PROGRAM] [--turns N]
"""

import argparse
import compileall
import os
import resource
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.driving import Run, add_notes, print_table, scratch
from benchmarks.servers import REQUESTS
from tests.support import data
from tests.support.client import SERVER

REMIND = [sys.executable, "-m", "remind_ls"]


def timed(command, folder, expected, **environment):
    """Wall and CPU seconds, those of worker processes included."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    started = time.perf_counter()
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    wall = time.perf_counter() - started
    assert expected in done.stdout, done.stderr
    return wall, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def print_turns(row, runs, turns):
    """They take turns, since a shared core's speed drifts."""
    rounds = [[run(turn) for run in runs.values()] for turn in range(turns)]
    figures = {}
    for name, *times in zip(runs, *rounds, strict=True):
        wall, cpu = map(statistics.median, zip(*times, strict=True))
        figures[name] = {f"{row} (s)": wall, f"{row} (CPU s)": cpu}
    print_table(figures)


def search(folder, release, turns):
    vault = data.unpack("obsidian-hub", folder)
    compileall.compile_dir(release / "remind_ls", quiet=2)

    def by(name, source):
        places = {"PYTHONPATH": str(source), "REMIND_LS_HOME": str(folder / name)}
        return lambda _: timed([*REMIND, "search", "plugin", "theme"], vault, ".md:", **places)

    runs = {"remind-ls": by("now", data.REPOSITORY), "The release": by("then", release.resolve())}
    for run in runs.values():
        run(0)  # It compiles.
    print_turns("`search plugin theme` on obsidian-hub", runs, 3 * turns)


def check(folder, lychee, turns):
    site = data.unpack("sites", folder) / "hugo-docs"

    def ours(turn):
        places = {"PYTHONPATH": str(data.REPOSITORY), "REMIND_LS_HOME": str(folder / f"check-{turn}")}
        return timed([*REMIND, "check"], site, "in 1,004 notes", **places)

    def theirs(_):
        # From outside, since lychee refuses the site's emptied package.json.
        return timed([lychee, "--offline", "--include-fragments", site], folder, "Total")

    print_turns("`check` on hugo-docs with no index", {"remind-ls": ours, "lychee": theirs}, turns)


def references(folder, marksman, turns):
    """`benchmarks.servers` has the same row for obsidian-hub, on which marksman takes minutes to start."""
    add_notes(vault := data.unpack("obsidian-help", folder))
    row = "References (ms)"
    with ExitStack() as running:
        commands = {"remind-ls": SERVER, "marksman": [marksman, "server"]}
        runs = [running.enter_context(Run(command, vault)) for command in commands.values()]
        for run in runs:
            run.seconds_until(run.has_backlinks)
            run.wait_until_idle()
        rounds = [[REQUESTS[row](run) for run in runs] for _ in range(3 * turns)]
    print_table({name: {row: statistics.median(times)} for name, *times in zip(commands, *rounds, strict=True)})


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--release", type=Path, help="a checkout of an earlier release, to compare a search with")
    parser.add_argument("--lychee", type=os.path.abspath, help="its program, to compare a check with")
    parser.add_argument("--marksman", type=os.path.abspath, help="its program, to compare references with")
    parser.add_argument("--turns", type=int, default=5)
    options = parser.parse_args()
    parts = {search: options.release, check: options.lychee, references: options.marksman}
    if not any(parts.values()):
        parser.error("give --release, --lychee or --marksman")
    for part, other in parts.items():
        if other:
            with scratch() as folder:
                part(folder, other, options.turns)


if __name__ == "__main__":
    main()
