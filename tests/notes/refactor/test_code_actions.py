import pytest

from tests.support.cursor import act, titles

TRIP = (
    "# Trip\n\nSee [[#Food]] and [k].\n\n## Pack‸ing\n\nTake the [map](../map.md), [[#Route]] and[^1].\n\n"
    "### Food\n\nBread. ^bread\n\n[k]: ../map.md\n\n## Route\n\nNorth.\n\n[^1]: A [note](../map.md).\n"
)


def test_extracting_a_section_moves_its_nodes_and_links_follow(vault):
    files = {
        "a/trip.md": TRIP,
        "map.md": "",
        "from.md": "[[trip#Packing]] [x](a/trip.md#food) [[trip#^bread]] [[trip#Route]] [[Food]]",
    }
    files[".remindb/config.json"] = {"notes": {"folder": ""}}
    ids = vault.write(files | {"a/trip.md": TRIP.replace("‸", "")}).ids()
    assert act(vault, files, "Extract the section") == {
        "Packing.md": "# Packing\n\nTake the [map](map.md), [[trip#Route]] and[^1].\n\n## Food\n\nBread. ^bread\n\n"
        "[k]: map.md\n\n[^1]: A [note](map.md).\n",
        "a/trip.md": "# Trip\n\nSee [[Packing#Food]] and [k].\n\n[[Packing]]\n\n[k]: ../map.md\n\n"
        "## Route\n\nNorth.\n\n[^1]: A [note](../map.md).\n",
        "from.md": "[[Packing#Packing]] [x](Packing.md#food) [[Packing#^bread]] [[trip#Route]] [[Food]]",
    }
    moved = [node.id for node in vault.nodes() if node.path == "Packing.md"]
    assert moved[:4] == list(ids.values())[list(ids).index("## Packing") :][:4]
    assert {one["code"] for one in vault.memory.check()["problems"]} == {"unused-definition"}


def test_extracting_a_selection_cuts_no_link_and_takes_a_free_name(vault):
    assert act(
        vault,
        {"a.md": "Keep. ‸Idea: see [[b|th‸is]] too.", "b.md": "", "Idea see this.md": ""},
        "Extract the selection",
    ) == {
        "Idea see this 2.md": "Idea: see [[b|this]]\n",
        "a.md": "Keep. [[Idea see this 2]] too.",
    }


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "## Top\n\n![[‸b]]\n\nEnd.\n",
            "## Top\n\n### B\n\nSee [c](sub/c.md)[^1].\n\n#### Part\n\n- one\n- two\n\n[^1]: Why.\n\nEnd.\n",
        ),
        ("Read [[b#Pa‸rt|this]] now.\n", "Read this now.\n\n# Part\n\n- one\n- two\n\n[^1]: Why.\n"),
        ("It says ![[b#^‸one]].", "It says one."),
    ],
)
def test_inlining(vault, text, expected):
    note = "---\na: 1\n---\n# B\n\nSee [c](c.md)[^1].\n\n## Part\n\n- one ^one\n- two\n\n[^1]: Why.\n"
    assert act(vault, {"a.md": text, "sub/b.md": note, "sub/c.md": ""}, "Inline") == {"a.md": expected}


@pytest.mark.parametrize(
    ("text", "new", "left"),
    [
        ("- one\n‸\t- two [[b]]\n\t\t- four‸\n- five", "- two [[b]]\n\t- four\n", "- one\n\t- [[two b]]\n- five"),
        ("> zero\n> ‸one\n> two‸", "one\ntwo\n", "> zero\n> [[one]]"),
        ("use `a ‸b` and c‸ d", "`a b` and c\n", "use [[a b and c]] d"),
        (
            "‸See[^1]‸ x\n\n[^1]: [d]\n\n[d]: b.md",
            "See[^1]\n\n[^1]: [d]\n\n[d]: b.md\n",
            "[[See 1]] x\n\n[^1]: [d]\n\n[d]: b.md",
        ),
    ],
)
def test_extracted_text_means_what_it_meant(vault, text, new, left):
    result = act(vault, {"a.md": text, "b.md": ""}, "Extract the selection")
    assert (result.pop("a.md"), *result.values()) == (left, new)


