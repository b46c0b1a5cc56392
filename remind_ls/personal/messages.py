"""Record the messages of conversations, from every workspace in one table, and search them."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal

from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.memory.arguments import bounded
from remind_ls.memory.session import Json
from remind_ls.personal import files
from remind_ls.personal.block import screened
from remind_ls.personal.pages import entries_in
from remind_ls.personal.policy import Policy, read_policy
from remind_ls.personal.transcripts import Transcript
from remind_ls.personal.visiting import Asker, Caller, Visit, caller_of, lengthy, on_its_own, policy_for, visiting
from remind_ls.store.messages import Message
from remind_ls.syntax.matching import matches, passage
from remind_ls.syntax.queries import Query, parse_query
from remind_ls.syntax.secrets import redact
from remind_ls.syntax.snippets import snippet
from remind_ls.syntax.text import well_formed
from remind_ls.workspace.locations import find_root
from remind_ls.workspace.upkeep import keep_up, scrub

Role = Literal["user", "assistant", "tool", "system", "other"]
_LONGEST_MESSAGE = 200_000
_LONGEST_NAME = 200
_BATCH = 1000
_INGEST = "ingest"


@on_its_own
def record_message(asker: Asker, role: Role, content: str, *, conversation: str | None = None) -> Json:
    """Keep one message of a conversation, without its secrets. `id` is null where the workspace has opted out."""
    if not content.strip():
        raise UsageError("content is empty")
    return record(caller_of(asker), role, content, conversation)


def record_ingested(asker: Asker, text: str, source: str) -> None:
    """For `ingest`. Nobody can tell who wrote its text, so that is searched but never becomes an entry."""
    caller = caller_of(asker)
    try:
        if text.strip():
            record(caller._replace(author=_INGEST), "other", text, _todays(caller, source))
    except RemindError as error:
        caller.listener.message("warning", f"the text was not kept as a message: {error}")


def strike_ingested(asker: Asker, sentences: Sequence[str]) -> list[str]:
    """Erase sentences from what `ingest` has kept for this workspace. Returns those that were not there."""
    patterns = {
        one: re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, one.split())) + r"(?!\w)", re.IGNORECASE)
        for one in sentences
    }
    missing, changes = dict.fromkeys(sentences), []
    with visiting(asker) as visit, visit.workspace.exclusive():
        with visit.store.writing():
            for message in visit.store.messages.from_source(_INGEST, _name(visit.caller.root)):
                text = message.content
                for sentence, pattern in patterns.items():
                    text, count = pattern.subn("[purged]", text)
                    if count:
                        missing.pop(sentence, None)
                changes += [(message, text)] if text != message.content else []
            if changes:
                visit.store.messages.reword(changes)
        if changes:
            scrub(visit.workspace)
    return list(missing)


def record(caller: Caller, role: Role, content: str, conversation: str | None) -> Json:
    policy = policy_for(caller)
    name = _cleaned(conversation or "", policy)[:_LONGEST_NAME] or _todays(caller, caller.author)
    if policy.opted_out:
        return {"id": None, "conversation": name}
    policy.require_certain()
    message = Message(name, role, _cleaned(content, policy), caller.clock.now(), caller.author, _name(caller.root))
    with visiting(caller) as visit:
        keep_up(visit.workspace)  # No file holds a message, and with only hooks nothing else would back them up.
        with visit.store.writing():
            return {"id": visit.store.messages.add(message), "conversation": name}


@lengthy
def import_messages(asker: Asker, paths: list[str], *, conversation: str | None = None) -> Json:
    """Add the messages of JSONL files, or of the `.jsonl` files under folders. Those already there are left out."""
    if not paths:
        raise UsageError("a file or a folder to import is needed")
    found = [file for path in paths for file in _transcripts_at(Path(path).expanduser())]
    counts = Counter(dict.fromkeys(("imported", "duplicates", "skipped", "opted_out"), 0))
    with visiting(asker) as visit:
        visit.policy.require_certain()
        if visit.policy.opted_out:
            raise RemindError("this workspace has opted out of recording; import from another folder")
        transcripts = [_import(visit, Transcript(file), conversation, counts) for file in found]
        keep_up(visit.workspace)
    empty = [one for one in transcripts if one.skipped and not one.known]
    if len(empty) == len(transcripts):
        raise RemindError(f"{empty[0].path} has no line that is a JSON object with a role and content")
    counts["skipped"] = sum(one.skipped for one in transcripts)
    return {"files": len(found), **counts}


@on_its_own
def purge_messages(asker: Asker, conversation: str) -> Json:
    """Erase a conversation's messages for good, backups included. Entries that came from it stay."""
    with visiting(asker) as visit, visit.workspace.exclusive():
        with visit.store.writing():
            if not (erased := visit.store.messages.erase(conversation)):
                raise NotFoundError(f"there is no conversation {conversation!r}; `session-search` names them")
        scrub(visit.workspace)
    return {"erased": erased}


