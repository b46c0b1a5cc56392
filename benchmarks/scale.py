"""How remind-ls bears size: ten times obsidian-hub, and the largest things that one workspace may hold.

python -m benchmarks.scale [tenfold] [large] [growth] [regenerated] [restart]
"""

import json
import random
import re
import statistics
import subprocess
import sys
import time
import zlib
from itertools import pairwise
from pathlib import Path

import psutil

from benchmarks.driving import BACKLINKS, LINK, PROSE, SHORT, TARGET, Run, add_notes, leads_to, print_table, scratch
from remind_ls import Memory
from tests.support import data
from tests.support.client import SERVER

SAVES = 10_000
MANY_NOTES = 100_000
RESTARTS = 5
REGENERATIONS = (0, 3, 30, 60)
_LINKED_NAME = re.compile(r"(?<=\[\[)([^\[\]|#\\\n]+?)(?:\.md)?(?=[\]|#\\])")


def multiplied(vault, times):
    """Each further copy gives its notes other names, and links to those."""
    notes = {path.relative_to(vault): path.read_text("utf-8") for path in vault.rglob("*.md")}
    for copy in range(1, times):
        for path, text in notes.items():
            (new := vault / f"copy {copy}" / path.with_stem(f"{path.stem} c{copy}")).parent.mkdir(
                parents=True, exist_ok=True
            )
            new.write_text(_LINKED_NAME.sub(rf"\1 c{copy}", text), "utf-8")
    return vault


def everyday(vault):
    add_notes(vault)
    with Run(SERVER, vault) as run:
        run.seconds_until(run.has_all_links)
        # A command also waits for the search index.
        figures = {"First compile (s)": run.seconds_until(lambda: run.client.command("snapshots"))}
        run.wait_until_idle()
        return figures | {
            "Definition (ms)": run.question("definition", lambda found: leads_to(found, TARGET)),
            "Keystroke in 100 kB of prose, then a definition (ms)": run.keystrokes(PROSE),
            "Saving it, until that is recorded (ms)": run.saves(PROSE),
            "Completion of `[[prob` (ms)": run.completion(),
            "Peak memory, workers included (MB)": run.peak_memory / 2**20,
        }


def tenfold(folder):
    once = everyday(data.unpack("obsidian-hub", folder / "once"))
    print_table({"Ten times": everyday(multiplied(data.unpack("obsidian-hub", folder / "ten"), 10)), "The hub": once})


def large(folder):
    add_notes(vault := data.unpack("obsidian-hub", folder / "large"))

    def git(*arguments):
        identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.com"]
        subprocess.run(["git", *identity, *arguments], cwd=vault, check=True, capture_output=True)

    git("init", "--initial-branch", "before")
    git("add", ".")
    git("commit", "--message", "Before")
    git("checkout", "-b", "after")
    for path in random.Random(1).sample(sorted(set(vault.rglob("*.md")) - {vault / SHORT}), 2000):
        path.write_text(f"{path.read_text('utf-8')}\n\nAdded to {path.stem}.\n", "utf-8")
    git("commit", "--all", "--message", "After")
    git("checkout", "before")

    with Run(SERVER, vault) as run:
        run.seconds_until(run.has_backlinks)
        run.wait_until_idle()
        client, figures = run.client, {}

        def seconds(start, is_done):
            started = time.perf_counter()
            start()
            while not is_done():
                time.sleep(0.05)
            return time.perf_counter() - started

        nodes = client.command("stats")["nodes"]["total"]
        figures["A checkout that changes 2,000 notes, until all are recorded (s)"] = seconds(
            lambda: git("checkout", "after"), lambda: client.command("stats")["nodes"]["total"] >= nodes + 1990
        )
        prose = (vault / PROSE).read_text("utf-8")
        filler = prose.replace(f"Type here. {LINK}", "")
        parts = [filler.replace("the older plan", f"plan {n}").replace("Part", f"Part {n}.") for n in range(50)]
        (vault / "huge.md").write_text("\n".join([*parts[:25], prose, *parts[25:]]), "utf-8")
        figures["A 5 MB note: opening it, to a right definition (s)"] = seconds(
            lambda: client.open("huge.md"), lambda: client.definition("huge.md", LINK)
        )
        run.seconds_until(lambda: run.has_backlinks(BACKLINKS + 1))
        run.wait_until_idle()
        figures["A keystroke in it, then a definition (ms)"] = run.keystrokes("huge.md", repeats=30)
        figures["Saving it, until that is recorded (ms)"] = run.saves("huge.md", 5, BACKLINKS + 1)
        client.close("huge.md")

        for number in range(9000 - BACKLINKS - 1):
            (path := vault / "fans" / f"{number // 100}" / f"fan {number}.md").parent.mkdir(parents=True, exist_ok=True)
            path.write_text(f"Note {number} cites {LINK}.\n")
        run.seconds_until(lambda: run.has_backlinks(9000))
        run.wait_until_idle()
        backlinks = {"context": {"includeDeclaration": False}}
        figures["9,000 backlinks: references (ms)"] = run.question(
            "references", lambda found: len(found) == 9000, **backlinks
        )
        figures["Hover on a link to that note (ms)"] = run.question("hover", lambda found: "target" in str(found))
    print_table({"remind-ls": figures})


