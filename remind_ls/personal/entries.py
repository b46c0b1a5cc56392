"""The verbs on MEMORY.md and USER.md."""

from typing import Any, Literal, NamedTuple, TypedDict

from remind_ls.errors import ConflictError, NotFoundError, RemindError, UsageError, edit_notes_error
from remind_ls.personal import files
from remind_ls.personal.block import block, screened
from remind_ls.personal.change import ArchivedEntry, PersonalChange, changing
from remind_ls.personal.files import Target
from remind_ls.personal.messages.record import local_time
from remind_ls.personal.mount import PersonalMount, SessionOrCaller, caller_of, caught_up, open_personal, policy_for
from remind_ls.personal.pages import Page, PageEntry, as_entry, comparable, lines_of
from remind_ls.personal.policy import Policy
from remind_ls.personal.safety import objection
from remind_ls.store.personal.entries import Event
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.markdown.private_flag import says_private
from remind_ls.syntax.secrets.detector import MARKER, find_secrets
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded

Action = Literal["add", "replace", "remove"]
EventType = Literal["add", "replace", "remove", "pin", "unpin", "consolidation", "auto-capacity"]
_MOST_LINES = 200
_MATCHES_SHOWN = 5


class MemoryResult(TypedDict):
    message: str
    chars: int
    """How many characters the file now has."""
    limit: int
    snapshot_id: int
    """In the history of the personal folder, where `revert` undoes it."""
    archived: list[ArchivedEntry]
    """What moved to ARCHIVE.md to make room. Always empty for an agent."""


class ContextResult(TypedDict):
    text: str


class PersonalEntry(TypedDict):
    line: int
    """Counted from 1."""
    text: str
    pinned: bool


class PersonalFile(TypedDict):
    target: Target
    path: str
    chars: int
    limit: int
    entries: list[PersonalEntry]


class PersonalFilesResult(TypedDict):
    root: str
    """The personal folder."""
    enabled: bool
    """Whether personal memory is on in the caller's workspace."""
    files: list[PersonalFile]
    archive: str | None
    """The path of ARCHIVE.md, once there is one."""


class PersonalEvent(TypedDict):
    id: int
    type: str
    created_at: str
    """ISO 8601, in local time."""
    author: str
    workspace: str
    """Where the call was made."""
    snapshot_id: int | None
    payload: dict[str, Any]
    """What was written, and the sizes of the files. Its fields depend on `type`, and `purge` erases its texts."""


class EventsResult(TypedDict):
    root: str
    """The personal folder."""
    events: list[PersonalEvent]


class _Match(NamedTuple):
    entry: PageEntry
    shown: str
    """Its lines as the caller sees them."""


@verb(group="personal", effect=Effect.WRITES_FILES, personal=True)
def memory(
    session: SessionOrCaller, action: Action, target: Target, content: str | None = None, old_text: str | None = None
) -> MemoryResult:
    """Add, replace or remove an entry of personal memory. `old_text` is any part of the entry that is meant."""
    if action != "remove" and not any(map(as_entry, lines_of(content or ""))):
        raise UsageError(f"content is needed to {action} an entry")
    if action != "add" and not (old_text or "").strip():
        raise UsageError(f"old_text is needed to {action} an entry")
    name = files.NAMES[target]
    with open_personal(session) as personal:
        personal.policy.require_enabled()
        texts = [] if action == "remove" else checked_entries(content or "", target, personal.policy)
        with changing(personal) as change:
            _require_visible(change, target)
            old = None
            if action == "add":
                texts = _add(change, target, texts)
            elif action == "replace":
                old = _replace(change, target, old_text or "", texts)
            else:
                old, name = _remove(change, target, old_text or "")
            details = {"target": target, "content": "\n".join(texts) or None, "old_text": old}
            snapshot = change.commit(action, details)
    done = {"add": "Added to", "replace": "Replaced in", "remove": "Removed from"}[action]
    return _result(change, target, f"{done} {name}.", snapshot)


@verb(group="personal", effect=Effect.WRITES_STORE, personal=True)
def pin_entry(session: SessionOrCaller, target: Target, old_text: str) -> MemoryResult:
    """Keep an entry where it is, however full its file gets. `old_text` is any part of it."""
    return _set_pin(session, target, old_text, pinned=True)


@verb(group="personal", effect=Effect.WRITES_STORE, personal=True)
def unpin_entry(session: SessionOrCaller, target: Target, old_text: str) -> MemoryResult:
    """Let a pinned entry move to the archive again."""
    return _set_pin(session, target, old_text, pinned=False)


