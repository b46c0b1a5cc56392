"""Add the messages of transcripts and exports, each once."""

import os
from collections import Counter
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple, NotRequired, TypedDict

from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.limits import MEGABYTE
from remind_ls.personal.messages.exports import KEY_IN_NAME
from remind_ls.personal.messages.gemini_projects import GeminiProjects
from remind_ls.personal.messages.json_lines import VALUE_LIMIT, JsonLines
from remind_ls.personal.messages.places import note_worktree, workspace_name
from remind_ls.personal.messages.record import LONGEST_NAME, cleaned
from remind_ls.personal.messages.sources import EXPORT_NAME, ConversationFile, UnreadableConversationsError, files_at
from remind_ls.personal.messages.transcripts import Transcript
from remind_ls.personal.messages.turns import Turn
from remind_ls.personal.mount import PersonalMount, SessionOrCaller, open_personal
from remind_ls.personal.policy import Policy, read_policy
from remind_ls.store.personal.messages import Message
from remind_ls.syntax.agent_memories import is_memory_name
from remind_ls.text.lines import well_formed
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.workspace.database.upkeep import keep_up
from remind_ls.workspace.locations import find_root

_BATCH = 1000
_BATCH_CHARACTERS = 10_000_000
_MOST_PROBLEMS_SHOWN = 10
_LONGEST_TITLE = 100
_SOURCE = "import"


class ImportedMessages(TypedDict):
    files: int
    imported: int
    duplicates: int
    """How many messages were there already."""
    skipped: int
    """How many lines held no message."""
    opted_out: int
    """How many messages were left out because their workspace has opted out."""
    abandoned: NotRequired[int]
    """How many were left out because the person had edited the prompt, or asked for another answer."""
    in_doubt: NotRequired[int]
    """How many were left out because it is not known whether it has."""
    warning: NotRequired[str]


class _Arrival(NamedTuple):
    message: Message
    occurrence: int
    """The same words may be said many times, so a message is new only if the file has it more often than the table."""
    may_be_copy: bool
    """A renamed file or a forked session repeats its messages with their very times."""
    is_saved_chat: bool
    """A chat that was saved in Gemini CLI repeats a session's messages, with no times."""


@verb(group="personal", effect=Effect.WRITES_STORE, slow=True, personal=True)
def import_messages(session: SessionOrCaller, paths: list[str], *, conversation: str | None = None) -> ImportedMessages:
    """Add conversations: ChatGPT's or Claude's export, or agents' transcripts. What is there already is left out."""
    if not paths:
        raise UsageError("a file or a folder to import is needed")
    with ExitStack() as opened:
        by_path = {path: _conversations_at(path, opened) for path in (Path(given).expanduser() for given in paths)}
        found = [file for files in by_path.values() for file in files]
        empty = [_nothing_in(path) for path, files in by_path.items() if not files]
        if not found:
            raise NotFoundError(empty[0])
        personal = opened.enter_context(open_personal(session))
        personal.policy.require_certain()
        if personal.policy.opted_out:
            raise RemindError("this workspace has opted out of recording; import from another folder")
        run = _Import(personal, conversation)
        run.problems |= dict.fromkeys(empty)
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
    if run.counts["abandoned"]:
        result["abandoned"] = run.counts["abandoned"]
    if run.counts["in_doubt"]:
        result["in_doubt"] = run.counts["in_doubt"]
    if run.problems:
        shown = list(run.problems)[:_MOST_PROBLEMS_SHOWN]
        if len(run.problems) > len(shown):
            shown.append(f"And {len(run.problems) - len(shown)} more")
        result["warning"] = ". ".join(shown)
    return result


def _conversations_at(path: Path, opened: ExitStack) -> list[ConversationFile]:
    if is_memory_name(path.name) and os.path.isfile(path):
        raise UsageError(f"{path} is Markdown, not a conversation; `remind import` takes memories and rules")
    return files_at(path, opened)


