"""Index what the notes of the memory folder say about episodes and concepts."""

import posixpath

from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.memory_notes.concepts import read_concept, read_marks, read_state
from remind_ls.syntax.memory_notes.episodes import entries_in
from remind_ls.workspace.workspace import Workspace

EPISODES, CONCEPTS, SET_ASIDE = "episodes", "concepts", "consolidated"


def subfolder_of(path: str) -> str | None:
    """Which of our subfolders a note would be in, if its top folder is the memory's."""
    parts = path.split("/", 2)
    is_ours = len(parts) == 3 and parts[1] in (EPISODES, CONCEPTS, SET_ASIDE) and path.endswith(NOTE_SUFFIX)
    return parts[1] if is_ours else None


def index_memory(workspace: Workspace, path: str, file_id: int, note: Note | None) -> None:
    subfolder = subfolder_of(path)
    if subfolder is None:
        return
    if note and not workspace.mount.is_memory(path.partition("/")[0]):
        note = None
    episodes = workspace.store.episodes
    name = posixpath.basename(path).removesuffix(NOTE_SUFFIX)
    if subfolder == EPISODES:
        episodes.set_file(file_id, entries_in(note, name) if note else ())
        return
    episodes.concepts.clear_file(file_id)
    if note and note.blocks and subfolder == CONCEPTS:
        source = _text_of(note)
        episodes.concepts.add(file_id, name, read_concept(source, name), source)
    elif note:
        states = filter(None, (read_state(line) for block in note.blocks for line in block.text.split("\n")))
        episodes.concepts.take_in(file_id, (pair for state in states for pair in read_marks(state).items()), set())


def _text_of(note: Note) -> str:
    """All but its rules, which are no blocks. So what is written back starts from the file, not from this."""
    lines: list[str] = []
    for block, start in zip(note.blocks, note.starts, strict=True):
        lines += [""] * (start - len(lines)) + block.text.split("\n")
    return "\n".join(lines)
