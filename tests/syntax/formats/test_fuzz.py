"""Seeded random input. Other libraries decode what we write, to show that nothing is lost."""

import json
import random
import re

import pytest
import toon_format
import yaml

from remind_ls.syntax.formats.document import MalformedError
from remind_ls.syntax.formats.parser import parse_document
from remind_ls.syntax.formats.toon_tables import markdown_table
from remind_ls.syntax.formats.toon_writer import compact_table

WORDS = ["", "a", "web", "true", "null", "05", "12", "-1", "1.10", "1e3", "x y", " ", "é北🎉", "<<", "~", "---", "..."]
MARKS = [*",:\"'\\#-[]{}|>&*!%@`?", ": ", " #", "- ", "\u00a0"]
CONTROLS = ["\n", "\n\n", "\t", "\r", "\0", "\x85", "\u2028", "\ufeff"]


def word(rng, marks=MARKS + CONTROLS):
    return "".join(rng.choice(WORDS if rng.random() < 0.8 else marks) for _ in range(rng.randint(1, 3)))


def scalar(rng, marks=MARKS + CONTROLS):
    return rng.choice([word(rng, marks), word(rng, marks), rng.randint(-9, 10**20), 2.5, True, False, None])


def value(rng, depth=0):
    shape, size = rng.random(), rng.randint(0, 7)
    if depth > 3 or shape < 0.2 * depth:
        return scalar(rng)
    if shape > 0.85:
        fields = {word(rng, MARKS) for _ in range(rng.randint(1, 3))}
        return [{name: scalar(rng, MARKS) for name in sorted(fields)} for _ in range(size)]
    if rng.random() < 0.3:
        return [value(rng, depth + 1) for _ in range(size)]
    return {word(rng): value(rng, depth + 1) for _ in range(size)}


def decoded(document):
    """The data that the blocks stand for, put together from their text alone."""
    roots, maps = [], {}
    for index, (block, parent) in enumerate(zip(document.blocks, document.parents, strict=True)):
        data = toon_format.loads(block.text) if block.format == "toon" else yaml.safe_load(block.text + "\n")
        into = {"": roots} if parent is None else maps[parent]
        ((key, data),) = [("", data)] if parent is None else data.items()
        maps[index] = data
        if parent is None:
            roots.append(data)
        else:
            into.setdefault((key,), []).append(data)
    return joined(roots)


def joined(parts):
    if not isinstance(parts[0], dict):
        return [item for part in parts for item in part] if isinstance(parts[0], list) else parts[0]
    entries = {key: data for part in parts for key, data in part.items()}
    return {key: data for key, data in entries.items() if isinstance(key, str)} | {
        key[0]: joined(data) for key, data in entries.items() if isinstance(key, tuple)
    }


def canonical(data):
    return json.dumps(data, sort_keys=True)  # Unlike `==`, this tells True from 1.


@pytest.mark.parametrize("seed", range(4))
def test_the_nodes_of_data_decode_to_that_data(seed, monkeypatch):
    # PyYAML follows YAML 1.1, where words such as `1:20` and `=` are not strings either.
    kept = {"tag:yaml.org,2002:" + name for name in ("null", "bool")}
    resolvers = yaml.SafeLoader.yaml_implicit_resolvers
    resolvers = {first: [pair for pair in pairs if pair[0] in kept] for first, pairs in resolvers.items()}
    for first in "-0123456789":
        resolvers[first] += [("tag:yaml.org,2002:int", re.compile(r"-?\d+$"))]
        resolvers[first] += [("tag:yaml.org,2002:float", re.compile(r"-?\d+\.\d+$"))]
    monkeypatch.setattr(yaml.SafeLoader, "yaml_implicit_resolvers", resolvers)
    rng, compacted = random.Random(seed), 0
    for _ in range(40):
        data = value(rng)
        document = parse_document("json", json.dumps(data, indent=rng.choice([None, 1])).split("\n"))
        assert canonical(decoded(document)) == canonical(data)
        compacted += sum(block.format == "toon" for block in document.blocks)
        as_yaml = yaml.dump(data, Dumper=_Quoting, sort_keys=False)
        for kind, text in (("yaml", as_yaml), ("toon", toon_format.dumps(data))):
            if data != {}:
                assert [one.text for one in parse_document(kind, text.split("\n")).blocks] == [
                    one.text for one in document.blocks
                ]
    assert compacted > 5


