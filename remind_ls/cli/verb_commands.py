"""The shell command of a verb: its positional parameters are words, and the others are flags."""

import argparse
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from remind_ls.cli.command import Command, opened, pen_for, print_result
from remind_ls.cli.output import show
from remind_ls.cli.terminal import TerminalListener, safe
from remind_ls.errors import RemindError, UsageError
from remind_ls.verbs import dispatch
from remind_ls.verbs.command_lines import CommandLine, Flag
from remind_ls.verbs.declaration import Verb
from remind_ls.verbs.parameters import checked, parameters_of, parse_json
from remind_ls.verbs.registry import dashed
from remind_ls.verbs.session import Json, Session
from remind_ls.verbs.shapes import Shape
from remind_ls.workspace.files.inputs import read_standard_input
from remind_ls.workspace.locations import Root, choose_root

RootChooser = Callable[[argparse.Namespace, Json], Root]

# `--root` and `--source` are the workspace in every command.
_SPELLINGS = {"root": "--node", "source": "--from", "message": "--message -m"}
_MEANINGS = {
    "anchor": "any id, FILE:LINE, or a note's path or name",
    "apply": "change the file, instead of keeping a revision",
    "as_written": "keep tables as Markdown in --json too, where they would be TOON",
    "budget": "the most tokens that the whole JSON reply may have",
    "depth": "how many levels, hops or entries",
    "direction": "which way to follow links",
    "drop_after": "also erase the snapshots in between, for good",
    "dry_run": "show what would happen, and change nothing",
    "file": "only this note",
    "fix": "copy the database, then repair it",
    "force": "go on even across a git checkout",
    "keep_replacements": "keep what agents replaced or deleted, and list it no more",
    "limit": "the most entries to list",
    "message": "what to call the snapshot",
    "mode": "what to do with the blocks under it",
    "node_id": "only this item: any id, FILE:LINE, or a note's path or name",
    "rerank": "let a cross-encoder reorder the best hits; slower, and needs the semantic extra",
    "peek": "do not warm the hits",
    "reseed_pinned": "apply .remindb/pinned to existing blocks",
    "reseed_temperatures": "apply .remindb/temperatures.json to existing blocks",
    "revision": "only if it is still this one: its id in `revisions`",
    "run": "list each save of the run that this snapshot is in",
    "target_id": "the item that the edge leads to",
    "target_label": "or a note or heading, as in a wiki link",
    "target_source": "the note that holds that heading",
    "temperature": "from 0 to 1",
    "weight": "the edge's weight",
    "weight_min": "ignore lighter edges",
}
"""For the parameters that a verb's docstring does not explain."""
_SENTENCES = ("query", "date", "content", "reason", "name")
"""As the last word these take all that follow, so they need no quotes."""
_FROM_STANDARD_INPUT = ("payload", "summary", "content")
_PATHS = ("file", "path", "source", "destination")
_ITEMS = (
    "anchor",
    "by",
    "concept_id",
    "depends_on",
    "episode_id",
    "items",
    "node_id",
    "node_ids",
    "plan_id",
    "replaces",
    "root",
    "source_id",
    "spec_ids",
    "target_id",
    "task_id",
    "without",
)
_FLAG = "flag:"
"""Starts a flag's name among the options, so that no parameter clashes with a common option."""
_LONGEST_ANSWER = 100


def line_of(verb: Verb) -> CommandLine:
    """The spelling that a verb has by its signature. Each word can also be given as a flag."""
    words, flags = [], []
    for name, parameter in parameters_of(verb.function).items():
        meaning = parameter.meaning or _MEANINGS.get(name, "")
        if parameter.positional:
            words.append(name if parameter.required else f"[{name}]")
            meaning = argparse.SUPPRESS
        flags.append(Flag(_SPELLINGS.get(name, "--" + dashed(name)), name, meaning))
    return CommandLine(dashed(verb.name), verb, words=" ".join(words), flags=flags)


def command_of(line: CommandLine, choose: RootChooser | None = None) -> Command:
    return Command(
        line.summary or line.verb.summary,
        partial(_run, line, choose),
        line.words.upper(),
        partial(_add_flags, line),
        "" if line.summary else line.verb.description,
        group=line.verb.group,
    )


