"""What our own clients ask for: lists, pictures, links and notifications."""

import pytest

from tests.support.client import CAPABILITIES, ResponseError
from tests.support.vault import LONG_TEXT

PLAN = "# Plan\n\n## Budget\n\nForty pounds. ^sum\n\nAnd pence.\n"


def asking_for(*extensions):
    return CAPABILITIES | {"experimental": {"remind": dict.fromkeys(extensions, True)}}


def test_heat_steps_follow_the_thresholds_and_unsaved_text(vault, editor):
    vault.write({"a.md": "One.\n\nTwo\nlines.\n\nThree.\n\nFour.\n"})
    vault.configure(temperature={"cold_threshold": 0.3, "hot_threshold": 0.6})
    (client := editor()).open("a.md")
    for line, temperature in ((1, 0.29), (6, 0.6), (8, 0.8)):
        client.command("pin", node_id=f"a.md:{line}", temperature=temperature)
    client.replace("a.md", "One", "\nOne")
    blocks = client.command("editor.heat", file=client.uri("a.md"))["blocks"]
    assert [(one["first"], one["last"], one["step"], one["pinned"]) for one in blocks] == [
        (1, 1, 0, True),
        (3, 4, 1, False),
        (6, 6, 2, True),
        (8, 8, 3, True),
    ]


def test_a_folder_is_as_warm_as_its_warmest_block(vault, editor):
    vault.write({"b.md": "B\n", "A.md": "A\n", "x/c.md": "C\n", "x/y/d.md": "D\n", "xy/p.png": b"\x89"})
    (client := editor()).command("pin", node_id="x/y/d.md:1", temperature=0.9)
    top = client.command("editor.folder")
    assert top["folders"] == [{"name": "x", "prefix": "x/", "notes": 2, "temperature": 0.9}]
    assert [one["uri"] for one in top["notes"]] == [client.uri("A.md"), client.uri("b.md")]
    assert [one["file"] for one in client.command("editor.folder", prefix="x/")["notes"]] == ["x/c.md"]


def test_the_cold_list_has_the_largest_first_even_with_hints_off(vault, editor):
    # The note with the most cold text holds no large piece of it.
    many = "".join(f"# {n}\n\n{LONG_TEXT} {n}\n\n" for n in range(5))
    vault.write({"many.md": many, "big.md": f"{LONG_TEXT} {LONG_TEXT}\n", "small.md": "Cold.\n", "warm.md": LONG_TEXT})
    vault.write({".remindb/temperatures.json": {"*": 0.01, "warm.md": 0.4}}).configure(diagnostics={"cold_node": "off"})
    client = editor()
    found = client.command("editor.cold", limit=1)
    assert ([one["file"] for one in found["nodes"]], found["has_more"]) == (["big.md"], True)
    client.command("pin", node_id="many.md:1")
    assert [one["file"] for one in client.command("editor.cold")["nodes"]] == ["big.md", *["many.md"] * 4]
    client.open("big.md")
    assert [one["file"] for one in client.command("editor.cold", scope="open")["nodes"]] == ["big.md"]


def test_a_note_that_is_pinned_throughout_is_listed_once(vault, editor):
    vault.write({"a.md": PLAN, "b.md": PLAN, ".remindb/pinned": "b.md\n"})
    (client := editor()).command("pin", node_id="a.md:5")
    found = client.command("editor.pinned")["nodes"]
    assert [(one["file"], one["line"], one["whole_note"]) for one in found] == [("a.md", 5, False), ("b.md", 1, True)]


def test_the_graph_has_each_link_once_with_unsaved_and_manual_ones(vault, editor):
    vault.write({"a.md": "[[b]] [[b]] [[a]] [[gone]] ![[p.png]]\n", "b.md": "[c](c.md)\n", "p.png": b"\x89"})
    vault.write({"c.md": "C\n", "d.md": "# Dee\n", "e.md": "E\n"})
    (client := editor()).open("c.md")
    client.replace("c.md", "C", "[[d]]")
    client.command("relate", source_id="e.md:1", target_id="d.md:1")

    def graph(**arguments):
        found = client.command("editor.graph", **arguments)
        names = [one["name"] for one in found["notes"]]
        centre = None if found["centre"] is None else names[found["centre"]]
        return "".join(names), sorted(names[a] + names[b] for a, b in found["links"]), centre

    assert graph() == ("abcde", ["ab", "bc", "cd", "ed"], None)
    assert graph(file="b.md") == ("abc", ["ab", "bc"], "b")
    assert graph(file="b.md", depth=2) == ("abcd", ["ab", "bc", "cd"], "b")


