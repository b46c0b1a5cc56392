"""No verb gives an agent a private note or a secret. The registry says which verbs there are."""

import itertools
import json
from dataclasses import replace

import pytest

from remind_ls import NotFoundError, RemindError, UsageError
from remind_ls.mcp.catalog import TOOLS
from remind_ls.verbs import dispatch, registry
from remind_ls.verbs.declaration import Effect, Verb
from remind_ls.verbs.parameters import parameters_of
from remind_ls.verbs.privacy import WITHHELD
from remind_ls.verbs.session import Session
from tests.support.vault import LONG_TEXT

TOKEN = "ghp_" + "zq7w" * 9
PRIVATE_SENTENCE = "Shared hush words stand in this private sentence."
PRIVATE_NOTE = f"""---
private: true
---
# Hush title

{PRIVATE_SENTENCE} See [[open]] and [[hush unwritten]].

- [ ] A hush task
"""
PUBLIC_NOTE = f"# Open\n\nShared words with {TOKEN} in them. {LONG_TEXT}\n\n- [ ] Renew {TOKEN}\n\n[[gone {TOKEN}]]\n"


@pytest.fixture
def secrets(vault, home, tmp_path):
    """Fills the workspace, and gives the values to try for each parameter, by its name."""
    (home / "config.json").write_text(json.dumps({"agents": {"edit_notes": True}}))
    vault.save({"open.md": "# Open\n", "hush.md": PRIVATE_NOTE.replace("A hush task", "An old hush task")})
    vault.save({"open.md": PUBLIC_NOTE, "hush.md": PRIVATE_NOTE})
    nodes = [vault.id(PRIVATE_SENTENCE), vault.id("Shared words with")]
    memory = vault.memory
    private = memory.remember(PRIVATE_SENTENCE, episode_type="task", entities=["tool:hushtool"])
    assert private["private"]
    public = memory.remember(f"Shared deploys use {TOKEN}", episode_type="task", entities=["tool:redis"])
    memory.remember(f"We decided that shared builds use {TOKEN}", episode_type="decision")
    memory.consolidate(force=True)
    memory.remember(f"Shared tests also use {TOKEN}")
    for node in nodes:
        memory.summarize(node, "Hush." if node == nodes[0] else f"Use {TOKEN}")
    memory.relate(nodes[1], target_id=nodes[0])
    memory.backup()
    episodes, head = [private["id"], public["id"]], memory.snapshots()["head"]
    (transcript := tmp_path / "chat.jsonl").write_text('{"role": "user", "content": "Hello"}\n')
    return {
        **dict.fromkeys(["anchor", "node_id", "source_id", "target_id", "root"], nodes),
        **dict.fromkeys(["file", "path", "source"], ("hush.md", "open.md")),
        **dict.fromkeys(["episode_id", "task_id", "by"], episodes),
        **dict.fromkeys(["entity", "entity_id"], ("tool:hushtool", "tool:redis")),
        **dict.fromkeys(["content", "payload", "old_text"], ("Shared news",)),
        "concept_id": [concept["id"] for concept in memory.list_concepts()["concepts"]],
        "node_ids": [nodes],
        "query": ["shared", "zq7w*"],
        "line": [3, 6],
        "destination": ["moved.md"],
        "snapshot_id": [1, 2],
        "from_snapshot_id": [0, 1],
        "to_snapshot_id": [head],
        "paths": [[str(transcript)]],
        "data": [{"version": 1, "episodes": [], "concepts": []}],
        "batch": [memory.pending_work()["batch"]],
        "answer": [{"analysis": "Nothing lasts."}],
        "title": ["Shared title"],
        "status": ["blocked"],
        "items": [["hush.md:8"], ["open.md:5"]],
        "template": ["hush.md"],
    }


