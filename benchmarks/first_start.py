"""What an editor's first start on obsidian-hub costs, beside another checkout of remind-ls if one is given.

python -m benchmarks.first_start [--beside CHECKOUT]
"""

import argparse
import compileall
import os
import shutil
import statistics
import sys
import time
from pathlib import Path

import psutil

from benchmarks.driving import Run, add_notes, print_table, scratch
from tests.support import data

TURNS = 3


def first_start(checkout, vault):
    shutil.rmtree(os.environ["REMIND_LS_HOME"], ignore_errors=True)
    os.environ["PYTHONPATH"] = str(checkout)  # For the workers too.
    with Run([sys.executable, "-P", "-m", "remind_ls", "--stdio"], vault) as run:
        process = psutil.Process(run.client.process.pid)

        def so_far(name):
            own = sum(process.cpu_times()[:2])
            workers = sum(process.cpu_times()[2:4]) + sum(sum(one.cpu_times()[:2]) for one in process.children())
            return {
                f"{name} (s)": time.perf_counter() - run.started,
                f"{name}: CPU in the server (s)": own,
                f"{name}: CPU with the workers (s)": own + workers,
            }

        run.seconds_until(run.has_backlinks)
        figures = so_far("To complete backlinks")
        run.seconds_until(run.has_all_links)
        figures |= so_far("Until every link is stored")
        assert run.client.command("search", query="committee")["hits"]
        figures |= so_far("To a search")
        run.wait_until_idle()
        database = Path(run.client.command("stats")["db_path"])
    size = database.stat().st_size
    return figures | {
        "Peak memory, workers included (MB)": run.peak_memory / 2**20,
        "The database (MB)": size / 2**20,
        "The database over the notes": size / sum(path.stat().st_size for path in vault.rglob("*.md")),
    }


def medians(runs):
    return {measure: statistics.median(run[measure] for run in runs) for measure in runs[0]}


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--beside", type=Path, help="a folder that holds the package remind_ls")
    beside = parser.parse_args().beside
    checkouts = {"This one": data.REPOSITORY}
    with scratch() as folder:
        if beside:
            compileall.compile_dir(shutil.copytree(beside / "remind_ls", folder / "other" / "remind_ls"), quiet=1)
            checkouts["The other"] = folder / "other"
        add_notes(vault := data.unpack("obsidian-hub", folder))
        turns = [{name: first_start(checkout, vault) for name, checkout in checkouts.items()} for _ in range(TURNS)]
    print_table({name: medians([turn[name] for turn in turns]) for name in checkouts})


if __name__ == "__main__":
    main()
