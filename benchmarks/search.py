"""How well and how fast search finds things. docs/performance.md has the method and the figures.

python -m benchmarks.search [MEASURE]... [--half tuning] [--semantic] [--rerank] [--keep DIR]

With --keep, the workspaces and their vectors stay in that folder for the next run. Each set has a tuning half and a
reported half. While you try ideas, give --half tuning, so that the other stays unseen.
"""

import argparse
import json
import math
import os
import random
import re
import sqlite3
import statistics
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from itertools import product
from pathlib import Path
from unittest import mock

from benchmarks import search_data
from remind_ls import Memory
from remind_ls.search.search import search
from remind_ls.search.similar import similar
from remind_ls.verbs.session import Session
from remind_ls.workspace.service.ticker import Ticker
from tests.support import data
from tests.support.client import Client
from tests.support.vault import StillClock

CONVERSATIONS = {"tuning": (0, 1, 2), "reported": (3, 4)}
VAULTS = ("foam-docs", "rust-book", "obsidian-help")
SITES = ("hugo-docs", "jekyll", "mkdocs-material", "myst-parser", "redux-toolkit", "vite")
MOST_LINKS = 1000
QUESTIONS = Path(__file__).with_name("search_questions.tsv")
MONTH_HOURS = 720


@contextmanager
def opened(root, options, db=None):
    """A session as a server has it: caught up, so that a search is only the search."""
    with Memory(root, db=db) as memory:
        memory._session.workspace.config.override("search.semantic", options.semantic)
        memory.compile()
        yield memory._session


def unpacked(name, folder):
    if name in SITES:
        return unpacked("sites", folder) / name
    return folder / name if (folder / name).exists() else data.unpack(name, folder)


def plain_bm25(texts, titles=None):
    """The baseline: FTS5's BM25 over (place, text) pairs, with Porter's stems and the query's words OR-ed.

    `titles` are by place, and count five times.
    """
    db = sqlite3.connect(":memory:")
    db.execute("CREATE VIRTUAL TABLE t USING fts5 (text, title, tokenize = 'porter unicode61')")
    rows = ((row, text, titles[place] if titles else "") for row, (place, text) in enumerate(texts))
    db.executemany("INSERT INTO t (rowid, text, title) VALUES (?, ?, ?)", rows)

    def ask(query, limit):
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", query))
        found = db.execute("SELECT rowid FROM t WHERE t MATCH ? ORDER BY bm25(t, 1, 5) LIMIT ?", (words, limit))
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
    for half, numbers in CONVERSATIONS.items():
        values = [value for number in numbers for value in recalls.get(number, ())]
        if values:
            print(f"{name}, {half} half: {statistics.mean(values):.1f} over {len(values)} questions")


def conversations(options):
    return [number for half in options.half for number in CONVERSATIONS[half]]


def locomo(folder, options):
    plain, found, first, several = {}, {}, {}, {}
    for number in conversations(options):
        questions = search_data.conversation(number, root := folder / f"locomo-{number}")[:: options.every]
        with opened(root, options) as session:
            ask = cache(ours(session, options))
            for recalls, ranker in ((plain, baseline(session)), (found, ask)):
                recalls[number] = [recall(ranker, question) for question in questions]
            first[number] = [100 * len(one.answers.intersection(ask(one.text, 10)[:1])) for one in questions]
            several[number] = [recall(ask, one) for one in questions if len(one.answers) > 1]
    report("Recall@10, plain BM25", plain)
    report("Recall@10", found)
    report("Recall@10 where there are several pieces of evidence", several)
    report("The first hit is evidence", first)


def month(folder, options):
    """Ask in random order over a month, warming the first ten hits. Then ask everything again, as they are left."""
    during, after = {}, {}
    for number in conversations(options):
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


def document_rankers(session, options):
    notes, titles = defaultdict(str), {}
    for node in session.store.nodes.live():
        notes[node.path, 1] += f"{node.content}\n"
        titles[node.path, 1] = node.file_id
    names = session.store.titles.of(titles.values())
    titles = {place: f"{place[0]} {dict(names.get(file, ())).get('title', '')}" for place, file in titles.items()}
    return {
        "plain BM25 on whole notes": plain_bm25(list(notes.items())),
        "the same with path and title five times": plain_bm25(list(notes.items()), titles),
        "search": ours(session, options),
    }


def place_of(ask, text, targets, source=None):
    """Where the first right note stands among the notes of 50 hits, counted from 1."""
    notes = dict.fromkeys(path for path, _ in ask(text, 50) if path != source)
    return next((place for place, path in enumerate(notes, 1) if path in targets), math.inf)


def shares(places):
    first, in_five = (100 * statistics.mean(place <= most for place in places) for most in (1, 5))
    return f"first {first:.1f}, in five {in_five:.1f}"


