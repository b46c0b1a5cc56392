"""Time remind-ls beside marksman, over stdio, with one client that checks each answer.

python -m benchmarks.servers [--only remind-ls] [--vault DIR]
"""

import argparse
import os
import shutil
import statistics
import sys
from contextlib import ExitStack
from pathlib import Path

from benchmarks.driving import BACKLINKS, LIST, PROSE, SHORT, TARGET, Run, add_notes, leads_to, print_table, scratch
from tests.support import data
from tests.support.client import SERVER

TURNS = 7
IN_A_TURN = 20
REQUESTS = {
    "Definition (ms)": lambda run: run.question("definition", lambda found: leads_to(found, TARGET), IN_A_TURN),
    "Hover (ms)": lambda run: run.question("hover", lambda found: "benchmark-target" in str(found), IN_A_TURN),
    "References (ms)": lambda run: run.question(
        "references", lambda found: len(found) == BACKLINKS, IN_A_TURN, context={"includeDeclaration": False}
    ),
    "Completion of `[[prob` (ms)": lambda run: run.completion(IN_A_TURN),
    "Keystroke in a short note, then a definition (ms)": lambda run: run.keystrokes(SHORT, repeats=IN_A_TURN),
    "Keystroke in 100 kB of prose, then a definition (ms)": lambda run: run.keystrokes(PROSE, repeats=IN_A_TURN),
    "The same, changing that link's target (ms)": lambda run: run.keystrokes(PROSE, in_link=True, repeats=IN_A_TURN),
    "Keystroke in a 100 kB list, then a definition (ms)": lambda run: run.keystrokes(LIST, repeats=IN_A_TURN),
}


def start_twice(command, vault, running):
    """The figures of both starts, and the second run, which goes on."""
    with Run(command, vault) as first:
        figures = {
            "First start, to a right definition (s)": first.seconds_until(first.defines),
            "First start, to complete backlinks (s)": first.seconds_until(first.has_backlinks),
        }
        # marksman has all of its links by then.
        is_linked = first.has_all_links if command == SERVER else first.has_backlinks
        figures["First start, until every link is stored (s)"] = first.seconds_until(is_linked)
        first.wait_until_idle()
    run = running.enter_context(Run(command, vault))
    figures["Restart, to complete backlinks (s)"] = run.seconds_until(run.has_backlinks)
    run.peak_memory = max(run.peak_memory, first.peak_memory)
    run.wait_until_idle()
    return figures, run


def small_start(command, vault):
    shutil.rmtree(os.environ["REMIND_LS_HOME"], ignore_errors=True)
    with Run(command, vault) as run:
        return run.seconds_until(run.defines)


def in_turns(measure, subjects):
    """A median for each subject. They take turns, since a shared core's speed drifts from minute to minute."""
    rounds = [[measure(subject) for subject in subjects] for _ in range(TURNS)]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]


def compare(commands, large, small):
    with ExitStack() as running:
        columns, runs = zip(*(start_twice(command, large, running) for command in commands), strict=True)
        rows = {name: in_turns(measure, runs) for name, measure in REQUESTS.items()}
        rows["Peak memory, workers included (MB)"] = [run.peak_memory / 2**20 for run in runs]
    rows["First start on obsidian-help, to a right definition (s)"] = in_turns(
        lambda command: small_start(command, small), commands
    )
    return [column | {name: row[at] for name, row in rows.items()} for at, column in enumerate(columns)]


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
        print_table(dict(zip(servers, compare(servers.values(), large, small), strict=True)))


if __name__ == "__main__":
    main()
