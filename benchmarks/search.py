"""How well and how fast search finds things. docs/performance.md has the method and the figures.

python -m benchmarks.search [locomo] [month] [links] [speed] [typing] [--semantic] [--rerank] [--keep DIR]

With --keep, the workspaces and their vectors stay in that folder for the next run.
"""

import argparse
import json
import os
import random
import re
import sqlite3
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from benchmarks import search_data
from remind_ls import Memory
from remind_ls.search.search import search
from remind_ls.search.similar import similar
from remind_ls.verbs.session import Session
from remind_ls.workspace.service.ticker import Ticker
from tests.support import data
from tests.support.client import Client
from tests.support.vault import StillClock

CHOSEN_ON, HELD_OUT = (0, 1, 2), (3, 4)
MONTH_HOURS = 720


@contextmanager
def opened(root, options, db=None):
    """A session as a server has it: caught up, so that a search is only the search."""
    with Memory(root, db=db) as memory:
        memory._session.workspace.config.override("search.semantic", options.semantic)
        memory.compile()
        yield memory._session


def unpacked(name, folder):
    return folder / name if (folder / name).exists() else data.unpack(name, folder)


def plain_bm25(texts):
    """The baseline: FTS5's BM25 over (place, text) pairs, with Porter's stems and the query's words OR-ed."""
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE t USING fts5 (text, tokenize = 'porter unicode61')")
    db.executemany("INSERT INTO t (rowid, text) VALUES (?, ?)", enumerate(text for _, text in texts))

    def ask(query, limit):
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        found = db.execute("SELECT rowid FROM t WHERE t MATCH ? ORDER BY rank LIMIT ?", (words, limit))
        return [texts[row][0] for (row,) in found]

    return ask


def baseline(session):
    return plain_bm25([((node.path, node.line + 1), node.content) for node in session.store.nodes.live()])


def ours(session, options, peek=True):
    def ask(query, limit):
        reply = search(session, query, limit=limit, peek=peek, rerank=options.rerank)
        assert not re.search("words only|incomplete|not reranked", reply.get("note", "")), reply["note"]
        return [(hit["file"], hit["line"]) for hit in reply["hits"]]

    return ask


def recall(ask, question):
    return 100 * len(question.answers.intersection(ask(question.text, 10))) / len(question.answers)


def report(name, recalls):
    groups = {"0-2 (chosen on)": CHOSEN_ON, "3-4 (held out)": HELD_OUT, "all": CHOSEN_ON + HELD_OUT}
    for group, numbers in groups.items():
        values = [value for number in numbers for value in recalls[number]]
        print(f"{name}, conversations {group}: {statistics.mean(values):.1f} over {len(values)} questions")


def locomo(folder, options):
    plain, found, first = {}, {}, {}
    for number in CHOSEN_ON + HELD_OUT:
        questions = search_data.conversation(number, root := folder / f"locomo-{number}")[:: options.every]
        with opened(root, options) as session:
            ask = cache(ours(session, options))
            for recalls, ranker in ((plain, baseline(session)), (found, ask)):
                recalls[number] = [recall(ranker, question) for question in questions]
            first[number] = [100 * len(one.answers.intersection(ask(one.text, 10)[:1])) for one in questions]
    report("Recall@10, plain BM25", plain)
    report("Recall@10", found)
    report("The first hit is evidence", first)


def month(folder, options):
    """Ask in random order over a month, warming the first ten hits. Then ask everything again, as they are left."""
    during, after = {}, {}
    for number in CHOSEN_ON + HELD_OUT:
        questions = search_data.conversation(number, root := folder / f"locomo-{number}")[:: options.every]
        random.Random(number).shuffle(questions)
        with tempfile.TemporaryDirectory() as scratch:
            with opened(root, options) as session:
                session.store.copy_to(db := Path(scratch) / "used.db")
            with opened(root, options, db) as session:
                fresh = [recall(ours(session, options), question) for question in questions]
                session.workspace.clock = clock = StillClock()
                clock.seconds = time.time()
                ticker, during[number] = Ticker(session.workspace), []
                for question, before in zip(questions, fresh, strict=True):
                    clock.seconds += MONTH_HOURS * 3600 / len(questions)
                    ticker.tick()
                    during[number].append(before - recall(ours(session, options, peek=False), question))
                assert session.store.heat.clock() > 30, "nothing cooled"
                after[number] = [
                    was - recall(ours(session, options), one) for one, was in zip(questions, fresh, strict=True)
                ]
    report("Recall lost during the month", during)
    report("Recall lost after the month", after)


