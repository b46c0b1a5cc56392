"""Kill a process at one step after another of some work, and check what it leaves.

    python -m tests.reliability.killing SCENARIO FOLDER KILLS

A step is a call that touches a file, or an SQL statement that writes. The work runs in a fork, which sends itself
SIGKILL just before the chosen step. With fewer kills than steps they are a seeded sample; with more, the scenario is
built again from another seed.
"""

import os
import random
import re
import shutil
import signal
import sqlite3
import subprocess
import sys
import tarfile
import traceback
from contextlib import closing
from pathlib import Path

from remind_ls import Memory
from remind_ls.store.connection import connect
from remind_ls.store.schema import MIGRATIONS
from remind_ls.workspace.compile import batches, compiler
from tests.support.data import REPOSITORY
from tests.support.stored import every_version

_FILE_EVENTS = {
    "open",
    "os.link",
    "os.rename",
    "os.remove",
    "os.mkdir",
    "os.rmdir",
    "os.chmod",
    "os.chown",
    "os.truncate",
}
_WRITES = re.compile(r"\s*(INSERT|UPDATE|DELETE|COMMIT|CREATE|ALTER|DROP|VACUUM|PRAGMA \w+ =)")
_WORDS = "tomato bean frame water frost seed tray compost wall shade".split()  # noqa: SIM905


class Scenario:
    """`before` and `after` are the notes without the work and with all of it."""

    def __init__(self, root, chance):
        self.root, self.chance = root, chance
        self.before = self.after = None

    def prose(self):
        return " ".join(self.chance.choices(_WORDS, k=self.chance.randrange(4, 30))) + "."

    def fill(self, count):
        for number in range(count):
            (path := self.root / f"d{number % 3}" / f"n{number}.md").parent.mkdir(exist_ok=True)
            path.write_text(f"# Note {number}\n\n{self.prose()} [[n0]]\n\n{self.prose()}\n")

    def notes(self):
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in self.root.rglob("*.md")}

    def prepare(self, memory):
        self.fill(self.chance.randrange(6, 12))
        memory.pin("d0/n0.md:1")

    def work(self):
        with Memory(self.root) as memory:
            self.act(memory)

    def check_wreck(self):
        for path, data in self.notes().items():
            assert data in (self.before.get(path), self.after.get(path)), f"{path} is half written"

    def check(self, memory):
        assert self.notes() in (self.before, self.after), "some files have the change and some have not"
        if self.notes() == self.before:
            self.act(memory)
        assert self.notes() == self.after


class FirstWrite(Scenario):
    def act(self, memory):
        memory.write("The frost came on Monday.")

    def check(self, memory):
        super().check(memory)
        assert (self.root / "memory" / ".gitignore").exists()
        assert len(memory.search("monday")["hits"]) == 1


class Write(FirstWrite):
    def prepare(self, memory):
        super().prepare(memory)
        memory.write(self.prose())


class Accept(Scenario):
    def prepare(self, memory):
        super().prepare(memory)
        memory.summarize("d1/n1.md:5", "Short.")

    def act(self, memory):
        memory.accept("d1/n1.md:5")


class Rollback(Scenario):
    def prepare(self, memory):
        super().prepare(memory)
        self.fill(14)
        (self.root / "d1" / "n1.md").unlink()
        memory.compile()
        self.latest = self.notes()

    def act(self, memory):
        memory.rollback(1)

    def check_wreck(self):
        # A note that is taken to have been renamed gets its old text first, and its old name next.
        for path, data in self.notes().items():
            assert data == self.before.get(path) or data in self.after.values(), f"{path} is half written"

    def check(self, memory):
        super().check(memory)
        assert [one["message"] for one in memory.snapshots()["snapshots"]][:-2] == ["rollback to 1"]
        memory.rollback(2)
        assert self.notes() == self.latest


class FirstCompile(Scenario):
    """As an editor does it: in batches, with the words behind."""

    def prepare(self, memory):
        self.fill(7)

    def act(self, memory):
        batches._BATCH, compiler._INDEXED = 3, 8
        compiler.catch_up(memory._session.workspace, words_later=True)

    def check(self, memory):
        assert len(memory.search("note", limit=99)["hits"]) == len(self.before)
        assert len(memory.delta(0)["changes"]) == 3 * len(self.before)
        assert memory.stats()["relations"]["by_origin"] == {"parsed": len(self.before)}
        assert sorted(every_version(memory._session.store)) == sorted(self.before.values())
        memory.pin("d0/n0.md:1")


class Move(Scenario):
    def act(self, memory):
        memory.mv("d0/n0.md", "new/place.md")

    def check_wreck(self):
        assert self.notes().keys() in (self.before.keys(), self.after.keys())


