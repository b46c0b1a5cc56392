import json
import subprocess
import sys

import pytest

from remind_ls import NotFoundError, RemindError, UsageError
from tests.support.seen import as_agent

FILMS = """\
filters:
  and:
    - file.inFolder("films")
    - not:
        - file.hasTag("draft")
        - 'file.name == "Skipped"'
formulas:
  double: rating * 2
  unused: nope(
properties:
  formula.double:
    displayName: Twice
  note.rating:
    displayName: Stars
summaries:
  half: values.mean() / 2
views:
  - type: table
    name: All
    order: [file.name, rating, formula.double]
    sort:
      - {property: rating, direction: DESC}
      - {property: file.name, direction: DESC}
  - type: cards
    name: By genre
    limit: 3
    order: [file.name, rating]
    sort: [{property: rating, direction: DESC}]
    groupBy: {property: genre, direction: ASC}
    summaries: {rating: Sum, formula.double: half}
  - type: table
    name: Director
    filters: director == this
  - type: table
    name: Broken
    filters:
      or:
        - 'empty(rating)'
"""
NOTES = {
    "films/Alien.md": '---\nrating: 9\ngenre: space\ndirector: "[[Ridley]]"\nseen: 2026-01-01\nown: true\n---\n',
    "films/Film 2.md": "---\nrating: 7\ngenre: drama\nseen: 2026-01-03\nown: false\n---\n",
    "films/Film 10.md": "---\nrating: 7\ngenre: space\n---\n",
    "films/=New.md": "No properties.\n",
    "films/Draft.md": "#draft\n",
    "films/Skipped.md": "",
    "Ridley.md": "# R\n\n```base\nfilters: director == this\n```\n\n> [!note]\n> ```base\n> filters: oops(\n> ```\n",
    "bases/Films.base": FILMS,
    ".obsidian/app.json": "{}",
}


@pytest.fixture
def films(vault):
    return vault.write(NOTES).memory


def values(result):
    return [row["values"] for row in result["rows"]]


def test_the_first_view_is_filtered_and_sorted(films):
    result = films.base("bases/Films.base")
    assert result["columns"] == ["file.name", "rating", "formula.double"]
    assert result["titles"] == ["file.name", "Stars", "Twice"]
    assert result["rows"][0] == {"file": "films/Alien.md", "values": ["Alien", 9, 18]}
    assert values(result)[1:] == [["Film 10", 7, 14], ["Film 2", 7, 14], ["=New", None, None]]


def test_the_limit_comes_before_groups_and_summaries(films):
    result = films.base("![[Films.base#by genre]]")
    assert (values(result), result["total"]) == ([["Film 2", 7], ["Alien", 9], ["Film 10", 7]], 4)
    assert [summary["value"] for summary in result["summaries"]] == [23, pytest.approx(23 / 3)]
    groups = [(group["value"], group["count"], group["summaries"][0]["value"]) for group in result["groups"]]
    assert groups == [("drama", 1, 7), ("space", 2, 16)]


def test_every_built_in_summary(films):
    expected = {
        "rating": {"Average": 23 / 3, "Min": 7, "Max": 9, "Range": 2, "Median": 7, "Stddev": (8 / 9) ** 0.5},
        "seen": {"Earliest": "2026-01-01", "Latest": "2026-01-03", "Range": 2 * 86400000},
        "own": {"Checked": 1, "Unchecked": 1},
        "genre": {"Empty": 3, "Filled": 3, "Unique": 2},
    }
    for column, summaries in expected.items():
        for name, value in summaries.items():
            result = films.base(text=f"filters: file.inFolder('films')\nviews: [summaries: {{{column}: {name}}}]")
            assert result["summaries"] == [{"column": column, "name": name, "value": pytest.approx(value)}]


def test_this_is_the_note_that_is_given_or_else_the_file_that_holds_the_base(films):
    assert values(films.base("Films", view="Director", this="Ridley")) == [["Alien"]]
    assert values(films.base("Films", view="Director")) == []
    assert values(films.base("Ridley.md")) == [["Alien"]]
    with pytest.raises(RemindError, match="uses `this`, and no note was given"):
        films.base(text="filters: director == this")


