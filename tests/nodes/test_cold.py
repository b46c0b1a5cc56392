import shlex

from remind_ls.nodes.cold import cold
from remind_ls.verbs.session import Session
from tests.support.aging import DAY, cold_files, write_old
from tests.support.vault import LONG_TEXT

PLAN = f"# Spring plan\n\n{LONG_TEXT}\n"
DIARY = "# Diary\n\nThe spring plan needs another tray by the cold frame.\n"


def test_each_command_of_the_list_takes_its_note_off_it(vault):
    write_old(
        vault, {f"{name} 1.md": f"# {name}\n\n{name}. {LONG_TEXT}\n" for name in ("Keep", "Summarise", "Archive")}
    )
    vault.write({"4 Archive/done.md": "Done.\n"})
    printed = vault.shell("cold").stdout
    assert "link       [[Keep 1]] from " in printed
    for action, _, command in (line.strip().partition("  remind ") for line in printed.splitlines()):
        if f"'{action.strip().capitalize()} 1.md" in command:
            assert vault.shell(*shlex.split(command)).returncode == 0
    assert "4 Archive/Archive 1.md" in vault.files()
    assert cold_files(vault) == {}


def test_what_is_meant_to_lie_still_is_left_out(vault):
    still = ["_templates/a.md", "Forms/b.md", "day.md", "archive/c.md", "2020-01-31.md", "hub.md", "pinned.md"]
    write_old(vault, {name: f"# {name}\n\n{name} {LONG_TEXT}\n" for name in [*still, "plain.md"]} | {"small.md": "Hi."})
    vault.write({".obsidian/templates.json": {"folder": "Forms"}, ".obsidian/daily-notes.json": {"template": "day"}})
    vault.write({f"{n}.md": "[[hub]]" + " [[plain]]" * (5 if n else 0) for n in range(10)}).memory.pin("pinned.md:3")
    assert [(note["file"], note["backlinks"]) for note in vault.memory.cold()["notes"]] == [("plain.md", 9)]


def test_fetching_is_reading_and_being_a_hit_is_not(vault):
    write_old(vault, {"plan.md": PLAN}).memory.search("spring plan")
    assert cold_files(vault) == {"plan.md": "7 months"}
    vault.memory.fetch("plan.md:3")
    vault.clock.seconds += 89 * DAY
    assert cold_files(vault) == {}
    assert cold_files(vault.configure(temperature={"cold_after_days": 30})) == {"plan.md": "2 months"}


def test_showing_is_reading_and_upkeep_is_no_edit(vault):
    names = ("shown", "kept", "gone", "linking")
    write_old(vault, {f"{name}.md": f"---\nrank: 1\n---\n{name} [[gone]] {LONG_TEXT}\n" for name in names})
    vault.memory.show("shown")
    vault.memory.rename_property("rank", "place")
    assert sorted(cold_files(vault)) == ["gone.md", "kept.md", "linking.md"]
    vault.memory.mv("gone", "kept", merge=True)
    assert cold_files(vault) == {"linking.md": "7 months"} and "[[kept]]" in vault.read("linking.md")


def test_a_persons_search_warms_only_what_they_open(vault, editor):
    vault.write({"plan.md": PLAN})
    assert "plan.md" in vault.shell("search", "tray").stdout
    assert editor().command("search", query="tray")["hits"]
    assert vault.temperature("Step 0") == 0.5
    vault.shell("fetch", "plan.md:3")
    assert vault.temperature("Step 0") == 0.65


def test_an_agent_learns_nothing_of_private_notes(vault):
    private = "---\nprivate: true\n---\n"
    write_old(vault, {"plan.md": PLAN, "hush.md": f"{private}[[plan]] {'Hush now. ' * 100}"})
    vault.write({"diary.md": private + DIARY})
    mine = {note["file"]: note for note in vault.memory.cold()["notes"]}
    assert (len(mine), mine["plan.md"]["backlinks"], mine["plan.md"]["link_from"]["file"]) == (2, 1, "diary.md")
    theirs = cold(Session(vault.workspace, for_agent=True), limit=1)
    (note,) = theirs["notes"]
    assert (note["file"], note["backlinks"], "link_from" in note, theirs["has_more"]) == ("plan.md", 0, False, False)
