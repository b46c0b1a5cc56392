"""Obsidian's "Excluded files": out of search, mentions and the graph, last in suggestions, and still notes."""

from remind_ls.nodes.listings import graph
from remind_ls.notes.queries.name_index import find_files
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View

FILES = {
    "Quince.md": "Fruit, see [[Archive/Jam]].\n",
    "Archive/Jam.md": "Boil a quince, see [[Quince]].\n\n- [ ] Old chore\n",
    "beds/Draft 1.md": "A quince tree.\n",
    "beds/Archive/Jam jars.md": "For quince jam.\n",
}


def exclude(vault, *filters):
    return vault.write(FILES | {".obsidian/app.json": {"userIgnoreFilters": filters}}).memory


def test_they_are_hidden_where_obsidian_hides_them(vault):
    memory = exclude(vault, "archive/", r"/draft \d/", "")
    shown = ["Quince.md", "beds/Archive/Jam jars.md"]
    assert sorted({hit["file"] for hit in memory.search("quince")["hits"]}) == shown
    assert "Excluded files were not searched" in memory.search("boil")["note"]
    assert sorted(note["file"] for note in memory.notes()["notes"]) == shown
    assert [note["file"] for note in graph(Session(vault.workspace))["notes"]] == shown
    vault.write({"all.base": "filters: file.ext == 'md'\nviews:\n  - {type: table, name: All}\n"})
    assert sorted(row["file"] for row in memory.base("all.base")["rows"]) == shown
    found = memory.backlinks("Quince.md")
    assert [[one["file"] for one in found[kind]] for kind in ("links", "mentions")] == [["Archive/Jam.md"], shown[1:]]
    assert [entry.name for _, entry in find_files(View(vault.workspace), "jam", 9)] == ["Jam jars", "Jam"]
    assert memory.list_tasks(notes=True)["checkboxes"] == [] and memory.check()["problems"] == []
    assert exclude(vault).search("boil")["hits"]


def test_what_was_remembered_stays_in_reach(vault):
    memory = exclude(vault, "memory/")
    memory.remember("Medlars must blet")
    assert memory.search("medlars")["hits"]


def test_a_bad_filter_is_named_and_the_others_count(vault):
    vault.write({"a" * 60 + "!.md": "Slow.\n"})
    exclude(vault, "/(/", 7, "/^(a|aa)+$/", "Archive/")
    done = vault.shell("search", "quince")
    assert all(f"{name} in userIgnoreFilters" in done.stderr for name in ("'/(/'", "7", "'/^(a|aa)+$/'"))
    assert "Boil" not in done.stdout and "tree" in done.stdout