@pytest.mark.parametrize(
    ("style", "line", "label", "expected"),
    [
        ("wiki", 1, "", "[[my plan]]"),
        ("wiki", 5, "", "[[my plan#^sum]]"),
        ("wiki", 7, "the money", "[[my plan#Budget|the money]]"),
        ("markdown", 7, "", "[Budget](x/my%20plan.md#budget)"),
    ],
)
def test_a_link_to_a_hit_is_in_the_workspaces_style(vault, editor, style, line, label, expected):
    vault.write({"x/my plan.md": PLAN, "a.md": "Here.\n"}).configure(links={"style": style})
    client = editor()
    target = {"target": client.uri("x/my plan.md"), "target_line": line, "label": label}
    assert client.command("editor.linkTo", uri=client.uri("a.md"), line=1, **target) == expected


def test_only_a_client_that_asks_hears_of_indexing_and_changes(vault, editor):
    vault.write({"a.md": PLAN})
    ours = editor(capabilities=asking_for("changed", "indexing", "ownOutline"))
    ours.command("stats")
    assert ours.sent("remind/indexing")[-1] == {"name": "notes", "done": 1, "total": 1}
    assert "documentSymbolProvider" not in ours.offers
    plain = editor()
    assert plain.offers["documentSymbolProvider"]
    plain.command("stats")
    heard = len(ours.wait(lambda: ours.sent("remind/changed")))
    vault.memory.pin("a.md:1")
    ours.wait(lambda: len(ours.sent("remind/changed")) > heard)
    assert not [one for one in plain.received if one["method"].startswith("remind/")]


def test_the_status_names_a_bad_setting(vault, editor):
    vault.write({"a.md": PLAN}).configure(temperature={"hot_threshold": "very"})
    (client := editor()).command("stats")
    (status,) = client.command("editor.status")["workspaces"]
    assert (status["uri"], status["ready"], status["is_own"]) == (vault.root.as_uri(), True, True)
    assert "temperature.hot_threshold must be" in status["problems"][0]


def test_views_check_their_arguments_as_verbs_do(vault, editor):
    with pytest.raises(ResponseError, match="scope must be one of open, workspace"):
        editor().command("editor.cold", scope="everywhere")


def test_the_personal_memory_is_never_the_editors_own_workspace(editor, home):
    client = editor(folders=[])
    client.command("openPersonal", show=False)
    client.open(home / "personal" / "MEMORY.md")
    (status,) = client.command("editor.status")["workspaces"]
    assert (status["name"], status["is_own"], status["is_personal"]) == ("personal", False, True)


def test_a_backlink_far_into_its_line_comes_with_a_few_whole_words(vault, editor):
    vault.write({"plan.md": PLAN, "a.md": "Before anything else is planted, consult [[plan]].\n\nSee [[plan]].\n"})
    links = editor().command("editor.backlinks", file="plan.md")["links"]
    assert [one["text"] for one in links] == ["…is planted, consult [[plan]].", "See [[plan]]."]


def test_a_snapshot_gives_both_sides_of_each_note_that_it_changed(vault, editor):
    vault.save({"a.md": "One.\n", "b.md": "Same.\n"})
    second = vault.save({"a.md": "Two.\n", "c.md": "New.\n"})
    sides = (client := editor()).command("editor.snapshot", snapshot_id=second)["sides"]
    assert sorted((one["file"], one["old"], one["new"]) for one in sides) == [
        ("a.md", "One.\n", "Two.\n"),
        ("c.md", None, "New.\n"),
    ]
    with pytest.raises(ResponseError, match="no longer in history"):
        client.command("editor.snapshot", snapshot_id=99)