def is_in_first_five(ask, sentence, text):
    notes = dict.fromkeys(path for path, _ in ask(text, 50) if path != sentence.source)
    return sentence.target in list(notes)[:5]


def is_suggested(session, sentence):
    hits = similar(session, f"{sentence.source}:{sentence.line}", limit=5)["hits"]
    return sentence.target in [hit["file"] for hit in hits]


def links(folder, options):
    for name in options.vaults:
        sentences = search_data.masked_vault(unpacked(name, folder), root := folder / f"{name}-masked")
        sentences = sentences[:: options.every]
        with opened(root, options) as session:
            notes = defaultdict(str)
            for node in session.store.nodes.live():
                notes[node.path, 1] += f"{node.content}\n"
            rankers = {
                "plain BM25 on blocks": baseline(session),
                "plain BM25 on whole notes": plain_bm25(list(notes.items())),
                "search": ours(session, options),
            }
            for ranker, ask in rankers.items():
                kept, removed = (
                    100 * statistics.mean(is_in_first_five(ask, one, getattr(one, text)) for one in sentences)
                    for text in ("text", "without_link")
                )
                print(f"{name}, {len(sentences)} links, {ranker}: {kept:.1f}; without the link's words {removed:.1f}")
            suggested = [is_suggested(session, one) for one in sentences]
            print(f"{name}, `similar` on the link's block: {100 * statistics.mean(suggested):.1f}")


def speed(folder, options):
    queries = search_data.typical_queries(root := unpacked("obsidian-hub", folder), 200 // options.every)
    with opened(root, options) as session:
        words = session.store.words.beginning_with("")
        commonest = [word for word in sorted(words, key=words.get, reverse=True) if word.isalpha()]
        queries["one of the 100 commonest words"] = commonest[: 100 : options.every]
        for caller in ("editor", "agent"):
            everything = []
            for kind, texts in [*queries.items(), ("all", ())]:
                times = []
                for text in texts:
                    start = time.process_time()
                    search(Session(session.workspace, for_agent=caller == "agent"), text, peek=True)
                    times.append(1000 * (time.process_time() - start))
                everything += times
                print(f"{caller}, {kind}: {spread(times or everything)}")


def typing(folder, options):
    """How long an edit and a request take in a server that has nothing to do, and in one that is embedding."""
    root = unpacked("obsidian-help", folder)
    for semantic in (False, True):
        with tempfile.TemporaryDirectory() as home:
            client = Client(root, env=os.environ | {"REMIND_LS_HOME": home}).initialize()
            client.command("compile")
            client.open("Home.md", "Type here. [[Home]]\n")
            chosen = options.settings.get("search", {}) | {"semantic": semantic}
            Path(home, "config.json").write_text(json.dumps({"search": chosen}))
            times = []
            for _ in range(300):
                start = time.perf_counter()
                client.replace("Home.md", " here", "x here")
                assert client.definition("Home.md", "Home")
                times.append(1000 * (time.perf_counter() - start))
                time.sleep(0.03)
            note = client.command("search", query="font", peek=True).get("note", "idle")
            client.stop()
        print(f"{note}: {spread(times)}")


def spread(times):
    median, high = statistics.median(times), statistics.quantiles(times, n=20)[-1]
    return f"median {median:.1f} ms, 95th percentile {high:.1f}, most {max(times):.0f}"


def main():
    measures = {one.__name__: one for one in (locomo, month, links, speed, typing)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measures", nargs="*", default=list(measures)[:4], metavar="|".join(measures))
    parser.add_argument("--semantic", action="store_true")
    parser.add_argument("--rerank", action="store_true")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--every", type=int, default=1, help="ask only every nth question")
    parser.add_argument("--vaults", nargs="+", default=["foam-docs", "rust-book", "obsidian-help"])
    parser.add_argument("--settings", type=json.loads, default={}, help="as in config.json")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = (options.keep or Path(scratch)).resolve()
        (home := folder / "home").mkdir(parents=True, exist_ok=True)
        (home / "config.json").write_text(json.dumps(options.settings))
        data.fill_token_cache(folder / "tiktoken")
        os.environ.update(REMIND_LS_HOME=str(home), TIKTOKEN_CACHE_DIR=str(folder / "tiktoken"))
        for name in options.measures:
            measures[name](folder, options)


if __name__ == "__main__":
    main()
