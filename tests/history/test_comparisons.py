import pytest

from remind_ls import ConflictError
from remind_ls.history import comparisons
from tests.support.vault import LONG_TEXT


@pytest.fixture
def session(vault):
    vault.save({"a.md": f"# A\n\n## Long\n\n{LONG_TEXT}\n\n\n- a list\n\n## Short\n\nOne.\n", "b.md": "B.\n"})
    return vault.memory._session


def test_versions_are_named_without_ids_or_numbers(vault, session):
    vault.memory.summarize("a.md:3", "Trays.")
    vault.memory.forget("b.md:1")
    vault.memory.rollback(1)
    found = comparisons.versions(session, limit=3)
    titles = [one["title"] for one in found["versions"]]
    assert titles[0].startswith("roll back to 2023-11-1")
    assert (titles[1:], found["has_more"]) == (["forget “B.”", "summarize “Long”"], True)


def test_changes_are_net_and_follow_a_renamed_note(vault, session):
    first = vault.read("a.md")
    vault.save({"a.md": first.replace("One.", "One or two.") + "\nPassing.\n", "b.md": "B, too.\n"})
    vault.save({"a.md": first.replace("One.", "One or three.")})
    vault.memory.mv("a.md", "c.md")
    found = comparisons.changes(session, 1, file="c.md")
    passing, change = (one for note in found["notes"] for one in note["changes"])
    assert (passing["op"], passing["old"]) == ("added and removed", "Passing.")
    assert (change["old"], change["new"], change["place"]) == ("One.", "One or three.", {"file": "c.md", "line": 12})
    whole = comparisons.note_between(session, "c.md", 1, found["until"])
    assert (whole["old"], whole["new"]) == (first, vault.read("c.md"))


def test_a_rollback_goes_ahead_only_as_it_was_shown_and_can_be_undone(vault, session):
    vault.save({"b.md": "Bee.\r\n", "new.md": "New.\n"})
    plan = comparisons.plan_rollback(session, 1)
    assert plan["sides"] == [
        {"file": "b.md", "old": "Bee.\n", "new": "B.\n"},
        {"file": "new.md", "old": "New.\n", "new": None},
    ]
    assert plan["effects"] == "changes 1 note, deletes 1 note"
    before = vault.write({"new.md": "Newer.\n"}).files()
    with pytest.raises(ConflictError) as refusal:
        comparisons.rollback(session, 1, plan["seen"])
    assert (refusal.value.code, vault.files()) == ("changed", before)
    done = comparisons.rollback(session, 1, comparisons.plan_rollback(session, 1)["seen"])
    assert vault.read("b.md") == "B.\n"
    vault.memory.rollback(done["undo"])
    assert vault.files() == before


def test_a_summary_is_kept_only_for_the_text_that_it_was_written_for(vault, session):
    proposal = comparisons.propose_summary(session, "a.md:3")
    assert proposal["original"] == f"{LONG_TEXT}\n\n\n- a list"
    assert 0 < proposal["summary_tokens"] < proposal["tokens"]
    vault.save({"a.md": vault.read("a.md").replace("a list", "my list")})
    with pytest.raises(ConflictError, match="edited meanwhile"):
        comparisons.keep_summary(session, "a.md:3", "Trays.", original=proposal["original"], apply=True)
    assert "my list" in vault.read("a.md")


def test_text_too_short_for_the_summariser_can_still_be_summarised_by_hand(session):
    proposal = comparisons.propose_summary(session, "b.md:1")
    assert (proposal["original"], proposal["summary"]) == ("B.", "")
    assert "too short" in proposal["refusal"]


def test_a_summarised_section_is_one_change_and_its_paragraphs_are_not_removed(vault, session):
    since = vault.save({"s.md": "# S\n\nFirst part.\n\nSecond part.\n"})

    def listed():
        notes = comparisons.changes(session, since)["notes"]
        return [(one["op"], one["old"], one["new"]) for note in notes for one in note["changes"]]

    vault.memory.summarize("s.md:1", "Two parts.")
    assert listed() == [("summarised", "First part.\n\nSecond part.", "Two parts.")]
    assert comparisons.propose_summary(session, "s.md:3")["summary"] == "Two parts."
    vault.save({"s.md": "# S\n\nFirst part.\n\nSecond part, longer.\n"})
    vault.memory.discard("s.md:1")
    assert listed() == [("changed", "Second part.", "Second part, longer.")]


def test_deleted_blocks_and_notes_are_listed_with_their_way_back(vault, session):
    text = "# Gone\n\nWhole note.\n"
    vault.save({"gone.md": text, "b.md": "B.\n\nPassing thought.\n"})
    vault.save({"b.md": "B.\n"})
    (vault.root / "gone.md").unlink()
    vault.save({})
    found = comparisons.deleted(session)["items"]
    assert [(one["kind"], one["label"]) for one in found] == [("note", "gone.md"), ("block", "Passing thought.")]
    for one in found:
        vault.memory.rollback(**{key: value for key, value in one["restore"].items() if key != "created_at"})
    assert (vault.read("gone.md"), vault.read("b.md")) == (text, "B.\n\nPassing thought.\n")
    assert comparisons.deleted(session)["items"] == []
