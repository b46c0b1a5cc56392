"""Run verbs that write several files while another program edits those files, and kill some of them.

    python -m tests.reliability.interference FOLDER ROUNDS

Each outside edit adds a line that stands nowhere else. After every verb, each such line must be in a file or in
history. A verb runs in a fork, and the edits are made from inside it, just before a step chosen by the seed.
"""

import os
import random
import shutil
import signal
import sys
import traceback
from contextlib import closing, suppress
from pathlib import Path

from remind_ls import Memory, RemindError
from remind_ls.store.store import Store
from tests.reliability.killing import call_before_each_step
from tests.support.stored import every_version

_VERBS_PER_ROUND = 6


class Outsider:
    """Saves as other programs do: by appending, or by renaming a new file over the old one."""

    def __init__(self, root, ledger, chance):
        self.root, self.ledger, self.chance = root, ledger, chance

    def edit(self, path=None, *, may_rename=True):
        path = path or self.chance.choice(sorted(self.root.rglob("*.md")))
        line = f"Line {self.chance.getrandbits(64):x}.\n".encode()
        if may_rename and path.exists() and self.chance.random() < 0.5:
            (new := path.with_name(".outside")).write_bytes(path.read_bytes() + b"\n" + line)
            new.replace(path)
        else:
            with open(path, "ab") as file:
                file.write(b"\n" + line)
        with open(self.ledger, "ab") as file:
            file.write(line)


def some_verb(memory, root, chance):
    notes = sorted(path.relative_to(root).as_posix() for path in root.rglob("*.md"))
    snapshots = [snapshot["id"] for snapshot in memory.snapshots()["snapshots"]]
    name = f"moved{chance.getrandbits(16)}"
    verb, *arguments = chance.choice(
        [
            ("mv", chance.choice(notes), f"{name}.md"),
            ("mv", chance.choice(notes), f"{name}/{name}.md"),
            ("mv", chance.choice(notes).partition("/")[0], name),
            ("rollback", chance.choice(snapshots)),
            ("revert", chance.choice(snapshots)),
        ]
    )
    return lambda: getattr(memory, verb)(*arguments)


def note_about_to_go(event, arguments):
    """The note that this step replaces or removes, if it does."""
    if event not in ("os.rename", "os.remove"):
        return None
    path = Path(arguments[1] if event == "os.rename" else arguments[0])
    return path if path.suffix == ".md" and path.is_file() else None


def run_disturbed(root, ledger, chance):
    """In a fork. Returns whether it was killed."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL), "the verb crashed"
        return status != 0
    steps_left = chance.choice([chance.randrange(1, 150), None])
    outsider, rate = Outsider(root, ledger, chance), chance.choice([0.01, 0.03, 0.1])
    is_armed = is_editing = False

    def step(event, arguments):
        nonlocal steps_left, is_editing
        if is_editing or not is_armed:
            return
        if steps_left is not None and not (steps_left := steps_left - 1):
            os.kill(os.getpid(), signal.SIGKILL)
        is_editing = True
        note = note_about_to_go(event, arguments)
        if note is None and chance.random() < rate:
            outsider.edit()
        # The note has been compared for the last time. An append to it now is found afterwards, though not if the
        # process is killed first. Nothing can find a rename over it.
        if note is not None and steps_left is None and chance.random() < 0.2:
            outsider.edit(note, may_rename=False)
        is_editing = False

    try:
        call_before_each_step(root, step)
        with Memory(root) as memory:
            verb = some_verb(memory, root, chance)
            is_armed = True
            with suppress(RemindError):  # Refusing is fine. Losing is not.
                verb()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
        os._exit(1)


def run_round(folder, seed):
    shutil.rmtree(live := folder / "live", ignore_errors=True)
    (root := live / "notes").mkdir(parents=True)
    os.environ["REMIND_LS_HOME"] = str(live / "home")
    chance, ledger, kills = random.Random(seed), live / "ledger", 0
    outsider = Outsider(root, ledger, chance)
    for number in range(6):
        (path := root / f"d{number % 2}" / f"n{number}.md").parent.mkdir(exist_ok=True)
        path.write_text(" ".join(f"[[d{other % 2}/n{other}]]" for other in range(6)) + "\n")
        outsider.edit(path)

    for _ in range(_VERBS_PER_ROUND):
        kills += run_disturbed(root, ledger, random.Random(chance.random()))
        if chance.random() < 0.5:
            outsider.edit()
        with Memory(root) as memory:
            report, database = memory.doctor(), Path(memory.stats()["db_path"])
        assert report["status"] == "pass", report
        with closing(Store(database)) as store:
            kept = b"".join([*every_version(store), *(path.read_bytes() for path in root.rglob("*.md"))])
        lost = [line for line in ledger.read_bytes().splitlines() if line not in kept]
        assert not lost, f"seed {seed}: {lost} is in no file and no version"
        assert not [*root.rglob(".remind-*.tmp")], f"seed {seed}: a temporary file is left among the notes"
    return kills, len(ledger.read_bytes().splitlines())


def main(folder, rounds):
    kills, edits = map(sum, zip(*(run_round(Path(folder).resolve(), seed) for seed in range(int(rounds))), strict=True))
    print(f"{rounds} rounds: {kills} kills, {edits} edits")


if __name__ == "__main__":
    main(*sys.argv[1:])
