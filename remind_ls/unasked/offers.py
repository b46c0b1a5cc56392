"""A piece of memory, in the form in which it is matched and given."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from remind_ls.unasked.terms import NAME, clues_in
from remind_ls.workspace.scan.stamps import stamp_at

_PASSAGE_BYTES = 420
_BREAK = re.compile(r"\n|(?<=[.!?;])\s|(?<=[。！？])")


class Offer(NamedTuple):
    id: str
    kind: str
    """An episode's type, `concept`, `note` or `message`."""
    text: str
    """Screened, and on one line. Of a long item it is one passage."""
    source: str
    keys: str
    """Its words in order, as `clues_in` gives them."""
    names: str
    time: float = 0
    part: int = 0
    is_pinned: bool = False
    status: str = ""
    """Of a task."""
    code: Sequence[str] = ()
    """The files and symbols that it is about."""
    code_stamps: Mapping[str, str] | None = None
    """By location, the stamps that its code's files had when they were found to be as it saw them."""
    imported_from: str = ""
    """The name of the file of rules that it is from."""
    successor: str = ""
    """What it says has replaced it."""
    replaced_by: str = ""
    """The same, while that exists. Such an offer is never given, and its words lead to its successor."""
    followed_by: str = ""
    """The latest statement on what seems to be its subject."""
    is_checked: bool = True
    """Whether later statements have been looked for."""
    branch: str = ""
    """Empty for a trunk, whose episodes hold on every branch."""
    marks: Sequence[str] = ()
    made_from: str = ""
    """A hash of an episode's source and the settings. While those stay, it need not be read and screened again."""

    def is_code_unchanged(self) -> bool:
        """If this is False, only the gate can tell."""
        stamps = self.code_stamps
        return stamps is not None and all(stamp_at(file, settled_only=False) == stamps[file] for file in stamps)

    def says_as(self, other: "Offer") -> bool:
        return (self.text, self.kind, self.replaced_by) == (other.text, other.kind, other.replaced_by)


def offers_of(item: Offer, language: str, context: str = "") -> Iterator[Offer]:
    """One for each passage of an item's text. The words of `context`, such as a heading, count for each."""
    passages = list(_passages(item.text))
    around = clues_in(context, language) if context else []
    for part, passage in enumerate(passages):
        clues = [*clues_in(passage, language), *around]
        yield item._replace(
            text=("… " if part else "") + passage + (" …" if part < len(passages) - 1 else ""),
            keys=" ".join(clue.key for clue in clues),
            names=" ".join({clue.key: None for clue in clues if clue.weight == NAME}),
            part=part,
        )


def _passages(text: str) -> Iterator[str]:
    longest = max(_PASSAGE_BYTES * len(text) // max(len(text.encode()), 1), 1)
    passage = ""
    for piece in _BREAK.split(text):
        sentence = " ".join(piece.split())
        if passage and len(passage) + len(sentence) >= longest:
            yield passage
            passage = ""
        while len(sentence) > longest:
            cut = sentence.rfind(" ", longest // 2, longest) + 1 or longest
            yield sentence[:cut].rstrip()
            sentence = sentence[cut:]
        passage = f"{passage} {sentence}".strip()
    if passage:
        yield passage
