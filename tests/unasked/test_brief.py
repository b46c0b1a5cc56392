import time

from remind_ls.unasked.hook import BRIEF_TOKENS


def sections(text):
    found = {}
    for line in text.split("\n")[1:-1]:
        if line.startswith("- "):
            found[next(reversed(found))].append(line[2:].rpartition(" (")[0])
        else:
            found[line.removesuffix(":")] = []
    return found


def test_the_brief_has_pins_decisions_tasks_and_news(vault, chat):
    memory = vault.memory
    vault.clock.seconds = time.time() - 100
    vault.save({"rules.md": "Releases are cut on Tuesdays.\n", "plan.md": "Plan\n"})
    assert chat().start() == ""
    memory.pin(vault.id("Tuesdays"))
    memory.remember("Money is kept in cents", episode_type="decision")
    memory.remember("Add the export", episode_type="task")
    memory.remember("Mend the roof", episode_type="task", metadata={"status": "done"})
    memory.remember("The printer jams")
    vault.clock.seconds += 200
    memory.remember("The kettle leaks")
    vault.save({"plan.md": "A new plan\n", "diary.md": "---\nprivate: true\n---\nDear diary\n"})
    one = chat()
    assert sections(one.start()) == {
        "Pinned": ["Releases are cut on Tuesdays."],
        "Decisions": ["Money is kept in cents"],
        "Open tasks": ["Add the export"],
        "Since the last conversation": ["The kettle leaks"],
        "Notes changed since the last conversation: plan.md": [],
    }
    assert one.say("is money kept in cents?") == ""
    assert "cents" in one.fire("SubagentStart", agent_id="helper")


def test_a_full_section_says_so_and_leaves_room_for_the_others(vault, chat):
    for number in range(8):
        vault.memory.pin(vault.memory.remember(f"Rule {number}: " + "keep the walls dry and " * 12)["id"])
    vault.memory.remember("Add the export", episode_type="task")
    found = sections(text := chat().start())
    assert 0 < len(pinned := next(iter(found.values()))) < 8 and f"Pinned ({len(pinned)} of 8)" in found
    assert found["Open tasks"] == ["Add the export"]
    assert vault.workspace.tokens.count(text) <= BRIEF_TOKENS


def test_a_guess_leaves_nothing_out_and_a_successor_takes_over_a_pin(vault, chat):
    old = vault.memory.remember("Ask Dana about invoices")["id"]
    vault.memory.pin(old)
    vault.memory.remember("Billing belongs to Priya", replaces=[old])
    for text in ("The timeout is 30 seconds", "The timeout is 60 seconds"):
        vault.clock.seconds += 60
        vault.memory.remember(text, episode_type="decision")
    text = chat().start()
    assert sections(text) == {
        "Pinned": ["Billing belongs to Priya"],
        "Decisions": ["The timeout is 60 seconds", "The timeout is 30 seconds"],
    }
    assert text.count("an earlier statement") == 1
