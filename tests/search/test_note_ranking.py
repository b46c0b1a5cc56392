"""What a note's score as a whole does to the order of blocks."""

from pathlib import Path

import pytest

from remind_ls.search import node_index
from remind_ls.search.search import search
from remind_ls.verbs.session import Session
from tests.search.test_relevance import FILLER, files, texts
from tests.support.vault import LONG_TEXT

PADDING = "One.\n\nTwo.\n\nThree.\n\n"
SHORT_NOTES = {f"short{number}.md": f"Nothing {number}.\n\n{PADDING * 3}" for number in range(20)}


def test_a_long_table_with_the_answer_beats_a_short_block_with_a_few_of_the_words(vault):
    rows = "".join(f"| Setting number {number} of the service | {number} |\n" for number in range(60))
    table = f"| Resource | Limit |\n|---|---|\n{rows}| Maximum rows in a dataset | 100 |\n"
    vault.write(SHORT_NOTES | {"a.md": f"{PADDING * 3}Dataset rows.\n", "b.md": f"{table}\n{PADDING}"})
    assert files(vault, "maximum rows dataset limit")[0] == "b.md"


def test_words_that_are_spread_over_a_note_add_up(vault):
    spread = PADDING.join(f"We planted one {word} by the wall.\n\n" for word in ("Quince", "Medlar", "Damson", "Sloe"))
    vault.write(SHORT_NOTES | {"a.md": f"{PADDING * 3}Quince, medlar.\n", "b.md": spread})
    assert files(vault, "quince medlar damson sloe")[0] == "b.md"


@pytest.fixture
def crowded(vault, monkeypatch):
    """So many blocks have `quince` that a common word is at first looked for only in those."""
    monkeypatch.setattr(node_index, "_COMMON", 150)
    monkeypatch.setattr(node_index, "_ENOUGH_CANDIDATES", 1)
    notes = {f"{name}.md": f"Quince.\n\n{PADDING}A_KEY={word}\n" for name, word in (("a", "cherry"), ("b", "walnut"))}
    vault.save(
        FILLER | notes | {"c.md": "Plain walnut.\n\n" * 160, "d.md": f"{LONG_TEXT} A quince.\n\n{PADDING * 2}" * 110}
    )
    return vault


def test_a_common_word_counts_all_over_a_likely_note(crowded):
    assert files(crowded, "quince walnut ")[0] == "b.md"


def test_a_large_workspace_reads_the_rarest_of_its_common_words_whole(crowded, monkeypatch):
    assert "c.md" not in files(crowded, "quince walnut plain ")
    monkeypatch.setattr(node_index, "_LARGE", -10_000)
    assert "c.md" in files(crowded, "quince walnut plain ")


def test_a_secret_in_a_likely_note_adds_nothing_for_an_agent(crowded):
    hits = search(Session(crowded.workspace, for_agent=True), "quince walnut ", peek=True)["hits"]
    first, second = (hit for hit in hits if hit["file"] in ("a.md", "b.md"))
    assert first["score"] == second["score"]


def test_a_block_that_asks_gives_way_to_the_one_that_answers(vault):
    vault.write(FILLER | {"a.md": "The quince is ripe?\n", "b.md": "The quince is ripe!\n"})
    assert files(vault, "When is the quince ripe?") == ["b.md", "a.md"]
    vault.write({"a.md": "The medlar is ripe.\n\nIn October.\n", "b.md": "The medlar is ripe?\n\nIn November.\n"})
    found = texts(vault, "When is the medlar ripe?")
    assert found.index("In November.") < found.index("In October.")


def test_a_speaker_or_a_key_counts_for_more_than_a_first_word(vault):
    vault.write(FILLER | {"a.md": "Ada, we sow peas.\n", "b.md": "Ada: we sow peas.\n", "c.md": "We sow peas, Ada.\n"})
    assert files(vault, "Ada sow") == ["b.md", "a.md", "c.md"]
    vault.write({"a.md": "Ada mentions, we sow peas.\n", "b.md": "Ada mentions: we sow peas.\n"})
    assert [file for file in files(vault, "Ada sow") if file != "c.md"] == ["a.md", "b.md"]


def test_a_date_finds_its_day_however_that_is_written(vault):
    days = {"2026-03-08.md": "", "2026-05-03.md": "", "2026-08-03.md": "", "x.md": "# 9 April 2026\n\n"}
    vault.write(FILLER | {name: f"{title}We sowed peas.\n" for name, title in days.items()})
    expected = {"on 3 May 2026": "2026-05-03.md", "on Aug 3rd": "2026-08-03.md", "2026-04-09": "x.md"}
    assert {day: files(vault, f"What did we sow {day}?")[0] for day in expected} == expected


@pytest.mark.parametrize(("head", "row"), [("| Crop | Sown |\n|---|---|\n", "| {} | {} |\n"), ("", "- {}, sown {}\n")])
def test_words_in_one_row_count_for_more_than_in_several(vault, head, row):
    others = head + "".join(row.format(f"Crop {number}", "whenever the soil is dry") for number in range(12))
    notes = {
        "a.md": others + row.format("Leeks", "outside") + row.format("Beans", "indoors"),
        "b.md": others + row.format("Leeks", "indoors") + row.format("Beans", "outside"),
    }
    vault.write(FILLER | notes)
    assert files(vault, "leek indoors") == ["b.md", "a.md"]
    assert files(vault, "leek outside") == ["a.md", "b.md"]
    steps = vault.memory.search("leek indoors", explain=True)["hits"][0]["explanation"]
    assert [step["reason"].partition(") ")[2] for step in steps[:2]] == ["in its best row"] * 2


def test_each_row_counts_towards_its_note(vault):
    lists = {"a.md": ("Quince", "Walnut", "Cherry"), "b.md": ("Quince", "Quince", "Quince")}
    listed = {name: "".join(f"- {word}\n" for word in words) for name, words in lists.items()}
    vault.write(SHORT_NOTES | {name: f"Medlar, sloe.\n\n{PADDING}{text}" for name, text in listed.items()})
    assert files(vault, "medlar sloe quince")[0] == "b.md"


def test_keywords_prefer_a_note_with_all_of_them_but_a_sentence_does_not(vault):
    notes = {"a.md": f"Quince, medlar.\n\n{PADDING * 2}", "b.md": f"Quince, old medlar.\n\n{PADDING * 4}Nothing.\n"}
    vault.write(SHORT_NOTES | notes)
    assert files(vault, "quince medlar nothing")[0] == "b.md"
    assert files(vault, "quince and medlar or nothing")[0] == "a.md"


def test_a_word_that_asks_for_a_measure_counts_only_after_how(vault):
    notes = {"a.md": "Boil the long beans.\n", "b.md": "Boil eggs for six minutes.\n", "c.md": "Long polling.\n"}
    vault.write(FILLER | notes | {"d.md": "How long? A week.\n"})
    assert sorted(files(vault, "how long to boil")) == ["a.md", "b.md", "d.md"]
    assert files(vault, "how long polling works")[0] == "c.md"


def test_the_example_garden_says_how_often_to_water_tomatoes(vault):
    garden = Path(__file__).parents[2] / "examples" / "garden"
    vault.write({path.relative_to(garden).as_posix(): path.read_bytes() for path in garden.rglob("*.md")})
    assert texts(vault, "how often to water tomatoes")[0].startswith("We water the tomatoes")