class FolderMove(Scenario):
    def prepare(self, memory):
        super().prepare(memory)
        (self.root / "d0" / "map.png").write_bytes(b"map")

    def act(self, memory):
        memory.mv("d0", "new")

    def check(self, memory):
        super().check(memory)
        assert memory.rollback(1)["moved"] == {"new/map.png": "d0/map.png"}


class Consolidation(Scenario):
    """New concepts get random ids, so the notes differ from run to run and are compared by what they say."""

    def prepare(self, memory):
        super().prepare(memory)
        for number in range(9):
            entities = [f"subject:{_WORDS[number % 2 if number < 3 else number % 3]}"]
            memory.remember(self.prose(), episode_type="fact", entities=entities)
            memory.consolidate() if number == 2 else None
        memory.remember("Hello.")

    def act(self, memory):
        memory.consolidate()

    def check_wreck(self):
        for path, data in self.notes().items():
            assert data == self.before.get(path) or data.rstrip().endswith(b"-->"), f"{path} is half written"

    def check(self, memory):
        if self.notes() == self.before:
            self.act(memory)
        assert memory.stats()["memory"]["unconsolidated_episodes"] == 0, "some episodes were taken in and some not"
        made = memory.list_concepts()["concepts"]
        assert len(self.notes()) == len(self.after) and sum(one["instance_count"] for one in made) == 9
        latest = memory.snapshots()["snapshots"][0]
        assert latest["message"] == "consolidate: 7 episodes, built-in"
        memory.revert(latest["id"])
        assert self.notes() == self.before


class Migration(Scenario):
    """The runner is the real one. The step stands for any later format's."""

    STEP = ("ALTER TABLE nodes ADD COLUMN twice", "UPDATE nodes SET twice = 2 * tokens", "CREATE TABLE later (one)")

    def prepare(self, memory):
        super().prepare(memory)
        self.database = Path(memory.stats()["db_path"])

    def work(self):
        connect(self.database, (*MIGRATIONS, self.STEP)).close()

    def check_wreck(self):
        self.work()
        with closing(sqlite3.connect(self.database)) as db:
            assert db.execute("SELECT count(*) FROM nodes WHERE twice IS NOT 2 * tokens").fetchone() == (0,)
            assert db.execute("PRAGMA user_version").fetchone() == (len(MIGRATIONS) + 1,)
            db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")  # So that this version opens it for the checks.

    def check(self, memory):
        memory.restore(self.database.with_name("memory.db.backups") / f"format-{len(MIGRATIONS)}.db")


class Upgrade(Scenario):
    """The real steps, on a database that 0.1.0 made. It lies beside the workspace."""

    def prepare(self, memory):
        super().prepare(memory)
        self.database, finished = self.root.with_name("old.db"), self.root.with_name("finished.db")
        with tarfile.open(REPOSITORY / "tests" / "releases" / "0.1.0.tar.xz") as archive:
            (name,) = (name for name in archive.getnames() if re.search(r"/garden-\w+/memory\.db$", name))
            self.database.write_bytes(archive.extractfile(name).read())
        connect(shutil.copy(self.database, finished)).close()
        self.old, self.new = self.content(self.database), self.content(finished)

    @staticmethod
    def content(path):
        with closing(sqlite3.connect(path)) as db:
            tables = db.execute("SELECT name, sql FROM sqlite_master WHERE sql LIKE 'CREATE TABLE%'").fetchall()
            rows = {sql: db.execute(f"SELECT * FROM {name}").fetchall() for name, sql in tables}
            return db.execute("PRAGMA user_version").fetchone(), rows

    def work(self):
        connect(self.database).close()

    def check_wreck(self):
        assert self.content(self.database) in (self.old, self.new), "it is half migrated"

    def check(self, memory):
        self.work()
        assert self.content(self.database) == self.new != self.old
        assert self.content(self.database.with_name("old.db.backups") / "format-1.db") == self.old


class MemoryMove(Scenario):
    """A memory folder goes into a repository that has none, in one rename."""

    def prepare(self, memory):
        super().prepare(memory)
        for _ in range(3):
            memory.remember(self.prose(), episode_type="fact", entities=["subject:frost"])
        memory.consolidate(force=True)
        memory.write(self.prose())
        self.episodes = memory.list_episodes()["episodes"]
        self.snapshots = memory.snapshots()["snapshots"]
        subprocess.run(["git", "init"], cwd=self.root, check=True, capture_output=True)

    def notes(self):
        return {path.removeprefix(".git/remind/"): data for path, data in super().notes().items()}

    def act(self, memory):
        memory.stats()

    def check_wreck(self):
        assert self.notes() == self.before

    def check(self, memory):
        assert self.notes() == self.before and not [*self.root.glob("memory/*")]
        assert memory.snapshots()["snapshots"] == self.snapshots
        found = memory.list_episodes()["episodes"]
        assert [(one["id"], one["node_id"]) for one in found] == [(one["id"], one["node_id"]) for one in self.episodes]


