"""Run one command. Exit codes: 0 done, 1 failed or problems found, 2 bad usage."""

import gc
import io
import os
import sys

from remind_ls import __version__
from remind_ls.cli.parser import parse
from remind_ls.cli.terminal import TerminalListener
from remind_ls.compat.remind.options import named_memory
from remind_ls.errors import RemindError, UsageError
from remind_ls.verbs.parameters import MISSING_ARGUMENT


def run(arguments: list[str]) -> int:
    gc.set_threshold(20_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    reporter = TerminalListener()
    try:
        status = _run_command(arguments, reporter)
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # As in `remind-ls tree | head`.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (RemindError, OSError) as error:
        reporter.message("error", str(error))
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130


def _run_command(arguments: list[str], reporter: TerminalListener) -> int:
    options = parse(arguments)
    if options.version:
        print(f"remind-ls {__version__}")
        return 0
    if options.help:
        options = parse(["help", *(word for word in arguments if word not in ("-h", "--help"))])
    if options.command is None:
        raise UsageError("a command is needed; `remind --help` lists them")
    if options.db and not options.workspace:
        folder = named_memory(options.db)
        if folder:
            options.workspace, options.db = str(folder), None
    try:
        status: int = options.command.run(options, reporter)
    except UsageError as error:
        if error.code != MISSING_ARGUMENT:
            raise
        reporter.message("error", str(error))
        print(options.short_help(), file=sys.stderr)
        return 2
    return status