def test_a_value_that_does_not_fit_costs_its_cell_or_row_and_is_named(vault, films):
    vault.write({"films/Odd.md": "---\nrating: great\n---\n"})
    result = films.base("Films")
    assert ["Odd", "great", None] in values(result)
    assert result["problems"] == [
        "bases/Films.base:8:18: * does not work between a string and a number (in films/Odd.md)"
    ]
    result = films.base(text="filters: {not: [rating.round() < 8, '!rating']}")
    assert values(result) == [["Alien"]] and "films/Odd.md" in result["problems"][0]
    formula = "if(director, director, rating).asFile().properties.none"  # It fits one note, for which it is null.
    result = films.base(text=f"formulas:\n  x: {formula}\nviews: [order: [formula.x]]")
    assert "a number has no function asFile() (in films/Film 2.md and 2 other files)" in result["problems"][0]
    assert "the layout kanban is not supported" in films.base(text="views: [type: kanban]")["problems"][0]


def test_a_fault_is_named_with_its_place(films):
    for arguments, kind, message in [
        ({"file": "Films", "view": "Broken"}, RemindError, "bases/Films.base:38:12: the function empty() is not"),
        ({"file": "Ridley.md:8"}, RemindError, "Ridley.md:9:17: the expression ends too early"),
        ({"file": "Films", "view": "Nope"}, NotFoundError, "its views are All, By genre, Director, Broken"),
        ({"file": "Gone.base"}, NotFoundError, "Gone.base is not in the workspace"),
        ({"file": "Alien"}, NotFoundError, "has no base code block; Dataview's are not supported"),
        ({"file": "Films", "this": "Nobody"}, NotFoundError, "Nobody is not in the workspace"),
        ({"file": "../x.base"}, UsageError, "outside the workspace"),
        ({}, UsageError, "give either"),
    ]:
        with pytest.raises(kind) as raised:
            films.base(**arguments)
        assert message in str(raised.value)
    laughs = "".join(f"  - a{n + 1}: &a{n + 1} {{and: [*a{n}, *a{n}, *a{n}]}}\n" for n in range(20))
    for text, message in {
        "filter: a": "text:1:1: the section filter is not supported",
        "filters:\n  and:\n    - !done": "text:3:7: to YAML a leading ! is a tag",
        "filters:\n  and:\n    - ! done": "text:3:7: to YAML a leading ! is a tag",
        'filters:\n  and:\n    - !file.hasTag("a")': "text:3:7: ",
        "filters:\n  xor: [a]": "text:2:3: xor is not and, or or not",
        "filters: a\nfilters: b": "text:2:1: filters is given twice",
        "filters: |\n  a &&\n  nope()": "text:3:3: the function nope()",
        "filters: 'a\nviews: []": "text:1:10: not valid YAML",
        "views:\n\t- name: a": "text:2:1: not valid YAML: a tab cannot indent",
        "views:\n  - name:\xa0a\n    limit: 1": "line 2 has a no-break space",
        f"filters: {{and: [&a {'a' * 9000}{', *a' * 300}]}}": "with its aliases, the base has over",
        "filters: &a {and: [*a]}": "nested more than 32 deep",
        "filters: " + "[" * 2000: "nested too deeply",
        f"views:\n  - filters: a\n  - a0: &a0 a\n{laughs}filters: *a20": "over 20,000 entries",
        "views:\n  - filter: a": "text:2:5: filter is not supported in a view; write filters",
        "views:\n  - limit: -1": "text:2:12: the limit is a whole number",
        "views:\n  - sort: [{property: a, direction: up}]": "the direction is ASC or DESC, not up",
        "views:\n  - order: [file.nmae]": "text:2:13: file.nmae is not supported",
        "views:\n  - summaries: {a: Mode}": "text:2:20: there is no summary Mode",
        "TABLE rating FROM #film": "a base must be lines of `name: value`",
    }.items():
        with pytest.raises(RemindError) as raised:
            films.base(text=text)
        assert message in str(raised.value), text


