"""What every command needs: its workspace, and a way to print its result."""

import argparse
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from typing import NamedTuple

from remind_ls.cli.terminal import Pen, TerminalListener
from remind_ls.compat.remind.options import choose_embedding
from remind_ls.verbs.session import Session
from remind_ls.workspace.locations import Root, choose_database, choose_root
from remind_ls.workspace.workspace import Workspace


class Command(NamedTuple):
    summary: str
    run: Callable[[argparse.Namespace, TerminalListener], int] | None = None
    """Returns the exit code. What was given without a flag is in `options.words`."""
    words: str = ""
    """For the usage line. A command without it takes only flags."""
    add_flags: Callable[[argparse.ArgumentParser], None] | None = None
    description: str = ""
    """For its help, if the summary is too little."""
    subcommands: Mapping[str, "Command"] | None = None
    """Instead of `run`."""
    group: str = "admin"
    """Its heading in `help --all`."""
    choices: Sequence[str] = ()
    """What a shell offers for its first word."""


@contextmanager
def opened(options: argparse.Namespace, reporter: TerminalListener, root: Root | None = None) -> Iterator[Session]:
    """A session on the workspace that the common options name."""
    root = root or choose_root(options.workspace)
    database = choose_database(options.db)
    with closing(Workspace(root, author="command line", database=database, listener=reporter)) as workspace:
        choose_embedding(workspace, options.embedding)
        if options.llm:
            from remind_ls.workspace.chat_model import choose_model

            choose_model(workspace, options.llm)
        yield Session(workspace, by_person=True)


def pen_for(session: Session) -> Pen:
    pen = Pen(sys.stdout, session.workspace.mount)
    limits = session.workspace.settings.temperature
    pen.thresholds = (limits.cold_threshold, limits.hot_threshold)
    return pen


def print_result(options: argparse.Namespace, result: object, lines: Iterable[str]) -> None:
    if options.json:
        print(json.dumps(result))
    else:
        sys.stdout.writelines(line + "\n" for line in lines)
