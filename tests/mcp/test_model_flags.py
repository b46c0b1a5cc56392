from tests.support.vault import LONG_TEXT


def test_a_server_that_is_told_to_use_no_model_sends_it_nothing(vault, agent, stand_in):
    vault.write({"a.md": LONG_TEXT + "\n"})
    stand_in.choose().answer({"summary": "Trays move."})
    agent("--llm", "none").call("MemorySummarize", node_id="a.md:1", dry_run=True)
    assert stand_in.requests == []
    agent().call("MemorySummarize", node_id="a.md:1", dry_run=True)
    assert stand_in.requests


def test_a_server_refuses_an_unknown_embedding_provider(vault):
    assert "must be local or none" in vault.shell("serve", "--embedding", "other", input="").stderr
