"""What only the language server has. The verbs over LSP are in `test_verbs.py`."""

import sys

import pytest

from tests.releases.manual.shapes import Some, Text, check, fields
from tests.support.client import Client, ResponseError
from tests.support.vault import until

FEATURES = """
    definitionProvider documentLinkProvider hoverProvider referencesProvider callHierarchyProvider
    documentSymbolProvider workspaceSymbolProvider documentHighlightProvider foldingRangeProvider
    selectionRangeProvider semanticTokensProvider codeLensProvider inlayHintProvider completionProvider
    renameProvider codeActionProvider
"""


def test_with_no_arguments_it_is_a_language_server(garden):
    client = Client(garden.root, [sys.executable, "-m", "remind_ls"])
    try:
        check(client.initialize().offers, fields(FEATURES))
        legend = client.offers["semanticTokensProvider"]["legend"]["tokenTypes"]
        assert set(legend) >= {"class", "comment", "variable", "enumMember"}
        client.open("tomatoes.md")
        assert client.definition("tomatoes.md", "[[compost]]") == ("compost.md", 0)
        assert "Turn the heap" in client.hover("tomatoes.md", "[[compost]]")
        client.open("compost.md")
        assert [name for name, _ in client.references("compost.md", "Compost")] == ["tomatoes.md"]
        client.rename("tomatoes.md", "compost", "heap")
        assert "[[heap]]" in client.text("tomatoes.md")
    finally:
        client.stop()


def test_commands_take_uris_and_see_unsaved_text(garden, editor):
    client = editor()
    client.open("winter.md")
    client.replace("winter.md", "frost", "blizzard")
    place = {"uri": client.uri("winter.md"), "range": {"start": {"line": 2}, "end": dict}}
    check(client.node("winter.md", "blizzard"), place)
    check(client.command("search", query="blizzard"), {"hits": [place]})
    check(client.command("backlinks", file=client.uri("compost.md")), {"links": [{"file": "tomatoes.md"}]})
    check(client.command("write", payload="Rest.", anchor="winter.md:3", apply=True), {"unsaved": ["winter.md"]})


def test_workspace_chooses_among_several_roots(garden, editor, tmp_path):
    other = tmp_path / "other"
    other.mkdir()
    (other / "bait.md").write_text("Worms catch perch.\n")
    client = editor([garden.root, other])
    assert {hit["file"] for hit in client.command("search", query="worms")["hits"]} == {"compost.md", "bait.md"}
    assert client.command("stats")["root"] == str(garden.root)
    assert client.command("stats", workspace=other.as_uri())["root"] == str(other)
    with pytest.raises(ResponseError):
        client.command("rollback", snapshot_id=1)


def test_the_personal_files_are_opened(garden, editor, home):
    (home / "personal").mkdir()
    (home / "personal" / "ARCHIVE.md").write_text("- Liked tea\n")
    client = editor()
    for target, name in [("memory", "MEMORY.md"), ("user", "USER.md"), ("archive", "ARCHIVE.md")]:
        assert name in str(client.command("openPersonal", target=target, show=False))
    assert client.sent("window/showDocument") == []
    client.command("openPersonal")
    until(lambda: len(client.sent("window/showDocument")) == 2)
    for name in ("MEMORY.md", "USER.md"):
        check(client.sent("window/showDocument"), Some({"uri": Text(name)}))


def test_an_editor_gives_settings_at_the_start_and_later(garden, editor):
    client = editor(options={"diagnostics": {"unwritten_note": "error"}, "display": {"temperature": True}})
    client.open("winter.md")
    check(client.wait_for_diagnostics("winter.md", bool), [{"code": "unwritten-note", "severity": 1}])
    assert client.about("inlayHint", "winter.md", range=client.span("winter.md", client.text("winter.md")))
    settings = {"remind": {"diagnostics": {"unwritten_note": "off"}}}
    client.notify("workspace/didChangeConfiguration", {"settings": settings})
    client.wait_for_diagnostics("winter.md", lambda found: found == [])
