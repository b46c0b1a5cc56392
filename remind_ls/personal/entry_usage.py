"""When each entry was said, how much it is used and whether it is pinned. It follows edits by hand."""

from math import inf
from pathlib import Path

from remind_ls.english.comparison import says_all_of
from remind_ls.english.cues import is_rule
from remind_ls.personal import files
from remind_ls.personal.files import Target
from remind_ls.personal.mount import PersonalMount
from remind_ls.personal.pages import Page
from remind_ls.store.personal.entries import EntryRow

_HALF_LIFE_SECONDS = 30 * 86400
_SAME_ENTRY_RATIO = 75
# An agent obeys a rule on every turn without anyone mentioning it, so mentions understate its use.
_RULE_BONUS = 1.0


class EntryUsage:
    def __init__(self, personal: PersonalMount, pages: dict[Target, Page]) -> None:
        self._store = personal.store
        self._now = personal.now()
        self._pages = pages
        self._stored = {(row.target, row.text): row for row in personal.store.messages.entries.all()}
        self._rows = dict(self._stored)
        self._in_pinned_nodes: set[tuple[str, str]] = set()
        self._temperatures: dict[tuple[str, str], float] = {}
        for target, page in pages.items():
            nodes = personal.store.nodes.in_file(files.NAMES[target])
            self._follow_hand_edits(
                target, page, min(_modified(personal.workspace.root.path / files.NAMES[target]), self._now)
            )
            by_line = {line: node for node in nodes for line in range(node.line, node.end_line + 1)}
            for entry in page.entries:
                node = by_line.get(entry.line)
                if node:
                    self._temperatures[target, entry.text] = node.temperature(personal.store.heat.clock())
                    if node.pinned:
                        self._in_pinned_nodes.add((target, entry.text))

    def is_in_pinned_node(self, target: Target, text: str) -> bool:
        return (target, text) in self._in_pinned_nodes

    def is_pinned(self, target: Target, text: str) -> bool:
        return bool(self._row(target, text).pinned) or self.is_in_pinned_node(target, text)

    def said_at(self, target: Target, text: str) -> float:
        return self._row(target, text).said_at

    def worth(self, target: Target, text: str) -> float:
        """The entries with the least are the first to be archived."""
        uses = _decayed_uses(self._row(target, text), self._now)
        if is_rule(text):
            uses += _RULE_BONUS
        return uses + self._temperatures.get((target, text), 0.5)

    def withdrawn_at(self, text: str) -> float:
        """When an entry that said this was last removed or replaced, or 0."""
        gone = (row for row in self._rows.values() if row.gone_at and not row.archived)
        return max((row.gone_at or 0 for row in gone if says_all_of(row.text, text)), default=0)

    def add(self, target: Target, text: str, said_at: float | None, instead_of: str | None) -> None:
        """A replacement keeps the pin and the uses of what it replaces."""
        when = self._now if said_at is None else said_at
        former = self._row(target, instead_of) if instead_of else EntryRow(target, text, when, 0, when)
        self._rows[target, text] = former._replace(text=text, said_at=when)
        self.use(target, text, when)
        if instead_of and self.is_in_pinned_node(target, instead_of):
            self._in_pinned_nodes.add((target, text))

    def use(self, target: Target, text: str, when: float) -> None:
        row = self._row(target, text)
        latest = max(when, row.used_at)
        uses = _decayed_uses(row, latest) + _decayed_uses(row._replace(uses=1, used_at=when), latest)
        self._rows[target, text] = row._replace(uses=uses, used_at=latest)

    def pin(self, target: Target, text: str, pinned: bool, *, by_agent: bool = False) -> None:
        """A person's pin stays theirs when an agent pins the entry again."""
        is_agents = pinned and by_agent and not self.is_pinned_by_person(target, text)
        self._rows[target, text] = self._row(target, text)._replace(pinned=pinned, agent_may_unpin=is_agents)

    def is_pinned_by_person(self, target: Target, text: str) -> bool:
        row = self._row(target, text)
        return bool(row.pinned) and not row.agent_may_unpin

    def mark_leaving(self, target: Target, text: str, *, for_room: bool) -> None:
        """An entry that left only for want of room was not withdrawn, and may come back."""
        self._rows[target, text] = self._row(target, text)._replace(archived=for_room)

    def save(self) -> None:
        for target, page in self._pages.items():
            self._mark_gone(target, page, self._now)
        changed = [row for key, row in self._rows.items() if row != self._stored.get(key)]
        if changed:
            with self._store.writing():
                self._store.messages.entries.put(changed)

    def _row(self, target: Target, text: str) -> EntryRow:
        return self._rows.get((target, text)) or EntryRow(target, text, self._now, 1, self._now)

    def _follow_hand_edits(self, target: Target, page: Page, edited_at: float) -> None:
        """A new line that is much like one that vanished is that entry, edited."""
        vanished = self._mark_gone(target, page, edited_at)
        for entry in page.entries:
            row = self._rows.get((target, entry.text))
            if row is None:
                row = _most_alike(vanished, entry.text) or EntryRow(target, entry.text, edited_at, 1, edited_at)
                row = row._replace(text=entry.text, said_at=edited_at)
            self._rows[target, entry.text] = row._replace(gone_at=None, archived=False)

    def _mark_gone(self, target: Target, page: Page, when: float) -> list[EntryRow]:
        """Returns the rows of the entries that have vanished since the last look."""
        present = {entry.text for entry in page.entries}
        rows = [row for row in self._rows.values() if row.target == target and row.gone_at is None]
        vanished = [row for row in rows if row.text not in present]
        self._rows.update(((target, row.text), row._replace(gone_at=when)) for row in vanished)
        return vanished


def _most_alike(rows: list[EntryRow], text: str) -> EntryRow | None:
    if not rows:
        return None
    from rapidfuzz import fuzz

    best = max(rows, key=lambda row: fuzz.ratio(row.text, text))
    return best if fuzz.ratio(best.text, text) >= _SAME_ENTRY_RATIO else None


def _decayed_uses(row: EntryRow, when: float) -> float:
    return row.uses * float(0.5 ** (max(when - row.used_at, 0) / _HALF_LIFE_SECONDS))


def _modified(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return inf
