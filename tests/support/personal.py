"""The personal notes as a test sees them, through a vault's `Memory`."""

import json

import pytest

from remind_ls import Memory

KEY = "AKIA" + "Q" * 16
HOUR, DAY = 3600, 86400


class Personal:
    def __init__(self, vault, home):
        self.vault, self.home, self.folder = vault, home, home / "personal"
        self.memory, self.clock = vault.memory, vault.clock

    def configure(self, **settings):
        (self.home / "config.json").write_text(json.dumps(settings))

    def limit(self, chars):
        self.configure(memory={"userCharLimit": chars, "memoryCharLimit": chars})

    def read(self, name="USER.md"):
        return (self.folder / name).read_bytes().decode()

    def write(self, content, name="USER.md"):
        self.folder.mkdir(exist_ok=True)
        (self.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())

    def entries(self, target="user"):
        (found,) = (one for one in self.memory.personal_files()["files"] if one["target"] == target)
        return [entry["text"] for entry in found["entries"]]

    def add(self, *texts, target="user"):
        for text in texts:
            self.clock.seconds += HOUR
            result = self.memory.memory("add", target, text)
        return result

    def say(self, text, conversation="one", role="user"):
        self.clock.seconds += 60
        return self.memory.record_message(role, text, conversation=conversation)

    def events(self, kind=None):
        return self.memory.events(type=kind, limit=1000)["events"]

    def as_workspace(self):
        return Memory(self.folder)


@pytest.fixture
def personal(vault, home):
    return Personal(vault, home)
