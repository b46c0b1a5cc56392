"""A line with a checkbox, and the fields that Obsidian's Tasks plugin gives it."""

import re
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from remind_ls.text.patterns import lazy_regex

CHECKBOX = lazy_regex(r"^([ \t>]*(?:[-+*]|\d{1,9}[.)])[ \t]+)\[([ xX/])\][ \t]+(\S.*)", re.MULTILINE)
_STATUSES = {" ": "todo", "/": "in_progress", "x": "done", "X": "done"}
_DAY = r"\d{4}-\d\d-\d\d"
_IDS = r"[\w-]+(?: *, *[\w-]+)*"
# By the plugin's name for each in its Dataview format: the signs of its emoji format, and the value.
_SPELLINGS = {
    "due": ("📅📆🗓", _DAY),
    "scheduled": ("⏳⌛", _DAY),
    "start": ("🛫", _DAY),
    "created": ("➕", _DAY),
    "completion": ("✅", _DAY),
    "repeat": ("🔁", r"[a-zA-Z0-9, !]*[a-zA-Z0-9!]"),
    "id": ("🆔", r"[\w-]+"),
    "dependsOn": ("⛔", _IDS),
}
_FIELDS = {
    name: lazy_regex(rf"[{signs}]\ufe0f?\s*({value})|[\[(] *{name}:: *({value}) *[\])]")
    for name, (signs, value) in _SPELLINGS.items()
}
_BLOCK_ID = lazy_regex(r"\s\^[a-zA-Z0-9-]+$")


class Box(NamedTuple):
    lead: str
    """What stands before the box: quote marks, the indent and the bullet."""
    mark: str
    content: str

    def __str__(self) -> str:
        return f"{self.lead}[{self.mark}] {self.content}"

    @property
    def status(self) -> str:
        return _STATUSES[self.mark]

    def field(self, name: str) -> str | None:
        found = _FIELDS[name].search(self.content)
        return found and (found[1] or found[2])

    def day(self, name: str) -> date | None:
        return day_in(self.content, name)

    def with_field(self, name: str, value: str, *, as_dataview: bool = False) -> "Box":
        """In place if it is there, else at the end but before a block id."""
        found = _FIELDS[name].search(self.content)
        if found:
            start, end = found.span(1 if found[1] else 2)
            return self._replace(content=self.content[:start] + value + self.content[end:])
        words = self.without_block_id().content.rstrip()
        written = f"  [{name}:: {value}]" if as_dataview else f" {_SPELLINGS[name][0][0]} {value}"
        return self._replace(content=words + written + self.content[len(words) :])

    def without(self, *names: str) -> "Box":
        content = self.content
        for name in names:
            if found := _FIELDS[name].search(content):
                content = content[: found.start()].rstrip() + content[found.end() :]
        return self._replace(content=content)

    def without_block_id(self) -> "Box":
        found = _BLOCK_ID.search(self.content.rstrip())
        return self._replace(content=self.content[: found.start()]) if found else self


def read_box(line: str) -> Box | None:
    found = CHECKBOX.match(line)
    return Box(*found.groups()) if found else None


def day_in(text: str, field: str) -> date | None:
    """None too for a day that the calendar lacks."""
    found = _FIELDS[field].search(text)
    with suppress(ValueError):
        return date.fromisoformat(found[1] or found[2]) if found else None
    return None
