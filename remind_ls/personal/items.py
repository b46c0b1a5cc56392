"""Personal entries and messages as items with ids, and as one caller may see them."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Literal, NamedTuple

from xxhash import xxh64_hexdigest

from remind_ls.errors import ConflictError, NotFoundError, RemindError, UsageError
from remind_ls.personal import entries, files
from remind_ls.personal.block import screened
from remind_ls.personal.files import Target
from remind_ls.personal.messages.withdrawn import without_withdrawn
from remind_ls.personal.mount import PersonalMount, open_personal
from remind_ls.personal.pages import comparable, entries_in
from remind_ls.store.personal.messages import Message
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.secrets.detector import redact
from remind_ls.verbs.items import ENTRY_PREFIX, MESSAGE_PREFIX, PLACE, SHORTEST_PREFIX, WRONG_KIND
from remind_ls.verbs.results import UserRecord
from remind_ls.verbs.session import Session

NOTES = (*files.NAMES.values(), files.ARCHIVE)
_TARGETS = {name: target for target, name in files.NAMES.items()}
_ID_DIGITS = 12


class UserItem(NamedTuple):
    id: str
    text: str
    written_at: float | None = None
    message: Message | None = None
    """Only for a message. The rest is only for an entry."""
    path: str | None = None
    line: int | None = None
    """Counted from 0."""
    pinned: bool = False

    @property
    def target(self) -> Target | None:
        """None for a message, and for an entry in the archive."""
        return _TARGETS.get(os.path.basename(self.path or ""))


def entries_shown(personal: PersonalMount, notes: Collection[str]) -> list[UserItem]:
    """The entries of some personal notes, as an agent is given them. There are none while personal memory is off."""
    policy, is_agent = personal.policy, personal.caller.is_agent
    if not notes or not policy.enabled:
        return []
    if is_agent:
        policy.require_certain()
    shown: dict[str, UserItem] = {}
    for name in notes:
        path = personal.workspace.root.path / name
        text = files.read(path) or ""
        if is_agent:
            text = "" if policy.hides(name, text) else screened(text, policy)
        for entry in entries_in(text.split("\n")):
            # From the text as shown, since a hash of a secret would let an agent check its guesses.
            entry_id = ENTRY_PREFIX + xxh64_hexdigest(f"{name}\n{entry.text}".encode())[:_ID_DIGITS]
            shown[entry_id] = UserItem(entry_id, entry.text, path=str(path), line=entry.line)
    return _with_usage(personal, list(shown.values()))


def messages_shown(personal: PersonalMount, messages: list[Message]) -> list[UserItem]:
    """Without withdrawn text and secrets. This workspace may know secrets that the one where it was said did not."""
    if personal.caller.is_agent:
        personal.policy.require_certain()
    items = []
    for message in without_withdrawn(personal, messages):
        text = redact(message.content, personal.policy.shapes)
        items.append(
            UserItem(f"{MESSAGE_PREFIX}{message.id}", text, message.created_at, message._replace(content=text))
        )
    return items


def find_user_item(session: Session, name: str) -> UserItem:
    """By what `user_item_id` gave."""
    is_message = name.startswith(MESSAGE_PREFIX)
    require_offered(session, "messages" if is_message else "personal")
    with open_personal(session) as personal:
        if is_message:
            number = int(name.removeprefix(MESSAGE_PREFIX))
            found = messages_shown(personal, list(personal.store.messages.between(number - 1, number)))
        else:
            personal.policy.require_enabled()
            found = [entry for entry in entries_shown(personal, NOTES) if _is_named(entry, name)]
    if not found and is_message:
        raise NotFoundError(f"there is no {name}; a search with in:messages gives the ids")
    if not found:
        raise NotFoundError(f"there is no entry {name}; an entry's id changes with its text, so search in:personal")
    if len(found) > 1:
        raise UsageError(f"{name} fits several items, so give one of these: {', '.join(item.id for item in found)}")
    return found[0]


def messages_around(session: Session, message: Message, count: int) -> tuple[list[UserItem], list[UserItem]]:
    """Up to `count` turns before a message and as many after it, the nearest first."""
    with open_personal(session) as personal:
        with personal.store.reading():
            before, after = personal.store.messages.around(message, count)
        return messages_shown(personal, before), messages_shown(personal, after)


def is_offered(session: Session, kind: Literal["personal", "messages"]) -> bool:
    """An agent reaches through other tools only what its server offers it the tool of personal memory for."""
    # The core tool `search` covers every kind.
    own = ("memory" if kind == "personal" else "session_search", "search")
    return session.tools is None or any(name in session.tools for name in own)


def require_offered(session: Session, kind: Literal["personal", "messages"]) -> None:
    if not is_offered(session, kind):
        raise RemindError("this server was started without the tools for personal memory")


def describe_user_item(session: Session, item: UserItem) -> UserRecord:
    record: UserRecord = {
        "id": item.id,
        "kind": "message" if item.message else "personal",
        "scope": "user",
        "label": shorten(item.text.partition("\n")[0]),
        "file": item.path,
        "line": None if item.line is None else item.line + 1,
        "pinned": item.pinned,
    }
    if item.path and session.editor:
        record["uri"] = Path(item.path).as_uri()
    if item.written_at is not None:
        record["written_at"] = int(item.written_at)
    if item.message:
        record["author"] = item.message.role
        record["conversation"] = item.message.conversation
        record["workspace"] = item.message.workspace or None
    elif item.target is None:
        record["archived"] = True
    return record


def pin_user_item(session: Session, name: str, *, pinned: bool) -> UserRecord:
    entry = find_entry(session, name)
    set_pin = entries.pin_entry if pinned else entries.unpin_entry
    set_pin(session, _target_of(entry), entry.text)
    return describe_user_item(session, entry._replace(pinned=pinned))


def replace_user_item(session: Session, name: str, text: str) -> str:
    """Returns a sentence that says what was done, as does `remove_user_item`."""
    entry = find_entry(session, name)
    return entries.memory(session, "replace", _target_of(entry), text, entry.text)["message"]


def remove_user_item(session: Session, name: str) -> str:
    entry = find_entry(session, name)
    target = entry.target or _target_without(entry)
    return entries.memory(session, "remove", target, old_text=entry.text)["message"]


def find_entry(session: Session, name: str) -> UserItem:
    """For a verb that makes no sense for a message."""
    item = find_user_item(session, name)
    if item.message:
        raise UsageError(
            f"{item.id} is a message, which stays as it was said; `remember` keeps what it says, and "
            f"`messages purge` erases its conversation, {item.message.conversation!r}",
            code=WRONG_KIND,
        )
    return item


def _target_of(entry: UserItem) -> Target:
    if entry.target is None:
        raise UsageError(f"{entry.id} is in the archive; `memory add` brings its text back", code=WRONG_KIND)
    return entry.target


def _target_without(archived: UserItem) -> Target:
    """`memory remove` turns to the archive only if its target has no entry that holds the text."""
    folder = Path(archived.path or "").parent
    for target, name in files.NAMES.items():
        if comparable(archived.text) not in comparable(files.read(folder / name) or ""):
            return target
    raise ConflictError(f"other entries hold the text of {archived.id} too; remove it from {files.ARCHIVE} by hand")


def _is_named(entry: UserItem, name: str) -> bool:
    if name.startswith(ENTRY_PREFIX):
        return len(name) >= len(ENTRY_PREFIX) + SHORTEST_PREFIX and entry.id.startswith(name)
    place = PLACE.fullmatch(name)
    return place is not None and (entry.path, entry.line) == (place[1], int(place[2]) - 1)


def _with_usage(personal: PersonalMount, items: list[UserItem]) -> list[UserItem]:
    """With what the database knows of the entries that are not archived: when each was said, and its pin."""
    if not any(item.target for item in items):
        return items
    store = personal.store
    rows = {(row.target, row.text): row for row in store.messages.entries.all()}
    pinned_lines = {
        (target, line)
        for target, name in files.NAMES.items()
        for node in store.nodes.in_file(name)
        if node.pinned
        for line in range(node.line, node.end_line + 1)
    }
    completed = []
    for item in items:
        row = rows.get((item.target or "", item.text))
        pinned = bool(row and row.pinned) or (item.target, item.line) in pinned_lines
        completed.append(item._replace(written_at=row.said_at if row else None, pinned=pinned))
    return completed
