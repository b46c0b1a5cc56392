import threading

from remind_ls.episodes.chores import work_when_idle
from remind_ls.workspace.service.loop import Service
from tests.support.chat import Failure
from tests.support.remembered import all_text, concepts, edit, episodes, keep, redis_concept
from tests.support.vault import until


def idle(vault, seconds):
    """What a server's thread does now, and again after this long."""
    for wait in (0, seconds):
        vault.clock.seconds += wait
        work_when_idle(vault.workspace)
        for thread in vault.workspace.background._threads:
            thread.join()


def fill(vault, count=5):
    for number in range(count):
        keep(vault, f"Redis shard {number} is busy")


def test_enough_episodes_are_consolidated_after_a_quiet_minute(vault):
    fill(vault, 4)
    idle(vault, 61)
    fill(vault, 1)
    idle(vault, 30)
    assert not concepts(vault)
    idle(vault, 31)
    assert concepts(vault) and not episodes(vault, pending=True)


def test_it_can_be_turned_off(vault):
    fill(vault.configure(episodes={"auto_consolidate": False}))
    idle(vault, 61)
    assert not concepts(vault)


def test_work_that_an_agent_has_taken_is_left_to_it_for_a_while(vault):
    fill(vault)
    vault.memory.pending_work()
    idle(vault, 61)
    assert not concepts(vault)
    idle(vault, 900)
    assert concepts(vault)


def test_a_reverted_run_is_not_made_again_unasked(vault):
    fill(vault)
    vault.memory.revert(vault.memory.consolidate()["snapshot_id"])
    idle(vault, 61)
    assert not concepts(vault)
    fill(vault, 1)
    idle(vault, 61)
    assert concepts(vault)


def test_a_failing_model_is_left_in_peace(vault, stand_in):
    stand_in.choose().answer(Failure(500))
    fill(vault)
    for seconds, expected in ((61, 1), (61, 1), (900, 1), (61, 2)):
        idle(vault, seconds)
        assert len(stand_in.requests) == expected


def test_a_forgotten_buffer_is_read_and_an_edit_by_hand_is_followed(vault):
    fact = redis_concept(vault)["source_episodes"][0]
    edit(vault, episodes(vault)[fact]["file"], "300 seconds", "45 seconds")
    idle(vault, 61)
    assert "300 seconds" not in all_text(vault)
    vault.memory.ingest("The port is 8080.")
    idle(vault, 301)
    assert "Port" in concepts(vault)


def test_questions_and_saves_do_not_wait_for_work_that_holds_the_lock_aside(vault):
    vault.memory.compile()
    service, holding, release = Service(vault.workspace), threading.Event(), threading.Event()

    def hold():
        with vault.workspace.exclusive():
            holding.set()
            release.wait(60)

    service.start()
    service.submit(hold, aside=True)
    holding.wait(60)
    vault.write({"a.md": "Saved meanwhile.\n"})
    service.saved("a.md")
    service.files_changed({"a.md"})
    try:
        assert service.submit(lambda: "answered").result(30) == "answered"
    finally:
        release.set()
    assert until(vault.workspace.store.history.head).message == "save a.md"
    service.close()