def growth(folder):
    (vault := folder / "growth").mkdir()
    (vault / "other.md").write_text("# Other\n")
    add_notes(vault)
    chance = random.Random(1)
    with Run(SERVER, vault) as run:
        client = run.client
        client.open(PROSE)
        run.seconds_until(run.has_backlinks)
        first = client.command("stats")
    before = (database := Path(first["db_path"])).stat().st_size
    with Run(SERVER, vault) as run:
        client = run.client
        client.open(PROSE)
        for number in range(SAVES):
            at = chance.choice([found.end() for found in re.finditer("committee", client.text(PROSE))])
            client.change(PROSE, at, at, f" {number % 10}")
            run.save(PROSE)
        snapshots = client.command("stats")["snapshots"]["count"] - first["snapshots"]["count"]
    grown = database.stat().st_size - before
    figures = {
        f"Snapshots from {SAVES:,} saves of a 100 kB note": snapshots,
        "The database's growth (MB)": grown / 2**20,
    }
    print_table({"remind-ls": figures | {"For each save (bytes)": grown / SAVES}})


def regenerated(folder):
    """A report in which each of 4,040 records gets a new figure and time."""
    (vault := folder / "regenerated").mkdir()
    words = re.findall("[a-z]{3,}", (data.REPOSITORY / "docs" / "architecture.md").read_text("utf-8"))
    chance = random.Random(1)
    records = [{"id": number, "about": " ".join(chance.choices(words, k=20))} for number in range(4040)]
    texts, sizes = [], []
    for _ in range(REGENERATIONS[-1] + 1):
        for record in records:
            record.update(score=round(chance.random(), 6), checked_at=chance.randrange(1_700_000_000, 1_800_000_000))
        texts.append(json.dumps(records, indent=2))
        (vault / "report.json").write_text(texts[-1])
        with Memory(vault) as memory:
            database = Path(memory.stats()["db_path"])
        sizes.append(database.stat().st_size)
    lines = zip(texts[-2].splitlines(), texts[-1].splitlines(), strict=True)
    change = len(zlib.compress("".join(f"-{old}\n+{new}\n" for old, new in lines if old != new).encode(), 9))
    figures = {"The JSON file (kB)": len(texts[-1]) / 1000, "Its changed lines, compressed (kB)": change / 1000}
    for after, until in pairwise(REGENERATIONS):
        each_time = (sizes[until] - sizes[after]) / (until - after)
        figures[f"Growth from each of regenerations {after + 1} to {until} (kB)"] = each_time / 1000
    figures["The last over the compressed change"] = each_time / change
    print_table({"remind-ls": figures})


def restart(folder):
    """A restart reads no note, so the hub is filled up with short ones, a hundred to a folder."""
    hub, many = (data.unpack("obsidian-hub", folder / name) for name in ("hub", "many"))
    for vault in (hub, many):
        add_notes(vault)
    for number in range(MANY_NOTES - sum(1 for _ in many.rglob("*.md"))):
        path = many / "Further notes" / f"Box {number // 100}" / f"A short note, number {number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"Note {number} follows [[A short note, number {number - 1}]].\n")
    for vault in (hub, many):
        with Memory(vault) as memory:
            memory.compile()

    def start(vault):
        with Run(SERVER, vault) as run:
            seconds = run.seconds_until(run.has_backlinks)
            return seconds, sum(psutil.Process(run.client.process.pid).cpu_times()[:2])

    rounds = [[start(vault) for vault in (many, hub)] for _ in range(RESTARTS)]
    names = "Restart, to complete backlinks (s)", "The same in CPU time (s)"
    columns = [
        dict(zip(names, map(statistics.median, zip(*runs, strict=True)), strict=True))
        for runs in zip(*rounds, strict=True)
    ]
    print_table(dict(zip((f"{MANY_NOTES:,} notes", "The hub"), columns, strict=True)))


if __name__ == "__main__":
    parts = {part.__name__: part for part in (tenfold, large, growth, regenerated, restart)}
    for name in sys.argv[1:] or parts:
        with scratch() as scratch_folder:
            parts[name](scratch_folder)