@on_its_own
def session_search(asker: Asker, query: str, *, limit: int | None = None) -> Json:
    """Search past conversations from every workspace, and the archive of personal memory."""
    if not query.strip():
        raise UsageError("query is empty")
    most = bounded(limit, 10, 100)
    with visiting(asker) as visit:
        policy = visit.policy
        if visit.caller.is_agent:
            policy.require_certain()
        parsed = parse_query(query, visit.workspace.settings.search.language, filters=False)
        with visit.store.reading():
            found = visit.store.messages.search(parsed, most * 3) if parsed.terms else []
        # This workspace may know secrets that the one where it was said did not.
        shown = [one._replace(content=redact(one.content, policy.shapes)) for one in found]
        results = [_describe(one, parsed) for one in shown if matches(one.content, parsed)][:most]
        return {"results": results, "archived": _archived(visit, parsed)[:most] if policy.enabled else []}


def local_time(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).astimezone().isoformat(" ", "seconds")


def _import(visit: Visit, transcript: Transcript, conversation: str | None, counts: Counter[str]) -> Transcript:
    policies, roots = {"": visit.policy}, {"": ""}
    refused: set[str] = set()
    seen: Counter[tuple[str, int]] = Counter()
    batch: list[tuple[Message, int, bool]] = []
    for turn in transcript.turns():
        if turn.folder not in policies:
            root = find_root(Path(turn.folder)).path
            policies[turn.folder], roots[turn.folder] = read_policy(root, visit.caller.home), _name(root)
        policy = policies[turn.folder]
        # An agent may step out of its project, and go on about it.
        if policy.opted_out or policy.doubt or turn.conversation in refused:
            refused |= {turn.conversation}
            counts["opted_out"] += 1
            continue
        name = _cleaned(conversation or turn.conversation or transcript.path.stem, policy)[:_LONGEST_NAME]
        content = _cleaned(turn.content, policy if policy is visit.policy else _joined(policy, visit.policy))
        said_at = min(transcript.modified if turn.time is None else turn.time, visit.now())
        message = Message(name, turn.role, content, said_at, "import", roots[turn.folder])
        # "Yes" may be said many times, so a line is new only if the file has it more often than the table.
        seen[name, message.hash] += 1
        # A renamed file or a forked session repeats its messages with their very times.
        may_be_copy = turn.time is not None and (not turn.conversation or turn.time % 1 > 0)
        batch.append((message, seen[name, message.hash], may_be_copy))
        if len(batch) == _BATCH:
            _add_new(visit, batch, counts)
    _add_new(visit, batch, counts)
    return transcript


def _add_new(visit: Visit, batch: list[tuple[Message, int, bool]], counts: Counter[str]) -> None:
    visit.check_running()
    messages = visit.store.messages
    with visit.store.writing():
        for message, occurrence, may_be_copy in batch:
            if messages.copies(message) >= occurrence or (may_be_copy and messages.is_elsewhere(message)):
                counts["duplicates"] += 1
            else:
                messages.add(message)
                counts["imported"] += 1
    batch.clear()


def _joined(one: Policy, other: Policy) -> Policy:
    return one._replace(shapes=tuple(dict.fromkeys((*one.shapes, *other.shapes))))


def _transcripts_at(path: Path) -> list[Path]:
    if not os.path.exists(path):
        raise NotFoundError(f"there is no file {path}")
    found = sorted(file for file in path.rglob("*.jsonl") if file.is_file()) if path.is_dir() else [path]
    if not found:
        raise NotFoundError(f"there is no .jsonl file under {path}")
    return found


def _cleaned(text: str, policy: Policy) -> str:
    text = well_formed(text).replace("\0", " ").replace("\r\n", "\n").strip()
    return redact(text[: _LONGEST_MESSAGE * 2], policy.shapes)[:_LONGEST_MESSAGE]


def _name(root: Path) -> str:
    return well_formed(str(root))


def _todays(caller: Caller, speaker: str) -> str:
    return well_formed(f"{speaker} in {caller.root.name}, {datetime.fromtimestamp(caller.clock.now()):%Y-%m-%d}")


def _describe(message: Message, query: Query) -> Json:
    return {
        "id": message.id,
        "conversation": message.conversation,
        "workspace": message.workspace or None,
        "role": message.role,
        "created_at": local_time(message.created_at),
        "excerpt": snippet(message.content, query, ellipsis="...").marked("[", "]"),
    }


def _archived(visit: Visit, query: Query) -> list[str]:
    text = files.read(visit.workspace.root.path / files.ARCHIVE) or ""
    if visit.caller.is_agent:
        text = "" if visit.policy.hides(files.ARCHIVE, text) else screened(text, visit.policy)
    lines = dict.fromkeys(entry.text for entry in reversed(entries_in(text.split("\n"))) if matches(entry.text, query))
    return sorted(lines, key=lambda line: -sum(bool(passage(line, query.language).places(t)) for t in query.terms))
