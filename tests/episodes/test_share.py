import pytest

from remind_ls.errors import RemindError, UsageError
from tests.support.repositories import commit, remembered, status
from tests.support.vault import Vault

SECRET = "The safe opens with the year that the orchard was planted"


@pytest.fixture
def ids(vault, program):
    """A repository with three episodes on one subject, their concept, a private episode and an agent's note."""
    program("git")
    vault.write({"diary.md": f"---\nprivate: true\n---\n\n{SECRET}\n"})
    vault.git("init", "-b", "main")
    commit(vault)
    texts = {"port": "Redis listens on 6380", "ttl": "Redis has a TTL of 300", "gripe": "Redis was a silly choice"}
    made = {
        key: vault.memory.remember(text, episode_type="fact", entities=["tool:redis"])["id"]
        for key, text in texts.items()
    }
    (concept,) = vault.memory.consolidate()["created_concept_ids"]
    note = vault.memory.write("Frost is due.")["node"]["file"]
    return made | {"concept": concept, "note": note, "secret": vault.memory.remember(SECRET)["id"]}


def in_work_tree(vault):
    return "".join(file.read_text() for file in (vault.root / "memory").rglob("*.md"))


def test_everything_goes_but_what_is_private(vault, ids):
    planned = vault.memory.share(dry_run=True)
    assert status(vault) == [] and [item["id"] for item in planned["kept"]] == [ids["secret"]]
    assert vault.memory.share() == planned | {"dry_run": False} and len(planned["shared"]) == 5
    vault.memory.remember(f"{SECRET}, twice")
    vault.memory.update_episode(ids["secret"], entities=["tool:safe"])
    assert "silly" in in_work_tree(vault) and "orchard" not in in_work_tree(vault)
    with pytest.raises(UsageError, match="is private"):
        vault.memory.share([ids["secret"]])


@pytest.mark.parametrize("by", ["items", "without"])
def test_what_is_not_chosen_stays_out_of_the_work_tree_and_safe(vault, ids, by):
    vault.write({"plan.md": f"See [[{vault.memory.list_episodes()['episodes'][-1]['file'][:-3]}#^{ids['port']}]].\n"})
    chosen = {"items": [ids["port"], ids["ttl"]], "without": [ids["gripe"], ids["note"]]}[by]
    assert {item["id"] for item in vault.memory.share(**{by: chosen})["shared"]} == {ids["port"], ids["ttl"]}
    assert vault.memory.check()["problems"] == []
    commit(vault)
    vault.memory.remember("Redis is a nuisance", episode_type="fact", entities=["tool:redis"])
    vault.memory.write("Hail is due.")
    vault.memory.update_episode(ids["gripe"], content="Redis was a very silly choice")
    vault.memory.update_episode(ids["port"], content="Redis listens on 6381")
    vault.memory.consolidate(force=True)
    assert vault.memory.share()["shared"] == []
    assert "6381" in in_work_tree(vault)
    assert not any(word in in_work_tree(vault) for word in ("silly", "nuisance", "due", "orchard"))
    before = remembered(vault)
    vault.git("clean", "-fdx")
    assert remembered(vault) == before and len(before) == 5
    vault.memory.share(everything=True)
    assert all(word in in_work_tree(vault) for word in ("6381", "very silly", "nuisance", "Hail"))


def test_a_concept_takes_its_episodes_along_and_later_shows_the_team_no_others(vault, ids):
    with pytest.raises(UsageError, match=f"shows text of {ids['gripe']}"):
        vault.memory.share([ids["concept"]], without=[ids["gripe"]])
    assert len(vault.memory.share([ids["concept"]])["shared"]) == 4
    vault.memory.remember("Redis is a nuisance", episode_type="fact", entities=["tool:redis"])
    vault.memory.consolidate(force=True)
    assert "nuisance" in vault.memory.list_concepts()["concepts"][0]["summary"]
    assert vault.memory.share()["shared"] == [] and "nuisance" not in in_work_tree(vault)


def test_pins_go_along_and_so_does_their_removal(vault, ids):
    def pinned(clone):
        return {node.content.split("\n")[0] for node in clone.nodes() if node.pinned}

    for name in (ids["port"], ids["gripe"], vault.id("Frost")):
        vault.memory.pin(name)
    assert vault.memory.share([ids["port"], ids["note"]])["pins"] == 2
    assert len(pinned(vault)) == 3
    commit(vault)
    vault.git("clone", ".", "../bob")
    bob = Vault(vault.root.with_name("bob"))
    assert pinned(bob) == {"> Redis listens on 6380", "Frost is due."}
    bob.memory.unpin(ids["port"])
    bob.memory.remember("The pump leaks")
    assert pinned(bob) == {"Frost is due."} and bob.memory.share()["pins"] == 1
    commit(bob)
    bob.close()
    vault.git("pull", "--no-rebase", "../bob", "main")
    assert pinned(vault) == {"> Redis was a silly choice", "Frost is due."}


