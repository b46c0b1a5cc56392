"""One change to the personal notes: its edits, the room that they need, its snapshot and its audit events."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Literal, TypedDict

from remind_ls.english.comparison import overturns, says_all_of
from remind_ls.errors import RemindError
from remind_ls.personal import files
from remind_ls.personal.entry_usage import EntryUsage
from remind_ls.personal.files import Target
from remind_ls.personal.mount import SNAPSHOT_PREFIX, PersonalMount, caught_up, settle_events
from remind_ls.personal.pages import Page, PageEntry, as_entry
from remind_ls.store.personal.entries import Event
from remind_ls.text.lines import well_formed
from remind_ls.verbs.edits import apply_edits, source_of
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.compile.recorder import Recorder
from remind_ls.workspace.database.upkeep import keep_up

_ARCHIVE_HEADER = "# ARCHIVE\n\n"
# Comparing every pair is left out for a file that was pasted full, where it would take minutes.
_MOST_COMPARED = 300

ArchiveReason = Literal["duplicate", "superseded", "least used", "no room"]


class ArchivedEntry(TypedDict):
    target: Target
    text: str
    reason: ArchiveReason


@contextmanager
def changing(personal: PersonalMount) -> Iterator["PersonalChange"]:
    """Nothing is written unless `PersonalChange.commit` is called."""
    with caught_up(personal):
        keep_up(personal.workspace)
        yield PersonalChange(personal)


class PersonalChange:
    def __init__(self, personal: PersonalMount) -> None:
        self.personal = personal
        session = Session(personal.workspace)
        self._session = session
        self.pages = {
            target: Page(source_of(session, name), files.new_text(target)) for target, name in files.NAMES.items()
        }
        self.archive = Page(source_of(session, files.ARCHIVE), _ARCHIVE_HEADER)
        self.usage = EntryUsage(personal, self.pages)
        self.archived: list[ArchivedEntry] = []
        """What had to leave for want of room."""
        self._chars_before = {target: page.chars for target, page in self.pages.items()}
        self._new_texts: dict[Target, list[str]] = {target: [] for target in files.TARGETS}
        self._touched: set[Target] = set()
        self._to_archive: dict[str, list[str]] = {}
        """By their heading in the archive, which says where they came from and why."""

    def add(self, target: Target, text: str, said_at: float | None = None) -> None:
        page = self.pages[target]
        # Beside a line of a pinned node, it would be pinned with it.
        follows_a_pin = bool(page.entries) and self.usage.is_in_pinned_node(target, page.entries[-1].text)
        page.append(text, apart=follows_a_pin)
        self._note_new(target, text, said_at)

    def replace(self, target: Target, entry: PageEntry, texts: list[str], said_at: float | None = None) -> None:
        self.pages[target].replace(entry, texts)
        for text in texts:
            self._note_new(target, text, said_at, entry.text)

    def remove(self, target: Target, entry: PageEntry) -> None:
        self.pages[target].remove(entry)
        self._touched.add(target)

    def keep_in_archive(self, target: Target, text: str, reason: ArchiveReason, entry: PageEntry | None = None) -> None:
        heading = entry.heading if entry else ""
        origin = f"{files.NAMES[target]}, {heading}" if heading else files.NAMES[target]
        self._to_archive.setdefault(f"{origin}, {reason}", []).append(text)

    def commit(self, kind: str, payload: Mapping[str, object]) -> int:
        """Make room, write and record. Returns the snapshot, which is the latest one if no file changed."""
        personal, store = self.personal, self.personal.store
        capacity_events = []
        for target in sorted(self._touched):
            made_room = self._make_room(target)
            if made_room:
                capacity_events.append(("auto-capacity", made_room))
        self._fill_archive()
        edits = []
        for page in (self.archive, *self.pages.values()):  # The archive first, so that a crash can lose no entry.
            edit = page.edit()
            if edit.data != (page.source.data or b""):
                edits.append(edit)
        sizes = {f"{target}_chars_before": chars for target, chars in self._chars_before.items()}
        sizes |= {f"{target}_chars_after": page.chars for target, page in self.pages.items()}
        head = store.history.head_id()
        where = well_formed(str(personal.caller.root))
        with store.writing():
            for event_type, details in [(kind, {**payload, **sizes}), *capacity_events]:
                event = Event(event_type, personal.now(), personal.caller.author, where, head, details)
                store.messages.events.add(event, head if edits else None)
        try:
            apply_edits(self._session, edits, Recorder(personal.workspace, SNAPSHOT_PREFIX + kind))
        finally:
            if not store.writes.pending():
                settle_events(personal)
        self.usage.save()
        return store.history.head_id()

    def _note_new(self, target: Target, text: str, said_at: float | None, instead_of: str | None = None) -> None:
        self.usage.add(target, text, said_at, instead_of)
        self._new_texts[target].append(text)
        self._touched.add(target)

    def _make_room(self, target: Target) -> Json | None:
        """Archive entries until the file fits. Returns the payload of the event that says so, if any moved."""
        page, limit = self.pages[target], self.personal.policy.limits[target]
        before, moved = page.chars, []
        # A private note's entries would reach agents through the archive.
        if before <= limit or self.personal.policy.hides(files.NAMES[target], page.text):
            return None
        for text, reason in self._in_order_of_leaving(target):
            if page.chars <= limit:
                break
            # A bullet stays until those under it have gone.
            movable = [entry for entry in page.entries if entry.text == text and not page.has_children(entry)]
            if movable:
                self.keep_in_archive(target, text, reason, movable[0])
                page.remove(movable[0])
                self.usage.mark_leaving(target, text, for_room=reason != "superseded")
                self.archived.append({"target": target, "text": text, "reason": reason})
                moved.append({"text": text, "reason": reason})
        if page.chars > max(limit, self._chars_before[target]):
            raise RemindError(
                f"Capacity error: {files.NAMES[target]} would have {page.chars} of {limit} characters with only its "
                "headings and pinned entries; shorten this one, or have another unpinned",
                code="capacity",
            )
        if not moved:
            return None
        return {"target": target, "archived": moved, "chars_before": before, "chars_after": page.chars, "limit": limit}

    def _in_order_of_leaving(self, target: Target) -> Iterator[tuple[str, ArchiveReason]]:
        """The caller takes each entry out before it asks for the next, so every step sees the page as it then is."""
        # What could not fit even alone goes first, so that nothing leaves for it in vain.
        for text in self._too_large(target):
            yield text, "no room"
        if len(self.pages[target].entries) <= _MOST_COMPARED:
            for text in self._outdone(target, says_all_of, by_older_too=True):
                yield text, "duplicate"
            for text in self._outdone(target, overturns, by_older_too=False):
                yield text, "superseded"
        for text in self._least_used(target, new=False):
            yield text, "least used"
        for text in self._least_used(target, new=True):
            yield text, "no room"

    def _unpinned(self, target: Target) -> list[PageEntry]:
        return [entry for entry in self.pages[target].entries if not self.usage.is_pinned(target, entry.text)]

    def _too_large(self, target: Target) -> list[str]:
        """The new entries that do not fit beside the headings and the pinned entries."""
        page = self.pages[target]
        unpinned = self._unpinned(target)
        room = self.personal.policy.limits[target] - page.chars + sum(map(page.size_of, unpinned))
        return [
            entry.text for entry in unpinned if entry.text in self._new_texts[target] and page.size_of(entry) > room
        ]

    def _outdone(self, target: Target, outdoes: Callable[[str, str], bool], *, by_older_too: bool) -> Iterator[str]:
        """The entries that a newer one outdoes, oldest first. A new entry never yields to an older one."""

        def oldest_first(entries: list[PageEntry]) -> list[str]:
            # Of two that were said at the same time, the one further down is the newer.
            return sorted((entry.text for entry in entries), key=lambda text: self.usage.said_at(target, text))

        for text in oldest_first(self._unpinned(target)):
            texts = oldest_first(self.pages[target].entries)
            if text not in texts:
                continue
            position = texts.index(text)
            rivals = texts[position + 1 :]
            if by_older_too and text not in self._new_texts[target]:
                rivals += texts[:position]
            if any(outdoes(rival, text) for rival in rivals):
                yield text

    def _least_used(self, target: Target, *, new: bool) -> Iterator[str]:
        """Goes round until nothing more leaves, since a bullet can leave only after those under it."""
        previous: list[str] = []
        while True:
            texts = [entry.text for entry in self._unpinned(target) if (entry.text in self._new_texts[target]) == new]
            if texts == previous:
                return
            yield from sorted(texts, key=lambda text: self.usage.worth(target, text))
            previous = texts

    def _fill_archive(self) -> None:
        day = datetime.fromtimestamp(self.personal.now())
        for place, texts in self._to_archive.items():
            heading = f"## {day:%Y-%m-%d}: {place}"
            bullets = [f"- {as_entry(text)}" for text in texts]
            headings = [line for line in self.archive.lines if line.startswith("## ")]
            if headings and headings[-1] == heading:
                self.archive.append_lines(bullets)
            else:
                self.archive.append_lines([heading, "", *bullets], apart=True)