def test_the_shell_prints_a_table_and_csv(vault, films):
    assert vault.shell("base", "Films.base#By genre", cwd=vault.root / "bases").stdout.splitlines() == [
        "genre  file.name  Stars",
        "drama  Film 2         7",
        "space  Alien          9",
        "space  Film 10        7",
        "Sum of Stars: 23",
        "half of formula.double: 7.66666666667",
        "drama · Sum of Stars: 7, half of formula.double: 7",
        "space · Sum of Stars: 16, half of formula.double: 8",
        "By genre · 3 of 4 rows",
    ]
    done = vault.shell("base", "--text", "-", "--csv", input=FILMS)
    assert done.stdout.splitlines() == ["file.name,Stars,Twice", "Alien,9,18", "Film 10,7,14", "Film 2,7,14", "'=New,,"]


def test_the_parser_library_is_loaded_only_to_run_a_base():
    code = "import sys, remind_ls.bases.verb, remind_ls.lsp.features.base_hover; sys.exit('lark' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


TOKEN = "ghp_" + "zq7w" * 9
EVERYTHING = """\
formulas:
  all: >
    [file.properties, file.tags, file.links, file.backlinks, file.links.map(value.asFile().properties),
     file("hush").size, file("Hush alias"), link("hush").linksTo(file), file.hasLink(file("hush")), password.length]
  back: formula.all.toString().reverse()
  guess: '["hu" + "sh.md", "Only hush" + " knows these six words"]'
views:
  - order: [formula.all, formula.back, formula.guess]
    groupBy: {property: rating}
    summaries: {rating: Sum}
"""


def test_an_agent_gets_what_it_would_if_the_private_note_were_not_there(vault):
    vault.write({"open.md": '---\nrating: 1\nsee: "[[hush]]"\n---\n[[Hush alias]]\n'})
    before = as_agent(vault.workspace, "base", text=EVERYTHING)
    private = "---\nprivate: true\nrating: 50\naliases: [Hush alias]\n---\nOnly hush knows these six words. [[open]]\n"
    vault.write({"hush.md": private + "\n```base\nviews: []\n```\n"})
    assert as_agent(vault.workspace, "base", text=EVERYTHING) == before
    assert vault.memory.base(text=EVERYTHING)["summaries"][0]["value"] == 51
    for arguments in ({"file": "hush.md"}, {"text": "", "this": "hush"}):
        with pytest.raises(NotFoundError, match="is not in the workspace"):
            as_agent(vault.workspace, "base", **arguments)


def test_an_agent_runs_no_base_that_is_excluded_or_ignored(vault):
    vault.write({"own/A.base": "views: []", "B.base": "views: []", ".remindb/ignore": "B.base\n"})
    vault.configure(agents={"exclude": ["own/"]})
    assert values(vault.memory.base("A.base")) == [["A.base"]]
    for name in ("A.base", "own/A.base", "B.base"):
        with pytest.raises(NotFoundError):
            as_agent(vault.workspace, "base", file=name)


def test_no_formula_or_filter_tells_an_agent_a_secret(vault):
    note = f"---\npassword: Tr0ub4dor-zq7w\nid: {TOKEN}\n---\n#{TOKEN} [[{TOKEN}]] [[open#{TOKEN}]] #fine\n"
    base = f"formulas:\n  x: '\"{TOKEN}\".reverse()'\nviews: [order: [formula.x]]\n"
    vault.write({"open.md": note, "A.base": base})
    assert "w7qz" in json.dumps(vault.memory.base(text=EVERYTHING))
    reply = json.dumps(
        [as_agent(vault.workspace, "base", text=EVERYTHING), as_agent(vault.workspace, "base", file="A.base")]
    )
    assert "zq7w" not in reply and "w7qz" not in reply and "fine" in reply
    for probe in ("password.startsWith('Tr0')", f"file.hasTag('{TOKEN}')", f"file.hasLink('{TOKEN}')"):
        assert values(vault.memory.base(text=f"filters: {probe}")) == [["open"]]
        assert values(as_agent(vault.workspace, "base", text=f"filters: {probe}")) == [], probe
