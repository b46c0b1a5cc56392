"""Turn what the user said in past conversations into entries, or hand it to the one project in which it was said."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple, NotRequired, TypedDict

from remind_ls.english.comparison import overturns, recurrence_key, says_all_of
from remind_ls.english.statements import Kind
from remind_ls.errors import RemindError
from remind_ls.personal.change import ArchivedEntry, PersonalChange, changing
from remind_ls.personal.consolidation.extract import Extraction, SourcedStatement
from remind_ls.personal.entries import checked_entries
from remind_ls.personal.files import Target
from remind_ls.personal.mount import LAST_RUN, PersonalMount
from remind_ls.personal.pages import PageEntry
from remind_ls.store.personal.messages import Sighting
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.workspace.background import StoppedError
from remind_ls.workspace.buffers.leases import file_lock
from remind_ls.workspace.locations import beside

_READ_UP_TO = "consolidated up to"
# Beyond the free room, one run may claim this much of a file. Or importing years of chat would push out all else.
_SHARE_OF_A_RUN = 0.25
_MOST_SOURCES = 5


class ProjectStatement(NamedTuple):
    text: str
    target: Target
    said_at: float
    needs_backing: bool
    """It was said once, and counts only if it overturns what the project's memory holds."""


ProjectKeeper = Callable[[Path, list[ProjectStatement]], list[EpisodeEntry]]
"""Stores statements in a workspace, and returns the episodes that are new."""


class ProjectEpisode(TypedDict):
    id: str
    content: str
    root: str


class EntryChange(TypedDict):
    action: Literal["add", "replace", "remove", "archive"]
    target: Target
    content: NotRequired[str]
    old_text: NotRequired[str]
    kind: Kind
    conversations: list[str]
    """The latest in which it was said."""
    message_id: int


class ConsolidationEvent(TypedDict):
    trigger: Literal["schedule", "demand"]
    messages_read: int
    sessions_processed: int
    """How many conversations those messages are from."""
    ops_applied: int
    changes: list[EntryChange]
    skipped: dict[str, int]
    """How many statements made no entry, by the reason."""
    model: str | None
    """The one that read what the rules left."""
    warning: NotRequired[str]


class PersonalConsolidation(ConsolidationEvent):
    episodes: list[ProjectEpisode]
    """What was said in one project only, and is kept there."""
    archived: list[ArchivedEntry]
    """What moved to ARCHIVE.md to make room."""
    snapshot_id: int
    """In the history of the personal folder, where `revert` undoes it."""


@contextmanager
def only_run(personal: PersonalMount) -> Iterator[bool]:
    """False if another process is consolidating. The lock ends with its process, so a killed run is done again."""
    lock = file_lock(beside(personal.workspace.database.path, "consolidating"))
    try:
        lock.acquire(timeout=0)
    except TimeoutError:
        yield False
        return
    try:
        yield True
    finally:
        lock.release()


def consolidate(personal: PersonalMount, keep: ProjectKeeper, *, scheduled: bool) -> PersonalConsolidation:
    """Call within `only_run`."""
    personal.policy.require_certain()
    store = personal.store
    last = store.messages.last_id()
    extraction = Extraction(personal, int(store.get(_READ_UP_TO) or 0), last)
    with changing(personal) as change:
        for (target, text, _), when in extraction.mentions.items():
            if any(entry.text == text for entry in change.pages[target].entries):
                change.usage.use(target, text, when)
        merger = _Merger(change, extraction)
        report: ConsolidationEvent = {
            "trigger": "schedule" if scheduled else "demand",
            "messages_read": extraction.messages,
            "sessions_processed": len(extraction.conversations),
            "ops_applied": len(merger.changes),
            "changes": merger.changes,
            "skipped": dict(merger.skipped),
            "model": extraction.model,
        }
        if extraction.warning:
            report["warning"] = extraction.warning
        snapshot = change.commit("consolidation", report)
    result: PersonalConsolidation = {**report, "episodes": [], "archived": change.archived, "snapshot_id": snapshot}
    # Without the lock of the personal folder, since a project's first compile can take long.
    for root, statements in merger.for_projects.items():
        personal.check_running()
        _hand_over(keep, root, statements, result)
    # After the files: a crash in between has the same messages read again, and they add nothing twice.
    with store.writing():
        for key, sightings in merger.sightings.items():
            for sighting in sightings.values():
                store.messages.add_sighting(key, sighting)
        store.set(_READ_UP_TO, last)
        if scheduled:
            store.set(LAST_RUN, personal.now())
    return result


