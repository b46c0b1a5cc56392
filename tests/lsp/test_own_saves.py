"""An editor's save is its own, whoever notices the file first."""

from itertools import permutations

from tests.support.vault import until

EDITOR = "test editor"


def latest(client):
    snapshot = client.command("snapshots")["snapshots"][0]
    return snapshot["author"], snapshot["message"]


def did_save(client, name):
    client.notify("textDocument/didSave", {"textDocument": {"uri": client.uri(name)}})


def watcher_event(client, name):
    client.notify("workspace/didChangeWatchedFiles", {"changes": [{"uri": client.uri(name), "type": 2}]})


def test_in_every_order_and_with_a_second_process(vault, editor):
    vault.write({"a.md": "Text 0.\n"})
    (client := editor()).open("a.md")
    client.command("stats")
    other = editor(name="other editor")
    orders = [
        order
        for order in permutations(["change", "write", "didSave", "watcher", "second process"])
        if order.index("change") < order.index("didSave") and order.index("write") < order.index("second process")
    ]
    for number, order in enumerate(orders, 1):
        text = f"Text {number}.\n"
        for step in order:
            if step == "change":
                client.change("a.md", 0, len(client.text("a.md")), text)
            elif step == "write":
                vault.write({"a.md": text})
            elif step == "second process":
                watcher_event(other, "a.md")
                other.command("stats")
            else:
                (did_save if step == "didSave" else watcher_event)(client, "a.md")
            client.command("stats")
        assert latest(client) == (EDITOR, "save a.md"), order
    runs = client.command("snapshots")["snapshots"]
    assert [run["saves"] for run in runs] == [len(orders), 1]


def test_saves_that_were_compiled_together_or_typed_over(vault, editor):
    vault.write({"a.md": "One.\n", "b.md": "Two.\n"})
    client = editor()
    for name in ("a.md", "b.md"):
        client.open(name)
    client.command("stats")
    vault.write({"a.md": "Uno.\n", "b.md": "Dos.\n"})
    assert vault.shell("compile").returncode == 0
    for name in ("a.md", "b.md"):
        client.change(name, 0, 5, vault.read(name))
        did_save(client, name)
        client.change(name, 0, 0, "More. ")
    assert {run["author"] for run in client.command("snapshots")["snapshots"]} == {EDITOR}


def test_an_outside_change_stays_so_when_it_is_reloaded_and_saved(vault, editor):
    vault.write({"a.md": "One.\n"})
    (client := editor()).open("a.md")
    client.command("stats")
    vault.write({"a.md": "Uno.\n"})
    watcher_event(client, "a.md")
    seen_at = client.command("snapshots")["snapshots"][0]["created_at"]
    client.change("a.md", 0, 5, "Uno.\n")
    until(lambda: vault.write({"a.md": "Uno.\n"}) and (vault.root / "a.md").stat().st_mtime > seen_at + 1)
    did_save(client, "a.md")
    assert latest(client) == ("outside", "change to a.md")
