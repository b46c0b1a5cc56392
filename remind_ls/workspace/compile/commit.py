"""Write changed notes into the store: their nodes, names, links and history."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from remind_ls.models.tokens import TokenCounter
from remind_ls.store.history.snapshots import NewChange
from remind_ls.store.nodes.files import Name
from remind_ls.store.nodes.nodes import NodeRow, NodeText
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.workspace.compile.episode_index import index_memory
from remind_ls.workspace.compile.identity import DISTINCTIVE_LENGTH, RECENT_SECONDS, FileState, Identities, Plan
from remind_ls.workspace.compile.names import keys_of, names_of, tags_of
from remind_ls.workspace.compile.overrides import refresh_overrides
from remind_ls.workspace.compile.reader import parse_note
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.links.relations import occurrences
from remind_ls.workspace.workspace import Workspace


def commit(workspace: Workspace, entries: Sequence[FileState], recorder: Recorder | None) -> None:
    """Call inside a transaction. Without a recorder there is no history, as when only pretending.

    The links that this affects are marked stale, for `resolve_stale`.
    """
    store = workspace.store
    now = recorder.now if recorder else workspace.clock.now()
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
    """A note's nodes as its plan has them."""
    note = plan.entry.note
    ids = plan.ids
    prepared = plan.entry.prepared
    assert note
    estimated = prepared.estimated if prepared else not tokens.exact
    depths: list[int] = []
    nth = 0
    for index, (block, parent, line, node_id) in enumerate(
        zip(note.blocks, note.parents, note.starts, ids, strict=True)
    ):
        depths.append(depth := 1 if parent is None else depths[parent] + 1)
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
            block.label,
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
        files = {}
        for plan in self._identities.plans:
            files[plan.entry.path] = file_id = plan.file.id if plan.file else store.files.ensure(plan.entry.path)
            self._record_version(plan, file_id)
            self._write_file(plan, file_id)
            index_memory(workspace, plan.entry.path, file_id, plan.entry.note)
        removed = self._identities.removed()
        self._changes += [NewChange(n.key, "rem", n.file_id, n.label, n.hash, n.content) for n in removed]

        store.nodes.remove(removed, self._now)
        store.nodes.insert(self._born, store.heat.clock(), self._now)
        store.nodes.rewrite(self._rewritten, self._now)
        store.nodes.move(self._moved)
        store.titles.follow(files.values())
        store.relations.mark_stale(keys_of(self._names), self._relocated + [node.id for node in removed])
        refresh_overrides(store, workspace.tokens, files)
        warmed = set(self._edited) - workspace.buffers.warmed
        if warmed:
            store.heat.warm(warmed, workspace.settings.temperature.access_boost, self._now)
        if self._recorder:
            workspace.buffers.warmed |= warmed
            if self._born:
                store.history.record_births(self._recorder.snapshot(), self._first_key)
            if self._changes:
                store.history.record(self._recorder.snapshot(), self._changes)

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

    def _write_file(self, plan: Plan, file_id: int) -> None:
        store = self._store
        entry = plan.entry
        note = plan.entry.note
        if note is None:
            store.files.set_removed(file_id)
            self._names |= store.files.set_names(file_id, ())
            store.relations.set_parsed(file_id, ())
            store.tags.set(file_id, ())
            store.relations.mark_stale_into(file_id, whole_note_too=True)
            return
        top = note.block_at(note.outline.top.line)
        top_id = None if top is None else plan.ids[top]
        store.relations.mark_stale_into(file_id, whole_note_too=not plan.file or plan.file.top_id != top_id)
        store.files.set_compiled(file_id, content_hash(entry.data or b""), note.digest, top_id, note.outline)
        changed_names = store.files.set_names(
            file_id, names_of(self._workspace.dialects.of(entry.path), entry.path, note)
        )
        self._names |= changed_names
        if any(name.kind == "route" for name in changed_names):  # Its relative links count from there.
            store.relations.mark_stale_from(file_id)
        store.relations.set_parsed(file_id, occurrences(note, plan.ids))
        tags = tags_of(note)
        if tags or plan.old:
            store.tags.set(file_id, tags)
        # An id that its old note still holds on disk comes over when that note is saved.
        if self._recorder and (
            due := {at: hint for at, hint in enumerate(entry.hints) if hint and hint != plan.ids[at]}
        ):
            self._workspace.buffers.expect(entry.path, note, due)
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

    def _update(self, old: NodeRow, new: NodeText, edited: bool) -> None:
        returns, travels = old.removed_at is not None, old.file_id != new.file_id
        reshaped = (old.format, old.source_height, old.nth) != (new.format, new.source_height, new.nth)
        if returns or reshaped or (old.hash, old.type, old.label) != (new.hash, new.type, new.label):
            # A count that was carried over may have been an estimate.
            self._rewritten.append((old, new._replace(estimated=True) if old.hash == new.hash else new))
        elif travels or (old.parent_id, old.depth, old.line) != (new.parent_id, new.depth, new.line):
            self._moved.append((new.file_id, new.parent_id, new.depth, new.line, new.key))
        if returns or travels:
            self._relocated.append(new.id)
        if edited and old.hash != new.hash:
            self._edited.append(new.id)

        if returns:
            change = NewChange(new.key, "add", new.file_id, new.label)
            # A large change is written in parts, of which an earlier one may have removed this node.
            snapshot = self._recorder.made if self._recorder else None
            if not (snapshot and self._store.history.turn_removal_into_move(snapshot, change)):
                self._changes.append(change)
        elif travels or old.hash != new.hash:
            self._changes.append(NewChange(new.key, "mod", new.file_id, new.label, old.hash, old.content))
