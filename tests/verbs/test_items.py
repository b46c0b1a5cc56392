"""Any id, place or name works in every verb that takes an item."""

import re

import pytest

from remind_ls import Memory, RemindError
from remind_ls.errors import ConflictError, NotFoundError, UsageError
from tests.support.personal import KEY
from tests.support.remembered import concepts, edit, episodes, keep, redis_concept
from tests.support.seen import as_agent

PLAN = (
    "---\naliases: [The scheme]\n---\n# Garden plan\n\nSow leeks in [[beds]].\n\n## Budget\n\nSpend little on leeks.\n"
)
NOTES = {
    "work/plan.md": PLAN,
    "beds.md": "Raised beds.\n\nLeeks like them.\n",
    "motto.md": "Dig deep, and dig often.\n",
}


@pytest.fixture
def names(vault, personal):
    """A name for each kind of item, with words that its text has."""
    vault.write(NOTES)
    concept = redis_concept(vault)
    episode = keep(vault, "The shed key hangs by the door")
    personal.add("Prefers short answers")
    message = personal.say("The launch is in May")["id"]
    (entry,) = vault.memory.search("short in:personal")["hits"]
    day = episodes(vault)[episode]
    return {
        "node id": (vault.id("Spend little"), "Spend little"),
        "place": ("work/plan.md:10", "Spend little"),
        "place by name": ("Garden plan:10", "Spend little"),
        "heading": ("[[plan#Budget]]", "Budget"),
        "path": ("motto.md", "Dig deep"),
        "name": ("motto", "Dig deep"),
        "title": ("garden PLAN", "Garden plan"),
        "alias": ("The scheme", "Garden plan"),
        "episode": (episode, "shed key"),
        "episode prefix": (episode[:6], "shed key"),
        "episode node": (day["node_id"], "shed key"),
        "episode place": (f"{day['file']}:{day['line']}", "shed key"),
        "concept": (concept["id"], "Redis"),
        "concept prefix": (concept["id"][:6], "Redis"),
        "concept title": ("Redis", "Redis"),
        "entry": (entry["id"], "short answers"),
        "entry place": (f"{entry['file']}:{entry['line']}", "short answers"),
        "message": (f"message:{message}", "launch"),
        "message number": (str(message), "launch"),
    }


EPISODE = {"episode", "episode prefix", "episode node", "episode place"}
CONCEPT = {"concept", "concept prefix", "concept title"}
ENTRY = {"entry", "entry place"}
MESSAGE = {"message", "message number"}
LONG_NOTE = {"title", "alias"}
NOTE = {"node id", "place", "place by name", "heading", "path", "name"} | LONG_NOTE
USER = ENTRY | MESSAGE

SWEEP = {
    "fetch": (lambda memory, name: memory.fetch(name), set()),
    "fetch_batch": (lambda memory, name: memory.fetch_batch([name])["nodes"][0], set()),
    "similar": (lambda memory, name: memory.similar(name), set()),
    "history": (lambda memory, name: memory.history(name)["changes"][0], MESSAGE),
    "pin": (lambda memory, name: memory.pin(name), MESSAGE),
    "unpin": (lambda memory, name: memory.unpin(name), MESSAGE),
    "keep_warm": (lambda memory, name: memory.keep_warm(name), USER),
    "tree": (lambda memory, name: memory.tree(root=name)["roots"][0], USER),
    "related": (lambda memory, name: memory.related(name), USER),
    "relate": (lambda memory, name: memory.relate(name, target_id="beds"), USER),
    "relate to": (lambda memory, name: memory.relate("beds", target_id=name), USER),
    "rollback": (lambda memory, name: memory.rollback(1, node_id=name, dry_run=True), USER),
    "backlinks": (lambda memory, name: memory.backlinks(name), USER),
    "snapshots": (lambda memory, name: memory.snapshots(file=name)["snapshots"][0], USER),
    "check": (lambda memory, name: memory.check(name), USER),
    "summarize": (lambda memory, name: memory.summarize(name, "Short.", dry_run=True), USER | EPISODE | CONCEPT),
    "update_episode": (lambda memory, name: memory.update_episode(name, priority="p1"), NOTE | CONCEPT | USER),
    "inspect_concept": (lambda memory, name: memory.inspect_concept(name), NOTE | EPISODE | USER),
}


def test_every_kind_works_in_every_verb_or_is_told_which_verb_to_use(vault, names):
    for verb, (call, refused) in SWEEP.items():
        for kind, (name, _) in names.items():
            if kind not in refused:
                assert call(vault.memory, name), (verb, kind)
                continue
            if kind == "message number":  # Where no message will do, a bare number is just an unknown name.
                continue
            with pytest.raises(RemindError, match=r"`[a-z -]+`") as refusal:
                call(vault.memory, name)
            assert refusal.value.code == "wrong-kind", (verb, kind, str(refusal.value))


