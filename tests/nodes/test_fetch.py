import json

import pytest
import toon_format

from remind_ls import NotFoundError, UsageError
from remind_ls.nodes import fetch
from remind_ls.notebook.check import check
from remind_ls.verbs.session import Session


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
        "format": "plain",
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


def first_labels(vault, count, **options):
    """What a budget buys when each node costs one token."""
    ones = lambda nodes: "".join(" a" + ones(node["children"]) for node in nodes)  # noqa: E731
    vault.memory.compile()
    reply = fetch.tree(Session(vault.workspace, wording=lambda reply: ones(reply["roots"]), **options), budget=count)
    return shape(reply["roots"]), reply["omitted"]


def test_a_small_tree_introduces_the_best_linked_notes_unless_something_is_warmer(vault):
    vault.write({f"a{n}.md": f"# A{n}\n\n[[hub]]" + " [[side]]" * (n < 2) for n in range(4)})
    vault.write(
        {"hub.md": "---\nx: 1\n---\n%% note %%\n\n# Hub\n\nBody.\n\n## Part\n", "side.md": "![](a.png)\n\nSide.\n"}
    )
    assert first_labels(vault, 2) == (["Hub", "Side."], 13)
    assert first_labels(vault, 7)[0] == ["A0", "A1", "A2", "A3", ("Hub", ["Part"]), "Side."]
    vault.memory.pin("a3.md:3", temperature=0.9)
    assert first_labels(vault, 3)[0] == [("A3", ["hub"]), "Hub"]
    vault.memory.forget("a3.md:1", mode="cascade")
    assert first_labels(vault, 1) == (["Hub"], 12)


TABLE = """\
| Day     | Job              |
|:--------|-----------------:|
| Monday  | Sow, then water  |
| Tuesday | 1.50             |"""
TOON = '[2]{Day,Job}:\n  Monday,"Sow, then water"\n  Tuesday,1.50\n# align: left,right'


def test_a_table_is_read_as_toon_and_may_be_written_back_so(vault):
    ragged = TABLE + "\n| Friday  |"
    memory = vault.write({"a.md": f"{TABLE}\n\n{ragged}\n"}).memory
    nodes = memory.fetch_batch(["a.md:1", "a.md:6"])["nodes"]
    assert [(node["format"], node["content"]) for node in nodes] == [("toon", TOON), ("plain", ragged)]
    assert nodes[0]["token_count"] == vault.workspace.tokens.count(TOON)
    memory.write(TOON, anchor="a.md:1", apply=True)
    assert vault.read("a.md").startswith(TABLE)
    with pytest.raises(UsageError, match="row count"):
        memory.write(TOON.replace("[2]", "[3]"), anchor="a.md:1", apply=True)
    memory.write(TOON.replace("1.50", "a|b"), anchor="a.md:1", apply=True)
    assert vault.read("a.md").startswith(
        "| Day | Job |\n| :--- | ---: |\n| Monday | Sow, then water |\n| Tuesday | a\\|b |\n"
    )


def test_every_part_of_a_long_table_is_read_with_its_header(vault):
    records = [{"n": f"n{n}", "word": "seed"} if n % 20 else {"n": "--", "word": "-"} for n in range(140)]
    rows = "".join(f"| {one['n']:16} | {one['word']:40} |\n" for one in records)
    parts = vault.write({"a.md": f"# T\n| n | word |\n|---|---|\n{rows}"}).memory.fetch("a.md:1")["nodes"][1:]
    assert len(parts) > 2
    compacted = [part for part in parts[1:] if part["format"] == "toon"]  # A part of a few rows would not gain.
    assert len(compacted) > 2
    for part in compacted:
        read = toon_format.loads(part["content"])
        assert len(read) > 3 and read == records[part["line"] - 4 :][: len(read)]


@pytest.fixture
def agent(vault):
    vault.configure(agents={"exclude": ["*.yaml"]}, redaction={"custom": [{"kind": "pin", "pattern": r"pin: \d+"}]})
    vault.save({"diary.md": "---\nprivate: true\n---\n# Diary\n\n[[z]]\n", "keys.yaml": "a: b: c", "z.md": "# Z\n"})
    vault.save({"a.md": "# A\n\n[[diary#Nope]] [[Diary]] [d](diary.md)\n"})
    return Session(vault.workspace, for_agent=True)


def test_for_an_agent_private_notes_do_not_exist(vault, agent):
    def answers():
        return first_labels(vault, 1, for_agent=True), fetch.tree(agent), check(agent, orphans=True)

    diary = vault.id("# Diary")
    assert fetch.fetch_batch(agent, [diary, "diary.md:4"])["not_found"] == [diary, "diary.md:4"]
    for call in (
        lambda: fetch.fetch(agent, diary),
        lambda: fetch.node_at(agent, "diary.md", 4),
        lambda: fetch.tree(agent, file="diary.md"),
        lambda: fetch.tree(agent, root=diary),
        lambda: check(agent, "diary.md"),
    ):
        with pytest.raises(NotFoundError):
            call()
    with_private = answers()
    (vault.root / "diary.md").unlink()
    (vault.root / "keys.yaml").unlink()
    assert answers() == with_private


def test_for_an_agent_text_is_redacted_before_it_is_compacted_or_counted(vault, agent):
    secret = "ghp_" + "a1B2" * 9
    cards = json.dumps([{"owner": f"o{n}", "pin": 7310 + n} for n in range(5)])
    vault.save({"t.md": TABLE.replace("1.50", secret), "cards.json": cards, "l.md": f"[[{secret}]]"})
    table, data = fetch.fetch_batch(agent, ["t.md:1", "cards.json:1"])["nodes"]
    assert toon_format.loads(table["content"])[1]["Job"] == "«redacted:github_pat»"
    assert (data["format"], data["content"].count("«redacted:pin»"), "731" in data["content"]) == ("plain", 5, False)
    assert fetch.node_at(agent, "cards.json", 1)["token_count"] == vault.workspace.tokens.count(data["content"])
    assert "a1B2" not in json.dumps([fetch.tree(agent), check(agent)])


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda memory: memory.fetch("nope"), NotFoundError, "item not found: nope"),
        (lambda memory: memory.fetch("a.md:2"), NotFoundError, "no block at a.md:2"),
        (lambda memory: memory.tree(file="b.md"), NotFoundError, "b.md is not in the workspace"),
        (lambda memory: memory.node_at("../a.md", 1), UsageError, "outside the workspace"),
        (lambda memory: memory.fetch(""), UsageError, "an id, a place"),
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


def test_what_is_fetched_has_the_kind_and_scope_of_its_search_hit(vault):
    memory = vault.write({"a.md": "Redis is a cache.\n"}).memory
    for fact in ("Redis keeps the sessions.", "Redis runs on port 6380.", "Redis is backed up nightly."):
        memory.remember(fact, episode_type="fact", entities=["tool:redis"])
    memory.consolidate()
    hits = memory.search("redis")["hits"]
    assert {hit["kind"] for hit in hits} == {"note", "episode", "concept"}
    for hit in hits:
        for node in (memory.fetch(hit["id"])["nodes"][0], *memory.fetch_batch([hit["id"]])["nodes"]):
            assert (node["kind"], node["scope"]) == (hit["kind"], "workspace")
