import pytest

from remind_ls import ConflictError
from remind_ls.history import review


@pytest.fixture
def session(vault):
    vault.save({"a.md": "# A\n\nOne.\n\nTwo.\n"})
    return vault.memory._session


def acting_as(vault, author, minutes_later=0):
    vault.clock.seconds += minutes_later * 60 + 1
    vault.workspace.author = author
    return vault.memory


def listed(session):
    return [(one["author"], [item["label"] for item in one["items"]]) for one in review.review(session)["groups"]]


def key(session, label):
    (found,) = (i["key"] for one in review.review(session)["groups"] for i in one["items"] if i["label"] == label)
    return found


def test_work_is_grouped_by_author_and_pause(vault, session):
    acting_as(vault, "agent ada").write("Early.")
    acting_as(vault, "agent ada", 31).write("Uno.", anchor="a.md:3")
    acting_as(vault, "command line").write("From a hook.")
    acting_as(vault, "agent ada", 29).write("Late.")
    assert listed(session) == [
        ("agent ada", ["Late.", "One."]),
        ("command line", ["From a hook."]),
        ("agent ada", ["Early."]),
    ]


def test_a_persons_own_writing_is_never_offered_for_undoing(vault, session):
    acting_as(vault, "an editor").write("Mine.")
    acting_as(vault, "command line").write("Dos.", anchor="a.md:5", apply=True)
    vault.write({"b.md": "Typed by hand.\n"})
    acting_as(vault, "agent ada").compile(message="catching up")
    assert listed(session) == []


def test_an_agents_edit_to_a_note_is_shown_and_undone(vault, session):
    acting_as(vault, "agent ada").write("Uno.", anchor="a.md:3", apply=True)
    item = review.review_item(session, key=key(session, "rewrite “Uno.”"))
    assert item["sides"] == [{"file": "a.md", "old": "# A\n\nOne.\n\nTwo.\n", "new": "# A\n\nUno.\n\nTwo.\n"}]
    acting_as(vault, "an editor")
    assert review.decide(session, [item["key"]], "undo")["waiting"] == 0
    assert vault.read("a.md") == "# A\n\nOne.\n\nTwo.\n"


@pytest.mark.parametrize("undone", ["First.", "Second.", "Third."])
def test_any_one_of_a_days_writes_can_be_undone(vault, session, undone):
    texts = ["First.", "Second.", "Third."]
    for text in texts:
        file = acting_as(vault, "agent ada").write(text)["node"]["file"]
    acting_as(vault, "an editor")
    review.decide(session, [key(session, undone)], "undo")
    assert [text for text in texts if text not in vault.read(file)] == [undone]
    assert vault.read(file).startswith("# 2023-11-1")


def test_accepting_a_group_goes_on_past_a_stale_revision(vault, session):
    agent = acting_as(vault, "agent ada")
    agent.write("Kept.")
    agent.write("Uno.", anchor="a.md:3")
    agent.write("Dos.", anchor="a.md:5")
    acting_as(vault, "an editor")
    vault.save({"a.md": "# A\n\nOne.\n\nTwo or so.\n"})
    (group,) = review.review(session)["groups"]
    result = review.decide(session, [item["key"] for item in group["items"]], "accept")
    assert (result["done"], len(result["refused"]), result["waiting"]) == (2, 1, 1)
    assert vault.read("a.md") == "# A\n\nUno.\n\nTwo or so.\n"


def test_a_revision_that_was_replaced_after_it_was_shown_is_not_accepted(vault, session):
    acting_as(vault, "agent ada").write("Uno.", anchor="a.md:3")
    shown = review.review_item(session, node_id=vault.id("One."))
    assert shown["sides"] == [{"file": "a.md", "old": "One.", "new": "Uno."}]
    vault.memory.write("Something else.", anchor="a.md:3")
    with pytest.raises(ConflictError, match="meanwhile"):
        review.decide(session, [shown["key"]], "accept")
    assert "One." in vault.read("a.md")


def test_what_a_rollback_removed_leaves_the_review_until_that_is_undone(vault, session):
    kept = acting_as(vault, "agent ada").write("Kept.")["snapshot_id"]
    vault.memory.write("Dropped.")
    last = vault.memory.write("Uno.", anchor="a.md:3", apply=True)["snapshot_id"]
    everything = listed(session)
    acting_as(vault, "an editor").rollback(kept)
    assert listed(session) == [("agent ada", ["Kept."])]
    vault.memory.rollback(last)
    assert listed(session) == everything
