"""`import`, which goes by what it is given: an export of episodes, agents' Markdown, or conversations."""

import argparse
import os
from collections.abc import Iterator
from pathlib import Path

from remind_ls.cli.command import Command, opened, print_result
from remind_ls.cli.terminal import TerminalListener, safe
from remind_ls.errors import UsageError
from remind_ls.text.display import count
from remind_ls.verbs import dispatch, registry
from remind_ls.verbs.session import Json

_SUMMARY = "Add an export of episodes and concepts, or agents' rules and memories"
_DESCRIPTION = (
    f"{_SUMMARY}. PATH is our or Remind's JSON export, or - for standard input; a Markdown file such as CLAUDE.md; "
    "or a folder: a project, a folder of rules or memories, or ~/.claude. Conversations go to `messages import`."
)


def import_command(of_an_export: Command) -> Command:
    def run(options: argparse.Namespace, reporter: TerminalListener) -> int:
        # Not above, since `remember` and `recall` load this module.
        from remind_ls.personal.messages.sources import holds_conversations
        from remind_ls.syntax.agent_memories import is_memory_name

        if not options.words:
            raise UsageError("a file or a folder is needed; `import .` takes this project's rules and memories")
        paths = [Path(os.path.expanduser(word)) for word in options.words]
        if all(map(holds_conversations, paths)):
            from remind_ls.cli.personal import run_personal

            return run_personal(registry.find("import_messages"), {"paths": options.words}, options, reporter)
        if len(paths) == 1 and not os.path.isdir(paths[0]) and not is_memory_name(paths[0].name):
            assert of_an_export.run
            return of_an_export.run(options, reporter)
        with opened(options, reporter) as session:
            result = dispatch.call(session, registry.find("import_memory"), {"paths": options.words})
        print_result(options, result, map(safe, _shown(result)))
        if "warning" in result:
            reporter.message("warning", result["warning"])
        return 0

    return Command(_SUMMARY, run, "PATH...", description=_DESCRIPTION, group=of_an_export.group)


def _shown(result: Json) -> Iterator[str]:
    yield from (f"{file['path']}: {count(file['statements'], 'statement')}" for file in result["files"])
    parts = [f"Imported {count(result['episodes_imported'], 'episode')}"]
    if result["superseded"]:
        parts.append(f"superseded {count(result['superseded'], 'earlier wording')}")
    if result["entries_imported"]:
        parts.append(f"added {result['entries_imported']} to USER.md, for every project")
    if result["entries_archived"]:
        parts.append(f"put {result['entries_archived']} into ARCHIVE.md, since USER.md has no room")
    if result["skipped"]:
        parts.append(f"{result['skipped']} here already")
    yield "; ".join(parts) + "."
