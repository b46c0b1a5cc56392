"""Index what the notes of the memory folder say about episodes and concepts."""

import posixpath
from dataclasses import replace

from remind_ls.store.store import Store
from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.memory_notes.changes import DAMAGED, is_damaged, read_change
from remind_ls.syntax.memory_notes.concepts import read_concept, read_marks, read_state
from remind_ls.syntax.memory_notes.episodes import entries_in, lines_in, write_entry
from remind_ls.syntax.memory_notes.merging import SUCCESSOR, write_merged
from remind_ls.workspace.compile.shared_pins import apply_pins, pins_in
from remind_ls.workspace.memory.layout import CHANGES, CONCEPTS, EPISODES, subfolder_of
from remind_ls.workspace.workspace import Workspace


class MemoryIndex:
    """Give it each changed note, and call `finish` once their nodes are stored."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._store = workspace, workspace.store
        self._episodes: set[str] = set()
        self._concepts: set[str] = set()
        self._was_touched = False

    def add(self, path: str, file_id: int, note: Note | None) -> None:
        mount = self._workspace.mount
        self._was_touched |= path.startswith(mount.name + "/")
        subfolder = subfolder_of(path)
        if subfolder is None:
            return
        if note and not mount.is_memory(path.partition("/")[0]):
            note = None
        table = self._store.episodes
        name = posixpath.basename(path).removesuffix(NOTE_SUFFIX)
        if subfolder == EPISODES:
            self._episodes |= table.set_file(file_id, entries_in(note, name) if note else ())
        elif subfolder == CHANGES:
            found = entries_in(note, name) if note else ()
            records = [(placed, change) for placed in found if (change := read_change(placed.entry))]
            for placed in found:
                if is_damaged(placed.entry):
                    self._workspace.listener.message("warning", f"the record at {path}:{placed.line + 1} {DAMAGED}")
            self._episodes |= table.changes.set_file(file_id, records)
            table.changes.set_pins(file_id, pins_in(lines_in(note)) if note else {})
        else:
            self._concepts.update(filter(None, [table.concepts.id_of_file(file_id)]))
            table.concepts.clear_file(file_id)
            if note and note.blocks and subfolder == CONCEPTS:
                source = "\n".join(lines_in(note))
                concept = read_concept(source, name)
                table.concepts.add(file_id, name, concept, source)
                self._concepts.add(concept.id)
            elif note:
                states = filter(None, map(read_state, lines_in(note)))
                table.concepts.take_in(file_id, (pair for state in states for pair in read_marks(state).items()), set())

    def finish(self) -> dict[str, int]:
        """Work out what depends on several notes. Returns the path and id of each file that now reads differently."""
        table = self._store.episodes
        files: dict[str, int] = {}
        if self._episodes:
            episodes = table.changes.to_merge(self._episodes)
            for episode_id, differs in episodes.items():
                _merge(self._store, episode_id, differs=differs)
            files |= table.changes.files_of(episodes)
        for concept_id in self._concepts:
            files |= _choose_version(self._store, concept_id)
        if self._was_touched:
            apply_pins(self._store, self._workspace.mount.name)
        return files


def _merge(store: Store, episode_id: str, *, differs: bool) -> None:
    table = store.episodes
    versions = table.changes.versions(episode_id)
    if versions is None:
        table.changes.set_merged(episode_id, None)
        return
    entry = versions.merged(lambda successor: _outcome_of(store, successor))
    entry = replace(entry, conflicted_file=table.conflicted_file(episode_id))
    merged = write_merged(entry) if differs else None
    table.changes.set_merged(episode_id, merged, contested=len(versions.sides(SUCCESSOR)) > 1)
    table.show_as(entry, "\n".join(write_entry(entry)) if differs else None)


def _outcome_of(store: Store, episode_id: str) -> str | None:
    """The last in the line of an episode's successors, or None if it is deleted."""
    line: list[str] = []
    while episode_id not in line:
        versions = store.episodes.changes.versions(episode_id)
        entry = versions.merged() if versions else None
        if entry and entry.deleted:
            return line[-1] if line else None
        line.append(episode_id)
        successor = entry.metadata.get(SUCCESSOR) if entry else None
        episode_id = successor if isinstance(successor, str) else episode_id
    return line[-1]


def _choose_version(store: Store, concept_id: str) -> dict[str, int]:
    """A concept's pin passes to the note that has become the concept."""
    concepts = store.episodes.concepts
    changed = concepts.set_standings(concept_id)
    current = [row.path for row in concepts.by_ids([concept_id], ())] if changed else []
    former = [path for path in changed if path not in current]
    pinned = [node.id for path in former for node in store.nodes.in_file(path) if node.pinned] if current else []
    if pinned:
        by_agent = not store.heat.pinned_by_person(pinned)
        store.heat.set_pinned(pinned, False)
        store.heat.set_pinned([node.id for node in store.nodes.in_file(current[0])], True, by_agent=by_agent)
    return changed
