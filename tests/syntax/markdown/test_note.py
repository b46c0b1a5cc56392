import pytest

from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.syntax.markdown.parser import parse


def note(text, **options):
    return parse(text.split("\n"), **options)


def targets(text, **options):
    links = [found.destination for found in note(text, **options).links if found.destination]
    return [link.name + f"#{link.fragment}" * bool(link.fragment) for link in links]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[ Note ]] ![[pic.png|300]] [[a#b#c|text]] [[#^id]]", ["Note", "pic.png", "a#b#c", "#^id"]),
        ("| a |\n|-|\n| [[compost\\|turn it]] ` |\n| [[b]] ` |", ["compost", "b"]),
        ("[[a [b] c]] [[[d]]]", ["a [b] c", "d"]),
        ("[[a]](not a link) [[1]](b.md)", ["a", "b.md"]),
        ('[a](x.md "t") ![b](<y z.png>) [c](p(1).md#h) [d\ne](f.md?q=1)', ["x.md", "y z.png", "p(1).md#h", "f.md"]),
        ("[![alt](in.png)](out.md) [](empty.md) [`]`](code.md)", ["out.md", "in.png", "empty.md", "code.md"]),
        ("[see [1] here](a.md) [b [c](d.md)", ["a.md", "d.md"]),
        ("[a](x\\_y&amp;z.md)", ["x_y&z.md"]),
        ("> [a](\n> b.md)", ["b.md"]),
        (
            "[t][Two  Words] [one][] [one] [none]\n\n[two words]: b.md\n[ONE]: <a.md> 't'",
            ["b.md", "a.md", "a.md", "b.md", "a.md"],
        ),
        ("<a href=\"a.md#x\">é</a>\n\n<div><img src='b.png'></div>", ["a.md#x", "b.png"]),
        ('---\nup: "[[a]]"\nsee:\n  - [[b]]\n# [[comment]]\n---', ["a", "b"]),
        ('+++\nup = "[[a]]"\n[[table]]\n+++', ["a"]),
        ("- a\n    - [[nested]]", ["nested"]),
        ("\\`[[a]]`", ["a"]),
        ("$5 for [[a]] or $6, and US$7 for [[b]] or US$8", ["a", "b"]),
        ("It costs $$\n\n[[a]]\n\nand $$", ["a"]),
        ("%% [[a]] %%", ["a"]),
        ("[^1]: See\n\n    [[a]]", ["a"]),
        ("## About [[a]]", ["a"]),
    ],
)
def test_links(text, expected):
    assert targets(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "`[[a]]` ``[b](c)``",
        "```\n[[a]]\n```\n\n    [[b]]",
        "> ~~~\n> [[a]]\n> ~~~",
        "- x\n\n  ```\n  [[a]]\n  ```",
        "$[[1]]$ and $$[[2]]$$",
        "$$\n[[1,2]]\n\n- [[3]]\n$$",
        "<!-- [[a]]\n\n[b](c) -->\n\ntext <!-- [[d]] <a href='e'> -->",
        "<pre>\n[[a]]\n</pre>",
        "\\[[a]] \\[b](c)",
        "[[a\nb]] [[]] [[ |x]]",
        "- [x] done\n\n> [!note]\n\n[@key] [text] [^1]",
        "[a](https://x.org/a.md) [b](//x.org) [c](mailto:a@b.c) <https://x.org> [d]()",
    ],
)
def test_not_links(text):
    assert targets(text) == []


def test_parameters():
    found = note("[[Deploy; w=2.5; source=ops/run.md; x=1]] [[a; b]] [[c; w=nan; id=6VzAGT5VddH|shown]]").links
    assert [link.destination for link in found] == [
        Destination(True, "Deploy", weight=2.5, source="ops/run.md"),
        Destination(True, "a; b"),
        Destination(True, "c", node_id="6VzAGT5VddH"),
    ]


def test_dendron_puts_the_text_first():
    assert targets("[[text|a.b]] ![[c#one:#two]]", flavour=Flavour(label_first=True)) == ["a.b", "c#one"]


def test_tags():
    parsed = note("---\ntags: [one, two/2]\n---\n# Title #three\n\n#four a#no #123 `#no` [x](#no) [[a #no]] #五，")
    assert [tag.text for _, tag in parsed.tags()] == ["one", "two/2", "three", "four", "五"]


@pytest.mark.parametrize(
    ("source", "title", "aliases"),
    [
        ("---\ntitle: 2024\naliases: [no, 'b, c']\n---", "2024", ("no", "b, c")),
        ("---\nalias: a, b\n---\n# *One*\n# Two", "One", ("a", "b")),
        ("---\naliases:\n- a\n-\n- null\n---", "", ("a",)),
        ("---\nbroken: [\ntitle: Plan: part two\naliases:\n\t- a\n---", "Plan: part two", ("a",)),
        ("---\nx: &a [1]\naliases: *a\n...", "", ()),
        ('+++\ntitle = "T"\naliases = [\n"a",\n]\n[extra]\ntitle = "no"\n+++', "T", ("a",)),
        ("---\ntitle: never closed\n\n# Heading", "Heading", ()),
    ],
)
def test_front_matter(source, title, aliases):
    assert (note(source).title, note(source).front_matter.aliases) == (title, aliases)


@pytest.mark.parametrize(
    ("fragment", "line"),
    [
        *[("Soup", 1), ("soup", 1), ("Method", 2), ("method-1", 4), ("Bread#Method", 4), ("Soup#Bread", None)],
        *[("a--b", 5), ("A%20&%20B", 5), ("a b", 5), ("custom", 6), ("Raising pool_size", 6), ("raising-pool_size", 6)],
        *[("^ID-1", 9), ("^list", 8), ("^none", None), ("html", 13), ("quoted", 15), ("C# tips", 16)],
        *[("", 0), ("top", 0), ("L10-L20", 9), ("absent", None)],
    ],
)
def test_fragments(fragment, line):
    text = (
        "# Meals\n## Soup\n### Method\n## Bread\n### Method\n## A & B\n## Raising `pool_size` {#custom}\n\n"
        '- a\n- b ^id-1\n\n^list\n\n<a id="html"></a>\n\n> ## Quoted\n## C# tips'
    )
    place = note(text).outline.find(fragment)
    assert (place and place.line) == line
