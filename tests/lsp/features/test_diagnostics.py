import pytest

from tests.support.vault import LONG_TEXT

NOTE = f"Fresh.\n\n## Spring 🎉\n\n{LONG_TEXT}\n"
FAST = {"tick_interval": "50ms", "decay_rate": 20000}


def cold(client, wanted=True):
    return client.wait_for_diagnostics("a.md", lambda found: bool(found) == wanted)


@pytest.fixture
def client(vault, editor):
    vault.write({"a.md": NOTE, ".remindb/temperatures.json": {"*": 0.01}})
    (client := editor()).open("a.md")
    return client


def test_a_hint_appears_as_the_clock_ticks_and_settings_reload_live(vault, editor):
    vault.write({"a.md": NOTE}).configure(temperature=FAST | {"enabled": False})
    (client := editor()).open("a.md")
    cold(client, False)
    assert client.node("a.md", "Fresh")["temperature"] == 0.5

    vault.configure(temperature=FAST)
    (hint,) = cold(client)
    assert (hint["code"], hint["severity"], client.slice("a.md", hint["range"])) == ("cold-node", 4, "## Spring 🎉")
    assert "a.md:3 Spring" in client.wait_for_message("Gone cold")

    vault.configure(temperature=FAST | {"decay_rate": "fast"})
    assert "temperature.decay_rate must be" in client.wait_for_message("config.json")
    vault.configure(temperature={"enabled": False})
    cold(client, False)


@pytest.mark.parametrize("title", ["Pin", "Keep warm", "Summarize"])
def test_each_quick_fix_clears_the_hint_and_leaves_the_text(vault, client, title):
    (hint,) = cold(client)
    actions = {one["title"]: one for one in client.code_actions("a.md", hint["range"]) if one.get("kind") == "quickfix"}
    assert list(actions) == ["Pin", "Keep warm", "Summarize"]
    assert not [one for one in client.code_actions("a.md", hint["range"]) if one["title"].startswith(f"{title} this")]
    client.run(actions[title]["command"])
    cold(client, False)
    assert client.text("a.md") == vault.read("a.md") == NOTE


def test_a_hint_follows_unsaved_text_and_typing_in_it_clears_it(client):
    client.replace("a.md", "Fresh.", "Fresh.\nMore.")
    assert cold(client)[0]["range"]["start"]["line"] == 3
    client.replace("a.md", "Step 3", "Stage 3")
    cold(client, False)


def test_another_process_clears_the_hint(vault, client):
    cold(client)
    vault.shell("pin", "a.md:3")
    cold(client, False)


def test_the_editor_chooses_the_severity_but_nothing_else(client):
    settings = {"diagnostics": {"cold_node": "warning"}, "temperature": {"enabled": False}, "server": {"path": "x"}}
    client.notify("workspace/didChangeConfiguration", {"settings": {"remind": settings}})
    client.wait_for_diagnostics("a.md", lambda found: [one["severity"] for one in found] == [2])
    client.wait_for_message("temperature.enabled is ignored here")
    client.close("a.md")
    cold(client, False)
