"""The plugin in a real headless Neovim, against the real server. The steps are in plugin/."""

import shutil
import sys
import time
from pathlib import Path

import pytest

from tests.editors.headless import run_headless
from tests.editors.neovim_vault import FILMS
from tests.support.aging import write_old
from tests.support.data import REPOSITORY
from tests.support.vault import LONG_TEXT

PLUGIN = REPOSITORY / "editors" / "nvim"
PLAN = f"# Plan\n\n## Budget\n\nForty pounds.\n\n## Spring\n\n{LONG_TEXT}\n\n## Summer\n\nRest.\n"
DAY = "# Day\n\nSee [[plan#Budget]].\n"


@pytest.fixture
def play(vault, program):
    """Runs a scenario on three notes with three snapshots."""
    nvim = program("nvim")
    vault.write({".remindb/temperatures.json": {"old.md": 0.01}})
    for message, files in {
        "first draft": {"plan.md": PLAN, "day.md": DAY, "old.md": f"# Old\n\n{LONG_TEXT.replace('spring', 'old')}\n"},
        "more money": {"plan.md": PLAN.replace("Forty", "Sixty")},
        "weather": {"day.md": DAY + "\nFrost tonight.\n"},
    }.items():
        record(vault, message, files)

    def run(scenario):
        vault.close()
        script = Path(__file__).with_name("plugin") / "run.lua"
        load = "lua vim.opt.runtimepath:prepend(vim.env.REMIND_PLUGIN)"
        server = shutil.which("remind-ls", path=Path(sys.executable).parent)
        variables = {"REMIND_PLUGIN": str(PLUGIN), "REMIND_PROGRAM": server, "PYTHON": sys.executable}
        run_headless(nvim, ["-n", "--cmd", load, "-l", script, scenario], vault.root, variables)

    return run


def record(vault, message, files):
    vault.clock.seconds = time.time()  # With the vault's own still clock, the server would find everything cold.
    vault.write(files).memory.compile(message=message)


@pytest.mark.parametrize(
    "scenario",
    [
        "completion_and_mistakes",
        "search",
        "lists",
        "today",
        "writing",
        "signs_and_pins",
        "options",
        "delta",
        "history",
        "rollback",
        "rollback_of_the_workspace",
        "summarize",
        "an_agent_beside_the_editor",
        "review_beside_unsaved_text",
        "review_after_the_personal_notes",
        "rename",
        "undo_of_an_extraction",
        "undo_of_the_rollback_of_a_move",
        "a_move_in_an_explorer",
        "a_run_in_the_history_of_a_block",
        "restore",
        "episodes",
        "tasks",
        "personal",
        "health",
        "missing_server",
    ],
)
def test_the_plugin(play, scenario):
    play(scenario)


def test_similar_notes_open_or_become_a_link(play, vault):
    notes = {"shed": "Quinces keep for months on the shelf.", "jelly": "Boil quinces from the shelf with sugar."}
    record(vault, "fruit", {f"{name}.md": f"# {name.title()}\n\n{text}\n" for name, text in notes.items()})
    play("similar")


def test_a_cold_note_is_offered_and_then_read(play, vault):
    write_old(vault, {"jelly.md": f"# Jelly\n\nBoil the quinces with sugar.\n\n{LONG_TEXT.replace('plan', 'jam')}\n"})
    (vault.root / ".remindb" / "temperatures.json").unlink()
    vault.configure(temperature={"reading_time": "1h"})
    play("cold_notes")


def test_a_writers_vault(play, vault):
    record(vault, "films", FILMS | {"Diary.md": FILMS["Diary.md"].replace("\n", "\r\n").encode("utf-16")})
    play("a_writers_vault")


def test_the_cold_review(play, vault):
    for days, subject in ((400, "jelly"), (300, "hedge"), (215, "pond"), (200, "Old/well")):
        write_old(vault, {f"{subject}.md": f"# {subject}\n\n{LONG_TEXT.replace('plan', subject)}\n"}, days)
    vault.write({".obsidian/app.json": {"userIgnoreFilters": ["Old/"]}})
    (vault.root / ".remindb" / "temperatures.json").unlink()
    play("cold_review")


def test_asking_by_time(play, vault):
    jam = "# Jam\n\nPlant the quince by the wall. Water it well.\n\n![[plan#Budget]]\n"
    record(vault, "jam", {"jam.md": jam})
    play("asking_by_time")


def test_an_mdx_page_is_served(play, vault):
    record(vault, "a page", {"page.mdx": "<Note>\n    [gone](gone.md)\n</Note>\n"})
    play("mdx")


def test_a_long_history_comes_in_pages(play, vault):
    for number in range(20):
        record(vault, f"count {number}", {"count.md": f"{number}\n"})
    play("older_snapshots")


def test_a_rollback_folds_what_stays_as_it_is(play, vault):
    text = "".join(f"Line {number}\n" for number in range(100))
    record(vault, "counted", {"long.md": text})
    record(vault, "edited", {"long.md": text.replace("Line 90", "Line ninety")})
    play("rollback_of_a_long_note")


def test_a_rollback_across_a_checkout_asks_again(play, vault):
    vault.git("init", "--initial-branch=main")
    vault.git("add", ".")
    vault.git("commit", "--message=one")
    record(vault, "on main", {"plan.md": PLAN.replace("Forty", "Sixty").replace("Rest", "Sleep")})
    vault.git("checkout", "-b", "other")
    vault.write({"plan.md": PLAN.replace("Forty", "Ninety")})
    vault.git("commit", "--all", "--message=two")
    vault.git("checkout", "main")
    vault.git("checkout", "other")
    play("rollback_across_a_checkout")


def test_review_accepts_and_discards(play, vault):
    vault.memory.summarize("plan.md:7", "Trays go out.")
    vault.memory.write("Seventy pounds.", anchor="plan.md:5")
    vault.memory.forget("day.md:5")
    play("review")


def test_a_revision_of_removed_text_can_be_discarded(play, vault):
    vault.memory.write("Snow tonight.", anchor="day.md:5")
    play("review_of_removed_text")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such file names")
def test_odd_names_and_modelines_stay_text(play, vault):
    record(vault, "odd", {"a|b %{1+1} #.md": "An oddity.\n" + "\nMore.\n" * 3 + "\nvim: set shiftwidth=7:\n"})
    play("odd_text_stays_text")


def test_the_help_has_every_subcommand(play, vault):
    shutil.copytree(PLUGIN / "doc", vault.root / "doc")
    play("help")