@pytest.mark.parametrize(
    ("opening", "exclude", "head"),
    [("---\nprivate: yes\n---\n", "none", True), ("", "a.md", True), ("", "*.md", False), ("", "none", False)],
)
def test_what_is_extracted_from_a_private_note_stays_private(vault, opening, exclude, head):
    text = f"{opening}Intro.\n\n## Pa‸rt\n\nText.\n"
    kept = vault.configure(agents={"exclude": [exclude]}).write({"a.md": text.replace("‸", "")}).id("Part")
    made = act(vault, {"a.md": text}, "Extract the section")["Part.md"]
    assert made == "---\nprivate: true\n---\n\n" * head + "# Part\n\nText.\n"
    assert vault.id("# Part") == kept


def test_a_link_by_title_follows_an_extracted_title(vault):
    assert "c.md" not in act(
        vault, {"a.md": "# Ti‸tle\n\nText.\n\n# Two\n", "c.md": "[[Title]]"}, "Extract the section"
    )


@pytest.mark.parametrize(
    ("note", "expected"),
    [
        ("- one\n- two\n\n^x\n", "See it ok.\n\n- one\n- two\n"),
        ("- top\n  - parent ^x\n    - child\n  - other\n", "See it ok.\n\n- parent\n  - child\n"),
        ("> quoted ^x\n", "See it ok.\n\n> quoted\n"),
    ],
)
def test_a_block_is_inlined_whole(vault, note, expected):
    assert act(vault, {"a.md": "See [[b#^‸x|it]] ok.\n", "b.md": note}, "Inline") == {"a.md": expected}


def test_inlining_redirects_no_link(vault):
    files = {"a.md": "# A\n\n[[b‸]]\n\n## Notes\n", "c.md": "[[a#Notes]] [x](a.md#notes)"}
    files["b.md"] = "# B\n\n[[b#Notes]] [x](b.md#notes)\n\n## Notes\n"
    assert act(vault, files, "Inline b.md and delete") == {
        "a.md": "# A\n\n## B\n\n[[a#Notes]] [x](a.md#notes)\n\n### Notes\n\n## Notes\n",
        "b.md": None,
        "c.md": "[[a#notes-1]] [x](a.md#notes-1)",
    }


def test_inlining_keeps_footnotes_apart_and_deletes_only_a_note_that_nothing_else_needs(vault):
    files = {"a.md": "Mine[^1].\n\n[[‸b]]\n\n[^1]: A.\n", "b.md": "Theirs[^1].\n\n[^1]: B.\n"}
    assert "Inline b.md and delete it" not in titles(vault, files | {"c.md": "[[b]]"})
    assert act(vault, files | {"c.md": ""}, "Inline b.md and delete") == {
        "a.md": "Mine[^1].\n\nTheirs[^1-2].\n\n[^1-2]: B.\n\n[^1]: A.\n",
        "b.md": None,
    }


def test_a_table_of_contents_is_inserted_and_then_updated(vault):
    table = "<!--toc:start-->\n- [A \\[1\\]](#a-1)\n  - [B](#b)\n- [B](#b-1)\n<!--toc:end-->"
    text = act(vault, {"a.md": "# Ti‸tle\n\n## A [1]\n\n#### B\n\n## B\n"}, "Insert a table")["a.md"]
    assert text == f"# Title\n\n{table}\n\n## A [1]\n\n#### B\n\n## B\n"
    assert not [title for title in titles(vault, {"a.md": text + "‸"}) if "table" in title]
    assert "- [C](#c)\n<!--toc:end-->\n\n## A" in act(vault, {"a.md": text + "## C‸\n"}, "Update the table")["a.md"]
    assert "- [[#C|C]]" in act(vault, {"a.md": text + "## C‸\n", ".obsidian/app.json": ""}, "Update the table")["a.md"]


