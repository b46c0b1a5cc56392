"""One search over notes, episodes, concepts, personal entries and messages."""

import pytest

from remind_ls import RemindError
from remind_ls.errors import NotFoundError
from tests.support.personal import KEY
from tests.support.remembered import episodes, keep, redis_concept
from tests.support.seen import as_agent

WORKSPACE = {"note", "episode", "concept"}


@pytest.fixture
def memory(vault, personal):
    vault.write({"a.md": "Redis is a store.\n"})
    redis_concept(vault)
    personal.add("Dislikes Redis")
    personal.say("Shall we drop Redis?", "planning")
    return vault.memory


def seen(vault, query):
    return [hit["snippet"] for hit in as_agent(vault.workspace, "search", query=query)["hits"]]


def test_in_chooses_the_kinds(memory):
    expected = {
        "": WORKSPACE,
        "in:notes": {"note"},
        "in:episodes": {"episode"},
        "IN:Concepts": {"concept"},
        "in:personal": {"personal"},
        "in:message": {"message"},
        "in:all": WORKSPACE | {"personal", "message"},
        "in:notes in:messages": {"note", "message"},
        "in:notes OR in:personal": {"note", "personal"},
        "in:episodes,messages": {"episode", "message"},
        "-in:episodes": {"note", "concept"},
        "in:all -in:messages NOT in:notes": {"episode", "concept", "personal"},
        "-in:all": set(),
    }
    for words in ("redis", ""):
        for filters, kinds in expected.items():
            if words or filters:
                hits = memory.search(f"{words} {filters}", peek=True, limit=100)["hits"]
                assert {hit["kind"] for hit in hits} == kinds, (words, filters)


def test_a_kind_that_in_does_not_know_is_read_as_words_and_the_reply_says_so(memory):
    found = memory.search("redis in:tasks")
    assert found["hits"] and "takes only notes, episodes, concepts, personal, messages or all" in found["note"]
    assert "note" not in memory.search('redis OR "in:tasks" OR plugin:tasks')


def test_a_hit_says_where_it_is_from_and_its_id_can_be_fetched(vault, memory):
    hits = memory.search("redis in:all")["hits"]
    assert all("Redis" in memory.fetch(hit["id"])["nodes"][0]["content"] for hit in hits)
    by_kind = {hit["kind"]: hit for hit in hits}
    assert {kind for kind, hit in by_kind.items() if hit["scope"] == "user"} == {"personal", "message"}
    assert by_kind["note"]["scope"] == "workspace" and "author" not in by_kind["note"]
    assert (
        by_kind["episode"]["episode_id"] in episodes(vault) and by_kind["episode"]["author"] == vault.workspace.author
    )
    assert memory.inspect_concept(by_kind["concept"]["concept_id"])["title"] == "Redis"
    message = by_kind["message"]
    assert (message["conversation"], message["author"], message["file"]) == ("planning", "user", None)
    assert message["written_at"] == int(vault.clock.now())


def test_an_episode_in_git_has_the_repository_as_its_scope(vault):
    vault.git("init")
    keep(vault, "Redis is fast")
    assert [hit["scope"] for hit in vault.memory.search("redis")["hits"]] == ["repository"]


def test_the_best_match_comes_first_whatever_its_kind(vault, personal):
    vault.write({f"{number}.md": f"Line {number} about a cache.\n" for number in range(30)})
    vault.save({"a.md": "The quince cache is warm.\n\nPlums are ripe in the cellar.\n"})
    personal.say("The plums cache is cold")
    personal.say("A quince, perhaps")
    first = lambda query: vault.memory.search(f"{query} in:all", peek=True)["hits"][0]["snippet"]  # noqa: E731
    assert first("plums cache") == "The plums cache is cold"
    assert first("quince cache") == "The quince cache is warm."


def test_session_search_is_that_search_in_another_shape(vault, personal):
    for text in ("launch", "the launch date is in May", "a date", "launch date: June, after a very long wait"):
        personal.say(text)
    personal.say("the launch date is in May", role="tool")
    hits = vault.memory.search("launch date in:messages")["hits"]
    results = vault.memory.session_search("launch date")["results"]
    assert [hit["id"] for hit in hits] == [f"message:{result['id']}" for result in results] and len(hits) == 5


def test_a_word_that_only_a_message_has_is_no_typo(vault, personal):
    vault.write({"a.md": "Quince.\n"})
    personal.say("quinte")
    found = vault.memory.search("quinte in:all")
    assert [hit["kind"] for hit in found["hits"]] == ["message"] and "note" not in found