def _hand_over(
    keep: ProjectKeeper, root: Path, statements: list[ProjectStatement], result: PersonalConsolidation
) -> None:
    """A project that cannot be written to must not hold up the others."""
    try:
        entries = keep(root, statements)
    except StoppedError:
        raise
    except (RemindError, OSError) as error:
        warning = f"what was said in {root} stays among the messages only: {error}"
        result["warning"] = "; ".join(filter(None, [result.get("warning"), warning]))
        return
    result["episodes"] += [{"id": entry.id, "content": entry.content, "root": str(root)} for entry in entries]


class _Merger:
    """Decides on each finding, newest first, so that the user's last word stands."""

    def __init__(self, change: PersonalChange, extraction: Extraction) -> None:
        self._change, self._personal = change, change.personal
        self._project_of = extraction.project_of
        self.for_projects: dict[Path, list[ProjectStatement]] = defaultdict(list)
        """By the root of the workspace, the newest first."""
        self._said_in: dict[str, dict[str, float]] = defaultdict(dict)
        """In which workspaces this run has met each statement, and when last."""
        self.changes: list[EntryChange] = []
        self.skipped: Counter[str] = Counter()
        self.sightings: dict[str, dict[str, Sighting]] = {}
        """Where and when each statement was said, by its `recurrence_key` and then by the conversation."""
        self._added: set[str] = set()
        self._archived = {entry.text for entry in change.archive.entries}
        limits, hides = self._personal.policy.limits, self._personal.policy.hides
        self._writable = [target for target, page in change.pages.items() if not hides(page.source.path, page.text)]
        self._room = {
            target: max(limits[target] - page.chars, 0) + limits[target] * _SHARE_OF_A_RUN
            for target, page in change.pages.items()
        }
        latest: dict[str, SourcedStatement] = {}
        # Of one message's sentences too, the later comes later.
        for finding in sorted(
            extraction.findings, key=lambda finding: (finding.message.created_at, finding.message.id)
        ):
            checked = self._checked(finding)
            if checked:
                key = recurrence_key(checked.statement.text)
                earlier = latest.pop(key, None)
                if earlier and checked.statement.kind == "fact":
                    checked = checked._replace(statement=checked.statement._replace(kind=earlier.statement.kind))
                latest[key] = checked._replace(everywhere=checked.everywhere or bool(earlier and earlier.everywhere))
                self._said_in[key][checked.message.workspace] = checked.message.created_at
                self._add_sighting(key, checked)
        for key, finding in reversed(latest.items()):
            sightings = list(self.sightings[key].values())
            is_general = finding.everywhere or self._is_widely_said(finding, sightings)
            reason = self._apply(finding, sightings) if is_general else self._leave_to_project(key, finding, sightings)
            if reason:
                self.skipped[reason] += 1

    def _checked(self, finding: SourcedStatement) -> SourcedStatement | None:
        statement = finding.statement
        try:
            (text,) = checked_entries(statement.text, statement.target, self._personal.policy)
        except RemindError:
            self.skipped["refused"] += 1
            return None
        return finding._replace(statement=statement._replace(text=text))

    def _add_sighting(self, key: str, finding: SourcedStatement) -> None:
        if key not in self.sightings:
            earlier = self._personal.store.messages.sightings(key)
            self.sightings[key] = {sighting.conversation: sighting for sighting in earlier}
        said = finding.message
        self.sightings[key][said.conversation] = Sighting(said.conversation, said.workspace, said.created_at)

    def _is_widely_said(self, finding: SourcedStatement, sightings: list[Sighting]) -> bool:
        """In two projects or in none, since the user last removed it from here."""
        withdrawn_at = self._change.usage.withdrawn_at(finding.statement.text)
        places = {sighting.workspace for sighting in sightings if sighting.said_at > withdrawn_at}
        projects = list(map(self._project_of, {finding.message.workspace, *places}))
        return None in projects or len({project.key for project in projects if project and project.key}) > 1

    def _leave_to_project(self, key: str, finding: SourcedStatement, sightings: list[Sighting]) -> str:
        """Returns why it makes no entry. It overturns none either, since other projects rely on those."""
        kind, target, text = finding.statement
        if any(
            says_all_of(entry.text, text) for place in self._writable for entry in self._change.pages[place].entries
        ):
            return "known"
        reason = "from a folder that is gone"
        for workspace, said_at in self._said_in[key].items():
            project = self._project_of(workspace)
            if project and project.root:
                needs_backing = kind == "fact" and len(sightings) < 2
                self.for_projects[project.root].append(ProjectStatement(text, target, said_at, needs_backing))
                reason = "left to its project"
            elif project and project.key and reason != "left to its project":
                reason = "from a folder with no memory"
        return reason

    def _apply(self, finding: SourcedStatement, sightings: list[Sighting]) -> str | None:
        """Returns why nothing was written, if so."""
        kind, target, text = finding.statement
        said_at = finding.message.created_at
        change, usage = self._change, self._change.usage
        if target not in self._writable:
            return "private"
        entries = [(place, entry) for place in self._writable for entry in change.pages[place].entries]
        if any(says_all_of(entry.text, text) for _, entry in entries):
            return "known"
        rivals = [
            (place, entry) for place, entry in entries if overturns(text, entry.text) or overturns(entry.text, text)
        ]
        if any(entry.text in self._added or usage.said_at(place, entry.text) > said_at for place, entry in rivals):
            return "outdated"
        if any(usage.is_pinned(place, entry.text) for place, entry in rivals):
            return "pinned"
        # What the user removed comes back only if they say it anew.
        withdrawn_at = usage.withdrawn_at(text)
        sightings = [sighting for sighting in sightings if sighting.said_at > withdrawn_at]
        if not sightings:
            return "withdrawn"
        if kind == "fact" and len(sightings) < 2 and not rivals:
            return "said once"
        newest = sorted(sightings, key=lambda sighting: -sighting.said_at)[:_MOST_SOURCES]
        addition: EntryChange = {
            "action": "add",
            "target": target,
            "content": text,
            "kind": kind,
            "conversations": [sighting.conversation for sighting in newest],
            "message_id": finding.message.id,
        }
        if rivals:
            self._replace(rivals, addition, said_at)
        elif len(text) < self._room[target]:
            self._room[target] -= len(text) + 1
            change.add(target, text, said_at)
            self.changes.append(addition)
        elif text in self._archived:
            return "known"
        else:
            change.keep_in_archive(target, text, "no room")
            self.changes.append({**addition, "action": "archive"})
        self._added.add(text)
        return None

    def _replace(self, rivals: list[tuple[Target, PageEntry]], addition: EntryChange, said_at: float) -> None:
        """The new entry takes the place of the first one that it contradicts. All of those go to the archive."""
        for target, entry in reversed(rivals[1:]):  # From the end, so that the lines of the others stay.
            self._change.keep_in_archive(target, entry.text, "superseded", entry)
            self._change.remove(target, entry)
            removal: EntryChange = {**addition, "action": "remove", "target": target, "old_text": entry.text}
            del removal["content"]
            self.changes.append(removal)
        target, entry = rivals[0]
        self._change.keep_in_archive(target, entry.text, "superseded", entry)
        self._change.replace(target, entry, [addition["content"]], said_at)
        self.changes.append({**addition, "action": "replace", "target": target, "old_text": entry.text})
