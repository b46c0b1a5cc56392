"""The writer's flow over the protocol: after a completion, on an unwritten link, and in a note that is new."""

import pytest

from tests.support.client import CAPABILITIES, RELOADING


def opened(client, count):
    """The file and position of the document that was shown as the `count`th."""
    shown = client.wait(lambda: client.sent("window/showDocument")[count - 1 :])[0]
    start = shown["selection"]["start"]
    return client.name(shown["uri"]), start["line"], start["character"]


def typed_on(client, line, before):
    """The line after the first completion is taken, and `!` is typed where that leaves the cursor."""
    client.open("typing.md", line)
    edit = client.complete("typing.md", before)[0]["textEdit"]
    start, end = (client.offset(line, edit["range"][side]) for side in ("start", "end"))
    client.close("typing.md")
    return f"{line[:start]}{edit['newText']}!{line[end:]}"


def test_completion_ends_after_the_brackets(vault, editor):
    vault.write({"Canvas.md": "# Canvas\n\n## Cards\n"})
    client = editor()
    client.command("compile")
    for line in ("🎉 [[Can", "🎉 [[Can]", "🎉 [[Can]]", "🎉 [[Canv]]"):
        assert typed_on(client, f"{line} x", "[[Can") == "🎉 [[Canvas]]! x"
    assert typed_on(client, "[[Canvas#Car]]", "#Car") == "[[Canvas#Cards]]!"
    assert typed_on(client, "[[Can|shown]]", "[[Can") == "[[Canvas!|shown]]"
    assert typed_on(editor(name="Neovim"), "[[Can]]", "[[Can") == "[[Canvas!]]"


def test_following_an_unwritten_link_asks_and_then_creates(vault, editor):
    vault.write({"a.md": "[[Quince#Jam]] [[Medlar]] ![[gone.png]] [[a]] [up](../out.md)\n"})
    client = editor()
    client.open("a.md")
    for part in ("gone.png", "[[a]]", "../out.md", "Medlar"):
        client.definition("a.md", part)
    (asked,) = client.wait(lambda: client.sent("window/showMessageRequest"))
    assert asked["message"] == "Medlar.md is not written yet. Create it?"
    client.choice = "Create"
    assert client.definition("a.md", "Quince") is None
    assert opened(client, 1) == ("Quince.md", 1, 0)
    assert vault.read("Quince.md") == "# Quince\n\n## Jam\n" and sorted(vault.files()) == ["Quince.md", "a.md"]


@pytest.mark.parametrize("capabilities", [CAPABILITIES, RELOADING])
def test_a_new_note_opens_below_its_title(vault, editor, capabilities):
    vault.write(
        {"a.md": "# A\n\n## Shed\n\nTools.\n", ".remindb/templates/Bed.md": "---\na: 1\n---\n\n{{title}}\n===\n"}
    )
    client = editor(capabilities=capabilities)
    client.open("a.md")
    (action,) = (one for one in client.code_actions("a.md", client.span("a.md", "Shed")) if "Extract" in one["title"])
    client.apply(action.get("edit", {}))
    client.run(action["command"])
    assert opened(client, 1) == ("Shed.md", 1, 0)
    client.command("daily", date="2026-05-03", add="Stays closed")
    client.command("new", name="Leeks", template="Bed")
    assert opened(client, 2) == ("Leeks.md", 6, 0)
    client.command("daily", date="2026-05-03")
    assert opened(client, 3) == ("2026-05-03.md", 1, 0)


def test_a_capture_and_a_tick_go_into_unsaved_text(vault, editor):
    vault.write({"2026-05-03.md": "- [ ] Sow\n"})
    client = editor()
    client.open("2026-05-03.md")
    (box,) = client.command("listTasks")["checkboxes"]
    client.replace("2026-05-03.md", "- ", "- Typed\n- ")
    assert client.command("daily", date="2026-05-03", add="Frost")["unsaved"] == ["2026-05-03.md"]
    client.command("tick", items=[box["id"]])
    assert (client.text("2026-05-03.md"), vault.read("2026-05-03.md")) == (
        "- Typed\n- [x] Sow\n- Frost\n",
        "- [ ] Sow\n",
    )
