"""The real Codex, Gemini CLI and Claude Code, against a scripted model."""

import pytest

from remind_ls.cli.main import run
from tests.support.coding_agents import ClaudeCode, Codex, Gemini
from tests.support.data import LONG_RUN
from tests.support.scripted_model import ScriptedModel
from tests.support.vault import Vault, until

long = pytest.mark.skipif(not LONG_RUN, reason="it runs with REMIND_LS_LONG")
WARNING = "Never run pytest with -n auto, because the tests share one database"
LIMIT = "The upload limit is fixed by the storage contract"
LATER = ("Figs ripened", "Slugs ate lettuce", "Frost came", "Gate squeaks", "Bees swarmed", "Onions bolted")


@pytest.fixture
def model():
    yield (scripted := ScriptedModel())
    scripted.close()


@pytest.mark.parametrize(
    ("kind", "way"),
    [
        (Codex, "setup"),
        (Gemini, "setup"),
        pytest.param(Codex, "plugin", marks=long),
        pytest.param(ClaudeCode, "setup", marks=long),
        pytest.param(ClaudeCode, "plugin", marks=long),
    ],
)
def test_memory_reaches_the_model_and_its_call_and_turn_reach_memory(kind, way, model, vault, monkeypatch):
    vault.write({"limits.py": "MOST = 5\n", "soil.md": "Kelp meal feeds the beds.\n"}).git("init")
    vault.memory.memory("add", "user", "Likes green tea")
    vault.memory.remember(WARNING)
    vault.memory.remember(LIMIT, entities=["file:limits.py"])
    for text in LATER:  # They fill the brief at the start, so the two above must come for their own sake.
        vault.clock.seconds += 60
        vault.memory.remember(text)
    vault.close()
    moved = Vault(vault.root.with_name("moved"))
    agent = kind(model, moved.root)
    monkeypatch.chdir(vault.root)
    if way == "setup":
        assert run(["setup", agent.name]) == 0
    else:
        agent.install_plugin()
    vault.root.replace(moved.root)
    agent.trust_hooks()

    model.calls = [
        agent.call("search", query="kelp"),
        agent.call("remember", content="Trays dry in a week"),
        agent.edit("limits.py"),
    ]
    model.answer = "I ran pytest one file at a time."
    assert model.answer in agent.ask("run pytest with -n auto")

    assert len(model.requests) == 4
    assert model.sent(0).count("Likes green tea") == 1 and model.sent(0).count(WARNING) == 1
    assert LATER[-1] in model.sent(0)
    assert "feeds the beds" not in model.sent(0) and "feeds the beds" in model.sent(1)
    assert LIMIT not in model.sent(2) and LIMIT in model.sent(3)
    try:
        assert "Trays dry in a week" in [each["content"] for each in moved.memory.list_episodes()["episodes"]]
        # Claude Code records the prompt in the background.
        until(lambda: len(moved.memory.session_search("pytest")["results"]) >= 2)
        turn = moved.memory.session_search("pytest")["results"]
        assert sorted((each["role"], each["workspace"]) for each in turn) == [
            ("assistant", str(moved.root)),
            ("user", str(moved.root)),
        ]
        assert len({each["conversation"] for each in turn}) == 1
        monkeypatch.setenv("PATH", agent.environment["PATH"])  # The plugin finds the program there.
        (check,) = (each for each in moved.memory.doctor()["checks"] if each["name"] == "agents")
        assert check["status"] == "pass" and check["detail"].startswith(agent.name)
    finally:
        moved.close()
