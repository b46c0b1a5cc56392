import random

import pytest

from remind_ls.syntax.markdown import block_groups
from remind_ls.syntax.markdown.flavour import MDX, Flavour
from remind_ls.syntax.markdown.parser import NoteParser, parse
from remind_ls.syntax.sites import sections
from tests.support.data import LONG_RUN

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


@pytest.mark.parametrize("flavour", FLAVOURS, ids=lambda flavour: flavour.tags)
def test_after_any_edits_a_page_read_in_sections_equals_one_read_whole(flavour, monkeypatch):
    monkeypatch.setattr(sections, "_BLOCKS_IN_A_SECTION", 1)
    monkeypatch.setattr(block_groups, "BLOCK_BYTES", 10)
    generator = random.Random(flavour.tags)
    pieces = PIECES + ["\n\nword ", "\n\n# [a](b)", "\n- [a](b)", "\n\n|a|\n|-|\n|[a](b)|\n|b|\n", "\n\n    "] * 4
    for _ in range(100 if LONG_RUN else 6):
        text, parser = "".join(generator.choices(pieces, k=80)), NoteParser()
        for _ in range(10):
            start = generator.randrange(len(text) + 1)
            text = text[:start] + generator.choice(pieces) + text[start + generator.choice([0, 0, 1, 20]) :]
            lines = text.split("\n")
            note, whole = parser.read(lines, flavour), parse(lines, flavour)
            assert (note, note.links) == (whole, whole.links), text


def test_an_edit_leaves_the_distant_blocks_of_a_page_as_they_are():
    lines = [line for number in range(200) for line in (f"Part {number}", "", "!!! note", "", "    [a](b.md)", "")]
    parser = NoteParser()
    before = parser.read(lines, PAGE)
    after = parser.read([*lines[:600], "Typed [c](d.md)", *lines[601:]], PAGE)
    assert len(after.links) == 201
    assert sum(old is not new for old, new in zip(before.blocks, after.blocks, strict=True)) < 50