def test_each_name_fetches_its_own_item(vault, names):
    for kind, (name, words) in names.items():
        assert words in vault.memory.fetch(name)["nodes"][0]["content"], kind


@pytest.mark.parametrize("kind", ["place", "heading", "name", "episode prefix", "episode node", "concept", "entry"])
def test_write_and_forget_take_every_kind(vault, names, kind):
    def found():
        return [hit["id"] for hit in vault.memory.search("quinces in:all", peek=True)["hits"]]

    name = names[kind][0]
    vault.memory.write("## Likes quinces" if kind == "heading" else "Likes quinces", anchor=name)
    (hit,) = found()
    vault.memory.forget(hit if kind == "entry" else name, mode="cascade")
    assert found() == []


def test_a_message_is_neither_rewritten_nor_forgotten(vault, names):
    name = names["message"][0]
    for call in (lambda: vault.memory.write("June", anchor=name), lambda: vault.memory.forget(name)):
        with pytest.raises(UsageError, match="`messages purge` erases its conversation, 'one'"):
            call()
    assert vault.memory.fetch(name)["nodes"][0]["content"] == "The launch is in May"


@pytest.mark.parametrize("field", ["id", "node_id"])
def test_forgetting_an_episode_takes_it_out_of_its_concept_and_can_be_undone(vault, field):
    redis_concept(vault)
    (episode,) = (each for each in episodes(vault).values() if "300 seconds" in each["content"])
    vault.memory.forget(episode[field])
    assert vault.memory.search("300")["hits"] == []
    assert "300" not in vault.read(concepts(vault)["Redis"]["file"])
    with pytest.raises(NotFoundError, match="`restore-episode`"):
        vault.memory.fetch(episode["id"])
    assert vault.memory.restore_episode(episode["node_id"])["id"] == episode["id"]


def test_forgetting_a_note_of_episodes_takes_them_out_of_their_concepts(vault):
    redis_concept(vault)
    vault.memory.forget(next(iter(episodes(vault).values()))["file"], mode="cascade")
    assert episodes(vault) == {} and vault.memory.search("300")["hits"] == []


def test_writing_to_an_episode_keeps_its_id_whether_or_not_the_text_has_its_signature(vault):
    episode = keep(vault, "The TTL is 300 seconds", "fact")
    vault.memory.write("The TTL is 60 seconds", anchor=episode)
    block = vault.memory.fetch(episode)["nodes"][0]["content"]
    vault.memory.write(block.replace("60 seconds", "90 seconds"), anchor=episode)
    assert {key: each["content"] for key, each in episodes(vault).items()} == {episode: "The TTL is 90 seconds"}


def test_a_place_picks_one_episode_of_a_list(vault):
    keep(vault, "First")
    (file,) = {each["file"] for each in episodes(vault).values()}
    vault.save({file: vault.read(file) + "\n- Leeks are sown\n- Beans are picked\n"})
    (beans,) = (each for each in episodes(vault).values() if "Beans" in each["content"])
    with pytest.raises(UsageError, match=f"several episodes.*{beans['id']}"):
        vault.memory.delete_episode(beans["node_id"])
    vault.memory.forget(f"{file}:{beans['line']}")
    assert sorted(each["content"] for each in episodes(vault).values()) == ["First", "Leeks are sown"]


def test_a_note_stands_for_all_its_blocks(vault):
    memory = vault.write(NOTES).memory
    assert [node["label"] for node in memory.fetch("beds")["nodes"]] == ["Raised beds.", "Leeks like them."]
    assert [node["file"] for node in memory.related("plan", direction="out")["nodes"]] == ["beds.md"]
    memory.pin("beds")
    assert len(memory.search("is:pinned")["hits"]) == 2
    edit(vault, "beds.md", "like", "love")
    assert memory.history("beds")["changes"][-1]["new"] == "Leeks love them."
    memory.rollback(1, node_id="beds")
    assert vault.read("beds.md") == NOTES["beds.md"]


def test_a_whole_note_is_not_taken_for_its_first_block(vault):
    memory = vault.write(NOTES).memory
    with pytest.raises(UsageError, match=r"whole note.*work/plan\.md:4"):
        memory.write("New text", anchor="plan", apply=True)
    with pytest.raises(UsageError, match="whole note"):
        memory.summarize("beds", "Beds.")
    with pytest.raises(ConflictError, match="cascade"):
        memory.forget("beds")
    snapshot = memory.forget("beds", mode="cascade")["snapshot_id"]
    assert memory.search("path:beds")["hits"] == [] and vault.read("beds.md") == NOTES["beds.md"]
    with pytest.raises(UsageError, match="several revisions"):
        memory.accept("beds")
    memory.revert(snapshot)
    assert len(memory.search("path:beds")["hits"]) == 2


