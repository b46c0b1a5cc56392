"""A folder of notes with a `Memory` on it, and a clock that tests move."""

import json
import subprocess
import sys
import threading
import time
from pathlib import Path

from remind_ls import Memory
from remind_ls.clock import Clock
from remind_ls.workspace.service.ticker import Ticker

LONG_TEXT = " ".join(f"Step {n} of the spring plan moves tray {n} to the cold frame by the wall." for n in range(16))


class StillClock(Clock):
    def __init__(self):
        self.seconds = 1_700_000_000.0

    def now(self):
        return self.seconds

    def uptime(self):
        return self.seconds - 1_000_000


class Vault:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(exist_ok=True)
        self.clock = StillClock()
        self._memory = None

    @property
    def memory(self):
        if self._memory is None:
            self._memory = Memory(self.root)
            self.workspace.clock = self.clock
        return self._memory

    @property
    def workspace(self):
        return self.memory._session.workspace

    def close(self):
        if self._memory:
            self._memory.close()
            self._memory = None

    def write(self, files):
        for name, content in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            text = json.dumps(content) if isinstance(content, dict) else content
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return self

    def save(self, files):
        """Write files, a little later than anything before, and return the snapshot that it makes."""
        self.clock.seconds += 1
        return self.write(files).memory.compile()["snapshot_id"]

    def configure(self, **sections):
        return self.write({".remindb/config.json": sections})

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def files(self, pattern="*.md"):
        paths = sorted(path for path in self.root.rglob(pattern) if path.is_file())
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths}

    def nodes(self):
        self.memory.compile()
        return self.workspace.store.nodes.live()

    def ids(self):
        return {node.content: node.id for node in self.nodes()}

    def id(self, part):
        (found,) = (node.id for node in self.nodes() if part in node.content)
        return found

    def temperature(self, part):
        node = self.workspace.store.nodes.get(self.id(part))
        return self.memory.node_at(node.path, node.line + 1)["temperature"]

    def idle(self, hours):
        """Let time pass with a server up."""
        self.memory.compile()
        ticker = Ticker(self.workspace)
        self.clock.seconds += hours * 3600
        ticker.tick()

    def shell(self, *arguments, **options):
        command = [sys.executable, "-m", "remind_ls", *map(str, arguments)]
        defaults = {"cwd": self.root, "capture_output": True, "encoding": "utf-8", "timeout": 120}
        return subprocess.run(command, check=False, **defaults | options)

    def git(self, *arguments):
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        subprocess.run(["git", *identity, *arguments], cwd=self.root, check=True, capture_output=True)


def until(condition, seconds=30):
    """Ask until the answer is true, for what a server does without saying so. Returns that answer."""
    deadline = time.monotonic() + seconds
    while not (answer := condition()):
        assert time.monotonic() < deadline, "the condition never held"
        threading.Event().wait(0.02)
    return answer
