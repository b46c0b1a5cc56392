import csv
import io
import json
import os
from datetime import datetime

import pytest

from remind_ls.errors import UsageError
from tests.support.seen import as_agent

TOKEN = "ghp_" + "zq7w" * 9
FILMS = {
    "Alien.md": """---
rating: 9
year: 1979
director: "[[Ridley Scott]]"
status: done
seen: 2023-03-04
cast: [Sigourney Weaver, Ian Holm]
favourite: true
created: 2020-01-05
---
# Alien, the film

A crew meets a creature.

- [ ] Watch it again
""",
    "Brazil.md": """---
Rating: 7.5
year: 1985
director: "[[people/Terry Gilliam|Gilliam]]"
status: undone
seen: 2023-11-14T20:30
due:
favourite: false
---
A clerk dreams.

Better than [[Alien]].
""",
    "Cats.md": '---\nrating: 10\nstatus: not done\nmy score: "8"\ndue: 2023-11-15\nremark: "=1+1"\n---\n',
    "Dune.md": "---\nrating: unrated\n---\n[ERROR] A creature in the sand.\n\n```\n- [ ] code\n```\n",
    "people/Ridley Scott.md": "A director. See [[#Top]].\n",
}
FILTERS = {
    "[rating]": "Alien Brazil Cats Dune",
    "[rating:>7.5]": "Alien Cats",
    "[RATING: >= 7.5]": "Alien Brazil Cats",
    "[rating:7]": "",
    "[rating:>7 <10]": "Alien Brazil",
    "[rating:<8 OR unrated]": "Brazil Dune",
    "[status:done]": "Alien Cats",
    '[status:"done"]': "Alien",
    "[status:(done -not) OR undone]": "Alien Brazil",
    "[status:/^u.d/]": "Brazil",
    "[status] -[status:done]": "Brazil",
    "NOT [rating]": "Ridley Scott",
    "[year:1979] OR [due]": "Alien Brazil Cats",
    "[due:null]": "Brazil",
    "[due:tomorrow]": "Cats",
    "[seen:2023-03]": "Alien",
    "[seen:>2023-03-04]": "Brazil",
    "[seen:<=2023-11-14]": "Alien Brazil",
    "[seen:2023]": "Alien Brazil",
    "[favourite:true]": "Alien",
    "[cast:ian holm]": "Alien",
    "[cast:ian weaver]": "",
    "[director:scott]": "Alien",
    '[director:"Ridley Scott"]': "Alien",
    "[director:[[Terry Gilliam]]]": "Brazil",
    "[my score:8]": "Cats",
    "[my score:>6]": "",
    "creature [rating:>6]": "Alien",
    "links-to:Alien": "Brazil",
    'links-to:"Ridley Scott"': "Alien",
    "links-to:[[Terry Gilliam]]": "Brazil",
    "is:task": "Alien",
    "modified:2022-06-01": "Dune",
    "modified:<2023": "Dune",
    "modified:>=2023-11 [year]": "Alien Brazil",
    "modified:today [due]": "Brazil Cats",
    "-modified:7d": "Dune",
    "modified:>1y": "Dune",
    'modified:<"2 weeks ago"': "Dune",
    "created:<=2022-06": "Alien Dune",
}


@pytest.fixture
def films(vault):
    vault.write(FILMS)
    vault.clock.seconds = datetime(2023, 11, 14, 22).timestamp()
    for name in FILMS:
        written = datetime(2022, 6, 1, 12).timestamp() if name == "Dune.md" else vault.clock.seconds - 60
        os.utime(vault.root / name, (written, written))
    return vault


def names(items):
    return " ".join(item["file"].rpartition("/")[2].removesuffix(".md") for item in items)


def listed(vault, query="", **options):
    return names(vault.memory.notes(query, **options)["notes"])


def test_each_filter_keeps_the_same_notes_in_a_list_and_in_a_search(films):
    assert {query: listed(films, query) for query in FILTERS} == FILTERS
    hits = {
        query: sorted(films.memory.search(query, peek=True)["hits"], key=lambda hit: hit["file"]) for query in FILTERS
    }
    assert {query: names(found) for query, found in hits.items()} == FILTERS
    assert hits["links-to:Alien"][0]["snippet"].startswith("Better than")


