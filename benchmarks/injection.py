"""How often a hook gives the item that a prompt needs, how often it is silent when none is needed, and what it costs.

    python -m benchmarks.injection [FILE]... [--vault obsidian-help] [--show]
    python -m benchmarks.injection --cost CHECKOUT_OF_0.1.0

With no FILE it takes every `.txt` file of `benchmarks/prompts/`, and reports each apart. `--vault` puts other people's
notes into each workspace as well. `--show` lists the misses: do not use it on a held-out file.

A data file is UTF-8 text. Empty lines and those that start with `#` are skipped. Fields are parted by ` | `, and in the
last field `\\n` is a line break.

    = NAME                       Starts a project. It gets a workspace of its own, with the items that follow.
    KEY | TYPE | TEXT            An episode, remembered a day after the one before. KEY is one word, unique in the
                                 project. TYPE is fact, decision, observation, preference, spec, plan, task or outcome.
    KEY < OLD | TYPE | TEXT      The same, and it supersedes the episode OLD.
    KEY | note:PATH | TEXT       A paragraph of the person's note at PATH, such as docs/setup.md.
    ? KEYS | PROMPT              A prompt that needs one of these items. Several KEYS are parted by commas.
    ? - | PROMPT                 A prompt that needs no memory.
    ! KEYS | PATH                The file at PATH is about to be edited. `-` again means that nothing is needed.

Each prompt or edit is the first event of a conversation of its own, in which no brief has been given. It counts as
served if the hook's text holds the start of a needed item, and as silent only if the hook prints nothing.
"""

import argparse
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from typing import NamedTuple

from remind_ls import Memory
from remind_ls.clock import Clock
from remind_ls.models.tokens import token_counter
from remind_ls.personal.hooks import parse_event
from remind_ls.unasked.hook import answer
from tests.support import data

_RUNS = 21
_CONVERSATIONS = count()


class Case(NamedTuple):
    is_edit: bool
    needed: list[str]
    text: str


class Project(NamedTuple):
    name: str
    items: dict[str, tuple[str, str, str]]
    """By key: the type, the text, and the key of what it supersedes."""
    cases: list[Case]


class DailyClock(Clock):
    days = 0

    def now(self) -> float:
        return super().now() + (self.days - 1000) * 86400


def read_projects(file: Path) -> list[Project]:
    projects: list[Project] = []
    for number, line in enumerate(file.read_text("utf-8").splitlines(), 1):
        try:
            if line.startswith("= "):
                projects.append(Project(line[2:], {}, []))
            elif line.startswith(("? ", "! ")):
                keys, text = line[2:].split(" | ", 1)
                needed = [projects[-1].items[key.strip()][1] for key in keys.split(",") if key != "-"]
                projects[-1].cases.append(Case(line[0] == "!", needed, text.replace("\\n", "\n")))
            elif line.strip() and not line.startswith("#"):
                keys, kind, text = line.split(" | ", 2)
                key, _, old = keys.partition(" < ")
                projects[-1].items[key] = kind, text.replace("\\n", "\n"), old
        except (ValueError, LookupError) as error:
            sys.exit(f"{file}:{number} is not in the format that --help describes: {error!r}")
    return projects


def fill(root: Path, project: Project) -> None:
    clock, ids = DailyClock(), {}
    with Memory(root) as memory:
        memory._session.workspace.clock = clock
        for key, (kind, text, old) in project.items.items():
            clock.days += 1
            if kind.startswith("note:"):
                note = root / kind.removeprefix("note:")
                note.parent.mkdir(parents=True, exist_ok=True)
                with open(note, "a", encoding="utf-8") as file:
                    file.write(f"{text}\n\n")
            else:
                ids[key] = memory.remember(text, episode_type=kind)["id"]
                if old:
                    memory.supersede(ids[old], ids[key])
        memory.compile()


def event_for(root: Path, case: Case) -> bytes:
    edit = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": {"file_path": str(root / case.text)}}
    prompt = {"hook_event_name": "UserPromptSubmit", "prompt": case.text}
    common = {"session_id": f"c{next(_CONVERSATIONS)}", "cwd": str(root)}
    return json.dumps(common | (edit if case.is_edit else prompt)).encode()


def answers(file: Path, folder: Path, vault: str | None) -> Iterator[tuple[Case, str]]:
    notes = data.unpack(vault, folder) if vault else None
    for number, project in enumerate(read_projects(file)):
        (root := folder / f"project-{number}").mkdir()
        if notes:
            shutil.copytree(notes, root / "vault", ignore=shutil.ignore_patterns(".*"))
        fill(root, project)
        for case in project.cases:
            yield case, answer(parse_event(event_for(root, case)), None, sys.exit)


