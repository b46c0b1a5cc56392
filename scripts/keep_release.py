"""Keep what this version stores, for tests/releases/test_opening.py to open in every later one.

.venv/bin/python scripts/keep_release.py

The archive has a plain workspace with its `memory/` and `.remindb/`, a git repository whose memory is partly shared,
the data folder with `personal/` and the databases, and the answers that this version gives from them.
"""

import inspect
import json
import os
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import remind_ls
from remind_ls import Memory

REPOSITORY = Path(__file__).resolve().parent.parent

Call = tuple[str, dict[str, object]]

# None of these warms anything.
LISTINGS: list[Call] = [
    *((name, {}) for name in ("snapshots", "revisions", "list_episodes", "list_concepts", "list_tasks")),
    *((name, {}) for name in ("list_deleted", "entities", "context", "events")),
    ("tree", {"depth": 9}),
    ("delta", {"since_snapshot": 1}),
]
GARDEN_CALLS: list[Call] = [*LISTINGS, ("session_search", {"query": "beans"})]
PROJECT_CALLS: list[Call] = [
    *LISTINGS,
    ("notes", {"query": "[status:done]"}),
    ("backlinks", {"file": "design.md"}),
    ("history", {"anchor": "design.md:7"}),
    ("show", {"file": "design.md", "at": 1}),
    ("search", {"query": "is:deleted memcached", "peek": True}),
]


def use_garden(memory: Memory) -> None:
    winter = memory.root / "winter.md"
    memory.pin("beds/tomatoes.md:1", temperature=0.9)
    memory.relate(memory.node_at("winter.md", 1)["id"], target_id=memory.node_at("compost.md", 1)["id"], weight=2)
    for line in ("The frost came early.", "Fleece is in the shed."):
        winter.write_text(f"{winter.read_text('utf-8')}\n{line}\n", "utf-8")
        memory.compile()
    memory.mv("compost.md", "beds/heap.md")
    memory.summarize("winter.md:1", "Cover the beds.")
    memory.write("The hose has a leak near the tap.")

    memory.remember("The water butt holds 200 litres", episode_type="fact", entities=["tool:water butt"])
    memory.remember("We decided to mulch the beds with straw, because it keeps them moist", metadata={"bed": 2})
    memory.remember("Über den Winter:\n\n- 雪\n# not a heading", confidence=0.5)
    first = memory.task_add("Order the straw", priority="p0")["id"]
    memory.task_add("Mulch the beds", depends_on=[first])
    memory.task_update_status(first, "in_progress")
    memory.consolidate(force=True)
    memory.delete_episode(memory.remember("The gate is green")["id"])
    memory.ingest("We decided to run the pump at dawn, because the water is cool then.")

    memory.memory("add", "user", "Prefers short answers")
    memory.memory("add", "memory", "The allotment is plot 14")
    memory.pin_entry("user", "short answers")
    memory.record_message("user", "Sow the beans in May", conversation="spring")


def git(project: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=remind-ls", "-c", "user.email=remind-ls@example.org"]
    subprocess.run(["git", *identity, *arguments], cwd=project, check=True, capture_output=True)


def commit(project: Path) -> None:
    git(project, "add", "--all")
    git(project, "commit", "--message", "Work on the cache")


def write_rates(project: Path, extra: int) -> None:
    rates = [{"route": f"/page/{number}", "limit": number + extra} for number in range(300)]
    (project / "rates.json").write_text(json.dumps(rates, indent=1))


def make_project(project: Path) -> Path:
    (project / ".remindb").mkdir(parents=True)
    (project / ".remindb" / "config.json").write_text('{"formats": {"include": ["rates.json"]}}\n')
    (project / "README.md").write_text("# Shop\n\nSee [the design](design.md#cache). #docs\n")
    (project / "design.md").write_text(
        "---\nstatus: done\nrating: 7\n---\n# Cache\n\nEntries last an hour.\n\nWe tried memcached.\n"
    )
    (project / "safe.md").write_text("The combination is in the drawer.\n")
    (project / "limits.py").write_text("MOST_REQUESTS = 100\n")
    write_rates(project, 0)
    git(project, "init", "--template=", "--initial-branch=main")
    commit(project)
    return project


def use_project(memory: Memory) -> None:
    project = memory.root
    memory.compile()
    (project / "design.md").write_text("---\nstatus: done\nrating: 8\n---\n# Cache\n\nEntries last a day.\n")
    (project / "safe.md").unlink()
    write_rates(project, 1)
    memory.compile()
    memory.purge("safe.md")

    old = memory.remember("Use SQLite for the response cache", episode_type="decision")["id"]
    limit = memory.remember("A client may send 100 requests", entities=["file:limits.py"])["id"]
    task = memory.task_add("Measure the cache")["id"]
    memory.pin(limit)
    memory.share([old, limit, task])
    commit(project)

    memory.task_update_status(task, "in_progress")
    memory.remember("The response cache lives in Postgres", episode_type="decision", replaces=[old])
    (project / "limits.py").write_text("MOST_REQUESTS = 500\n")
    commit(project)
    memory.remember("The staging server sleeps at night")


def answers(memory: Memory, calls: list[Call]) -> list[list[object]]:
    """Each is a method, its arguments and its result."""
    return [[name, arguments, getattr(memory, name)(**arguments)] for name, arguments in calls]


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


if __name__ == "__main__":
    archive = REPOSITORY / "tests" / "releases" / f"{remind_ls.__version__}.tar.xz"
    if archive.exists():
        sys.exit(f"{archive.name} exists, and a release's files are never made again.")
    with tempfile.TemporaryDirectory(prefix="release-") as name:
        folder = Path(name).resolve()
        os.environ.update(REMIND_LS_HOME=str(folder / "home"), REMIND_LS_OFFLINE="1", TZ="UTC")
        os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
        time.tzset()
        garden = shutil.copytree(REPOSITORY / "examples" / "garden", folder / "garden")
        (garden / ".remindb").mkdir(exist_ok=True)
        (garden / ".remindb" / "config.json").write_text('{"temperature": {"cold_threshold": 0.2}}\n')
        with Memory(garden) as plain, Memory(make_project(folder / "project")) as in_git:
            use_garden(plain)
            use_project(in_git)
            kept = {"answers": answers(plain, GARDEN_CALLS), "project_answers": answers(in_git, PROJECT_CALLS)}
        methods = inspect.getmembers(Memory, inspect.isfunction)
        kept["methods"] = {name: [*inspect.signature(one).parameters][1:] for name, one in methods if name[0] != "_"}
        kept["names"] = remind_ls.__all__
        (folder / "kept.json").write_text(json.dumps(kept, indent=1))
        with tarfile.open(archive, "w:xz") as packed:
            for part in sorted(folder.iterdir()):
                packed.add(part, part.name, filter=anonymous)
