"""Text from a note stays text: no command lets it steer the terminal."""

import io
import json
import os
import re
import sys

import pytest

from remind_ls.cli import main
from remind_ls.cli.parser import COMMAND_NAMES
from remind_ls.workspace.locations import personal_folder
from tests.support.vault import LONG_TEXT

# A window title, an eight-bit sequence, a backspace and a change of direction, with the signs of SQL and of globs.
ODD = "\x1b]0;x\x07\x9b2J\x08\u202e'%_[*"
STEERING = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]")
NOTE = f"n{ODD}.md"
EPISODE = f"Redis {ODD} keeps sessions"


@pytest.mark.skipif(sys.platform == "win32", reason="no file can have such a name there")
def test_no_command_prints_an_escape_code_from_a_note(vault, home, tmp_path, monkeypatch, capsys):
    vault.write(
        {
            ".remindb/config.json": {ODD: 1, "memory": {"enabled": True}},
            NOTE: f"# Redis {ODD}\n\nRedis {ODD} [[b]] [[gone{ODD[:9]}]] [[#{ODD[:9]}]]\n\n"
            f"- [ ] {ODD}\n\n{ODD} {LONG_TEXT}\n",
            "b.md": f"---\ntitle: Redis {ODD}\n---\n\nRedis sessions {ODD}\n",
            "line\nerror: forged.md": "Redis.\n",
            f"bad{ODD}.json": "{",
            f"binary{ODD}.md": bytes(50),
        }
    )
    monkeypatch.chdir(vault.root)
    used, spelled_out = set(), set()

    def call(*words, fails=False):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO()))
        status = main.run(list(map(str, words)))
        out, err = capsys.readouterr()
        assert not STEERING.search(out + err) and "\nerror: forged" not in out, (words, out, err)
        assert bool(status) == fails, (words, err)
        used.add(words[0])
        spelled_out.update(words[:1] if "\\x1b" in out + err * fails else ())
        return out

    def made(*words):
        return json.loads(call(*words, "--json"))

    def each(lines, **values):
        for line in lines.split(";"):
            call(*(word.format(odd=ODD, note=NOTE, **values) for word in line.split()))

    os.utime(NOTE, (1e9, 1e9))
    assert "not read or edited" in call("cold")
    each("""compile -m {odd}; search redis {odd}; similar b.md:5; node-at {note}:3; fetch {note}:1; tree;
        backlinks b.md;
        fetch-batch {note}:3 {odd}; relate b.md:5 --target-label {odd}; related b.md:5; pin {note}:1; unpin {note}:1;
        unrelate b.md:5 --target-label {odd}; keep-warm {note}:1; summarize {note}:7 {odd}; revisions; accept {note}:7;
        forget {note}:3; discard {note}:3; write {odd}; delta; diff 1 3; history {note}:7; snapshots; share; daily;
        revert 3 --dry-run; rollback 1 --file {note}; mv b.md c.md; purge {note}; stats; inspect --tree --files;
        backup ../{odd}.db; restore ../{odd}.db; workspaces; bench --query redis{odd}; mcp-config codex;
        setup codex; skill-install --to {odd}""")
    each("notes --columns title; show c.md; show c.md --expand; rename-property title name")
    call("base", "--text", "views: [order: [file.name, name]]")
    for failing in (
        ["check", "--fail-on", "hint"],
        ["doctor"],
        ["pin", ODD],
        ["mv", "c.md", ODD],
        ["import", ODD],
        ["inspect", ODD],
    ):
        call(*failing, fails=True)
    call("new", ODD, fails=True)
    call("tick", call("daily", "--add", f"[ ] {ODD}").strip())
    with pytest.raises(SystemExit):
        main.run(["search", f"--{ODD}"])
    assert not STEERING.search(capsys.readouterr().err)

    details = ["-e", "tool:redis,person:o'hara%", "-m", json.dumps({ODD: ODD})]
    kinds = ("decision", "question", "spec", "plan", "fact")
    first, second, *_ = (made("remember", f"{EPISODE} as a {kind}", "-t", kind, *details)["id"] for kind in kinds)
    task = made("task", "add", EPISODE)["id"]
    batch = made("pending-work")["batch"]
    (answer := tmp_path / "answer.json").write_text(
        json.dumps({"new_concepts": [{"title": f"../{ODD}/NUL", "summary": EPISODE, "source_episodes": [first]}]})
    )
    each(
        """remember {odd} -e person:o'hara%; pending-work; apply-consolidation {batch} {answer} --dry-run;
        apply-consolidation {batch} {answer}; task block {task} {odd}; task update {task} -c x{odd}; tasks --notes""",
        batch=batch,
        answer=answer,
        task=task,
    )
    concept = made("inspect")["concepts"][0]["id"]
    each(
        """list-episodes; list-concepts; inspect-concept {concept}; inspect-entity tool:redis; list-specs; list-plans;
        task-add {odd}; task-update-status {task} todo; list-tasks; list-deleted; export-memory""",
        concept=concept,
        task=task,
    )
    call("import-memory", json.dumps(made("export-memory")))
    assert all(re.fullmatch(r"[\w-]+\.md", path.name) for path in (vault.root / "memory" / "concepts").iterdir())
    each(
        """update-concept {concept} -t {odd} -s Redis{odd} --tag {odd} --conditions {odd}; inspect {concept};
        inspect -e;
        recall redis; recall -e person:o'hara%; decisions; questions; specs; plans; status; entities; extract-relations;
        entities person:o'hara%; mentions tool:redis; entity-relations person:o'hara%; ingest {odd} -s {odd};
        flush-ingest;
        update-episode {first} -c Redis{odd}; supersede {first} {second}; consolidate -f --dry-run; end-session;
        export ../{odd}.json; import ../{odd}.json; delete-concept {concept}; delete-episode {first}; deleted;
        restore-concept {concept}; restore-episode {first}; reconsolidate -y --dry-run; delete-episode {first};
        purge-episode {first} -y; delete-concept {concept}; purge-concept {concept} -y; purge-all -y""",
        concept=concept,
        first=first,
        second=second,
    )

    call("messages", "add", "user", f"From now on, use Redis {ODD}", "--conversation", ODD)
    with open(personal_folder(home) / "USER.md", "a", encoding="utf-8") as file:
        file.write(f"- Likes Redis {ODD}\n")
    (transcript := tmp_path / "chat.jsonl").write_text(json.dumps({"role": "user", "content": ODD}) + "\n")
    call("import-messages", transcript)
    each("""personal-files; pin-entry user Likes; unpin-entry user Likes; consolidate-memory;
        record-message user {odd} --conversation x{odd}; purge-messages x{odd}""")
    each("""session-search redis; memory consolidate; memory; context; memory pin user Likes;
        memory remove user Likes; events; messages purge {odd}""")

    assert set(COMMAND_NAMES) - used == {"serve", "embed-episodes", "help", "completion"}, "each must be tried here"
    assert spelled_out >= {"search", "diff", "check", "recall", "tasks", "memory", "session-search", "pin"}


def test_the_help_lists_each_command_once_and_explains_one(capsys):
    assert main.run(["help", "--all"]) == 0
    listing = capsys.readouterr().out
    assert sorted(re.findall(r"^  (\S+) +\S", listing, re.MULTILINE)) == sorted(COMMAND_NAMES)
    assert "\n  task " in listing.partition("Tasks:")[2].partition("\n\n")[0]
    with pytest.raises(SystemExit):
        main.run(["help", "search"])
    assert capsys.readouterr().out.startswith("usage: remind search QUERY")
