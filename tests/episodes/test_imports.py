import copy
from contextlib import closing
from operator import itemgetter

import pytest

from remind_ls import Memory, UsageError
from tests.support.drift import marks, said, start
from tests.support.remembered import concepts, edit, episodes, keep, redis_concept
from tests.support.vault import Vault

WHEN = "2026-03-02T09:15:00.123456"
REMINDS = {
    "version": 3,
    "episodes": [
        {
            "id": "0000000a",
            "content": "Queue retries stop after 7 attempts",
            "episode_type": "fact",
            "title": "Retries",
            "entity_ids": ["module:queue"],
            "consolidated": True,
            "created_at": WHEN,
            "embedding": [0.1],
        },
        {
            "id": "0000000b",
            "content": "Drain it",
            "episode_type": "task",
            "metadata": {"status": "blocked", "priority": "p0"},
            "created_at": WHEN,
        },
        {"id": "0000000c", "content": "Wrong", "episode_type": "observation", "created_at": WHEN, "deleted_at": WHEN},
        {
            "id": "0000000d",
            "content": "Small talk",
            "episode_type": "observation",
            "consolidated": True,
            "created_at": WHEN,
        },
    ],
    "concepts": [
        {
            "id": "4be07c1d",
            "title": "Retry policy",
            "summary": "Retries are bounded.",
            "confidence": 0.8,
            "source_episodes": ["0000000a", "ffffffff"],
            "conditions": "production",
            "exceptions": ["billing"],
            "tags": ["queue"],
            "decay_factor": 0.7,
            "access_count": 3,
            "relations": [{"type": "causes", "target_id": "4be07c1e", "strength": 0.6, "context": None}],
        },
        {"id": "4be07c1e", "title": None, "summary": "Failed jobs land in the dead-letter list"},
    ],
    "entities": [{"id": "tool:redis", "type": "tool", "display_name": "Redis"}],
    "mentions": [{"episode_id": "0000000a", "entity_id": "tool:redis"}],
    "entity_relations": [
        {
            "source_id": "module:queue",
            "target_id": "tool:redis",
            "relation_type": "uses",
            "strength": 0.7,
            "source_episode_ids": ["0000000a"],
        }
    ],
}


def test_an_export_of_reminds_is_taken_in_once(vault):
    assert itemgetter("episodes_imported", "concepts_imported")(vault.memory.import_memory(REMINDS)) == (4, 2)
    policy, fact = concepts(vault)["Retry policy"], episodes(vault)["0000000a"]
    assert policy["summary"] == "Retries are bounded.\nQueue retries stop after 7 attempts"
    assert [policy[key] for key in ("confidence", "conditions", "decay_factor", "access_count")] == [
        0.8,
        "production",
        0.7,
        3,
    ]
    assert policy["relations"][0]["target_title"] == "Failed jobs land in the dead-letter list"
    assert (fact["created_at"], fact["title"], fact["entity_ids"]) == (
        WHEN[:19],
        "Retries",
        ["module:queue", "tool:redis"],
    )
    assert vault.memory.inspect_entity("tool:redis")["relations"][0]["strength"] == 0.7
    assert vault.memory.list_tasks()["tasks"][0]["status"] == "blocked" and not episodes(vault, pending=True)
    assert len(vault.memory.list_deleted()["episodes"]) == 1 and vault.memory.check()["problems"] == []
    assert itemgetter("skipped", "snapshot_id")(vault.memory.import_memory(REMINDS)) == (6, None)


def test_our_own_export_gives_the_same_memory_elsewhere(vault, tmp_path):
    vault.memory.import_memory(REMINDS)
    concept = redis_concept(vault)
    edit(vault, concept["file"], "# Redis\n", "# Redis\n\nMy words.\n")
    keep(vault, "Raising the pool size fixed the timeouts", "outcome")
    vault.memory.consolidate(force=True)
    vault.memory.update_concept("4be07c1d", title="Mine", summary="By hand.", exceptions=["none"])
    vault.memory.delete_concept(concepts(vault)["Fixed the timeouts"]["id"])
    keep(vault, "  Odd\r\n```\n<!-- text\n", confidence=0.5)
    other = Vault(tmp_path / "other")
    other.clock.seconds = vault.clock.seconds
    other.memory.import_memory(exported := vault.memory.export_memory())
    again = other.memory.export_memory()
    other.close()
    for one in (exported, again):
        one["concepts"] = {concept["id"]: concept | {"updated_at": None} for concept in one["concepts"]}
    assert again == exported


@pytest.mark.parametrize(
    ("section", "key", "value", "message"),
    [
        ("episodes", "episode_type", "idea", r"episodes\[1\].episode_type must be one of observation"),
        ("episodes", "content", 5, "content must be a string"),
        ("episodes", "created_at", "soon", "created_at must be a time"),
        ("episodes", "metadata", {"status": "open"}, "status must be one of"),
        ("concepts", "relations", [{"type": "likes"}], "type must be one of implies"),
        ("concepts", "summary", "", "summary must be a string that is not empty"),
    ],
)
def test_a_fault_anywhere_imports_nothing(vault, section, key, value, message):
    (data := copy.deepcopy(REMINDS))[section][1][key] = value
    with pytest.raises(UsageError, match=message):
        vault.memory.import_memory(data)
    assert not vault.files()


def test_what_was_private_is_private_after_an_import(vault, tmp_path):
    edit(vault, redis_concept(vault)["file"], "\n---\n", "\nprivate: true\n---\n")
    vault.clock.seconds += 86400
    file = vault.memory.remember("The diagnosis is 42", episode_type="fact")["file"]
    vault.save({file: "---\nprivate: true\n---\n" + vault.read(file)})
    (root := tmp_path / "other").mkdir()
    with Memory(root) as other:
        other.import_memory(vault.memory.export_memory())
        other.remember("The port is 80")
    texts = [path.read_text() for path in root.rglob("*.md")]
    for words, private in (("diagnosis", True), ("# Redis", True), ("port is 80", False)):
        assert ["\nprivate: true\n" in text for text in texts if words in text] == [private]


def test_an_export_keeps_who_said_it_where_and_about_which_code(vault, tmp_path, program):
    program("git")
    key = said(start(vault), "We allow 100 calls a minute", "file:src/limits.py")
    exported = vault.memory.export_memory()
    vault.git("clone", ".", str(tmp_path / "clone"))
    with closing(Vault(tmp_path / "clone")) as clone:
        clone.git("switch", "-c", "other")
        clone.write({"src/limits.py": "BURST = 20\n"})
        clone.memory.import_memory(exported)
        ours = clone.memory.export_memory()["episodes"][0]["remind_ls"]
        assert ours == exported["episodes"][0]["remind_ls"] and all(ours[part] for part in ("author", "commit", "code"))
        assert (ours["branch"], marks(clone, key)) == ("main", ["src/limits.py has changed since"])
