"""The commands for personal memory. They make no database for the folder that they are run in."""

import argparse
import shlex
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from remind_ls.cli import context
from remind_ls.cli.command import Command, print_result
from remind_ls.cli.output import fields
from remind_ls.cli.terminal import Pen, TerminalListener
from remind_ls.errors import UsageError
from remind_ls.personal import files
from remind_ls.personal.hooks import read_event
from remind_ls.personal.messages import record
from remind_ls.personal.mount import caller_at, policy_for
from remind_ls.text.display import count
from remind_ls.unasked.hook import prepare
from remind_ls.verbs.declaration import Verb
from remind_ls.verbs.parameters import checked
from remind_ls.verbs.registry import find
from remind_ls.verbs.session import Json
from remind_ls.workspace.files.inputs import read_standard_input
from remind_ls.workspace.locations import choose_database, choose_root

_AUTHOR = "command line"
_MEMORY = "List, add, replace, remove or pin the entries of MEMORY.md and USER.md, or consolidate"
_MESSAGES = "Add, import or erase the messages of conversations"
# Each action's verb, and the arguments that its words stand for.
_MEMORY_ACTIONS: dict[str, tuple[str, tuple[str, ...]]] = {
    "list": ("personal_files", ()),
    "add": ("memory", ("target", "content")),
    "replace": ("memory", ("target", "old_text", "content")),
    "remove": ("memory", ("target", "old_text")),
    "pin": ("pin_entry", ("target", "old_text")),
    "unpin": ("unpin_entry", ("target", "old_text")),
    "consolidate": ("consolidate_memory", ()),
}
_MEMORY_FORMS = {action: " ".join(names).upper() for action, (_, names) in _MEMORY_ACTIONS.items()}
_MESSAGE_ACTIONS = {"add": "ROLE CONTENT", "import": "PATH...", "purge": "CONVERSATION", "hook": ""}


def _memory_flags(parser: argparse.ArgumentParser) -> None:
    parser.usage = _usage(_MEMORY_FORMS)
    for flag in ("--target", "--content", "--old-text"):
        parser.add_argument(flag, help="instead of the word")


def _memory(options: argparse.Namespace, reporter: TerminalListener) -> int:
    action, words = _action(options.words or ["list"], _MEMORY_FORMS)
    verb, names = _MEMORY_ACTIONS[action]
    flags = {"target": options.target, "old_text": options.old_text, "content": options.content}
    given = {name: value for name, value in flags.items() if value is not None}
    given |= _named(words, [name for name in names if name not in given])
    if verb == "memory":
        given["action"] = action
    return run_personal(find(verb), given, options, reporter)


def _messages_flags(parser: argparse.ArgumentParser) -> None:
    parser.usage = _usage(_MESSAGE_ACTIONS)
    parser.add_argument("--conversation", metavar="NAME", help="what to call the conversation")


def _messages(options: argparse.Namespace, reporter: TerminalListener) -> int:
    action, words = _action(options.words, _MESSAGE_ACTIONS)
    named = {"conversation": options.conversation}
    if action == "hook":
        return _record_hook(reporter)
    if action == "add":
        return run_personal(find("record_message"), named | _named(words, ["role", "content"]), options, reporter)
    if action == "import":
        return run_personal(find("import_messages"), named | {"paths": words}, options, reporter)
    return run_personal(find("purge_messages"), named | _named(words, ["conversation"]), options, reporter)


def _record_hook(reporter: TerminalListener) -> int:
    """It never raises a UsageError: to an agent, exit code 2 means "block this prompt"."""
    event = read_event()
    caller, *others = (caller_at(root, "hook", reporter) for root in event.roots)
    policies = [policy_for(other) for other in others]
    if not any(policy.opted_out for policy in policies):
        for policy in policies:
            policy.require_certain()
        record.record_event(caller, event)
        prepare(event, choose_database(None), partial(reporter.message, "warning"))
    print("{}")
    return 0


