"""An agent that fires its hooks at a vault, in this process."""

import json
from itertools import count

from remind_ls.personal.hooks import parse_event
from remind_ls.unasked.hook import answer

_IDS = count()


class Chat:
    """One conversation. A warning fails the test, unless `warnings` is a list."""

    def __init__(self, root, warnings=None, **fields):
        self.fields = {"session_id": f"chat-{next(_IDS)}", "cwd": str(root)} | fields
        self.warnings = warnings

    def event(self, name, **fields):
        return json.dumps({"hook_event_name": name} | self.fields | fields)

    def fire(self, name, **fields):
        warnings = [] if self.warnings is None else self.warnings
        text = answer(parse_event(self.event(name, **fields).encode()), None, warnings.append)
        assert self.warnings is not None or not warnings
        return text

    def start(self, source="startup", **fields):
        return self.fire("SessionStart", source=source, **fields)

    def say(self, prompt, **fields):
        return self.fire("UserPromptSubmit", prompt=prompt, **fields)

    def edit(self, path, **arguments):
        return self.fire("PreToolUse", tool_name="Edit", tool_input={"file_path": str(path), **arguments})


def items(text):
    """The texts of the items that were given, without their sources."""
    return [line[2:].rpartition(" (")[0] for line in text.split("\n") if line.startswith("- ")]