def measure(file: Path, folder: Path, vault: str | None, show: bool) -> None:
    tally, sizes, lines = Counter[tuple[bool, bool]](), [0], []
    tokens = token_counter(str(folder))
    tokens.load()
    for case, text in answers(file, folder, vault):
        starts = (" ".join(needed.split())[:60] for needed in case.needed)
        is_right = any(start in text for start in starts) if case.needed else not text
        tally[bool(case.needed), is_right] += 1
        if text:
            sizes.append(tokens.count(text))
            lines.append(text.count("\n- "))
        if show and not is_right:
            print(f"{'missed' if case.needed else 'spoke'}: {case.text}", *text.split("\n")[1:-1], sep="\n    ")

    def share(needs: bool) -> str:
        total = tally[needs, True] + tally[needs, False]
        return f"{tally[needs, True]} of {total} ({tally[needs, True] / max(total, 1):.0%})"

    given = f"{statistics.fmean(lines or [0]):.1f} | {max(sizes)}"
    print(f"| {file.stem} | {vault or 'none'} | {share(True)} | {share(False)} | {given} |", flush=True)


def measure_cost(folder: Path, release: Path) -> None:
    """The runs take turns, so that a busy machine slows them alike."""
    root = data.unpack("obsidian-help", folder)
    projects = read_projects(Path(__file__).with_name("prompts") / "development.txt")
    items = {f"{one.name} {key}": (*item[:2], "") for one in projects for key, item in one.items.items()}
    fill(root, Project("", items, []))
    with Memory(root) as memory:
        memory.memory("add", "user", "Prefers short answers")

    def run(checkout: Path, event: bytes = b"", *, expected: str | None) -> float:
        command = [sys.executable, "-m", "remind_ls", "context", *["--hook"] * bool(event)]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        environment = os.environ | {"PYTHONPATH": str(checkout)}
        done = subprocess.run(command, cwd=root, env=environment, input=event, capture_output=True, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        shown = done.stdout.decode()
        assert (expected in shown if expected else "remind-memory" not in shown) and not done.stderr, done
        return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000

    def hook(text: str, expected: str | None, *, is_edit: bool = False) -> Callable[[], float]:
        return lambda: run(data.REPOSITORY, event_for(root, Case(is_edit, [], text)), expected=expected)

    def start() -> float:
        event = {"hook_event_name": "SessionStart", "session_id": f"c{next(_CONVERSATIONS)}", "cwd": str(root)}
        return run(data.REPOSITORY, json.dumps(event).encode(), expected="Open tasks")

    def after_a_change() -> float:
        with Memory(root) as memory:
            memory.remember(f"Crate {next(_CONVERSATIONS)} was shelved")
        return hook("run pytest with -n auto", "corrupt")()

    jobs = {
        "0.1.0's `context`": lambda: run(release, expected="short answers"),
        "The first prompt after a change to memory or notes": after_a_change,
        "A prompt on which nothing bears": hook("thanks, that looks good", None),
        "A prompt that gets an episode": hook("run pytest with -n auto", "corrupt"),
        "A prompt that gets a note": hook("how do I embed a PDF with a page number and height?", "(note"),
        "An edit that gets an episode": hook("src/ledger/limits.py", "gateway", is_edit=True),
        "The start of a conversation": start,
    }
    rounds = [[job() for job in jobs.values()] for _ in range(_RUNS)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    print(f"| With {len(items)} items in memory | CPU, ms | Times 0.1.0's |\n|---|---:|---:|")
    for name, median in zip(jobs, medians, strict=True):
        print(f"| {name} | {median:.0f} | {median / medians[0]:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
    parser.add_argument("--vault", help="the name of an archive of notes in the data folder")
    parser.add_argument("--show", action="store_true", help="list the misses")
    parser.add_argument("--cost", type=Path, metavar="CHECKOUT", help="compare CPU time with that release's")
    options = parser.parse_args()
    os.environ.pop("CLAUDE_PROJECT_DIR", None)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch).resolve()
        os.environ |= {"REMIND_LS_HOME": str(folder / "home"), "TIKTOKEN_CACHE_DIR": str(folder / "tiktoken")}
        data.fill_token_cache(folder / "tiktoken")
        if options.cost:
            measure_cost(folder, options.cost.resolve())
            return
        print("| Prompts | Vault | Needed item given | Silent when none is needed | Items given | Most tokens |")
        print("|---|---|---:|---:|---:|---:|")
        for file in options.files or sorted(Path(__file__).with_name("prompts").glob("*.txt")):
            measure(file, Path(tempfile.mkdtemp(dir=folder)), options.vault, options.show)


if __name__ == "__main__":
    main()
