"""Answer one event of an agent's hooks. Whatever goes wrong with a workspace, the prompt goes on."""

import os
import threading
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from remind_ls.errors import RemindError
from remind_ls.personal.block import block, is_blank
from remind_ls.personal.hooks import HookEvent
from remind_ls.personal.messages.wrappers import split_turn
from remind_ls.personal.policy import Policy, read_policy
from remind_ls.store.connection import DamagedError
from remind_ls.store.glance import UnusableError
from remind_ls.text.lines import well_formed
from remind_ls.unasked.brief import brief_lines
from remind_ls.unasked.choosing import for_edit, for_prompt, lines_within
from remind_ls.unasked.conversation import Conversation, name_for, sweep
from remind_ls.unasked.matching import PromptWords
from remind_ls.unasked.project import Project
from remind_ls.unasked.wording import framed, most_tokens
from remind_ls.workspace.locations import data_home

ITEM_TOKENS = 400
BRIEF_TOKENS = 900
_PATIENCE_SECONDS = 5
_INTRODUCTIONS = {
    "brief": "A brief from this project's memory.",
    "prompt": "This project's memory has this on the prompt.",
    "edit": "This project's memory has this on the file.",
}


def answer(event: HookEvent, database: Path | None, warn: Callable[[str], None]) -> str:
    """The text to put before the model, which is often none. Raises if the settings may hide an opt-out."""
    home = data_home()
    policies = [read_policy(root, home, warn) for root in event.roots]
    if event.moment in ("answered", "other") or not all(policy.enabled for policy in policies):
        return ""
    for policy in policies:
        policy.require_certain()
    conversation = Conversation(home, event)
    if event.moment == "compacting":
        conversation.forget()
        conversation.take("wants a brief")
        return ""
    wants_brief = _starts_afresh(event, conversation)
    if not conversation.has("personal") and event.moment != "edit":
        sweep(home)
    parts = []
    if event.moment != "edit" or wants_brief:
        try:
            parts.append(_personal_block(conversation, block(home, policies[0])))
        except RemindError as error:
            warn(str(error))

    def look(*, with_index: bool) -> None:
        with ExitStack() as opened:
            project = Project(opened, _root_of(event), home, database, with_index=with_index)
            if wants_brief and not conversation.has("brief"):
                parts.append(_brief(project, conversation, event))
            parts.append(_items(project, conversation, event, policies[0]))

    _in_time(look, warn)
    return "\n\n".join(filter(None, parts))


def prepare(event: HookEvent, database: Path | None, warn: Callable[[str], None]) -> None:
    """When the agent has answered, take in what its turn has changed, so that the next prompt need not."""
    home = data_home()

    def look(*, with_index: bool) -> None:
        with ExitStack() as opened:
            Project(opened, event.roots[0], home, database, with_index=with_index).digest  # noqa: B018

    if event.moment == "answered" and all(read_policy(root, home).enabled for root in event.roots):
        _in_time(look, warn)


def _starts_afresh(event: HookEvent, conversation: Conversation) -> bool:
    """Forget what the model no longer has, and say whether it should have a brief."""
    if event.moment in ("prompt", "edit"):
        # Claude Code and Codex announce a compaction, but only to a hook on the session's start.
        if (event.is_geminis or not conversation.has("start")) and conversation.was_compacted():
            conversation.forget()
            conversation.take("wants a brief")
        return conversation.has("wants a brief") and not conversation.has("brief")
    # On resuming, Gemini CLI leaves out what hooks had added.
    if event.moment != "resume" or event.is_geminis:
        conversation.forget()
    if event.is_geminis:
        conversation.was_compacted()  # A summary that is there already is no news.
    conversation.take("start")
    return True


def _personal_block(conversation: Conversation, text: str) -> str:
    """Once, and again if it has changed."""
    is_changed = conversation.changes("personal", name_for(text))
    return text if (conversation.take("personal") or is_changed) and not is_blank(text) else ""


def _root_of(event: HookEvent) -> Path:
    """The agent's project, unless it edits a file of the other workspace that it is working in."""
    files = [Path(os.path.realpath(file)) for file in event.files[:1]]
    return max((root for root in event.roots for file in files if file.is_relative_to(root)), default=event.roots[0])


def _brief(project: Project, conversation: Conversation, event: HookEvent) -> str:
    is_a_visit = event.moment in ("start", "resume") and not event.subagent
    lines = brief_lines(project, conversation, _room("brief", BRIEF_TOKENS), is_a_visit=is_a_visit)
    conversation.take("brief")
    return framed(_INTRODUCTIONS["brief"], lines)


def _items(project: Project, conversation: Conversation, event: HookEvent, policy: Policy) -> str:
    if event.moment == "prompt":
        typed = split_turn(well_formed(event.text)).get("user", "")
        offers = for_prompt(project, conversation, PromptWords(typed, project.language), policy)
    elif event.moment == "edit":
        files = [Path(os.path.realpath(file)) for file in event.files]
        offers = for_edit(project, conversation, files, event.code)
    else:
        return ""
    lines = lines_within(conversation, offers, _room(event.moment, ITEM_TOKENS))
    return framed(_INTRODUCTIONS[event.moment], list(lines))


def _room(occasion: str, budget: int) -> int:
    return budget - most_tokens(framed(_INTRODUCTIONS[occasion], [""]))


def _in_time(look: Callable[..., None], warn: Callable[[str], None]) -> None:
    """Look with the index, or else without. A disk that hangs is left to a thread that ends with the process."""

    def attempt() -> None:
        try:
            try:
                look(with_index=True)
            except (UnusableError, DamagedError):
                look(with_index=False)
        except Exception as error:  # Even a fault of ours must not cost the personal block, or alarm the agent.
            warn(f"the project's memory was left out: {error if isinstance(error, RemindError) else repr(error)}")

    thread = threading.Thread(target=attempt, name="hook", daemon=True)
    thread.start()
    thread.join(_PATIENCE_SECONDS)
    if thread.is_alive():
        warn(f"the project's memory was left out, as it took over {_PATIENCE_SECONDS} seconds to read")
