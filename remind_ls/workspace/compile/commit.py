"""Write changed notes into the store: their nodes, names, links and history."""

import itertools
import operator
from collections import defaultdict
from collections.abc import Iterator, Sequence

from remind_ls.models.tokens import TokenCounter
from remind_ls.store.history.snapshots import NewChange
from remind_ls.store.nodes.files import Name
from remind_ls.store.nodes.nodes import NodeRow, NodeText
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.syntax.markdown.labels import label_of
from remind_ls.syntax.markdown.note import Note
from remind_ls.workspace.compile.episode_index import MemoryIndex
from remind_ls.workspace.compile.identity import DISTINCTIVE_LENGTH, RECENT_SECONDS, FileState, Identities, Plan
from remind_ls.workspace.compile.names import keys_of, names_of, occurrences, tags_of
from remind_ls.workspace.compile.overrides import refresh_overrides
from remind_ls.workspace.compile.reader import parse_note
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.compile.stretch import Stretch
from remind_ls.workspace.workspace import Workspace


def commit(workspace: Workspace, entries: Sequence[FileState], recorder: Recorder | None) -> None:
    """Call inside a transaction. Without a recorder there is no history, as when only pretending.

    The links that this affects are marked stale, for `resolve_stale`.
    """
    store = workspace.store
    now = recorder.now if recorder else workspace.clock.now()
    identities = Identities(store, entries, now, baselines=workspace.buffers.baselines)
    if not all(plan.keeps_sections() for plan in identities.plans):
        identities = Identities(store, entries, now)
    if recorder and (copies := _fresh_copies(workspace, identities, now) + _stand_ins(workspace, identities)):
        others = {copy.path: copy.file_id for copy in copies if all(copy.path != entry.path for entry in entries)}
        for path, file_id in others.items():
            data = store.versions.at(file_id, store.history.head_id())
            if data is not None:
                note = parse_note(path, data, workspace.flavour_of(path)).note
                entries = (
                    [*entries, FileState(path, note, data, workspace.buffers.hints(path, note))] if note else entries
                )
        identities = Identities(store, entries, now, retired=[copy.id for copy in copies])
    _Commit(workspace, identities, recorder, now).write()


def node_texts(
    plan: Plan, file_id: int, known: dict[str, NodeRow], tokens: TokenCounter, new_keys: Iterator[int]
) -> Iterator[NodeText]:
    """The nodes that a plan looks at, as it has them."""
    note = plan.entry.note
    ids = plan.ids
    prepared = plan.entry.prepared
    assert note
    estimated = prepared.estimated if prepared else not tokens.exact
    indexes = plan.indexes
    depths: dict[int | None, int] = {None: 0}
    depths.update((index, depth) for depth, index in enumerate(note.open_headings(indexes.start), 1))
    nth = 0
    for index, parent in zip(indexes, note.parents_in(indexes) if plan.stretch else note.parents, strict=True):
        block, line, node_id = note.blocks[index], note.starts[index], ids[index]
        depths[index] = depth = depths[parent] + 1
        nth = nth + 1 if index and note.starts[index - 1] == line else 0
        old = known.get(node_id)
        if prepared:
            count = prepared.tokens[index]
        else:
            count = old.tokens if old and old.hash == block.hash else tokens.count(block.text)
        key = old.key if old else next(new_keys)
        parent_id = None if parent is None else ids[parent]
        yield NodeText(
            key,
            node_id,
            file_id,
            parent_id,
            depth,
            line,
            block.type,
            block.given_label,
            block.hash,
            count,
            estimated,
            block.text,
            block.format,
            block.source_height,
            nth,
        )


def _fresh_copies(workspace: Workspace, identities: Identities, now: float) -> list[NodeRow]:
    """Nodes lately born as copies of text that is now removed: a move whose paste was saved first.

    Such a copy gives way, so that the text keeps its first id.
    """
    removed = identities.removed()
    leaving = {node.id for node in removed}
    by_file = defaultdict(list)
    for node in removed:
        others = [twin for twin in workspace.store.nodes.live_with_hash(node.hash, 3) if twin.id != node.id]
        if len(others) == 1 and (copy := others[0]).id not in leaving and not copy.pinned and not copy.role:
            untouched = copy.updated_at == copy.created_at
            if untouched and copy.created_at > max(node.created_at, now - RECENT_SECONDS):
                by_file[copy.file_id].append(copy)
    return [
        copy
        for copies in by_file.values()
        if sum(len(copy.content) for copy in copies) >= DISTINCTIVE_LENGTH
        for copy in copies
    ]


