import unicodedata

import pytest

from remind_ls.notes.queries.subjects import follow
from remind_ls.text.positions import Point
from remind_ls.workspace.buffers.view import View

FILES = {
    "top.md": "Top.",
    "here/top.md": "Shadowed by the root's.",
    "here/near.md": "---\na: 1\n---\nNear.\n\n## Part\n\nText. ^b1",
    "x/near.md": "",
    "far/away/Deep Note.md": "# A Title\n",
    "b/twin.md": "",
    "a/twin.md": "",
    "a/longer/twin.md": "",
    "c/longer/Twin.md": "",
    "rain-water.md": "",
    "release.2.md": "",
    "release.2.4.md": "",
    "nick.md": "---\naliases: [TCP/IP, top]\n---\n",
    "book/README.md": "",
    "img/pic.png": "",
    "100%.md": "",
    "a%2Db.md": "",
    "c#.md": "",
    "Performance.md": "",
    unicodedata.normalize("NFD", "x/Café.md"): "",
    "ops/run.md": "# Run\n\n### Deploy\n\n## Deploy\n",
    "ops/zoo.md": "# Zoo\n\n## Deploy\n",
}


@pytest.mark.parametrize(
    ("link", "expected"),
    [
        *[("[[top]]", "top.md:0"), ("[[./top]]", "here/top.md:0"), ("[[../top.md]]", "top.md:0")],
        *[("[[near]]", "here/near.md:3"), ("[[/near]]", None), ("[[./twin]]", None), ("[[X/NEAR]]", "x/near.md:0")],
        *[("[[twin]]", "a/twin.md:0"), ("[[Twin]]", "c/longer/Twin.md:0"), ("[[longer/twin]]", "a/longer/twin.md:0")],
        *[("[[water]]", None), ("[[way/Deep Note]]", None), ("[[release.2.4]]", "release.2.4.md:0")],
        *[("[[tcp/ip]]", "nick.md:0"), ("[[a title]]", "far/away/Deep Note.md:0")],
        *[("[[a-title]]", "far/away/Deep Note.md:0"), ("[[deep-note]]", "far/away/Deep Note.md:0")],
        *[("[[book]]", "book/README.md:0"), ("![[pic.png#outline]]", "img/pic.png:0"), ("[[pic]]", None)],
        *[("[[café]]", unicodedata.normalize("NFD", "x/Café.md:0")), ("[[c%23]]", "c#.md:0")],
        *[("[[near#part]]", "here/near.md:5"), ("[[near#^b1]]", "here/near.md:7"), ("[[near#no]]", "here/near.md:?")],
        *[("[[#Own]]", "here/from.md:2"), ("[[own]]", "here/from.md:2"), ("[[Deploy]]", "ops/run.md:4")],
        *[("[[Deploy; source=zoo.md]]", "ops/zoo.md:2"), ("[[Deploy; source=none.md]]", None)],
        *[("[[top; id=00000000000]]", None), ("[[Performance]]", "Performance.md:0")],
        *[("[x](top.md)", "here/top.md:0"), ("[x](/top)", "top.md:0"), ("[x](../book/)", "book/README.md:0")],
        *[("[x](near.html#part)", "here/near.md:5"), ("[x](Deep%20Note.md#A%20Title)", "far/away/Deep Note.md:0")],
        *[("[x](../100%.md)", "100%.md:0"), ("[x](../a%2Db.md)", "a%2Db.md:0"), ("[x](../c%23.md)", "c#.md:0")],
        *[
            ("[x](./twin.md)", None),
            ("[x](Deep+Note.md)", None),
            ("[x](Deploy)", None),
            ("[x](#own)", "here/from.md:2"),
        ],
    ],
)
def test_the_editor_and_the_relations_table_resolve_alike(vault, link, expected):
    vault.save(FILES | {"here/from.md": f"{link}\n\n## Own\n"})
    target = follow(View(vault.workspace), "here/from.md", Point(0, 2)).target
    assert (target and f"{target.path}:{target.place.line if target.place else '?'}") == expected

    store = vault.workspace.store
    (row,) = store.relations.everything()
    node = store.nodes.get(row.target.node_id or "")
    line = "?" if row.target.kind is None else node.line if node else 0
    assert (row.target.file_id and f"{store.files.path(row.target.file_id)}:{line}") == expected


def leads_to(vault):
    return [node["label"] for node in vault.memory.related(vault.id("See"), direction="out")["nodes"]]


def test_a_link_heals_is_redirected_and_loses_its_edge(vault):
    vault.save({"a.md": "See [[Deploy]].\n"})
    assert (leads_to(vault), vault.memory.stats()["relations"]["pending"]) == ([], 1)
    vault.save({"ops.md": "# Ops\n\n## Deploy\n"})
    assert leads_to(vault) == ["Deploy"]
    vault.save({"alias.md": "---\naliases: [deploy]\n---\nBy alias.\n"})
    assert leads_to(vault) == ["By alias."]
    vault.save({"x/deploy.md": "By name.\n"})
    assert leads_to(vault) == ["By name."]
    vault.save({"a.md": "See nothing.\n"})
    assert vault.memory.stats()["relations"] == {"total": 0, "by_origin": {}, "pending": 0}


@pytest.mark.parametrize("form", ["[[{}]]", "[[any; id={}]]"])
def test_a_link_by_id_follows_its_node(vault, form):
    vault.save({"b.md": "The target of a link by id.\n"})
    vault.save({"a.md": f"See {form.format(vault.id('target'))}.\n"})
    vault.save({"b.md": ""})
    assert leads_to(vault) == []
    vault.save({"c.md": "The target of a link by id.\n"})
    assert leads_to(vault) == ["The target of a link by id."]