def test_a_private_note_that_an_older_version_shared_leaves_the_work_tree(vault, ids):
    vault.memory.share()
    private = next(one for one in vault.memory.list_episodes()["episodes"] if one["id"] == ids["secret"])
    vault.write({private["file"]: vault.workspace.locate(private["file"]).read_bytes()})
    vault.memory.share()
    assert "orchard" not in in_work_tree(vault) and SECRET in remembered(vault)


def test_an_item_can_be_left_out_until_it_is_committed(vault, ids):
    vault.memory.share()
    vault.memory.share()  # The next change is now a record.
    vault.memory.update_episode(ids["gripe"], content="Redis was a very silly choice")
    vault.memory.share(without=[ids["gripe"]])
    assert "silly" not in in_work_tree(vault) and "6380" in in_work_tree(vault) and "Frost" in in_work_tree(vault)
    commit(vault)
    with pytest.raises(UsageError, match="in git already"):
        vault.memory.share(without=[ids["port"]])
    vault.memory.share([ids["gripe"]])
    assert "very silly" in in_work_tree(vault)


def test_the_shell_lists_what_would_go_and_what_would_stay(vault, ids):
    going, staying = vault.shell("share", ids["port"], "--dry-run").stdout.split("would stay in this clone:")
    assert f"{ids['port']}  Redis listens on 6380" in going and ids["gripe"] in staying and status(vault) == []


TOKEN = "ghp_" + "abcdefghijklmnopqrstuvwxyz0123456789"


@pytest.mark.parametrize("shared_first", [True, False])
def test_own_files_inferences_and_secrets_go_only_when_named(vault, ids, shared_first):
    memory = vault.memory
    vault.write({"CLAUDE.md": "- Run the linter first\n", ".gitignore": "CLAUDE.local.md\n"})
    commit(vault)
    if shared_first:
        memory.share()
    vault.write({"CLAUDE.local.md": "- My sandbox is called pangolin\n"})
    memory.import_memory(paths=[str(vault.root)])
    memory.record_message("user", "Remember: our staging host is tapir.")
    (inferred,) = memory.consolidate_memory()["episodes"]
    secret = memory.remember(f"Redis deploys with {TOKEN}", episode_type="fact", entities=["tool:redis"])["id"]
    memory.write(f"The spare is {TOKEN}")
    memory.remember("The pump leaks")
    memory.consolidate(force=True)
    for step in (lambda: None, memory.share, lambda: memory.share(everything=True)):
        step()
        assert not any(word in in_work_tree(vault) for word in ("pangolin", "tapir", TOKEN))
    assert "linter" in in_work_tree(vault) and "pump" in in_work_tree(vault)
    with pytest.raises(RemindError, match="would add a secret"):
        memory.update_episode(ids["port"], content=f"Redis takes {TOKEN}")
    memory.share([secret, inferred["id"]])
    assert TOKEN in in_work_tree(vault) and "tapir" in in_work_tree(vault) and "pangolin" not in in_work_tree(vault)


def test_share_completes_the_attributes_of_an_older_version(vault, ids):
    vault.memory.share()
    vault.write({"memory/.gitattributes": "/concepts/*.md -merge"})
    vault.memory.share()
    vault.memory.share()
    assert vault.read("memory/.gitattributes") == "/concepts/*.md -merge\n/notes/*.md merge=union\n"


def test_a_damaged_record_is_reported(vault, ids):
    vault.memory.share()
    commit(vault)
    vault.memory.update_episode(ids["port"], entities=["tool:valkey"])
    ((path, data),) = vault.files("changed-*-s*.md").items() - vault.files(".git/**/*.md").items()
    sound = data.decode() + "A remark.\n"
    damages = [("", ""), ("changes `", "changes "), ('sets `{"', "sets `{"), ("after `", "aftr `"), (" ^", " ")]
    for old, new in damages:
        vault.workspace.locate(path).write_text(sound.replace(old, new), encoding="utf-8")
        vault.memory.compile()
        assert [one["code"] for one in vault.memory.check()["problems"]] == ["damaged-record"] * bool(old), old
