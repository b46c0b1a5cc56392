"""A rename in the editor is no edit of the notes that it reaches, whoever writes it."""

import pytest

from tests.support.aging import write_old
from tests.support.client import CAPABILITIES
from tests.support.vault import LONG_TEXT

NOTE = "---\nrank: 1\n---\n# Aim\n\n#topic\n"
OLD = f"---\nrank: 2\n---\nSee [[hub#Aim]] on #topic. {LONG_TEXT}\n"


def cold(client):
    client.command("compile")
    return [note["file"] for note in client.command("cold")["notes"]]


@pytest.mark.parametrize("on_disk", [False, True], ids=["by the editor", "by the server"])
def test_what_a_rename_reaches_stays_cold_until_it_is_edited(vault, editor, on_disk):
    write_old(vault, {"old.md": OLD}).write({"hub.md": NOTE})
    wishes = {"looks": True, "renamesOnDisk": on_disk}
    client = editor(capabilities=CAPABILITIES | {"experimental": {"remind": wishes}})
    for name in ("rank", "Aim", "topic"):
        client.rename("hub.md", name, f"new{name}")
        assert f"new{name}" in vault.read("old.md")
        assert cold(client) == ["old.md"]
    vault.write({"old.md": vault.read("old.md") + "\nMore.\n"})
    assert cold(client) == []
