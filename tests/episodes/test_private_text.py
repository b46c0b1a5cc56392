"""Private text does not reach agents by way of episodes, concepts or messages."""

import json
import os
from contextlib import closing

import pytest

from remind_ls import ConflictError, Memory
from tests.support.cursor import titles
from tests.support.seen import as_agent, seen
from tests.support.vault import Vault

PRIVATE = "---\nprivate: true\n---\n"
SAID = "We decided to pay Dana a hush bonus of 9000 euros in March."
OPEN = "The staging database runs on port 5433."
DIARY = {"diary.md": f"{PRIVATE}\n# Monday\n\n{SAID} {OPEN}\n\nHush 4711\n\n我今天去医院看了医生。\n", "a.md": OPEN}


@pytest.mark.parametrize("text", [SAID, f"Note: {SAID}", "a hush bonus", "Monday\n\nHush 4711", "去医院看了"])
def test_what_is_remembered_from_a_private_note_is_private(vault, text):
    episode = vault.write(DIARY).memory.remember(text)
    assert episode["private"] and vault.read(episode["file"]).startswith(PRIVATE)
    assert as_agent(vault.workspace, "list_episodes")["episodes"] == []


@pytest.mark.parametrize("text", [OPEN, "Dana likes tea. In March.", "We decided to pay the invoice."])
def test_other_text_is_not(vault, text):
    assert "private" not in vault.write(DIARY).memory.remember(text)


NEWLY_PRIVATE = {
    "a new note": {"diary.md": PRIVATE + SAID},
    "a new folder": {"new/deep/diary.md": PRIVATE + SAID},
    "an edit": {"old/secrets.md": PRIVATE + SAID},
    "a flag": {"old/open.md": PRIVATE + SAID},
    "a setting": {".remindb/config.json": {"agents": {"exclude": ["old/open.md"]}}},
    "an ignore file": {".ignore": "other/\n"},
    "our ignore file": {".remindb/ignore": "!ignored/\n"},
}


@pytest.mark.parametrize("change", NEWLY_PRIVATE)
def test_a_program_that_keeps_remembering_sees_what_has_just_become_private(vault, change):
    is_open_at_first = change in ("a flag", "a setting")
    vault.write({"old/open.md": SAID if is_open_at_first else OPEN, "old/secrets.md": PRIVATE + "Nothing yet."})
    vault.write({".ignore": "ignored/\n", "ignored/diary.md": PRIVATE + SAID})
    for path in vault.root.rglob("*"):
        os.utime(path, (1e9, 1e9))  # A file that was written just now would be read again anyway.
    for _ in range(4):
        assert "private" not in vault.memory.remember(OPEN)
    assert vault.write(NEWLY_PRIVATE[change]).memory.remember(SAID)["private"]


@pytest.mark.parametrize("verb", ["ingest", "task_add"])
def test_other_verbs_see_a_private_note_that_is_not_compiled_yet(vault, verb):
    vault.save({"a.md": OPEN})
    assert getattr(vault.write(DIARY).memory, verb)(SAID)["private"]


@pytest.mark.parametrize(
    ("text", "is_private"),
    [
        ("Note: Bob is leaving the firm in April", True),
        ("Bob is leaving the firm in April (from my diary)", True),
        ("Ask the lawyer about costs", True),
        ("See the oncologist on Monday.", True),
        ("Bob is leaving the party at ten to catch a train", False),
        ("On Monday the oncologist will see Ann.", False),
    ],
)
def test_part_of_a_sentence_and_text_from_a_preview_are_private_too(vault, text, is_private):
    diary = (
        "Bob is leaving the firm in April and nobody knows yet.\n\n"
        "- Ask [the lawyer](https://example.com/a/b) about costs\n\nSee [[Dr Weiss|the oncologist]] on Monday.\n"
    )
    assert vault.write({"diary.md": PRIVATE + diary}).memory.remember(text).get("private", False) == is_private


def test_an_agent_cannot_try_out_guesses(vault):
    vault.save(DIARY)
    assert as_agent(vault.workspace, "remember", content=SAID)["content"] == SAID