def _set_pin(session: SessionOrCaller, target: Target, old_text: str, *, pinned: bool) -> MemoryResult:
    if not old_text.strip():
        raise UsageError("old_text is empty")
    with open_personal(session) as personal, changing(personal) as change:
        entry = _find(change, change.pages[target], old_text)
        if not pinned and change.usage.is_in_pinned_node(target, entry.text):
            raise ConflictError(f"the whole block at {files.NAMES[target]}:{entry.line + 1} is pinned; `unpin` that")
        caller = personal.caller
        is_restricted = caller.is_agent and not caller.config.settings.agents.edit_notes
        if not pinned and is_restricted and change.usage.is_pinned_by_person(target, entry.text):
            raise edit_notes_error("the user made this pin, so removing it")
        change.usage.pin(target, entry.text, pinned, by_agent=caller.is_agent)
        snapshot = change.commit("pin" if pinned else "unpin", {"target": target, "content": entry.text})
    return _result(change, target, f"{'Pinned' if pinned else 'Unpinned'} in {files.NAMES[target]}.", snapshot)


@verb(group="personal", effect=Effect.READS, personal=True)
def context(session: SessionOrCaller) -> ContextResult:
    """The block to put before an agent on each turn, freshly read. Its `text` is empty where memory is off."""
    caller = caller_of(session)
    return {"text": block(caller.home, policy_for(caller))}


@verb(group="personal", effect=Effect.READS, personal=True)
def personal_files(session: SessionOrCaller) -> PersonalFilesResult:
    """Where MEMORY.md and USER.md are, how full, and their entries. They are created if missing."""
    with open_personal(session) as personal, changing(personal) as change:
        root = personal.workspace.root.path
        listed = [_describe_file(change, target) for target in files.TARGETS]
        change.usage.save()
    archive = str(root / files.ARCHIVE) if change.archive.source.data else None
    return {"root": str(root), "enabled": personal.policy.enabled, "files": listed, "archive": archive}


@verb(group="personal", effect=Effect.READS, personal=True)
def events(session: SessionOrCaller, *, type: EventType | None = None, limit: int | None = None) -> EventsResult:
    """What was written to personal memory, by whom and in which snapshot, newest first."""
    with open_personal(session) as personal, caught_up(personal):
        rows = personal.store.messages.events.latest(type, bounded(limit, 20, 10_000))
    return {"root": str(personal.workspace.root.path), "events": [_describe_event(row) for row in rows]}


def _describe_file(change: PersonalChange, target: Target) -> PersonalFile:
    page = change.pages[target]
    return {
        "target": target,
        "path": str(change.personal.workspace.root.path / files.NAMES[target]),
        "chars": page.chars,
        "limit": change.personal.policy.limits[target],
        "entries": [
            {"line": entry.line + 1, "text": entry.text, "pinned": change.usage.is_pinned(target, entry.text)}
            for entry in page.entries
        ],
    }


def _describe_event(event: Event) -> PersonalEvent:
    return {
        "id": event.id,
        "type": event.type,
        "created_at": local_time(event.created_at),
        "author": event.author,
        "workspace": event.workspace,
        "snapshot_id": event.snapshot_id,
        "payload": event.payload,
    }


def checked_entries(content: str, target: Target, policy: Policy) -> list[str]:
    """The entries that some content makes. Raises if it is too large, or unsafe."""
    lines = lines_of(content)
    limit = policy.limits[target]
    header = len(files.new_text(target))
    texts = list(dict.fromkeys(filter(None, map(as_entry, lines))))
    if len(texts) > _MOST_LINES:
        raise UsageError(f"content has {len(texts)} lines, and the most is {_MOST_LINES}")
    longest = max(map(len, texts), default=0)
    if longest + header + 1 > limit:
        raise RemindError(
            f"Capacity error: the entry has {longest} characters. {files.NAMES[target]} holds {limit} in all, "
            f"which leaves {limit - header - 1} for one entry; shorten it",
            code="capacity",
        )
    reason = _reason_to_reject(content, lines, policy)
    if reason:
        raise RemindError(f"Content rejected: {reason}", code="rejected")
    if any(map(says_private, texts)):
        reason = f"this line would make {files.NAMES[target]} private; put it in backticks"
        raise RemindError(f"Content rejected: {reason}", code="rejected")
    return texts


def _reason_to_reject(content: str, lines: list[str], policy: Policy) -> str | None:
    secrets = find_secrets(content, policy.shapes)
    if secrets:
        return f"credential ({secrets[0].kind})"
    if MARKER.search(content):
        return "credential (a redaction marker stands for one)"
    # Also as one line, since an instruction may be spread over several.
    for line in (*lines, " ".join(lines)):
        reason = objection(line, ())
        if reason:
            return reason
    return None


