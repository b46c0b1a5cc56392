"""Keep what this version stores, for tests/releases/test_opening.py to open in every later one.

.venv/bin/python scripts/keep_release.py

The archive has a workspace with its `memory/` and `.remindb/`, the data folder with `personal/` and both databases,
and the answers that this version gives from them.
"""

import inspect
import json
import os
import shutil
import sys
import tarfile
import tempfile
import time
from pathlib import Path

import remind_ls
from remind_ls import Memory

REPOSITORY = Path(__file__).resolve().parent.parent


def use(memory: Memory) -> None:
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


def answers(memory: Memory) -> list[list[object]]:
    """Each is a method, its arguments and its result. None of them warms anything."""
    calls: list[tuple[str, dict[str, object]]] = [
        *((name, {}) for name in ("snapshots", "revisions", "list_episodes", "list_concepts", "list_tasks")),
        *((name, {}) for name in ("list_deleted", "entities", "context", "events")),
        ("tree", {"depth": 9}),
        ("delta", {"since_snapshot": 1}),
        ("session_search", {"query": "beans"}),
    ]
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
        time.tzset()
        garden = shutil.copytree(REPOSITORY / "examples" / "garden", folder / "garden")
        (garden / ".remindb").mkdir(exist_ok=True)
        (garden / ".remindb" / "config.json").write_text('{"temperature": {"cold_threshold": 0.2}}\n')
        with Memory(garden) as opened:
            use(opened)
            kept = {"answers": answers(opened)}
        methods = inspect.getmembers(Memory, inspect.isfunction)
        kept["methods"] = {name: [*inspect.signature(one).parameters][1:] for name, one in methods if name[0] != "_"}
        kept["names"] = remind_ls.__all__
        (folder / "kept.json").write_text(json.dumps(kept, indent=1))
        with tarfile.open(archive, "w:xz") as packed:
            for part in sorted(folder.iterdir()):
                packed.add(part, part.name, filter=anonymous)