def test_tasks_corrections_and_ingested_text_follow(vault):
    vault.configure(agents={"exclude": ["diary.md"]}).write({"diary.md": SAID})
    with pytest.raises(ConflictError, match=r"from diary\.md, which is private"):
        vault.memory.update_episode(vault.memory.remember(OPEN)["id"], content=SAID)
    assert len(vault.memory.ingest(SAID)["ids"]) == 1
    assert vault.memory.task_add(SAID)["private"]
    vault.memory.end_session()
    assert "hush" not in seen(vault)
    assert vault.memory.session_search("hush")["results"] == []


def test_a_private_personal_note_counts(vault, home):
    (home / "personal").mkdir()
    (home / "personal/USER.md").write_text(PRIVATE + SAID)
    assert vault.memory.remember(SAID)["private"]


def test_an_editor_keeps_unsaved_private_text_private_and_says_so(vault, editor):
    vault.save({"diary.md": "Words.\n"})
    client = editor()
    client.open("diary.md", PRIVATE + SAID)
    assert client.command("remember", content=SAID)["private"]
    client.wait_for_message("from diary.md, which is private")
    assert "hush" not in seen(vault)


def test_no_action_inlines_a_private_note_into_another(vault):
    files = {"p.md": PRIVATE + "Hush.\n", "q.md": "Shared.\n"}
    assert "Inline q.md" in titles(vault, files | {"a.md": "[[q‸]]\n"})
    assert "Inline p.md" not in titles(vault, files | {"a.md": "[[p‸]]\n"})


@pytest.fixture
def found(tmp_path):
    """What an agent in another workspace finds among the messages."""
    with closing(Vault(tmp_path / "other")) as other:
        yield lambda query: json.dumps(as_agent(other.workspace, "session_search", query=query)["results"])


def ingested(memory):
    memory.ingest(f"user: So, {SAID}\nuser: {OPEN}")
    memory.flush_ingest()
    return next(one for one in memory.list_episodes()["episodes"] if "hush" in one["content"])


def flag(vault, episode):
    vault.write({episode["file"]: PRIVATE + vault.read(episode["file"])})


WITHDRAWALS = {
    "deleted": lambda vault, episode: vault.memory.delete_episode(episode["id"]),
    "forgotten": lambda vault, episode: vault.memory.forget(f"{episode['file']}:{episode['line']}"),
    "removed by hand": lambda vault, episode: (vault.root / episode["file"]).unlink(),
    "rolled back": lambda vault, episode: vault.memory.rollback(1),
    "flagged": flag,
    "excluded": lambda vault, episode: vault.configure(agents={"exclude": ["memory/"]}),
}


@pytest.mark.parametrize("withdraw", WITHDRAWALS.values(), ids=WITHDRAWALS)
def test_a_withdrawn_episode_is_not_found_among_the_messages(vault, found, withdraw):
    vault.save({"a.md": "A.\n"})
    episode = ingested(vault.memory)
    assert "bonus" in found("hush")
    withdraw(vault, episode)
    assert found("hush") == "[]" and "bonus" not in found("port")


def test_the_rest_of_the_message_stays_and_a_restored_episode_is_found_again(vault, found):
    episode = ingested(vault.memory)
    vault.memory.delete_episode(episode["id"])
    assert "5433" in found("port") and vault.memory.session_search("hush")["results"] == []
    vault.memory.restore_episode(episode["id"])
    assert "bonus" in found("hush")
    flag(vault, episode)
    assert vault.memory.session_search("hush")["results"], "the person still finds what is private"


@pytest.mark.parametrize("how", ["deleted", "episode purged", "note purged"])
def test_what_a_message_said_around_a_withdrawn_episode_goes_too(vault, found, how):
    vault.memory.ingest("We decided to fire Quentin from the zebra team in March. It is sad, quokka.")
    (episode_id,) = vault.memory.flush_ingest()["ids"]
    (episode,) = vault.memory.list_episodes()["episodes"]
    vault.clock.seconds += 60
    assert "sad" in found("quokka")
    if how == "deleted":
        vault.memory.delete_episode(episode_id)
    elif how == "episode purged":
        vault.memory.purge_episode(episode_id)
    else:
        (vault.root / episode["file"]).unlink()
        vault.memory.purge(episode["file"])
    vault.memory.ingest("We decided to use Redis for the sessions. It is quick, quagga.")
    vault.memory.flush_ingest()
    assert found("quokka") == found("Quentin") == "[]"
    assert "quick" in found("quagga")


