import pytest


@pytest.mark.parametrize("front_end", ["python", "shell"])
def test_a_reverted_fact_leaves_its_concept(vault, front_end):
    vault.memory.remember("The pump filter is 20 cm wide", episode_type="fact")
    snapshot_id = vault.memory.remember("The pump filter costs nine pounds", episode_type="fact")["snapshot_id"]
    vault.memory.consolidate(force=True)
    if front_end == "python":
        vault.memory.revert(snapshot_id)
    else:
        assert vault.shell("revert", snapshot_id).returncode == 0
    (concept,) = (data for name, data in vault.files().items() if "concepts/" in name)
    assert b"20 cm" in concept and b"nine pounds" not in concept