@pytest.mark.parametrize(
    ("text", "form", "expected"),
    [
        ("[[My ‸note#A part|text]]", "an inline", "[text](sub/My%20note.md#a-part)"),
        ("![[p‸ic.png]]", "an inline", "![pic.png](sub/pic.png)"),
        ("[[v‸1.2]]", "an inline", "[v1.2](v1.2.md)"),
        ('[‸a][r]\n\n[r]: x.md\n  "T"\n', "an inline", '[a](x.md "T")\n'),
        ("> [‸x\n> y](sub/My%20note.md)", "a wiki", "> [[My note|x y]]"),
        ("[[not ‸yet]]", "an inline", "[not yet](not%20yet.md)"),
        ("[te‸xt](sub/My%20note.md#a-part)", "a wiki", "[[My note#A part|text]]"),
        ("| a |\n|-|\n| [te‸xt](<sub/My note.md>) |", "a wiki", "| a |\n|-|\n| [[My note\\|text]] |"),
        ("[My ‸note](sub/My%20note.md)", "a wiki", "[[My note]]"),
        (
            '[The ‸Docs](https://x.org "T").\n',
            "a reference",
            '[The Docs][the-docs].\n\n[the-docs]: https://x.org "T"\n',
        ),
        (
            "[‸a](https://x.org) [a]\n\n[a]: https://y.org\n",
            "a reference",
            "[a][a-2] [a]\n\n[a]: https://y.org\n[a-2]: https://x.org\n",
        ),
        ("[‸b](https://y.org) [a]\n\n[a]: https://y.org\n", "a reference", "[b][a] [a]\n\n[a]: https://y.org\n"),
        ("[[My ‸note]]", "a reference", "[My note][my-note]\n\n[my-note]: sub/My%20note.md\n"),
        ("[te‸xt][r]\n\n[r]: https://x.org 'T'\n", "an inline", "[text](https://x.org 'T')\n"),
        ("[‸r] [r]\n\n[r]: sub/My%20note.md\n", "a wiki", "[[My note|r]] [r]\n\n[r]: sub/My%20note.md\n"),
    ],
)
def test_converting_links(vault, text, form, expected):
    files = {"a.md": text, "sub/My note.md": "# T\n## A part\n", "sub/pic.png": ""}
    assert act(vault, files, f"Convert to {form}") == {"a.md": expected}


@pytest.mark.parametrize("text", ["[[‸b; w=2]]", "![[‸b]]", "![[‸p.png|300]]", "`[‸a](b.md)`"])
def test_no_conversion_is_offered_that_would_lose_something(vault, text):
    assert not [title for title in titles(vault, {"a.md": text, "b.md": ""}) if "Convert" in title]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Shut the cold fr‸ame now.", "Shut the [[cold frame]] now."),
        ("The ‸Cloche.", "The [[Cold frame|Cloche]]."),
        ("我喜欢北‸京烤鸭", "我喜欢[[北京]]烤鸭"),
    ],
)
def test_linking_a_mention(vault, text, expected):
    files = {"a.md": text, "Cold frame.md": "---\naliases: [cloche]\n---\n", "frame.md": "", "北京.md": ""}
    assert act(vault, files, "Link “") == {"a.md": expected}


def test_mentions_are_listed_beside_backlinks_but_not_from_code_or_links(vault):
    vault.write(
        {
            "Frame.md": "The frame.",
            "a.md": "A frame, frames, `frame`, [[Frame]], #frame, me@frame.com, Oh!frame, https://x.org/frame\n",
        }
    )
    reply = vault.memory.backlinks("Frame.md")
    assert [[one["column"] for one in reply[key]] for key in ("links", "mentions")] == [[27], [3]]


@pytest.mark.parametrize(
    ("text", "title", "expected"),
    [
        ("- [ ] a‸\n- [ ] b", "Toggle", "- [x] a\n- [ ] b"),
        ("> 1. [X] a‸", "Toggle", "> 1. [ ] a"),
        ("‸- [x] a\n  - [ ] b\n‸- [ ] c", "Toggle", "- [x] a\n  - [x] b\n- [ ] c"),
        ("* a‸", "Make this a task", "* [ ] a"),
    ],
)
def test_tasks(vault, text, title, expected):
    assert act(vault, {"a.md": text}, title) == {"a.md": expected}
