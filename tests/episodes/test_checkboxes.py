"""The checkboxes of ordinary notes in `tasks`, and ticking them. The clock stands on Tuesday, 14 November 2023."""

from datetime import datetime

import pytest

from remind_ls import NotFoundError, RemindError, UsageError
from remind_ls.verbs import dispatch, registry
from remind_ls.verbs.session import Session
from tests.support.cursor import act

PLUGIN = ".obsidian/plugins/obsidian-tasks-plugin/data.json"


@pytest.fixture(autouse=True)
def noon(vault):
    vault.clock.seconds = datetime(2023, 11, 14, 12).timestamp()


def boxes(vault, **options):
    return vault.memory.list_tasks(**{"notes": True} | options)["checkboxes"]


def test_due_dates_order_and_filter_the_list(vault):
    lines = [
        "Undated",
        "Soon 📅 2023-11-20 #bed",
        "Late 🗓️2023-11-01",
        "Today [due:: 2023-11-14]",
        "Never 📅 2023-02-30",
    ]
    vault.write({"a.md": "".join(f"- [ ] {line}\n" for line in lines) + "\n%%\n- [ ] Hidden\n%%\n"})
    vault.write({"T/t.md": "- [ ] Template\n", ".obsidian/templates.json": {"folder": "T"}})
    vault.memory.task_add("Ours 📅 2023-11-18")
    assert [box["content"].split()[0] for box in boxes(vault)] == ["Late", "Today", "Soon", "Undated", "Never"]
    for due, days, tasks in [("today", ["01", "14"], 0), ("7d", ["01", "14", "20"], 1)]:
        found = vault.memory.list_tasks(due=due)
        assert ([box["due"][-2:] for box in found["checkboxes"]], len(found["tasks"])) == (days, tasks)
    with pytest.raises(UsageError, match="due must be a day"):
        boxes(vault, due="soon")


def test_an_agent_gets_checkboxes_only_on_request_and_cannot_tick(vault):
    vault.write({"a.md": "- [ ] Sow\n"})
    session = Session(vault.workspace, for_agent=True)
    listed = [
        dispatch.call(session, registry.find("list_tasks"), given)["checkboxes"] for given in ({}, {"notes": True})
    ]
    assert [[sorted(box) for box in found] for found in listed] == [
        [],
        [["content", "file", "line", "node_id", "status"]],
    ]
    with pytest.raises(RemindError, match="edit_notes"):
        dispatch.call(session, registry.find("tick"), {"items": ["a.md:1"]})


def test_an_id_follows_its_line_and_a_tick_can_be_reverted(vault):
    vault.write({"a.md": "> - [ ] Sow\r\n> - [/] Dig  \r\n"})
    _, dig = boxes(vault)
    moved = "\ufeff# A\r\n\r\n> - [ ] New\r\n> - [ ] Sow\r\n> - [/] Dig  \r\n"
    ticked = vault.write({"a.md": moved}).memory.tick([dig["id"]])
    assert vault.read("a.md") == moved.replace("[/]", "[x]") and ticked["checkboxes"][0]["line"] == 5
    assert not vault.memory.tick([dig["id"]])["checkboxes"][0]["changed"]
    vault.memory.revert(ticked["snapshot_id"])
    assert vault.read("a.md") == moved


@pytest.mark.parametrize("now", ["- [ ] Sow\n- [ ] Dig deep\n", "- [ ] Sow\n- [ ] Dig\n- [ ] Dig\n", "- [ ] Sow\n"])
def test_nothing_is_ticked_if_one_line_has_changed(vault, now):
    ids = [box["id"] for box in boxes(vault.write({"a.md": "- [ ] Sow\n- [ ] Dig\n"}))]
    with pytest.raises(NotFoundError, match="its line has changed or gone"):
        vault.write({"a.md": now}).memory.tick(ids)
    assert vault.read("a.md") == now


@pytest.mark.parametrize(
    ("settings", "line", "expected"),
    [
        (None, "Sow 📅 2023-11-01", "- [x] Sow 📅 2023-11-01"),
        ({}, "Sow ^id", "- [x] Sow ✅ 2023-11-14 ^id"),
        ({"globalFilter": "#task"}, "Sow", "- [x] Sow"),
        ({"taskFormat": "dataview"}, "Sow", "- [x] Sow  [completion:: 2023-11-14]"),
        (
            {},
            "Mow 🆔 a1 🔁 every month ⏳ 2023-10-29 📅 2023-10-31 ^id",
            "- [ ] Mow 🔁 every month ⏳ 2023-11-28 📅 2023-11-30\n"
            "- [x] Mow 🆔 a1 🔁 every month ⏳ 2023-10-29 📅 2023-10-31 ✅ 2023-11-14 ^id",
        ),
        (
            {"recurrenceOnNextLine": True, "setDoneDate": False},
            "Mow 🔁 every week when done 📅 2023-01-01",
            "- [x] Mow 🔁 every week when done 📅 2023-01-01\n- [ ] Mow 🔁 every week when done 📅 2023-11-21",
        ),
    ],
)
def test_a_tick_does_what_the_tasks_plugin_would(vault, settings, line, expected):
    vault.write({"a.md": f"- [ ] {line}"} | ({} if settings is None else {PLUGIN: settings}))
    (ticked,) = vault.memory.tick(["a.md:1"])["checkboxes"]
    assert vault.read("a.md") == expected and "[x]" in expected.split("\n")[ticked["line"] - 1]


def test_a_rule_that_is_not_understood_stops_the_tick(vault):
    vault.write({"a.md": "- [ ] Mow 🔁 every blue moon\n"})
    with pytest.raises(RemindError, match=r"a\.md:1 was not ticked: the rule 'every blue moon'"):
        vault.memory.tick(["a.md:1"])
    assert "[x]" not in vault.read("a.md")


def test_the_shell_ticks_from_its_list_and_unticks(vault):
    vault.write({"a.md": "- [ ] Sow 📅 2020-01-01\n- [ ] Rest\n", PLUGIN: {}})
    _, row = vault.shell("tasks", "--due").stdout.splitlines()
    name = row[row.index("[") + 1 : row.index("]")]
    assert vault.shell("task", "done", name).stdout.startswith("Ticked a.md:1 Sow 📅 2020-01-01 ✅ ")
    vault.memory.tick([name], untick=True)
    assert vault.read("a.md") == "- [ ] Sow 📅 2020-01-01\n- [ ] Rest\n"


def test_the_editors_toggle_keeps_a_series_going(vault):
    after = act(vault, {"a.md": "- [ ] M‸ow 🔁 every day 📅 2023-11-14\n"}, "Toggle the task")
    assert after == {"a.md": "- [ ] Mow 🔁 every day 📅 2023-11-15\n- [x] Mow 🔁 every day 📅 2023-11-14\n"}
