"""A verb's command line, made from its signature: positional parameters are words, the rest are flags."""

import argparse
import inspect
import re
from types import NoneType, UnionType
from typing import Any, Literal, NoReturn, get_args, get_origin, get_type_hints

from remind_ls.compat.remind.options import named_memory
from remind_ls.errors import UsageError
from remind_ls.text.lines import printable
from remind_ls.verbs.dispatch import Verb
from remind_ls.workspace.files.inputs import read_standard_input

# `--root` and `--source` are the workspace in every command.
_RENAMED = {"root": "--node", "source": "--from"}
_SHORT = {"message": "-m"}
_FROM_STANDARD_INPUT = ("payload", "summary")
_MEANINGS = {
    "anchor": "a node's id, or FILE:LINE",
    "apply": "change the file, instead of keeping a revision",
    "budget": "the most tokens that the whole JSON reply may have",
    "depth": "how many levels, hops or entries",
    "direction": "which way to follow links",
    "drop_after": "also erase the snapshots in between, for good",
    "dry_run": "show what would happen, and change nothing",
    "fail_on": "the least severity that gives exit code 1",
    "file": "only this note",
    "fix": "copy the database, then repair it",
    "force": "go on even across a git checkout",
    "limit": "the most entries to list",
    "message": "what to call the snapshot",
    "mode": "what to do with the node's children",
    "node_id": "only this node: its id, or FILE:LINE",
    "orphans": "also list the notes that no link leads to or from",
    "rerank": "let a cross-encoder reorder the best hits; slower, and needs remind-ls[semantic]",
    "peek": "do not warm the hits",
    "reseed_pinned": "apply .remindb/pinned to existing nodes",
    "reseed_temperatures": "apply .remindb/temperatures.json to existing nodes",
    "revision": "only if it is still this one: its id in `revisions`",
    "root": "start at this node",
    "run": "list each save of the run that this snapshot is in",
    "stale": "also list the notes whose linked files changed in git after they did",
    "target_id": "the node that the edge leads to",
    "target_label": "or a note or heading, as in a wiki link",
    "target_source": "the note that holds that heading",
    "temperature": "from 0 to 1",
    "weight": "the edge's weight",
    "weight_min": "ignore lighter edges",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        super().error(printable(message))  # It quotes the arguments, which a shell may have made from file names.


def dashed(name: str) -> str:
    return re.sub(r"_|(?=[A-Z])", "-", name).lower()


def summary_of(verb: Verb) -> str:
    return re.split(r"\.\s|\.$", inspect.getdoc(verb) or "")[0].replace("\n", " ")


def common_parser(command: str, usage: str, description: str) -> argparse.ArgumentParser:
    parser = _Parser(
        f"remind-ls {command}",
        f"%(prog)s {usage} [options]".replace("  ", " "),
        description,
        allow_abbrev=False,
        conflict_handler="resolve",
    )
    parser.add_argument("words", nargs="*", help=argparse.SUPPRESS)
    group = parser.add_argument_group("in every command")
    group.add_argument("--root", "--source", dest="workspace", metavar="DIR", help="the workspace's folder")
    group.add_argument("--db", metavar="FILE", help="use this database; a bare NAME is a memory of its own")
    group.add_argument("--llm", metavar="PROVIDER", help="the chat model's provider, or none")
    group.add_argument("--embedding", metavar="PROVIDER", help="local or none: whether to search by meaning too")
    group.add_argument("--json", action="store_true", help="print the result as JSON")
    return parser


def verb_parser(command: str, verb: Verb) -> argparse.ArgumentParser:
    names = [one.name.upper() if one.default is one.empty else f"[{one.name.upper()}]" for one in _positional(verb)]
    parser = common_parser(command, " ".join(names), inspect.getdoc(verb) or "")
    for parameter in _parameters(verb):
        name, kind = parameter.name, _kind(verb, parameter.name)
        flags = [_RENAMED.get(name, "--" + dashed(name)), *([_SHORT[name]] if name in _SHORT else [])]
        meaning = _MEANINGS[name] if parameter.kind is parameter.KEYWORD_ONLY else argparse.SUPPRESS
        details: dict[str, Any] = {"type": kind}
        if kind is bool:
            details = {"action": "store_true"}
        elif get_origin(kind) is Literal:
            details = {"choices": get_args(kind)}
        elif get_origin(kind) is list:
            details = {"nargs": "+"}
        parser.add_argument(*flags, dest=name, default=None, help=meaning, **details)
    return parser


def parse(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    end = arguments.index("--") if "--" in arguments else len(arguments)
    # A reversed search filter looks like a flag, but argparse takes whatever starts with a space for a word.
    filters = {f" {one}": one for one in arguments[:end] if one.startswith(("-path:", "-tag:", "-type:", "-is:"))}
    options = parser.parse_intermixed_args([f" {one}" if f" {one}" in filters else one for one in arguments[:end]])
    options.words = [filters.get(word, word) for word in options.words] + arguments[end + 1 :]
    if options.db and not options.workspace and (folder := named_memory(options.db)):
        options.workspace, options.db = str(folder), None
    return options


def parse_flags(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    """For a command that takes no words."""
    options = parse(parser, arguments)
    if options.words:
        raise UsageError(f"unexpected argument {options.words[0]!r}")
    return options


def verb_arguments(verb: Verb, options: argparse.Namespace) -> dict[str, Any]:
    given = {parameter.name: getattr(options, parameter.name) for parameter in _parameters(verb)}
    words = list(options.words)
    if "line" in given and len(words) == 1:
        words = words[0].rsplit(":", 1)
    for name in (parameter.name for parameter in _positional(verb) if given[parameter.name] is None):
        kind = _kind(verb, name)
        if words and (name in ("query", "date") or get_origin(kind) is list):
            given[name], words = " ".join(words) if name in ("query", "date") else words, []
        elif words:
            word = words.pop(0)
            given[name] = int(word) if kind is int and re.fullmatch(r"-?[0-9]{1,18}", word) else word
    if words:
        raise UsageError(f"unexpected argument {words[0]!r}")
    for name in _FROM_STANDARD_INPUT:
        if given.get(name) == "-":
            given[name] = read_standard_input()
    return given


def _parameters(verb: Verb) -> list[inspect.Parameter]:
    return list(inspect.signature(verb).parameters.values())[1:]


def _positional(verb: Verb) -> list[inspect.Parameter]:
    return [parameter for parameter in _parameters(verb) if parameter.kind is not parameter.KEYWORD_ONLY]


def _kind(verb: Verb, name: str) -> Any:
    kind = get_type_hints(verb)[name]
    return next(one for one in get_args(kind) if one is not NoneType) if get_origin(kind) is UnionType else kind
