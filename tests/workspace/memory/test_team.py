"""Two clones change one shared memory, and real git merges them."""

import random
import subprocess
from contextlib import suppress

import pytest

from remind_ls.episodes.storage.reader import episodes_of
from remind_ls.errors import ConflictError, RemindError
from tests.support.data import LONG_RUN
from tests.support.repositories import commit, remembered, status
from tests.support.vault import Vault


class Pair:
    """Ada and Bob have the same task, decision and concept."""

    def __init__(self, ada):
        self.task = ada.memory.task_add("Mend the gate")["id"]
        self.decision = ada.memory.remember("Use SQLite for the cache", episode_type="decision")["id"]
        self.fact = ada.memory.remember("Redis has a TTL of 300", episode_type="fact", entities=["tool:redis"])["id"]
        ada.memory.consolidate(force=True)
        self.concept = next(one["id"] for one in concepts(ada) if self.fact in one["source_episodes"])
        ada.memory.share()
        commit(ada)
        ada.git("clone", ".", "../bob")
        self.ada, self.bob = self.both = ada, Vault(ada.root.with_name("bob"))

    def merge(self):
        """Each merges what the other had before, so the two merges are apart. No commit may change a file."""
        for vault in self.both:
            assert {line[:2] for line in status(vault)} <= {"??"}
            vault.git("add", "-A")
            vault.git("commit", "--allow-empty", "-m", "more")
        for vault, other in (self.both, self.both[::-1]):
            vault.git("fetch", str(other.root), "main")
        for vault in self.both:
            vault.git("merge", "--no-edit", "FETCH_HEAD")
            vault.clock.seconds += 60
        assert state(self.ada) == state(self.bob)


@pytest.fixture
def pair(main):
    yield (made := Pair(main))
    made.bob.close()


def concepts(vault):
    return vault.memory.list_concepts(limit=1000)["concepts"]


def entries(vault):
    vault.memory.compile()
    return {entry.id: entry for entry, _ in episodes_of(vault.workspace.store.episodes.everything(()))}


def disputes(vault, episode_id):
    return {field: [side.value for side in sides] for field, sides in entries(vault)[episode_id].disagreements}


def state(vault):
    keys = ("title", "summary", "source_episodes", "file")
    return entries(vault), {one["id"]: [one[key] for key in keys] for one in concepts(vault)}


def tasks(vault):
    return {task["content"]: task["status"] for task in vault.memory.list_tasks(include_done=True)["tasks"]}


def found(vault, query):
    return [vault.memory.fetch(hit["id"])["nodes"][0]["content"] for hit in vault.memory.search(query)["hits"]]


def edit(vault, subfolder, old, new):
    (file,) = (file for file in (vault.root / "memory" / subfolder).glob("*.md") if old in file.read_text())
    file.write_text(file.read_text().replace(old, new))
    return file


def test_changes_to_different_fields_both_hold_and_the_ids_stay(pair):
    ada, bob = pair.both
    node = ada.memory.pin(pair.task)["id"]
    ada.memory.task_update_status(pair.task, "in_progress")
    bob.memory.update_episode(pair.task, content="Oil the hinge", priority="p0", entities=["tool:oil"])
    pair.merge()
    (task,) = ada.memory.list_tasks(entity="tool:oil", notes=True)["tasks"]
    assert [task[key] for key in ("id", "content", "status", "priority")] == [
        pair.task,
        "Oil the hinge",
        "in_progress",
        "p0",
    ]
    assert task["node_id"] == node and not disputes(ada, pair.task)
    assert ada.memory.list_tasks(notes=True)["checkboxes"] == []
    assert [one["id"] for one in ada.memory.recall("hinge")["episodes"]] == [pair.task]
    assert len(found(ada, "hinge")) == 1 and not any("gate" in text for text in found(ada, "gate"))


