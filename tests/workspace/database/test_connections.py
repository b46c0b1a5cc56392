import pytest

from remind_ls.episodes.locks import turn
from remind_ls.store.store import NestingError


@pytest.mark.parametrize("mode", ["reading", "writing"])
def test_the_lock_cannot_be_taken_inside_a_transaction(vault, mode):
    workspace = vault.workspace
    with pytest.raises(NestingError), getattr(workspace.store, mode)(), workspace.exclusive():
        pass


def test_whoever_holds_the_lock_may_take_it_again(vault):
    workspace = vault.workspace
    with workspace.exclusive(), workspace.store.writing(), workspace.compiling():
        workspace.store.set("key", 1)
    assert workspace.store.get("key") == 1


def test_a_turn_at_long_work_cannot_be_awaited_under_the_lock(vault):
    with pytest.raises(NestingError), vault.workspace.exclusive(), turn(vault.workspace, "consolidating"):
        pass