def _stand_ins(workspace: Workspace, identities: Identities) -> list[NodeRow]:
    """The nodes of moved text that was saved while the note that it came from still held their ids."""
    store, found = workspace.store, []
    for path, digest, indexes in workspace.buffers.expecting({node.id for node in identities.removed()}):
        file = store.files.get(path)
        if file and file.digest == digest and all(plan.entry.path != path for plan in identities.plans):
            found += [node for index, node in enumerate(store.nodes.in_file(path)) if index in indexes]
    return found


def _keeps_outline(stretch: Stretch, note: Note) -> bool:
    before, old, new, shift = stretch
    moves_places = shift and any(block.marks.anchors for block in note.blocks[new.stop :])
    return not moves_places and before.top == note.top and before.places_in(old) == note.places_in(new)


def _differing(hints: Sequence[str | None], ids: Sequence[str]) -> Iterator[tuple[int, str | None]]:
    return itertools.compress(enumerate(hints), map(operator.ne, hints, ids))


class _Commit:
    def __init__(self, workspace: Workspace, identities: Identities, recorder: Recorder | None, now: float) -> None:
        self._workspace, self._store = workspace, workspace.store
        self._identities = identities
        self._recorder = recorder
        self._now = now
        self._first_key = self._store.nodes.next_key()
        self._new_keys = itertools.count(self._first_key)
        self._born: list[tuple[NodeText, float, bool]] = []
        self._rewritten: list[tuple[NodeRow, NodeText]] = []
        self._moved: list[tuple[int, str | None, int, int, int]] = []
        self._changes: list[NewChange] = []
        self._edited: list[str] = []
        self._relocated: list[str] = []
        self._names: set[Name] = set()

    def write(self) -> None:
        store, workspace = self._store, self._workspace
        files, memory = {}, MemoryIndex(workspace)
        for plan in self._identities.plans:
            files[plan.entry.path] = file_id = plan.file.id if plan.file else store.files.ensure(plan.entry.path)
            self._record_version(plan, file_id)
            self._record_edit(plan, file_id)
            self._write_file(plan, file_id)
            memory.add(plan.entry.path, file_id, plan.entry.note)
        removed = self._identities.removed()
        self._changes += [NewChange(n.key, "rem", n.file_id, n.label, n.hash, n.content) for n in removed]

        born_in = self._record_changes()
        store.nodes.remove(removed, self._now)
        store.nodes.insert(self._born, store.heat.clock(), self._now, born_in=born_in)
        if born_in:
            store.births.record(born_in, self._first_key)
        store.nodes.rewrite(self._rewritten, self._now)
        store.nodes.move(self._moved)
        store.titles.follow(files.values())
        store.relations.mark_stale(keys_of(self._names), self._relocated + [node.id for node in removed])
        refresh_overrides(store, workspace.tokens, files | memory.finish())
        warmed = set(self._edited) - workspace.buffers.warmed
        if warmed:
            store.heat.warm(warmed, workspace.settings.temperature.access_boost, self._now)
        if self._recorder:
            workspace.buffers.warmed |= warmed

    def _record_changes(self) -> int:
        """Returns the snapshot in which the new nodes are born, or 0."""
        if not self._recorder:
            self._store.births.write_out(change.node_key for change in self._changes)
            return 0
        if self._changes:
            self._store.history.record(self._recorder.snapshot(), self._changes)
        return self._recorder.snapshot() if self._born else 0

    def _record_version(self, plan: Plan, file_id: int) -> None:
        entry, file = plan.entry, plan.file
        if not self._recorder:
            return
        versions = self._store.versions
        if entry.note is None:
            if versions.exists(file_id):
                versions.add(file_id, self._recorder.snapshot(), None)
        elif entry.data is not None and not (
            file and file.hash == content_hash(entry.data) and versions.exists(file_id)
        ):
            versions.add(file_id, self._recorder.snapshot(), entry.data, plan.renamed_from)

    def _record_edit(self, plan: Plan, file_id: int) -> None:
        """A move is no edit, and neither is the mending of links that goes with it."""
        entry, file, attention = plan.entry, plan.file, self._store.attention
        if not self._recorder or entry.note is None:
            return
        old = self._store.files.get(self._store.files.path(plan.renamed_from)) if plan.renamed_from else file
        if plan.renamed_from:
            attention.carry(plan.renamed_from, file_id)
        was_compiled = bool(plan.renamed_from or plan.old)
        data = entry.data or b""
        is_upkeep = self._recorder.is_upkeep or self._workspace.buffers.upkeep.made(entry.path, data)
        if not (was_compiled and old and (old.hash == content_hash(data) or is_upkeep)):
            attention.set_edited(file_id, self._now if entry.edited else None)

    def _write_file(self, plan: Plan, file_id: int) -> None:
        store = self._store
        entry = plan.entry
        note = plan.entry.note
        if note is None:
            store.files.set_removed(file_id)
            self._names |= store.files.set_names(file_id, ())
            store.relations.set_parsed(file_id, ())
            store.tags.set(file_id, ())
            store.properties.set(file_id, ())
            store.relations.mark_stale_into(file_id, whole_note_too=True)
            return
        top = note.block_at(note.top.line)
        top_id = None if top is None else plan.ids[top]
        store.relations.mark_stale_into(file_id, whole_note_too=not plan.file or plan.file.top_id != top_id)
        outline = None if plan.stretch and _keeps_outline(plan.stretch, note) else note.outline
        store.files.set_compiled(file_id, content_hash(entry.data or b""), note.digest, top_id, outline)
        if plan.stretch:
            changed_names = self._write_stretch(plan, plan.stretch, note, file_id)
        else:
            changed_names = self._write_marks(plan, note, file_id)
        self._names |= changed_names
        if any(name.kind == "route" for name in changed_names):  # Its relative links count from there.
            store.relations.mark_stale_from(file_id)
        if note.property_rows or plan.old:
            store.properties.set(file_id, note.property_rows)
        if plan.renamed_from:
            store.properties.carry_times(plan.renamed_from, file_id)
        if not self._recorder:  # Unsaved text counts as changed just now.
            store.properties.set_times(entry.path, self._now, self._now)
        # An id that its old note still holds on disk comes over when that note is saved.
        if self._recorder and (due := {at: hint for at, hint in _differing(entry.hints, plan.ids) if hint}):
            self._workspace.buffers.expect(entry.path, note, due)
        if self._recorder and entry.data:
            self._workspace.buffers.remember_stored(entry.path, note, len(entry.data) if plan.old else 0)
        self._workspace.buffers.remember_ids(entry.path, note, plan.ids)

        seeds = self._workspace.config.seeds
        heat = seeds.starting_heat(entry.path)
        pinned = seeds.pinned(entry.path)
        known = self._identities.nodes
        for new in node_texts(plan, file_id, known, self._workspace.tokens, self._new_keys):
            if new.id in known:
                self._update(known[new.id], new, entry.edited)
            else:
                self._born.append((new, heat, pinned))
                self._relocated.append(new.id)

    def _write_marks(self, plan: Plan, note: Note, file_id: int) -> set[Name]:
        """Store a note's links, tags and names. Returns the names that came or went."""
        store, path = self._store, plan.entry.path
        store.relations.set_parsed(file_id, occurrences(note, plan.ids))
        tags = tags_of(note)
        if tags or plan.old:
            store.tags.set(file_id, tags)
        return store.files.set_names(file_id, names_of(self._workspace.dialects.of(path), path, note))

    def _write_stretch(self, plan: Plan, stretch: Stretch, note: Note, file_id: int) -> set[Name]:
        """The same for a stretch of it, and move what lies below."""
        store, path = self._store, plan.entry.path
        before, old, new, shift = stretch
        store.relations.set_parsed(file_id, occurrences(note, plan.ids, new), [node.id for node in plan.old])
        dialect = self._workspace.dialects.of(path)
        had, has = names_of(dialect, path, before, old), names_of(dialect, path, note, new)
        gone = had - has and had - names_of(dialect, path, note)  # A heading may stand elsewhere too.
        below = before.starts[old.stop] if old.stop < len(before.blocks) else None
        if shift and below is not None:
            store.nodes.shift(file_id, below, shift)
        store.tags.replace(file_id, before.starts[old.start], below, tags_of(note, new), shift)
        return store.files.change_names(file_id, gone=gone, come=has - had)

    def _update(self, old: NodeRow, new: NodeText, edited: bool) -> None:
        returns, travels = old.removed_at is not None, old.file_id != new.file_id
        reshaped = (old.format, old.source_height, old.nth) != (new.format, new.source_height, new.nth)
        if returns or reshaped or (old.hash, old.type, old.given_label) != (new.hash, new.type, new.label):
            # A count that was carried over may have been an estimate.
            self._rewritten.append((old, new._replace(estimated=True) if old.hash == new.hash else new))
        elif travels or (old.parent_id, old.depth, old.line) != (new.parent_id, new.depth, new.line):
            self._moved.append((new.file_id, new.parent_id, new.depth, new.line, new.key))
        if returns or travels:
            self._relocated.append(new.id)
        if edited and old.hash != new.hash:
            self._edited.append(new.id)

        if not (returns or travels or old.hash != new.hash):
            return
        label = label_of(new.label, new.type, new.source_height, new.content)
        if returns:
            change = NewChange(new.key, "add", new.file_id, label)
            # A large change is written in parts, of which an earlier one may have removed this node.
            snapshot = self._recorder.made if self._recorder else None
            if not (snapshot and self._store.history.turn_removal_into_move(snapshot, change)):
                self._changes.append(change)
        else:
            self._changes.append(NewChange(new.key, "mod", new.file_id, label, old.hash, old.content))
