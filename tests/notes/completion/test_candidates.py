import pytest

from remind_ls.notes.completion.candidates import complete
from tests.support.cursor import load

FILES = {
    "Garden plan.md": "---\naliases: [Plot]\ntags: [soil/clay]\n---\n# Beds 2026\n\n"
    "## Cold frame\n\nGlass lid. ^lid\n\n## Café & co\n",
    "x/twin.md": "See [[Greenhouse]]. #soil #sun #sun\n",
    "y/twin.md": "## Cold frame\n",
    "img/shed door.png": "",
}


def results(vault, text, files=FILES):
    """By label, the line as it would be."""
    at = load(vault, files | {"sub/a.md": text})
    line = at.text.lines[at.span.start.line]
    found = complete(at.view, at.path, at.span.start)
    return {one.label: line[: one.start] + one.text + line[one.end :] for one in reversed(found)}


@pytest.mark.parametrize(
    ("text", "label", "expected"),
    [
        ("[[gar‸", "Garden plan", "[[Garden plan]]"),
        ("[[grdnpl‸]] x", "Garden plan", "[[Garden plan]] x"),
        ("[[plan gard‸]", "Garden plan", "[[Garden plan]]"),
        ("[[Ga‸rage#h|text]]", "Garden plan", "[[Garden plan#h|text]]"),
        ("[[gar‸ and [[x]]", "Garden plan", "[[Garden plan]] and [[x]]"),
        ("[[plo‸]]", "Plot", "[[Garden plan|Plot]]"),
        ("| a |\n|-|\n| [[plo‸]] |", "Plot", "| [[Garden plan\\|Plot]] |"),
        ("[[beds‸]]", "Beds 2026", "[[Garden plan]]"),
        ("[[y/t‸]]", "twin", "[[y/twin]]"),
        ("[[../x/‸]]", "twin", "[[../x/twin]]"),
        ("[[green‸]]", "Greenhouse", "[[Greenhouse]]"),
        ("![[‸]]", "shed door.png", "![[shed door.png]]"),
        ("[[garden plan#cafe‸]]", "Café & co", "[[garden plan#Café & co]]"),
        ("## Own\n\n[[#‸", "Own", "[[#Own]]"),
        ("[[##caf‸]]", "Café & co", "[[Garden plan#Café & co]]"),
        ("[[Garden plan#^‸]]", "^lid", "[[Garden plan#^lid]]"),
        ("[[^^glas‸]]", "^lid", "[[Garden plan#^lid]]"),
        ("[[today‸]]", "today", "[[2023-11-14]]"),
        ("[[next fri‸", "next friday", "[[2023-11-17]]"),
        ("[[in 3 days‸]]", "in 3 days", "[[2023-11-17]]"),
        ("[a](gar‸)", "Garden plan.md", "[a](../Garden%20plan.md)"),
        ("[a](<gar‸>)", "Garden plan.md", "[a](<../Garden plan.md>)"),
        ("![a](/img/‸)", "shed door.png", "![a](/img/shed%20door.png)"),
        ("[a](../Garden%20plan.md#caf‸)", "café--co", "[a](../Garden%20plan.md#café--co)"),
        ("[a](gar‸%20(1).md) x", "Garden plan.md", "[a](../Garden%20plan.md) x"),
        ("see [‸ and a) b]\n\n[r]: x", "r", "see [r] and a) b]"),
        ("[r]: gar‸", "Garden plan.md", "[r]: ../Garden%20plan.md"),
        ("Text #cl‸", "soil/clay", "Text #soil/clay"),
        ("---\ntags: [a, su‸]\n---", "sun", "tags: [a, sun]"),
        ("---\ntags:\n  - su‸\n---", "sun", "  - sun"),
        ("Said[^‸\n\n[^why]: Because.", "why", "Said[^why]"),
        ("[text][d‸]\n\n[Docs]: https://x.org", "Docs", "[text][Docs]"),
        ("> [!warn‸", "warning", "> [!warning]"),
    ],
)
def test_completions(vault, text, label, expected):
    vault.clock.seconds -= 10 * 3600  # Noon in Greenwich, so that the day is the same in any time zone.
    assert results(vault, text)[label] == expected


@pytest.mark.parametrize(
    "text",
    [
        "`[[gar‸`",
        "```\n[[gar‸\n```",
        "<!-- [[‸ -->",
        "plain‸",
        "#‸",
        "- [‸\n\n[r]: x",
        "[a](https://‸)",
        "[[a|‸]]",
        "[‸docs](x)\n\n[r]: x",
    ],
)
def test_nothing_is_offered(vault, text):
    assert results(vault, text) == {}


@pytest.mark.parametrize(
    ("habit", "expected"),
    [
        ({"b.md": "[[x/twin.md]] [[y/twin.md]]"}, "[[docs/My Note.md]]"),
        ({"z/b.md": "[[../x/twin]]"}, "[[../docs/My Note]]"),
        ({"b.md": "[[beds-2026]]"}, "[[a-title]]"),
        ({"b.md": "[a](x/twin.md) " * 10}, "[My Note](../docs/My%20Note.md)"),
        ({".obsidian/app.json": {"newLinkFormat": "absolute"}}, "[[docs/My Note]]"),
        ({".obsidian/app.json": {"useMarkdownLinks": True, "newLinkFormat": "shortest"}}, "[My Note](My%20Note.md)"),
        ({".remindb/config.json": {"links": {"path": "rooted", "extension": "always"}}}, "[[/docs/My Note.md]]"),
        ({".remindb/config.json": {"links": {"name": "title"}}}, "[[A Title]]"),
    ],
)
def test_the_workspaces_own_style_is_written(vault, habit, expected):
    assert results(vault, "[[my no‸]]", FILES | habit | {"docs/My Note.md": "# A Title\n"})["My Note"] == expected


def test_a_date_is_written_with_the_folders_of_its_format(vault):
    vault.clock.seconds -= 10 * 3600
    files = {".obsidian/daily-notes.json": {"folder": "J", "format": "YYYY/MM/DD"}}
    assert results(vault, "[[tod‸]]", files)["today"] == "[[2023/11/14]]"


def test_warmer_notes_come_first_and_the_list_is_capped(vault):
    files = {f"plan {number}.md": f"# P\n\nText {number}.\n" for number in range(300)}
    vault.save(files | {"plan.md": "", "replan.md": "Hot."})
    vault.memory.search("hot"), vault.memory.fetch("plan 299.md:3")
    vault.memory.pin("plan 217.md:3", temperature=1)
    labels = list(results(vault, "[[plan‸]]", {}))[::-1]
    assert (labels[:3], len(labels), "replan" in labels) == (["plan", "plan 217", "plan 299"], 50, False)
    vault.memory.pin("plan 217.md:3", temperature=0.55)
    assert list(results(vault, "[[plan‸]]", {}))[::-1][:3] == ["plan", "plan 299", "plan 217"]