def calls_of(verb, values):
    """Each mix of values for the required parameters, alone and with each optional parameter."""

    def candidates(parameter):
        by_kind = {"string": ["shared"], "integer": [1], "boolean": [True], "object": [{}]}
        return values.get(parameter.name) or parameter.shape.choices or by_kind.get(parameter.shape.kind, [])

    parameters = parameters_of(verb.function).values()
    required = {parameter.name: candidates(parameter) for parameter in parameters if parameter.required}
    bases = [dict(zip(required, mix, strict=True)) for mix in itertools.product(*required.values())]
    extras = [
        {parameter.name: value}
        for parameter in parameters
        if not parameter.required and (parameter.name in values or parameter.shape.kind == "boolean")
        for value in candidates(parameter)
    ]
    # Dry runs come first, while there is still something to change.
    extras.sort(key=lambda extra: "dry_run" not in extra)
    return [base | extra for extra in [*extras, {}] for base in bases]


def as_agent(vault, verb, arguments):
    return dispatch.call(Session(vault.workspace, for_agent=True), verb, arguments)


@pytest.mark.parametrize("name", registry.VERB_NAMES)
def test_no_verb_shows_an_agent_a_private_note_or_a_secret(vault, secrets, name):
    verb = registry.find(name)
    if not any(tool.verb is verb for tool in TOOLS):
        verb = replace(verb, for_agents=True)  # As it would have to be declared, for an agent to reach it.
    has_run = False
    for arguments in calls_of(verb, secrets):
        try:
            reply = json.dumps(as_agent(vault, verb, arguments), ensure_ascii=False)
            has_run = True
        except RemindError as error:
            reply = str(error)
            has_run = has_run or not isinstance(error, UsageError)
        for value in (*arguments.values(), *arguments.get("items", ())):  # A reply may repeat what the agent said.
            reply = reply.replace(value, "") if isinstance(value, str) and "hush" in value else reply
        reply = reply.replace(str(vault.root.parent), "")
        assert "hush" not in reply.lower() and "zq7w" not in reply, (arguments, reply)
    assert has_run, "every call was refused as bad usage; add values for its parameters"


def careless(function):
    return Verb("careless", function, "find", Effect.READS, for_agents=True)


def test_a_verb_that_ignores_privacy_is_safe_and_keeps_what_is_public(vault):
    shared = "Both notes hold this very sentence about the garden."
    vault.save({"hush.md": f"{PRIVATE_NOTE}\n{shared}\n", "open.md": f"{shared}\n\nThe key is {TOKEN}\n"})

    def everything(session: Session):
        nodes = session.store.nodes.live()
        return {
            "items": [{"file": node.path, "line": node.line} for node in nodes],
            "texts": [node.content for node in nodes],
            "labels": [node.label for node in nodes],
            "cut": [node.content[:30] + "…" for node in nodes if PRIVATE_SENTENCE in node.content],
            "sizes": {node.path: 1 for node in nodes},
            "note": "read hush.md and open.md",
        }

    result = as_agent(vault, careless(everything), {})
    shown = json.dumps(result).lower()
    assert "hush" not in shown and "zq7w" not in shown, shown
    assert {item["file"] for item in result["items"]} == {"open.md"}
    assert shared in result["texts"] and WITHHELD in result["texts"]
    assert result["note"] == "read a private note and open.md"
    assert PRIVATE_SENTENCE in json.dumps(dispatch.call(Session(vault.workspace), careless(everything), {}))


def test_errors_pass_the_gate_and_a_guess_is_not_confirmed(vault):
    vault.save({"hush.md": PRIVATE_NOTE})

    def fails(session: Session):
        raise NotFoundError(f"{session.store.nodes.live()[0].path} lacks {TOKEN}")

    def echoes(session: Session, text: str):
        return {"text": text}

    with pytest.raises(NotFoundError, match=r"^a private note lacks (?!ghp_zq)"):
        as_agent(vault, careless(fails), {})
    for guess in (PRIVATE_SENTENCE, "hush.md"):
        assert as_agent(vault, careless(echoes), {"text": guess}) == {"text": guess}