def test_a_listed_note_has_every_word_and_no_block_that_a_reversed_filter_names(films):
    assert listed(films, "creature") == "Alien Dune"
    assert listed(films, "creature again") == "Alien"
    assert listed(films, "clerk OR sand") == "Brazil Dune"
    assert listed(films, "[rating] NOT creature") == "Brazil Cats"
    assert listed(films, "[year] -is:task") == "Brazil"


def test_notes_are_ordered_by_type_and_those_without_a_value_come_last(films):
    assert listed(films, sort="rating") == "Brazil Alien Cats Dune Ridley Scott"
    assert listed(films, sort="-year") == "Brazil Alien Cats Dune Ridley Scott"
    assert listed(films, sort="modified,-file", limit=2) == "Dune Ridley Scott"
    assert films.memory.notes("[year]", sort="-seen", columns=["rating,director", "cast", "seen"], limit=1) == {
        "notes": [
            {
                "file": "Brazil.md",
                "title": "Brazil",
                "properties": {
                    "rating": 7.5,
                    "director": "[[people/Terry Gilliam|Gilliam]]",
                    "cast": None,
                    "seen": "2023-11-14T20:30:00",
                },
            }
        ],
        "omitted": 1,
    }
    assert films.memory.notes(sort="ratng")["note"] == "no note has the property ratng"


def test_the_vaults_types_count_at_once(films):
    assert listed(films, "[my score:>6]") == ""
    films.write({".obsidian/types.json": {"types": {"my score": "number", "year": "text", "x": ["odd"]}}})
    assert films.memory.notes("[my score:>6]", columns=["my score"])["notes"][0]["properties"] == {"my score": 8}
    assert films.memory.notes("[year:1979]", columns=["year"])["notes"][0]["properties"] == {"year": "1979"}


def test_the_vaults_excluded_files_are_not_listed(films):
    films.write({".obsidian/app.json": {"userIgnoreFilters": ["people/"]}})
    assert listed(films) == "Alien Brazil Cats Dune"


def test_the_index_follows_an_edit_a_move_and_a_removal(films):
    assert listed(films, "created:2022") == "Dune"
    films.save({"Dune.md": FILMS["Dune.md"].replace("unrated", "8")})
    films.memory.mv("Dune.md", "Arrakis.md")
    (films.root / "Alien.md").unlink()
    assert listed(films, "[rating:>7.5]") == "Arrakis Cats"
    assert listed(films, "created:2022 -modified:2022") == "Arrakis"


def test_unsaved_text_counts_until_it_is_closed(films, editor):
    client = editor()
    client.open("Dune.md")
    client.replace("Dune.md", "unrated", "11")
    assert names(client.command("notes", query="[rating:>10] modified:today")["notes"]) == "Dune"
    assert listed(films, "[rating:>10]") == ""
    client.close("Dune.md")
    assert client.command("notes", query="[rating:>10]")["notes"] == []


def test_or_joins_any_two_lists_and_not_can_start_a_query(films):
    assert listed(films, "[year:1979] OR clerk") == "Alien Brazil"
    assert listed(films, "is:task OR [rating:10 OR 11] OR links-to:Alien") == "Alien Brazil Cats"
    assert "note" not in films.memory.notes("is:task OR sand")
    assert set(listed(films, "NOT creature").split()) == set(listed(films).split()) - {"Alien", "Dune"}


def test_a_query_that_was_meant_otherwise_gets_its_spelling(films):
    for query, right in {"creature -sand": "NOT sand", "[year>1980]": "[year:>1980]", "links-to:Ridley x": '"'}.items():
        assert right in films.memory.notes(query)["note"]
    assert "note" not in films.memory.notes('links-to:"Ridley Scott" OR links-to:Dune')
    assert listed(films, "[year:==1979]") == "Alien"
    for query, right in {"[rating:!=9]": "put a - before", "[rating:6..7.5]": ">=6 <=7.5"}.items():
        with pytest.raises(UsageError, match=right):
            films.memory.notes(query)


