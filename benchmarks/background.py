"""How an editor fares on obsidian-hub while the server is busy, and what the server uses when it is not.

python -m benchmarks.background [compiling] [embedding] [consolidating] [resting]

`embedding` needs the semantic extra, and downloads its model.
"""

import itertools
import json
import os
import re
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from benchmarks.driving import LINK, PROSE, TARGET, TYPING, Run, add_notes, print_table, scratch
from remind_ls import Memory
from tests.support import data
from tests.support.agent import Agent
from tests.support.client import SERVER

EMBEDDING_SECONDS = RESTING_SECONDS = 60
EPISODES = 10_000
SUMMARIES = 20


def while_busy(run, what, is_busy):
    """Type in 100 kB of prose, and ask after each keystroke for a definition, a hover or a completion."""
    client, times = run.client, []
    client.open(PROSE)
    client.open(TYPING)
    assert client.definition(PROSE, LINK)[0] == TARGET
    questions = [
        ("definition", PROSE, LINK, False),
        ("hover", PROSE, LINK, False),
        ("completion", TYPING, "prob", True),
    ]
    for method, name, part, after in itertools.takewhile(lambda _: is_busy(), itertools.cycle(questions)):
        client.replace(PROSE, "Type here", "Type herex")
        params = client.at(name, part, after=after)
        started = time.perf_counter()
        answer = client.request(f"textDocument/{method}", params)
        times.append((time.perf_counter() - started) * 1000)
        assert ("prob" if after else "benchmark-target") in str(answer).lower(), answer
        time.sleep(0.03)
    return {
        f"{what}: requests": len(times),
        f"{what}: answered within 50 ms (%)": 100 * sum(one <= 50 for one in times) / len(times),
        f"{what}: 99th percentile (ms)": statistics.quantiles(times, n=100, method="inclusive")[-1],
    }


def until_answered(run, what, command):
    with ThreadPoolExecutor() as pool:
        reply = pool.submit(run.client.command, command)
        figures = while_busy(run, what, lambda: not reply.done())
        reply.result()
    return figures


def compiling(vault):
    with Run(SERVER, vault) as run:
        return until_answered(run, "First compile", "stats")


def embedding(vault):
    (config := Path(os.environ["REMIND_LS_HOME"], "config.json")).parent.mkdir(exist_ok=True)
    config.write_text(json.dumps({"search": {"semantic": True}}))
    try:
        with Run(SERVER, vault) as run:
            run.client.wait(lambda: "mbedding" in str(run.client.sent("$/progress")))
            end = time.perf_counter() + EMBEDDING_SECONDS
            return while_busy(run, "Embedding", lambda: time.perf_counter() < end)
    finally:
        config.unlink()


def consolidating(vault):
    prose = (path.read_text("utf-8") for path in sorted(vault.rglob("*.md")))
    sentences = dict.fromkeys(found for text in prose for found in re.findall(r"[A-Z][\w ,'-]{30,200}\.", text))
    with Memory(vault) as memory:
        for number, sentence in zip(range(EPISODES), itertools.cycle(sentences), strict=False):
            memory.remember(f"{sentence} It was entry {number}.")
    with Run(SERVER, vault) as run:
        run.seconds_until(run.has_all_links)
        return until_answered(run, "Consolidating", "consolidate")


def resting(vault):
    with Run(SERVER, vault) as run:
        client, delays = run.client, []
        client.open(PROSE)
        run.seconds_until(run.has_backlinks)
        run.wait_until_idle()
        figures = {"An idle server's use of a core (%)": 100 * run.cpu_share(RESTING_SECONDS)}

        def refreshes():
            return sum(one["method"] == "workspace/codeLens/refresh" for one in client.received)

        with closing(Agent(vault, vault.with_name("agent.log"))) as agent:
            agent.call("MemoryStats")
            for number in range(SUMMARIES):
                time.sleep(0.5 + number / 50)
                seen = refreshes()
                started = time.perf_counter()
                agent.call("MemorySummarize", node_id=f"{PROSE}:{3 + 6 * number}", summary="The plan stays.")
                while True:  # An editor asks again only when it is told to.
                    seen = client.wait(lambda seen=seen: refreshes() > seen and refreshes())
                    if str(client.about("codeLens", PROSE)).count("Accept") > number:
                        break
                delays.append(time.perf_counter() - started)
    return figures | {f"From an agent's summary to its lens, the slowest of {SUMMARIES} (s)": max(delays)}


if __name__ == "__main__":
    parts, results = {part.__name__: part for part in (compiling, resting, embedding, consolidating)}, {}
    with scratch() as folder:
        add_notes(hub := data.unpack("obsidian-hub", folder))
        for chosen in sys.argv[1:] or parts:
            results |= parts[chosen](hub)
    print_table({"remind-ls": results})