def _require_visible(change: PersonalChange, target: Target) -> None:
    personal, name = change.personal, files.NAMES[target]
    if personal.caller.is_agent:
        personal.policy.require_certain()
        if personal.policy.hides(name, change.pages[target].text):
            raise RemindError(f"{name} is private, so agents cannot change it")


def _add(change: PersonalChange, target: Target, texts: list[str]) -> list[str]:
    """Returns those that were not there yet. Adding one again counts as a use of it."""
    present = {comparable(entry.text): entry.text for entry in change.pages[target].entries}
    new = [text for text in texts if comparable(text) not in present]
    for text in texts:
        if text in new:
            change.add(target, text)
        else:
            change.usage.use(target, present[comparable(text)], change.personal.now())
    if not new:
        change.usage.save()
        raise ConflictError(f"No duplicate added: {files.NAMES[target]} already has that entry", code="duplicate")
    return new


def _replace(change: PersonalChange, target: Target, old_text: str, texts: list[str]) -> str:
    """Returns the text that was replaced."""
    page = change.pages[target]
    entry = _find(change, page, old_text)
    others = {other.text for other in page.entries if other != entry}
    new = [text for text in texts if text not in others]
    if new:
        change.replace(target, entry, new)
    else:
        change.remove(target, entry)
    return entry.text


def _remove(change: PersonalChange, target: Target, old_text: str) -> tuple[str, str]:
    """Returns the text that was removed, and its file. That is the archive if the entry has moved there."""
    page = change.pages[target]
    archive = change.archive
    personal = change.personal
    may_see_archive = not (personal.caller.is_agent and personal.policy.hides(files.ARCHIVE, archive.text))
    if not _matching(personal, page, old_text) and may_see_archive and _matching(personal, archive, old_text):
        page = archive
    text = _find(change, page, old_text).text
    for entry in reversed([entry for entry in page.entries if entry.text == text]):
        if page is archive:
            page.remove(entry)
        else:
            change.remove(target, entry)
    change.usage.mark_leaving(target, text, for_room=False)
    return text, page.source.path


def _find(change: PersonalChange, page: Page, old_text: str) -> PageEntry:
    found = _matching(change.personal, page, old_text)
    name = page.source.path
    if not found:
        raise NotFoundError(f"No entry found in {name} that holds {shorten(old_text)!r}", code="no-entry")
    if len({match.entry.text for match in found}) > 1:
        listed = "; ".join(repr(shorten(match.shown)) for match in found[:_MATCHES_SHOWN])
        problem = f"Ambiguous match: {len(found)} entries in {name} hold that text, so give more of one: {listed}"
        raise ConflictError(problem, code="ambiguous")
    return found[0].entry


def _matching(personal: PersonalMount, page: Page, old_text: str) -> list[_Match]:
    """Entries are matched as the caller sees them, so that guessing finds no secret. A whole entry beats parts."""
    wanted = comparable(old_text)
    as_written = as_entry(wanted)
    lines = _lines_shown(personal, page)
    candidates = [_Match(entry, comparable(" ".join(lines[entry.line : entry.end]))) for entry in page.entries]
    whole = [match for match in candidates if match.shown in (wanted, comparable(match.entry.marker + as_written))]
    return whole or [match for match in candidates if wanted in match.shown]


def _lines_shown(personal: PersonalMount, page: Page) -> list[str]:
    text = page.text
    lines = text.split("\n")
    if not personal.caller.is_agent:
        return lines
    # A secret of several lines is known as one only as a whole.
    hidden: set[int] = set()
    for secret in find_secrets(text, personal.policy.shapes):
        first = text.count("\n", 0, secret.start)
        last = text.count("\n", 0, secret.end)
        if last > first:
            hidden.update(range(first, last + 1))
    return ["" if number in hidden else screened(line, personal.policy) for number, line in enumerate(lines)]


def _result(change: PersonalChange, target: Target, message: str, snapshot: int) -> MemoryResult:
    chars, limit = change.pages[target].chars, change.personal.policy.limits[target]
    reasons = [entry["reason"] for entry in change.archived]
    if reasons:
        count = "1 entry" if len(reasons) == 1 else f"{len(reasons)} entries"
        message += f" To make room, {count} moved to {files.ARCHIVE}."
    if "no room" in reasons:
        message += " New text is among them: nothing else that may leave was left."
    if chars > limit:
        message += f" Its headings and pinned entries alone take {chars} of {limit} characters."
    archived = [] if change.personal.caller.is_agent else change.archived
    return {"message": message, "chars": chars, "limit": limit, "snapshot_id": snapshot, "archived": archived}
