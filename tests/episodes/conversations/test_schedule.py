import threading
import time
from datetime import datetime

import pytest

from remind_ls import ConflictError
from remind_ls.chores import CHORES
from remind_ls.episodes.conversations.schedule import Job, is_due
from remind_ls.workspace.locations import Root
from remind_ls.workspace.service.loop import Service
from remind_ls.workspace.workspace import Workspace
from tests.support.personal import DAY, HOUR
from tests.support.vault import until

pytestmark = pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be set here")


@pytest.fixture(autouse=True)
def new_york():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()


def at(text):
    return datetime.fromisoformat(text).timestamp()


def runs(personal):
    return [event["created_at"] for event in reversed(personal.events("consolidation"))]


def look(*jobs):
    for job in jobs:
        job.look()
    for job in jobs:
        if job.thread:
            job.thread.join(60)


def start(personal, when):
    personal.clock.seconds = at(when) - 60
    personal.say("Never use emoji. Tables are not my thing at all.")


def stay_up(personal, hours, *jobs):
    for _ in range(hours * 4):
        personal.clock.seconds += HOUR / 4
        look(*jobs)


def test_it_runs_each_night_and_once_after_nights_that_were_missed(personal):
    start(personal, "2026-06-01 22:00")
    stay_up(personal, 6, Job(personal.vault.workspace))
    assert personal.entries() == ["Never use emoji"]
    stay_up(personal, 1, Job(personal.vault.workspace))  # A restart.
    personal.clock.seconds = at("2026-06-05 08:45")
    stay_up(personal, 20, Job(personal.vault.workspace))
    assert runs(personal) == ["2026-06-02 02:00:00-04:00", "2026-06-05 09:00:00-04:00", "2026-06-06 02:00:00-04:00"]


@pytest.mark.parametrize(
    ("schedule", "evening", "expected"),
    [
        ("0 2 * * *", "2026-03-07 23:00", ["2026-03-08 03:00:00-04:00", "2026-03-09 02:00:00-04:00"]),
        ("0 2 * * *", "2026-10-31 23:00", ["2026-11-01 02:00:00-05:00", "2026-11-02 02:00:00-05:00"]),
        ("30 1 * * *", "2026-10-31 23:00", ["2026-11-01 01:30:00-04:00", "2026-11-02 01:30:00-05:00"]),
    ],
    ids=["skipped hour", "longer night", "repeated hour"],
)
def test_a_change_of_daylight_saving_time_gives_one_run(personal, schedule, evening, expected):
    personal.configure(memory={"consolidation": {"schedule": schedule}})
    start(personal, evening)
    stay_up(personal, 30, Job(personal.vault.workspace))
    assert runs(personal) == expected


def test_of_two_servers_one_runs_it_and_both_answer_meanwhile(personal, tmp_path, stand_in):
    def slowly(_request):
        may_answer.wait(60)
        return {"entries": []}

    may_answer = threading.Event()
    stand_in.choose().answer(slowly)
    start(personal, "2026-06-01 22:00")
    services = []
    for name in "ab":
        (root := tmp_path / name).mkdir()
        services.append(Service(Workspace(Root(root), author=name, clock=personal.clock), CHORES))
        services[-1].start()
    try:
        personal.clock.seconds = at("2026-06-02 02:00")
        until(lambda: stand_in.requests)
        assert [service.submit(lambda: "up").result(30) for service in services] == ["up", "up"]
        personal.memory.memory("add", "user", "Likes tea")
        with pytest.raises(ConflictError, match="another process is consolidating"):
            personal.memory.consolidate_memory()
        may_answer.set()
        until(lambda: runs(personal))
        look(*(Job(service.workspace) for service in services))
    finally:
        may_answer.set()
        for service in services:
            service.close()
    assert (runs(personal), len(stand_in.requests)) == (["2026-06-02 02:00:00-04:00"], 1)
    assert personal.entries() == ["Likes tea", "Never use emoji"]


def test_a_server_that_found_it_due_yields_to_one_that_has_just_finished(personal):
    start(personal, "2026-06-01 22:00")
    personal.clock.seconds += DAY
    first, second = Job(personal.vault.workspace), Job(personal.vault.workspace)
    assert second._is_wanted()
    look(first)
    second._run()
    assert len(runs(personal)) == 1


@pytest.mark.parametrize("settings", [{"enabled": False}, {"consolidation": {"enabled": False}}])
def test_it_can_be_turned_off(personal, settings):
    personal.configure(memory=settings)
    start(personal, "2026-06-01 22:00")
    stay_up(personal, 6, Job(personal.vault.workspace))
    assert runs(personal) == []


def test_a_run_under_a_clock_that_was_years_ahead_does_not_stop_the_schedule():
    assert is_due("0 2 * * *", at("2036-01-01 02:00"), at("2026-06-01 12:00"))


def test_a_bad_schedule_is_named(personal):
    personal.configure(memory={"consolidation": {"schedule": "0 2 30 2 *"}})
    personal.vault.workspace.reload_settings()
    assert "memory.consolidation.schedule must be a cron expression" in personal.vault.workspace.config.problems[0]
