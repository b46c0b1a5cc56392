"""How two texts differ, in the words and sentences that a reader would name."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from remind_ls.text.diff import Hunk, hunks
from remind_ls.text.patterns import lazy_regex

_UNSPACED = "\u0e00-\u0e7f\u3000-\u9fff\uff00-\uffef"
_WORD = lazy_regex(rf"[{_UNSPACED}]|[^\s{_UNSPACED}]+")
_SENTENCE_END = lazy_regex(r"(?<=\n)|(?<=[^\d\s][.!?] )|(?<=[。！？])(?!\n)")
_MARGIN = lazy_regex(r"^[ \t>]*(?:(?:[-+*]|\d{1,9}[.)]) +(?:\[.\] )?)?")
_CONTEXT_WORDS = 4
_ALIKE = 0.6
_FARTHEST = 200


class WordChange(NamedTuple):
    line: int
    """In the new text, from 0."""
    before: str
    removed: str
    added: str
    after: str


class Loss(NamedTuple):
    """A sentence or a line that the new text lacks."""

    text: str
    successor: str
    """The one that it was edited into, or ''."""


class _Piece(NamedTuple):
    """A sentence on its line."""

    line: int
    margin: str
    """The line's indent, bullet and checkbox."""
    text: str

    @property
    def words(self) -> str:
        return " ".join(self.text.split())

    @property
    def is_item(self) -> bool:
        return bool(self.margin.strip(" \t>"))


def count_words(text: str) -> int:
    return len(_words(text))


def word_changes(old: list[str], new: list[str]) -> Iterator[WordChange]:
    """Between two lists of lines. A change of spacing or wrapping is none."""
    for lines in _changed_lines(old, new):
        was, now = "\n".join(old[lines.start : lines.end]), "\n".join(new[lines.new_start : lines.new_end])
        old_words, new_words = list(_WORD.finditer(was)), list(_WORD.finditer(now))
        line, counted = lines.new_start, 0
        for start, end, new_start, new_end in hunks([word[0] for word in old_words], [word[0] for word in new_words]):
            if new_words:
                offset = new_words[min(new_start, len(new_words) - 1)].start()
                line, counted = line + now.count("\n", counted, offset), offset
            yield WordChange(
                line,
                before=_written(new_words[max(new_start - _CONTEXT_WORDS, 0) : new_start]),
                removed=_written(old_words[start:end]),
                added=_written(new_words[new_start:new_end]),
                after=_written(new_words[new_end : new_end + _CONTEXT_WORDS]),
            )


def sentences(text: str) -> list[str]:
    """They add up to the text. None runs over the end of a line, so an item or a row is one."""
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


def losses(old: str, new: str) -> list[Loss]:
    was, now = _pieces(old), _pieces(new)
    successors, gone = _aligned(was, now)
    found = []
    for index, piece in enumerate(was):
        successor = now[successors[index]].words if index in successors else ""
        if piece.words != successor and (index in gone or index in successors):
            opens_line = not index or was[index - 1].line != piece.line
            found.append(Loss((piece.margin * opens_line + piece.text).strip(), successor))
    return found


def with_losses_put_back(old: str, new: str) -> str:
    """The new text with each sentence that it lost. One that was edited is as it was, and what was added stays."""
    was, now = _pieces(old), _pieces(new)
    successors, gone = _aligned(was, now)
    ahead: list[list[_Piece]] = [[] for _ in range(len(now) + 1)]
    place = 0
    for index, piece in enumerate(was):
        if index in successors:
            place = successors[index] + 1
            if piece.words != now[place - 1].words:
                now[place - 1] = now[place - 1]._replace(text=piece.text)
        elif index in gone:
            ahead[place].append(piece)

    origins = {successor: was[index].line for index, successor in successors.items()}
    merged = []
    for place, returning in enumerate(ahead):
        for piece in returning:  # It rejoins what is left of its line, or else has a line of its own.
            rest = next((now[near] for near in (place - 1, place) if origins.get(near) == piece.line), None)
            merged.append(rest._replace(text=piece.text) if rest else piece._replace(line=-1 - piece.line))
        merged += now[place : place + 1]
    return "\n".join(_joined(list(pieces)) for _, pieces in groupby(merged, lambda piece: piece.line))


def _changed_lines(old: list[str], new: list[str]) -> list[Hunk]:
    """A blank line is like any other, so it must not decide which paragraphs are compared."""
    joined: list[Hunk] = []
    for hunk in hunks(old, new):
        last = joined[-1] if joined else None
        if last and not "".join(old[last.end : hunk.start]).strip():
            joined[-1] = last._replace(end=hunk.end, new_end=hunk.new_end)
        else:
            joined.append(hunk)
    return joined


def _pieces(text: str) -> list[_Piece]:
    pieces = []
    for number, line in enumerate(text.split("\n")):
        rest = _MARGIN.sub("", line, count=1)
        margin = line.removesuffix(rest) if rest else line
        pieces += [_Piece(number, margin, sentence) for sentence in sentences(rest) or [""]]
    return pieces


def _aligned(was: list[_Piece], now: list[_Piece]) -> tuple[dict[int, int], set[int]]:
    """By index: what each old sentence has become, whether or not it was edited, and those that are gone."""
    from rapidfuzz.distance import Indel

    old_words, new_words = [piece.words for piece in was], [piece.words for piece in now]
    flowing, kept = f" {' '.join(new_words)} ", set(new_words)
    known = set(old_words)
    successors: dict[int, int] = {}
    gone: set[int] = set()
    done = new_done = 0
    for hunk in [*hunks(old_words, new_words), Hunk(len(was), len(was), len(now), len(now))]:
        successors.update(zip(range(done, hunk.start), range(new_done, hunk.new_start), strict=True))
        done, new_done, free = hunk.end, hunk.new_end, hunk.new_start
        for index in range(hunk.start, hunk.end):
            words = old_words[index]
            if words in kept or (not was[index].is_item and f" {words} " in flowing):
                continue  # It was only moved or wrapped anew.
            near = (
                other for other in range(free, min(hunk.new_end, free + _FARTHEST)) if new_words[other] not in known
            )
            likeness = {other: Indel.normalized_similarity(_words(words), _words(new_words[other])) for other in near}
            best = max(likeness, key=likeness.__getitem__, default=None)
            if best is not None and likeness[best] >= _ALIKE:
                successors[index], free = best, best + 1
            else:
                gone.add(index)
    return successors, gone


def _joined(line: list[_Piece]) -> str:
    *others, last = (piece.text for piece in line)
    spaced = (text if text.endswith((" ", *"。！？")) else f"{text} " for text in others)
    return line[0].margin + "".join(spaced) + last


def _words(text: str) -> list[str]:
    """Without bullets, borders and other marks."""
    return [word for word in _WORD.findall(text) if any(map(str.isalnum, word))]


def _written(words: list[re.Match[str]]) -> str:
    return " ".join(words[0].string[words[0].start() : words[-1].end()].split()) if words else ""
