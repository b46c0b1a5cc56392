"""What is closed leaves no thread, lock or open database behind."""

import threading

from remind_ls.verbs import CHORES
from remind_ls.workspace.locations import Root
from remind_ls.workspace.service import Service
from remind_ls.workspace.workspace import Workspace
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
    aside, started = workspace.aside, []

    def as_it_closes(job):
        started.append(aside(lambda: workspace.stopping.wait() and job()))
        return started[-1]

    workspace.aside = as_it_closes
    (service := Service(workspace, CHORES)).start()
    until(lambda: len(started) >= 2)
    service.close()
    assert set(threading.enumerate()) <= before
    assert not list(home.rglob("*-wal")), "the last connection to close removes the log"
    assert vault.memory.doctor()["status"] == "pass"
