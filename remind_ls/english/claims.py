"""Read a statement as a value that something has, so that two can be seen to disagree."""

import re
from functools import lru_cache
from typing import NamedTuple

from remind_ls.english.noun_phrases import sentences_in, stem, stems_in, tokens_in

_LONGEST = 300
_VERB = re.compile(
    r"\s(?:(?:is|are) (?:now |currently |still )?(?:set to|limited to|capped at|pinned to|pinned at)"
    r"|(?:(?:was|were|has been|have been) )?(?:changed|raised|lowered|increased|reduced|bumped"
    r"|moved|set)(?= to | from )"
    r"|is|are|isn't|aren't|equals|defaults to)\s|\s?=\s?|:\s"
    r"|\s(?P<own>(?:(?:does|do) not |doesn't |don't |no longer |now )?(?:lives?|works?|runs?|listens?|expires?|stops?"
    r"|starts?|ends?|costs?|lasts?|takes?|allows?|holds?|uses?|requires?|supports?|reports?|has|have|times? out))\s",
    re.IGNORECASE,
)
_ONE_AT_A_TIME = re.compile(r"liv|work|run|report", re.IGNORECASE)
_REASON = re.compile(r"[,;]? (?:because|since|so that|instead of|rather than|as of) .*| \(.*\)", re.IGNORECASE)
_FORMER = re.compile(r",? ?\b(?:up |down )?from \S*\d\S*(?: \w+)?(?= to |\W*$)", re.IGNORECASE)
_NEGATION = re.compile(r"\b(?:not|never|no longer|disabled|false)\b|n't\b|\boff\W*$", re.IGNORECASE)
_AMOUNT = re.compile(r"(?<![\w.-])([a-z]{0,12}-?\d(?:[\w.,:/-]*\d)?)\s?(%|[a-z]+\b)?", re.IGNORECASE)
_QUALIFIER = re.compile(r"(?<=\S)\s(?:for|in|on|during|when|at)\s.*", re.IGNORECASE)
_SECONDS = {"ms": 0.001, "millisecond": 0.001, "s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60}
_SECONDS |= {"h": 3600, "hr": 3600, "hour": 3600, "d": 86400, "day": 86400, "week": 604800}
_UNITS = frozenset(["%", "am", "pm", "k", "kb", "mb", "gb", "tb", "kib", "mib", "gib", "byte", "month", "year"])
_DATES = re.compile(r"\b(?:Jan|Febr)uary|\b(?:March|April|May|June|July|August|October)\b|\b(?:Sept|Nov|Dec)ember")
_NUMBERS = {word: str(n) for n, word in enumerate("one two three four five six seven eight nine ten".split(), 1)}  # noqa: SIM905
_SPELLED = re.compile(rf"\b(?:{'|'.join(_NUMBERS)})\b")
_OWNER = re.compile(r"(?!(?:He|She|It|Who|Nobody) )([A-Z]\w+(?: [A-Z]\w+)?) (?:now )?(owns|leads|maintains) (the .*)")
_OWNED = {"owns": "owned", "leads": "led", "maintains": "maintained"}
_PLACED = re.compile(r"(?:now )?(?:stored|hosted|located|written|based|kept) (?:in|on|at) ")
_SETTING = re.compile(r"\bdefault |\b(?:level|mode|status|theme)$", re.IGNORECASE)
_OPPOSITES = {
    word: pair
    for pair in "public/private required/optional open/closed allowed/forbidden synchronous/asynchronous".split()  # noqa: SIM905
    for word in pair.split("/")
}
_CHOICE = re.compile(
    r"(?:(?:we|i)(?:'ll|'ve| will| have)? )?(?:(?:decided|agreed) to |let's )?"
    r"(?:use|chose|picked|(?:go|went) with|switch(?:ed)? to) ([\w.+#-]+(?: (?-i:[A-Z\d])[\w.]*)?)"
    r"(?: (?:instead of|rather than|over) \S+)? (?:for|as) (.+?)\W*",
    re.IGNORECASE,
)
_IDLE = frozenset(map(stem, ["currently", "actually", "enabled", "disabled", "true", "false", "longer", "exactly"]))


class Claim(NamedTuple):
    subject: str
    """As it is written."""
    about: frozenset[str]
    """Equal for two statements that can differ only in the value."""
    value: tuple[object, ...]
    concrete: bool
    """The value is a number, a date or a name."""


@lru_cache(maxsize=16384)
def claim_in(text: str) -> Claim | None:
    """What its first sentence claims."""
    text = next(iter(sentences_in(text[: _LONGEST * 2])), "")
    if owner := _OWNER.fullmatch(text):
        text = f"{_REASON.sub('', owner[3]).rstrip('.')} is {_OWNED[owner[2]]} by {owner[1]}"
    verb = _VERB.search(text) if len(text) <= _LONGEST and not text.rstrip().endswith("?") else None
    if verb is None or not (subject := stems_in(text[: verb.start()])):
        return None
    rest = _FORMER.sub("", _REASON.sub("", text[verb.end() :]))
    own, values = verb["own"] or "", []

    def take(found: re.Match[str]) -> str:
        number, unit = found[1].lower().replace(",", ""), (found[2] or "").lower()
        unit = unit if unit in _SECONDS else unit.removesuffix("s")
        is_plain = re.fullmatch(r"\d+(?:\.\d+)?", number)
        values.append(
            round(float(number) * _SECONDS[unit], 6)
            if is_plain and unit in _SECONDS
            else number + unit * (unit in _UNITS)
        )
        return " " if unit in _SECONDS or unit in _UNITS else f" {found[2] or ''}"

    rest = _AMOUNT.sub(take, _SPELLED.sub(lambda found: _NUMBERS[found[0]], rest))
    values += _DATES.findall(rest)
    rest = _DATES.sub(" ", rest)
    if not values and (not own or _ONE_AT_A_TIME.search(own)):
        # What follows the value says where it holds, as in `is Postgres in staging`.
        head = _QUALIFIER.sub("", _PLACED.sub("", rest)) if not own else rest
        names = [token for token in tokens_in(head) if _is_name(token)]
        values += (name.lower() for name in names)
        rest = " ".join(token for token in tokens_in(rest) if token not in names)
    concrete, word = bool(values), _QUALIFIER.sub("", rest).strip(" .!").removeprefix("now ")
    # Most words do not exclude each other, as `slow` and `ugly` do not.
    is_choice = word in _OPPOSITES or (word.isalpha() and _SETTING.search(text[: verb.start()]))
    if is_choice and not values and not own and stem(word) not in _IDLE and not _NEGATION.search(word):
        values, rest = [word], rest.replace(word, _OPPOSITES.get(word, ""), 1)
    negated = bool(_NEGATION.search(text[verb.start() :]))
    about = frozenset([*subject, *stems_in(own), *stems_in(rest)]) - _IDLE
    return Claim(text[: verb.start()].strip(), about, (negated, *values), concrete)


def choice_in(text: str) -> Claim | None:
    """Of a decision such as `Use Stripe for payments`: what is chosen for which purpose."""
    first = next(iter(sentences_in(text[:_LONGEST])), "")
    found = _CHOICE.fullmatch(first)
    if found is None or not (purpose := stems_in(subject := _REASON.sub("", found[2]))):
        return None
    return Claim(subject, frozenset([*purpose, "chosen for"]), (False, found[1].lower()), False)


def disagree(one: Claim, other: Claim) -> bool:
    """`It is not 5` agrees with `It is 6`."""
    if one.about != other.about or one.concrete != other.concrete:
        return False
    if one.value[0] != other.value[0]:
        return one.value[1:] == other.value[1:]
    return not one.value[0] and one.value != other.value


def _is_name(token: str) -> bool:
    return (token[0].isupper() and token != "I") or (len(token) > 2 and bool(re.search(r"\w[./_]\w", token)))
