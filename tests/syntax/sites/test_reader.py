import random

import pytest

from remind_ls.syntax.markdown.flavour import MDX, Flavour
from remind_ls.syntax.markdown.parser import parse

PAGE = Flavour(is_site=True, admonitions=True, markdown_in_html="on request", attributes=True, definition_lists=True)
FLAVOURS = [PAGE._replace(tags=tags) for tags in ("liquid", "shortcodes", "snippets", "mdbook", "vitepress")]
FLAVOURS += [PAGE._replace(myst=True), MDX]
PIECES = [
    "\n",
    "\n",
    "\n\n",
    "    ",
    "\t",
    "> ",
    "- ",
    "1. ",
    ": ",
    "# ",
    "## é😀 ",
    "---",
    "===",
    "word ",
    "|",
    "$$",
    "`",
    "!!! note",
    '=== "Tab"',
    "```",
    "```{note}",
    "```{toctree}",
    ":::",
    ":::{image} a",
    ":name: n",
    "(label)=",
    "[a](",
    ")",
    "[b]: ",
    "[b]",
    "[^c]: ",
    "[[d]]",
    "a.md#x",
    "{#id}",
    "{: #id}",
    "{doc}`a`",
    "<div markdown>",
    "<!--",
    "-->",
    "{% link a.md %}",
    "{{ site.baseurl }}",
    "{% raw %}",
    "{% endraw %}",
    '{{< ref "a" >}}',
    "{{< x >}}",
    "{{< /x >}}",
    '--8<-- "a.md"',
    "{{#include a}}",
    "{/* ",
    " */}",
    '<img src="a.png">',
    "<<< @/a.js",
    "{{",
    "}}",
]


@pytest.mark.parametrize("flavour", FLAVOURS, ids=lambda flavour: flavour.tags)
def test_any_text_keeps_its_blocks_and_each_mark_stands_where_it_says(flavour):
    chance = random.Random(15)
    for _ in range(600):
        lines = "".join(chance.choices(PIECES, k=chance.randint(1, 30))).split("\n")
        note, plain = parse(lines, flavour), parse(lines)
        assert (note.digest, note.parents) == (plain.digest, plain.parents)
        assert len(note.outline.places) == len(list(note.anchors()))
        for block in note.blocks:
            pieces = [piece for link in block.marks.links for piece in (link.target, link.label, link.fragment)]
            for piece in pieces + [anchor.written for anchor in block.marks.anchors]:
                assert block.text[piece.start : piece.end] == piece.text, lines
            assert not block.level or block.marks.anchors[0].kind == "heading"


@pytest.mark.parametrize("flavour", FLAVOURS, ids=lambda flavour: flavour.tags)
@pytest.mark.parametrize(
    "opener", ["{{", "{{< a ", "{% raw %}", "{/*", "--8<--\n", "{ a=b ", "<!--@include: ", "{doc}`"]
)
def test_what_never_closes_is_read_within_the_time_limit(flavour, opener):
    assert parse(f"[a](b.md)\n\n{opener * 10_000}".split("\n"), flavour).links[0].destination.name == "b.md"
