from itertools import product

import pytest

from remind_ls import ConflictError, NotFoundError, UsageError
from tests.support.remembered import edit, episodes, keep

WAYS = {"todo": [], "in_progress": ["in_progress"], "blocked": ["blocked"], "done": ["in_progress", "done"]}
ALLOWED = {
    ("todo", "in_progress"),
    ("in_progress", "done"),
    ("todo", "blocked"),
    ("in_progress", "blocked"),
    ("blocked", "todo"),
}


def listed(vault, **filters):
    return [one["content"] for one in vault.memory.list_tasks(**filters)["tasks"]]


def test_only_the_transitions_of_the_lifecycle_are_made(vault):
    for start, end in product(WAYS, WAYS):
        task = vault.memory.task_add("Work")["id"]
        for step in WAYS[start]:
            vault.memory.task_update_status(task, step)
        if start == end or (start, end) in ALLOWED:
            assert vault.memory.task_update_status(task, end)["metadata"]["status"] == end
            continue
        with pytest.raises(ConflictError, match=f"is {start}, so it cannot become {end}"):
            vault.memory.task_update_status(task, end)
        with pytest.raises(ConflictError):
            vault.memory.update_episode(task, metadata={"status": end})


def test_times_and_the_reason_follow_the_status(vault):
    task, move = vault.memory.task_add("Work")["id"], vault.memory.task_update_status
    assert move(task, "blocked", "no access")["metadata"]["blocked_reason"] == "no access"
    assert move(task, "todo")["metadata"] == {"status": "todo", "priority": "p1"}
    assert "started_at" in move(task, "in_progress")["metadata"]
    assert "completed_at" in (done := move(task, "done"))["metadata"]
    assert "> - [x] Work" in vault.read(done["file"])


def test_tasks_are_ordered_filtered_and_ready_when_their_dependencies_are_done(vault):
    add, plan, spec = vault.memory.task_add, keep(vault, "Plan", "plan"), keep(vault, "Spec", "spec")
    first = add("first", priority="p2", plan_id=plan, spec_ids=[spec[:7]], entities=["module:auth"])
    assert first["metadata"]["spec_ids"] == [spec]
    add("second", priority="p0", depends_on=[first["id"]])
    assert listed(vault) == ["second", "first"]
    assert listed(vault, ready=True) == listed(vault, plan_id=plan) == listed(vault, entity="auth") == ["first"]
    vault.memory.task_update_status(first["id"], "in_progress")
    assert (listed(vault), listed(vault, ready=True)) == (["first", "second"], [])
    vault.memory.task_update_status(first["id"], "done")
    assert listed(vault) == listed(vault, ready=True) == ["second"]
    assert (listed(vault, status="done"), listed(vault, include_done=True)) == (["first"], ["second", "first"])


def test_a_cycle_or_a_wrong_link_is_refused(vault):
    a = vault.memory.task_add("a")["id"]
    c = vault.memory.task_add("c", depends_on=[b := vault.memory.task_add("b", depends_on=[a])["id"]])["id"]
    before = vault.files()
    with pytest.raises(UsageError, match=f"{a} -> {c} -> {b} -> {a}"):
        vault.memory.update_episode(a, depends_on=[c])
    with pytest.raises(UsageError, match="is not a plan: its type is task"):
        vault.memory.task_add("d", plan_id=a)
    with pytest.raises(NotFoundError, match="task nothing not found"):
        vault.memory.task_add("d", depends_on=["nothing"])
    assert vault.files() == before


def test_ticking_by_hand_completes_a_task_and_only_then_is_it_consolidated(vault):
    for number in range(26):
        task = vault.memory.task_add(f"Task {number}.")
    fact = keep(vault, "The port is 80", "fact")
    assert vault.memory.consolidate(force=True)["episodes_processed"] == 1
    edit(vault, task["file"], "[ ] Task 25.", "[x] Task 25.")
    assert listed(vault, status="done") == ["Task 25."]
    vault.memory.consolidate(force=True)
    assert {key for key, one in episodes(vault).items() if one["consolidated"]} == {fact, task["id"]}


def test_the_checkboxes_of_ordinary_notes_are_listed_too(vault):
    vault.write({"a.md": "# A\n\n- [ ] Sow\n  - [/] Dig\n- [x] Buy\n\n```\n- [ ] Code\n```\n"})
    vault.memory.task_add("Ours")
    assert vault.memory.list_tasks(notes=False)["checkboxes"] == []
    found = [(one["content"], one["status"], one["line"]) for one in vault.memory.list_tasks(notes=True)["checkboxes"]]
    assert found == [("Sow", "todo", 3), ("Dig", "in_progress", 4)]


def test_a_box_that_a_formatter_has_indented_is_still_one(vault):
    task = vault.memory.task_add("Rotate\nthe keys")
    edit(vault, task["file"], "- [ ] Rotate\n>   the", "-   [x] Rotate\n>     the")
    assert [one["content"] for one in vault.memory.list_tasks(status="done")["tasks"]] == ["Rotate\nthe keys"]


def test_a_replaced_plan_is_marked_in_its_list_and_when_fetched(vault):
    old = vault.memory.remember("Sow the beans in April", episode_type="plan")["id"]
    new = vault.memory.remember("Buy seedlings at the fair", episode_type="plan", replaces=[old])["id"]
    assert {plan["id"]: plan.get("successor_id") for plan in vault.memory.list_plans()["episodes"]} == {
        old: new,
        new: None,
    }
    assert vault.memory.fetch(old)["nodes"][0]["standing"] == "replaced"
