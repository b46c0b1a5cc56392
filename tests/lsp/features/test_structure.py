import pytest

NOTE = (
    "---\ntags: [soil]\n---\n# Day\n\n🎉 [[plan#Budget]] [[none]] #soil/clay [a\nb](plan.md) [r]\n\n"
    "## Jobs\n\n- one\n  - two\n    more\n- [[plan#budget|again]]\n\n[r]: plan.md\n"
)


@pytest.fixture
def client(vault, editor):
    vault.write({"day.md": NOTE, "plan.md": "---\naliases: [Scheme]\n---\n# Plan\n\n## Budget\n\n[[day#Jobs]] #Soil\n"})
    (client := editor()).open("day.md")
    return client


def test_symbols(client, editor):
    (day,) = client.about("documentSymbol", "day.md")
    assert (day["name"], day["range"]["end"]["line"], [one["name"] for one in day["children"]]) == ("Day", 15, ["Jobs"])
    flat = editor(capabilities={}).about("documentSymbol", "day.md")
    assert [(one["name"], one.get("containerName")) for one in flat] == [("Day", None), ("Jobs", "Day")]

    def search(query):
        found = client.request("workspace/symbol", {"query": query})
        return [
            (one["name"], client.name(one["location"]["uri"]), one["location"]["range"]["start"]["line"])
            for one in found
        ]

    client.replace("day.md", "## Jobs", "## Budget talk")
    assert search("budg") == [("Budget", "plan.md", 5), ("Budget talk", "day.md", 8)]
    assert (search("schme"), search("#clay")) == ([("Scheme", "plan.md", 0)], [("#soil/clay", "day.md", 5)])


def test_folding_and_selection(client):
    folds = [(one["startLine"], one["endLine"]) for one in client.about("foldingRange", "day.md")]
    assert folds == [(0, 2), (3, 15), (5, 6), (8, 15), (10, 12), (11, 12)]
    (found,) = client.about("selectionRange", "day.md", positions=[client.at("day.md", "again")["position"]])
    chain = []
    while found:
        chain.append(client.slice("day.md", found["range"]))
        found = found.get("parent")
    assert chain[:4] == ["again", "plan#budget|again", "[[plan#budget|again]]", "- [[plan#budget|again]]"]
    assert [text[:6] for text in chain[4:]] == ["- one\n", "## Job", "# Day\n", "---\nta"]


def test_document_links_and_highlights(client):
    links = {client.slice("day.md", one["range"]): one["target"] for one in client.about("documentLink", "day.md")}
    assert (links["[[plan#Budget]]"], links["[r]"]) == (client.uri("plan.md") + "#L6", client.uri("plan.md"))
    assert "[[none]]" not in links

    def highlighted(part):
        return [
            client.slice("day.md", one["range"])
            for one in client.request("textDocument/documentHighlight", client.at("day.md", part))
        ]

    assert highlighted("#Budget") == ["[[plan#Budget]]", "[[plan#budget|again]]"]
    assert (highlighted("[soil]"), highlighted("more")) == (["soil", "soil/clay"], [])


def test_semantic_tokens(client):
    kinds = client.offers["semanticTokensProvider"]["legend"]["tokenTypes"]
    data = client.about("semanticTokens/range", "day.md", range=client.span("day.md", "🎉"))["data"]
    tokens, line, column = [], 0, 0
    for down, right, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, right + column * (not down)
        span = {"start": {"line": line, "character": column}, "end": {"line": line, "character": column + length}}
        tokens.append((client.slice("day.md", span), kinds[kind]))
    assert tokens == [
        ("[[plan#Budget]]", "class"),
        ("[[none]]", "comment"),
        ("#soil/clay", "enumMember"),
        ("[a", "class"),
        ("b](plan.md)", "class"),
    ]
    assert len(client.about("semanticTokens/full", "day.md")["data"]) == 9 * 5


def test_tags(client):
    assert client.references("day.md", "[soil]") == [("day.md", "soil"), ("day.md", "soil/clay"), ("plan.md", "Soil")]
    assert client.hover("day.md", "#soil/clay") == "`#soil/clay` · 1 use · 1 note"


def test_the_call_hierarchy_is_the_link_graph(client):
    def calls(item, direction, side):
        found = client.request(f"callHierarchy/{direction}Calls", {"item": item})
        return {one[side]["name"]: len(one["fromRanges"]) for one in found}

    (budget,) = client.request("textDocument/prepareCallHierarchy", client.at("day.md", "#Budget"))
    assert (calls(budget, "incoming", "from"), calls(budget, "outgoing", "to")) == ({"day": 2}, {"Jobs": 1})
    (day,) = client.request("textDocument/prepareCallHierarchy", client.at("day.md", "more"))
    assert (calls(day, "incoming", "from"), calls(day, "outgoing", "to")) == ({"plan": 1}, {"Budget": 2, "plan": 2})
