from functools import partial

import pytest

from remind_ls.cli.main import run as run_command
from tests.support.hooks import items
from tests.support.personal import KEY
from tests.support.vault import Vault

PORT = "The staging gateway listens on port 8443."
ASKED = "which port does the staging gateway listen on?"
PRIVATE = "---\nprivate: true\n---\n"


def remember(vault, text, **options):
    vault.clock.seconds += 60
    return vault.memory.remember(text, **options)["id"]


def episodes_note(vault):
    (path,) = vault.files("*-*-*.md")
    return path


@pytest.mark.parametrize("has_index", [True, False])
def test_a_replaced_fact_leads_to_its_successor_and_is_never_given(vault, chat, has_index):
    old = remember(vault, "Use SQLite for the response cache", episode_type="decision")
    vault.memory.pin(old)
    assert "SQLite" in chat().say("clear the SQLite cache")
    vault.memory.supersede(old, remember(vault, "Everything is in Redis by now"))
    if not has_index:
        database = vault.workspace.database.path
        vault.close()
        database.unlink()
    assert items(chat().say("clear the SQLite cache")) == ["Everything is in Redis by now"]
    assert "SQLite" not in chat().start()


@pytest.mark.parametrize("seconds", [120, 0])
def test_an_earlier_statement_follows_the_latest_and_is_marked(vault, chat, monkeypatch, seconds):
    monkeypatch.setattr("remind_ls.unasked.gate._SECONDS_FOR_CHECKING", seconds)
    remember(vault, "Use SQLite for the response cache")
    assert "earlier" not in chat().say("vacuum the SQLite response cache")
    latest = remember(vault, "The response cache now lives in Postgres")
    _, first, second, _ = chat().say("vacuum the SQLite response cache").split("\n")
    assert "Postgres" in first and "earlier" not in first
    assert "SQLite" in second and f"an earlier statement, see {latest}" in second
    vault.memory.delete_episode(latest)
    assert "earlier" not in chat().say("vacuum the SQLite response cache")


def test_what_was_changed_behind_the_index_counts(vault, chat):
    gone = remember(vault, "Deploys need an approval")
    remember(vault, PORT)
    assert items(chat().say(ASKED)) == [PORT]
    vault.memory.delete_episode(gone)
    note = episodes_note(vault)
    vault.write({note: vault.read(note).replace("8443", "9443")})
    assert items(chat().say(ASKED)) == [PORT.replace("8443", "9443")]
    assert chat().say("do deploys need an approval?") == ""
    vault.write({note: PRIVATE + vault.read(note)})
    assert chat().say(ASKED) == chat().start() == ""


@pytest.mark.parametrize("is_pinned", [False, True])
@pytest.mark.parametrize("way", ["flag", "exclude", "ignore", "edit", "forget", "opt out", "move"])
def test_a_note_that_is_withdrawn_is_not_given_even_before_a_compile(vault, chat, way, is_pinned):
    vault.configure(agents={"exclude": ["hr/"]}).save({"ops/ports.md": f"{PORT}\n"})
    if is_pinned:
        vault.memory.pin(vault.id("8443"))
    assert items(chat().say(ASKED)) == [PORT]
    if way == "move":
        vault.memory.mv("ops/ports.md", "hr/ports.md")
        (vault.root / "hr").rename(vault.root / "people")
        vault.memory.compile()
    elif way == "forget":
        vault.memory.unpin(vault.id("8443")) if is_pinned else None
        vault.memory.forget(vault.id("8443"))
    else:
        files = {
            "flag": {"ops/ports.md": f"{PRIVATE}{PORT}\n"},
            "exclude": {".remindb/config.json": {"agents": {"exclude": ["ops/"]}}},
            "ignore": {".remindb/ignore": "ops/\n"},
            "edit": {"ops/ports.md": "Nothing listens.\n"},
            "opt out": {".remindb/config.json": {"memory": {"enabled": False}}},
        }
        vault.write(files[way])
    assert chat().say(ASKED) == chat().start() == ""


def test_secrets_are_redacted_and_match_nothing(vault, chat):
    rows = "".join(f"| host{number} | hunter{number}x |\n" for number in range(400))
    vault.configure(redaction={"custom": [{"kind": "badge", "pattern": r"B-\d{4}"}]})
    vault.save({"ports.md": f"{PORT} It takes {KEY} and B-1234.\n"})
    remember(vault, f"The billing exporter signs in with {KEY}")
    note, episode = chat().say(ASKED), chat().say("the billing exporter cannot sign in")
    assert "«redacted:aws_access_key» and «redacted:badge»" in note and "«redacted:aws_access_key»" in episode
    assert chat().say(f"{KEY} B-1234") == ""
    vault.configure(redaction={"custom": [{"kind": "team", "pattern": "billing"}]})
    assert "«redacted:team» exporter" in chat().say("the exporter cannot sign in")
    # Only the whole file tells that this far down a table is a password.
    vault.save({"hosts.md": f"| Host | Password |\n|---|---|\n{rows}| zanzibar mailer relay | hunter2secret |\n"})
    assert "zanzibar" in (row := chat().say("zanzibar mailer relay")) and "hunter" not in row


