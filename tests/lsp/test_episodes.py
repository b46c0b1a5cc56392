import threading

from tests.support.remembered import keep
from tests.support.vault import until


def test_entities_complete_hover_and_find_references(vault, editor):
    keep(vault, "Cache TTL is 300 seconds", "fact", "tool:Redis", "person:Ada Lovelace")
    keep(vault, "🎉 Redis is busy")
    vault.memory.delete_episode(keep(vault, "Gone", None, "tool:redis"))
    vault.write(
        {
            "a.md": "🎉 Ask about tool:redis.\n\nSee `person:ada lovelace`, tool:re and person:\n",
            "b.md": "tool:REDIS, tool:redisx\n",
        }
    )
    client = editor()
    client.open("a.md")
    client.command("stats")
    assert [(one["label"], one["detail"]) for one in client.complete("a.md", ", tool:re")] == [
        ("tool:Redis", "2 mentions")
    ]
    assert client.complete("a.md", "and person:")[0]["textEdit"]["newText"] == "`person:Ada Lovelace`"
    assert "2 episodes" in (hover := client.hover("a.md", "redis.")) and "fact: Cache TTL is 300 seconds" in hover
    assert "1 episode" in client.hover("a.md", "lovelace") and client.hover("a.md", "re and") is None
    client.replace("a.md", "and person:", "and tool:Redis")
    found = [(name.partition("/")[0], text) for name, text in client.references("a.md", "redis.")]
    assert found == [
        ("a.md", "tool:redis"),
        ("a.md", "tool:Redis"),
        ("b.md", "tool:REDIS"),
        ("memory", "tool:Redis"),
        ("memory", "Redis"),
    ]


def test_an_editor_remembers_recalls_and_moves_a_task_in_an_open_note(vault, editor):
    client = editor()
    task = client.command("taskAdd", content="Rotate keys")
    client.open(task["file"])
    fact = client.command("remember", content="The port is 80", episode_type="fact")
    assert f"^{fact['id']}" in vault.read(fact["file"]), "it is on disk, though today's note is open"
    assert client.command("recall", query="port", peek=True)["episodes"][0]["uri"] == client.uri(fact["file"])
    assert client.command("taskUpdateStatus", task_id=task["id"], status="in_progress")["unsaved"] == []
    assert client.command("listTasks")["tasks"][0]["next_statuses"] == ["done", "blocked"]
    client.replace(task["file"], "[ ]", "[x]")
    assert client.command("listTasks")["tasks"] == []
    assert client.command("consolidate", force=True)["episodes_processed"] == 2


def test_requests_are_answered_while_a_model_thinks(vault, editor, stand_in):
    release = threading.Event()
    stand_in.choose().answer(lambda _: release.wait(60) and {"new_concepts": []})
    keep(vault, "Hello")
    client = editor()
    params = {"command": "remind.consolidate", "arguments": [{"force": True}]}
    running = client.ask("workspace/executeCommand", params)
    until(lambda: stand_in.requests)
    client.command("remember", content="Meanwhile")
    assert client.command("search", query="meanwhile")["hits"] and client.command("stats")["memory"]["consolidating"]
    release.set()
    assert client.reply_to(running)["episodes_processed"] == 1

    release.clear()
    client.ask("workspace/executeCommand", params)
    until(lambda: len(stand_in.requests) == 2)
    client.stop()
    release.set()
    assert vault.memory.stats()["memory"]["unconsolidated_episodes"] == 1