def _nothing_in(path: Path) -> str:
    advice = "; `remind import` takes Markdown memories and rules" if path.is_dir() else ""
    return f"there is no conversations.json, .jsonl file or other transcript in {path}{advice}"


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
        with personal.store.reading():
            names = personal.store.messages.conversations()
        self._exported = {key[1]: name for name in names if (key := KEY_IN_NAME.search(name))}
        """The name of each conversation from an export. It keeps the title under which it first came."""

    def add_file(self, path: ConversationFile) -> None:
        self._personal.check_running()
        try:
            transcript = Transcript(JsonLines(path), self._projects)
            self._add_turns(transcript)
        except UnreadableConversationsError as error:
            self.failures.append(str(error))
            self.problems[str(error)] = None
            return
        self.counts["skipped"] += transcript.skipped
        self.counts["abandoned"] += transcript.abandoned
        cause = f"{path} has no line that is a JSON object with a role and content"
        if transcript.is_memory_export:
            cause = f"{path} is an export of episodes and concepts, which `remind import` takes"
            self.problems[cause] = None
        elif EXPORT_NAME.fullmatch(path.name) and transcript.skipped and not transcript.known:
            cause = f"{path} holds no conversation of ChatGPT or Claude, and no object with a role and content"
            self.problems[cause] = None
        if transcript.file.long_lines:
            cause = f"{path} has a line of over {VALUE_LIMIT // MEGABYTE} MB, which was left out"
            self.problems[cause] = None
        elif path.size > VALUE_LIMIT:
            cause += f", and a value that spans lines is read only up to {VALUE_LIMIT // MEGABYTE} MB"
            if not transcript.known:
                self.problems[cause] = None
        if transcript.skipped and not transcript.known:
            self.failures.append(cause)

    def _add_turns(self, transcript: Transcript) -> None:
        personal, file = self._personal, transcript.file.source
        seen: Counter[tuple[str, int]] = Counter()
        batch: list[_Arrival] = []
        characters = 0
        for turn in transcript.turns():
            # An agent may step out of its project, and go on about it.
            key = turn.conversation or str(file)
            refusal = self._refused.get(key) or self._refusal(turn, file.path)
            if refusal:
                self._refused[key] = refusal
                self.counts[refusal] += 1
                continue
            root, policy = self._workspace_at(turn.folder or "")
            name = self._name_of(turn, file, policy)
            content = cleaned(turn.content, _with_secrets_of(personal.policy, policy))
            said_at = min(file.modified if turn.time is None else turn.time, personal.now())
            message = Message(name, turn.role, content, said_at, _SOURCE, root)
            seen[name, message.hash] += 1
            may_be_copy = turn.time is not None and (not turn.conversation or turn.time % 1 > 0)
            batch.append(_Arrival(message, seen[name, message.hash], may_be_copy, transcript.is_saved_chat))
            characters += len(content)
            if len(batch) == _BATCH or characters > _BATCH_CHARACTERS:
                _add_new(personal, batch, self.counts)
                characters = 0
        _add_new(personal, batch, self.counts)

    def _name_of(self, turn: Turn, file: ConversationFile, policy: Policy) -> str:
        if self._conversation or turn.title is None:
            return cleaned(self._conversation or turn.conversation or file.stem, policy)[:LONGEST_NAME]
        if turn.conversation not in self._exported:
            title = " ".join(cleaned(turn.title, policy).split())[:_LONGEST_TITLE]
            self._exported[turn.conversation] = f"{title or 'Untitled'} ({turn.conversation})"
        return self._exported[turn.conversation]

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
                self._workspaces[folder] = workspace_name(root), read_policy(root, self._personal.caller.home)
                if not self._workspaces[folder][1].opted_out:
                    with self._personal.store.writing():
                        note_worktree(self._personal, root)
        return self._workspaces[folder]


def _add_new(personal: PersonalMount, batch: list[_Arrival], counts: Counter[str]) -> None:
    personal.check_running()
    messages = personal.store.messages
    with personal.store.writing():
        for message, occurrence, may_be_copy, is_saved_chat in batch:
            if (
                messages.copies(message) >= occurrence
                or (may_be_copy and messages.is_elsewhere(message))
                or (is_saved_chat and messages.is_elsewhere_in_workspace(message))
            ):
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
