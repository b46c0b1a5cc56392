"""How well recall finds things, and how fast episodes are kept and consolidated. See docs/performance.md.

python -m benchmarks.episodes [recall] [consolidate] [remember] [editor] [--keep DIR]

With --keep, the workspaces stay in that folder, so that their concepts can be read.
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from remind_ls import Memory
from tests.support import data
from tests.support.client import Client
from tests.support.vault import StillClock

_SENTENCE = re.compile(r"(?<![^\n. ] )\b[A-Z][a-z]+ [^.\n|\[\]<>{}]{40,200}\.")


def conversations():
    return json.loads((data.DATA / "locomo-0-4.json").read_text(encoding="utf-8"))


def turns_of(sample):
    """The id, the time and the text of each."""
    for name, turns in sample["conversation"].items():
        if re.fullmatch(r"session_\d+", name):
            start = datetime.strptime(sample["conversation"][f"{name}_date_time"], "%I:%M %p on %d %B, %Y")
            for number, turn in enumerate(turns):
                text = " ".join(f"{turn['speaker']}: {turn['text']} {turn.get('blip_caption', '')}".split())
                yield turn["dia_id"], start + timedelta(seconds=10 * number), text


def filled(root, count):
    """A memory with the LoCoMo turns, then sentences of real notes, 100 to a day. Text repeats once all is used."""
    texts = dict.fromkeys(text for sample in conversations() for _, _, text in turns_of(sample))
    with tempfile.TemporaryDirectory() as folder:
        for name in data.VAULTS:
            for path in sorted(data.unpack(name, folder).rglob("*.md")) if len(texts) < count else ():
                texts |= dict.fromkeys(_SENTENCE.findall(re.sub(r"(?<=\w)\n(?=\w)", " ", path.read_text("utf-8"))))
    start = datetime.now() - timedelta(days=count // 100 + 2)
    episodes = [
        {"content": text, "created_at": (start + timedelta(days=number / 100)).isoformat()}
        for number, text in enumerate(islice(cycle(texts), count))
    ]
    root.mkdir()
    with Memory(root) as memory:
        assert memory.import_memory({"episodes": episodes})["episodes_imported"] == count
    print(f"{count:,} episodes, {min(count, len(texts)):,} of them distinct")
    return root


def timed(call):
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    result = call()
    return result, time.perf_counter() - wall, sum(os.times()[:4]) - cpu


def spread(seconds):
    ordered = sorted(one * 1000 for one in seconds)
    p95 = ordered[int(len(ordered) * 0.95)]
    return f"median {statistics.median(ordered):.1f} ms, p95 {p95:.1f}, most {ordered[-1]:.0f}"


def recall(folder):
    shares = {(name, stage): [] for stage in ("before", "after") for name in ("search", "recall")}
    for number, sample in enumerate(conversations()):
        (root := folder / f"locomo-{number}").mkdir()
        with Memory(root) as memory:
            memory._session.workspace.clock = clock = StillClock()
            nodes = {}
            for turn, when, text in turns_of(sample):
                clock.seconds = when.timestamp()
                nodes[turn] = memory.remember(text)["node_id"]
            asked = (
                (one["question"], re.findall(r"D\d+:\d+", " ".join(one["evidence"])))
                for one in sample["qa"]
                if one["category"] <= 4
            )
            questions = [
                (text, wanted) for text, turns in asked if (wanted := {nodes[one] for one in turns if one in nodes})
            ]
            for stage in ("before", "after"):
                for text, wanted in questions:
                    found = {
                        "search": [hit["id"] for hit in memory.search(text, limit=10, peek=True)["hits"]],
                        "recall": [one["node_id"] for one in memory.recall(text, episode_k=10, peek=True)["episodes"]],
                    }
                    for name, ids in found.items():
                        shares[name, stage].append(100 * len(wanted.intersection(ids)) / len(wanted))
                memory.consolidate()
            print(f"conversation {number}: {len(nodes)} episodes, {memory.stats()['memory']['concepts']} concepts")
    for (name, stage), values in shares.items():
        print(f"Recall@10 of {name}, {stage} consolidation: {statistics.mean(values):.1f} over {len(values)} questions")


def consolidate(folder):
    with Memory(filled(folder / "consolidate", 10_000)) as memory:
        result, wall, cpu = timed(memory.consolidate)
        assert (result["episodes_processed"], result["pending"]) == (10_000, 0)
        print(f"consolidate: {wall:.1f} s ({cpu:.1f} s of CPU), {result['concepts_created']:,} concepts")
        for number in range(5):
            memory.remember(f"The sync plugin keeps {number + 2} versions of a note")
        _, wall, cpu = timed(memory.consolidate)
        print(f"consolidate five more: {wall:.2f} s ({cpu:.2f} s of CPU)")
        questions = [one["question"] for one in conversations()[0]["qa"][:100]]
        print("recall:", spread(timed(lambda text=text: memory.recall(text))[1] for text in questions))


def remember(folder):
    texts = [text for _, _, text in turns_of(conversations()[0])][:300]
    with Memory(filled(folder / "remember", 50_000)) as memory:
        memory.remember("The first call loads the tokenizer.")
        calls = [timed(lambda text=text: memory.remember(text, entities=["tool:redis"])) for text in texts]
    print(f"remember: {spread(wall for _, wall, _ in calls)}; {sum(cpu for *_, cpu in calls) / 0.3:.1f} ms of CPU each")


def editor(folder):
    """What an editor waits for while its server consolidates."""
    root = filled(folder / "editor", 10_000)
    (root / "a.md").write_text("# A\n\nSee [[b]].\n")
    (root / "b.md").write_text("# B\n")
    client = Client(root, timeout=600, stderr=subprocess.DEVNULL).initialize()
    client.open("a.md")
    client.command("stats")
    place = {"textDocument": {"uri": client.uri("a.md")}, "position": {"line": 2, "character": 6}}
    asked = {"hover": place, "references": place | {"context": {"includeDeclaration": False}}}
    waits = {name: [] for name in asked}
    with ThreadPoolExecutor() as threads:
        running, chance = threads.submit(client.command, "consolidate"), random.Random(1)
        while not running.done():
            for name, params in asked.items():
                waits[name].append(timed(partial(client.request, f"textDocument/{name}", params))[1])
            time.sleep(chance.uniform(0, 0.1))
    assert running.result()["episodes_processed"] == 10_000
    client.stop()
    for name, seconds in waits.items():
        print(f"{name} during a consolidation: {spread(seconds)} over {len(seconds)} requests")


def main():
    parts = {one.__name__: one for one in (recall, consolidate, remember, editor)}
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", metavar="|".join(parts))
    parser.add_argument("--keep", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (folder := options.keep or Path(scratch)).mkdir(exist_ok=True)
        data.fill_token_cache(folder / "tiktoken")
        os.environ.update(REMIND_LS_HOME=str(folder / "home"), TIKTOKEN_CACHE_DIR=str(folder / "tiktoken"))
        os.environ.update(REMIND_LS_OFFLINE="1", LLM_PROVIDER="none")
        for name in options.parts or parts:
            parts[name](folder)


if __name__ == "__main__":
    main()
