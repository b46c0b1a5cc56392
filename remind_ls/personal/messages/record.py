"""Record the messages of conversations, from every workspace in one table."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal, NotRequired, TypedDict

from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.limits import MEGABYTE
from remind_ls.personal.hooks import HookEvent
from remind_ls.personal.messages.gemini_projects import GeminiProjects
from remind_ls.personal.messages.json_lines import VALUE_LIMIT, JsonLines, UnreadableError
from remind_ls.personal.messages.transcripts import Transcript, Turn, last_gemini_command
from remind_ls.personal.messages.wrappers import split_turn
from remind_ls.personal.mount import Caller, PersonalMount, SessionOrCaller, caller_of, open_personal, policy_for
from remind_ls.personal.policy import Policy, read_policy
from remind_ls.store.personal.messages import Message
from remind_ls.syntax.secrets.detector import redact
from remind_ls.text.lines import well_formed
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.workspace.database.erasure import erase_everywhere
from remind_ls.workspace.database.upkeep import keep_up
from remind_ls.workspace.locations import find_root
from remind_ls.workspace.workspace import Workspace

Role = Literal["user", "assistant", "tool", "system", "other"]
_LONGEST_MESSAGE = 200_000
_LONGEST_NAME = 200
_BATCH = 1000
_BATCH_CHARACTERS = 10_000_000
_MOST_PROBLEMS_SHOWN = 10
_RECENT_MESSAGES = 200
_INGEST = "ingest"


class RecordedMessage(TypedDict):
    id: int | None
    """None if the workspace has opted out. Verbs that take an item take it as `message:ID`."""
    conversation: str


class ImportedMessages(TypedDict):
    files: int
    imported: int
    duplicates: int
    """How many messages were there already."""
    skipped: int
    """How many lines held no message."""
    opted_out: int
    """How many messages were left out because their workspace has opted out."""
    in_doubt: NotRequired[int]
    """How many were left out because it is not known whether it has."""
    warning: NotRequired[str]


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
    root = _name(caller_of(session).root)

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
    policy = policy_for(caller)
    command = None if policy.opted_out else last_gemini_command(JsonLines(Path(event.geminis_transcript)))
    if command is None:
        return
    sent, typed = command
    recorded = event.conversation, "user", _cleaned(split_turn(sent).get("user", ""), policy)
    with open_personal(caller) as personal, personal.store.writing():
        table = personal.store.messages
        recent = table.between(table.last_id() - _RECENT_MESSAGES, table.last_id())
        wrong = [message for message in recent if (message.conversation, message.role, message.content) == recorded]
        if wrong:
            table.reword([(wrong[-1], _cleaned(typed, policy))])


def record(caller: Caller, role: Role, content: str, conversation: str | None) -> RecordedMessage:
    policy = policy_for(caller)
    name = _cleaned(conversation or "", policy)[:_LONGEST_NAME] or _conversation_of_today(caller, caller.author)
    if policy.opted_out:
        return {"id": None, "conversation": name}
    policy.require_certain()
    message = Message(name, role, _cleaned(content, policy), caller.clock.now(), caller.author, _name(caller.root))
    with open_personal(caller) as personal:
        keep_up(personal.workspace)  # No file holds a message, and with only hooks nothing else would back them up.
        with personal.store.writing():
            return {"id": personal.store.messages.add(message), "conversation": name}


@verb(group="personal", effect=Effect.WRITES_STORE, slow=True, personal=True)
def import_messages(session: SessionOrCaller, paths: list[str], *, conversation: str | None = None) -> ImportedMessages:
    """Add the messages of JSONL files, or of the transcripts under folders. Those already there are left out."""
    if not paths:
        raise UsageError("a file or a folder to import is needed")
    found = [file for path in paths for file in _transcripts_at(Path(path).expanduser())]
    with open_personal(session) as personal:
        personal.policy.require_certain()
        if personal.policy.opted_out:
            raise RemindError("this workspace has opted out of recording; import from another folder")
        run = _Import(personal, conversation)
        for file in found:
            run.add_file(file)
        keep_up(personal.workspace)
    if len(run.failures) == len(found):
        raise RemindError(run.failures[0])
    result: ImportedMessages = {
        "files": len(found),
        "imported": run.counts["imported"],
        "duplicates": run.counts["duplicates"],
        "skipped": run.counts["skipped"],
        "opted_out": run.counts["opted_out"],
    }
    if run.counts["in_doubt"]:
        result["in_doubt"] = run.counts["in_doubt"]
    if run.problems:
        shown = list(run.problems)[:_MOST_PROBLEMS_SHOWN]
        if len(run.problems) > len(shown):
            shown.append(f"And {len(run.problems) - len(shown)} more")
        result["warning"] = ". ".join(shown)
    return result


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


class _Import:
    """One call of `import_messages`."""

    def __init__(self, personal: PersonalMount, conversation: str | None) -> None:
        self.counts: Counter[str] = Counter()
        """By the field of `ImportedMessages`."""
        self.failures: list[str] = []
        """For each file that had nothing to give, why."""
        self.problems: dict[str, None] = {}
        """What was left out without anybody having asked for that, each once and in order."""
        self._personal = personal
        self._conversation = conversation
        self._projects = GeminiProjects(personal.caller.root, personal.caller.home)
        self._workspaces = {"": ("", personal.policy)}
        self._refused: dict[str, str] = {}
        """For each conversation that is left out, the count that it goes to."""

    def add_file(self, path: Path) -> None:
        self._personal.check_running()
        try:
            transcript = Transcript(JsonLines(path), self._projects)
            self._add_turns(transcript)
        except UnreadableError as error:
            self.failures.append(str(error))
            self.problems[str(error)] = None
            return
        self.counts["skipped"] += transcript.skipped
        cause = f"{path} has no line that is a JSON object with a role and content"
        if transcript.file.long_lines:
            cause = f"{path} has a line of over {VALUE_LIMIT // MEGABYTE} MB, which was left out"
            self.problems[cause] = None
        elif transcript.file.size > VALUE_LIMIT:
            cause += f", and a value that spans lines is read only up to {VALUE_LIMIT // MEGABYTE} MB"
            if not transcript.known:
                self.problems[cause] = None
        if transcript.skipped and not transcript.known:
            self.failures.append(cause)

    def _add_turns(self, transcript: Transcript) -> None:
        personal, file = self._personal, transcript.file
        seen: Counter[tuple[str, int]] = Counter()
        batch: list[tuple[Message, int, bool]] = []
        characters = 0
        for turn in transcript.turns():
            # An agent may step out of its project, and go on about it.
            key = turn.conversation or str(file.path)
            refusal = self._refused.get(key) or self._refusal(turn, file.path)
            if refusal:
                self._refused[key] = refusal
                self.counts[refusal] += 1
                continue
            root, policy = self._workspace_at(turn.folder or "")
            name = _cleaned(self._conversation or turn.conversation or file.path.stem, policy)[:_LONGEST_NAME]
            content = _cleaned(turn.content, _with_secrets_of(personal.policy, policy))
            said_at = min(file.modified if turn.time is None else turn.time, personal.now())
            message = Message(name, turn.role, content, said_at, "import", root)
            # "Yes" may be said many times, so a line is new only if the file has it more often than the table.
            seen[name, message.hash] += 1
            # A renamed file or a forked session repeats its messages with their very times.
            may_be_copy = turn.time is not None and (not turn.conversation or turn.time % 1 > 0)
            batch.append((message, seen[name, message.hash], may_be_copy))
            characters += len(content)
            if len(batch) == _BATCH or characters > _BATCH_CHARACTERS:
                _add_new(personal, batch, self.counts)
                characters = 0
        _add_new(personal, batch, self.counts)

    def _refusal(self, turn: Turn, path: Path) -> str | None:
        """The count that a turn goes to if it may not be recorded."""
        if turn.folder is None:
            problem = (
                f"the project of the Gemini CLI transcripts in {path.parent} is not known, and may have opted out;"
                " to import them, give the folder that Gemini CLI ran in as --root"
            )
            self.problems[problem] = None
            return "in_doubt"
        for folder in (turn.folder, *turn.added_folders):
            _, policy = self._workspace_at(folder)
            if policy.opted_out:
                return "opted_out"
            if policy.privacy_error:
                problem = f"it is not known whether {well_formed(folder)} has opted out: {policy.privacy_error}"
                self.problems[problem] = None
                return "in_doubt"
        return None

    def _workspace_at(self, folder: str) -> tuple[str, Policy]:
        """Its name and its policy."""
        if folder not in self._workspaces:
            try:
                root = find_root(Path(folder)).path
            except (ValueError, OSError, RuntimeError):  # Characters that no path has, or a loop of links.
                in_doubt = self._personal.policy._replace(privacy_error="that folder cannot be reached")
                self._workspaces[folder] = "", in_doubt
            else:
                self._workspaces[folder] = _name(root), read_policy(root, self._personal.caller.home)
        return self._workspaces[folder]


def _add_new(personal: PersonalMount, batch: list[tuple[Message, int, bool]], counts: Counter[str]) -> None:
    personal.check_running()
    messages = personal.store.messages
    with personal.store.writing():
        for message, occurrence, may_be_copy in batch:
            if messages.copies(message) >= occurrence or (may_be_copy and messages.is_elsewhere(message)):
                counts["duplicates"] += 1
            else:
                messages.add(message)
                counts["imported"] += 1
    batch.clear()


def _with_secrets_of(other: Policy, policy: Policy) -> Policy:
    """The policy, also redacting what another one does."""
    if policy is other:
        return policy
    return policy._replace(shapes=tuple(dict.fromkeys((*policy.shapes, *other.shapes))))


def _transcripts_at(path: Path) -> list[Path]:
    if not os.path.exists(path):
        raise NotFoundError(f"there is no file {path}")
    if not path.is_dir():
        return [path]
    # Earlier versions of Gemini CLI kept each session as one JSON value.
    found = sorted(file for name in ("*.jsonl", "session-*.json") for file in path.rglob(name) if file.is_file())
    if not found:
        raise NotFoundError(f"there is no .jsonl file under {path}")
    return found


def _cleaned(text: str, policy: Policy) -> str:
    text = well_formed(text).replace("\0", " ").replace("\r\n", "\n").strip()
    return redact(text[: _LONGEST_MESSAGE * 2], policy.shapes)[:_LONGEST_MESSAGE]


def _name(root: Path) -> str:
    return well_formed(str(root))


def _conversation_of_today(caller: Caller, speaker: str) -> str:
    return well_formed(f"{speaker} in {caller.root.name}, {datetime.fromtimestamp(caller.clock.now()):%Y-%m-%d}")
