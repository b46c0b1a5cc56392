import subprocess
import sys
from datetime import date

import pytest
import yaml

from remind_ls.syntax.markdown.front_matter import front_matter_height, read_entries
from remind_ls.syntax.markdown.parser import parse


def values(body, fence="---"):
    return {entry.key: entry.value() for entry in read_entries(f"{fence}\n{body}\n{fence}")}


@pytest.mark.parametrize(
    "body",
    [
        "draft: true\nweight: 10\nratio: -0.5\nempty:\nnothing: null",
        "slug: '10'\nid: \"true\"\nname: two words # a comment",
        "tags:\n- a\n- 2\nmore:\n  - b c\nflow: [a, 1, false]",
        'json: ["a b", 1, 2.5, true, null]',
        "menu:\n  main:\n    weight: 2\n    items: [{a: 1}]",
        "folded: one\n  two\nbelow:\n  one\n  two\nblock: |\n  a\n  b\nlast: a:b",
    ],
)
def test_yaml_has_the_values_that_pyyaml_gives(body):
    assert repr(values(body)) == repr(yaml.safe_load(body))


def test_words_that_only_yaml_1_1_converts_stay_text():
    assert values("country: no\nat: 12:30\nday: 2026-05-03") == {"country": "no", "at": "12:30", "day": "2026-05-03"}


@pytest.mark.parametrize("space", ["\u00a0", "\u3000", "\u2003 "])
def test_any_space_may_follow_the_colon(space):
    entries = read_entries(f"---\nrating:{space}7\ntags:{space}[a, b]\n---")
    assert [entry.value() for entry in entries] == [7, ["a", "b"]]


def test_toml_is_typed_up_to_its_first_table():
    body = 'draft = true\nday = 2026-05-03\ntags = [\n"a",\n]\n[params]\ntitle = "x"'
    assert values(body, "+++") == {"draft": True, "day": date(2026, 5, 3), "tags": ["a"]}


def test_a_name_keeps_its_spelling():
    note = parse(["---", "title: 1.10", "aliases:", "- 007", "- TRUE", "- Dune: part two", "---"])
    assert (note.title, note.front_matter.aliases) == ("1.10", ("007", "TRUE", "Dune: part two"))


def test_a_broken_entry_is_salvaged_and_costs_no_other():
    body = "title: Plan: part two\ntags: [a, 'b\nweight: 3"
    assert values(body) == {"title": "Plan: part two", "tags": ["a", "b"], "weight": 3}


def test_hostile_yaml_runs_nothing_and_expands_nothing():
    levels = [f"&a{level} [{', '.join([f'*a{level - 1}'] * 9)}]" for level in range(1, 30)]
    assert len(repr(values(f"laughs: [&a0 ha, {', '.join(levels)}]"))) < 5000
    assert values("run: !!python/object/apply:os.getcwd []") == {"run": []}
    for start in ("[", '["a",', "{a: "):
        assert not isinstance(values(f"deep: {start * 100_000}")["deep"], dict)
    assert values(f"long: {'9' * 10_000}") == {"long": float("inf")}


def test_front_matter_starts_on_the_first_line():
    assert front_matter_height(["---", "a: 1", "...", "text"]) == 3
    assert front_matter_height(["", "---", "a: 1", "---"]) == front_matter_height(["+++", "a = 1", "..."]) == 0


def test_usual_front_matter_does_not_import_pyyaml():
    program = """
import sys
from remind_ls.syntax.markdown.front_matter import read_entries
text = '---\\ncreated: 2026-05-03T10:00:00+02:00\\ntags: ["a b"]\\naliases:\\n  - c\\n---'
print([entry.value() for entry in read_entries(text)], 'yaml' in sys.modules)
"""
    printed = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert printed == "['2026-05-03T10:00:00+02:00', ['a b'], ['c']] False\n"