class MemoryMerge(MemoryMove):
    """The repository has one already, as from another worktree, so the files go one by one."""

    def prepare(self, memory):
        super().prepare(memory)
        (self.root / ".git" / "remind" / "memory").mkdir(parents=True)


class RenamedRoot(Scenario):
    def work(self):
        Memory(self.root).close()  # Each run starts from a copy, which has another inode.
        self.root.rename(moved := self.root.with_name("moved"))
        with Memory(moved) as memory:
            memory.stats()
        moved.rename(self.root)

    def check_wreck(self):
        if not self.root.exists():
            self.root.with_name("moved").rename(self.root)

    def check(self, memory):
        assert self.notes() == self.before


SCENARIOS = {
    kind.__name__: kind
    for kind in (
        FirstCompile,
        FirstWrite,
        Write,
        Accept,
        Rollback,
        Move,
        FolderMove,
        Consolidation,
        Migration,
        Upgrade,
        MemoryMove,
        MemoryMerge,
        RenamedRoot,
    )
}


def call_before_each_step(folder, step):
    """From now on, call `step` with the event and its arguments. That cannot be undone, so do it in a fork."""

    def audit(event, arguments):
        if event in _FILE_EVENTS and (isinstance(arguments[0], int) or str(arguments[0]).startswith(str(folder))):
            step(event, arguments)

    def traced(*arguments, real=sqlite3.connect, **options):
        db, seen = real(*arguments, **options), [""]

        def trace(statement):
            kind = " ".join(statement.split()[:3])  # A run of inserts into one table is one step.
            if _WRITES.match(statement) and seen != [kind]:
                seen[0] = kind
                step("sql", (statement,))

        db.set_trace_callback(trace)
        return db

    sqlite3.connect = traced
    sys.addaudithook(audit)


def run_until(scenario, folder, last_step):
    """In a fork. Returns the number of steps if the work ends first, else None."""
    reading, writing = os.pipe()
    if child := os.fork():
        os.close(writing)
        with open(reading) as pipe:
            steps = pipe.read()
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL), "the work failed"
        return int(steps) if steps else None
    taken = 0

    def step(*_):
        nonlocal taken
        if (taken := taken + 1) == last_step:
            os.kill(os.getpid(), signal.SIGKILL)

    try:
        call_before_each_step(folder, step)
        scenario.work()
        os.write(writing, str(taken).encode())
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def try_seed(kind, folder, seed, most):
    live, kept = folder / "live", folder / "kept"

    def reset():
        shutil.rmtree(live)
        shutil.copytree(kept, live)

    for old in (live, kept):
        shutil.rmtree(old, ignore_errors=True)
    (root := live / "notes").mkdir(parents=True)
    os.environ["REMIND_LS_HOME"] = str(live / "home")
    scenario = kind(root, chance := random.Random(seed))
    with Memory(root) as memory:
        scenario.prepare(memory)
    shutil.copytree(live, kept)
    scenario.before = scenario.notes()
    reset()
    steps = run_until(scenario, live, None)
    scenario.after = scenario.notes()

    chosen = sorted(chance.sample(range(1, steps + 1), min(most, steps)))
    for step in chosen:
        reset()
        try:
            run_until(scenario, live, step)
            scenario.check_wreck()
            with Memory(root) as memory:
                assert memory.doctor()["status"] == "pass", memory.doctor()
                scenario.check(memory)
                assert memory.doctor()["status"] == "pass", memory.doctor()
                assert memory.stats()["temperature"]["pinned"] == 1, "an acknowledged pin is lost"
            assert not [*root.rglob(".remind-*.tmp")], "a temporary file is left among the notes"
        except Exception as error:
            error.add_note(f"seed {seed}, step {step} of {steps}")
            raise
    return len(chosen), steps


def main(name, folder, kills):
    done, seed = 0, 0
    while done < int(kills):
        made, steps = try_seed(SCENARIOS[name], Path(folder).resolve(), seed, int(kills) - done)
        done, seed = done + made, seed + 1
    print(f"{name}: {done} kills, {seed} seeds, about {steps} steps")


if __name__ == "__main__":
    main(*sys.argv[1:])