def _context_flags(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--hook", action="store_true", help="read an agent's hook event, and answer in its format")


def _context(options: argparse.Namespace, _reporter: TerminalListener) -> int:
    """Only with an option before the command's name. Otherwise `__main__` takes a shorter way there."""
    arguments = [f"--{flag}" for flag in ("json", "hook") if getattr(options, flag)]
    if options.workspace:
        arguments.append(f"--root={options.workspace}")
    return context.print_context(arguments)


def _usage(forms: Mapping[str, str]) -> str:
    return "\n       ".join(f"%(prog)s {action} {words}".rstrip() for action, words in forms.items())


def _action(words: list[str], forms: Mapping[str, str]) -> tuple[str, list[str]]:
    if not words or words[0] not in forms:
        raise UsageError(f"the action must be one of {', '.join(forms)}" + "".join(f", not {w!r}" for w in words[:1]))
    return words[0], words[1:]


def _named(words: list[str], names: list[str]) -> Json:
    if len(words) > len(names):
        raise UsageError(f"unexpected argument {words[len(names)]!r}; put quotes around a text of several words")
    return dict(zip(names, words, strict=False))


def run_personal(verb: Verb, given: Json, options: argparse.Namespace, reporter: TerminalListener) -> int:
    """Without the dispatcher, whose work is all on a workspace's database or for agents."""
    if given.get("content") == "-":
        given["content"] = read_standard_input()
    arguments = checked(verb.function, given)
    caller = caller_at(choose_root(options.workspace).path, _AUTHOR, reporter)
    if options.llm:
        caller.config.override("llm.provider", options.llm)
    result = verb.function(caller, **arguments)
    show = _SHOWN.get(verb.name, fields)
    print_result(options, result, show(result, Pen(sys.stdout)))
    if "warning" in result:
        reporter.message("warning", result["warning"])
    return 0


def _outcome(result: Json, pen: Pen) -> Iterator[str]:
    yield f"{result['message']} " + pen(f"{result['chars']}/{result['limit']} chars", "dim")
    yield from _archived(result["archived"], pen)


def _archived(moved: list[Json], pen: Pen) -> Iterator[str]:
    return (f"  archived ({entry['reason']}): {pen(entry['text'])}" for entry in moved)


def _files(result: Json, pen: Pen) -> Iterator[str]:
    for file in result["files"]:
        fullness = f"{file['chars']}/{file['limit']} chars, {files.percent(file['chars'], file['limit'])}%"
        yield f"{pen(file['path'], 'magenta')}  {pen(fullness, 'dim')}"
        yield from (f"  {pen(entry['text'])}{pen('  pinned', 'dim') * entry['pinned']}" for entry in file["entries"])
    if result["archive"]:
        yield pen(result["archive"], "magenta")
    if not result["enabled"]:
        yield "personal memory is off here: the setting memory.enabled is false"


def _consolidation(result: Json, pen: Pen) -> Iterator[str]:
    read = (
        f"read {count(result['messages_read'], 'message')} from {count(result['sessions_processed'], 'conversation')}"
    )
    skipped = ", ".join(f"{number} {reason}" for reason, number in result["skipped"].items())
    if result["model"]:
        read += f" with {result['model']}"
    yield pen(f"{read}; skipped {skipped}" if skipped else read)
    for change in result.get("changes", ()):
        source = pen(f"from {', '.join(change['conversations'])}", "dim")
        yield f"  {change['action']} {_change(change, pen)}  {source}"
    for episode in result.get("episodes", ()):
        yield f"  keep in {pen(episode['root'])}: {pen(episode['content'])}  {pen(episode['id'], 'dim')}"
    yield from _archived(result.get("archived", []), pen)


def _change(change: Json, pen: Pen) -> str:
    texts = " -> ".join(change[key].replace("\n", " / ") for key in ("old_text", "content") if change.get(key))
    return f"{files.NAMES[change['target']]}: {pen(texts or '(erased)')}"


def _audit(result: Json, pen: Pen) -> Iterator[str]:
    for event in result["events"]:
        kind, payload = event["type"], event["payload"]
        facts = f"{event['created_at'][:16]}  snapshot {event['snapshot_id']}  {event['author']}"
        yield f"{pen(kind, 'bold')}  {pen(facts, 'dim')}"
        if kind == "consolidation":
            yield from (f"  {line}" for line in _consolidation(payload, pen))
        elif kind == "auto-capacity":
            yield f"  {files.NAMES[payload['target']]}: {payload['chars_before']} -> {payload['chars_after']} chars"
            yield from _archived(payload.get("archived", []), pen)
        else:
            yield f"  {_change(payload, pen)}"
    undo = f"to undo one: remind revert SNAPSHOT --root {shlex.quote(result['root'])}"
    yield pen(undo, "dim") if result["events"] else "no events"


def _results(result: Json, pen: Pen) -> Iterator[str]:
    for hit in result["results"]:
        facts = "  ".join(filter(None, [f"message:{hit['id']}", hit["created_at"][:16], hit["role"], hit["workspace"]]))
        yield f"{pen(hit['conversation'], 'magenta')}  {pen(facts, 'dim')}"
        yield f"    {pen(hit['excerpt'])}"
    yield from (f"{pen(files.ARCHIVE, 'magenta')}  {pen(text)}" for text in result["archived"])
    if not result["results"] and not result["archived"]:
        yield "no matches"


def _recorded(result: Json, pen: Pen) -> Iterator[str]:
    is_kept = result["id"] is not None
    yield f"recorded in {pen(result['conversation'])}" if is_kept else "not recorded: this workspace has opted out"


def _imported(result: Json, _: Pen) -> Iterator[str]:
    parts = [f"imported {count(result['imported'], 'message')} from {count(result['files'], 'file')}"]
    if result["duplicates"]:
        parts.append(f"{result['duplicates']} there already")
    if result["skipped"]:
        parts.append(f"skipped {count(result['skipped'], 'line')} with no message")
    if "abandoned" in result:
        parts.append(f"left out {result['abandoned']} that an edit or another answer had replaced")
    if result["opted_out"]:
        parts.append(f"left out {result['opted_out']} from workspaces that opted out")
    if "in_doubt" in result:
        parts.append(f"left out {result['in_doubt']} from workspaces that may have opted out")
    yield "; ".join(parts)


def _erased(result: Json, _: Pen) -> Iterator[str]:
    yield f"erased {count(result['erased'], 'message')}"


_SHOWN: dict[str, Callable[[Any, Pen], Iterator[str]]] = {
    "memory": _outcome,
    "pin_entry": _outcome,
    "unpin_entry": _outcome,
    "personal_files": _files,
    "consolidate_memory": _consolidation,
    "events": _audit,
    "session_search": _results,
    "record_message": _recorded,
    "import_messages": _imported,
    "purge_messages": _erased,
}
COMMANDS = {
    "memory": Command(
        _MEMORY,
        _memory,
        "ACTION",
        _memory_flags,
        f"{_MEMORY}. TARGET is memory or user. CONTENT may be - for stdin.",
        group="personal",
        choices=tuple(_MEMORY_ACTIONS),
    ),
    "messages": Command(
        _MESSAGES,
        _messages,
        "ACTION",
        _messages_flags,
        f"{_MESSAGES}. hook reads an agent's hook event.",
        group="personal",
        choices=tuple(_MESSAGE_ACTIONS),
    ),
    "context": Command(context.SUMMARY, _context, "", _context_flags, group="personal"),
}
