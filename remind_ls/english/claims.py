"""Read a statement as a value that something has, so that two can be seen to disagree.

Episodes and personal entries are both compared by these rules.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from remind_ls.english.noun_phrases import stem, stems_in, tokens_in
from remind_ls.english.sentences import sentences_in
from remind_ls.english.slots import NEGATION, STATE, WEEKDAY, Slot, slot_in
from remind_ls.text.patterns import lazy_regex

Value = str | float
"""A word in lower case, a number with its unit, or a duration in seconds."""

_LONGEST = 300
_VERB = lazy_regex(
    r"\s(?:(?:is|are) (?:now |currently |still )?(?:set to|limited to|capped at|pinned to|pinned at)"
    r"|(?:(?:was|were|has been|have been) )?(?:changed|raised|lowered|increased|reduced|bumped"
    r"|moved|set)(?= to | from )"
    r"|is|are|isn't|aren't|equals|defaults to)\s|\s?=\s?|:\s"
    # Unlike the verbs above, these say which property is meant: `costs 5` does not contradict `takes 9`.
    r"|\s(?P<action>(?:(?:does|do) not |doesn't |don't |no longer |now )?(?:lives?|works?|runs?|listens?|expires?"
    r"|stops?|starts?|ends?|costs?|lasts?|takes?|allows?|holds?|uses?|requires?|supports?|reports?|has|have"
    r"|times? out))\s",
    re.IGNORECASE,
)
_ONE_AT_A_TIME = lazy_regex(r"liv|work|run|report", re.IGNORECASE)
_MANY_AT_A_TIME = lazy_regex(r"use|support", re.IGNORECASE)
_ASIDE = lazy_regex(r"[,;]? (?:because|since|so that|instead of|rather than|as of) .*| \(.*\)|, not .*", re.IGNORECASE)
_FORMER_VALUE = lazy_regex(r",? ?\b(?:up |down )?from \S*\d\S*(?: \w+)?(?= to |\W*$)", re.IGNORECASE)
_DENIAL = lazy_regex(r"\b(?:not|never|no longer|disabled|false)\b|n't\b|\boff\W*$", re.IGNORECASE)
_AMOUNT = lazy_regex(r"(?<![\w.-])([a-z]{0,12}-?\d(?:[\w.,:/-]*\d)?)\s?(%|[a-z]+\b)?", re.IGNORECASE)
_QUALIFIER = lazy_regex(r"(?<=\S)\s(?:for|in|on|during|when|at)\s.*", re.IGNORECASE)
"""What follows a value and says where it holds, as in `is Postgres in staging`."""
_SECONDS = {"ms": 0.001, "millisecond": 0.001, "s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60}
_SECONDS |= {"h": 3600, "hr": 3600, "hour": 3600, "d": 86400, "day": 86400, "week": 604800}
_UNITS = frozenset(["%", "am", "pm", "k", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "byte", "month", "year"])
_MONTH = lazy_regex(r"\b(?:Jan|Febr)uary|\b(?:March|April|May|June|July|August|October)\b|\b(?:Sept|Nov|Dec)ember")
_NUMBERS = {word: str(n) for n, word in enumerate("one two three four five six seven eight nine ten".split(), 1)}  # noqa: SIM905
_NUMBERS["noon"] = "12:00"
_SPELLED_NUMBER = lazy_regex(rf"\b(?:{'|'.join(_NUMBERS)})\b")
_OWNER = lazy_regex(r"(?!(?:He|She|It|Who|Nobody) )([A-Z]\w+(?: [A-Z]\w+)?) (?:now )?(owns|leads|maintains) (the .*)")
_OWNED = {"owns": "owned", "leads": "led", "maintains": "maintained"}
_PLACED = lazy_regex(r"(?:now )?(?:stored|hosted|located|written|based|kept) (?:in|on|at) ")
_BEFORE_A_SOLE_NAME = lazy_regex(rf"(?:(?:now|the|in|at|for|to|(?:{'|'.join(_OWNED.values())}) by) )*")
_SETTING = lazy_regex(r"\bdefault |\b(?:level|mode|status|theme)$", re.IGNORECASE)
_OPPOSITES = {
    word: pair
    for pair in "public/private required/optional open/closed allowed/forbidden synchronous/asynchronous".split()  # noqa: SIM905
    for word in pair.split("/")
}
_CHOICE = lazy_regex(
    r"(?:(?:we|i)(?:'ll|'ve| will| have)? )?(?:(?:decided|agreed) to |let's )?"
    r"(?:use|chose|picked|(?:go|went) with|switch(?:ed)? to) ([\w.+#-]+(?: (?-i:[A-Z\d])[\w.]*)?)"
    r"(?: (?:instead of|rather than|over) \S+)? (?:for|as) (.+?)\W*",
    re.IGNORECASE,
)
_THE_USERS = lazy_regex(r"^(?:the )?user's ", re.IGNORECASE)
_WHOSE = lazy_regex(r"\b(?:his|her|their|other|next)\b")
"""Function words that tell two subjects apart: `her editor` is not `my editor`."""
_EMPTY_WORDS = frozenset(
    map(stem, ["currently", "actually", "enabled", "disabled", "true", "false", "longer", "exactly"])
)


class Claim(NamedTuple):
    subject: str
    """As it is written. Empty where a verb implies it, as in `I live in Porto`."""
    about: frozenset[str]
    """Equal for two statements that can differ only in the value."""
    value: tuple[Value, ...]
    negated: bool = False
    concrete: bool = False
    """The value is a number, a date or a name."""
    fills_slot: bool = False
    """The subject is known to have one value at a time, so any word counts as one."""
    exclusive: bool = True
    """False where both of two values may well hold, as in `is learning Rust` and `is learning Go`."""


@lru_cache(maxsize=16384)
def claim_in(text: str) -> Claim | None:
    """What its first sentence claims."""
    sentence = _first_sentence(text[: _LONGEST * 2]).replace("’", "'")
    if len(sentence) > _LONGEST or sentence.endswith("?"):
        return None
    core = _ASIDE.sub("", sentence).rstrip(".!")
    slot = None if NEGATION.search(core) else slot_in(core)
    if slot and slot.kind == "noun" and STATE.search(core):
        slot = None
    # "The current plan is risky" describes its subject, where "my editor is helix" identifies it.
    if slot and slot.kind != "time" and not _THE_USERS.sub("", slot.subject).lower().startswith("the "):
        return _slot_claim(slot)
    claim = _verb_claim(sentence, slot)
    if slot and slot.kind == "time":
        if claim and claim.concrete:
            return claim._replace(fills_slot=True, exclusive=True)
        # "Let's meet on Friday" has this form too, so it is not concrete enough to be taken for a fact.
        return _slot_claim(slot)._replace(subject="", concrete=False)
    return claim


def choice_in(text: str) -> Claim | None:
    """Of a decision such as `Use Stripe for payments`: what is chosen for which purpose."""
    found = _CHOICE.fullmatch(_first_sentence(text[:_LONGEST]))
    if found is None:
        return None
    purpose = _ASIDE.sub("", found[2])
    stems = stems_in(purpose)
    return Claim(purpose, frozenset([*stems, "chosen for"]), (found[1].lower(),)) if stems else None


def disagree(first: Claim, second: Claim) -> bool:
    # What is on Monday can also be at nine.
    if first.about != second.about or _names_a_weekday(first) != _names_a_weekday(second):
        return False
    if first.fills_slot and second.fills_slot:
        ours, theirs = ({stem(str(value)) for value in claim.value} for claim in (first, second))
        return not (ours <= theirs or theirs <= ours)  # `Sam Jones` only says more than `Sam`.
    if first.concrete != second.concrete:
        return False
    if first.negated != second.negated:
        return first.value == second.value  # `It is not 5` agrees with `It is 6`.
    return not first.negated and first.value != second.value


def _names_a_weekday(claim: Claim) -> bool:
    return any(re.fullmatch(WEEKDAY, str(value)) for value in claim.value)


def _first_sentence(text: str) -> str:
    sentences = sentences_in(text)
    return sentences[0] if sentences else ""


def _slot_claim(slot: Slot) -> Claim:
    """All that follows the verb is the value. Its names stand for its words, if it has any."""
    head = _QUALIFIER.sub("", slot.value)
    values, rest = _take_amounts(head)
    words = [token for token in tokens_in(rest) if stems_in(token)]
    names = [word for word in words if word[0].isupper()]
    concrete = bool(values or (names and names[0] == words[0]))
    values += map(str.lower, names or words)
    if not values:
        values.append(head.lower())
    if slot.kind == "verb":
        about = frozenset([f"user's {slot.name}"])
    else:
        about = frozenset([*_subject_stems(slot.subject), *stems_in(slot.value[len(head) :])])
    return Claim(slot.subject, about - _EMPTY_WORDS, tuple(values), concrete=concrete, fills_slot=True)


def _verb_claim(sentence: str, slot: Slot | None) -> Claim | None:
    """Of the form subject, verb, value. The words around the value are part of what it is about."""
    owner = _OWNER.fullmatch(sentence)
    if owner:
        sentence = f"{_ASIDE.sub('', owner[3]).rstrip('.')} is {_OWNED[owner[2]]} by {owner[1]}"
    verb = _VERB.search(sentence)
    if verb is None:
        return None
    subject = sentence[: verb.start()].strip()
    action = verb["action"] or ""
    if not stems_in(subject):
        return None
    predicate = _FORMER_VALUE.sub("", _ASIDE.sub("", sentence[verb.end() :]))
    values, rest = _take_amounts(predicate)
    exclusive = not _MANY_AT_A_TIME.search(action)
    if not values and (not action or _ONE_AT_A_TIME.search(action)):
        head = rest if action else _QUALIFIER.sub("", _PLACED.sub("", rest))
        names = _names_in(head)
        if names:
            values += map(str.lower, names)
            exclusive = bool(_BEFORE_A_SOLE_NAME.fullmatch(head.partition(names[0])[0]))
        rest = " ".join(token for token in tokens_in(rest) if token not in names)
    concrete = bool(values)
    if not concrete and not action:
        word = _QUALIFIER.sub("", rest).strip(" .!").removeprefix("now ")
        if _is_a_value(word, of_a_setting=bool(slot or _SETTING.search(subject))):
            values.append(word)
            rest = rest.replace(word, _OPPOSITES.get(word, ""), 1)
    about = frozenset([*_subject_stems(subject), *stems_in(action), *stems_in(rest)]) - _EMPTY_WORDS
    negated = bool(_DENIAL.search(verb[0] + predicate))
    return Claim(subject, about, tuple(values), negated, concrete, exclusive=exclusive)


def _take_amounts(text: str) -> tuple[list[Value], str]:
    """The numbers and months in a text, and the text without them."""
    values: list[Value] = []

    def take(amount: re.Match[str]) -> str:
        number = amount[1].lower().replace(",", "")
        word = amount[2] or ""
        unit = word.lower() if word.lower() in _SECONDS else word.lower().removesuffix("s")
        if unit in _SECONDS and re.fullmatch(r"\d+(?:\.\d+)?", number):
            values.append(round(float(number) * _SECONDS[unit], 6))
        else:
            values.append(number + unit if unit in _UNITS else number)
        return " " if unit in _SECONDS or unit in _UNITS else f" {word}"

    rest = _AMOUNT.sub(take, _SPELLED_NUMBER.sub(lambda word: _NUMBERS[word[0]], text))
    values += map(str.lower, _MONTH.findall(rest))
    return values, _MONTH.sub(" ", rest)


def _is_a_value(word: str, *, of_a_setting: bool) -> bool:
    """Most words do not exclude each other, as `slow` and `ugly` do not."""
    if stem(word) in _EMPTY_WORDS or _DENIAL.search(word):
        return False
    return word in _OPPOSITES or (of_a_setting and bool(re.fullmatch(r"\w[\w-]*", word)))


def _subject_stems(subject: str) -> list[str]:
    subject = _THE_USERS.sub("", subject).replace("avorite", "avourite")
    return stems_in(subject) + _WHOSE.findall(subject.lower())


def _names_in(text: str) -> list[str]:
    """Words with a capital, and those such as `app.py` and `eu/west`."""
    return [
        token for token in tokens_in(text) if (token[0].isupper() and token != "I") or re.search(r"\w[./_]\w", token)
    ]
