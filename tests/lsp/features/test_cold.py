import pytest

from tests.support.aging import cold_files, write_old
from tests.support.vault import LONG_TEXT, until

PLAN = f"---\ntags: [garden]\n---\n\n## Spring\n\n{LONG_TEXT}\n\n## Autumn\n\nFirst. {LONG_TEXT}\n"
DIARY = "# Diary\n\nThe spring plan needs another tray by the cold frame.\n## Later\n"
QUINCES = "# Quince jelly\n\nBoil the quinces with sugar, and strain the jelly through muslin.\n"


def hints(client, wanted=True):
    return client.wait_for_diagnostics("plan.md", lambda found: bool(found) == wanted)


def fixes(client):
    (hint,) = hints(client)
    return {one["title"]: one for one in client.code_actions("plan.md", hint["range"]) if one["kind"] == "quickfix"}


@pytest.fixture
def client(vault, editor):
    write_old(vault, {"plan.md": PLAN, "jelly.md": QUINCES}).write({"diary.md": DIARY})
    vault.configure(temperature={"reading_time": "1h"})
    (client := editor()).open("plan.md")
    return client


def test_an_old_note_gets_one_hint_that_says_how_old_until_it_is_typed_in(client):
    (hint,) = hints(client)
    assert (hint["code"], hint["message"]) == ("cold-node", "Not read or edited for 7 months.")
    assert client.slice("plan.md", hint["range"]) == "## Spring"
    assert [node["file"] for node in client.command("editor.cold")["nodes"]] == ["plan.md"]
    archive = "Archive as archive/plan.md"
    assert list(fixes(client)) == ["Pin", "Keep warm", "Summarize", "Link to it from a similar note", archive]
    client.replace("plan.md", "First.", "Second.")
    hints(client, False)
    client.save("plan.md")
    assert client.command("cold")["notes"] == []


def test_time_in_view_clears_the_hint(vault, client):
    hints(client)
    vault.configure(temperature={"reading_time": "1ms"})
    hints(client, False)
    assert client.node("plan.md", "First.")["temperature"] == 0.65


def test_linking_adds_a_link_to_the_most_similar_note(vault, client):
    client.run(fixes(client)["Link to it from a similar note"]["command"])
    assert vault.read("diary.md") == DIARY.replace("frame.\n", "frame.\n\n[[plan]]\n\n")
    hints(client, False)


def test_archiving_moves_the_note(vault, client):
    client.run(fixes(client)["Archive as archive/plan.md"]["command"])
    assert vault.read("archive/plan.md") == PLAN
    assert cold_files(vault) == {}


def test_a_forgotten_note_is_offered_beside_the_paragraph_being_written(client):
    def offered():
        lenses = client.request("textDocument/codeLens", {"textDocument": {"uri": client.uri("diary.md")}})
        return [(lens["range"]["start"]["line"], lens["command"]["title"]) for lens in lenses]

    client.open("diary.md")
    client.replace("diary.md", "## Later\n", "\nI picked quinces, to boil with sugar for jelly.\n")
    assert until(offered) == [(4, "Forgotten: jelly (7 months)")]
    end = {"line": 4, "character": 47}
    actions = {one["title"]: one for one in client.code_actions("diary.md", {"start": end, "end": end})}
    assert "Open the forgotten note jelly" in actions
    client.apply(actions["Link to the forgotten note jelly"]["edit"])
    assert client.text("diary.md").endswith("for jelly. [[jelly]]\n")
    until(lambda: not offered())
