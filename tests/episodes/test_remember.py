import shutil
import unicodedata

import pytest

from remind_ls import Memory, NotFoundError, UsageError
from remind_ls.syntax.memory_notes.episodes import TYPES
from tests.support.remembered import all_text, concepts, edit, episodes, keep, redis_concept
from tests.support.vault import Vault


def test_each_type_is_kept_on_disk_with_its_details(vault, stand_in):
    stand_in.choose()
    for kind in TYPES:
        made = vault.memory.remember(
            f"A {kind}", episode_type=kind, entities=["tool:Redis,concept:auth"], metadata={"n": [1]}, confidence=7
        )
        assert f"^{made['id']}" in vault.read(made["file"])
        assert (made["episode_type"], made["entity_ids"]) == (kind, ["tool:redis", "concept:auth"])
        assert (made["metadata"]["n"], made["confidence"], made["consolidated"]) == ([1], 1.0, False)
    assert len(episodes(vault)) == 10 and not concepts(vault) and not stand_in.requests


def test_an_episode_is_a_node_with_search_heat_history_and_rollback(vault):
    first = vault.memory.remember("Frost came early")
    vault.memory.update_episode(first["id"], content="Frost came late")
    (hit,) = vault.memory.search("frost")["hits"]
    assert (hit["id"], hit["label"]) == (first["node_id"], "Frost came late")
    assert [one["op"] for one in vault.memory.history(hit["id"])["changes"]] == ["add", "mod"]
    vault.memory.rollback(first["snapshot_id"])
    assert episodes(vault)[first["id"]]["content"] == "Frost came early"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"episode_type": "idea"}, "one of observation, decision"),
        ({"content": " \n"}, "content is empty"),
        ({"entities": ["tool:"]}, "type out of file, function"),
        ({"metadata": "{}"}, "a JSON object"),
        ({"metadata": {"a": float("nan")}}, "a JSON object"),
        ({"confidence": float("nan")}, "a number"),
        ({"episode_type": "outcome", "metadata": {"result": "fine"}}, "one of success, failure, partial"),
        ({"episode_type": "task", "metadata": {"status": "open"}}, "one of in_progress, blocked"),
    ],
)
def test_bad_input_is_refused_with_the_choices_and_nothing_is_written(vault, given, message):
    with pytest.raises(UsageError, match=message):
        vault.memory.remember(**{"content": "x"} | given)
    assert not list(vault.root.iterdir())


def test_an_update_resets_the_episode_and_mends_its_concept_in_one_snapshot(vault):
    fact = redis_concept(vault)["source_episodes"][0]
    vault.memory.update_episode(fact, metadata={"a": 1, "b": 2})
    assert episodes(vault)[fact]["consolidated"]
    before = vault.files()
    result = vault.memory.update_episode(fact, content="Redis cache TTL is 900 seconds", metadata={"a": None})
    assert (result["consolidated"], result["metadata"], result["changed"]) == (False, {"b": 2}, ["content", "a"])
    assert "900 seconds" in concepts(vault)["Redis"]["summary"] and "300 seconds" not in all_text(vault)
    vault.memory.revert(result["snapshot_id"])
    assert vault.files() == before


def test_extracted_entities_follow_the_text_and_one_name_can_have_two_types(vault):
    one = keep(vault, "We moved to Postgres")
    assert vault.memory.update_episode(one, content="We moved to SQLite")["entity_ids"] == ["tool:sqlite"]
    keep(vault, "x", None, "person:Jordan", "project:jordan")
    assert {one["id"] for one in vault.memory.entities()["entities"]} == {
        "tool:sqlite",
        "person:jordan",
        "project:jordan",
    }


def test_a_relation_between_entities_grows_with_each_episode(vault):
    for text in ("The auth module uses Redis", "The auth module uses Redis for tokens"):
        keep(vault, text)
    (relation,) = vault.memory.inspect_entity("redis")["relations"]
    assert [relation[key] for key in ("source_id", "relation_type", "strength", "episode_count")] == [
        "module:auth",
        "uses",
        0.6,
        2,
    ]
    with pytest.raises(NotFoundError, match="`entities` lists them"):
        vault.memory.inspect_entity("tool:nothing")


