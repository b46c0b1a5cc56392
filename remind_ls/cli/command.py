"""What every command needs: its workspace, and a way to print its result."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

from remind_ls.cli.terminal import Pen, TerminalListener
from remind_ls.compat.remind.options import choose_embedding
from remind_ls.verbs.session import Session
from remind_ls.workspace.chat_model import choose_model
from remind_ls.workspace.locations import Root, choose_database, choose_root
from remind_ls.workspace.workspace import Workspace


class Command(NamedTuple):
    """A command whose line is not simply a verb's signature."""

    summary: str
    run: Callable[[list[str], TerminalListener], int]
    """Takes the arguments after the command's name, and returns the exit code."""


@contextmanager
def opened(options: argparse.Namespace, reporter: TerminalListener, root: Root | None = None) -> Iterator[Session]:
    """A session on the workspace that the options of `common_parser` name."""
    root, database = root or choose_root(options.workspace), choose_database(options.db)
    with closing(Workspace(root, author="command line", database=database, listener=reporter)) as workspace:
        choose_embedding(workspace, options.embedding)
        if options.llm:
            choose_model(workspace, options.llm)
        yield Session(workspace)


def pen_for(session: Session) -> Pen:
    pen, limits = Pen(sys.stdout, session.workspace.mount), session.workspace.settings.temperature
    pen.thresholds = (limits.cold_threshold, limits.hot_threshold)
    return pen


def print_result(options: argparse.Namespace, result: object, lines: Iterable[str]) -> None:
    if options.json:
        print(json.dumps(result))
    else:
        sys.stdout.writelines(line + "\n" for line in lines)
