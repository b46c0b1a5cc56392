import json

import pytest
import toon_format

from remind_ls.syntax.formats.document import MalformedError
from remind_ls.syntax.formats.parser import parse_document

PORTS = [{"port": 80 + n, "name": f"web{n}"} for n in range(5)]
PORTS_TOON = "ports[5]{name,port}:\n" + "\n".join(f"  web{n},{80 + n}" for n in range(5))


def parse(kind, text):
    return parse_document(kind, text.split("\n"))


def texts(kind, text):
    return [block.text for block in parse(kind, text).blocks]


def lines(kind, text):
    document = parse(kind, text)
    found = zip(document.blocks, document.starts, document.parents, strict=True)
    return [(block.label, start + 1, start + block.height, parent) for block, start, parent in found]


def test_a_map_keeps_its_small_values_and_large_ones_become_children():
    data = {
        "zone": "eu",
        "ports": PORTS,
        "owner": {"name": "Ann", "tags": ["a", None]},
        "env": dict.fromkeys("abcde", 1),
    }
    assert [(one.type, one.format, one.label, one.text) for one in parse("json", json.dumps(data)).blocks] == [
        ("kv", "plain", "owner, zone", "owner:\n  name: Ann\n  tags:\n    - a\n    - null\nzone: eu"),
        ("list", "toon", "ports[5]{name,port}", PORTS_TOON),
        ("kv", "plain", "env", "env:\n  a: 1\n  b: 1\n  c: 1\n  d: 1\n  e: 1"),
    ]


@pytest.mark.parametrize(
    ("kind", "text", "expected"),
    [
        ("json", "null", []),
        ("json", " \n", []),
        ("json", '"hi"', ["hi"]),
        ("json", "{}", ["{}"]),
        ("json", "[]", ["[]"]),
        ("json", '{"a": 1, "a": 2}', ["a: 2"]),
        (
            "json",
            '{"v": 1.10, "big": 12345678901234567890123, "s": "1"}',
            ['big: 12345678901234567890123\ns: "1"\nv: 1.10'],
        ),
        ("json", r'{"a": "one\ntwo", "b": "\ud800\u0000"}', ['a: |-\n  one\n  two\nb: "\ufffd\\u0000"']),
        ("json", '{"only": [1, 2, 3, 4, 5]}', ["only:", "only[5]: 1,2,3,4,5"]),
        ("jsonl", '{"a": [1]}\n\n{"b": 2}\n', ["- a:\n    - 1\n- b: 2"]),
        ("yaml", "# Nothing.\n", []),
        ("yaml", "a: 1\n---\n---\nb: ~\n", ["a: 1", "b: null"]),
        (
            "yaml",
            "on: no\nday: 2024-01-02\nn: '7'\nt: !!str 8\nok: True",
            ['day: 2024-01-02\nn: "7"\nok: true\non: no\nt: "8"'],
        ),
        ("yaml", "a: &x {p: 1, q: 2}\nb:\n  q: 3\n  <<: *x", ["a:\n  p: 1\n  q: 2\nb:\n  p: 1\n  q: 3"]),
        ("yaml", "id: !Ref Bucket", ['id:\n  "!Ref": Bucket']),
        ("yaml", "? [a, b]\n: c", ['"[a, b]": c']),
        ("toon", "a:\n    b: 1.50\n    c[2]: x,true", ["a:\n  b: 1.50\n  c:\n    - x\n    - true"]),
    ],
)
def test_the_text_of_data(kind, text, expected):
    assert texts(kind, text) == expected


def test_every_format_gives_the_same_nodes_and_its_own_lines():
    data = {"a": 1, "ports": PORTS, "z": 2}
    as_json = '\n{\n"a": 1,\n"ports":\n[' + ",\n".join(map(json.dumps, PORTS)) + '\n],\n"z": 2\n}\n'
    as_yaml = "# Ports\na: 1 # \u2028\nports:\n" + "".join(f"- {json.dumps(one)}\n" for one in PORTS) + "\nz: 2\n\n"
    as_toon = "# Ports\n" + toon_format.dumps(data)
    for kind, text, root, child in [
        ("json", as_json, (2, 12), (4, 10)),
        ("yaml", as_yaml, (2, 10), (3, 8)),
        ("toon", as_toon, (2, 9), (3, 8)),
    ]:
        assert texts(kind, text) == ["a: 1\nz: 2", PORTS_TOON]
        assert lines(kind, text) == [("a, z", *root, None), ("ports[5]{name,port}", *child, 0)]


def test_an_alias_is_on_its_own_line():
    assert lines("yaml", "a: &x [1, 2,\n  3, 4, 5]\n\nb: *x")[1:] == [("a[5]", 1, 2, 0), ("b[5]", 4, 4, 0)]


