import io
import json
import os
import shlex
import sys
from pathlib import Path

import pytest

from remind_ls.cli import episodes
from remind_ls.cli.main import run
from tests.support.data import REPOSITORY
from tests.support.vault import until


@pytest.fixture
def remind(vault, monkeypatch, capsys):
    """Runs a command line in this process. With --json it gives the result, else what was printed."""
    monkeypatch.chdir(vault.root)

    def call(line, *, typed="", status=0):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed.encode())))
        assert run(shlex.split(line)) == status, capsys.readouterr()
        out, error = capsys.readouterr()
        return error if status else json.loads(out) if "--json" in line else out

    return call


def test_the_remind_program_remembers(vault):
    program = Path(sys.executable).with_name("remind")
    assert program.exists() or program.with_suffix(".exe").exists()
    done = vault.shell("remember", "Redis cache TTL is 300 seconds", "-t", "fact", "-e", "tool:redis,concept:auth")
    (episode,) = vault.memory.list_episodes()["episodes"]
    assert done.stdout == f"Remembered as episode {episode['id']}\n  Type: fact\n  Entities: tool:redis, concept:auth\n"


def test_a_place_that_search_prints_in_a_subfolder_names_the_episode_there(vault, remind, monkeypatch):
    vault.write({".remindb/ignore": "", "sub/note.md": "Beds.\n"})
    monkeypatch.chdir("sub")

    def remembered(word, kind):
        episode_id = remind(f"remember {word} -t {kind} --json")["id"]
        place = remind(f"search {word}").split()[0]
        assert place.startswith("..")
        return episode_id, shlex.quote(place)

    old, old_place = remembered("Postgres", "decision")
    new, new_place = remembered("MySQL", "decision")
    plan, plan_place = remembered("Migration", "plan")
    task, task_place = remembered("Backup", "task")
    metadata = remind(f"task add Switch --plan {plan_place} --depends-on {task_place} --json")["metadata"]
    assert (metadata["plan_id"], metadata["depends_on"]) == (plan, [task])
    assert remind(f"task start {task_place} --json")["id"] == task
    superseded = remind(f"supersede {old_place} {new_place} --json")
    assert (superseded["id"], superseded["metadata"]["superseded_by"]) == (old, new)

    remind("consolidate --force")
    concept = vault.memory.list_concepts()["concepts"][0]
    assert remind(f"inspect ../{concept['file']} --json") == remind(f"inspect {concept['id']} --json")


def test_stats_names_the_ingest_buffer_only_if_it_holds_text(remind):
    remind("remember Postgres")
    assert "Pending:     1\n" in remind("stats")
    remind("ingest Hello")
    assert "Pending:     1, and 5 characters to ingest\n" in remind("stats")


def test_episodes_and_entities(remind):
    made = remind(
        """remember - -t decision -e module:auth -e tool:redis -m '{"a": 1}' --no-embed --json""",
        typed="auth uses Redis\n",
    )
    assert (made["content"], made["metadata"]) == ("auth uses Redis", {"a": 1})
    remind("remember 'Shard it? \x1b[31m' -t question")
    spec = remind("""remember Lock -t spec -m '{"status": "draft"}' --json""")["id"]
    remind("remember Migrate -t plan -e module:auth")
    assert "(decision, pending) auth uses Redis" in remind("decisions -n 1")
    assert "Shard it?" in (listed := remind("questions")) and "\x1b" not in listed
    assert (remind("specs -s draft"), remind("specs -s done")) == (f"[{spec}] (draft) Lock\n", "None found.\n")
    assert "Migrate" in remind("plans -e auth") and remind("inspect -e -n 2").count("\n") == 2
    assert remind("entities -t tool") == "tool:redis (1 mention)\n" and "Type: module" in remind("entities module:auth")
    assert (
        remind("mentions module:auth").count("\n") == 2
        and remind("entity-relations tool:redis") == "← uses auth (50%)\n"
    )
    assert remind("extract-relations --batch-size 5 -f") == "1 relation in 1 episode.\n"
    assert "Changed: content, episode_type, entities" in remind(f"update-episode {spec} -c Unlock -t fact -e tool:x")
    assert f"superseded by {made['id']}" in remind(f"supersede {spec} {made['id']}")
    assert remind(f"delete-episode {spec} -y").startswith(f"Deleted episode {spec}")
    assert f"[{spec}] Unlock (deleted: " in remind("deleted -t episodes -n 5")
    assert remind(f"restore-episode {spec}") == f"Restored episode {spec}.\n"
    assert "--yes" in remind(f"purge-episode {spec}", status=1) and "Unlock" in remind("recall unlock")
    assert remind(f"purge-episode {spec}", typed="y\n") == "Purged 1 episode and 0 concepts.\n"


def test_tasks(remind):
    plan, spec = (remind(f"remember x -t {kind} --json")["id"] for kind in ("plan", "spec"))
    first = remind(f"task add First -e module:auth -p p0 --plan {plan} --spec {spec} --json")["id"]
    second = remind("task add Second").split()[-1]
    assert "depends_on" in remind(f"task update {second} -c Later --depends-on {first} -p p2")
    assert (
        remind("tasks") == f"TODO (2):\n  [{first}] (p0) First — ready\n  [{second}] (p2) Later — waits for {first}\n"
    )
    assert remind(f"tasks -p {plan}") == remind("tasks -e module:auth") == remind("tasks --ready")
    assert remind(f"task block {first} no access") == f"Task {first} -> blocked (no access)\n"
    assert "it can go to todo" in remind(f"task done {first}", status=1)
    assert [remind(f"task {step} {first}").split()[-1] for step in ("unblock", "start", "done")] == [
        "todo",
        "in_progress",
        "done",
    ]
    assert "DONE" not in remind("tasks") and remind("tasks --all").endswith(remind("tasks -s done"))
    assert "is not a task" in remind(f"task update {plan} -c y", status=2)


