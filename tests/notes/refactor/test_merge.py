import json

import pytest

from remind_ls import RemindError
from remind_ls.syntax.properties.merging import join_front_matter
from tests.support.cursor import act

FILES = {
    "Plan.md": "---\r\ntags: [a] # mine\r\nstatus: draft\r\n---\r\n# Plan\r\n\r\n## Budget\r\n\r\nTen.[^1] ^sum\r\n\r\n"
    "See [[Old idea#Budget]].\r\n\r\n[^1]: Euros.\r\n",
    "ideas/Old idea.md": '---\ntags:\n  - b\n  - a\naliases: [Spark]\nstatus: done\nby: "[[Ann]]"\n---\n\n# An idea\n\n'
    "## Budget\n\nFive.[^1] ^sum\n\n![map](map.png) and [[#^sum]]\n\n[^1]: Pounds.\n",
    "ideas/map.png": "",
    "Ann.md": "[[Old idea]] [[Old idea|it]] [[Spark]] ![[Old idea#^sum]] "
    "[b](ideas/Old%20idea.md#budget) [[Plan#Budget]]\n",
    "board.canvas": '{"nodes": [{"file": "ideas/Old idea.md"}]}',
}


def test_a_merge_keeps_all_text_and_every_link_and_can_be_undone(vault):
    vault.save(FILES)
    before = vault.files()
    pinned = vault.memory.pin(vault.id("![map]"))["id"]
    assert vault.memory.mv("Old idea", "Plan", merge=True, dry_run=True)["links"] == {"Ann.md": 6}
    assert vault.files() == before
    result = json.loads(vault.shell("mv", "ideas/Old idea.md", "Plan", "--merge", "--json").stdout)
    assert (result["destination"], result["unchecked"]) == ("Plan.md", ["board.canvas"])
    assert vault.read("Plan.md") == (
        '---\ntags: [a, b] # mine\nstatus: draft\naliases: [Spark]\nby: "[[Ann]]"\n---\n# Plan\n\n## Budget\n\n'
        "Ten.[^1] ^sum\n\nSee [[Plan#An idea#Budget]].\n\n[^1]: Euros.\n\n"
        "# An idea\n\n## Budget\n\nFive.[^1-2] ^sum-2\n\n"
        "![map](ideas/map.png) and [[#^sum-2]]\n\n[^1-2]: Pounds.\n\n```yaml\nstatus: done\n```\n"
    ).replace("\n", "\r\n")
    links = "[[Plan]] [[Plan|it]] [[Spark]] ![[Plan#^sum-2]] [b](Plan.md#budget-1) [[Plan#Budget]]\n"
    assert vault.read("Ann.md") == links
    assert "ideas/Old idea.md" not in vault.files() and vault.memory.check()["problems"] == []
    assert vault.memory.fetch(pinned)["nodes"][0]["pinned"]
    vault.memory.revert(result["snapshot_id"])
    assert vault.files() == before


def test_an_editor_merges_from_a_link_and_bare_text_gets_a_heading(vault):
    files = {"a.md": "# A\n\n## End\n\n[[‸b]]", "b.md": "---\nrank: 1\n---\nBare.\n", "c.md": "[[b]]\n"}
    merged = "---\nrank: 1\n---\n# A\n\n## End\n\n[[a]]\n\n## b\n\nBare.\n"
    assert act(vault, files, "Merge b.md") == {"a.md": merged, "b.md": None, "c.md": "[[a]]\n"}


def test_a_merge_that_would_lose_or_show_something_is_refused(vault):
    vault.save({"a.md": "A\n", "hush.md": "---\nprivate: true\n---\nH\n", "open.md": "```\nx\n", "old.md": b"\xe9\n"})
    vault.save({"aside.md": "A\n\n%% x\n", "html.md": "<!-- x\n", "list.md": "- x\n", "code.md": "    x\n"})
    before = vault.files()
    for source, destination, reason in [
        ("hush", "a", "is private"),
        ("a", "open", "left open at open.md:1"),
        ("a", "aside", "left open at aside.md:3"),
        ("a", "html", "left open"),
        ("code", "list", "would not read the same"),
        ("a", "a.md", "itself"),
        ("a", "none.md", "none.md is not in the workspace"),
        ("old", "a", "UTF-8"),
    ]:
        with pytest.raises(RemindError, match=reason):
            vault.memory.mv(source, destination, merge=True)
    assert vault.files() == before


@pytest.mark.parametrize(
    ("kept", "other", "joined", "left_over"),
    [
        ("tags:\n- a\nx: 1", "tags: b, a\nx: 1", "tags:\n- a\n- b\nx: 1", ""),
        ("by: Ann\ndue:", 'by: ["[[Bo]]", 7]\ndue: 2026-01-02', 'by: [Ann, "[[Bo]]", 7]\ndue: 2026-01-02', ""),
        ("done: 1", "# why\ntitle: T\ndone: true", "done: 1", "# why\ntitle: T\ndone: true"),
        ("a: [1]", "a:\n  - b: 2", "a: [1]", "a:\n  - b: 2"),
        ("a: [x]\nb: # ask", "a: [y, 'n #1'] # new\n# why\nb: 2", 'a: [x, y, "n #1"]\nb: 2', "# new\n# why\n# ask"),
        ("k: &x 1\nm: *x", "k: &x 2\nj: *x\nm: 3\nn: a *b* c", "k: &x 1\nm: *x\nn: a *b* c", "k: &x 2\nj: *x\nm: 3"),
        ("  a: 1", "b: 2", "  a: 1", "b: 2"),
        ("  a: 1", "  b:\n    - 2", "  a: 1\n  b:\n    - 2", ""),
    ],
)
def test_front_matter_is_joined(kept, other, joined, left_over):
    assert join_front_matter(f"---\n{kept}\n---", f"---\n{other}\n---") == (f"---\n{joined}\n---", left_over)


def test_toml_gains_a_property_above_its_tables():
    joined = join_front_matter('+++\ntags = ["a"]\n[extra]\nx = 1\n+++', '+++\ntags = ["b"]\ny = 2\n[more]\nz = 3\n+++')
    assert joined == ('+++\ntags = ["a", "b"]\ny = 2\n[extra]\nx = 1\n+++', "[more]\nz = 3")