@pytest.mark.parametrize("settled", ["blocked", "done"])
def test_two_states_of_a_task_are_a_disagreement_until_one_is_chosen(pair, settled):
    ada, bob = pair.both
    ada.memory.task_update_status(pair.task, "blocked", "No screws")
    bob.memory.task_update_status(pair.task, "in_progress")
    bob.memory.task_update_status(pair.task, "done")
    pair.merge()
    assert disputes(bob, pair.task) == {"status": ["blocked", "done"]}
    (task,) = bob.memory.list_tasks()["tasks"]
    assert task["caveats"] == ["disagreement on its status: blocked (test, main) or done (test, main)"]
    assert task["next_statuses"] == ["blocked", "done", "todo"]
    bob.memory.task_update_status(pair.task, settled)
    pair.merge()
    assert tasks(ada) == {"Mend the gate": settled} and not disputes(ada, pair.task)


def test_the_same_change_twice_is_no_disagreement_even_if_one_went_on(pair):
    ada, bob = pair.both
    bob.clock.seconds -= 3600
    for vault in pair.both:
        vault.memory.task_update_status(pair.task, "in_progress")
        vault.memory.delete_episode(pair.decision)
    bob.memory.task_update_status(pair.task, "done")
    pair.merge()
    assert tasks(ada) == {"Mend the gate": "done"} and not any(entry.disagreements for entry in entries(ada).values())
    assert not found(ada, "SQLite")
    ada.memory.restore_episode(pair.decision)
    pair.merge()
    assert "Use SQLite for the cache" in remembered(bob) and found(bob, "SQLite")


@pytest.mark.parametrize("way", ["supersede", "delete"])
def test_two_successors_disagree_until_one_gives_way(pair, way):
    ada, bob = pair.both
    redis, postgres = (
        vault.memory.remember(text)["id"] for vault, text in ((ada, "Use Valkey"), (bob, "Use Postgres"))
    )
    ada.memory.supersede(pair.decision, redis)
    bob.memory.supersede(pair.decision, postgres)
    pair.merge()
    assert sorted(disputes(ada, pair.decision)["superseded_by"]) == sorted([redis, postgres])
    ada.memory.supersede(redis, postgres) if way == "supersede" else ada.memory.delete_episode(redis)
    pair.merge()
    assert not disputes(bob, pair.decision) and entries(bob)[pair.decision].metadata["superseded_by"] == postgres


def test_boxes_can_be_ticked_by_hand_in_the_task_and_in_a_record(pair):
    ada, bob = pair.both
    ada.memory.task_update_status(pair.task, "in_progress")
    pair.merge()
    edit(bob, "episodes", "[ ]", "[x]")
    assert tasks(bob) == {"Mend the gate": "done"} and not disputes(bob, pair.task)
    ada.memory.task_update_status(pair.task, "done")
    with pytest.raises(ConflictError, match="untick it at memory/changes/"):
        ada.memory.task_update_status(pair.task, "todo")
    edit(ada, "changes", "[x]", "[ ]")
    assert tasks(ada) == {"Mend the gate": "todo"} and not disputes(ada, pair.task)
    ada.memory.task_update_status(pair.task, "blocked")
    assert tasks(ada) == {"Mend the gate": "blocked"} and not disputes(ada, pair.task)


def test_a_formatter_does_not_undo_an_update(pair):
    pair.ada.memory.update_episode(pair.decision, content="Use Valkey")
    edit(pair.ada, "episodes", "Use SQLite", "Use  _SQLite_")
    assert "Use Valkey" in remembered(pair.ada) and not disputes(pair.ada, pair.decision)