def test_a_word_that_looks_like_a_filter_gets_its_spelling(films):
    for word, right in {
        "rating:>6": "[rating:>6]",
        "length:>90": "[length:>90]",
        "status:done": "[status:done]",
        "year>=1980": "[year:>=1980]",
        "[rating:>6": "[rating:>6]",
        "linksto:Alien": "links-to:Alien",
        "tags:film": "tag:film",
        "modified>2023": "modified:>2023",
    }.items():
        assert f"it is written {right}" in films.memory.search(f"creature {word}")["note"]
    for harmless in ("https://example.com", "12:30", "std::vector", '"rating:>6"', "tool:redis", "x>6", "[[Alien]]"):
        assert "filter" not in films.memory.search(f"creature {harmless}").get("note", "")


def test_brackets_that_name_no_property_are_words_beside_other_words(films):
    found = films.memory.search("[ERROR] sand")
    assert names(found["hits"]) == "Dune" and "no note has the property ERROR" in found["note"]
    assert films.memory.search("[error]")["hits"] == films.memory.search("[error:x] sand")["hits"] == []


def test_a_bad_filter_is_named(films):
    for bad in ("modified:soon", "[rating:>]", "[status:(a]", '[status:"a]'):
        assert f"{bad} is no filter" in films.memory.search(f"creature {bad}")["note"]
        with pytest.raises(UsageError, match="is no filter"):
            films.memory.notes(bad)
    with pytest.raises(UsageError, match="not a regular expression"):
        films.memory.search("[status:/a(/]")


def test_an_agent_learns_nothing_of_a_private_note_or_a_secret(vault):
    def answers(secret, private):
        vault.save(
            {
                "a.md": f"---\nstatus: {secret}\npassword: {secret[4:]}\nfile: hush.md\nrank: 1\n---\n[[hush]]\n",
                "b.md": f"---\nstatus: ghp_{'mn5k' * 9}\npassword: Kq7mn5kLw93xz\nrank: 2\n---\nB\n",
                "hush.md": f"---\nprivate: true\n{private}\n---\n[[b]]\n",
            }
        )
        queries = ["", "[password]", "[salary]", "[salary:>5] -[rank]", "salary:5", "links-to:b", "links-to:hush"]
        for key, value in (("status", TOKEN), ("password", TOKEN[4:])):
            tests = (value, f'"{value}"', ">ghp_n", ">n", "/zq7/", f"redacted OR {value}", f"-{value}")
            queries += [f"{sign}[{key}:{test}]" for test in tests for sign in ("", "-")]
        found = [as_agent(vault.workspace, "notes", query=query) for query in queries]
        found += [
            as_agent(vault.workspace, "notes", sort=key, columns=[key]) for key in ("status", "-password", "salary")
        ]
        searches = [as_agent(vault.workspace, "search", query=query, peek=True) for query in queries[1:]]
        return found + [(names(each["hits"]), each.get("note")) for each in searches]

    one = answers(TOKEN, "salary: 9")
    assert listed(vault, f"[status:{TOKEN}]") == "a" and listed(vault, "[salary]") == "hush"
    assert one == answers("ghp_" + "ab3c" * 9, "other: 1")
    assert names(one[1]["notes"]) == "a b" and one[0]["notes"][0]["properties"]["rank"] == 1
    assert "zq7w" not in json.dumps(one[0])


def test_the_shell_prints_a_table_and_csv(films):
    table = films.shell("notes", "[rating:>6]", "-[year:1985]", "--sort", "-rating")
    assert table.stdout == "file      rating\nCats.md       10\nAlien.md       9\n"
    printed = films.shell("notes", "[status:done]", "--columns", "remark,cast,nothing", "--csv")
    assert list(csv.reader(io.StringIO(printed.stdout))) == [
        ["file", "title", "remark", "cast", "nothing"],
        ["Alien.md", "Alien, the film", "", "Sigourney Weaver, Ian Holm", ""],
        ["Cats.md", "Cats", "'=1+1", "", ""],
    ]
    assert "no note has the property nothing" in printed.stderr


def test_a_narrow_filter_finds_its_note_below_many_better_matches(vault):
    vault.write({f"many/{number}.md": "---\nrank: 1\n---\n" + "Quince.\n\n" * 20 for number in range(20)})
    vault.write({"one.md": f"---\nrank: 2\n---\nA quince, {'and other fruit, ' * 20}ripens.\n"})
    assert names(vault.memory.search("quince [rank:2]")["hits"]) == "one"
