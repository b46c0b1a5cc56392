"""The reports that a person has asked not to see, by a comment in the note or by the setting `links.ignore`."""

import re
from fnmatch import fnmatchcase

from remind_ls.notes.diagnostics.problems import CheckedFile, Problem
from remind_ls.syntax.markdown.marks import Piece

_MARK = "remind-ignore"
_COMMENT = re.compile(
    rf"(?<!`)(?:<!--|\{{/\*)\s*+{_MARK}(-file)?((?:[\s,]++[a-z]++(?:-[a-z]++)*+)*+)\s*+(?:-->|\*/\}})"
)


class Silence:
    def __init__(self, file: CheckedFile) -> None:
        self._patterns = file.view.workspace.settings.links.ignore
        self._comments: list[tuple[range | None, list[str]]] = []
        """Each with the lines that it covers, or None for all, and the codes that it names, if any."""
        note = file.note
        for index, block in enumerate(note.blocks):
            for found in _COMMENT.finditer(block.text) if _MARK in block.text else ():
                start, end = note.span_of(index, Piece(found[0], found.start()))
                if block.type == "code" and start.line not in note.prose_lines and not note.is_prose(start):
                    continue
                before = block.text[: found.start()].rpartition("\n")[2]
                line = start.line
                if not before.strip(" \t>"):  # On a line of its own it speaks of the next line that has text.
                    is_last = not block.text[found.end() :].strip() and index + 1 < len(note.blocks)
                    line = note.starts[index + 1] if is_last else end.line + 1
                lines = None if found[1] else range(start.line, line + 1)
                self._comments.append((lines, found[2].replace(",", " ").split()))

    def covers(self, code: str, problem: Problem) -> bool:
        for lines, codes in self._comments:
            if (lines is None or problem.span.start.line in lines) and (not codes or code in codes):
                return True
        target = (problem.link.link.target.text or problem.link.link.label.text) if problem.link else ""
        return bool(target) and any(fnmatchcase(target, pattern) for pattern in self._patterns)