def test_an_episode_in_other_words_takes_its_whole_message_along_and_no_other(vault, found):
    vault.memory.ingest("We decided to use Redis for the sessions.")
    vault.clock.seconds += 60
    vault.memory.flush_ingest()
    vault.clock.seconds += 60
    vault.memory.ingest("We decided on a bonus for Dana, hush hush, to be paid soon.")
    vault.clock.seconds += 60
    (episode_id,) = vault.memory.flush_ingest()["ids"]
    vault.memory.update_episode(episode_id, content="Dana gets extra pay.")
    vault.memory.delete_episode(episode_id)
    assert found("hush") == "[]" and "Redis" in found("redis")


def test_a_workspace_with_a_database_of_its_own_is_asked_too(vault, found, tmp_path):
    with closing(Memory(vault.root, db=tmp_path / "own.db")) as memory:
        episode = ingested(memory)
        assert "bonus" in found("hush")
        memory.delete_episode(episode["id"])
    assert found("hush") == "[]"


@pytest.mark.parametrize("then", ["removed by hand", "deleted"])
def test_a_concept_does_not_keep_showing_a_private_episode_that_goes(vault, then):
    episode = vault.memory.remember(SAID, episode_type="fact", entities=["person:Dana"])
    vault.clock.seconds += 86400
    vault.memory.remember("Dana works on Fridays from home.", episode_type="fact", entities=["person:Dana"])
    vault.memory.consolidate(force=True)
    assert any(b"hush" in data for name, data in vault.files().items() if "concepts/" in name)
    flag(vault, episode)
    assert "hush" not in seen(vault)
    WITHDRAWALS[then](vault, episode)
    assert "hush" not in seen(vault)
    vault.memory.consolidate(force=True)
    assert "hush" not in seen(vault)


def settled_episodes(vault, text):
    """A dated note with this text, which several calls of `remember` have found unchanged."""
    path = vault.root / "memory/episodes/2020-01-01-ann.md"
    vault.memory.remember("The first call makes the folder.")
    path.write_text(text)
    os.utime(path, (1e9, 1e9))
    for _ in range(3):
        vault.memory.remember(OPEN)
    return path


@pytest.mark.parametrize("text", [SAID, "hush bonus", f"Hi. {SAID}"])
def test_a_note_of_episodes_that_has_just_got_the_flag_counts_at_once(vault, text):
    settled_episodes(vault, SAID).write_text(PRIVATE + SAID)
    assert vault.memory.remember(text)["private"]


def test_so_does_a_new_one(vault):
    settled_episodes(vault, OPEN).with_name("2020-01-02-ann.md").write_text(PRIVATE + SAID)
    assert vault.memory.remember(SAID)["private"]


def test_so_does_text_that_was_typed_into_a_private_note_of_episodes(vault):
    path = vault.root / vault.write({"diary.md": PRIVATE + "Hush 4711"}).memory.remember("Hush 4711")["file"]
    os.utime(path, (1e9, 1e9))
    settled_episodes(vault, OPEN)
    path.write_text(path.read_text() + SAID)
    assert vault.memory.remember(SAID)["private"]


def test_the_note_that_was_just_written_is_compiled_again_only_if_it_was_edited(vault, monkeypatch):
    path = vault.root / vault.memory.remember(OPEN)["file"]
    for other in vault.root.rglob("*"):
        os.utime(other, (1e9, 1e9))  # A fresh ignore file would cause a full scan.
    for _ in range(3):
        vault.memory.remember(OPEN)
    with monkeypatch.context() as patch:
        patch.setattr("remind_ls.workspace.compile.recheck.catch_up", lambda *_: pytest.fail("compiled again"))
        vault.memory.remember(OPEN)
    path.write_text(PRIVATE + SAID)
    assert vault.memory.remember(SAID)["private"]
