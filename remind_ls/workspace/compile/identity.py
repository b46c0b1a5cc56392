"""Decide which node each block of a changed note is. Reads the store and writes nothing."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from remind_ls.store.nodes.files import FileRow
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.store.store import Store
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.syntax.markdown.note import Note
from remind_ls.workspace.buffers.baselines import Baselines
from remind_ls.workspace.compile.alignment import Alignment, Known, similar_pairs
from remind_ls.workspace.compile.ids import birth_ids_at
from remind_ls.workspace.compile.reader import Prepared
from remind_ls.workspace.compile.stretch import Stretch, stretch_between

T = TypeVar("T")
NEW = ""
"""As a hint: the block is a new node, however much it resembles an old one."""
RECENT_SECONDS = 3600
"""Text that leaves one note and shows up in another within this time was moved."""
DISTINCTIVE_LENGTH = 20
_HELD_SECONDS = 7 * 86400
_SIMILAR_ACROSS_NOTES = 0.7
_SHARE_OF_A_RENAMED_NOTE = 0.3


@dataclass
class FileState:
    """The new state of one path."""

    path: str
    note: Note | None
    """None if the file is gone."""
    data: bytes | None = None
    hints: Sequence[str | None] = ()
    """For each block, the id that an editor has been showing for it, or `NEW`."""
    edited: bool = False
    """A person typed the change, so it warms what it touched."""
    prepared: Prepared | None = None


@dataclass
class Plan:
    entry: FileState
    file: FileRow | None
    old: list[NodeRow]
    """The stored nodes that are looked at: those of the stretch, or else all."""
    stretch: Stretch | None = None
    old_ids: Sequence[str] = ()
    """With a stretch, those of all the stored nodes."""
    ids: list[str] = field(default_factory=list)
    """One for each block of the note."""
    renamed_from: int | None = None

    @property
    def indexes(self) -> range:
        """The blocks that are looked at."""
        return self.stretch.new if self.stretch else range(len(self.entry.note.blocks) if self.entry.note else 0)

    def part_of(self, values: Sequence[T]) -> Sequence[T]:
        """Out of one value for each block, those of the blocks that are looked at."""
        return values[self.indexes.start : self.indexes.stop]

    def keeps_sections(self) -> bool:
        """Whether each block below the stretch still has the same headings above it."""
        stretch, note = self.stretch, self.entry.note
        if not stretch or not note or stretch.new.stop == len(note.blocks):
            return True
        was, now = (
            [(ids[index], side.blocks[index].level) for index in side.open_headings(end)]
            for side, ids, end in ((stretch.before, self.old_ids, stretch.old.stop), (note, self.ids, stretch.new.stop))
        )
        return was == now


class Identities:
    def __init__(
        self,
        store: Store,
        entries: Iterable[FileState],
        now: float,
        retired: Iterable[str] = (),
        baselines: Baselines | None = None,
    ) -> None:
        """Where `baselines` has the note that is stored, only the changed stretch is looked at."""
        self._store, self._now = store, now
        self._used = set(retired)
        self._any_removed = store.nodes.any_removed()
        self.plans = [self._plan(entry, baselines) for entry in entries]
        self.nodes = {node.id: node for plan in self.plans for node in plan.old}
        """Every stored node that a block may take, by id."""
        self._gone = {plan.file.id: plan for plan in self.plans if plan.file and plan.entry.note is None}
        self._gone_by_hash = _by_hash(node for plan in self._gone.values() for node in plan.old)
        self._inherited: set[int] = set()
        self._assign([(plan, plan.entry.note) for plan in self.plans if plan.entry.note])

    def removed(self) -> list[NodeRow]:
        kept = {node_id for plan in self.plans for node_id in plan.part_of(plan.ids)}
        return [node for plan in self.plans for node in plan.old if node.id not in kept]

    def _plan(self, entry: FileState, baselines: Baselines | None) -> Plan:
        nodes, file = self._store.nodes, self._store.files.get(entry.path)
        if file is None or file.hash is None:
            return Plan(entry, file, [])
        before = baselines.stored(self._store, file, entry.note, entry.data) if baselines and entry.note else None
        if entry.note and before and (stretch := stretch_between(before, entry.note)):
            old = nodes.on_lines(file.id, before.starts[stretch.old.start], before.starts[stretch.old.stop - 1])
            return Plan(entry, file, old, stretch, nodes.ids_in(file.id))
        return Plan(entry, file, nodes.in_file(entry.path))

    def _assign(self, notes: list[tuple[Plan, Note]]) -> None:
        work = [
            (
                plan,
                note,
                Alignment(_known(plan.old or self._inherit(plan, note)), plan.part_of(note.blocks), self._used),
            )
            for plan, note in notes
        ]
        alignments = [alignment for _, _, alignment in work]
        for alignment in alignments:
            alignment.match_equal()
        for plan, _, alignment in work:
            self._take_hints(plan, alignment, stored=True)
        self._match_moved(alignments)
        for plan, _, alignment in work:
            self._match_former(plan, alignment)
        for alignment in alignments:
            alignment.match_similar()
        self._match_moved_and_edited(alignments)
        for plan, note, alignment in work:
            self._take_hints(plan, alignment, stored=False)
            # A new note under an old name, with nothing in common, inherits nothing.
            if plan.old or any(alignment.ids):
                alignment.match_position()
            elif note.blocks:
                plan.renamed_from = None
            born = self._new_ids(plan, note, alignment.unmatched())
            plan.ids = [node_id or born[index] for index, node_id in enumerate(alignment.ids)]
            if plan.stretch:
                plan.ids = [*plan.old_ids[: plan.stretch.old.start], *plan.ids, *plan.old_ids[plan.stretch.old.stop :]]
            if not plan.old and not plan.renamed_from and self._gone:
                sources = Counter(self.nodes[node_id].file_id for node_id in plan.ids if node_id in self.nodes)
                plan.renamed_from = next(
                    (file_id for file_id, _ in sources.most_common(1) if file_id in self._gone), None
                )

    def _new_ids(self, plan: Plan, note: Note, wanted: list[int]) -> dict[int, str]:
        """Ids for some of the blocks that are looked at, salted until no node has ever had them."""
        born: dict[int, str] = {}
        salt = 0
        entry, first = plan.entry, plan.indexes.start
        while wanted:
            if entry.prepared and not salt:
                fresh = [entry.prepared.ids[first + index] for index in wanted]
            else:
                fresh = birth_ids_at(entry.path, note, salt, [first + index for index in wanted])
            born.update(zip(wanted, fresh, strict=True))
            taken = self._store.nodes.taken(fresh) | self._used.intersection(fresh)
            wanted = [index for index in wanted if born[index] in taken] if taken else []
            salt = salt + 1
        self._used.update(born.values())
        return born

    def _inherit(self, plan: Plan, note: Note) -> list[NodeRow]:
        """The last nodes of the file that a new one was renamed from, or that had its name before."""
        if not self._gone and not self._any_removed:
            return []
        own = [plan.file.id] if plan.file else []
        for file_id in [*self._earlier_files(plan, note), *own]:
            if file_id not in self._inherited:
                gone = self._gone.get(file_id)
                nodes = gone.old if gone else self._store.nodes.removed_with_file(file_id)
                if nodes:
                    self._inherited.add(file_id)
                    self.nodes.update((node.id, node) for node in nodes)
                    plan.renamed_from = None if file_id in own else file_id
                    return nodes
        return []

    def _earlier_files(self, plan: Plan, note: Note) -> Iterable[int]:
        name = posixpath.basename(plan.entry.path)
        if plan.entry.data:
            same = content_hash(plan.entry.data)
            files = [gone.file for gone in self._gone.values() if gone.file and gone.file.hash == same]
            files += self._store.files.removed_with_hash(same)
            if plan.file and plan.file.hash == same:
                yield plan.file.id
            yield from (file.id for file in sorted(files, key=lambda file: posixpath.basename(file.path) != name))
        # What other notes also say, such as a template's text, is no evidence.
        own = {
            block.hash: len(block.text)
            for block in note.blocks
            if all(node.file_id in self._gone for node in self._store.nodes.live_with_hash(block.hash, 2))
        }
        found = [node for text_hash in own for node in self._gone_by_hash.get(text_hash, ())]
        shared: Counter[tuple[int, str]] = Counter()
        for node in found + self._store.nodes.removed_with_hashes(own):
            shared[node.file_id, node.path] += own[node.hash]
        for (file_id, path), size in shared.most_common(3):
            file = self._store.files.get(path)
            is_gone = file_id in self._gone or path == plan.entry.path or (file is not None and not file.present)
            if is_gone and size >= max(DISTINCTIVE_LENGTH, _SHARE_OF_A_RENAMED_NOTE * sum(own.values())):
                yield file_id
        # Last, a note of the same name that has just left another folder.
        for file_id in self._removed_by_name.get(name, ()):
            if file_id in self._gone or self._now - self._store.nodes.last_removal(file_id) < RECENT_SECONDS:
                yield file_id

    @cached_property
    def _removed_by_name(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        gone = [(file_id, plan.entry.path) for file_id, plan in self._gone.items()]
        for file_id, path in gone + self._store.files.removed_notes():
            found[posixpath.basename(path)].append(file_id)
        return found

    def _take_hints(self, plan: Plan, alignment: Alignment, *, stored: bool) -> None:
        """Keep the ids that an editor showed: those of stored nodes first, provisional ones last."""
        hints = plan.part_of(plan.entry.hints)
        if stored and plan.entry.note and NEW in hints:
            fresh = [index for index in alignment.unmatched() if hints[index] == NEW]
            for index, node_id in self._new_ids(plan, plan.entry.note, fresh).items():
                alignment.ids[index] = node_id
        wanted = {index: hint for index in (alignment.unmatched() if hints else ()) if (hint := hints[index])}
        nodes = self._store.nodes.by_ids(wanted.values()) if wanted else {}
        for index, hint in wanted.items():
            node = nodes.get(hint)
            if node is None and not stored:
                alignment.claim(index, hint)
            elif node and (node.removed_at is not None or hint in self.nodes):
                self._take(alignment, index, node)

    def _match_moved(self, alignments: list[Alignment]) -> None:
        """Equal text that left one of these notes for another."""
        free = _by_hash(node for node in self.nodes.values() if node.id not in self._used and not node.removed_at)
        for alignment in alignments if free else ():
            for index in alignment.unmatched():
                any(alignment.claim(index, node.id) for node in free.get(alignment.blocks[index].hash, ()))

    def _match_former(self, plan: Plan, alignment: Alignment) -> None:
        """Text that a node had before: undone edits, rollbacks, branches, and a paste after a cut."""
        if not (alignment.old or self._any_removed) or not (rest := alignment.unmatched()):
            return
        hashes = {alignment.blocks[index].hash for index in rest}
        here = {plan.file.id if plan.file else None, plan.renamed_from}
        former = [row for row in self._store.history.former_texts(hashes) if row[1] in here]
        nodes = self._store.nodes.by_ids({node_id for _, _, node_id in former})
        candidates = defaultdict(list)
        for old_hash, _, node_id in former:
            if nodes[node_id].removed_at is not None or node_id in self.nodes:
                candidates[old_hash].append(nodes[node_id])
        for node in self._store.nodes.removed_with_hashes(hashes):
            recent = self._now - (node.removed_at or 0) < RECENT_SECONDS
            if recent or node.file_id in here or self._is_distinctive(node):
                candidates[node.hash].append(node)
        for index in rest:
            any(self._take(alignment, index, node) for node in candidates[alignment.blocks[index].hash])

    def _match_moved_and_edited(self, alignments: list[Alignment]) -> None:
        held = self._store.nodes.held(self._now - _HELD_SECONDS) if self._any_removed else []
        self.nodes |= {node.id: node for node in held}
        leaving = (node for plan in self.plans for node in plan.old if len(node.content) >= DISTINCTIVE_LENGTH)
        free = _known(node for node in (*leaving, *held) if node.id not in self._used)
        rest = [(alignment, index) for alignment in (alignments if free else ()) for index in alignment.unmatched()]
        pairs = similar_pairs([alignment.blocks[index].text for alignment, index in rest], free)
        for score, new, old in sorted(pairs, reverse=True):
            alignment, index = rest[new]
            if score >= _SIMILAR_ACROSS_NOTES and free[old].type == alignment.blocks[index].type:
                alignment.claim(index, free[old].id)

    def _is_distinctive(self, node: NodeRow) -> bool:
        return len(node.content) >= DISTINCTIVE_LENGTH and not self._store.nodes.live_with_hash(node.hash, 1)

    def _take(self, alignment: Alignment, index: int, node: NodeRow) -> bool:
        self.nodes.setdefault(node.id, node)
        return alignment.claim(index, node.id)


def _known(nodes: Iterable[NodeRow]) -> list[Known]:
    return [Known(node.id, node.type, node.hash, node.content) for node in nodes]


def _by_hash(nodes: Iterable[NodeRow]) -> dict[int, list[NodeRow]]:
    found = defaultdict(list)
    for node in nodes:
        found[node.hash].append(node)
    return found