def _add_flags(line: CommandLine, parser: argparse.ArgumentParser) -> None:
    parameters = parameters_of(line.verb.function)
    for flag in line.flags:
        details: dict[str, Any] = {"dest": _FLAG + flag.argument, "default": None}
        shape = parameters[flag.argument].shape if flag.argument in parameters else None
        if flag.argument == "json":
            details = {"dest": "json", "default": argparse.SUPPRESS, "action": "store_true"}
        elif shape.kind == "boolean" if shape else not flag.has_value:
            details["action"] = "store_true"
        else:
            details["metavar"] = flag.argument.upper()
            details |= _value_details(shape, is_word=flag.meaning == argparse.SUPPRESS) if shape else {}
        if flag.alone:
            details |= {"nargs": "?", "const": flag.alone}
        parser.add_argument(*flag.spellings.split(), help=flag.meaning.replace("%", "%%"), **details)
        if flag.opposite:
            parser.add_argument(
                flag.opposite,
                help=f"the opposite of {flag.spellings}",
                dest=details["dest"],
                default=None,
                action="store_false",
            )


def _value_details(shape: Shape, *, is_word: bool) -> dict[str, Any]:
    if shape.kind == "choice":
        return {"metavar": "{" + ",".join(shape.choices) + "}"}
    if shape.kind == "array" and not _is_json(shape):
        return {"nargs": "+"} if is_word else {"action": "append"}
    return {"type": {"integer": int, "number": float}.get(shape.kind, str)}


def _is_json(shape: Shape) -> bool:
    return shape.kind == "object" or (shape.kind == "array" and shape.parts[0].kind == "object")


def _run(line: CommandLine, choose: RootChooser | None, options: argparse.Namespace, reporter: TerminalListener) -> int:
    flags = {name.removeprefix(_FLAG): value for name, value in vars(options).items() if name.startswith(_FLAG)}
    given = _arguments(line, flags, options.words)
    if "as_written" in flags and not options.json:  # TOON saves an agent tokens, and is not for people.
        given["as_written"] = True
    checked(line.verb.function, given)  # Before a database is made for a call that cannot work.
    if line.verb.personal:
        from remind_ls.cli.personal import run_personal

        return run_personal(line.verb, given, options, reporter)
    if line.question and not (flags["yes"] or given.get("dry_run")):
        _confirm(line.question)
    root = choose(options, given) if choose else choose_root(options.workspace)
    with opened(options, reporter, root) as session:
        if line.in_background:
            session.workspace.reload_settings()
            other_command = line.in_background(session, flags)
            if other_command:
                return _start_in_background(session, options, other_command)
        given = with_items_from_here(given, root)
        if line.wording is None:  # Remind's commands name no file, and the `source` of its `ingest` is any text.
            given = _with_paths_from_here(given, root)
        elif not options.json:
            session.wording = line.wording
        result = dispatch.call(session, line.verb, given)
    if line.verb.name == "show" and not options.json:
        _prepare_for_a_pipe(result, reporter)
    print_result(options, result, _shown(line, given, result, session))
    if line.verb.name == "compile":
        for problem in result["problems"]:
            reporter.message("warning", problem)
    return 1 if _has_failed(result) else 0


