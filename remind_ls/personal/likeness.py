"""Whether two entries say the same, or one overturns the other. In doubt they do neither."""

import re
from functools import lru_cache
from typing import NamedTuple

from remind_ls.text.stems import stems_of
from remind_ls.text.words import words_of

_NEGATION = re.compile(r"\b(?:never|not|no longer|no|stop(?:ped)?|avoids?|without|dislikes?|hates?|dont)\b|n't\b")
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
# Of each of these a person or a thing has only one at a time.
_SINGLE = (
    "name|time ?zone|editor|ide|shell|os|operating system|distro|laptop|city|address|e-?mail|phone number|birthday|"
    "pronouns|employer|job title|role|manager|port|version|branch|region|deadline|package manager|username|handle"
)
_SLOTS = tuple(
    (name, re.compile(pattern))
    for name, pattern in (
        ("home", r"(?:i'm |i am |i |(?:the )?user )?(?:now |currently )?(?:lives?|living|based) in (?P<value>.+)"),
        ("home", r"i(?:'ve| have)? moved to (?P<value>.+)"),
        ("employer", r"(?:i |(?:the )?user )?(?:now |currently )?works? (?:at|for) (?!night|home)(?P<value>.+)"),
        (
            "called",
            r"(?:always )?(?:call me|address me as|i go by) (?!(?:back|when|if|at|on|later|after)\b)(?P<value>.+)",
        ),
        ("", rf"(?P<subject>(?:[\w'-]+ ){{0,4}}?(?:{_SINGLE}))(?: is|:) (?P<value>.+)"),
        ("", r"(?P<subject>(?:\w+ )?(?:favou?rite|preferred|default|main|current) [\w -]+?)(?: is|:) (?P<value>.+)"),
        ("", r"(?P<subject>\D{6,}? (?:is|are|at|on port|runs? on))(?: now)? (?P<value>(?:[\d:.]+ ?\w{0,8}|noon)$)"),
        ("", r"(?P<subject>\D{4,}? on) (?P<value>(?:mon|tues|wednes|thurs|fri|satur|sun)days?$)"),
        (
            "language",
            r"(?:always )?(?:answer|reply|respond)(?: to me)? in (?P<value>(?!bullet|plain|short|full|one)\w+$)",
        ),
    )
)
_CHOICE = re.compile(r"\b(?:prefers?|uses?|likes?) (.+?),? (?:over|to|rather than|instead of|not|never) (.+)")


class Meaning(NamedTuple):
    stems: tuple[str, ...]
    """In order, without the words that carry nothing."""
    negative: bool
    slot: tuple[str, tuple[str, ...]] | None
    """A subject that has one value at a time, and the value."""
    choice: tuple[tuple[str, ...], tuple[str, ...]] | None
    """What is wanted, and what it is wanted instead of."""


@lru_cache(maxsize=4096)
def meaning(text: str) -> Meaning:
    plain = " ".join(text.lower().replace("’", "'").split()).rstrip(".!")
    choice = (_stems(found[1]), _stems(found[2])) if (found := _CHOICE.search(plain)) else None
    negative = bool(_NEGATION.search(plain[: found.start(1)] if found else plain))
    slot = None
    for name, pattern in () if negative else _SLOTS:
        if said := pattern.match(plain):
            value = re.split(r",? not |, ", said["value"])[0]
            slot = name or " ".join(_stems(said["subject"])), _stems(value)
            break
    return Meaning(_stems(plain) or (plain,), negative, slot, choice)


def says_all_of(one: str, other: str) -> bool:
    """Whether `other` adds nothing to `one`."""
    whole, part = meaning(one), meaning(other)
    if whole.negative != part.negative:
        return False
    if whole.stems == part.stems or (part.choice and whole.choice == part.choice):
        return True
    if part.slot and whole.slot == part.slot and "," not in other:
        return True
    # A longer entry may narrow the shorter with a condition. Only one that goes on with "and" includes it.
    return len(part.stems) > 1 and whole.stems[: len(part.stems) + 1] == (*part.stems, "and")


def overturns(newer: str, older: str) -> bool:
    new, old = meaning(newer), meaning(older)
    if new.slot and old.slot and new.slot[0] == old.slot[0]:
        size = min(len(new.slot[1]), len(old.slot[1]))
        return new.slot[1][:size] != old.slot[1][:size]
    if new.choice and not new.negative and not old.negative:
        wanted = old.choice[0] if old.choice else old.stems[1:] if old.stems[0] in ("use", "prefer", "like") else None
        return wanted == new.choice[1]
    return new.stems == old.stems and new.negative != old.negative


def recurrence_key(text: str) -> str:
    """The same for two wordings of one fact, such as "my editor is Helix" and "I use Helix as my editor"."""
    said = meaning(text)
    if said.choice:
        words = [*said.choice[0], ">", *said.choice[1]]
    else:
        words = sorted({*said.slot[0].split(), *said.slot[1]} if said.slot else telling_words(text) or said.stems)
    return " ".join(["not"] * said.negative + words)


def telling_words(text: str) -> set[str]:
    return set(_stems(text.lower().replace("’", "'"))) - _weak_stems()


def _stems(plain: str) -> tuple[str, ...]:
    stems = stems_of("english")
    words, _ = words_of(_FILLER.sub(" ", _NEGATION.sub(" ", plain)))
    return tuple(stems[_SYNONYMS.get(word, word)] for word in words)


@lru_cache(maxsize=1)
def _weak_stems() -> set[str]:
    return set(_stems(_WEAK_WORDS))
