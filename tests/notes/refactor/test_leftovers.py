def test_a_move_names_the_tracked_files_that_still_hold_the_old_path(vault):
    holding = {
        ".github/workflows/ci.yml": "run: lint docs/guide/b.md",
        "_redirects": "/old /guide/b/ 301",
        "README.md": "Edit `docs/guide/b.md`.",
    }
    others = {
        "a.md": "[x](docs/guide/b.md)",
        "run.sh": "docs/guide/b.md5 /guide/bb/ myguide/b.md",
        "docs/guide/b.md": "",
    }
    vault.write(holding | others | {"mkdocs.yml": "nav: [guide/b.md]"})
    vault.git("init")
    vault.git("add", ".")
    vault.write({"untracked.txt": "docs/guide/b.md"})
    assert sorted(vault.memory.mv("docs/guide/b.md", "docs/c.md")["unchecked"]) == sorted(holding)


def test_moving_the_folder_of_pages_names_the_settings_that_point_at_it(vault):
    vault.write({"mkdocs.yml": "", "docs/a.md": "[x](/b/)", "docs/b.md": ""})
    assert vault.memory.mv("docs", "book")["unchecked"] == ["mkdocs.yml"]
    assert vault.read("book/a.md") == "[x](/b/)"
