"""What a filter on a property costs among 65,000 notes, beside a plain search. All figures are CPU time.

python -m benchmarks.properties [--keep FOLDER]

Each note has made-up front matter, a heading and two paragraphs from obsidian-hub.
"""

import argparse
import os
import random
import re
import statistics
import time
from datetime import date, timedelta
from pathlib import Path

from benchmarks.driving import scratch
from remind_ls import Memory
from remind_ls.verbs import dispatch, registry
from remind_ls.verbs.session import Session
from tests.support import data

NOTES = 65_000
DIRECTORS = 5_000
STATUSES = ("done", "draft", "waiting", "dropped")
QUERIES = 40
FIRST_DAY = date(2020, 1, 1)


def paragraphs_of(vault):
    texts = (path.read_text("utf-8") for path in sorted(vault.rglob("*.md")))
    found = {part.strip() for text in texts for part in text.split("\n\n")}
    return sorted(part for part in found if re.fullmatch(r"[A-Z][\w ,.'-]{60,300}", part))


def write_notes(vault, paragraphs):
    chance = random.Random(1)
    for number in range(NOTES):
        lines = [
            f"rating: {chance.randint(1, 10)}",
            f"status: {chance.choice(STATUSES)}",
            f"director: Person p{chance.randrange(DIRECTORS)}",
            f"seen: {FIRST_DAY + timedelta(chance.randrange(2000))}",
            *([f"due: {FIRST_DAY + timedelta(number // 100)}"] if number % 100 == 0 else []),
        ]
        body = "\n\n".join(chance.sample(paragraphs, 2))
        (path := vault / f"{number // 500}" / f"film {number}.md").parent.mkdir(parents=True, exist_ok=True)
        path.write_text("---\n" + "\n".join(lines) + f"\n---\n# Film {number}\n\n{body}\n", "utf-8")


def kinds_of_query(paragraphs):
    """For each kind, a function that gives another query each time, so that no answer can be remembered."""
    chance = random.Random(2)

    def words():
        found = re.findall(r"[a-z]{4,}", chance.choice(paragraphs)) or ["note"]
        return " ".join(chance.choices(found, k=2)) + " "

    filters = {
        "`[rating:>6]`": lambda: f"[rating:>{chance.randint(1, 9)}]",
        "`[status:done]`": lambda: f"[status:{chance.choice(STATUSES)}]",
        "`[due]`, 1 note in 100": lambda: "[due]",
        "`[seen:2021-03]`, 1 in 65": lambda: f"[seen:{chance.randint(2020, 2024)}-{chance.randint(1, 12):02}]",
        "`[director:p17]`, 1 in 5,000": lambda: f"[director:p{chance.randrange(DIRECTORS)}]",
    }
    beside = {f"Two words and {name}": lambda make=make: words() + make() for name, make in filters.items()}
    return {"Two words": words, **filters, **beside}


def milliseconds(workspace, query, *, for_agent):
    """As a running server answers, which need not look for changed files first."""
    search = registry.find("search")
    session = Session(workspace, for_agent=for_agent)
    started = time.process_time()
    search.function(session, query, peek=True)
    return 1000 * (time.process_time() - started)


def measure(folder):
    hub = folder / "hub" / "obsidian-hub"
    paragraphs = paragraphs_of(hub if hub.exists() else data.unpack("obsidian-hub", folder / "hub"))
    if not (vault := folder / "films").exists():
        write_notes(vault, paragraphs)
    with Memory(vault) as memory:
        workspace = memory._session.workspace
        dispatch.call(memory._session, registry.find("compile"), {})
        first = milliseconds(workspace, "[status:done]", for_agent=True)
        print(f"An agent's first filter, which screens all front matter for secrets: {first:,.0f} ms\n")
        kinds = kinds_of_query(paragraphs)
        times = {(name, for_agent): [] for name in kinds for for_agent in (False, True)}
        for _ in range(QUERIES):  # In turns, so that a busy machine weighs on each kind alike.
            for name, for_agent in times:
                times[name, for_agent].append(milliseconds(workspace, kinds[name](), for_agent=for_agent))
    print("| Query | Median (ms) | Times plain | For an agent (ms) | Times plain |\n|---|--:|--:|--:|--:|")
    medians = {key: statistics.median(values) for key, values in times.items()}
    for name in kinds:
        pairs = ((medians[name, for_agent], medians["Two words", for_agent]) for for_agent in (False, True))
        print(f"| {name} | " + " | ".join(f"{own:.1f} | {own / plain:.2f}" for own, plain in pairs) + " |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the notes and their database here")
    kept = parser.parse_args().keep
    with scratch() as scratch_folder:
        if kept:
            os.environ["REMIND_LS_HOME"] = str(kept.resolve() / "home")
        measure(kept.resolve() if kept else scratch_folder)
