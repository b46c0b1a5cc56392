"""The lists and tables of the editors' pickers. tests/editors/plugin/vault.lua has their everyday use."""


def test_a_tag_counts_notes_in_any_spelling_and_lists_each_line_once(vault, editor):
    vault.write({"a.md": "#Tea and #tea\n\n#tea/green\n", "b.md": "---\ntags: [tea]\n---\nB\n"})
    client = editor()
    names = client.command("editor.tags")["names"]
    assert [(one["name"], one["notes"]) for one in names] == [("tea", 2), ("tea/green", 1)]
    uses = client.command("editor.tagged", tag="#TEA")["uses"]
    assert [(one["file"], one["line"]) for one in uses] == [("a.md", 1), ("a.md", 3), ("b.md", 2)]


def test_a_property_of_any_name_lists_numbers_then_text_then_nothing(vault, editor):
    values = {"a": "[]", "b": "[x, y]", "c": "10", "d": "9"}
    vault.write({f"{name}.md": f'---\n"-Size, [cm]": {value}\n---\n' for name, value in values.items()})
    client = editor()
    (name,) = client.command("editor.properties")["names"]
    rows = client.command("editor.propertyValues", name=name["name"])["rows"]
    assert [row["cells"] for row in rows] == [["9", "d.md"], ["10", "c.md"], ["x, y", "b.md"], ["", "a.md"]]


def test_a_notes_own_bases_come_first_and_know_that_note(vault, editor):
    block = "```base\nfilters: file.hasLink(this.file)\n```\n"
    vault.write({"a.md": f"# A\n\n{block}", "b.md": "[[a]]\n", "All.base": "views: []\n", "Gone.base": "views: []\n"})
    vault.memory.compile()
    (vault.root / "Gone.base").unlink()
    client = editor()
    bases = client.command("editor.bases", file=client.uri("a.md"))["bases"]
    assert bases == ["a.md:3", "All.base"]
    table = client.command("editor.baseTable", base=bases[0], file=client.uri("a.md"))
    assert [row["uri"] for row in table["rows"]] == [client.uri("b.md")]