def test_a_filter_on_blocks_says_that_it_leaves_out_messages(vault, memory):
    vault.write({"shop.md": "Redis is in the shop.\n"})
    found = memory.search("redis in:all path:shop.md")
    assert [hit["kind"] for hit in found["hits"]] == ["note"] and "no personal entry or message" in found["note"]


def test_a_default_search_does_not_open_personal_memory(vault, home):
    vault.write({"a.md": "Redis.\n"})
    assert vault.memory.search("redis")["hits"]
    assert not (home / "personal").exists() and len(list((home / "workspaces").iterdir())) == 1


def test_an_agent_finds_no_private_personal_note_and_no_secret(vault, personal):
    personal.write(f"- Likes tea\n- The tea shop's key is {KEY}\n")
    personal.write("---\nprivate: true\n---\n- Hides tea\n", "MEMORY.md")
    personal.write("- Spilled tea\n", "ARCHIVE.md")
    personal.configure(agents={"exclude": ["ARCHIVE.md"]})
    own = {hit["snippet"]: hit for hit in vault.memory.search("tea in:personal")["hits"]}
    shown = seen(vault, "tea in:personal")
    assert len(own) == 4 and len(shown) == 2 and "Likes tea" in shown and KEY not in str(shown)
    assert seen(vault, f"{KEY} in:all") == []
    for text, hit in own.items():
        if text != "Likes tea":
            with pytest.raises(NotFoundError):
                as_agent(vault.workspace, "fetch", anchor=hit["id"])
    with pytest.raises(RemindError, match="only to the user"):
        as_agent(vault.workspace, "history", anchor=own["Likes tea"]["id"])


def test_no_entry_is_found_where_personal_memory_is_off(vault, personal):
    personal.add("Likes tea")
    (hit,) = vault.memory.search("tea in:personal")["hits"]
    vault.configure(memory={"enabled": False})
    found = as_agent(vault.workspace, "search", query="tea in:personal")
    assert found["hits"] == [] and "is off" in found["note"]
    with pytest.raises(RemindError, match="is off"):
        as_agent(vault.workspace, "fetch", anchor=hit["id"])


def test_withdrawn_text_and_this_workspaces_secrets_stay_out_of_messages(vault, personal):
    personal.say("The door code is ZX-4471 today")
    vault.configure(redaction={"custom": [{"kind": "door", "pattern": r"ZX-\d+"}]})
    vault.memory.ingest("We decided to use Quokka for the queue because it is simple.")
    vault.memory.flush_ingest()
    assert seen(vault, "quokka in:messages")
    vault.memory.forget(next(iter(episodes(vault))))
    assert seen(vault, "quokka in:all") == seen(vault, "4471 in:all") == []
    batch = as_agent(vault.workspace, "fetch_batch", node_ids=["message:1", "message:2"])
    text = str(batch) + str(seen(vault, "in:messages"))
    assert "door code" in text and "Quokka" not in text and "4471" not in text


def test_an_agent_reaches_personal_memory_only_where_its_tools_are_offered(vault, personal, agent):
    personal.add("Likes tea")
    personal.say("More tea?")
    (entry,) = vault.memory.search("tea in:personal")["hits"]
    full = agent()
    found = full.call("MemorySearch", query="tea in:all")
    assert entry["id"] in found and "id=message:1" in found
    assert "More tea?" in full.call("MemoryFetch", anchor="message:1")
    narrow = agent("--tools", "nodes")
    assert "tea" not in narrow.call("MemorySearch", query="tea in:all")
    assert "without the tools" in narrow.refused("MemoryFetch", anchor="message:1")
    assert "without the tools" in narrow.refused("MemoryForget", node_id=entry["id"])
    assert full.call("MemoryForget", node_id=entry["id"]) == "Removed from USER.md."


def test_the_shell_shows_every_kind(vault, memory):
    shown = vault.shell("search", "redis", "in:all", "-in:concepts").stdout
    assert "message:1" in shown and "planning" in shown and "USER.md:3" in shown and "concepts/" not in shown
    assert "message:1" in vault.shell("session-search", "redis").stdout
    assert "Shall we drop Redis?" in vault.shell("fetch", "message:1").stdout


def test_an_editor_gets_a_uri_for_what_has_a_file(vault, personal, memory, editor):
    hits = editor().command("search", query="redis in:personal,messages")["hits"]
    assert {hit["kind"]: hit.get("uri") for hit in hits} == {
        "personal": (personal.folder / "USER.md").as_uri(),
        "message": None,
    }
