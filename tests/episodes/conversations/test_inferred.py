import shutil

import pytest

from remind_ls.history.review import decide, review, review_item
from tests.support.drift import start
from tests.support.repositories import remembered, status
from tests.support.vault import Vault

RULE = "Always run rails db:migrate before the tests"


@pytest.fixture
def folder(vault, tmp_path, program):
    """Opens a workspace beside the vault, which is a repository."""
    program("git")
    start(vault)
    opened = []

    def open_folder(name):
        opened.append(Vault(tmp_path / name))
        opened[-1].clock = vault.clock
        return opened[-1]

    yield open_folder
    for one in opened:
        one.close()


def say(vault, text, conversation="one"):
    vault.clock.seconds += 60
    vault.memory.record_message("user", text, conversation=conversation)


def test_a_rule_stays_in_its_repository_until_it_is_said_in_another(vault, folder, personal, tmp_path):
    vault.git("worktree", "add", str(tmp_path / "worktree"))
    (vault.root / "src/.remindb").mkdir()
    other = start(folder("other"))
    for number, place in enumerate([vault, folder("worktree"), folder("notes/src")]):
        say(place, RULE + ".", str(number))
    result = other.memory.consolidate_memory()
    assert (result["changes"], len(result["episodes"])) == ([], 2)  # The subfolder has a memory of its own.
    assert (remembered(vault), remembered(other), status(vault)) == ([RULE], [], [])
    assert "rails" not in other.memory.context()["text"]

    say(other, RULE + ".", "four")
    other.memory.consolidate_memory()
    assert personal.entries() == [RULE]


def test_two_clones_are_one_project(vault, folder, personal, tmp_path):
    for name in ("one", "two"):
        vault.git("clone", ".", str(tmp_path / name))
        say(folder(name), RULE, name)
    assert (len(vault.memory.consolidate_memory()["episodes"]), personal.entries()) == (2, [])


def test_what_the_user_says_of_every_project_or_of_themselves_holds_everywhere(vault, folder, personal):
    for text in ("In all my projects, always use type hints.", "Call me Sam.", "In this repo, always use tabs."):
        say(vault, text)
    say(vault, "Always lint all project files.")
    vault.memory.consolidate_memory()
    assert sorted(personal.entries()) == ["Call me Sam", "In all my projects, always use type hints"]
    assert remembered(vault) == ["Always lint all project files", "In the project notes, always use tabs"]


def test_a_project_overturns_no_entry_that_others_rely_on(vault, folder, personal):
    personal.add("Our database is Postgres", target="memory")
    say(vault, "Our database is MySQL.")
    assert vault.memory.consolidate_memory()["episodes"] == []
    say(vault, "Our database is MySQL.", "two")
    vault.memory.consolidate_memory()
    assert (personal.entries("memory"), remembered(vault)) == (["Our database is Postgres"], ["Our database is MySQL"])


def test_a_plain_folder_is_a_project_too(vault, folder, personal):
    plain, marked = folder("plain").write({"tidy.py": ""}), folder("marked").write({"Gemfile": ""})
    say(plain, RULE)
    say(marked, "Never use emoji")
    assert vault.memory.consolidate_memory()["skipped"]["from a folder with no memory"] == 1
    assert (personal.entries(), remembered(marked), list(plain.files("*"))) == ([], ["Never use emoji"], ["tidy.py"])
    say(vault, RULE, "two")
    vault.memory.consolidate_memory()
    assert personal.entries() == [RULE]


def test_a_removed_worktree_leaves_its_rules_to_the_clone_and_a_removed_folder_to_none(
    vault, folder, personal, tmp_path
):
    say(gone := start(folder("gone")), "Always use tabs")
    gone.close()
    gone.root.rename(tmp_path / "elsewhere")
    for place, text in (("away", "Never use emoji"), ("notes/inner", RULE)):
        vault.git("worktree", "add", str(tmp_path / place))
        say(worktree := folder(place), text)
        worktree.close()
        shutil.rmtree(worktree.root)
    assert vault.memory.consolidate_memory()["skipped"]["from a folder that is gone"] == 1
    assert (personal.entries(), remembered(vault)) == ([], [RULE, "Never use emoji"])


def test_each_inferred_episode_is_reviewed_once_for_all_worktrees(vault, folder, tmp_path):
    say(vault, RULE)
    say(vault, "Never use emoji.")
    vault.memory.consolidate_memory()
    vault.git("worktree", "add", str(tmp_path / "worktree"))
    worktree = folder("worktree")
    assert [one["added"] for one in worktree.memory.revisions()["inferred"]] == [["Never use emoji"], [RULE]]

    session = worktree.memory._session
    ((emoji, rule),) = (group["items"] for group in review(session)["groups"])
    assert review_item(session, key=rule["key"])["sides"][0]["new"] == RULE
    decide(session, [emoji["key"]], "undo")
    assert decide(session, [rule["key"]], "accept")["waiting"] == 0
    assert (remembered(vault), vault.memory.revisions()) == ([RULE], {"revisions": []})


def test_what_a_run_adds_to_personal_memory_is_listed_until_it_is_undone_or_kept(vault, personal):
    for text, settle in (("Never use emoji", "revert"), ("Always use type hints", "keep")):
        personal.say(text)
        vault.memory.consolidate_memory()
        (listed,) = vault.memory.revisions()["inferred"]
        assert (listed["files"], listed["added"]) == (["USER.md"], [text])
        with personal.as_workspace() as own:
            assert [item["kind"] for item in review(own._session)["groups"][0]["items"]] == ["Inference"]
            own.revert(listed["snapshot_id"]) if settle == "revert" else vault.memory.revisions(keep_inferred=True)
        assert vault.memory.revisions() == {"revisions": []}
    assert personal.entries() == ["Always use type hints"]
