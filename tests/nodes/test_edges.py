import pytest

from remind_ls import NotFoundError, UsageError


@pytest.fixture
def memory(vault):
    files = {"a.md": "A [[b; w=2]] [[c; w=0.5]]\n", "b.md": "B [[c; w=3]] [[a]]\n", "c.md": "C\n", "d.md": "D [[a]]\n"}
    return vault.write(files).memory


def reached(memory, anchor, **options):
    return [(node["file"][0], node["hop"], node["weight"]) for node in memory.related(anchor, **options)["nodes"]]


def test_related_gives_the_shortest_distance_and_the_heaviest_path(memory):
    assert reached(memory, "a.md:1") == [("b", 1, 2), ("d", 1, 1), ("c", 1, 0.5)]
    assert reached(memory, "a.md:1", direction="out", depth=5) == [("c", 1, 5), ("b", 1, 2)]
    assert reached(memory, "a.md:1", direction="out", depth=2, weight_min=1) == [("c", 2, 5), ("b", 1, 2)]
    assert reached(memory, "c.md:1", direction="in", depth=2)[:2] == [("a", 1, 5), ("b", 1, 3)]


def test_a_manual_edge_is_replaced_when_repeated_and_makes_no_snapshot(vault, memory):
    memory.relate("c.md:1", target_id="d.md:1")
    assert memory.relate("c.md:1", target_label="d", weight=4)["target_id"] == vault.id("D ")
    assert reached(memory, "c.md:1", direction="out") == [("d", 1, 4)]
    stats = memory.stats()
    assert (stats["relations"]["by_origin"]["manual"], stats["snapshots"]["count"]) == (1, 1)


def test_a_manual_edge_waits_for_its_heading_and_then_follows_it(vault, memory):
    assert not memory.relate("c.md:1", target_label="Deploy", target_source="ops.md")["resolved"]
    vault.save({"ops.md": "Intro.\n\n## Deploy\n"})
    vault.save({"ops.md": "Intro.\n\n## Release\n", "c.md": "C, edited\n"})
    assert [node["label"] for node in memory.related("c.md:1", direction="out")["nodes"]] == ["Release"]
    vault.save({"ops.md": "Intro.\n"})
    assert memory.stats()["relations"]["pending"] == 1


def test_relate_needs_both_ends(memory):
    with pytest.raises(UsageError, match="target_id or target_label"):
        memory.relate("a.md:1")
    with pytest.raises(NotFoundError, match="nope"):
        memory.relate("a.md:1", target_id="nope")
