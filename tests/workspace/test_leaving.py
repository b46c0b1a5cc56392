"""What is closed leaves no thread, lock or open database behind."""

import subprocess
import threading

import pytest

from remind_ls.chores import CHORES
from remind_ls.workspace.locations import Root
from remind_ls.workspace.service.loop import Service
from remind_ls.workspace.workspace import Workspace
from tests.support.agent import serve_command
from tests.support.chat import HANG
from tests.support.remembered import keep
from tests.support.vault import until


def test_a_server_that_is_closed_amid_side_work_leaves_nothing(vault, home):
    before = set(threading.enumerate())
    vault.memory.record_message("user", "From now on, answer in French.")
    keep(vault, "Redis cache TTL is 300 seconds", "fact")
    vault.memory.ingest("We decided to use Redis for sessions.")
    vault.close()
    vault.clock.seconds += 200_000  # The buffer has waited long enough, and the schedule is due.
    workspace = Workspace(Root(vault.root), author="test", clock=vault.clock)
    aside, started, looked = workspace.background.run, [], threading.Event()

    def as_it_closes(job):
        # Slow to end, so that a close which did not wait for it is seen.
        started.append(aside(lambda: (workspace.background.stopping.wait(), job(), looked.wait(0.5))))
        return started[-1]

    workspace.background.run = as_it_closes
    (service := Service(workspace, CHORES)).start()
    until(lambda: len(started) >= 2)
    service.close()
    left = set(threading.enumerate()) - before
    looked.set()
    assert not left
    assert not list(home.rglob("*-wal")), "the last connection to close removes the log"
    assert vault.memory.doctor()["status"] == "pass"


@pytest.mark.parametrize("way", ["lsp", "mcp"])
def test_a_server_ends_with_its_client_while_a_model_keeps_it_waiting(vault, editor, stand_in, way):
    vault.memory.ingest("We decided to use Redis for sessions.")  # By the real clock, long ago.
    stand_in.answer(HANG).choose(timeout="1h")
    if way == "lsp":
        process = editor().process
    else:
        process = subprocess.Popen(serve_command(vault.root), stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
    try:
        until(lambda: stand_in.requests, 60)
        process.stdin.close()
        process.wait(60)
    finally:
        process.kill()
    assert len(vault.workspace.store.episodes.buffered()) == 1
