"""How often the current one of a fact's statements comes first. See docs/performance.md.

python -m benchmarks.changing_facts [FILE]... [--misses]

Without a file, it reads each one in benchmarks/facts/. `development.txt` was at hand while the code was written,
and of `control.txt` only the totals were. `held-out.txt` is written apart, after the code is fixed, and nothing is
tuned on it.

A file is UTF-8 text with one item to a line. Empty lines, and those that start with `//`, are skipped.

    # web shop                                   a project, which is a memory of its own
    ? where is the response cache                a question, which starts a fact
    - Use SQLite for the response cache          a statement that a later one outdates; any number of them
    = We moved the response cache to Redis       the current statement; exactly one, after every `-`
    ~ The response cache TTL is 300 seconds      a distractor: it shares the topic, stays true, and is no answer

A fact's statements are remembered in the order of their lines, so a distractor may come before, between or after the
others. The facts of a project take turns, five hours apart. Only the text is given: no type, entity or `replaces`.
A fact with no `-` line never changed, and is counted apart. No text may stand twice in a project.
"""

import argparse
import os
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path

from remind_ls import Memory
from tests.support import data
from tests.support.vault import StillClock

_HOURS_APART = 5


@dataclass
class Fact:
    question: str
    statements: list[tuple[str, str]] = field(default_factory=list)
    """Each with its sign."""

    def of(self, sign):
        return [text for own, text in self.statements if own == sign]


def read_projects(path):
    projects = []
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        sign, _, text = line.strip().partition(" ")
        if sign == "#":
            projects.append([])
        elif sign == "?" and text and projects:
            projects[-1].append(Fact(text))
        elif sign in ("-", "=", "~") and text and projects and projects[-1]:
            projects[-1][-1].statements.append((sign, text))
        elif sign and not sign.startswith("//"):
            raise SystemExit(f"{path}:{number}: this is no project, no question in one, and no statement after one")
    for facts in projects:
        texts = [text for fact in facts for _, text in fact.statements]
        for fact in facts:
            if "".join(sign for sign, _ in fact.statements if sign != "~").lstrip("-") != "=":
                raise SystemExit(f"{path}: {fact.question!r} needs exactly one `=` line, after its `-` lines")
            if any(texts.count(text) > 1 for _, text in fact.statements):
                raise SystemExit(f"{path}: a statement of {fact.question!r} stands twice in its project")
    return projects


def measure(facts, root):
    """Each check's name, whether it passed, and what to show if not."""
    with Memory(root) as memory:
        memory._session.workspace.clock = clock = StillClock()
        ids = {}
        for turn in zip_longest(*(fact.statements for fact in facts)):
            for _, text in filter(None, turn):
                clock.seconds += _HOURS_APART * 3600
                ids[text] = memory.remember(text)["id"]
        texts = {episode_id: text for text, episode_id in ids.items()}
        listed = {episode["id"]: episode for episode in memory.list_episodes(limit=len(ids))["episodes"]}
        for fact in facts:
            (current,) = fact.of("=")
            kind = "a changed fact" if fact.of("-") else "an unchanged fact"
            found = {
                "recall": [episode["id"] for episode in memory.recall(fact.question, peek=True)["episodes"]],
                "search": [hit.get("episode_id") for hit in memory.search(fact.question, peek=True)["hits"]],
            }
            for verb, best_first in found.items():
                first = texts.get(best_first[0]) if best_first else None
                yield f"{verb}: {kind} is first", first == current, f"{fact.question} -> {first}"
            yield f"recall: {kind} is shown", ids[current] in found["recall"], fact.question
            for sign, text in fact.statements:
                successor = texts.get(listed[ids[text]].get("successor_id"))
                if sign == "-":
                    yield "an outdated statement is marked", successor == current, f"{text} -> {successor}"
                else:
                    yield "a true statement is not marked", successor is None, f"{text} -> {successor}"


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("files", nargs="*", type=Path)
    parser.add_argument("--misses", action="store_true", help="list them; not for the held-out half")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        data.fill_token_cache(folder / "tiktoken")
        os.environ.update(REMIND_LS_HOME=str(folder / "home"), TIKTOKEN_CACHE_DIR=str(folder / "tiktoken"))
        os.environ.update(REMIND_LS_OFFLINE="1", LLM_PROVIDER="none")
        for path in options.files or sorted((Path(__file__).parent / "facts").glob("*.txt")):
            results = defaultdict(list)
            for facts in read_projects(path):
                for name, passed, detail in measure(facts, Path(tempfile.mkdtemp(dir=folder))):
                    results[name].append((passed, detail))
            print(path.name)
            for name, checks in sorted(results.items()):
                misses = [detail for passed, detail in checks if not passed]
                right = len(checks) - len(misses)
                print(f"  {name}: {right} of {len(checks)} ({right / len(checks):.0%})")
                for detail in misses if options.misses else ():
                    print(f"      {detail}")


if __name__ == "__main__":
    main()
