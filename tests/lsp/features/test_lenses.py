"""Memory in view: lenses, inlay hints, a heading's hover and the actions on a node."""

from pathlib import Path

import pytest

from tests.support.vault import LONG_TEXT

NOTE = f"# Plan\n\n## Budget\n\nForty pounds. ^sum\n\n## Spring\n\n{LONG_TEXT}\n"


@pytest.fixture
def client(vault, editor):
    vault.write({"a.md": NOTE, "b.md": "[[a]] [[a#Budget]]\n\n![[a#^sum]]\n"})
    (client := editor()).open("a.md")
    return client


def lenses(client):
    return {
        (one["range"]["start"]["line"], one["command"]["title"]): one["command"]
        for one in client.about("codeLens", "a.md")
    }


def commands(client, part):
    found = client.code_actions("a.md", client.span("a.md", part))
    return {one["title"]: one["command"] for one in found if one["kind"] == "refactor.memory"}


def shown(client):
    return Path(
        client.name(client.wait(lambda: client.sent("window/showDocument"))[-1]["uri"]).removeprefix("file://")
    ).read_text()


def test_lenses_show_backlinks_pins_and_revisions_and_act_on_them(vault, client):
    assert list(lenses(client)) == [(0, "3 backlinks"), (2, "1 backlink"), (4, "1 backlink")]
    client.run(lenses(client)[2, "1 backlink"])
    assert client.wait(lambda: client.sent("window/showDocument"))[0]["uri"] == client.uri("b.md")

    client.run(commands(client, "# Plan")["Pin this heading"])
    client.command("stats")
    refreshes = len(client.sent("workspace/codeLens/refresh"))
    vault.shell("summarize", "a.md:7", "Trays go out.")
    client.wait(lambda: len(client.sent("workspace/codeLens/refresh")) > refreshes)
    assert {(0, "Pinned: unpin"), (6, "Summarised by command line: show"), (6, "Discard")} < lenses(client).keys()
    client.run(lenses(client)[6, "Accept"])
    assert client.text("a.md") == NOTE.replace(LONG_TEXT, "Trays go out.")
    assert (6, "Accept") not in lenses(client)


def test_a_revision_is_shown_and_discarded_from_anywhere_in_its_span(client):
    client.run(commands(client, "## Spring")["Summarize this section"])
    offered = commands(client, "Step 3")
    client.run(offered["Show the revision"])
    assert f"-{LONG_TEXT}\n+Step" in shown(client)
    client.run(offered["Discard the revision"])
    assert "Show the revision" not in commands(client, "Step 3")


def test_history_is_shown_and_an_earlier_version_restored(client):
    client.command("stats")
    client.replace("a.md", "Forty", "Fifty")
    client.replace("a.md", "## Spring", "## Summer")
    client.save("a.md")
    offered = commands(client, "Fifty")
    client.run(offered["Show the history of this block"])
    assert "test editor: save a.md\n@@ -1 +1 @@\n-Forty" in shown(client)
    (restore,) = (command for title, command in offered.items() if title.startswith("Restore an earlier version"))
    client.run(restore)
    assert client.text("a.md") == NOTE.replace("## Spring", "## Summer")

    hover = client.hover("a.md", "## Summer")
    assert client.node("a.md", "## Summer")["id"] in hover and "temperature 0.65 (hot)" in hover
    assert hover.index("mod  by test editor") < hover.index("add  by")


def test_inlay_hints_are_off_until_asked_for(client):
    def hints(name):
        return [
            (one["position"], one["label"])
            for one in client.about("inlayHint", name, range=client.span(name, client.text(name)[:33]))
        ]

    assert hints("a.md") == []
    client.notify(
        "workspace/didChangeConfiguration",
        {"settings": {"remind": {"display": {"temperature": True, "tokens": True, "embeds": True}}}},
    )
    assert hints("a.md")[1] == ({"line": 2, "character": 9}, "0.50° · 8 tokens")
    assert "Forty pounds. ^sum" in [label for _, label in hints("b.md")]