def test_a_purge_leaves_no_copy(vault, chat, home):
    episode = remember(vault, PORT)
    chat().say(ASKED)
    vault.memory.delete_episode(episode)
    vault.memory.purge_episode(episode)
    assert [path for path in (home / "unasked").rglob("*") if path.is_file() and b"8443" in path.read_bytes()] == []


def test_a_memory_too_large_for_one_prompt_is_taken_in_over_several(vault, chat, monkeypatch):
    remember(vault, PORT)
    remember(vault, "Deploys need an approval")
    monkeypatch.setattr("remind_ls.unasked.gate._timer", lambda _: partial(next, iter([True]), False))
    assert [items(chat().say(ASKED)) for _ in range(2)] == [[], [PORT]]


def test_a_damaged_digest_is_made_again(vault, chat, home):
    remember(vault, PORT)
    chat().say(ASKED)
    (digest,) = (home / "unasked" / "digests").iterdir()
    digest.write_bytes(digest.read_bytes()[:40])
    assert items(chat().say(ASKED)) == [PORT]


def test_a_concept_gives_only_what_its_episodes_do_not_say(vault, chat):
    remember(vault, "Redis cache TTL is 300 seconds")
    vault.memory.consolidate(force=True)
    (path,) = (path for path in vault.files() if "/concepts/" in path)
    vault.save({path: vault.read(path).replace("\n- ", "\nAsk Noor before flushing the cache.\n\n- ", 1)})
    assert sorted(items(chat().say("flush the Redis cache"))) == [
        "Ask Noor before flushing the cache.",
        "Redis cache TTL is 300 seconds",
    ]


def test_git_adds_its_marks_and_a_renamed_file_keeps_its_episodes(vault, chat):
    vault.git("init", "-qb", "main")
    vault.write({"src/limits.py": "LIMIT = 5\nBURST = 9\nWINDOW = 60\nRETRIES = 3\n"}).git("add", ".")
    vault.git("commit", "-qm", "Start")
    remember(vault, "The gateway has a copy of src/limits.py")
    vault.git("switch", "-qc", "spike")
    vault.git("commit", "-qm", "Try", "--allow-empty")
    remember(vault, PORT)
    assert "branch" not in chat().say(ASKED)
    vault.git("switch", "-q", "main")
    assert "unmerged branch spike" in chat().say(ASKED)
    vault.git("mv", "src/limits.py", "src/quota.py")
    assert "src/limits.py is now src/quota.py" in chat().edit(vault.root / "src/quota.py")


def test_unchanged_code_needs_no_gate_and_changed_code_is_marked(vault, chat, monkeypatch):
    vault.git("init", "-qb", "main")
    vault.write({"src/ports.py": "PORT = 8443\n"}).git("add", ".")
    vault.git("commit", "-qm", "Start")
    remember(vault, f"{PORT} See src/ports.py")
    vault.git("switch", "-qc", "spike")
    assert "8443" in chat().say(ASKED)
    with monkeypatch.context() as patch:
        patch.delattr("remind_ls.unasked.gate.Gate")
        assert "8443" in chat().say(ASKED)
    (vault.root / "src/ports.py").write_text("PORT = 80\n")
    assert "src/ports.py has changed since" in chat().say(ASKED)


def test_an_imported_rule_does_not_come_again_as_a_block_of_its_file(vault, chat):
    vault.save({"CLAUDE.md": f"# Rules\n\n- {PORT}\n"})
    assert "CLAUDE.md:3" in chat().say(ASKED)
    assert run_command(["import", str(vault.root / "CLAUDE.md"), "--root", str(vault.root)]) == 0
    one = chat()
    assert one.say(ASKED).count("8443") == 1 and one.say(ASKED) == ""


def test_a_disagreement_between_two_clones_is_marked(vault, chat):
    vault.git("init", "-qb", "main")
    old = remember(vault, "Use SQLite for the response cache")
    vault.memory.share()
    other = Vault(vault.root.with_name("other"))
    for one, text in ((vault, ""), (other, "Valkey it is"), (vault, "Postgres it is")):
        if text:
            one.memory.supersede(old, remember(one, text))
        one.git("add", "-A")
        one.git("commit", "-qm", "More")
        if not text:
            vault.git("clone", "-q", ".", str(other.root))
    other.close()
    vault.git("pull", "-q", "--no-rebase", "--no-edit", str(other.root), "main")
    for name in ("Valkey", "Postgres"):
        assert f"it replaces {old}, with a disagreement" in chat().say(f"start {name}")
