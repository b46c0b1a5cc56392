"""Workspaces with questions whose answers are known, made from other people's data."""

import json
import lzma
import random
import re
import zlib
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from remind_ls import Memory
from remind_ls.syntax.file_formats import is_note
from remind_ls.text.english_forms import STOP_WORDS
from remind_ls.text.words import without_addresses
from remind_ls.workspace.buffers.view import View
from tests.support import data

HALVES = ("tuning", "reported")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n|\|")
_OPEN, _CLOSE = "\ue000", "\ue001"


class Question(NamedTuple):
    text: str
    answers: frozenset[tuple[str, int]]
    """The file and line of each turn that is evidence."""


class Sentence(NamedTuple):
    text: str
    without_link: str
    source: str
    line: int
    target: str

    @property
    def half(self):
        return half_of(self.source)


class Chat(NamedTuple):
    name: str
    half: str
    messages: list[dict]
    questions: list[dict]


def half_of(path: str) -> str:
    return HALVES[zlib.crc32(path.encode()) % 2]


def beam_chats() -> list[Chat]:
    """Each with the questions that name their source messages."""
    with lzma.open(data.DATA / "beam-odd.json.xz", "rt", encoding="utf-8") as file:
        chats = json.load(file)
    return [
        Chat(chat["chat"], HALVES[at % 2], chat["messages"], [one for one in chat["questions"] if one["sources"]])
        for at, chat in enumerate(chats)
    ]


def recollections(chat: Chat, role: str, count: int) -> list[tuple[str, set[int]]]:
    """Four words from one line of a message, as someone might recall them, and the messages with such a line."""
    chance = random.Random(chat.name)
    lines = [
        (message["id"], words)
        for message in chat.messages
        for line in _SENTENCE_END.split(message["content"])
        if message["role"] == role and len(words := list(dict.fromkeys(re.findall(r"[a-z]{5,}", line.lower())))) >= 6
    ]
    asked = [chance.sample(words, 4) for _, words in chance.sample(lines, count)]
    return [(" ".join(words), {name for name, line in lines if set(words) <= set(line)}) for words in asked]


def conversation(number: int, root: Path) -> list[Question]:
    """Write a LoCoMo conversation as a note for each sitting, with its date as the heading and a paragraph a turn."""
    sample = json.loads((data.DATA / "locomo-0-4.json").read_text(encoding="utf-8"))[number]
    places, files = {}, {}
    for name, turns in sample["conversation"].items():
        if re.fullmatch(r"session_\d+", name):
            blocks = [f"# {sample['conversation'][name + '_date_time']}"]
            for turn in turns:
                places[turn["dia_id"]] = (f"{name}.md", 2 * len(blocks) + 1)
                blocks.append(" ".join(f"{turn['speaker']}: {turn['text']} {turn.get('blip_caption', '')}".split()))
            files[f"{name}.md"] = "\n\n".join(blocks) + "\n"
    _write(root, files)
    questions = [
        Question(one["question"], frozenset(places[turn] for turn in turns if turn in places))
        for one in sample["qa"]
        if one["category"] <= 4 and (turns := re.findall(r"D\d+:\d+", " ".join(one["evidence"])))
    ]
    return [one for one in questions if one.answers]


def masked_vault(original: Path, root: Path) -> list[Sentence]:
    """Copy a vault with each link reduced to the words that a reader sees. Returns the sentences that had one."""
    files, sentences = {}, []
    with Memory(original) as memory:
        memory.compile()
        view = View(memory._session.workspace)
        for path in sorted(filter(is_note, view.store.files.present())):
            note = view.note(path)
            blocks = [_masked(block.text, block.marks.links) for block in note.blocks]
            for index, link, destination in note.links:
                block, target = note.blocks[index], destination and view.resolve(destination, path)
                is_prose = block.type in ("text", "list") and not link.embed and link.style != "definition"
                if is_prose and target and target.path != path and is_note(target.path):
                    line = 1 + sum(text.count("\n") + 2 for text in blocks[:index])
                    sentences += _sentence(_masked(block.text, block.marks.links, link.start), path, line, target.path)
            files[path] = "\n\n".join(blocks) + "\n"
    _write(root, files)
    return list({(one.text, one.target): one for one in sentences}.values())


def row_queries(nodes, count: int) -> dict[str, list[tuple[str, str]]]:
    """By half, made-up queries with their pages: two words of a row in a long table or list, three of its page."""
    chance = random.Random(1)
    words, rows = defaultdict(list), defaultdict(list)
    for node in sorted(nodes, key=lambda node: (node.path, node.line)):
        lines = [re.findall(r"\b[a-z]{4,}\b", without_addresses(line).lower()) for line in node.content.splitlines()]
        lines = [sorted(set(line) - STOP_WORDS) for line in lines]
        words[node.path] += (word for line in lines for word in line)
        if node.type in ("table", "list") and len(lines) >= 8:
            rows[node.path] += (line for line in lines if len(line) >= 3)
    pages = [path for path in rows if rows[path]]
    queries = {half: [] for half in HALVES}
    for path in chance.choices(pages, k=count):
        chosen = chance.sample(chance.choice(rows[path]), 2) + chance.sample(words[path], 3)
        queries[half_of(path)].append((" ".join(chosen), path))
    return queries


def typical_queries(root: Path, count: int) -> dict[str, list[str]]:
    """Queries of several kinds, drawn from a vault's own text, so that common words come up as often as they occur."""
    chance = random.Random(1)
    paths = sorted(root.rglob("*.md"))
    runs: list[list[str]] = []
    while len(runs) < count:
        text = chance.choice(paths).read_text(encoding="utf-8")
        if found := re.findall(r"(?:\b[A-Za-z]+,? ){7}[A-Za-z]+\b", text):
            runs.append(chance.choice(found).replace(",", "").split())
    longest = [sorted(run, key=len)[::-1] for run in runs]
    return {
        "one word": [words[0] for words in longest],
        "three words": [" ".join(words[:3]) for words in longest],
        "eight words in a row": [" ".join(run) for run in runs],
        "while typing": [f"{words[0]} {words[1][:3]}" for words in longest],
        "a phrase": [f'"{" ".join(run[:3])}"' for run in runs],
    }


def _masked(text, links, marked=None):
    pieces, at = [], 0
    for link in sorted(links, key=lambda link: link.start):
        if link.start >= at:
            written = text[link.start : link.end]
            if link.embed or link.style in ("definition", "html", "tag"):
                words = ""
            elif written.startswith("[["):
                words = re.split(r"[|#]", written.strip("[]"))[-1].rpartition("/")[2]
            else:
                words = written[1:].partition("]")[0] if written.startswith("[") else written
            pieces += [text[at : link.start], f"{_OPEN}{words}{_CLOSE}" if link.start == marked else words]
            at = link.end
    return "".join(pieces) + text[at:]


def _sentence(text, source, line, target):
    for sentence in _SENTENCE_END.split(text):
        if found := re.search(f"{_OPEN}(.*){_CLOSE}", sentence):
            whole, rest = (
                " ".join(re.findall(r"[\w'’.-]+", sentence.replace(found[0], put))) for put in (found[1], "")
            )
            if len(rest.split()) >= 5:
                yield Sentence(whole, rest, source, line, target)


def _write(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        if not (root / name).exists() or (root / name).read_text(encoding="utf-8") != text:
            (root / name).write_text(text, encoding="utf-8")
