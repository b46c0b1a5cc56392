import pytest

FILES = {
    "day.md": "# Day\n\n🎉 今天 [[plan#Budget]], [[plan]] and [the list](Seed%20list.md).\n\n"
    "[[later]] [ref][r] note[^1]\n\n[r]: plan.md#budget\n[^1]: A footnote.\n",
    "plan.md": "---\na: 1\n---\n# Plan\n\n## Budget\n\nForty ``` pounds.\n\n- one\n- two ^two\n\n## Other\n",
    "Seed list.md": "🎉 [[plan#^two]] ![[pic.png]] [[Later]]\n",
    "pic.png": "",
}


@pytest.fixture
def client(vault, editor):
    vault.write(FILES)
    (client := editor()).open("day.md")
    client.command("stats")
    return client


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
def test_positions_in_each_encoding(vault, editor, encoding):
    vault.write(FILES)
    client = editor(encoding=encoding)
    assert client.encoding == encoding
    client.open("day.md")
    client.replace("day.md", "今天", "𝒳\u2028京")
    client.replace("day.md", "京 ", "京京")
    assert client.definition("day.md", "[[plan#Budget]]") == ("plan.md", 5)
    assert client.definition("day.md", "𝒳") is None
    hover = client.request("textDocument/hover", client.at("day.md", "the list"))
    assert client.slice("day.md", hover["range"]) == "[the list](Seed%20list.md)"
    assert client.references("day.md", "[[plan]]") == [
        ("Seed list.md", "[[plan#^two]]"),
        ("day.md", "[[plan#Budget]]"),
        ("day.md", "[[plan]]"),
        ("day.md", "[ref][r]"),
    ]
    node = client.node("day.md", "the list")
    assert client.slice("day.md", node["range"]) == client.text("day.md").split("\n")[2]


def test_definitions(client):
    assert client.definition("day.md", "[[plan]]") == ("plan.md", 3)
    assert client.definition("day.md", "the list") == ("Seed list.md", 0)
    assert client.definition("day.md", "[ref][r]") == ("plan.md", 5)
    assert client.definition("day.md", "[^1]") == ("day.md", 7)
    assert client.definition("day.md", "[[later]]") is None
    assert client.definition("Seed list.md", "^two") == ("plan.md", 10)
    assert client.definition("Seed list.md", "pic.png") == ("pic.png", 0)


def test_hover(client):
    assert client.hover("day.md", "#Budget") == (
        "````markdown\n## Budget\n\nForty ``` pounds.\n\n- one\n- two ^two\n````\n\n"
        "`plan.md:6` · temperature 0.50 (hot) · 14 tokens · 2 backlinks"
    )
    assert client.hover("day.md", "[[plan]]").endswith("4 backlinks")
    assert client.hover("day.md", "[[later]]") == "`later` · not written yet · 2 backlinks"
    assert "A footnote." in client.hover("day.md", "[^1]")
    assert client.hover("Seed list.md", "pic.png") == f"![]({client.uri('pic.png')})\n\n`pic.png` · 0 KB · 1 backlink"


def test_references(client):
    assert client.references("plan.md", "## Budget") == [("day.md", "[[plan#Budget]]"), ("day.md", "[ref][r]")]
    assert client.references("plan.md", "^two") == [("Seed list.md", "[[plan#^two]]")]
    assert client.references("plan.md", "## Other", declaration=True) == [("plan.md", "")]
    assert len(client.references("plan.md", "# Plan")) == len(client.references("plan.md", "Forty")) == 4
    assert client.references("day.md", "[[later]]") == [("Seed list.md", "[[Later]]"), ("day.md", "[[later]]")]


def test_unsaved_text_redirects_links_until_it_is_closed(client):
    client.open("plan.md")
    client.replace("plan.md", "## Budget", "New.\n\n## Later\n\n## Budget")
    client.replace("day.md", "[[plan]]", "plan")
    assert client.definition("day.md", "[[later]]") == ("plan.md", 7)
    assert client.definition("day.md", "#Budget") == ("plan.md", 9)
    assert client.references("plan.md", "## Later") == [("Seed list.md", "[[Later]]"), ("day.md", "[[later]]")]
    assert ("day.md", "[[plan]]") not in client.references("plan.md", "# Plan")
    assert client.hover("day.md", "#Budget").endswith("2 backlinks")
    client.close("plan.md")
    assert client.definition("day.md", "[[later]]") is None


def test_an_explicit_path_to_an_ignored_file_is_followed(vault, editor):
    vault.write({".gitignore": "out/\n", "out/a.md": "A.\n\n## B\n", "day.md": "[x](out/a.md#b) [[a]]"})
    client = editor()
    assert (client.definition("day.md", "out/a.md"), client.definition("day.md", "[[a]]")) == (("out/a.md", 2), None)


def test_following_and_hovering_warm_once_in_a_tick_and_opening_does_not(client):
    client.open("plan.md")
    client.references("plan.md", "## Budget")
    assert client.node("plan.md", "## Budget")["temperature"] == 0.5
    client.hover("day.md", "#Budget"), client.definition("day.md", "#Budget"), client.definition("day.md", "[[plan]]")
    assert [client.node("plan.md", part)["temperature"] for part in ("## Budget", "# Plan", "Forty")] == [
        0.65,
        0.65,
        0.5,
    ]