def test_a_list_that_is_not_uniform_or_would_not_gain_stays_plain():
    mixed, wordy = [*PORTS, {"name": "odd"}], ["a sentence that is long enough to dwarf its dash"] * 5
    blocks = parse("json", json.dumps({"mixed": mixed, "wordy": wordy, "x": 1})).blocks[1:]
    assert [(block.format, block.label[:37]) for block in blocks] == [
        ("plain", "6-item list: name: web0 (in mixed)"),
        ("plain", "5-item list: a sentence that is long "),
    ]


@pytest.mark.parametrize(("width", "expected"), [(6, "toon"), (7, "plain")])
def test_compaction_starts_at_15_percent(width, expected):
    # TOON saves 14 bytes: of 89 that is 15.7%, and of 99 it is 14.1%.
    (block,) = parse("json", json.dumps(["x" * width] * 10)).blocks
    assert block.format == expected


def test_a_small_map_around_much_data_is_opened_and_long_lists_are_cut():
    records = [{"id": n, "note": f"record number {n}"} for n in range(600)]
    document = parse("json", json.dumps({"data": {"items": records}}, indent=1))
    lists = document.blocks[2:]
    assert document.parents == [None, 0, *[1] * len(lists)]
    assert max(len(block.text) for block in lists) < 2000
    assert [row for block in lists for row in toon_format.loads(block.text)["items"]] == records
    assert document.starts[3] == 3 + 4 * len(toon_format.loads(lists[0].text)["items"])


def test_an_insert_in_a_long_file_changes_few_parts():
    records = [json.dumps({"id": n, "note": f"record number {n}"}) for n in range(2000)]
    before = texts("jsonl", "\n".join(records))
    after = texts("jsonl", "\n".join([*records[:90], '{"id": -1, "note": "new"}', *records[90:]]))
    assert len(before) > 30
    assert 1 <= len(set(after) - set(before)) <= 3


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        ("json", '{\n"a": 1\n"b": 2}', "line 3: not valid JSON: Expecting ','"),
        ("json", '{\n"a": [1\n\n', "line 2: not valid JSON"),
        ("json", "[1,\n// Two.\n2]", "line 2: not valid JSON: it allows no comments"),
        ("yaml", "a:\n\tb: 1", "line 2: not valid YAML: a tab cannot indent"),
        ("jsonl", '{"a": 1}\n\n{"a": }\n', "line 3: not valid JSON"),
        ("yaml", "a: 1\nb: c: d\n", "line 2: not valid YAML"),
        ("yaml", "a: 1\nb: 'open\nc: 2\nd: 3\n", "line 2: not valid YAML"),
        ("yaml", "a: 1\nb: \x01\n", "line 2: not valid YAML"),
        ("yaml", "a: 1\nb: &b [*b]\n", "line 2: not valid YAML: an alias names no anchor"),
        ("yaml", BOMB, "line 15: its aliases expand to more than 512 KB"),
        ("toon", "a: 1\nb[3]: x,y\n", "line 2: not valid TOON: Declared length 3"),
        ("toon", "[9999]{" + "a" * 9999 + "}:\n" + "  1\n" * 9999, "line 1: its tables expand"),
        ("json", "[\n" * 201 + "]" * 201, "line 201: it is nested more than 200 levels"),
        ("json", "[" * 500_000, "line 1: it is nested more than 200"),
        ("yaml", "[" * 500_000, "line 1: it is nested more than 200"),
        ("yaml", "- " * 100_000, "line 1: it is nested more than 200"),
        ("yaml", "a: &a " + "[" * 150 + "]" * 150 + "\nb: " + "[" * 60 + "*a" + "]" * 60, "line 2: it is nested"),
        ("toon", "".join(f"{' ' * n}a:\n" for n in range(300)), "line 202: it is nested more than 200"),
        ("html", "<div>\n" * 300, "line 201: it is nested more than 200"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_is_named_with_its_line(kind, text, message):
    with pytest.raises(MalformedError) as caught:
        parse(kind, text)
    assert str(caught.value).startswith(message)


@pytest.mark.parametrize(
    ("kind", "text"),
    [
        ("json", "[" * 200 + '"core"' + "]" * 200),
        ("yaml", "{a: 1, b: 2, c: 3, d: 4, e: " * 200 + "core" + "}" * 200),
        ("toon", "".join(f"{' ' * n}a:\n" for n in range(199)) + " " * 199 + "a: core"),
        ("html", "<ul><li>" * 100 + "core"),
        ("html", "<p>" + "<sub>" * 199 + "core"),
        ("html", "<math>" + "<mrow>" * 198 + "<mi>core"),
    ],
    ids=lambda value: value[:12],
)
def test_200_levels_are_read(kind, text):
    assert "core" in texts(kind, text)[-1]
