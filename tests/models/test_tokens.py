from tests.support.data import fill_token_cache


def test_counts_are_cl100k_and_special_tokens_are_plain_text(vault):
    vault.write({"a.md": "tiktoken is great!\n\n<|endoftext|>\n"})
    assert [node.tokens for node in vault.nodes()] == [6, 7]


def test_estimates_are_owned_up_to_and_replaced_without_a_snapshot(vault, monkeypatch, tmp_path):
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path / "empty"))
    memory = vault.write({"a.md": "tiktoken is great!\n"}).memory
    before = memory.stats()
    assert (before["nodes"]["tokens"], before["nodes"]["tokens_estimated"]) == (5, True)
    assert [check["name"] for check in memory.doctor()["checks"] if check["status"] == "warn"] == ["tokens"]

    fill_token_cache(tmp_path / "empty")
    after = memory.stats()
    assert (after["nodes"]["tokens"], after["nodes"]["tokens_estimated"]) == (6, False)
    assert after["snapshots"] == before["snapshots"]
