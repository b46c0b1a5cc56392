"""Open the personal workspace on behalf of a caller who works in another."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from remind_ls.clock import Clock
from remind_ls.errors import RemindError
from remind_ls.personal import files
from remind_ls.personal.policy import Policy, loaded_config, policy_of
from remind_ls.store.connection import DamagedError
from remind_ls.store.store import Store
from remind_ls.verbs.session import Session
from remind_ls.workspace.background import StoppedError
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.files.recovery import recover_interrupted_write
from remind_ls.workspace.listener import Listener
from remind_ls.workspace.locations import Root, data_home, personal_folder
from remind_ls.workspace.settings.config import Config
from remind_ls.workspace.workspace import Workspace

SNAPSHOT_PREFIX = "personal:"
LAST_RUN = "consolidated at"


class Caller(NamedTuple):
    """Who is calling, and from which folder. It opens no database, so a hook leaves none behind."""

    root: Path
    home: Path
    config: Config
    author: str
    clock: Clock
    listener: Listener
    is_agent: bool = False
    stopping: threading.Event | None = None


SessionOrCaller = Session | Caller


class PersonalMount(NamedTuple):
    caller: Caller
    workspace: Workspace
    """The personal one."""
    policy: Policy

    @property
    def store(self) -> Store:
        return self.workspace.store

    def now(self) -> float:
        return self.caller.clock.now()

    def check_running(self) -> None:
        if self.caller.stopping and self.caller.stopping.is_set():
            raise StoppedError("the workspace is closing")


def caller_at(root: Path, author: str, listener: Listener) -> Caller:
    home = data_home()
    config = loaded_config(root, home)
    for problem in config.problems:
        listener.message("error", problem)
    return Caller(root, home, config, author, Clock(), listener)


def caller_in(workspace: Workspace, *, is_agent: bool = False) -> Caller:
    workspace.reload_settings()
    return Caller(
        root=workspace.root.path,
        home=workspace.home,
        config=workspace.config,
        author=workspace.author,
        clock=workspace.clock,
        listener=workspace.listener,
        is_agent=is_agent,
        stopping=workspace.background.stopping,
    )


def caller_of(session: SessionOrCaller) -> Caller:
    return session if isinstance(session, Caller) else caller_in(session.workspace, is_agent=session.screen.guarded)


def policy_for(caller: Caller) -> Policy:
    return policy_of(caller.config, loaded_config(personal_folder(caller.home), caller.home))


def create_files(folder: Path) -> None:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (folder / ".remindb").mkdir(exist_ok=True)  # So that an editor or a shell takes it for a workspace.
        for target in files.TARGETS:
            with suppress(FileExistsError), open(folder / files.NAMES[target], "xb") as file:
                file.write(files.new_text(target).encode())
    except OSError as error:
        raise RemindError(f"cannot create the personal notes in {folder}: {error.strerror}") from error


@contextmanager
def open_personal(session: SessionOrCaller) -> Iterator[PersonalMount]:
    caller = caller_of(session)
    folder = personal_folder(caller.home)
    with closing(Workspace(Root(folder), author=caller.author, clock=caller.clock, listener=caller.listener)) as own:
        try:
            _prepare(own)
            yield PersonalMount(caller, own, policy_of(caller.config, own.config))
        except DamagedError as error:
            # Mended now, since the next call may be by another process, which knows nothing of the damage.
            own.check_database()
            raise RemindError(f"{error}. That is mended now, but this call may not have been carried out") from error


def _prepare(own: Workspace) -> None:
    folder = own.root.path
    own.config.reload()
    if not all(path.exists() for path in (folder / ".remindb", *(folder / name for name in files.NAMES.values()))):
        with own.exclusive():
            recover_interrupted_write(own)
            create_files(folder)
    if own.store.get(LAST_RUN) is None:
        with own.store.writing():
            own.store.set(LAST_RUN, own.clock.now())
            own.store.set("root", str(folder))


@contextmanager
def caught_up(personal: PersonalMount) -> Iterator[None]:
    """Be the only writer, with edits by hand in history and a write that crashed mended."""
    workspace = personal.workspace
    with workspace.exclusive():
        recover_interrupted_write(workspace)
        settle_events(personal)
        catch_up(workspace)
        yield


def settle_events(personal: PersonalMount) -> None:
    """An audit event is stored before its write. Give it the write's snapshot, or drop it if there was none."""
    if personal.store.messages.events.has_pending():
        with personal.store.writing():
            personal.store.messages.events.settle(SNAPSHOT_PREFIX)
