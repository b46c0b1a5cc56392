import re
import shutil

import pytest

from remind_ls.workspace.compile import batches
from tests.support.vault import Vault

SOUP = "Simmer the lentils with cumin for forty minutes."
BREAD = "Knead the dough and leave it overnight in the cold."
PLAN = f"# Meals\n\n## Soup\n\n{SOUP}\n\n## Bread\n\n{BREAD}\n"


@pytest.fixture
def before(vault):
    vault.save({"plan.md": PLAN, "other.md": "# Other\n"})
    return vault.ids()


def changes(vault, since):
    return [(change["op"], change["label"]) for change in vault.memory.delta(since)["changes"]]


def test_the_same_files_give_the_same_ids(vault, before, tmp_path):
    shutil.copytree(vault.root, tmp_path / "copy")
    copy = Vault(tmp_path / "copy")
    assert copy.ids() == before
    assert all(re.fullmatch("[0-9A-Za-z]{11}", node_id) for node_id in before.values())
    copy.close()


def test_a_node_that_only_shifted_is_no_change(vault, before):
    vault.save({"plan.md": PLAN.replace("## Soup", "New on top.\n\n\n## Soup")})
    assert vault.ids().items() > before.items()
    assert changes(vault, 1) == [("add", "New on top.")]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (SOUP, SOUP.replace("forty", "fifty")),
        (SOUP, "Nothing in common."),
        (SOUP, f"- {SOUP}"),
        (SOUP, f"{SOUP} Then add lemon, salt, chopped parsley and a good spoon of oil before you serve it hot."),
        ("## Soup", "## Starter"),
        ("## Soup", "### Soup"),
    ],
)
def test_an_edited_node_keeps_its_id(vault, before, old, new):
    vault.save({"plan.md": PLAN.replace(old, new)})
    assert vault.ids() == {new if text == old else text: node_id for text, node_id in before.items()}


def test_an_edit_beside_an_insert_goes_to_the_similar_block(vault, before):
    edited = SOUP.replace("cumin", "thyme")
    vault.save({"plan.md": PLAN.replace(SOUP, f"A new thought.\n\n{edited}").replace("## Bread", "## X\n\n## Loaf")})
    assert (vault.id(edited), vault.id("## Loaf")) == (before[SOUP], before["## Bread"])


def test_repeated_headings_stay_with_their_sections(vault):
    sections = [f"## {name}\n\n### Method\n\n{text}\n" for name, text in (("Soup", SOUP), ("Bread", BREAD))]
    parents = lambda: {node.content: node.parent_id for node in vault.nodes() if node.type == "text"}  # noqa: E731
    vault.save({"a.md": "\n".join(sections)})
    first = parents()
    vault.save({"a.md": "\n".join(["## Tea\n\n### Method\n", *sections[::-1]])})
    assert parents() == first


@pytest.mark.parametrize("order", ["together", "cut first", "paste first"])
def test_a_section_moved_to_another_note_keeps_its_ids_and_pin(vault, before, order):
    vault.memory.pin(before[BREAD])
    cut, paste = {"plan.md": PLAN[: PLAN.index("## Bread")]}, {"other.md": f"# Other\n\n## Bread\n\n{BREAD}\n"}
    for files in {"together": [cut | paste], "cut first": [cut, paste], "paste first": [paste, cut]}[order]:
        vault.save(files)
    assert vault.ids() == before
    assert vault.memory.node_at("other.md", 5)["pinned"]


def test_a_block_moved_and_edited_keeps_its_id(vault, before):
    edited = BREAD.replace("cold", "pantry")
    vault.save({"plan.md": PLAN.replace(BREAD, ""), "other.md": f"# Other\n\n{edited}\n"})
    assert vault.id(edited) == before[BREAD]


def test_a_copy_is_a_new_node(vault, before):
    vault.save({"copy.md": PLAN})
    assert {node.content: node.id for node in vault.nodes() if node.path == "plan.md"}.items() < before.items()
    assert len({node.id for node in vault.nodes()}) == 11


@pytest.mark.parametrize("noticed_apart", [False, True])
@pytest.mark.parametrize("text", [PLAN, PLAN.replace("forty", "fifty").replace("# Meals", "# Food")])
def test_a_note_renamed_while_nothing_ran_keeps_everything(vault, before, text, noticed_apart):
    vault.memory.pin(before[SOUP], temperature=0.9)
    vault.close()
    (vault.root / "plan.md").unlink()
    if noticed_apart:
        vault.save({})
    vault.save({"food/menu.md": text})
    assert set(vault.ids().values()) == set(before.values())
    node = vault.memory.node_at("food/menu.md", 5)
    assert (node["id"], node["pinned"], node["temperature"]) == (before[SOUP], True, 0.9)
    assert vault.memory.history(node["id"])["changes"][0]["file"] == "plan.md"


def test_a_folder_renamed_is_one_move_for_each_node_even_over_several_batches(vault, monkeypatch):
    monkeypatch.setattr(batches, "_BATCH", 3)
    vault.save({f"a/{number}.md": "# Same\n\nSame text in all.\n" for number in range(8)})
    first = [node.id for node in vault.nodes()]
    (vault.root / "a").rename(vault.root / "b")
    assert [node.id for node in vault.nodes()] == first
    assert [op for op, _ in changes(vault, 1)] == ["mod"] * 16


def test_a_folder_renamed_and_edited_keeps_its_ids_over_several_batches(vault, monkeypatch):
    monkeypatch.setattr(batches, "_BATCH", 2)
    vault.save({f"a/{number}.md": f"Note {number} says {SOUP}\n" for number in range(6)})
    first = [node.id for node in vault.nodes()]
    shutil.rmtree(vault.root / "a")
    vault.save({f"b/{number}.md": f"Note {number} now says {SOUP}\n" for number in range(6)})
    assert [node.id for node in vault.nodes()] == first


def test_swapped_notes_swap_their_nodes(vault, before):
    vault.save({"plan.md": "# Other\n", "other.md": PLAN})
    assert vault.ids() == before


def test_switching_a_branch_away_and_back_restores_everything(vault, before):
    vault.save({"plan.md": "# Meals\n\nToast.\n\nJam.\n"})
    vault.save({"plan.md": "- all\n- different\n"})
    (vault.root / "plan.md").unlink()
    vault.save({})
    vault.clock.seconds += 86400
    vault.save({"plan.md": PLAN})
    assert vault.ids() == before


def test_an_id_is_never_given_to_other_text(vault, before):
    vault.save({"plan.md": PLAN.replace(SOUP, SOUP + " Stir.")})
    vault.save({"plan.md": PLAN.replace(SOUP, f"{SOUP}\n\n{SOUP} Stir.")})
    assert vault.id("Stir.") == before[SOUP] != vault.ids()[SOUP]


def test_a_new_note_under_an_old_name_inherits_nothing(vault, before):
    (vault.root / "plan.md").unlink()
    vault.save({})
    vault.save({"plan.md": "# Taxes\n\n## Due\n\nApril.\n"})
    assert set(vault.ids().values()) & set(before.values()) == {before["# Other"]}
