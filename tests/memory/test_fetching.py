import pytest

from remind_ls import NotFoundError, UsageError


@pytest.fixture
def memory(vault):
    return vault.write({"a.md": "# A\n\n## B\n\nOne.\n\n### C\n\nTwo.\n\n## D\n", "z.md": "Last.\n"}).memory


def shape(nodes):
    return [(node["label"], shape(node["children"])) if node["children"] else node["label"] for node in nodes]


def test_a_node(vault, memory):
    assert memory.node_at("a.md", 5) == {
        "id": vault.id("One."),
        "parent_id": vault.id("## B"),
        "type": "text",
        "label": "One.",
        "file": "a.md",
        "line": 5,
        "token_count": 2,
        "temperature": 0.5,
        "pinned": False,
    }
    assert memory.node_at(vault.root / "a.md", 6) is None


def test_fetch_gives_the_anchor_then_its_ancestors_and_descendants(memory):
    contents = lambda **options: [node["content"] for node in memory.fetch("a.md:3", **options)["nodes"]]  # noqa: E731
    assert contents() == ["## B", "# A", "One.", "### C", "Two."]
    assert contents(depth=1) == ["## B", "# A", "One.", "### C"]
    assert contents(budget=1) == ["## B"]


def test_fetch_batch_keeps_the_order_and_lists_what_is_unknown(vault, memory):
    reply = memory.fetch_batch([vault.id("Last"), "nope", vault.id("One"), vault.id("Last")])
    assert ([node["content"] for node in reply["nodes"]], reply["not_found"]) == (["Last.", "One."], ["nope"])


def test_tree(vault, memory):
    assert shape(memory.tree()["roots"]) == [("A", [("B", ["One.", ("C", ["Two."])]), "D"]), "Last."]
    assert shape(memory.tree(root=vault.id("## B"), depth=1)["roots"]) == [("B", ["One.", "C"])]
    assert shape(memory.tree(file="z.md")["roots"]) == ["Last."]
    memory.pin("a.md:9", temperature=1)
    assert shape(memory.tree(budget=360)["roots"]) == [("A", [("B", [("C", ["Two."])])])]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda memory: memory.fetch("nope"), NotFoundError, "node not found: nope"),
        (lambda memory: memory.fetch("a.md:2"), NotFoundError, "no node at a.md:2"),
        (lambda memory: memory.tree(file="b.md"), NotFoundError, "b.md is not in the workspace"),
        (lambda memory: memory.node_at("../a.md", 1), UsageError, "outside the workspace"),
        (lambda memory: memory.fetch(""), UsageError, "a node id"),
        (lambda memory: memory.fetch(), UsageError, "anchor is missing"),
        (lambda memory: memory.fetch("a", size=1), UsageError, "unknown argument 'size'"),
        (lambda memory: memory.fetch("a", budget="9"), UsageError, "budget must be a whole number, not '9'"),
        (lambda memory: memory.fetch("a", budget=True), UsageError, "budget must be"),
        (lambda memory: memory.delta(10**30), UsageError, "since_snapshot must be"),
        (lambda memory: memory.fetch_batch([]), UsageError, "1 to 256"),
        (lambda memory: memory.fetch_batch([1]), UsageError, "each of node_ids must be a string"),
        (lambda memory: memory.related("a.md:1", direction="up"), UsageError, "one of out, in, both"),
        (lambda memory: memory.pin("a.md:1", temperature=2), UsageError, "temperature must be from 0 to 1"),
        (lambda memory: memory.pin("a.md:1", temperature=float("nan")), UsageError, "temperature must be"),
    ],
)
def test_a_wrong_argument_is_named(memory, call, error, message):
    with pytest.raises(error, match=message):
        call(memory)
