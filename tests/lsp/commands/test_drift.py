import pytest

from tests.support.drift import LIMITS, marks, said, start

MESSAGE = "This may be out of date: src/limits.py has changed since."


@pytest.fixture
def flagged(vault, editor, program):
    """An editor that has an episode's note open while its code changes, with the episode and the offered fixes."""
    program("git")
    episode = said(start(vault), "We allow 100 calls 🎉", "file:src/limits.py")
    (note,) = (vault.root / ".git/remind/memory/episodes").iterdir()
    (client := editor()).open(name := note.relative_to(vault.root).as_posix())
    client.wait_for_diagnostics(name, lambda found: not found)
    vault.write({"src/limits.py": LIMITS.replace("100", "50")})
    (problem,) = client.wait_for_diagnostics(name, bool)
    assert (problem["message"], client.slice(name, problem["range"])) == (MESSAGE, "> We allow 100 calls 🎉")
    fixes = {
        one["title"]: one["command"] for one in client.code_actions(name, problem["range"]) if "diagnostics" in one
    }
    return client, name, episode, fixes


def test_still_true_clears_the_mark_until_the_next_change(vault, flagged):
    client, name, episode, fixes = flagged
    checked = vault.memory.check()
    assert ([problem["message"] for problem in checked["problems"]], checked["status"]) == ([MESSAGE], "pass")
    assert vault.memory.check(fail_on="information")["status"] == "fail"

    client.run(fixes["Still true"])
    client.wait_for_diagnostics(name, lambda found: not found)
    assert (marks(vault, episode), vault.memory.check()["problems"]) == ([], [])
    assert marks(vault.write({"src/limits.py": LIMITS}), episode) == ["src/limits.py has changed since"]


def test_update_selects_the_text_and_clears_the_mark_once_another_is_saved(vault, flagged):
    client, name, episode, fixes = flagged
    client.run(fixes["Update this episode"])
    (shown,) = client.wait(lambda: client.sent("window/showDocument"))
    assert client.slice(name, shown["selection"]) == "We allow 100 calls 🎉"
    client.save(name)
    client.command("stats")
    assert marks(vault, episode) != []

    client.replace(name, "100 calls", "50 calls")
    client.save(name)
    client.command("stats")
    assert (marks(vault, episode), vault.memory.list_episodes()["episodes"][0]["content"]) == (
        [],
        "We allow 50 calls 🎉",
    )
