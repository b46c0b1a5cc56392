"""Completion, rename and code actions over the protocol, with editors that can do more and less."""

import copy

import pytest

from tests.support.client import CAPABILITIES, ResponseError

FILES = {"a.md": "# A\n\n🎉 [[old]] [up](sub/old.md)\n", "sub/old.md": "# Old\n\nPlain words here.\n\n[a](../a.md)\n"}
SECTION = "# A\n\n## Shed\n\nThe shed holds the tools.\n\n## End\n"
TEXT_ONLY = {
    "workspace": {"applyEdit": True},
    "textDocument": {"codeAction": CAPABILITIES["textDocument"]["codeAction"]},
}
LAZY = copy.deepcopy(CAPABILITIES)
LAZY["textDocument"]["codeAction"]["resolveSupport"] = {"properties": ["edit"]}


def start(vault, editor, files=FILES, **options):
    vault.write(files)
    (client := editor(**options)).open("a.md")
    return client


def choose(client, name, part, title):
    action = next(one for one in client.code_actions(name, client.span(name, part)) if one["title"].startswith(title))
    if "data" in action:
        assert "edit" not in action
        action = client.request("codeAction/resolve", action)
    if "edit" in action:
        client.apply(action["edit"])
    else:
        client.run(action if isinstance(action["command"], str) else action["command"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_completion_edits_the_right_range_and_previews_on_resolve(vault, editor, encoding):
    client = start(vault, editor, encoding=encoding)
    client.replace("a.md", "[[old]]", "[[ld]]")
    (item,) = client.complete("a.md", "[[ld")
    assert item["filterText"].startswith("ld") and "documentation" not in item
    assert "Plain words here." in client.request("completionItem/resolve", item)["documentation"]["value"]
    client.apply({"changes": {client.uri("a.md"): [item["textEdit"]]}})
    assert client.text("a.md") == FILES["a.md"]


@pytest.mark.parametrize("typed", ["[[old#^plain", "[[^^plain", "[[#^own"])
def test_choosing_a_block_gives_it_its_id(vault, editor, typed):
    client = start(vault, editor, FILES | {"a.md": "- one\n- own item\n\nSee \n"})
    client.replace("a.md", "See ", f"See {typed}]]")
    client.command("stats")
    (item,) = client.complete("a.md", typed)
    client.apply({"changes": {client.uri("a.md"): [item["textEdit"], *item.get("additionalTextEdits", [])]}})
    if "command" in item:
        client.run(item["command"])
    name, line = client.definition("a.md", "[[")
    assert client.text(name).split("\n")[line].rpartition(" ^")[0] in ("Plain words here.", "- own item")


def test_rename_is_prepared_and_refused_with_a_reason(vault, editor):
    client = start(vault, editor)
    prepared = client.request("textDocument/prepareRename", client.at("a.md", "sub/old"))
    assert (client.slice("a.md", prepared["range"]), prepared["placeholder"]) == ("old", "old")
    assert client.request("textDocument/prepareRename", client.at("a.md", "🎉")) is None
    with pytest.raises(ResponseError, match=r"a\.md already exists"):
        client.rename("a.md", "[[old]]", "../a")


@pytest.mark.parametrize("capabilities", [CAPABILITIES, TEXT_ONLY, {}])
def test_a_note_is_renamed_in_any_editor_with_unsaved_links_too(vault, editor, capabilities):
    client = start(vault, editor, capabilities=capabilities)
    client.replace("a.md", "# A", "# A\n\n[[old#Old]]")
    client.rename("a.md", "[[old]]", "/new")
    assert client.text("a.md") == "# A\n\n[[new#Old]]\n\n🎉 [[new]] [up](new.md)\n"
    assert (vault.read("new.md").endswith("[a](a.md)\n"), vault.read("a.md")) == (True, FILES["a.md"])


def test_names_that_a_large_compile_finds_are_offered_when_it_ends(vault, editor):
    notes = {f"n{number}.md": "Text.\n" for number in range(600)}
    client = start(vault, editor, notes | {"a.md": "[[zeb", "z.md": "---\naliases: [zebra]\n---\n[[zebu]]\n"})
    client.complete("a.md", "[[zeb")
    client.command("stats")
    assert [item["label"] for item in client.complete("a.md", "[[zeb")] == ["zebra", "zebu"]


def test_moving_a_folder_in_the_editor_mends_links_both_ways(vault, editor):
    client = start(vault, editor)
    assert client.offers["workspace"]["fileOperations"]["willRename"]
    move = {"files": [{"oldUri": client.uri("sub"), "newUri": client.uri("x/y")}]}
    client.apply(client.request("workspace/willRenameFiles", move))
    (vault.root / "x").mkdir()
    (vault.root / "sub").rename(vault.root / "x/y")
    client.notify("workspace/didRenameFiles", move)
    assert "[[old]] [up](x/y/old.md)" in client.text("a.md") and "(../../a.md)" in vault.read("x/y/old.md")
    assert client.command("check")["problems"] == []


def test_our_own_move_is_not_mended_twice(vault, editor):
    client = start(vault, editor, FILES | {"a.md": "[[a]] [b](b.md)", "b.md": "", "sub/sub/b.md": ""})
    *edits, move = client.request("textDocument/rename", client.at("a.md", "[[a]]") | {"newName": "sub/a"})[
        "documentChanges"
    ]
    client.apply({"documentChanges": edits})
    assert (
        client.request("workspace/willRenameFiles", {"files": [{key: move[key] for key in ("oldUri", "newUri")}]})
        is None
    )


def test_mv_moves_an_open_note_through_the_editor(vault, editor):
    client = start(vault, editor)
    client.replace("a.md", "# A", "# Unsaved")
    client.command("mv", source=client.uri("a.md"), destination="sub/b.md")
    assert client.text("sub/b.md") == "# Unsaved\n\n🎉 [[old]] [up](old.md)\n"
    assert vault.read("sub/old.md").endswith("[a](b.md)\n")


def test_problems_follow_other_files_and_their_fix_creates_the_note(vault, editor):
    client = start(vault, editor, FILES | {"a.md": "[[new]] [[old#Old]]"})

    def codes(*wanted):
        return client.wait_for_diagnostics("a.md", lambda found: tuple(one["code"] for one in found) == wanted)

    assert codes("unwritten-note")[0]["severity"] == 3
    client.open("sub/old.md")
    client.replace("sub/old.md", "# Old", "# Other")
    codes("unwritten-note", "missing-heading")
    choose(client, "a.md", "[[new]]", "Create new.md")
    client.close("sub/old.md")
    codes()
    assert vault.read("new.md") == "# new\n"


@pytest.mark.parametrize("capabilities", [CAPABILITIES, LAZY, TEXT_ONLY, {"workspace": {"applyEdit": True}}])
def test_a_section_is_extracted_in_any_editor_and_keeps_its_ids(vault, editor, capabilities):
    client = start(vault, editor, {"a.md": SECTION}, capabilities=capabilities)
    ids = [client.node("a.md", part)["id"] for part in ("## Shed", "tools")]
    choose(client, "a.md", "## Shed", "Extract the section")
    client.command("compile")
    client.save("a.md")
    assert (vault.read("a.md"), vault.read("Shed.md")) == (
        "# A\n\n[[Shed]]\n\n## End\n",
        "# Shed\n\nThe shed holds the tools.\n",
    )
    assert [client.node("Shed.md", part)["id"] for part in ("# Shed", "tools")] == ids


def test_an_action_is_refused_once_its_note_has_changed(vault, editor):
    client = start(vault, editor, {"a.md": SECTION}, capabilities=LAZY)
    params = {"range": client.span("a.md", "## Shed"), "context": {"diagnostics": [], "only": ["refactor.extract"]}}
    (action,) = client.about("codeAction", "a.md", **params)
    client.replace("a.md", "tools", "pots")
    with pytest.raises(ResponseError, match="has changed since"):
        client.request("codeAction/resolve", action)


def test_the_daily_note_is_opened(vault, editor):
    client = start(vault, editor)
    client.command("daily", date="2026-05-03")
    assert client.wait(lambda: client.sent("window/showDocument"))[0]["uri"] == client.uri("2026-05-03.md")
