import pytest


def canvas(**card):
    return {"nodes": [{"id": "1", "x": 0, "y": 0, "width": 9, "height": 9} | card], "edges": []}


OUTSIDERS = {
    "drafts/wiki.md": "See [[Old plan]].\n",
    "drafts/path.md": "See [it](../work/Old%20plan.md).\n",
    "drafts/prose.md": "The old plan, `[[Old plan]]`, and [[Other]].\n",
    "page.html": '<p>The <a href="work/Old%20plan.md">plan</a></p>',
    "other.html": '<p>The old plan, and <a href="Other.md">another</a></p>',
    "file.canvas": canvas(type="file", file="work/Old plan.md"),
    "damaged.canvas": '{"nodes": [{"file": "work/Old plan.md"},]}',
    "text.canvas": canvas(type="text", text="See [[Old plan]]."),
    "other.canvas": canvas(type="file", file="Other.md"),
    "link.base": 'filters:\n  and:\n    - project == link("Old plan")\n',
    "folder.base": 'filters:\n  and:\n    - file.inFolder("work")\n    - status == "Old plan"\n',
}


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        (
            "work/Old plan.md",
            "work/New.md",
            {
                "drafts/wiki.md",
                "drafts/path.md",
                "damaged.canvas",
                "file.canvas",
                "text.canvas",
                "link.base",
                "page.html",
            },
        ),
        (
            "work",
            "play",
            {"drafts/path.md", "damaged.canvas", "file.canvas", "folder.base", "page.html", "play/local.md"},
        ),
        ("Unlinked.md", "Still.md", set()),
    ],
)
def test_a_move_names_each_file_whose_links_it_breaks_and_cannot_mend(vault, old, new, named):
    notes = dict.fromkeys(["work/Old plan.md", "work/More.md", "Other.md", "Unlinked.md"], "Text.\n")
    vault.write(notes | OUTSIDERS | {".gitignore": "drafts/\nlocal.md\n", "work/local.md": "[[work/More]]\n"})
    before = {path: vault.read(path) for path in OUTSIDERS}
    printed = vault.shell("mv", old, new, "--dry-run").stdout
    assert set(vault.memory.mv(old, new)["unchecked"]) == named
    assert all(path in printed for path in named)
    assert {path: vault.read(path) for path in OUTSIDERS} == before


def test_links_in_a_vaults_vendor_folder_are_mended(vault):
    vault.write({".obsidian/app.json": {}, "old.md": "", "vendor/Acme.md": "[[old]]\n"})
    assert vault.memory.mv("old.md", "new.md")["links"] == {"vendor/Acme.md": 1}
    assert vault.read("vendor/Acme.md") == "[[new]]\n"


def test_a_move_mends_a_contributors_guide_and_names_a_symlink_that_it_breaks(vault):
    vault.write({"a.md": "Text.\n", ".github/CONTRIBUTING.md": "[A](../a.md)\n", ".trash/gone.md": "[[a]]\n"})
    (vault.root / "link.md").symlink_to("a.md")
    assert vault.memory.mv("a.md", "z.md")["unchecked"] == ["link.md"]
    assert vault.read(".github/CONTRIBUTING.md") == "[A](../z.md)\n"
