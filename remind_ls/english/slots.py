"""Recognise a statement about something that has one value at a time, such as a person's home or editor."""

import re
from typing import Literal, NamedTuple

from remind_ls.text.patterns import lazy_regex

SlotKind = Literal["verb", "noun", "time"]

NEGATION = lazy_regex(
    r"\b(?:never|not|no longer|no|stop(?:ped)?|avoids?|without|dislikes?|hates?|dont)\b|n't\b", re.IGNORECASE
)
"""A statement with one of these says what does not hold, so it fills no slot."""
STATE = lazy_regex(
    r"\b(?:fail\w*|broken|crash\w*|wrong|stuck|missing|slow|down|not working|error|empty)\b"
    r"|(?<!pronouns )\b(?:is|are) (?:(?:still|now|not|all|already|so|too|very|really|a bit) )*"
    r"(?:(?!called|named|based|hosted|stored|located|(?-i:[A-Z]))\w{2,}(?:ing|ed)|done|gone|ready|fine|ok|good|bad|old"
    r"|nervous|behind|ahead|late|off|out|over|up|open|full|dead|taken|busy|sick|away|back|weird|close|soon|a mess"
    r"|in use)\b",
    re.IGNORECASE,
)
"""How something happens to be, as against what it is: "my editor is slow" names no editor."""
WEEKDAY = r"(?:mon|tues|wednes|thurs|fri|satur|sun)days?"

_NOUNS = (
    "name|time ?zone|editor|ide|shell|os|operating system|distro|laptop|city|address|e-?mail|phone number|birthday|"
    "pronouns|employer|job title|role|manager|port|version|branch|region|deadline|package manager|username|handle"
)
_VALUE = r"(?P<value>.+)"
# The kind, the name if the wording has no subject, and the pattern. The first that matches counts.
_FORMS: tuple[tuple[SlotKind, str, str], ...] = (
    ("verb", "home", rf"(?:i'm |i am |i |(?:the )?user )?(?:now |currently )?(?:lives?|living|based) in {_VALUE}"),
    ("verb", "home", rf"i(?:'ve| have)? moved to {_VALUE}"),
    ("verb", "employer", rf"(?:i |(?:the )?user )?(?:now |currently )?works? (?:at|for) (?!night|home){_VALUE}"),
    (
        "verb",
        "called",
        rf"(?:always )?(?:call me|address me as|i go by) (?!(?:back|when|if|at|on|later|after)\b){_VALUE}",
    ),
    ("noun", "", rf"(?P<subject>(?:[\w'-]+ ){{0,4}}?(?:{_NOUNS}))(?: is|:) {_VALUE}"),
    ("noun", "", rf"(?P<subject>(?:\w+ )?(?:favou?rite|preferred|default|main|current) [\w -]+?)(?: is|:) {_VALUE}"),
    ("time", "", r"(?P<subject>\D{6,}? (?:is|are|at|on port|runs? on))(?: now)? (?P<value>(?:[\d:.]+ ?\w{0,8}|noon)$)"),
    ("time", "", rf"(?P<subject>\D{{4,}}? on) (?P<value>{WEEKDAY}$)"),
    (
        "verb",
        "language",
        r"(?:always )?(?:answer|reply|respond)(?: to me)? in (?P<value>(?!bullet|plain|short|full|one)\w+$)",
    ),
)
_PATTERNS = [(kind, name, lazy_regex(pattern, re.IGNORECASE)) for kind, name, pattern in _FORMS]


class Slot(NamedTuple):
    kind: SlotKind
    """What shows it: a verb ("I live in Porto"), a noun ("my editor is Helix"), or a closing time or number."""
    name: str
    """For the kind `verb`, such as `home`."""
    subject: str
    """For the other kinds, as it is written."""
    value: str


def slot_in(sentence: str) -> Slot | None:
    """`sentence` has single spaces, straight apostrophes and no full stop."""
    for kind, name, pattern in _PATTERNS:
        found = pattern.match(sentence)
        if found:
            value = re.split(r",? not |, ", found["value"])[0]
            return Slot(kind, name, "" if name else found["subject"], value)
    return None
