"""The commands for episodes, tasks and concepts that have Remind's names and flags."""

import argparse
import json
from pathlib import Path

from remind_ls.cli.command import Command, opened, print_result
from remind_ls.cli.importing import import_command
from remind_ls.cli.terminal import TerminalListener, safe
from remind_ls.cli.verb_commands import command_of
from remind_ls.compat.remind.commands import LINES, TASK_LINES
from remind_ls.episodes.export import write_export
from remind_ls.errors import UsageError
from remind_ls.verbs import dispatch, registry


def _export(options: argparse.Namespace, reporter: TerminalListener) -> int:
    if len(options.words) != 1:
        raise UsageError("one file is needed, or - for standard output")
    (file,) = options.words
    with opened(options, reporter) as session:
        data = dispatch.call(session, registry.find("export_memory"), {})
    if file == "-":
        print(json.dumps(data))
        return 0
    counts = write_export(data, Path(file))
    text = f"Exported {counts['episodes']} episodes and {counts['concepts']} concepts to {safe(file)}."
    print_result(options, counts, [text])
    return 0


_TASK_COMMANDS = {line.name.removeprefix("task "): command_of(line) for line in TASK_LINES}

COMMANDS = {line.name: command_of(line) for line in LINES}
COMMANDS["import"] = import_command(COMMANDS["import"])
COMMANDS["export"] = Command("Write every episode and concept to a JSON file", _export, "FILE")
COMMANDS["task"] = Command(
    f"Work on a task: {', '.join(_TASK_COMMANDS)}",
    words="{" + ",".join(_TASK_COMMANDS) + "} ...",
    subcommands=_TASK_COMMANDS,
    group="tasks",
)
