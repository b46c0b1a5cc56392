"""Time remind-ls beside marksman, over stdio, with one client that checks each answer.

python -m benchmarks.servers [--only remind-ls] [--vault DIR]
"""

import argparse
import os
import shutil
import statistics
import sys
from pathlib import Path

from benchmarks.driving import BACKLINKS, LIST, PROSE, SHORT, TARGET, Run, add_notes, leads_to, print_table, scratch
from tests.support import data
from tests.support.client import SERVER

SMALL_STARTS = 7


def measure(command, vault):
    with Run(command, vault) as first:
        figures = {
            "First start, to a right definition (s)": first.seconds_until(first.defines),
            "First start, to complete backlinks (s)": first.seconds_until(first.has_backlinks),
        }
    with Run(command, vault) as run:
        backlinks = {"context": {"includeDeclaration": False}}
        figures["Restart, to complete backlinks (s)"] = run.seconds_until(run.has_backlinks)
        run.wait_until_idle()
        return figures | {
            "Definition (ms)": run.question("definition", lambda found: leads_to(found, TARGET)),
            "Hover (ms)": run.question("hover", lambda found: "benchmark-target" in str(found)),
            "References (ms)": run.question("references", lambda found: len(found) == BACKLINKS, **backlinks),
            "Completion of `[[prob` (ms)": run.completion(),
            "Keystroke in a short note, then a definition (ms)": run.keystrokes(SHORT),
            "Keystroke in 100 kB of prose, then a definition (ms)": run.keystrokes(PROSE),
            "The same, changing that link's target (ms)": run.keystrokes(PROSE, in_link=True),
            "Keystroke in a 100 kB list, then a definition (ms)": run.keystrokes(LIST),
            "Peak memory, workers included (MB)": max(first.peak_memory, run.peak_memory) / 2**20,
        }


def small_start(command, vault):
    times = []
    for _ in range(SMALL_STARTS):
        shutil.rmtree(os.environ["REMIND_LS_HOME"], ignore_errors=True)
        with Run(command, vault) as run:
            times.append(run.seconds_until(run.defines))
    return {"First start on obsidian-help, to a right definition (s)": statistics.median(times)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--only", choices=["remind-ls", "marksman"])
    parser.add_argument("--vault", type=Path, help="a folder to copy and use instead of obsidian-hub")
    options = parser.parse_args()
    servers = {"remind-ls": SERVER, "marksman": [shutil.which("marksman"), "server"]}
    servers = {name: command for name, command in servers.items() if options.only in (None, name)}
    if None in servers.get("marksman", ()):
        sys.exit("marksman is not on PATH; see docs/performance.md, or pass --only remind-ls")

    with scratch() as folder:
        large = shutil.copytree(options.vault, folder / "own") if options.vault else data.unpack("obsidian-hub", folder)
        add_notes(large)
        add_notes(small := data.unpack("obsidian-help", folder), large_ones=False)
        print_table({name: measure(command, large) | small_start(command, small) for name, command in servers.items()})


if __name__ == "__main__":
    main()
