"""The blocks of a person's notes that bear on a prompt or on a file.

Nobody wrote these for an agent, and among thousands some share a few words with any prompt. So a block must hold much
of the prompt, in words so rare that chance would not have brought them together.
"""

import heapq
import math
import os
import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from time import localtime, strftime

from remind_ls.errors import RemindError
from remind_ls.personal import files
from remind_ls.store.glance import NoteBlock
from remind_ls.syntax.file_formats import is_note, without_suffix
from remind_ls.syntax.markdown.private_flag import says_private
from remind_ls.text.words import words_of
from remind_ls.unasked.matching import PromptWords, closeness, paths_in
from remind_ls.unasked.offers import Offer, offers_of
from remind_ls.unasked.project import Project

_ENOUGH = 1.2
_LEAST_SHARE, _SHARE_PER_TENFOLD, _MOST_SHARE = 0.3, 0.2, 0.7
"""How much of a prompt a block must hold grows with the notes: 30% among 200 blocks, and 70% from 20,000 on."""
_MOST_BY_CHANCE = 0.03
_SMALLEST_INDEX = 200
_MOST_WORDS = 40
_CANDIDATES = 12
_MOST_NOTES = 2
_LONGEST_BLOCK = 6000
_BESIDE_MEMORY = 0.7


def bearing_notes(project: Project, prompt: PromptWords) -> list[tuple[float, Offer]]:
    index = project.index
    if index is None or len(prompt.clues) < 2:
        return []
    left_out = index.keys_in(project.digest.hidden, project.mount.name)
    clues = heapq.nlargest(_MOST_WORDS, prompt.clues.values(), key=lambda clue: clue.weight)
    holders = {clue.key: index.holding(clue.word) - left_out for clue in clues}
    size = max(index.size() - len(left_out), _SMALLEST_INDEX)
    surprises = defaultdict(float, {key: math.log(size / (len(keys) or 1)) for key, keys in holders.items()})
    totals: dict[int, float] = defaultdict(float)
    for key, keys in holders.items():
        for holder in keys:
            totals[holder] += surprises[key]
    found = []
    likeliest = heapq.nlargest(_CANDIDATES, totals, key=totals.__getitem__)
    needed = math.log(size / _MOST_BY_CHANCE)
    least_share = min(_LEAST_SHARE + _SHARE_PER_TENFOLD * math.log10(size / _SMALLEST_INDEX), _MOST_SHARE)
    # A heading may supply the rest.
    blocks = index.blocks(key for key in likeliest if totals[key] > needed / 2)

    def score_of(offer: Offer) -> float:
        score, share, shared = prompt.evidence(offer, lambda key: surprises[key] / math.log(size))
        # It is no surprise that a block with `JavaScript` has `Java` and `Script` too.
        words = [prompt.clues[key].word for key in shared]
        apart = (key for key in shared if sum(prompt.clues[key].word in word for word in words) == 1)
        is_telling = share >= least_share and sum(surprises[key] for key in apart) >= needed
        return score if is_telling and score >= _ENOUGH else 0

    for block in blocks:
        # Screening costs the most, so only a likely block is screened. What is left of it is then judged again.
        if any(map(score_of, note_offers(block, project.language))):
            shown = shown_offers(project, [block], project.screened)
            found += [(score * _BESIDE_MEMORY, one) for one in shown if (score := score_of(one))]
    return heapq.nlargest(_MOST_NOTES, found, key=lambda pair: pair[0])


def notes_about_file(project: Project, path: str) -> list[tuple[float, Offer]]:
    """Those that give its path. A name alone, such as `index.js`, turns up in too many examples."""
    index, words = project.index, words_of("/".join(path.split("/")[-2:]))[0]
    if index is None or not words or "/" not in path:
        return []
    keys = index.holding_in_a_row(words) - index.keys_in([path, *project.digest.hidden], project.mount.name)
    found = [
        (score * _BESIDE_MEMORY, offer)
        for offer in shown_offers(project, index.blocks(heapq.nlargest(_CANDIDATES, keys)), project.screened)
        if (score := max((closeness(name, path) for name in paths_in(offer.text) if "/" in name), default=0))
    ]
    return heapq.nlargest(_MOST_NOTES, found, key=lambda pair: pair[0])


def note_offers(block: NoteBlock, language: str) -> Iterator[Offer]:
    source = f"{block.path}:{block.line + 1} · {strftime('%Y-%m-%d', localtime(block.updated_at))}"
    item = Offer(block.id, "note", block.shown[:_LONGEST_BLOCK], source, "", "", block.updated_at)
    return offers_of(item, language, f"{block.heading}\n{without_suffix(posixpath.basename(block.path))}")


def is_still_there(project: Project, block: NoteBlock) -> bool:
    """Whether its note has it now, and is not private now. The index may be days behind."""
    location, ignore = project.mount.locate(block.path), project.config.last_ignore
    if not is_note(block.path) or (ignore and ignore.verdict(block.path)):
        return False
    if os.path.realpath(location) != str(location):  # Only a scan can tell whether a link leads to a private note.
        return False
    with suppress(RemindError):
        text = files.read(location) or ""
        return block.content in text and not says_private(text)
    return False


def shown_offers(project: Project, blocks: Iterable[NoteBlock], screened: Callable[[str], str]) -> Iterator[Offer]:
    for block in blocks:
        if is_still_there(project, block):
            shown = block._replace(shown=screened(block.shown), heading=screened(block.heading))
            for offer in note_offers(shown, project.language):
                yield offer._replace(source=screened(offer.source))
