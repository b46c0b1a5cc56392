"""One change to the personal notes: its edits, the room that they need, its snapshot and its audit events."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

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


@contextmanager
def changing(personal: PersonalMount) -> Iterator["PersonalChange"]:
    """Nothing is written unless `Change.commit` is called."""
    with caught_up(personal):
        keep_up(personal.workspace)
        yield PersonalChange(personal)


class PersonalChange:
    def __init__(self, personal: PersonalMount) -> None:
        self.personal = personal
        self._session = session = Session(personal.workspace)
        self.pages = {one: Page(source_of(session, files.NAMES[one]), files.new_text(one)) for one in files.TARGETS}
        self.archive = Page(source_of(session, files.ARCHIVE), _ARCHIVE_HEADER)
        self.usage = EntryUsage(personal, self.pages)
        self.archived: list[Json] = []
        """What had to leave for want of room."""
        self._before = {target: page.chars for target, page in self.pages.items()}
        self._fresh: dict[Target, list[str]] = {target: [] for target in files.TARGETS}
        self._touched: set[Target] = set()
        self._leaving: dict[str, list[str]] = {}

    def add(self, target: Target, text: str, said_at: float | None = None) -> None:
        page = self.pages[target]
        # Beside a line of a pinned node, it would be pinned with it.
        page.append(text, apart=any(self.usage.is_in_pinned_node(target, one.text) for one in page.entries[-1:]))
        self._arrived(target, text, said_at)

    def replace(self, target: Target, entry: PageEntry, texts: list[str], said_at: float | None = None) -> None:
        self.pages[target].replace(entry, texts)
        for text in texts:
            self._arrived(target, text, said_at, entry.text)

    def remove(self, target: Target, entry: PageEntry) -> None:
        self.pages[target].remove(entry)
        self._touched.add(target)

    def keep_in_archive(self, target: Target, text: str, reason: str, entry: PageEntry | None = None) -> None:
        heading = self.pages[target].heading_over(entry) if entry else ""
        self._leaving.setdefault(", ".join(filter(None, [files.NAMES[target], heading, reason])), []).append(text)

    def commit(self, kind: str, payload: Json) -> int:
        """Make room, write and record. Returns the snapshot, which is the latest one if no file changed."""
        personal, store = self.personal, self.personal.store
        made_room = [room for target in sorted(self._touched) if (room := self._make_room(target))]
        self._fill_archive()
        pages = (self.archive, *self.pages.values())  # The archive first, so that a crash can lose no entry.
        edits = [edit for page in pages if (edit := page.edit()).data != (page.source.data or b"")]
        sizes = {f"{target}_chars_before": chars for target, chars in self._before.items()}
        sizes |= {f"{target}_chars_after": page.chars for target, page in self.pages.items()}
        head, where = store.history.head_id(), well_formed(str(personal.caller.root))
        with store.writing():
            for one_kind, one_payload in [(kind, payload | sizes), *(("auto-capacity", room) for room in made_room)]:
                event = Event(one_kind, personal.now(), personal.caller.author, where, head, one_payload)
                store.messages.events.add(event, head if edits else None)
        try:
            apply_edits(self._session, edits, Recorder(personal.workspace, SNAPSHOT_PREFIX + kind))
        finally:
            if not store.writes.pending():
                settle_events(personal)
        self.usage.save()
        return store.history.head_id()

    def _arrived(self, target: Target, text: str, said_at: float | None, instead_of: str | None = None) -> None:
        self.usage.born(target, text, said_at, instead_of)
        self._fresh[target].append(text)
        self._touched.add(target)

    def _make_room(self, target: Target) -> Json | None:
        page, limit = self.pages[target], self.personal.policy.limits[target]
        before, moved = page.chars, []
        # A private note's entries would reach agents through the archive.
        if before <= limit or self.personal.policy.hides(files.NAMES[target], page.text):
            return None
        for text, reason in self._in_order_of_leaving(target):
            entry = next((one for one in page.entries if one.text == text and not page.has_children(one)), None)
            if entry and page.chars > limit:
                self.keep_in_archive(target, text, reason, entry)
                page.remove(entry)
                self.usage.archived(target, text, for_room=reason != "superseded")
                moved.append({"text": text, "reason": reason})
        if page.chars > max(limit, self._before[target]):
            raise RemindError(
                f"Capacity error: {files.NAMES[target]} would have {page.chars} of {limit} characters with only its "
                "headings and pinned entries; shorten this one, or have another unpinned",
                code="capacity",
            )
        self.archived += [{"target": target} | one for one in moved]
        sizes = {"chars_before": before, "chars_after": page.chars, "limit": limit}
        return {"target": target, "archived": moved} | sizes if moved else None

    def _in_order_of_leaving(self, target: Target) -> Iterator[tuple[str, str]]:
        """The caller takes each out before asking for the next. A bullet waits for those under it."""
        page, usage, fresh = self.pages[target], self.usage, self._fresh[target]

        def loose() -> list[str]:
            return [one.text for one in page.entries if not usage.is_pinned(target, one.text)]

        # What could not fit even alone goes first, so that nothing leaves for it in vain.
        sizes = [(one.text, page.size_of(one)) for one in page.entries if not usage.is_pinned(target, one.text)]
        free = self.personal.policy.limits[target] - page.chars + sum(size for _, size in sizes)
        yield from ((text, "no room") for text, size in sizes if text in fresh and size > free)
        if len(page.entries) <= _MOST_COMPARED:
            for reason, outdoes in (("duplicate", says_all_of), ("superseded", overturns)):
                for text in sorted(loose(), key=lambda one: usage.said_at(target, one)):
                    # Of two that were said at the same time, the one further down is the newer.
                    others = sorted((one.text for one in page.entries), key=lambda one: usage.said_at(target, one))
                    at = others.index(text) if text in others else len(others)
                    rivals = others[at + 1 :] + (others[:at] if reason == "duplicate" and text not in fresh else [])
                    if text in others and any(outdoes(other, text) for other in rivals):
                        yield text, reason
        for is_fresh, reason in ((False, "least used"), (True, "no room")):
            waiting: list[str] = []
            while waiting != (waiting := [text for text in loose() if (text in fresh) == is_fresh]):
                for text in sorted(waiting, key=lambda one: usage.worth(target, one)):
                    yield text, reason
                    if page.chars <= self.personal.policy.limits[target]:
                        return

    def _fill_archive(self) -> None:
        day = datetime.fromtimestamp(self.personal.now())
        for place, texts in self._leaving.items():
            heading = f"## {day:%Y-%m-%d}: {place}"
            bullets = [f"- {as_entry(text)}" for text in texts]
            headings = [line for line in self.archive.lines if line.startswith("## ")]
            if headings and headings[-1] == heading:
                self.archive.append_lines(bullets)
            else:
                self.archive.append_lines([heading, "", *bullets], apart=True)
