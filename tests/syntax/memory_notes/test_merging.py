import json
from dataclasses import replace
from datetime import UTC, datetime

import pytest

from remind_ls.syntax.markdown.parser import parse
from remind_ls.syntax.memory_notes.changes import as_entry, read_change
from remind_ls.syntax.memory_notes.conflicts import has_conflict
from remind_ls.syntax.memory_notes.disputes import disputes_of
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry, entries_in, write_entry
from remind_ls.syntax.memory_notes.merging import FieldHistory
from remind_ls.syntax.secrets.detector import redact

NOW = datetime(2026, 3, 2, tzinfo=UTC)
TASK = EpisodeEntry("4be07c1d9a3f", "Mend the gate", NOW, "task", metadata={"status": "todo", "priority": "p1"})


def through_a_note(entry):
    ((found, *_),) = entries_in(parse(write_entry(entry)), "2026-03-02")
    return found


def record(author, field, **changes):
    after = {field: FieldHistory([(TASK, "")], []).names(field)}
    written = as_entry(EpisodeEntry(author * 4, "", NOW, author=author), replace(TASK, **changes), after)
    return read_change(through_a_note(written))


@pytest.mark.parametrize("field", ["type", "entities", "confidence", "deleted", "found", "status", "superseded_by"])
@pytest.mark.parametrize("value", [None, 7, "odd", [], [1], {"a": []}])
def test_any_value_in_a_record_leaves_an_episode_that_can_be_written(field, value):
    remarks = (f"changes `{TASK.id}`", f"sets `{json.dumps({field: value})}`", f"after `{json.dumps({field: value})}`")
    change = read_change(through_a_note(EpisodeEntry("91c2d07e55ab", "Mend the gate", NOW, remarks=remarks)))
    merged = FieldHistory([(TASK, "")], [change]).merged()
    assert through_a_note(merged).content == TASK.content and not merged.deleted


def test_a_key_of_the_metadata_may_have_the_name_of_a_field():
    change = record("Ada", "metadata.type", metadata=TASK.metadata | {"type": "chore"})
    merged = FieldHistory([(TASK, "")], [change]).merged()
    assert (merged.type, merged.metadata["type"]) == ("task", "chore")


def test_a_disagreement_names_both_sides_without_their_secrets():
    changes = [
        record(name, "content", content=f"Mend the {part}") for name, part in (("Ada", "hinge"), ("Bob", "latch"))
    ]
    changes += (record(name, "db_password", metadata={"db_password": f"hunter22{name}"}) for name in ("Cy", "Di"))
    text, secret = disputes_of(FieldHistory([(TASK, "")], changes).merged(), redact)
    assert text == 'disagreement on its text: "Mend the latch" (Bob) or "Mend the hinge" (Ada)'
    assert "db_password" in secret and "hunter22" not in secret


def test_markers_in_a_block_of_code_are_no_conflict():
    conflict = "<<<<<<< HEAD\r\nOurs\r\n======= \rTheirs\r\n>>>>>>> side\r\n"
    assert has_conflict(conflict) and not has_conflict(f"```\n{conflict}```\n")
