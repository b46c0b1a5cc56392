"""Cut from a text the stretch that best shows why it matched."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from remind_ls.syntax.query.matches import Passage
from remind_ls.syntax.query.parser import Query, Term
from remind_ls.text.words import composed, is_unspaced, located

_LENGTH = 160
_MOST_MATCHES = 200


class Snippet(NamedTuple):
    text: str
    """One line of plain text. Nothing is added to it but an ellipsis at each cut."""
    marks: list[tuple[int, int]]
    """Where it matches: starts and ends in code points, in order and apart."""

    def marked(self, before: str, after: str) -> str:
        return "".join(f"{before}{piece}{after}" if hit else piece for piece, hit in pieces(*self))


def pieces(text: str, marks: Iterable[Sequence[int]]) -> Iterator[tuple[str, bool]]:
    """A snippet's text in order, each piece with whether it is a match."""
    at = 0
    for start, end in marks:
        yield text[at:start], False
        yield text[start:end], True
        at = end
    yield text[at:], False


def snippet(content: str, query: Query, length: int = _LENGTH, ellipsis: str = "…") -> Snippet:
    """About `length` characters of a text, around the most of a query's terms."""
    text = " ".join(composed(content).split())
    found = _matches(text, query)
    start, end = _window(text, found, length)
    lead = ellipsis * (start > 0)
    marks: list[tuple[int, int]] = []
    for first, last, _ in found:
        if first < end and last > start:
            first, last = (at - start + len(lead) for at in (max(first, start), min(last, end)))
            if marks and first <= marks[-1][1]:
                first, earlier = marks.pop()
                last = max(last, earlier)
            marks.append((first, last))
    return Snippet(f"{lead}{text[start:end]}{ellipsis * (end < len(text))}", marks)


def _matches(text: str, query: Query) -> list[tuple[int, int, int]]:
    """The start, end and term's number of each match, in order."""
    words, parts = located(text)
    passage = Passage([word[0] for word in words], [part[0] for part in parts], query.language)
    words += parts

    def end(term: Term, at: int) -> int:
        _, start, stop = words[at + len(term.words) - 1]
        # One character of an unspaced script is found as the start of a pair.
        return start + 1 if len(term.words[-1]) == 1 and is_unspaced(term.words[-1]) else stop

    found = (
        (words[at][1], end(term, at), number)
        for number, term in enumerate(query.terms)
        for at in passage.places(term)[:_MOST_MATCHES]
    )
    return sorted(match for match in found if match[0] < match[1])


def _window(text: str, found: list[tuple[int, int, int]], length: int) -> tuple[int, int]:
    if len(text) <= length:
        return 0, len(text)
    lead = length // 4

    def weight(index: int) -> int:
        # Long words are the rare ones.
        window_end = found[index][0] + length - lead
        lengths = {term: end - start for start, end, term in found[index : index + 40] if end <= window_end}
        return sum(lengths.values())

    focus, focus_end, _ = found[max(range(len(found)), key=weight)] if found else (0, 0, 0)
    start = max(min(focus - lead, len(text) - length), 0)
    if start and text[start - 1] != " ":
        start = text.find(" ", start, min(focus, start + lead)) + 1 or start
    end = min(start + length, len(text))
    if end < len(text) and (space := text.rfind(" ", max(focus_end, end - lead), end + 1)) > 0:
        end = space
    return start, end
