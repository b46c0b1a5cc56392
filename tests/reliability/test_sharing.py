"""Many processes write to one workspace at once."""

import json
import os
import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.data import LONG_RUN
from tests.support.vault import until

ROUNDS = 150 if LONG_RUN else 8
WRITERS = ("editorA", "editorB", "agentA", "agentB", "shell")


@pytest.mark.timeout(3600)
def test_two_editors_two_agents_and_a_shell_lose_no_update(vault, home, editor, agent):
    (home / "config.json").write_text(json.dumps({"agents": {"edit_notes": True}}))
    vault.write({"shared.md": "".join(f"# {name}\n\n{name} starts.\n\n" for name in WRITERS)})
    vault.save({f"{name}.md": f"Top.\n\n{name} ends.\n" for name in (*WRITERS, "outside")})
    own = {name: vault.id(f"{name} starts") for name in WRITERS}

    def take_turns(name, call, also=lambda turn: None):
        chance = random.Random(name)
        for turn in range(ROUNDS):
            steps = [
                lambda turn=turn: call("write", payload=f"Entry {name} {turn}."),
                lambda turn=turn: call("write", payload=f"Paragraph {name} {turn}.", anchor=own[name], apply=True),
                lambda turn=turn: call("relate", source_id=own[name], target_label=f"{name} {turn}"),
                lambda: call("search", query="entry paragraph"),
                lambda turn=turn: also(turn),
            ]
            chance.shuffle(steps)
            for step in steps[: len(steps) if name != "shell" or turn in (0, ROUNDS - 1) else 0]:
                step()

    def as_editor(name, client):
        def type_and_save(turn):
            client.replace(f"{name}.md", "Top.", f"Top.\n\nTyped {name} {turn}.")
            client.save(f"{name}.md")

        client.open(f"{name}.md")
        take_turns(name, client.command, type_and_save)

    def as_agent(name, me):
        take_turns(name, lambda verb, **arguments: me.call(f"Memory{verb.title()}", **arguments))

    def in_shell(verb, **arguments):
        flags = [
            f"--{key.replace('_', '-')}" + ("" if value is True else f"={value}") for key, value in arguments.items()
        ]
        done = vault.shell(verb, *flags)
        assert (done.returncode, done.stderr) == (0, "")

    def change_underneath(others):
        turn = 0
        while not all(one.done() for one in others):
            (temporary := vault.root / ".next").write_text(f"Top.\n\nOutside {(turn := turn + 1)}.\n")
            os.replace(temporary, vault.root / "outside.md")
            until(
                lambda turn=turn: vault.workspace.store.nodes.in_file("outside.md")[1].content == f"Outside {turn}.",
                120,
            )
        return turn

    editors = {name: editor(name=name) for name in WRITERS[:2]}
    agents = {name: agent(name=name) for name in WRITERS[2:4]}
    with ThreadPoolExecutor(6) as pool:
        running = [pool.submit(as_editor, *one) for one in editors.items()]
        running += [pool.submit(as_agent, *one) for one in agents.items()]
        running.append(pool.submit(take_turns, "shell", in_shell))
        outside_changes = pool.submit(change_underneath, running).result()
        for one in running:
            one.result()

    turns = [(name, turn) for name in WRITERS for turn in (range(ROUNDS) if name != "shell" else (0, ROUNDS - 1))]
    text = b"".join(vault.files().values()).decode()
    assert Counter(re.findall(r"Entry (\w+) (\d+)", text)) == Counter((name, str(turn)) for name, turn in turns)
    assert re.findall(r"Paragraph (\w+) (\d+)", text) == [(name, str(ROUNDS - 1)) for name in WRITERS]
    assert len(set(re.findall(r"Typed \w+ \d+", text))) == 2 * ROUNDS
    assert vault.memory.stats()["relations"]["pending"] == len(turns)
    assert vault.memory.doctor()["status"] == "pass"

    store = vault.workspace.store
    for name in WRITERS:
        history = store.history.of_node(store.nodes.get(own[name]).key)
        assert [one.new_text for one in history[1:]] == [
            f"Paragraph {name} {turn}." for who, turn in turns if who == name
        ]
    snapshots = [one.id for one in store.history.listed()]
    assert all(store.versions.changed(one - 1, one) for one in snapshots), "a snapshot repeats the one before"
    assert sum("outside.md" in store.versions.changed(one - 1, one) for one in snapshots) == outside_changes + 1
    assert not [one for client in editors.values() for one in client.sent("window/showMessage")]
