"""Edit JSON that may have comments and trailing commas, changing no character but those of the value at hand.

The standard parser reads a copy in which those extras are blanked, so its offsets hold for the text itself.
"""

import json
import re
from typing import Any, NamedTuple

Keys = tuple[str | int, ...]

_STRING = r'"(?:[^"\\]++|\\.)*+"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*.*?\*/)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{]\s*,|(,)(?=\s*[\]}}])")
_GAP = re.compile(r"[\s:]*")
_DECODER = json.JSONDecoder()


class _JsonMember(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int
    comma: int | None


class JsonText:
    def __init__(self, text: str) -> None:
        """Raises ValueError with the place of a mistake."""
        if not _blanked(text, _COMMENT).strip():
            text += "{}\n" if text.endswith("\n") or not text else "\n{}\n"
        self._read(text)
        indent = re.search(r'^[ \t]+(?=")', text, re.MULTILINE)
        self._unit = indent[0] if indent else "  "

    def put(self, keys: Keys, value: object) -> None:
        """Set a value whose parent exists. An index past the end of a list appends."""
        opening, members, closing = self._container(keys[:-1])
        member = _named(members, keys[-1])
        if member:
            is_on_one_line = "\n" not in self.text[member.value_start : member.end]
            spelled = self._spelled(value, None if is_on_one_line else self._indent_at(member.start))
            self._read(self.text[: member.value_start] + spelled + self.text[member.end :])
            return
        name = f"{json.dumps(keys[-1], ensure_ascii=False)}: " if isinstance(keys[-1], str) else ""
        outer = self._indent_at(opening)
        last = members[-1] if members else None
        # After any comment that precedes the bracket.
        at = len(self.text[:closing].rstrip())
        if last and "\n" not in self.text[opening:closing]:
            added = " " + name + self._spelled(value, None)
        else:
            indent = self._indent_at(last.start) if last else outer + self._unit
            added = f"\n{indent}{name}{self._spelled(value, indent)}"
        if last and last.comma is not None:
            added += ","
        if not last and "\n" not in self.text[at:closing]:
            added += f"\n{outer}"
        text = self.text[:at] + added + self.text[at:]
        self._read(text[: last.end] + "," + text[last.end :] if last and last.comma is None else text)

    def delete(self, keys: Keys) -> None:
        """Comments before and after the value stay."""
        opening, members, closing = self._container(keys[:-1])
        member = _named(members, keys[-1])
        assert member
        head, tail = self.text[: member.start], self.text[member.end :]
        if member.comma is not None:
            tail = self.text[member.end : member.comma] + self.text[member.comma + 1 :]
        elif len(members) > 1:
            comma = members[-2].comma
            assert comma is not None
            head = head[:comma] + head[comma + 1 :]
        if re.search(r"\n[ \t]*\Z", head) and re.match(r"[ \t]*\n", tail):
            head, tail = head.rstrip(" \t"), tail.lstrip(" \t")[1:]
        elif not re.search(r"\n[ \t]*\Z", head):
            head = head.rstrip(" \t")
        text = head + tail
        closing -= len(self.text) - len(text)
        self._read(text if text[opening + 1 : closing].strip() else text[: opening + 1] + text[closing:])

    def _read(self, text: str) -> None:
        self.text = text
        self._with_commas = _blanked(text, _COMMENT)
        self._strict = _blanked(self._with_commas, _TRAILING_COMMA)
        self.data: Any = json.loads(self._strict)

    def _container(self, keys: Keys) -> tuple[int, list[_JsonMember], int]:
        """The offsets of its brackets, with its members between them."""
        opening = self._after_gap(0)
        for key in keys:
            member = _named(self._members(opening)[0], key)
            assert member
            opening = member.value_start
        return opening, *self._members(opening)

    def _members(self, opening: int) -> tuple[list[_JsonMember], int]:
        members: list[_JsonMember] = []
        at = self._after_gap(opening + 1)
        while self._strict[at] not in "]}":
            key: str | int = len(members)
            start = at
            if self._strict[opening] == "{":
                key, at = _DECODER.raw_decode(self._strict, at)
            value_start = self._after_gap(at)
            end = _DECODER.raw_decode(self._strict, value_start)[1]
            at = self._after_gap(end)
            comma = at if self._with_commas[at] == "," else None
            members.append(_JsonMember(key, start, value_start, end, comma))
            at = at if comma is None else self._after_gap(comma + 1)
        return members, at

    def _after_gap(self, at: int) -> int:
        gap = _GAP.match(self._with_commas, at)
        return gap.end() if gap else at

    def _indent_at(self, at: int) -> str:
        line = self.text[self.text.rfind("\n", 0, at) + 1 : at]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _spelled(self, value: object, indent: str | None) -> str:
        if indent is None:
            return json.dumps(value, ensure_ascii=False)
        return json.dumps(value, ensure_ascii=False, indent=self._unit).replace("\n", "\n" + indent)


def _blanked(text: str, pattern: re.Pattern[str]) -> str:
    return pattern.sub(lambda found: re.sub(".", " ", found[0]) if found[1] else found[0], text)


def _named(members: list[_JsonMember], key: str | int) -> _JsonMember | None:
    found = [member for member in members if member.key == key]
    if len(found) > 1:
        raise ValueError(f"the key {key!r} is given twice")
    return found[0] if found else None
