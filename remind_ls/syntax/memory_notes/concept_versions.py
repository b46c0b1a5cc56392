"""Which of a concept's notes is the concept.

A shared note is not written again. A change makes a new note, whose closing comment names all the versions that it
replaces. Where two people have each made one, a single note counts, and the next change takes in what they wrote.
"""

from collections.abc import Sequence
from enum import IntEnum

from remind_ls.syntax.memory_notes.concepts import ConceptNote, Line, line_hash


class VersionStanding(IntEnum):
    CURRENT = 0
    REPLACED = 1
    RIVAL = 2


def version_name(note: ConceptNote) -> str:
    """A hand edit changes it, so the edited note is a version that nothing has replaced."""
    return line_hash("\n".join([*(line.source for line in note.lines), str(bool(note.deleted)), *replaced_by(note)]))


def replaced_by(note: ConceptNote) -> list[str]:
    return str(note.state.get("after", "")).split()


def standings(notes: Sequence[ConceptNote]) -> list[VersionStanding]:
    """For all the notes with one id, in the order of their paths."""
    named = {name for note in notes for name in replaced_by(note)}
    if not named:  # There is one, or a sync tool has copied it.
        return [VersionStanding.CURRENT] * len(notes)
    is_open = [version_name(note) not in named and not note.state.get("removed") for note in notes]
    replaced = [note for note, holds in zip(notes, is_open, strict=True) if not holds]

    def rank(index: int) -> tuple[bool, bool, float]:
        note = notes[index]
        is_persons = bool(new_lines(note, replaced) or note.state.get("fixed"))
        return bool(note.deleted), is_persons, note.updated.timestamp() if note.updated else 0

    found = [VersionStanding.RIVAL if holds else VersionStanding.REPLACED for holds in is_open]
    if any(is_open):
        found[max((index for index, holds in enumerate(is_open) if holds), key=rank)] = VersionStanding.CURRENT
    return found


def new_lines(note: ConceptNote, others: Sequence[ConceptNote]) -> list[Line]:
    """What a person has written in one version, and is in none of the others."""
    known = {line_hash(line.source) for other in others for line in other.lines}
    written = (line for line in note.lines if not line.ours and line.role != "head" and line.source.strip())
    return [line for line in written if line_hash(line.source) not in known]
