import pytest

SIDEBAR = "export default { themeConfig: { sidebar: [{ text: 'B', link: '/b#part' }] } }\r\n"


@pytest.mark.parametrize(
    ("menu", "before", "old", "new", "after"),
    [
        ("mkdocs.yml", "nav: [B: b.md] # b", "docs/b.md", "docs/c: d.md", 'nav: [B: "c: d.md"] # b'),
        ("mkdocs.yml", "\ufeffnav:\r\n- é: 'b.md'\r\n", "docs/b.md", "docs/c.md", "\ufeffnav:\r\n- é: 'c.md'\r\n"),
        (".vitepress/config.ts", SIDEBAR, "b.md", "c/d.md", SIDEBAR.replace("/b#", "/c/d#")),
        (".vitepress/config.ts", SIDEBAR, "b.md", "'+run()+'.md", SIDEBAR.replace("'/b#part'", "\"/'+run()+'#part\"")),
        (
            "hugo.toml",
            "[[menus.main]]\npageRef = '/b'",
            "content/b.md",
            "content/c.md",
            "[[menus.main]]\npageRef = '/c'",
        ),
    ],
)
def test_a_move_mends_the_navigation_and_a_rollback_takes_that_back(vault, menu, before, old, new, after):
    vault.git("init")
    snapshot = vault.save({menu: before, old: "## Part\n"})
    assert vault.memory.mv(old, new)["unchecked"] == []
    assert vault.read(menu) == after
    vault.memory.rollback(snapshot)
    assert vault.read(menu) == before and (vault.root / old).exists()


def test_the_navigation_gets_no_nodes_and_outlasts_a_rollback_to_before_it_was_known(vault):
    snapshot = vault.save({"a.md": "One."})
    vault.save({".vitepress/config.ts": SIDEBAR, "b.md": ""})
    assert vault.memory.search("sidebar")["hits"] == []
    vault.memory.rollback(snapshot)
    assert vault.read(".vitepress/config.ts") == SIDEBAR


def test_a_headings_rename_mends_the_navigation(vault, editor):
    vault.write({".vitepress/config.ts": SIDEBAR, "b.md": "## Part\n"})
    (client := editor()).open("b.md")
    client.rename("b.md", "Part", "A & B")
    assert "'/b#a-b'" in client.text(".vitepress/config.ts")


def test_orphans_count_the_navigation(vault):
    vault.write({"mkdocs.yml": "nav: [a.md]", "docs/index.md": "", "docs/a.md": "", "docs/b.md": ""})
    assert [problem["file"] for problem in vault.memory.check(orphans=True)["problems"]] == ["docs/b.md"]
