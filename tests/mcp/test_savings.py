import json

from tests.support.vault import LONG_TEXT


def test_bench_counts_a_saving_only_where_the_reply_has_the_answer(vault):
    notes = {f"n{n}.md": f"# Note {n}\n\n{LONG_TEXT}\n\n{LONG_TEXT} Again.\n" for n in range(20)}
    vault.save(notes | {"z.md": f"Quince trees need frames.\n\n{LONG_TEXT}\n"})

    def bench(*arguments):
        return json.loads(vault.shell("bench", "--dir", vault.root, "--json", *arguments).stdout)

    result = bench("--query", "quince frame")
    assert [(row["scenario"].split()[0], row["found"]) for row in result["scenarios"]] == [
        (name, True) for name in ("tree", "search", "fetch", "delta")
    ]
    assert result["total"]["own_tokens"] == sum(row["own_tokens"] for row in result["scenarios"]) < 4000
    for row in result["scenarios"]:
        assert 0 <= 100 * (1 - row["own_tokens"] / row["naive_tokens"]) - row["saved_percent"] + 1e-9 < 0.1
    assert result["total"]["saved_percent"] > 80
    starved = bench("--budget", 5)["scenarios"][1]
    assert not starved["found"] and starved["own_tokens"] > starved["naive_tokens"]
    assert (vault.memory.snapshots()["head"], vault.temperature("Quince"), len(vault.files())) == (1, 0.5, 21)