def test_two_versions_of_a_concept_become_one_with_all_that_each_had(pair):
    ada, bob = pair.both
    ada.memory.pin(pair.concept)
    ada.memory.update_concept(pair.concept, exceptions=["On Sundays"])
    bob.memory.update_concept(pair.concept, conditions="In production")
    for vault, text in ((ada, "Redis listens on port 6380"), (bob, "Redis evicts by LRU")):
        vault.memory.remember(text, episode_type="fact", entities=["tool:redis"])
        vault.memory.consolidate(force=True)
    pair.merge()
    ada.memory.consolidate(force=True)
    pair.merge()
    (concept,) = (one for one in concepts(bob) if one["id"] == pair.concept)
    assert (concept["exceptions"], concept["conditions"]) == (["On Sundays"], "In production")
    assert concept["instance_count"] == 3 and sum("Sundays" in text for text in found(bob, "Sundays")) == 1
    assert {node.path for node in ada.nodes() if node.pinned} == {concept["file"]}
    bob.memory.delete_concept(pair.concept)
    pair.merge()
    assert pair.concept not in state(ada)[1] and not found(ada, "Sundays")


def test_purging_erases_the_records_and_earlier_concepts_too(pair):
    ada = pair.ada
    ada.memory.update_episode(pair.fact, content="Redis has a TTL of 300, says Zanzibar")
    ada.memory.consolidate(force=True)
    pair.merge()
    ada.memory.delete_episode(pair.fact)
    ada.memory.task_update_status(pair.task, "in_progress")
    ada.memory.purge_episode(pair.fact)
    assert not any(b"TTL" in data for data in ada.files().values())
    assert tasks(ada) == {"Mend the gate": "in_progress"} and "in progress" in found(ada, "gate")[0]


def test_a_branch_merges_again_after_a_squash(pair):
    ada = pair.ada
    ada.git("checkout", "-b", "side")
    for text in ("The pump leaks", "The hose leaks"):
        ada.memory.remember(text), ada.memory.write(f"{text} badly.")
        commit(ada)
        ada.git("checkout", "main")
        ada.git("merge", "--squash", "side")
        commit(ada)
        ada.git("checkout", "side")
    assert {"The pump leaks", "The hose leaks"} < set(remembered(ada))


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_a_git_conflict_shows_both_sides_and_is_never_written(pair, style):
    ada, bob = pair.both
    before = set(entries(ada))
    for vault, box, store in ((ada, "[x]", "Valkey"), (bob, "[/]", "Postgres")):
        edit(vault, "episodes", "[ ]", box)
        edit(vault, "episodes", "SQLite", store)
        vault.memory.compile()
        commit(vault)
    for vault, other in (pair.both, pair.both[::-1]):
        with pytest.raises(subprocess.CalledProcessError):
            vault.git("-c", f"merge.conflictStyle={style}", "pull", "--no-rebase", str(other.root), "main")
        (path,) = (line[3:] for line in status(vault) if line.startswith("UU"))
        conflicted = vault.read(path)
        assert set(entries(vault)) == before and entries(vault)[pair.task].conflicted_file == path
        assert disputes(vault, pair.task) == {"status": ["in_progress", "done"]}
        assert sorted(disputes(vault, pair.decision)["content"]) == [
            f"Use {s} for the cache" for s in ("Postgres", "Valkey")
        ]
        (task,) = vault.memory.list_tasks()["tasks"]
        assert task["id"] == pair.task and f"git conflict in {path}" in task["caveats"]
        for word in ("Postgres", "Valkey"):
            (hit,) = (one for one in vault.memory.recall(word)["episodes"] if one["id"] == pair.decision)
            assert word in hit["caveats"][0] and hit["caveats"][1] == f"git conflict in {path}"
        added = vault.memory.remember("The pump leaks")["id"]
        vault.memory.consolidate(force=True), vault.memory.share()
        vault.memory.update_episode(pair.fact, content="Redis has a TTL of 600")
        for write in (
            lambda m=vault.memory: m.purge_episode(pair.fact),
            lambda m=vault.memory, p=path: m.mv(p, "x.md"),
        ):
            with pytest.raises(RemindError, match="has a git conflict"):
                write()
        assert vault.read(path) == conflicted and set(entries(vault)) == before | {added}
        vault.git("checkout", "--theirs", path)
        assert not any(entry.disagreements or entry.conflicted_file for entry in entries(vault).values())
        assert tasks(vault) == {"Mend the gate": "in_progress" if vault is ada else "done"}