def test_concepts(remind, vault, tmp_path):
    assert remind("ingest -s call", typed="The port is 8080.").startswith("Buffered (17/4000 chars)")
    status = remind("status")
    assert "17 characters buffered" in status and "`remind stats`" in status
    assert "Concepts created: 1" in remind("flush-ingest") and remind("flush-ingest -f") == "The buffer was empty.\n"
    remind("remember 'Cache TTL is 300 seconds' -t fact")
    assert "1 episode pending" in remind("consolidate") and "+# Cache TTL" in remind("consolidate -f --dry-run")
    (cache,) = remind("consolidate -f --json")["created_concept_ids"]
    (port,) = remind("ingest 'The host is Zeus.' --source call -f --json")["consolidation"]["created_concept_ids"]
    relations = json.dumps([{"type": "causes", "target_id": port}])
    remind(f"update-concept {cache} -t TTL -s 'Five minutes.' -c 0.9 --tag a --tag b --relations '{relations}'")
    assert f"[{cache}] TTL (conf: 0.90, n=1) [a, b]" in remind("inspect") and "→ causes: Host" in remind(
        f"inspect {cache}"
    )
    assert (
        "RELEVANT EPISODES" not in remind("recall cache -k 1 -ek 0 -c ttl")
        and json.loads(remind("recall cache --raw"))["concepts"]
    )
    assert any(cache in hit["file"] for hit in remind("search five minutes --json")["hits"])
    assert "Concepts:    3" in remind("stats") and remind("stats --json")["memory"]["episodes"] == 3

    assert remind(f"export {tmp_path}/all.json").startswith("Exported 3 episodes and 3 concepts")
    assert remind(f"--db other import {tmp_path}/all.json") == "Imported 3 episodes and 3 concepts.\n"
    assert "Zeus" in remind("recall host --db other")

    remind(f"delete-concept {cache}")
    assert remind(f"restore-concept {cache}") == f"Restored concept {cache}.\n"
    assert remind(f"purge-concept {cache} -y") == "Purged 0 episodes and 1 concept.\n"
    assert remind("reconsolidate -y --json")["concepts_created"] == 3
    remind(f"delete-concept {remind('inspect --json')['concepts'][0]['id']}")
    assert remind("purge-all --yes") == "Purged 0 episodes and 1 concept.\n"

    remind("remember Hello")
    batch = remind("pending-work --json")["batch"]
    assert "Episodes processed: 1" in remind(f"apply-consolidation {batch} -", typed='{"analysis": "nothing"}')
    remind("ingest 'The zone is 7.'")
    assert "Zone" in remind("end-session")


def test_work_goes_on_in_the_background_with_the_chosen_model(remind, stand_in):
    stand_in.choose().answer({"new_concepts": []})
    for text, command in (("Hello", "--llm none consolidate -f -b"), ("Goodbye", "end-session")):
        remind(f"remember {text}")
        assert remind(f"{command} --json")["started"]
        until(
            lambda: (
                [remind("status --json")[key] for key in ("unconsolidated_episodes", "consolidating")] == [0, False]
            ),
            120,
        )
    assert len(stand_in.requests) == 1


def test_episodes_are_embedded_and_recalled_by_meaning(remind, home):
    if not (folder := os.environ.get("REMIND_LS_TEST_SEARCH_MODELS")):
        (pytest.fail if os.environ.get("REMIND_LS_REQUIRE_PROGRAMS") else pytest.skip)("source .ci/embeddings")
    (home / "config.json").write_text(json.dumps({"search": {"model": str(Path(folder, "embedder"))}}))
    remind("remember 'The mechanic replaced the battery of the car'")
    assert remind("embed-episodes --embedding local --json")["vectors"] >= 1
    assert "mechanic" in remind("recall automobile repair --embedding local")
    assert "mechanic" not in remind("recall automobile repair --embedding none")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("remember x -t idea", 2, "one of observation, decision"),
        ("remember x -m {oops", 2, "metadata is not valid JSON"),
        ("remember x -m [1]", 2, "must be a JSON object"),
        ("remember", 2, "content is missing"),
        ("tasks -s open", 2, "one of in_progress, blocked, todo, done"),
        ("task add x -p high", 2, "one of p0, p1, p2"),
        ("task finish x", 2, "one of add, update, start"),
        ("delete-episode nothing", 1, "episode nothing not found"),
        ("inspect nothing", 1, "concept nothing not found"),
        ("import missing.json", 1, "cannot read missing.json"),
        ("export .", 1, "not an ordinary file"),
        ("embed-episodes --batch-size 5", 1, "turn on search.semantic"),
        ("consolidate --llm gpt", 2, "anthropic"),
        ("recall x --embedding word2vec", 2, "local or none"),
    ],
)
def test_bad_input_names_the_choices_and_writes_nothing(remind, vault, line, status, message):
    assert message in remind(line, status=status) and not list(vault.root.iterdir())


def test_each_command_is_in_the_manual():
    manual = (REPOSITORY / "docs" / "episodes.md").read_text("utf-8")
    assert [name for name in episodes.COMMANDS if f"`{name}" not in manual] == []


def test_a_verb_under_its_own_name_answers_in_words(remind):
    task = remind("task-add Mend the fence").removeprefix("Created task ").strip()
    assert remind(f"task-update-status {task} in_progress") == f"Task {task} -> in_progress\n"
    assert remind("list-concepts") == "No concepts yet.\n"
    for verb, twin in (("list-tasks", "tasks"), ("list-plans", "plans"), ("list-deleted", "deleted")):
        assert remind(verb) == remind(twin)
    assert json.loads(remind("export-memory"))["episodes"]
