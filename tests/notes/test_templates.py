"""A cloned repository's settings cannot have a hidden file copied into a new note."""

import json

import pytest

from remind_ls.notes.templates import new_note
from remind_ls.syntax.markdown.destinations import wiki_destination

HIDDEN = [".env", "keys.txt", "ignored.md", ".claude/notes.md", "diary/a.md"]


@pytest.fixture
def clone(vault):
    return vault.write(dict.fromkeys(HIDDEN, "Hush\n") | {".gitignore": "ignored.md\n", "t.md": "Plan for {{title}}\n"})


def today(vault):
    return vault.read(vault.memory.daily()["file"])


@pytest.mark.parametrize("name", HIDDEN)
def test_a_hidden_file_is_no_template(clone, name):
    clone.configure(agents={"exclude": ["diary/"]}, daily={"template": name}, notes={"template": name})
    assert today(clone).startswith("# 20")
    assert new_note(clone.workspace, wiki_destination("New"), "t.md") == ("New.md", "# New\n")


@pytest.mark.parametrize("link", [".remindb/templates/daily-note.md", "linked.md"])
def test_nor_is_it_through_a_symlink_even_one_that_the_user_names(clone, home, link):
    (clone.root / link).parent.mkdir(parents=True, exist_ok=True)
    (clone.root / link).symlink_to(clone.root / ".env")
    if link == "linked.md":
        (home / "config.json").write_text(json.dumps({"daily": {"template": link}}))
    assert today(clone).startswith("# 20")


def test_nor_through_obsidians_setting_and_the_person_hears_why(clone):
    clone.write({".obsidian/daily-notes.json": {"template": "ignored"}})
    assert "the template ignored.md was not used: it is ignored" in clone.shell("daily").stderr
    assert [name for name, data in clone.files().items() if b"Hush" in data and name[0] == "2"] == []


def test_the_user_may_choose_any_file(clone, home):
    (home / "config.json").write_text(json.dumps({"daily": {"template": "ignored.md"}}))
    assert today(clone) == "Hush\n"


def test_a_private_template_serves_for_a_note_that_is_private_too(clone):
    clone.configure(agents={"exclude": ["diary/"]}, daily={"template": "diary/a", "folder": "diary"})
    assert today(clone) == "Hush\n"
    clone.write({"t.md": "---\nprivate: true\n---\nMood:\n"}).configure(daily={"template": "t"})
    assert today(clone) == "---\nprivate: true\n---\nMood:\n"