def change_something(vault, chance):
    memory = vault.memory
    known = list(entries(vault).values())
    one, other = chance.choice(known).id, chance.choice(known).id
    task = chance.choice([entry for entry in known if entry.type == "task"]).id
    concept = chance.choice([*state(vault)[1], "none"])
    text = f"Redis has {chance.choice(['port', 'limit', 'size'])} {chance.randrange(1000)}"
    changes = [
        lambda: memory.remember(text, episode_type="fact", entities=["tool:redis"]),
        lambda: memory.task_add(text),
        lambda: memory.write(text),
        *[lambda: memory.task_update_status(task, chance.choice(["todo", "in_progress", "blocked", "done"]))] * 4,
        *[lambda: memory.update_episode(one, content=text)] * 2,
        lambda: memory.update_episode(task, priority=chance.choice(["p0", "p2"])),
        lambda: memory.supersede(one, other),
        lambda: memory.delete_episode(one),
        lambda: memory.restore_episode(one),
        *[lambda: memory.consolidate(force=True)] * 2,
        lambda: memory.reconsolidate(),
        lambda: memory.update_concept(concept, summary=text),
        lambda: memory.delete_concept(concept),
        lambda: memory.share(),
    ]
    vault.clock.seconds += chance.randrange(-100, 200)
    with suppress(RemindError):  # Such as a task that cannot take that state.
        chance.choice(changes)()


@pytest.mark.parametrize("seed", range(30 if LONG_RUN else 2))
def test_random_changes_in_two_clones_merge_to_one_state(pair, seed):
    chance = random.Random(seed)
    for _ in range(4):
        for _ in range(14):
            change_something(chance.choice(pair.both), chance)
        ids = {*entries(pair.ada), *entries(pair.bob)}
        pair.merge()
        assert set(entries(pair.ada)) == ids
    assert len(list((pair.ada.root / "memory" / "changes").iterdir())) > 2
    pair.ada.git("clone", ".", "../newcomer")
    newcomer = Vault(pair.ada.root.with_name("newcomer"))
    assert state(newcomer) == state(pair.ada)
    newcomer.close()


def test_a_list_that_was_typed_into_a_shared_note_is_changed_by_records_too(pair):
    ada, bob = pair.both
    ada.write(
        {"memory/episodes/2023-11-15.md": "- [ ] Paint the shed\n- Redis runs on the old laptop\n- Hail is due\n"}
    )
    pair.merge()
    ids = {entry.content.split()[0]: entry.id for entry in entries(bob).values() if not entry.signed}
    bob.memory.task_update_status(ids["Paint"], "blocked")
    ada.memory.delete_episode(ids["Hail"])
    ada.memory.consolidate(force=True)
    pair.merge()
    assert tasks(ada)["Paint the shed"] == "blocked" and not found(bob, "hail") and found(bob, "shed")
    assert ada.memory.check()["problems"] == []


def test_recall_and_search_show_a_disagreement_and_choosing_the_shown_value_settles_it(pair):
    for vault, name in zip(pair.both, ("Valkey", "Postgres"), strict=True):
        vault.memory.update_episode(pair.fact, content=f"{name} keeps the sessions")
        vault.memory.supersede(pair.decision, vault.memory.remember(f"Use {name}")["id"])
    pair.merge()
    memory = pair.ada.memory
    (fact,) = [episode for episode in memory.recall("sessions")["episodes"] if episode["id"] == pair.fact]
    hits = memory.search("SQLite in:episodes")["hits"]
    assert "Valkey" in fact["caveats"][0] and "Postgres" in fact["caveats"][0]
    assert any("disagreement on what replaces it" in str(hit.get("caveats")) for hit in hits)
    memory.update_episode(pair.fact, content=fact["content"])
    memory.supersede(pair.decision, entries(pair.ada)[pair.decision].metadata["superseded_by"])
    pair.merge()
    assert not any(entry.disagreements for entry in entries(pair.bob).values())