def test_edits_by_hand_are_picked_up(vault):
    made = vault.memory.remember("Beans need poles")
    edit(vault, made["file"], "poles\n>\n> — ", "nets\n>\n> — decision · ")
    vault.save({made["file"]: vault.read(made["file"]) + "Peas need nothing\n\n- [ ] Buy nets\n"})
    assert {one["content"]: one["episode_type"] for one in episodes(vault).values()} == {
        "Beans need nets": "decision",
        "Peas need nothing": "observation",
        "Buy nets": "task",
    }
    vault.memory.consolidate(force=True)
    assert vault.memory.check()["problems"] == [], "a line that a concept cites has been given its id"


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: unicodedata.normalize("NFD", text).rstrip().encode(),
    ],
)
def test_notes_that_an_editor_saved_its_own_way_mean_the_same(vault, saved):
    redis_concept(vault)
    keep(vault, "Two\nlines")
    before = episodes(vault), concepts(vault)
    vault.save({path: saved(data.decode()) for path, data in vault.files().items()})
    assert (episodes(vault), concepts(vault)) == before
    keep(vault, "Redis is at 北京", None, "tool:redis")
    assert vault.memory.consolidate(force=True)["episodes_processed"] == 2
    assert "北京" in concepts(vault)["Redis"]["summary"]
    assert len(episodes(vault)) == 5


def test_everything_comes_back_from_the_files(vault, home):
    redis_concept(vault)
    keep(vault, "Had lunch")
    vault.memory.consolidate(force=True)
    vault.memory.delete_episode(keep(vault, "Wrong"))
    vault.memory.task_update_status(keep(vault, "Rotate keys", "task"), "blocked", "no access")
    keep(vault, "Still pending")
    before = vault.memory.export_memory()
    vault.close()
    shutil.rmtree(home / "workspaces")
    assert vault.memory.export_memory() == before and before["stats"]["unconsolidated_episodes"] == 1


def test_a_large_note_rolls_over(vault):
    ids = [keep(vault, f"{number} " + "long " * 800) for number in range(7)]
    assert len(vault.files()) == 3 and list(episodes(vault)) == ids[::-1]


def test_two_branches_that_both_remembered_and_consolidated_merge(vault, program):
    program("git")
    vault.git("init", "-b", "main")
    redis_concept(vault)
    vault.memory.share()

    def commit():
        vault.git("add", "-A")
        vault.git("commit", "-m", "more")

    commit()
    vault.git("checkout", "-b", "side")
    keep(vault, "Redis on the side")
    vault.memory.consolidate(force=True)
    keep(vault, "On the side")
    commit()
    vault.git("checkout", "main")
    keep(vault, "Redis on main")
    keep(vault, "Redis again")
    vault.memory.consolidate(force=True)
    keep(vault, "On main")
    commit()
    vault.git("merge", "side", "-m", "merge")
    assert {one["content"] for one in episodes(vault, pending=True).values()} == {"On main"}  # Main saw the side's.
    assert "On the side" in {one["content"] for one in episodes(vault).values()}
    assert concepts(vault)["Redis"]["instance_count"] == 6
    vault.memory.consolidate(force=True)
    text = vault.read(concepts(vault)["Redis"]["file"])
    assert [text.count(part) for part in ("\nconfidence:", "\nupdated:", "<!--", "Redis on", "\n- ")] == [1, 1, 1, 2, 6]


def test_two_laptops_write_different_notes_and_a_conflicted_copy_adds_nothing(vault, tmp_path):
    mine = vault.memory.remember("Frost")
    with Memory(vault.root, db=tmp_path / "laptop.db") as other:
        other._session.workspace.clock = vault.clock
        assert other.remember("There")["file"] != mine["file"]
    shutil.copy(vault.root / mine["file"], vault.root / mine["file"].replace(".md", " (conflicted copy).md"))
    assert sorted(one["content"] for one in episodes(vault).values()) == ["Frost", "There"]
    vault.memory.delete_episode(mine["id"])
    assert not vault.memory.search("frost")["hits"]


def test_a_users_own_memory_folder_is_left_alone(tmp_path):
    vault = Vault(tmp_path / "other").write({"memory/episodes/2026-01-01.md": "Mine.\n"})
    assert vault.memory.remember("Ours")["file"].startswith("remind-memory/") and len(episodes(vault)) == 1
    vault.close()


def test_episodes_are_listed_by_date(vault):
    old = keep(vault, "Old")
    vault.clock.seconds += 5 * 86400
    new = keep(vault, "New")
    day = episodes(vault)[old]["created_at"][:10]
    assert (list(episodes(vault, end_date=day)), list(episodes(vault, start_date=day))) == ([old], [new, old])
    with pytest.raises(UsageError, match="such as 2026-03-02"):
        episodes(vault, start_date="some day")