def test_a_note_stands_for_its_one_revision(vault):
    memory = vault.write(NOTES).memory
    memory.write("Spend more.", anchor="plan:10")
    memory.accept("The scheme")
    assert vault.read("work/plan.md").endswith("Spend more.\n")


def test_a_name_that_fits_several_items_lists_them(vault):
    memory = vault.write({"plan.md": "One.\n", "old/plan.md": "Two.\n", "a.md": "# Same\n", "b.md": "# Same\n"}).memory
    before = vault.files()
    for call in (memory.fetch, memory.forget, memory.backlinks, memory.purge, lambda name: memory.mv(name, "new")):
        with pytest.raises(UsageError, match=r"old/plan\.md, plan\.md"):
            call("plan")
        with pytest.raises(UsageError, match=r"a\.md, b\.md"):
            call("same")
    assert vault.files() == before
    assert memory.fetch("plan.md")["nodes"][0]["content"] == "One."
    episode = keep(vault, "Something")
    vault.save({f"{episode[:6]}.md": "A note.\n"})
    with pytest.raises(UsageError, match=f"{episode}, {episode[:6]}.md"):
        memory.forget(episode[:6])


def test_a_title_may_look_like_a_place_or_a_message(vault):
    memory = vault.write({"a.md": "# Standup 10:30\n", "2026.md": "The year.\n", "c.md": "# C# notes\n"}).memory
    files = [memory.fetch(name)["nodes"][0]["file"] for name in ("Standup 10:30", "2026", "C# notes")]
    assert files == ["a.md", "2026.md", "c.md"]


def test_moving_by_name_keeps_the_folder(vault):
    vault.write(NOTES).memory.mv("Garden plan", "scheme")
    assert "work/scheme.md" in vault.files()


def test_what_moves_or_erases_a_file_takes_no_wrong_path_and_no_block(vault):
    memory = vault.write(NOTES | {"old/motto.md": "Gone.\n"}).memory
    for call in (memory.purge, lambda name: memory.mv(name, "new.md"), lambda name: memory.rollback(1, file=name)):
        with pytest.raises(NotFoundError):
            call("plan.md")
        with pytest.raises(UsageError, match=r"only a part of work/plan\.md"):
            call(vault.id("Spend little"))
    (vault.root / "old/motto.md").unlink()
    with pytest.raises(UsageError, match=r"motto\.md, old/motto\.md"):
        memory.purge("motto")


def test_a_name_tells_an_agent_nothing_of_private_notes_or_secrets(vault):
    private = "---\nprivate: true\n---\n# Diary\n"
    vault.write({"x/plan.md": private, "y/plan.md": "Public.\n", "key.md": f"# Key {KEY}\n"})
    assert as_agent(vault.workspace, "fetch", anchor="plan")["nodes"][0]["file"] == "y/plan.md"
    for name in ("Diary", "x/plan", "x/plan.md", "Diary#Diary", f"Key {KEY}"):
        with pytest.raises(NotFoundError, match=r"^item not found"):
            as_agent(vault.workspace, "fetch", anchor=name)
    with pytest.raises(NotFoundError, match="no heading"):
        as_agent(vault.workspace, "fetch", anchor=f"key#Key {KEY}")


def test_a_personal_entry_is_pinned_and_removed_by_its_id(vault, personal):
    personal.add("Likes tea", "Likes tea with milk")
    personal.write("# ARCHIVE\n\n- Likes tea with\n", "ARCHIVE.md")
    ids = {hit["label"]: hit["id"] for hit in vault.memory.search("tea in:personal")["hits"]}
    vault.memory.pin(ids["Likes tea"])
    assert [vault.memory.fetch(ids[text])["nodes"][0]["pinned"] for text in sorted(ids)] == [True, False, False]
    vault.memory.forget(ids["Likes tea with"])
    vault.memory.forget(ids["Likes tea"])
    assert personal.entries() == ["Likes tea with milk"] and "tea" not in personal.read("ARCHIVE.md")


def test_a_personal_note_is_reached_through_its_own_folder(vault, personal):
    vault.write(NOTES)
    personal.add("Likes tea")
    for call in (vault.memory.fetch, vault.memory.backlinks):
        with pytest.raises(UsageError, match=r"personal note.*`--root`"):
            call(str(personal.folder / "USER.md"))
    (entry,) = vault.memory.search("tea in:personal")["hits"]
    with pytest.raises(UsageError, match=re.escape(f"`--root` {personal.folder}")):
        vault.memory.rollback(1, node_id=entry["id"])
    with Memory(personal.folder) as memory:
        memory.rollback(1, node_id=f"{entry['file']}:{entry['line']}")
    assert personal.entries() == []
