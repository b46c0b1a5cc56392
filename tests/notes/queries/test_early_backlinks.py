import random

import pytest

from remind_ls.notes.queries.early_backlinks import early_references
from remind_ls.notes.queries.navigation import references
from remind_ls.syntax.markdown.inlines import possible_destinations
from remind_ls.syntax.markdown.parser import parse
from remind_ls.text.lines import Text
from remind_ls.text.positions import Point
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile import batches
from remind_ls.workspace.compile.ids import birth_ids
from tests.workspace.compile.test_compiler import NAMES, PIECES

MORE = [
    *["[[A|x]] ", "![[p.png]] ", "[x](<sub/c.md>) ", "[x](%62.md#two) ", "[x](&#97;.md 'title') ", "[x](\n b.md) "],
    *['<a href="c.md">c</a> ', "<img src=p.png> ", "[[sub/a]] ", "[[c.md; w=2]] ", "[x](https://example.com/a.md) "],
]
SYNTAX = [*"[]()<>!\\`\"' \n:=#|", "[[", "]]", "](", "]:", "a.md", "<a href=", "https:", "> ", "- ", "\n\n", "%20"]


def places_in(vault):
    """The start of every line and link."""
    for path, data in vault.files().items():
        lines = Text.of(data.decode()).lines
        note = parse(lines)
        yield from ((path, Point(line)) for line in note.starts)
        yield from ((path, note.link_span(link).start) for link in note.links)


def asked_during_a_compile(vault, monkeypatch, places, after_notes):
    monkeypatch.setattr(batches, "_BATCH", 1)
    answers = []

    def ask(done, _total):
        if done == after_notes and not answers:
            answers.extend(early_references(View(vault.workspace), *at, with_declaration=True) for at in places)

    monkeypatch.setattr(vault.workspace.listener, "progress", ask)
    vault.memory.compile()
    return answers


@pytest.mark.parametrize("seed", range(8))
def test_an_early_answer_is_the_final_one(vault, monkeypatch, seed):
    generator = random.Random(seed)
    pieces = [*generator.sample(PIECES, 14), *generator.sample(MORE, 6), "\n\n", "## Two\n", "[[b#Two]] "]
    vault.write({name: "".join(generator.choices(pieces, k=25)) for name in NAMES} | {"p.png": ""})
    vault.write({"page.html": '<p><a href="b.md">b</a></p>', "plain.md": "# Plain\n", "x.md": "[[plain]]"})
    places = list(places_in(vault))
    answers = asked_during_a_compile(vault, monkeypatch, places, after_notes=seed % 4)
    early = {at: answer for at, answer in zip(places, answers, strict=True) if answer is not None}
    assert early == {at: references(View(vault.workspace), *at, with_declaration=True) for at in early}
    assert [found.path for found in early["plain.md", Point(0)]] == ["plain.md", "x.md"]


@pytest.mark.parametrize("link", ["[[nick]]", "[[Part]]", "[[{id}]]", "[[any; id={id}]]"])
def test_a_link_that_a_file_s_name_does_not_settle_leaves_the_answer_to_the_compile(vault, monkeypatch, link):
    text = "---\naliases: [nick]\n---\n## Part\n"
    node_id = birth_ids("a.md", parse(text.split("\n")))[-1]
    vault.write({"a.md": text, "b.md": "[[a]]", "c.md": link.format(id=node_id)})
    assert asked_during_a_compile(vault, monkeypatch, [("b.md", Point(0))], after_notes=0) == [None]
    assert len(references(View(vault.workspace), "b.md", Point(0), with_declaration=False)) == 2


def test_skimming_misses_no_link_that_parsing_finds():
    generator, compared = random.Random(1), 0
    for _ in range(3000):
        text = "".join(generator.choices([*SYNTAX, *MORE], k=generator.randint(2, 14)))
        if (possible := possible_destinations(text)) is not None:
            links = {link.destination._replace(form="") for link in parse(text.split("\n")).links if link.destination}
            assert links <= set(possible), text
            compared += len(links)
    assert compared > 1000
