import pytest

from remind_ls.english.claims import claim_in, disagree
from remind_ls.english.comparison import overturns, recurrence_key, says_all_of

CHANGES = [
    ("The database is Postgres", "The database is MySQL"),
    ("I live in Berlin", "I live in Paris"),
    ("Lives in Berlin", "I moved to Paris in March"),
    ("Dana lives in Oslo", "Dana lives in Rome"),
    ("I work at Acme in Berlin", "Works at Globex"),
    ("My editor is Vim", "my editor is helix"),
    ("My editor is Vim", "My editor is Zed, not Vim"),
    ("My email is sam@example.com", "My email is rui@example.com"),
    ("My address is 12 Oak St", "My address is 12 Elm Rd"),
    ("The region is eu-west-1", "The region is us-east-2"),
    ("The port is 80", "The port was changed to 81"),
    ("Deploys run at noon", "Deploys run at 14:00"),
    ("We deploy on Fridays", "We deploy on Mondays"),
    ("We chose Postgres for billing", "We decided to use MySQL for billing"),
]


@pytest.mark.parametrize(
    ("newer", "older", "relation"),
    [
        ("I prefer short answers", "Prefers short replies.", "same"),
        ("I'm based in Porto", "Lives in Porto", "same"),
        ("I moved to Oslo", "Lives in Porto", "overturns"),
        ("Prefers spaces over tabs", "Prefers tabs over spaces", "overturns"),
        ("Use pnpm, not npm", "Always use npm", "overturns"),
        ("I no longer use Vim", "Uses Vim", "overturns"),
        ("Deploys run at 14:00", "Deploys run at noon", "overturns"),
        ("User is learning Go", "User is learning Rust", None),
        ("User is Catholic", "User is Portuguese", None),
        ("My son is allergic to Aspirin", "My son is allergic to Penicillin", None),
        ("The app supports Python 3.12", "The app supports Python 3.11", None),
        ("The database is MySQL", "The database is Postgres. Never drop its tables.", None),
        ("Use gofmt for Go", "Use tabs for Go", None),
        ("Likes coffee", "Likes tea", None),
        ("Use tabs in Makefiles", "Use tabs", None),
        ("Writes C++", "Writes C#", None),
        ("Allergic to shellfish", "Allergic to nuts", None),
        ("My sister's name is Ana", "My name is Rui", None),
        ("Staging port is 5433", "Production port is 5432", None),
    ],
)
def test_how_two_entries_bear_on_each_other(newer, older, relation):
    assert (says_all_of(newer, older), overturns(newer, older)) == (relation == "same", relation == "overturns")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("I live in Berlin", "Lives in Berlin, Germany"),
        ("My name is Sam", "My name is Sam Jones"),
        ("My editor is Vim", "Her editor is Emacs"),
        ("My editor is Vim", "My editor is slow"),
        ("My birthday is May 3", "My birthday is 3 May"),
        ("The port is 80", "The port is configurable"),
        ("The port is 80", "The port is 81 in staging"),
        ("Cache TTL is 300 seconds", "Cache TTL is 5 minutes"),
        ("Deploys run at noon", "Deploys run at 12:00"),
        ("The standup is at 9", "The standup is on Monday"),
        ("We deploy on Fridays", "we deploy on friday"),
    ],
)
def test_what_can_hold_together_is_no_change(first, second):
    assert not disagree(claim_in(first), claim_in(second))
    assert not overturns(first, second) and not overturns(second, first)


@pytest.mark.parametrize(("older", "newer"), CHANGES)
def test_a_change_is_seen_between_entries(older, newer):
    assert overturns(newer, older)


def test_the_same_changes_are_seen_between_episodes(vault):
    # A pair is left out where an earlier one has its subject.
    pairs = [CHANGES[index] for index in (0, 1, 3, 4, 5, 7, 8, 9, 10, 11, 12, 13)]
    texts = {}
    for pair in pairs:
        for text in pair:
            vault.clock.seconds += 60
            texts[vault.memory.remember(text, episode_type="decision" if "billing" in text else "fact")["id"]] = text
    found = vault.memory.consolidate(force=True)["contradiction_details"]
    assert {(texts[change["older_id"]], texts[change["newer_id"]]) for change in found} == set(pairs)


def test_an_episode_without_a_type_can_change_where_the_user_lives(vault):
    older = vault.memory.remember("I live in Berlin")["id"]
    vault.clock.seconds += 60
    newer = vault.memory.remember("I live in Paris")["id"]
    (found,) = vault.memory.consolidate(force=True)["contradiction_details"]
    assert (found["older_id"], found["newer_id"]) == (older, newer)


def test_what_the_user_says_replaces_the_entry_about_the_same_thing(personal):
    personal.add("Our database is Postgres", target="memory")
    personal.say("Our database is MySQL.")
    personal.memory.consolidate_memory()
    assert personal.entries("memory") == ["Our database is MySQL"]
    assert "- Our database is Postgres\n" in personal.read("ARCHIVE.md")


def test_the_keys_that_earlier_versions_stored_still_match():
    texts = ["My editor is Helix", "I use Helix as my editor", "I live in Porto", "Use pnpm, not npm", "Never use tabs"]
    assert [recurrence_key(text) for text in texts] == [
        "editor helix",
        "editor helix",
        "home porto",
        "pnpm > npm",
        "not tab",
    ]