def _prepare_for_a_pipe(result: Json, reporter: TerminalListener) -> None:
    """A note's text goes on to programs such as pandoc, which want nothing else, and UTF-8 whatever the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
    if "note" in result:
        reporter.message("warning", result["note"])


def _shown(line: CommandLine, given: Json, result: Any, session: Session) -> Iterable[str]:
    if line.wording:
        yield from map(safe, line.wording(result).split("\n"))
    else:
        yield from show(line.verb.name, result, pen_for(session), in_brief=not given.keys() & {"limit", "budget"})


def _has_failed(result: Any) -> bool:
    """A check found problems, or a chat model failed partway."""
    if result is None:
        return False
    return result.get("status") == "fail" or bool(result.get("warning") and "thinker" in result)


def _arguments(line: CommandLine, flags: Json, words: Sequence[str]) -> Json:
    parameters = parameters_of(line.verb.function)
    given = {name: value for name, value in flags.items() if name in parameters and value is not None}
    given |= _read_words(line, [name for name in re.findall(r"\w+", line.words) if name not in given], list(words))
    if line.adapt:
        given = line.adapt(given)
    for name, value in given.items():
        if value == "-" and name in _FROM_STANDARD_INPUT:
            given[name] = read_standard_input()
            if name == "content":
                given[name] = given[name].replace("\r\n", "\n").removesuffix("\n")
        elif isinstance(value, str) and _is_json(parameters[name].shape):
            given[name] = parse_json(name, value)
    return {**line.fixed, **given}


def _read_words(line: CommandLine, names: list[str], words: list[str]) -> Json:
    if names == ["file", "line"] and len(words) == 1:
        words = words[0].rsplit(":", 1)
    given: Json = {}
    for name in names:
        if not words:
            break
        kind = parameters_of(line.verb.function)[name].shape.kind
        if kind == "array":
            given[name], words = words, []
        elif name in _SENTENCES and name == names[-1]:
            given[name], words = " ".join(words), []
        else:
            given[name] = _read_word(words.pop(0), kind)
    if words:
        raise UsageError(f"unexpected argument {words[0]!r}; put a name that has spaces in quotes")
    return given


def _read_word(word: str, kind: str) -> object:
    """A word that is not of its type stays text, for the check of arguments to name."""
    if kind in ("integer", "number") and re.fullmatch(r"-?[0-9]{1,18}", word):
        return int(word)
    if kind == "number" and re.fullmatch(r"-?[0-9]*\.[0-9]+", word):
        return float(word)
    return word


def _with_paths_from_here(given: Json, root: Root) -> Json:
    """A path may be given from the current folder, as the output has it, or from the root."""
    given = dict(given)
    for name in _PATHS:
        value = given.get(name)
        if isinstance(value, str) and value:
            # A destination does not exist yet, so it goes by its source.
            is_new = name == "destination" and not given.get("merge")
            is_here = os.path.isabs(given.get("source", "")) if is_new else os.path.lexists(value)
            given[name] = from_here(value, root) if is_here else value
    return given


def with_items_from_here(given: Json, root: Root) -> Json:
    """An item that is named by its file or its place may be given from the current folder too."""
    given = dict(given)
    for name in _ITEMS:
        value = given.get(name)
        if isinstance(value, str):
            given[name] = _item_from_here(value, root)
        elif isinstance(value, list):
            given[name] = [_item_from_here(item, root) for item in value]
    return given


def _item_from_here(item: str, root: Root) -> str:
    """A file or a place in one. An id or a name stays as it is, even if a file without a suffix is called so."""
    for file in (item, item.rpartition(":")[0]):
        if os.path.splitext(file)[1] and os.path.isfile(file):
            return from_here(file, root) + item[len(file) :]
    return item


def from_here(file: str, root: Root) -> str:
    absolute = Path(file).absolute()  # Only now has `.` a name.
    absolute = absolute.parent.resolve() / absolute.name
    if not Path.cwd().is_relative_to(root.path) and not absolute.resolve().is_relative_to(root.path):
        return file
    return f"{absolute}/" if file.endswith(("/", os.sep)) else str(absolute)


def _confirm(question: str) -> None:
    print(f"{question} [y/N] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline(_LONGEST_ANSWER) if sys.stdin else ""
    if answer.strip().lower() not in ("y", "yes"):
        raise RemindError("nothing was changed; --yes goes on without asking")


def _start_in_background(session: Session, options: argparse.Namespace, arguments: Sequence[str]) -> int:
    import subprocess

    from remind_ls.workspace.chat_model import chat_model

    workspace = session.workspace
    chat_model(workspace)  # A model that cannot work is reported now, while somebody is there.
    command = [sys.executable, "-P", "-m", "remind_ls", *arguments]
    command += ["--root", str(workspace.root.path), "--db", str(workspace.database.path)]
    if options.llm:
        command += ["--llm", options.llm]
    nowhere = subprocess.DEVNULL
    # Windows has no sessions. There a console of its own keeps Ctrl-C and a closed terminal from ending it.
    flags = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    process = subprocess.Popen(
        command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True, creationflags=flags
    )
    process.returncode = 0  # It is meant to outlive us, which Python would warn of.
    print_result(options, {"started": True, "pid": process.pid}, ["Started in the background; `status` shows it."])
    return 0
