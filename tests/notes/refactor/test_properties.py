import pytest

from remind_ls import RemindError
from remind_ls.notes.refactor.rename import renaming_at
from tests.support.cursor import changed, load

NOTES = {
    "a.md": "\ufeff---\r\n{name}  :   7  # rating\r\nnested:\r\n  rating: 1\n---\r\nrating: in the text",
    "b.md": "---\n'{name}': [1,  2]\nnote: |\n  rating: x\n---\n",
    "c.md": "+++\n{toml} = 3\n[table]\nrating = 4\n+++\n",
    "d.md": '---\n{{"x": {{"rating": 1}}, "{name}": "rating"}}\n---\n',
    "e.md": "---\nratings: 1\n---\n```base\nfilters: rating > 6\n```\n",
}


def written(name, toml):
    return {path: text.format(name=name, toml=toml).encode() for path, text in NOTES.items()}


def test_only_the_name_changes_and_that_can_be_undone(vault):
    vault.save(written("rating", "Rating") | {"films.base": "views:\n  - order: [note.rating]\n"})
    result = vault.memory.rename_property("rating", "my score")
    assert vault.files() == written("my score", '"my score"')
    assert (result["files"], result["unchecked"]) == (["a.md", "b.md", "c.md", "d.md"], ["e.md", "films.base"])
    assert len(vault.memory.notes("[my score]")["notes"]) == 4
    vault.memory.revert(result["snapshot_id"])
    assert vault.files() == written("rating", "Rating")


def test_an_editor_renames_it_from_its_name_and_links_by_an_alias_are_mended(vault):
    at = load(vault, {"a.md": "---\nali‸ases: [Plot]\n---\n", "b.md": "[[Plot]]\n"})
    renaming = renaming_at(at.view, at.path, at.span.start)
    assert renaming.name == "aliases"
    assert changed(vault, at, renaming.plan("was: once")) == {
        "a.md": '---\n"was: once": [Plot]\n---\n',
        "b.md": "[[a|Plot]]\n",
    }


def test_a_rename_that_would_lose_or_show_something_changes_nothing(vault):
    vault.save({"a.md": "---\nx: 1\n---\n", "b.md": "---\nx: 1\nY: 2\nprivate: true\n---\n"})
    before = vault.files()
    for old, new, reason in [
        ("x", "y", "both x and y are in b.md"),
        ("private", "secret", "hides b.md from agents"),
        ("z", "w", "no note has the property z"),
        ("x", "two\nlines", "one line"),
    ]:
        with pytest.raises(RemindError, match=reason):
            vault.memory.rename_property(old, new)
    assert vault.files() == before


def test_indented_front_matter_is_renamed_and_what_cannot_be_is_listed(vault):
    vault.save({"a.md": "---\n  x: 1\n  y:\n    x: 2\n---\n", "b.md": "---\n{x: 1}\n---\n"})
    assert [note["properties"] for note in vault.memory.notes("[x:1]")["notes"]] == [{"x": 1, "y": {"x": 2}}, {"x": 1}]
    assert vault.memory.rename_property("x", "z")["unchecked"] == ["b.md"]
    assert vault.read("a.md") == "---\n  z: 1\n  y:\n    x: 2\n---\n"