class _Quoting(yaml.SafeDumper):
    pass


_Quoting.add_representer(str, lambda dumper, text: dumper.represent_scalar("tag:yaml.org,2002:str", text, '"'))


def test_a_compacted_markdown_table_decodes_to_its_cells():
    rng, compacted = random.Random(0), 0
    marks = [mark for mark in MARKS if mark not in "|\\"] + ["\\|", "\\x"]
    for _ in range(400):
        width = rng.randint(1, 4)
        head, *rows = [[word(rng, marks).strip(" ") for _ in range(width)] for _ in range(rng.randint(2, 6))]
        rule = [rng.choice(["---", "---", ":---", "---:", ":---:"]) for _ in range(width)]
        written = lambda pad: "\n".join(  # noqa: E731
            f"| {' | '.join(cell.ljust(pad) for cell in row)} |"
            for row in (head, rule, *rows)  # noqa: B023
        )
        if toon := compact_table(written(rng.choice([0, 12]))):
            compacted += 1
            records = toon_format.loads(toon, parse_int=str, parse_float=str)
            assert [list(record.items()) for record in records] == [list(zip(head, row, strict=True)) for row in rows]
            assert markdown_table(toon, with_head=True) == written(0)
    assert compacted > 150


TAGS = [
    "p",
    "div",
    "ul",
    "li",
    "dl",
    "dd",
    "table",
    "tr",
    "td",
    "th",
    "caption",
    "h1",
    "h2",
    "a",
    "pre",
    "svg",
    "math",
    "mi",
    "mfrac",
    "knowledge",
    "blockquote",
    "img",
    "br",
    "b",
    "video",
]
PIECES = {
    "html": [*(f"<{tag}>" for tag in TAGS), *(f"</{tag}>" for tag in TAGS), "<a href=x>", "<img src=y>", "<p id=z>",
             *["<script>", "</script>", "<!--", "-->", "<![CDATA[", "<a b='", "<", ">", "&#", "&amp;", "<svg/>", "\0"],
             *["word ", "\n"] * 12],
    "json": [*'{}[],:"\\\n ', '"a"', '"a":', "1", "null", "[1,2,3,4,5]", '{"a":', "\\u"],
    "yaml": [*"{}[],:'\"\n\t#|>?%", "\n", "\n  ", "a: ", "b:\n  ", "- ", "&x ", "*x ", "<<: ", "!t ", "---\n", "\x85"],
    "toon": [*'[]{},:"\n-#', "\n", "\n  ", "a: 1\n", "b:\n  ", "[2]", "[1]{x,y}:\n  ", "[2:]{x}:", "- ", "1,2"],
}  # fmt: skip
PIECES["jsonl"] = PIECES["json"]


@pytest.mark.parametrize("kind", PIECES)
def test_any_text_gives_blocks_on_its_lines_or_a_fault_on_one(kind):
    rng, parsed = random.Random(kind), 0
    for _ in range(3000):
        lines = "".join(rng.choices(PIECES[kind], k=rng.randint(1, 40 if kind == "html" else 8))).split("\n")
        try:
            document = parse_document(kind, lines)
        except MalformedError as error:
            assert 1 <= int(re.match(r"line (\d+): ", str(error))[1]) <= len(lines), lines
            continue
        parsed += bool(document.blocks)
        assert document.starts == sorted(document.starts), lines
        for block, start in zip(document.blocks, document.starts, strict=True):
            assert block.text.strip() and "\0" not in block.text and len(block.label) <= 80, lines
            assert block.source_height > 0 and 0 <= start <= len(lines) - block.height, lines
    assert parsed > 50


def test_no_word_of_a_page_is_lost_whatever_its_tags():
    rng = random.Random(1)
    tags = [f"<{end}{tag}>" for tag in TAGS if tag != "video" for end in ("", "/")] + ["<a href=x>"]
    for _ in range(2000):
        pieces = [rng.choice(tags) if rng.random() < 0.6 else f" w{n}w\n" for n in range(rng.randint(1, 30))]
        document = parse_document("html", (lines := "".join(pieces).split("\n")))
        for number, line in enumerate(lines):
            for found in re.findall(r"w\d+w", line):
                holding = zip(document.blocks, document.starts, strict=True)
                assert any(found in one.text and at <= number < at + one.height for one, at in holding), (found, lines)
