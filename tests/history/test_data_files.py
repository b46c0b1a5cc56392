import json
import random
from itertools import combinations


def report(generation):
    chance = random.Random(generation)
    rows = [{"name": f"plant {n}", "note": "grows by the wall " * 3, "height": chance.random()} for n in range(300)]
    return json.dumps({"generation": generation, "plants": rows}, indent=1)


def test_any_two_versions_of_a_regenerated_file_are_compared_in_full(vault):
    texts = {}
    for generation in range(5):
        snapshot = vault.save({"r.json": report(generation)})
        texts[snapshot] = {node.id: node.content for node in vault.nodes()}
    for (start, old), (end, new) in combinations(texts.items(), 2):
        found = {
            change["node_id"]: (change["old"], change["new"]) for change in vault.memory.diff(start, end)["changes"]
        }
        assert found == {key: (old.get(key), new.get(key)) for key in old | new if old.get(key) != new.get(key)}
