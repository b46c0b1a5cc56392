import random
from datetime import UTC, datetime

import pytest

from remind_ls.syntax.markdown.parser import parse
from remind_ls.syntax.memory_notes.entities import entities_in, entity_named, type_of_entity
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry, entries_in, write_entry
from tests.support.remembered import PIECES

WHEN = datetime(2026, 3, 2, 9, 15, tzinfo=UTC)


def read(lines):
    return [one.entry for one in entries_in(parse(lines), "2026-03-02-ab")]


@pytest.mark.parametrize("seed", range(4))
def test_any_text_comes_back_exactly_and_touches_no_neighbour(seed):
    chance = random.Random(seed)

    def text():
        return "".join(chance.choices(PIECES, k=chance.randrange(1, 9)))

    for _ in range(250):
        kind = chance.choice([None, "fact", "task"])
        metadata = {text(): text()} | ({"status": "todo", "priority": "p1"} if kind == "task" else {})
        content = f"{text()}x{text()}" if chance.random() < 0.7 else text()
        odd = EpisodeEntry(
            "222222222222",
            content,
            WHEN,
            kind,
            ("tool:a`b &c",),
            0.25,
            metadata,
            deleted=chance.choice([None, None, WHEN]),
        )
        written = [
            EpisodeEntry("111111111111", "before", WHEN),
            odd,
            EpisodeEntry("333333333333", "after", WHEN, "fact"),
        ]
        if content.strip():
            assert read([line for entry in written for line in (*write_entry(entry), "")]) == written


def test_an_episode_reads_as_a_signed_quote():
    entry = EpisodeEntry("4be07c1d9a3f", "TTL is **300** seconds", WHEN, "fact", ("tool:Redis",), 0.5, {"by": "me"})
    assert write_entry(entry) == [
        "> TTL is **300** seconds",
        ">",
        '> — fact · 2026-03-02 09:15:00 +0000 · `tool:Redis` · confidence 0.5 · `{"by": "me"}` ^4be07c1d9a3f',
    ]


@pytest.mark.parametrize(
    ("written", "expected", "kind"),
    [
        ("Person:Ada   Lovelace", "person:ada lovelace", "person"),
        ("file:src/App.py", "file:src/App.py", "file"),
        ("Caching", "subject:caching", "subject"),
        ("function:a::b", "function:a::b", "function"),
        ("planet:Mars", "planet:mars", "other"),
    ],
)
def test_an_entity_has_one_id(written, expected, kind):
    assert (entity_named(written).id, type_of_entity(expected)) == (expected, kind)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "parse_config() in src/App.py raises `KeyMissing`",
            {"function:parse_config", "file:src/App.py", "class:keymissing"},
        ),
        ("Dana said the billing module needs Postgres", {"person:dana", "module:billing", "tool:postgres"}),
        ("Project Atlas is about #caching and concept:auth", {"project:atlas", "subject:caching", "concept:auth"}),
        ("Note: they said to react, see https://example.com/redis/a.html or me@example.com", set()),
    ],
)
def test_entities_are_extracted_where_there_is_little_doubt(text, expected):
    assert {one.id for one in entities_in(text)} == expected
