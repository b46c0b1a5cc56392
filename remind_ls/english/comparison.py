"""Whether two short statements say the same, or one overturns the other. In doubt they do neither."""

import re
from functools import cache, lru_cache
from typing import NamedTuple

from remind_ls.english.claims import Claim, choice_in, claim_in, disagree
from remind_ls.english.cues import is_decision
from remind_ls.english.sentences import sentences_in
from remind_ls.english.slots import NEGATION, slot_in
from remind_ls.text.stems import stems_of
from remind_ls.text.words import words_of

Stems = tuple[str, ...]

_FILLER = re.compile(
    r"\b(?:(?:the )?user(?:'s)?|i(?:'m|'d|'ve)?|we(?:'re|'ve)?|you|my|our|your|me|a|an|the|am|is|are|be|do(?:es)?|"
    r"always|ever|please|really|just|still|now|also|again|usually|mostly|should|must|any|anymore|that|to|it's|its)\b"
)
_SYNONYMS = {
    "reply": "answer",
    "respond": "answer",
    "replies": "answers",
    "responses": "answers",
    "favorite": "favourite",
}
_WEAK_WORDS = "in on at of for with and or use when it this have like prefer over from by as all"
_PREFERENCE = re.compile(r"\b(?:prefers?|uses?|likes?) (.+?),? (?:over|to|rather than|instead of|not|never) (.+)")


class SlotValue(NamedTuple):
    slot: str
    value: Stems


class Preference(NamedTuple):
    wanted: Stems
    instead_of: Stems


class Meaning(NamedTuple):
    stems: Stems
    """In order, without the words that carry nothing."""
    negative: bool
    slot: SlotValue | None
    preference: Preference | None


@lru_cache(maxsize=4096)
def meaning(text: str) -> Meaning:
    plain = " ".join(text.lower().replace("’", "'").split()).rstrip(".!")
    preference, before_preference = None, plain
    found = _PREFERENCE.search(plain)
    if found:
        preference = Preference(_stems(found[1]), _stems(found[2]))
        before_preference = plain[: found.start(1)]  # The "not" of "use uv, not pip" does not negate it.
    negative = bool(NEGATION.search(before_preference))
    slot_value = None
    slot = None if negative else slot_in(plain)
    if slot:
        slot_value = SlotValue(slot.name or " ".join(_stems(slot.subject)), _stems(slot.value))
    return Meaning(_stems(plain) or (plain,), negative, slot_value, preference)


def says_all_of(text: str, other: str) -> bool:
    """Whether `other` adds nothing to `text`."""
    whole, part = meaning(text), meaning(other)
    if whole.negative != part.negative:
        return False
    if whole.stems == part.stems or (part.preference and whole.preference == part.preference):
        return True
    if part.slot and whole.slot == part.slot and "," not in other:
        return True
    # A longer entry may narrow the shorter with a condition. Only one that goes on with "and" includes it.
    return len(part.stems) > 1 and whole.stems[: len(part.stems) + 1] == (*part.stems, "and")


def overturns(newer: str, older: str) -> bool:
    """Whether `older` cannot hold any more once `newer` does."""
    new_claim = _sure_claim(newer)
    old_claim = _sure_claim(older)
    if new_claim and old_claim and disagree(new_claim, old_claim):
        return True
    new, old = meaning(newer), meaning(older)
    if new.preference and not new.negative and not old.negative:
        return _wanted_by(old) == new.preference.instead_of
    return new.stems == old.stems and new.negative != old.negative


def recurrence_key(text: str) -> str:
    """The same for two wordings of one fact, such as "my editor is Helix" and "I use Helix as my editor".

    These keys are stored, so a change to them forgets which facts have been said once.
    """
    said = meaning(text)
    if said.preference:
        words = [*said.preference.wanted, ">", *said.preference.instead_of]
    elif said.slot:
        words = sorted({*said.slot.slot.split(), *said.slot.value})
    else:
        words = sorted(telling_words(text) or said.stems)
    return " ".join(["not", *words] if said.negative else words)


def telling_words(text: str) -> set[str]:
    """The stems that say what a text is about."""
    return set(_stems(text.lower().replace("’", "'"))) - _weak_stems()


@lru_cache(maxsize=4096)
def _sure_claim(text: str) -> Claim | None:
    """What is overturned is taken away, so a claim counts only if it is all that the text says, and exclusive."""
    claim = (is_decision(text) and choice_in(text)) or claim_in(text)
    if claim is None or not claim.exclusive or len(sentences_in(text)) > 1:
        return None
    # A person is many things at once: "User is Portuguese" and "User is Catholic".
    return None if claim.about == {"user"} else claim


def _wanted_by(said: Meaning) -> Stems | None:
    if said.preference:
        return said.preference.wanted
    return said.stems[1:] if said.stems[0] in ("use", "prefer", "like") else None


def _stems(plain: str) -> Stems:
    stems = stems_of("english")
    words, _ = words_of(_FILLER.sub(" ", NEGATION.sub(" ", plain)))
    return tuple(stems[_SYNONYMS.get(word, word)] for word in words)


@cache
def _weak_stems() -> set[str]:
    return set(_stems(_WEAK_WORDS))
