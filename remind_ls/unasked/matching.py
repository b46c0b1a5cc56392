"""Which offers bear on a prompt or on a file. A ranking always has a best hit, so this asks for enough evidence.

The evidence is the words that both have: more for a name, for a word that little else in memory has, for two in a row
and for the offer's subject. It counts for less the more of the prompt is left over, up to a point.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from remind_ls.text.words import sentences_of
from remind_ls.unasked.offers import Offer
from remind_ls.unasked.terms import NAME, clues_in

_ENOUGH = 0.49
# The more items there are, the likelier that one shares some words by chance. 3,200 need twice the evidence.
_LARGE_MEMORY, _GROWTH = 100, 0.2
_IN_A_ROW = 0.5
_SUBJECT_WORDS, _SUBJECT = 3, 1.25
# A single word says little unless the offer is about it, or it is a code.
_ALONE_IN_PASSING = 0.58
# A request names its subject once, however much it goes on to say.
_MOST_LEFT_OVER = 3.0
_SHORTEST_BEGINNING, _BY_BEGINNING = 4, 0.8
# A memory of a few items must not make each of its words look common.
_SMALLEST_MEMORY = 30
# People say what they want before or after what they paste.
_CHARACTERS_AT_EACH_END = 1500
_ONE_SENTENCE = 0.85
_NEAR_THE_BEST, _SURELY = 0.5, 1.2
_NAMED_FILE, _NAMED_FOLDER, _BY_SUBJECT, _BY_FIRST_WORD = 3.0, 2.0, 1.0, 0.9
_MOST_ALIKE, _ALIKE = 8, 0.3
_PATH = re.compile(r"[\w*./@-]+")


class Evidence(NamedTuple):
    score: float
    share: float
    """How much of the prompt the offer holds, from 0 to 1."""
    keys: frozenset[str]


class PromptWords:
    """It is compared whole, and sentence by sentence."""

    def __init__(self, text: str, language: str) -> None:
        if len(text) > 2 * _CHARACTERS_AT_EACH_END:
            text = f"{text[:_CHARACTERS_AT_EACH_END]}\n{text[-_CHARACTERS_AT_EACH_END:]}"
        sentences = [clues for sentence in sentences_of(text) if (clues := clues_in(sentence, language))]
        self.clues = {clue.key: clue for clue in sorted((c for s in sentences for c in s), key=lambda c: c.weight)}
        self._pairs = {frozenset((one.key, other.key)) for clues in sentences for one, other in pairwise(clues)}
        self._parts = [(1.0, set(self.clues))]
        if len(sentences) > 1:
            self._parts += [(_ONE_SENTENCE, {clue.key for clue in clues}) for clues in sentences if len(clues) > 2]

    def evidence(self, offer: Offer, rarity: Callable[[str], float]) -> Evidence:
        keys, names = offer.keys.split(), offer.names.split()
        best = Evidence(0, 0, frozenset())
        for trust, asked in self._parts:
            shared = frozenset(asked.intersection(keys))
            if not shared:
                continue
            weights = {key: NAME if key in names else self.clues[key].weight for key in shared}
            held = sum(weights.values())
            left_over = sum(self.clues[key].weight for key in asked - shared)
            weights = {key: weight * rarity(key) for key, weight in weights.items()}
            subject = shared.intersection(keys[:_SUBJECT_WORDS])
            total = sum(weights[key] * (_SUBJECT if key in subject else 1) for key in shared)
            if len(shared) > 1:
                pairs = {pair for pair in map(frozenset, pairwise(keys)) if pair <= shared and pair in self._pairs}
                total += _IN_A_ROW * sum(min(weights[key] for key in pair) for pair in pairs if len(pair) == 2)
            elif not subject and not _is_a_code(*shared):
                total *= _ALONE_IN_PASSING
            score = trust * total * math.sqrt(held / (held + min(left_over, _MOST_LEFT_OVER)))
            if score > best.score:
                best = Evidence(score, held / (held + left_over), shared)
        return best


def bearing_on(prompt: PromptWords, offers: Sequence[Offer]) -> list[tuple[float, Offer]]:
    """With their scores."""
    kin = _kin_of(prompt.clues, set(" ".join(offer.keys for offer in offers).split()))
    asked, guessed = {*prompt.clues, *kin}, set(kin.values())
    sharing = [_respelled(offer, kin) for offer in offers if not asked.isdisjoint(offer.keys.split())]
    # What was said on one subject, and said again, makes its words no more common.
    current = (offer for offer in sharing if not (offer.replaced_by or offer.followed_by))
    holders = Counter(key for offer in current for key in asked.intersection(offer.keys.split()))
    size = max(len(offers), _SMALLEST_MEMORY)

    def rarity(key: str) -> float:
        trust = _BY_BEGINNING if key in guessed else 1
        return trust * math.log(1 + size / (holders[key] or 1)) / math.log(1 + size)

    scored = ((prompt.evidence(offer, rarity).score, offer) for offer in sharing)
    enough = _ENOUGH * max(size / _LARGE_MEMORY, 1) ** _GROWTH
    return [(score, offer) for score, offer in scored if score >= enough]


def _kin_of(asked: Collection[str], known: set[str]) -> dict[str, str]:
    """For each asked word that memory lacks, the words in memory that begin it or that it begins, each mapped to it.

    This finds short forms (`prod`), the first part of a compound, and endings that the stemmer does not know. Memory's
    shortest words begin too many others to count: `read`, `form`.
    """
    lacking = defaultdict(list)
    for word in asked:
        if word not in known and len(word) >= _SHORTEST_BEGINNING and word.isalpha():
            lacking[word[:_SHORTEST_BEGINNING]].append(word)
    return {
        key: word
        for key in known.difference(asked)
        for word in lacking.get(key[:_SHORTEST_BEGINNING], ())
        if key.startswith(word) or (word.startswith(key) and len(key) > _SHORTEST_BEGINNING)
    }


def _respelled(offer: Offer, kin: Mapping[str, str]) -> Offer:
    return offer._replace(keys=" ".join(kin.get(key, key) for key in offer.keys.split())) if kin else offer


def _is_a_code(key: str) -> bool:
    """Such as `i2c` or `sha256`. No everyday word has both letters and digits."""
    return len(key) > 2 and key[0].isalpha() and any(map(str.isdigit, key))


def about_file(path: str, code: str, offers: Sequence[Offer], language: str) -> list[tuple[float, Offer]]:
    """Those that name the file, a folder that it is in or a symbol in the edited code, or open with such a name."""
    symbols = set(re.findall(r"\w+", code.lower()))
    folder, _, file = path.rpartition("/")
    stem = file.lstrip(".").partition(".")[0]
    found = [pair for name in (stem, folder.rpartition("/")[2]) for pair in _on_subject(name, offers, language)]
    # `Dockerfile`, `CheckoutForm` or `rate_limiter` needs no ending to be known for a name.
    is_telling = stem != stem.lower() or "_" in stem
    for offer in offers:
        score = max((closeness(name, path) for name in (*paths_in(offer.text), *offer.code)), default=0)
        if is_telling and stem in offer.text and stem in _path_like_words(offer.text):
            score = max(score, _NAMED_FOLDER)
        if any(name.endswith("()") and name[:-2].rpartition(".")[2] in symbols for name in offer.code):
            score = _NAMED_FILE
        if score:
            found.append((score, offer))
    return found


def _on_subject(name: str, offers: Sequence[Offer], language: str) -> list[tuple[float, Offer]]:
    """Those that are about no other code, and open with a word of a file's or a folder's name."""
    words = PromptWords(name, language)

    def is_about_it(score: float, offer: Offer) -> bool:
        if offer.code or any("/" in path for path in paths_in(offer.text)):
            return False
        subject = [key in words.clues for key in offer.keys.split()[:_SUBJECT_WORDS]]
        return any(subject) and score >= (_BY_FIRST_WORD if subject[0] else _BY_SUBJECT)

    return [(score, offer) for score, offer in bearing_on(words, offers) if is_about_it(score, offer)]


def paths_in(text: str) -> list[str]:
    return [word for word in _path_like_words(text) if "/" in word or "." in word]


def _path_like_words(text: str) -> list[str]:
    return [word.rstrip(".") for word in _PATH.findall(text.replace("\\", "/"))]


def closeness(name: str, path: str) -> float:
    """How nearly something that looks like a path, or a pattern for one, names a file. 0 if it does not."""
    name, path = "/" + name.removeprefix("./").lstrip("/"), "/" + path
    if path.endswith(name):
        return _NAMED_FILE
    if "*" in name:
        return _NAMED_FOLDER if fnmatchcase(path, "*" + name.replace("**/", "*")) and re.search(r"\w", name) else 0
    return _NAMED_FOLDER if "/" in name[1:] and name.rstrip("/") + "/" in path else 0


class EpisodeWords:
    """Which episodes have which words. It is worked out once, when it is first asked."""

    def __init__(self, offers: Sequence[Offer]) -> None:
        self._offers = offers

    @cached_property
    def _keys(self) -> dict[str, set[str]]:
        return {offer.id: set(offer.keys.split()) for offer in self._offers if offer.made_from and not offer.part}

    @cached_property
    def _holders(self) -> dict[str, list[str]]:
        holders = defaultdict(list)
        for episode, own in self._keys.items():
            for key in own:
                holders[key].append(episode)
        return holders

    def worded_alike(self, ids: Collection[str]) -> set[str]:
        """Some episodes and those that share the most words with each, without any that is like no other."""
        keys, holders = self._keys, self._holders
        found = set()
        for episode in keys.keys() & ids:
            shared = Counter(other for key in keys[episode] for other in holders[key] if other != episode)
            for other, count in shared.most_common(_MOST_ALIKE):
                if count >= _ALIKE * min(len(keys[episode]), len(keys[other])):
                    found |= {episode, other}
        return found


def best_first(scored: Sequence[tuple[float, Offer]]) -> list[Offer]:
    """Each item's best passage, without those far behind the first. Of two that match alike, the later leads."""
    ranked = sorted(scored, key=lambda pair: (-round(pair[0], 2), -pair[1].time))
    best: dict[str, Offer] = {}
    for score, offer in ranked:
        if score >= min(_NEAR_THE_BEST * ranked[0][0], _SURELY):
            best.setdefault(offer.id, offer)
    return list(best.values())
