"""Files that the editor moves by itself, as in its explorer."""

import pytest

from tests.support.client import CAPABILITIES, RELOADING
from tests.support.vault import until

FILES = {
    "a.md": "[[sub/old]] [up](sub/old.md) ![](sub/p.png) [all](sub)\n",
    "b.md": "[[sub/old#Old]]\n",
    "sub/old.md": "# Old\n\n[a](../a.md) [[sub/other]]\n",
    "sub/other.md": "Other.\n",
    "sub/p.png": b"picture",
}


def described(client, old, new):
    return {"files": [{"oldUri": client.uri(old), "newUri": client.uri(new)}]}


def move(client, old, new):
    (client.root / new).parent.mkdir(exist_ok=True)
    (client.root / old).rename(client.root / new)
    client.notify("workspace/didRenameFiles", described(client, old, new))


def test_links_are_mended_on_disk_and_again_when_the_move_is_undone(vault, editor):
    before = vault.write(FILES).files()
    (client := editor(capabilities=RELOADING)).open("a.md")
    client.command("stats")
    assert client.request("workspace/willRenameFiles", described(client, "sub", "x/y")) is None
    move(client, "sub", "x/y")
    assert client.command("check")["problems"] == []
    assert vault.read("a.md") == client.text("a.md") == FILES["a.md"].replace("sub", "x/y")
    assert vault.read("x/y/old.md") == "# Old\n\n[a](../../a.md) [[x/y/other]]\n"
    move(client, "x/y", "sub")
    client.command("stats")
    assert vault.files() == before


@pytest.mark.parametrize("capabilities", [RELOADING, CAPABILITIES])
def test_moves_during_the_first_compile_are_mended(vault, editor, capabilities):
    vault.write(FILES | {f"n{number}.md": "[[sub/old]]\n" for number in range(60)})
    client = editor(capabilities=capabilities)
    client.ask("workspace/willRenameFiles", described(client, "sub", "x"))  # The editor does not wait for the answer.
    move(client, "sub", "x")
    move(client, "x/old.md", "x/new.md")
    until(lambda: vault.read("n59.md") == "[[x/new]]\n")
    assert client.command("check")["problems"] == []


def test_a_note_that_cannot_be_saved_is_named_and_holds_up_no_other(vault, editor):
    vault.write(FILES)
    (other := editor()).open("b.md", "Typed elsewhere. " + FILES["b.md"])
    other.command("stats")
    (client := editor(capabilities=RELOADING)).open("a.md")
    client.replace("a.md", "[up]", "[mine]")
    client.command("stats")
    move(client, "sub", "x")
    client.wait_for_message("not checked or mended in b.md")
    client.wait_for_message("unsaved text in a.md")
    assert "[mine](x/old.md)" in client.text("a.md") and "[[x/other]]" in vault.read("x/old.md")
    assert (vault.read("a.md"), vault.read("b.md")) == (FILES["a.md"], FILES["b.md"])


def test_a_folder_that_agents_may_not_see_stays_so_when_it_is_moved(vault, editor):
    vault.write(FILES).configure(agents={"exclude": ["sub/"]})
    (client := editor(capabilities=RELOADING)).command("stats")
    move(client, "sub", "moved")
    client.command("stats")
    assert "moved" in vault.read(".remindb/config.json")


def test_a_move_and_its_mended_links_are_one_snapshot(vault, editor):
    before = vault.write(FILES).files("*")
    (client := editor(capabilities=RELOADING)).command("stats")
    move(client, "sub", "x/y")
    client.command("stats")
    client.notify("workspace/didRenameFiles", described(client, "sub", "x/y"))
    assert [one["id"] for one in client.command("snapshots", file="x/y/old.md")["snapshots"]] == [2, 1]
    client.command("revert", snapshot_id=2)
    assert vault.files("*") == before


def test_a_moved_note_with_unsaved_text_is_mended_in_its_buffer(vault, editor):
    vault.write(FILES)
    (client := editor(capabilities=RELOADING)).command("stats")
    (vault.root / "sub").rename(vault.root / "x")
    client.open("x/old.md", FILES["sub/old.md"] + "Mine.\n")
    client.notify("workspace/didRenameFiles", described(client, "sub", "x"))
    client.command("stats")
    assert client.text("x/old.md") == "# Old\n\n[a](../a.md) [[x/other]]\nMine.\n"
    assert vault.read("b.md") == "[[x/old#Old]]\n"
