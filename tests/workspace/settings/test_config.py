import json

import pytest


def problems(vault):
    return "\n".join(vault.memory.stats()["problems"])


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        (
            "config.json",
            {"temperature": {"decay_rate": -1}},
            "temperature.decay_rate must be a number that is 0 or more",
        ),
        ("config.json", {"temperature": {"tick_interval": 5}}, "temperature.tick_interval must be a duration"),
        ("config.json", {"temperature": {"enabled": "no"}}, 'temperature.enabled must be true or false, not "no"'),
        ("config.json", {"temperature": {"decay": 1}}, "did you mean temperature.decay_rate?"),
        ("config.json", {"temperature": 3}, "temperature must be an object"),
        ("config.json", {"temperature": {"cold_threshold": 0.6}}, "hot_threshold (0.5) must exceed"),
        ("config.json", {"compile": {"max_file_size": "big"}}, "compile.max_file_size must be a size"),
        ("config.json", {"agents": {"folder": "src"}}, "agents.folder is ignored here"),
        ("config.json", '{\n"a": 1\n"b": 2}', "config.json:3: not valid JSON"),
        ("config.json", "[]", "it must hold a JSON object"),
        ("temperatures.json", {"a.md": 2}, "a.md must be a number from 0 to 1"),
        ("temperatures.json", {"../a.md": 1}, "'../a.md' has an empty or `..` segment"),
        ("temperatures.json", {"a/b": 1, "a": {"b": 0}}, "two keys set a/b"),
        ("ignore", "fine\n!\n", "ignore:2: not a valid pattern"),
        ("pinned", "a\\\n", "pinned:1: not a valid pattern"),
    ],
)
def test_a_bad_setting_is_named(vault, name, content, message):
    assert message in problems(vault.write({f".remindb/{name}": content}))
    assert vault.memory.doctor()["status"] == "fail"


def test_the_last_good_value_stays_and_its_neighbours_still_apply(vault):
    problems(vault.configure(temperature={"access_boost": 0.3}))
    problems(vault.configure(temperature={"access_boost": 9, "tick_interval": "1h30m"}))
    problems(vault.write({".remindb/config.json": "{"}))
    settings = vault.workspace.settings.temperature
    assert (settings.access_boost, settings.tick_interval) == (0.3, 5400)


def test_layers(vault, home):
    mine = {
        str(vault.root): {"budgets": {"fetch": 3}, "agents": {"folder": "kept"}},
        "/other": {"budgets": {"search": 9}},
    }
    user = {"budgets": {"search": 1, "fetch": 1, "related": 1}, "workspaces": mine}
    (home / "config.json").write_text(json.dumps(user), "utf-16")
    assert problems(vault.configure(budgets={"search": 2, "fetch": 2})) == ""
    settings = vault.workspace.settings
    assert (settings.budgets.related, settings.budgets.search, settings.budgets.fetch) == (1, 2, 3)
    assert settings.agents.folder == "kept"


def test_seeds_apply_to_new_nodes_and_on_request_to_old_ones(vault):
    heats = {"*": 0.3, "./ops/run.md": 0.9, "old/": {"*": 0.1, "keep": 0.7}}
    vault.write({".remindb/temperatures.json": heats, ".remindb/pinned": "ops/\n"})
    names = ["a.md", "old/keep/b.md", "old/x/c.md", "ops/run.md"]
    vault.save({name: f"Text of {name}.\n" for name in names})
    state = lambda: [(node.heat, node.pinned) for node in vault.nodes()]  # noqa: E731
    assert state() == [(0.3, False), (0.7, False), (0.1, False), (0.9, True)]

    vault.memory.unpin("ops/run.md:1")
    vault.save({".remindb/temperatures.json": {"a.md": 1}, "ops/run.md": "Text of ops/run.md, edited.\n"})
    assert state() == [(0.3, False), (0.7, False), (0.1, False), (0.9, False)]
    vault.memory.compile(reseed_temperatures=True, reseed_pinned=True)
    assert state() == [(1, False), (0.7, False), (0.1, False), (0.9, True)]