def is_suggested(session, sentence):
    hits = similar(session, f"{sentence.source}:{sentence.line}", limit=5)["hits"]
    return sentence.target in [hit["file"] for hit in hits]


def links(folder, options):
    for name in options.vaults:
        sentences = search_data.masked_vault(unpacked(name, folder), root := folder / f"{name}-masked")
        sentences = random.Random(1).sample(sentences, min(len(sentences), MOST_LINKS))[:: options.every]
        with opened(root, options) as session:
            rankers = document_rankers(session, options)
            for half in options.half:
                asked = [one for one in sentences if one.half == half]
                print(f"{name}, {half} half, {len(asked)} links")
                for ranker, ask in rankers.items():
                    kept, removed = (
                        shares([place_of(ask, getattr(one, text), {one.target}, one.source) for one in asked])
                        for text in ("text", "without_link")
                    )
                    print(f"  {ranker}: {kept}; without the link's words {removed}")
                if name in VAULTS:
                    suggested = [is_suggested(session, one) for one in asked]
                    print(f"  `similar` on the link's block: in five {100 * statistics.mean(suggested):.1f}")


def questions(folder, options):
    """Model-labelled questions and made-up queries for rows, asked of the six sites as one workspace."""
    labelled = [line.split("\t") for line in QUESTIONS.read_text(encoding="utf-8").splitlines()]
    with opened(unpacked("sites", folder), options) as session:
        sets = {
            "questions": dict(zip(search_data.HALVES, (labelled[::2], labelled[1::2]), strict=True)),
            "queries for rows": search_data.row_queries(session.store.nodes.live(), 300),
        }
        rankers = document_rankers(session, options)
        for name, half, ranker in product(sets, options.half, rankers):
            places = [place_of(rankers[ranker], text, pages) for text, *pages in sets[name][half]]
            print(f"{len(places)} {name}, {half} half, {ranker}: {shares(places)}")


@contextmanager
def imported(chat, folder):
    """Gives a search of a home folder that holds only this chat. It answers with the chat's own ids."""
    home, root = folder / f"beam-{chat.name}", folder / "empty"
    root.mkdir(exist_ok=True)
    with mock.patch.dict(os.environ, REMIND_LS_HOME=str(home)), Memory(root) as memory:
        if not home.with_suffix(".json").exists():
            home.with_suffix(".json").write_text(json.dumps(chat.messages), encoding="utf-8")
            memory.import_messages([str(home.with_suffix(".json"))])
        ids = {(one["role"], datetime.fromisoformat(one["timestamp"])): one["id"] for one in chat.messages}
        assert len(ids) == len(chat.messages)

        def ask(query, limit):
            results = memory.session_search(query, limit=limit)["results"]
            return [ids[one["role"], datetime.fromisoformat(one["created_at"])] for one in results]

        yield ask


def beam(folder, options):
    figures = defaultdict(list)
    for chat in search_data.beam_chats():
        if chat.half in options.half:
            with imported(chat, folder) as ask:
                plain = plain_bm25([(one["id"], one["content"]) for one in chat.messages])
                for name, ranker in (("plain BM25", plain), ("session_search", ask)):
                    for measure, value in chat_figures(chat, ranker):
                        figures[chat.half, measure, name].append(100 * value)
    for (half, measure, name), values in sorted(figures.items()):
        print(f"BEAM, {half} half, {measure}, {name}: {statistics.mean(values):.1f} over {len(values)}")


def chat_figures(chat, ask):
    roles = {one["id"]: one["role"] for one in chat.messages}
    for question in chat.questions:
        found = ask(question["question"], 10)
        sources, current, stale = (set(question.get(key, ())) for key in ("sources", "current", "stale"))
        yield "recall@10", len(sources.intersection(found)) / len(sources)
        if answers := {source for source in sources if roles[source] == "assistant"}:
            yield "recall@10 of the assistant's messages", len(answers.intersection(found)) / len(answers)
        if current:
            yield "newer first", next((one in current for one in found if one in current | stale), False)
    for role in ("user", "assistant"):
        for words, holders in search_data.recollections(chat, role, 30):
            found = ask(words, 10)
            yield f"four words of the {role}, first", not holders.isdisjoint(found[:1])
            yield f"four words of the {role}, in ten", not holders.isdisjoint(found)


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
    measures = {one.__name__: one for one in (locomo, month, beam, links, questions, speed, typing)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measures", nargs="*", default=list(measures)[:-1], metavar="|".join(measures))
    parser.add_argument("--semantic", action="store_true")
    parser.add_argument("--rerank", action="store_true")
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--every", type=int, default=1, help="ask only every nth question")
    parser.add_argument("--vaults", nargs="+", default=[*VAULTS, *SITES])
    parser.add_argument("--half", nargs="+", choices=search_data.HALVES, default=search_data.HALVES)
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
