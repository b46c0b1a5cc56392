import math

import pytest

from remind_ls.workspace.service.ticker import Ticker, newly_cold


@pytest.fixture(autouse=True)
def notes(vault):
    vault.save({"a.md": "Apples.\n\nPears.\n"})


def cooled(hours, heat=0.5, rate=0.05):
    return round(heat * math.exp(-rate * hours), 4)


def test_heat_decays_by_the_hour_except_where_pinned(vault):
    vault.idle(10)
    vault.memory.pin(vault.id("Pears"))
    vault.idle(10)
    assert (vault.temperature("Apples"), vault.temperature("Pears")) == (cooled(20), cooled(10))
    vault.memory.unpin(vault.id("Pears"))
    vault.idle(5)
    assert vault.temperature("Pears") == cooled(15)


def test_the_clock_stops_with_no_server_and_runs_once_with_two(vault):
    vault.clock.seconds += 1000 * 3600
    first, second = Ticker(vault.workspace), Ticker(vault.workspace)
    for ticker in (first, second) * 5:
        vault.clock.seconds += 3600
        ticker.tick()
    assert vault.temperature("Apples") == cooled(10)


def test_a_new_rate_and_switching_off_apply_from_then_on(vault):
    vault.idle(10)
    vault.configure(temperature={"enabled": False}).idle(100)
    vault.configure(temperature={"decay_rate": 0.1}).idle(5)
    assert vault.temperature("Apples") == cooled(20)


def test_reading_warms_up_to_one_and_looking_around_does_not(vault):
    memory, apples = vault.memory, vault.id("Apples")
    memory.search("apples", peek=True), memory.tree(), memory.history(apples), memory.delta()
    vault.save({"a.md": "Apples, changed from outside.\n\nPears.\n"})
    assert memory.search("apples")["hits"][0]["temperature"] == 0.5
    assert [memory.fetch(apples)["nodes"][0]["temperature"] for _ in range(5)] == [0.65, 0.8, 0.95, 1, 1]
    assert vault.temperature("Pears") == 0.5


def test_the_thresholds_decide_what_is_hot_and_cold(vault):
    vault.memory.pin(vault.id("Pears"), temperature=0.3)
    counts = lambda: [vault.memory.stats()["temperature"][key] for key in ("hot", "cold", "pinned")]  # noqa: E731
    assert counts() == [1, 0, 1]
    vault.configure(temperature={"hot_threshold": 0.6, "cold_threshold": 0.4})
    assert counts() == [0, 1, 1]


def test_a_node_is_announced_once_under_the_notice_threshold_and_again_after_warming(vault):
    vault.configure(temperature={"notify_threshold": 0.05})

    def after(hours):
        vault.idle(hours)
        return [node.label for node in newly_cold(vault.workspace, "test")]

    assert [after(40), after(10), after(10)] == [[], ["Apples.", "Pears."], []]
    vault.memory.search("pears")
    assert [after(1), after(40)] == [[], ["Pears."]]
