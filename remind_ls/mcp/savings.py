"""Measure the tokens that the tools save an agent, against reading the files. It works on a copy."""

import random
import re
import shutil
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from remind_ls.compat.remindb.tools import TOOLS
from remind_ls.errors import RemindError
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.file_formats import is_note
from remind_ls.text.encoding import read_text
from remind_ls.verbs.session import Json, Session
from remind_ls.workspace.compile.compiler import catch_up
from remind_ls.workspace.locations import Root
from remind_ls.workspace.workspace import Workspace

_QUERIES = 3
_WORDS_IN_A_QUERY = 3
_MOST_ALIKE = 10
_WORD = re.compile(r"(?<![\w/.=%-])[^\W\d_]{4,}(?![\w/=%-])")
_ID = re.compile(r"\bid=(\w{11})")
_NEW_LINE = "This line was added to measure what a change costs to hear of."


def measure(session: Session, budget: int, queries: Sequence[str], seed: int = 0) -> Json:
    """`session` is an agent's, so that private notes are on neither side."""
    source = session.workspace
    paths = [path for path, _, _ in source.store.counts.by_file(session.screen.hidden_file_ids())]
    if not paths:
        raise RemindError(f"{source.root.path} has no notes to measure")
    with TemporaryDirectory(prefix="remind-bench-") as temporary:
        root = Path(temporary).resolve() / "notes"
        for path in paths:
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source.locate(path), root / path)
        copy = Workspace(Root(root), author="bench", database=root.with_name("memory.db"), listener=source.listener)
        with closing(copy):
            copy.reload_settings()
            catch_up(copy)
            rows = _Run(copy, paths, budget).scenarios(queries, seed)
    return {
        "budget": budget,
        "tokens_estimated": not source.tokens.load(),
        "scenarios": rows,
        "total": _total("total", rows),
        "total_without_tree": _total("total without tree", rows[1:]),
    }


class _Run:
    def __init__(self, workspace: Workspace, paths: list[str], budget: int) -> None:
        self._workspace, self._budget = workspace, budget
        workspace.tokens.load()
        self._count = workspace.tokens.count
        self._texts = {path: "\n".join(read_text(workspace.locate(path).read_bytes()).lines) for path in paths}
        self._sizes = {path: self._count(text) for path, text in self._texts.items()}

    def scenarios(self, queries: Sequence[str], seed: int) -> list[Json]:
        nodes = self._workspace.store.nodes.live()
        searches = [(query, _fullest_matches(query, nodes)) for query in queries] or _sample(nodes, seed)
        wanted = [node for _, answers in searches for node in answers] or nodes
        markdown = next((node for node in (*wanted, *nodes) if is_note(node.path)), None)
        rows = [self._tree(), *(self._search(*search) for search in searches), self._fetch(wanted[0])]
        return rows + ([self._delta(markdown.path)] if markdown else [])

    def _tree(self) -> Json:
        reply = self._call("MemoryTree")
        naive = self._count("\n".join(self._texts)) + sum(self._sizes.values())
        return self._row("tree", naive, reply, bool(_ID.search(reply)))

    def _search(self, query: str, answers: list[NodeRow]) -> Json:
        reply = self._call("MemorySearch", query=query)
        pattern = re.compile("|".join(map(re.escape, _terms(query))), re.IGNORECASE)
        matching = [path for path, text in self._texts.items() if pattern.search(text)]
        grep = (
            f"{path}:{number}:{line}"
            for path in matching
            for number, line in enumerate(self._texts[path].split("\n"), 1)
            if pattern.search(line)
        )
        naive = self._count("\n".join(grep)) + sum(self._sizes[path] for path in matching)
        return self._row(f"search {query}", naive, reply, any(node.id in _ID.findall(reply) for node in answers))

    def _fetch(self, node: NodeRow) -> Json:
        reply = self._call("MemoryFetch", anchor=node.id)
        holds = set(re.findall(r"\w+", node.content)) <= set(re.findall(r"\w+", reply))
        return self._row("fetch", self._sizes[node.path], reply, holds)

    def _delta(self, path: str) -> Json:
        workspace, text = self._workspace, f"{self._texts[path]}\n\n{_NEW_LINE}\n"
        before = workspace.store.history.head_id()
        workspace.locate(path).write_text(text, "utf-8", "replace")
        catch_up(workspace, [path])
        reply = self._call("MemoryDelta", since_snapshot=before)
        changed = next(node for node in workspace.store.nodes.in_file(path) if _NEW_LINE in node.content)
        diff = f"--- a/{path}\n+++ b/{path}\n+\n+{_NEW_LINE}"
        return self._row("delta", self._count(diff) + self._count(text), reply, changed.id in reply)

    def _call(self, name: str, **arguments: object) -> str:
        tool = next(tool for tool in TOOLS if tool.name == name)
        return tool.call(self._workspace, arguments | {"budget": self._budget}, ())

    def _row(self, scenario: str, naive: int, reply: str, found: bool) -> Json:
        """An agent that did not get what it looked for has to read the files after all."""
        own = self._count(reply)
        if not found:
            own += naive
        return _summed(scenario, naive, own, found)


def _summed(scenario: str, naive: int, own: int, found: bool) -> Json:
    saved = 1000 * (naive - own) // naive / 10 if naive else 0.0  # Rounded down, so that it never claims 100.
    return {"scenario": scenario, "naive_tokens": naive, "own_tokens": own, "saved_percent": saved, "found": found}


def _total(name: str, rows: list[Json]) -> Json:
    naive, own = (sum(row[key] for row in rows) for key in ("naive_tokens", "own_tokens"))
    return _summed(name, naive, own, all(row["found"] for row in rows))


def _terms(query: str) -> list[str]:
    """Nobody greps for `the`."""
    words = re.findall(r"\w+", query.lower())
    return [word for word in words if len(word) > 3] or words or [query]


def _fullest_matches(query: str, nodes: list[NodeRow]) -> list[NodeRow]:
    """The nodes that hold the most of a query's words."""
    terms = _terms(query)
    counts = [sum(term in text for term in terms) for text in (node.content.lower() for node in nodes)]
    most = max(counts)
    return [node for node, count in zip(nodes, counts, strict=True) if count == most > 0]


def _sample(nodes: list[NodeRow], seed: int) -> list[tuple[str, list[NodeRow]]]:
    """Paragraphs picked at random, each to be found by its longest words, unless many others have those too."""
    first_of_each = {node.hash: node for node in reversed(nodes) if node.type == "text"}
    candidates = list(first_of_each.values())
    random.Random(seed).shuffle(candidates)
    searches = []
    texts = [node.content.lower() for node in candidates]
    for node in candidates:
        words = sorted(dict.fromkeys(_WORD.findall(node.content.lower())), key=len, reverse=True)
        query = words[:_WORDS_IN_A_QUERY]
        alike = (all(word in text for word in query) for text in texts)
        if len(words) >= 2 * _WORDS_IN_A_QUERY and sum(alike) <= _MOST_ALIKE:
            searches.append((" ".join(query), [twin for twin in nodes if twin.hash == node.hash]))
        if len(searches) == _QUERIES:
            break
    return searches
