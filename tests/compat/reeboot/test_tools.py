import json

from tests.support.personal import KEY, personal  # noqa: F401


def test_a_preference_told_to_one_agent_reaches_another_in_another_workspace(agent, tmp_path, personal):  # noqa: F811
    first = agent(name="first")
    assert first.call("memory", action="add", target="user", content="Likes tea, hot").startswith("Added to USER.md.")
    first.call("record_message", role="user", content="Move the launch to May", conversation="plans")

    (elsewhere := tmp_path / "elsewhere").mkdir()
    second = agent(root=elsewhere, era="legacy", name="second")
    assert second.client.instructions.endswith("# USER PROFILE\n\nLikes tea, hot")
    (found,) = json.loads(second.call("session_search", query="launching"))["results"]
    assert (found["conversation"], found["excerpt"]) == ("plans", "Move the [launch] to May")

    second.call("memory", action="replace", target="user", old_text="tea", content="Likes coffee")
    assert first.read("context").endswith("Likes coffee")
    assert first.ask("get_prompt", "context").messages[0].content.text == first.read("context")
    assert ["second" in event["author"] for event in personal.events()] == [True, False]
    assert first.refused("memory", action="add", target="user", content=KEY).startswith("Content rejected: credential")

    # Neither a guess nor a list of matches gives away a secret that was typed by hand.
    personal.write(f"Key one {KEY}\nKey two\n")
    assert first.refused("memory", action="remove", target="user", old_text=KEY[:8]).startswith("No entry found")
    assert KEY[:8] not in first.refused("memory", action="remove", target="user", old_text="Key") + first.read(
        "context"
    )
    personal.write("---\nprivate: true\n---\nDiary\n")
    assert "private" in first.refused("memory", action="remove", target="user", old_text="Diary")


def test_with_memory_off_only_search_and_recording_are_offered(agent, personal):  # noqa: F811
    personal.add("Likes tea")
    personal.configure(memory={"enabled": False})
    client = agent("--tools", "personal")
    assert set(client.tools()) == {"session_search", "record_message"}
    assert "tea" not in client.client.instructions
    assert "remindb://context" not in [str(one.uri) for one in client.ask("list_resources").resources]
    assert client.ask("list_prompts").prompts == []
    assert "turn memory off" in client.refused("memory", action="add", target="user", content="Has a cat")
    assert client.call("session_search", query="tea") == '{"results": []}'
