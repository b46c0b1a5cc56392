import re

import pytest

from remind_ls import RemindError
from remind_ls.nodes.refusals import WITHOUT_IDS, without_ids


def test_each_refusal_that_names_a_node_has_words_without_its_id(vault):
    note = "---\na: b\n---\n\n# A\n\nOne.\n\n# B\n\nTwo.\n\nThree.\n\nFour.\n\nFive.\n\n# Empty\n"
    vault.save({"a.md": note, "data.json": '{"size": 1}'})
    memory = vault.memory
    front, one, two, three, four, five, empty = (
        memory.node_at("a.md", line)["id"] for line in (1, 7, 11, 13, 15, 17, 19)
    )
    derived = memory.node_at("data.json", 1)["id"]
    memory.summarize("a.md:5", "Short.")
    memory.forget(two)
    memory.write("Tres.", anchor=three)
    first_rewrite = memory.write("Cinco.", anchor=five)["snapshot_id"]
    memory.write("Cinq.", anchor=five)
    vault.save({"a.md": note.replace("Three.", "Three more.").replace("Four.\n\n", ""), "data.json": '{"size": 2}'})
    calls = {
        "no-node": lambda: memory.pin("A" * 11),
        "node-removed": lambda: memory.pin(four),
        "node-forgotten": lambda: memory.pin(two),
        "no-revision": lambda: memory.accept(empty),
        "stale-revision": lambda: memory.accept(three),
        "revised-again": lambda: memory.revert(first_rewrite),
        "under-summary": lambda: memory.write("Uno.", anchor=one),
        "front-matter": lambda: memory.summarize(front, "Short."),
        "empty-section": lambda: memory.summarize(empty, "Short."),
        "derived-edit": lambda: memory.write("Big.", anchor=derived, apply=True),
        "derived-restore": lambda: memory.rollback(1, node_id=derived),
    }
    assert calls.keys() == WITHOUT_IDS.keys()
    id_or_place = re.compile(r"\b(block|of|found:) [0-9A-Za-z]{11}\b|\ba\.md:[0-9]+")
    for code, call in calls.items():
        with pytest.raises(RemindError, match=id_or_place) as refusal:
            call()
        assert refusal.value.code == code
        assert not id_or_place.search(without_ids(refusal.value))
