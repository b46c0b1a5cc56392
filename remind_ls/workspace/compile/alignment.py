"""Match the blocks of a note with the nodes that it had: by equal text, similar text, then position."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from remind_ls.syntax.markdown.blocks import Block
from remind_ls.text.patterns import lazy_regex

# Scripts without spaces are compared character by character.
_WORD = lazy_regex(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]|[^\W_\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]+")
_SIMILAR_IN_PLACE = 0.35
_SIMILAR_ELSEWHERE = 0.6
_COMMON_WORD = 30
_CANDIDATES = 10


class Known(NamedTuple):
    id: str
    type: str
    hash: int
    text: str


class Alignment:
    def __init__(self, old: Sequence[Known], blocks: Sequence[Block], used: set[str]) -> None:
        self.old = old
        self.blocks = blocks
        self.ids: list[str | None] = [None] * len(blocks)
        self._used = used  # Shared by the notes that are compiled together.
        self._old_index = {node.id: index for index, node in enumerate(old)}

    def claim(self, index: int, node_id: str) -> bool:
        if self.ids[index] or node_id in self._used:
            return False
        self.ids[index] = node_id
        self._used.add(node_id)
        return True

    def unmatched(self) -> list[int]:
        return [index for index, node_id in enumerate(self.ids) if not node_id]

    def leftovers(self) -> list[Known]:
        return [node for node in self.old if node.id not in self._used]

    def match_equal(self) -> None:
        """Text that occurs once is matched first. Repeated text then follows its neighbours."""
        if not self.old:
            return
        by_hash = defaultdict(list)
        for node in self.leftovers():
            by_hash[node.hash].append(node.id)
        repeats = Counter(block.hash for block in self.blocks)
        for index, block in enumerate(self.blocks):
            if repeats[block.hash] == 1 and len(by_hash[block.hash]) == 1:
                self.claim(index, by_hash[block.hash][0])
        rest = self.unmatched()
        headings = [index for index in rest if self.blocks[index].level]
        # A heading belongs with the text below it.
        for indexes, step in ((headings[::-1], 1), (rest, -1), (rest[::-1], 1)):
            for index in indexes:
                beside = self._old_beside(index, step)
                if beside and beside.hash == self.blocks[index].hash:
                    self.claim(index, beside.id)
        waiting = {content_hash: iter(ids) for content_hash, ids in by_hash.items()}
        for index in self.unmatched():
            any(self.claim(index, node_id) for node_id in waiting.get(self.blocks[index].hash, ()))

    def match_similar(self) -> None:
        leftovers = self.leftovers()
        if not leftovers or not (rest := self.unmatched()):
            return
        new_gaps, old_gaps = self._gaps()
        scored = []
        for score, new, old in similar_pairs([self.blocks[index].text for index in rest], leftovers):
            index, node = rest[new], leftovers[old]
            here, there = new_gaps[index], old_gaps[self._old_index[node.id]]
            in_place = here[0] == there[0] or here[1] == there[1]
            same_type = node.type == self.blocks[index].type
            if score >= (_SIMILAR_IN_PLACE if in_place and same_type else _SIMILAR_ELSEWHERE):
                scored.append((-score - 0.1 * in_place - 0.2 * same_type, abs(new - old), index, node.id))
        for *_, index, node_id in sorted(scored):
            self.claim(index, node_id)

    def match_position(self) -> None:
        """Blocks that stand where as many of their type stood were rewritten, not replaced."""
        for side in (0, 1):
            if not self.old or not (rest := self.unmatched()):
                return
            new_gaps, old_gaps = self._gaps()
            here = defaultdict(list)
            there = defaultdict(list)
            for index in rest:
                here[new_gaps[index][side], str(self.blocks[index].type)].append(index)
            for node in self.leftovers():
                there[old_gaps[self._old_index[node.id]][side], node.type].append(node.id)
            for gap, indexes in here.items():
                if len(indexes) == len(there[gap]):
                    for index, node_id in zip(indexes, there[gap], strict=True):
                        self.claim(index, node_id)
            for index in reversed(self.unmatched()):
                above_body = self._old_beside(index, 1) if index + 1 < len(self.blocks) else None
                if above_body and above_body.type == self.blocks[index].type == "heading":
                    self.claim(index, above_body.id)

    def _old_beside(self, index: int, step: int) -> Known | None:
        """The old node that had the neighbour which this block has on one side."""
        if 0 <= index + step < len(self.blocks):
            neighbour = self._old_index.get(self.ids[index + step] or "")
        else:
            neighbour = -1 if step < 0 else len(self.old)
        return self.old[neighbour - step] if neighbour is not None and 0 <= neighbour - step < len(self.old) else None

    def _gaps(self) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
        """For each block and each old node, the nearest matched node above it and below it."""
        matched = {node_id for node_id in self.ids if node_id in self._old_index}
        return _between(self.ids, matched), _between([node.id for node in self.old], matched)


def similar_pairs(texts: Sequence[str], nodes: Sequence[Known]) -> Iterator[tuple[float, int, int]]:
    """How alike a text and a node are, from 0 to 1, for the pairs that share a rare word."""
    old_words = [_words(node.text) for node in nodes]
    having = defaultdict(list)
    for index, words in enumerate(old_words):
        for word in words:
            having[word].append(index)
    for new, words in enumerate(map(_words, texts)):
        votes = Counter(old for word in sorted(words) if len(having[word]) <= _COMMON_WORD for old in having[word])
        for old, _ in votes.most_common(_CANDIDATES):
            shared = len(words & old_words[old])
            sizes = (len(words), len(old_words[old]))
            # Containment lets a block grow or be split. A word or two are contained in anything.
            contained = shared / max(min(sizes), min(max(sizes), 4))
            yield (2 * shared / sum(sizes) + contained) / 2, new, old


def _words(text: str) -> set[str]:
    return {found[0] for found in islice(_WORD.finditer(text.lower()), 5000)}


def _between(ids: Sequence[str | None], matched: set[str | None] | set[str]) -> list[tuple[str, str]]:
    def nearest(order: Sequence[str | None]) -> list[str]:
        """For each place, the last matched id up to it."""
        last, found = "", []
        for node_id in order:
            if node_id and node_id in matched:
                last = node_id
            found.append(last)
        return found

    return list(zip(nearest(ids), reversed(nearest(ids[::-1])), strict=True))
