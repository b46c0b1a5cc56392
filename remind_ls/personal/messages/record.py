"""Record the messages of conversations, from every workspace in one table."""

import os
import re
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal, TypedDict

from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.personal.hooks import HookEvent
from remind_ls.personal.messages.places import note_worktree, workspace_name
from remind_ls.personal.messages.wrappers import split_turn
from remind_ls.personal.mount import Caller, SessionOrCaller, caller_of, open_personal, policy_for
from remind_ls.personal.policy import Policy
from remind_ls.store.personal.messages import Message
from remind_ls.syntax.secrets.detector import redact
from remind_ls.text.lines import well_formed
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.workspace.database.erasure import erase_everywhere
from remind_ls.workspace.database.upkeep import keep_up
from remind_ls.workspace.workspace import Workspace

Role = Literal["user", "assistant", "tool", "system", "other"]
_LONGEST_MESSAGE = 200_000
LONGEST_NAME = 200
_RECENT_MESSAGES = 200
_INGEST = "ingest"


class RecordedMessage(TypedDict):
    id: int | None
    """None if the workspace has opted out. Verbs that take an item take it as `message:ID`."""
    conversation: str


class PurgedMessages(TypedDict):
    erased: int


@verb(group="personal", effect=Effect.WRITES_STORE, personal=True)
def record_message(
    session: SessionOrCaller, role: Role, content: str, *, conversation: str | None = None
) -> RecordedMessage:
    """Keep one message of a conversation, without its secrets. `id` is null where the workspace has opted out."""
    if not content.strip():
        raise UsageError("content is empty")
    return record(caller_of(session), role, content, conversation)


def record_ingested(session: SessionOrCaller, text: str, source: str) -> None:
    """For `ingest`. Nobody can tell who wrote its text, so that is searched but never becomes an entry."""
    caller = caller_of(session)
    try:
        if text.strip():
            record(caller._replace(author=_INGEST), "other", text, _conversation_of_today(caller, source))
    except RemindError as error:
        caller.listener.message("warning", f"the text was not kept as a message: {error}")


def strike_ingested(session: SessionOrCaller, sentences: Sequence[str]) -> list[str]:
    """Erase sentences from what `ingest` has kept for this workspace. Returns those that were not there."""
    patterns = {
        sentence: re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, sentence.split())) + r"(?!\w)", re.IGNORECASE)
        for sentence in sentences
    }
    root = workspace_name(caller_of(session).root)

    def strike(target: Workspace) -> None:
        with target.store.writing():
            changes = []
            for message in target.store.messages.from_source(_INGEST, root):
                text = message.content
                for pattern in patterns.values():
                    text = pattern.sub("[purged]", text)
                if text != message.content:
                    changes.append((message, text))
            if changes:
                target.store.messages.reword(changes)

    with open_personal(session) as personal, personal.workspace.exclusive():
        with personal.store.reading():
            kept = [message.content for message in personal.store.messages.from_source(_INGEST, root)]
        missing = [sentence for sentence, pattern in patterns.items() if not any(map(pattern.search, kept))]
        if len(missing) < len(patterns):
            erase_everywhere(personal.workspace, strike)
    return missing


def record_event(caller: Caller, event: HookEvent) -> None:
    """For a hook. Files and output that came with a prompt are not kept: a file may be a private note."""
    texts = split_turn(event.text).items() if event.role == "user" else [(event.role, event.text)]
    for role, text in texts:
        if role != "tool" and text.strip():
            record(caller, role, text, event.conversation)
    if os.path.isfile(event.geminis_transcript):
        _restore_typed_command(caller, event)


def _restore_typed_command(caller: Caller, event: HookEvent) -> None:
    """Gemini CLI gives a hook the text of a custom command as the prompt. Only its transcript tells what was typed."""
    # Not above, since every other agent's hook would wait for them too.
    from remind_ls.personal.messages.json_lines import JsonLines
    from remind_ls.personal.messages.sources import ConversationFile
    from remind_ls.personal.messages.transcripts import last_gemini_command

    policy = policy_for(caller)
    command = (
        None if policy.opted_out else last_gemini_command(JsonLines(ConversationFile(Path(event.geminis_transcript))))
    )
    if command is None:
        return
    sent, typed = command
    recorded = event.conversation, "user", cleaned(split_turn(sent).get("user", ""), policy)
    with open_personal(caller) as personal, personal.store.writing():
        table = personal.store.messages
        recent = table.between(table.last_id() - _RECENT_MESSAGES, table.last_id())
        wrong = [message for message in recent if (message.conversation, message.role, message.content) == recorded]
        if wrong:
            table.reword([(wrong[-1], cleaned(typed, policy))])


def record(caller: Caller, role: Role, content: str, conversation: str | None) -> RecordedMessage:
    policy = policy_for(caller)
    name = cleaned(conversation or "", policy)[:LONGEST_NAME] or _conversation_of_today(caller, caller.author)
    if policy.opted_out:
        return {"id": None, "conversation": name}
    policy.require_certain()
    message = Message(
        name, role, cleaned(content, policy), caller.clock.now(), caller.author, workspace_name(caller.root)
    )
    with open_personal(caller) as personal:
        keep_up(personal.workspace)  # No file holds a message, and with only hooks nothing else would back them up.
        with personal.store.writing():
            note_worktree(personal, caller.root)
            return {"id": personal.store.messages.add(message), "conversation": name}


@verb(group="personal", effect=Effect.WRITES_STORE, personal=True)
def purge_messages(session: SessionOrCaller, conversation: str) -> PurgedMessages:
    """Erase a conversation's messages for good, backups included. Entries that came from it stay."""

    def erase(target: Workspace) -> int:
        with target.store.writing():
            return target.store.messages.erase(conversation)

    with open_personal(session) as personal, personal.workspace.exclusive():
        table = personal.store.messages
        if not any(message.conversation == conversation for message in table.between(0, table.last_id())):
            raise NotFoundError(f"there is no conversation {conversation!r}; `session-search` names them")
        return {"erased": erase_everywhere(personal.workspace, erase)}


def local_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).astimezone().isoformat(" ", "seconds")


def cleaned(text: str, policy: Policy) -> str:
    text = well_formed(text).replace("\0", " ").replace("\r\n", "\n").strip()
    return redact(text[: _LONGEST_MESSAGE * 2], policy.shapes)[:_LONGEST_MESSAGE]


def _conversation_of_today(caller: Caller, speaker: str) -> str:
    return well_formed(f"{speaker} in {caller.root.name}, {datetime.fromtimestamp(caller.clock.now()):%Y-%m-%d}")
