"""Tell, by rule, the English sentences that should outlast their conversation. In doubt one should not."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from remind_ls.personal.consolidation import phrases
from remind_ls.personal.files import Target
from remind_ls.personal.likeness import meaning

Kind = Literal["instruction", "correction", "fact"]
"""A fact counts once it recurs, or when it overturns an entry. So does a rule that may be for one task only."""


class Statement(NamedTuple):
    kind: Kind
    target: Target
    text: str


_LEADS = (
    *(phrases.CORRECTS, phrases.CHATTER, phrases.ASKS_TO_KEEP, phrases.REMINDS, phrases.STANDING_BEFORE),
    *(phrases.USUALLY, phrases.INSISTS, phrases.ADDRESSES),
)
_AFTERTHOUGHT = re.compile(r"(?i),? (?:and|so) (?:he|she|it|they|(?:i|we) (?:need|want))\b.*|, i never want \w+$")
_PROJECT = re.compile(
    r"(?i)\b(?:this|the current) (?:project|repo(?:sitory)?|codebase|workspace|vault)\b|^(we use \S+ )here\b"
)
_ABOUT_WORK = re.compile(r"(?i)(?:we|our|the)\b")
_ABOUT_USER = re.compile(r"(?i)\b(?:i|my|me)\b")


def statements_in(sentences: Sequence[str], project: str = "") -> list[Statement | None]:
    """One for each sentence of a message. `project` names the workspace, as an entry is read in all the others too."""
    alone = [_statement_in(sentence, project, sets_a_task=False) for sentence in sentences]
    if all(found or phrases.ASIDE.match(sentence) for sentence, found in zip(sentences, alone, strict=True)):
        return alone
    return [
        found and _statement_in(one, project, sets_a_task=True) for one, found in zip(sentences, alone, strict=True)
    ]


def located(sentence: str, project: str) -> str | None:
    """The sentence with its project named. None for a question, a joke, or what holds only here and now."""
    is_question = sentence.rstrip("!").endswith(("?", "？", ":"))
    if is_question or phrases.PASSING.search(sentence) or phrases.NOT_MEANT.search(sentence):
        return None
    start = len(sentence) - len(_without_leads(sentence)[0])
    if found := _PROJECT.search(sentence[start:]):
        name = f"{found[1]}in the project {project}" if found[1] else f"the project {project}"
        return sentence[:start] + _PROJECT.sub(lambda _: name, sentence[start:]) if project else None
    return sentence


def _statement_in(sentence: str, project: str, *, sets_a_task: bool) -> Statement | None:
    if (text := located(sentence, project)) is None:
        return None
    text, cues = _without_leads(text)
    text = re.sub(r"(?i),? (?:please|thanks|by the way)$", "", text.rstrip(".!, "))
    text, is_standing = phrases.STANDING_AFTER.subn("", text)
    cues |= {phrases.STANDING_BEFORE} if is_standing else set()
    # "In this repo, always ..." is judged by what follows its scope.
    core = text[scope.end() :] if (scope := phrases.SCOPE.match(text)) else text
    if (kind := _kind_of(core, cues, sets_a_task)) is None:
        return None
    if kind == "fact" or phrases.EVERYWHERE.search(text):
        text = _AFTERTHOUGHT.sub("", text)
    if len(text.split()) < 2 or phrases.POINTS.search(text):
        return None
    is_work = _ABOUT_WORK.match(core) or (phrases.THING.match(core) and not phrases.ORDER.match(core))
    target: Target = "memory" if is_work and not _ABOUT_USER.search(core) else "user"
    return Statement(kind, target, text[0].upper() + text[1:] if text.split()[0].replace("'", "").isalpha() else text)


def _without_leads(text: str) -> tuple[str, set[re.Pattern[str]]]:
    cues = set()
    while cue := next((one for one in _LEADS if one.match(text)), None):
        cues.add(cue)
        text = cue.sub("", text, count=1)
    return text, cues


def _kind_of(core: str, cues: set[re.Pattern[str]], sets_a_task: bool) -> Kind | None:
    is_definite, is_conduct = phrases.DEFINITE.match(core), phrases.CONDUCT.search(core)
    is_fact = _is_a_fact(core)
    if _is_said_to_last(core, cues, is_fact):
        return "instruction"
    # Without such words, a rule may be a requirement of the task at hand, a title or a proverb.
    is_general = phrases.WAY_OF_WORKING.search(core) if sets_a_task else is_conduct or not is_definite
    is_rule = phrases.RULE.match(core) and not _is_a_title(core)
    if is_rule and (phrases.ADDRESSES in cues or (is_general and (is_conduct or not phrases.BEHAVIOUR.match(core)))):
        return "instruction"
    if phrases.PREFERS.match(core) and is_fact and is_general and (is_conduct or phrases.COMPARES.search(core)):
        return "instruction"
    is_habit = phrases.HABIT.match(core) and (is_conduct or not (is_definite or " for the " in core))
    if phrases.STOPS.match(core):
        is_tic = is_general and (is_conduct or phrases.STOPS_A_HABIT.match(core))
        return "correction" if is_tic else None if is_definite else "fact"
    is_mended = phrases.CHOOSES.match(core) or (is_fact and (meaning(core).slot or ", not " in core))
    is_mended = is_mended and not phrases.DATED.search(core)
    is_repeated = phrases.INSISTS in cues and ((is_habit and is_conduct) or phrases.CHOOSES.match(core) or is_fact)
    if is_repeated or (phrases.CORRECTS in cues and is_mended):
        return "correction"
    return "fact" if is_fact or is_habit or is_rule else None


def _is_said_to_last(core: str, cues: set[re.Pattern[str]], is_fact: bool) -> bool:
    is_order = phrases.ORDER.match(core) or phrases.HABIT.match(core)
    is_about_conduct = phrases.CONDUCT.search(core[wish.end() :] if (wish := phrases.WISH.match(core)) else core)
    return bool(
        phrases.ASKS_TO_KEEP in cues
        or (
            phrases.REMINDS in cues
            and ((is_fact and not phrases.DATED.search(core)) or (is_order and is_about_conduct))
        )
        or (
            phrases.STANDING_BEFORE in cues
            and (is_order or is_fact or re.match(r"(?i)i(?: want|'d like) (?!to)", core))
        )
        or (phrases.USUALLY in cues and is_order and is_about_conduct)
        or phrases.IDENTITY.match(core)
        or phrases.ON_OCCASION.match(core)
        or (wish and is_about_conduct)
        or (is_order and phrases.EVERYWHERE.search(core))
    )


def _is_a_fact(core: str) -> bool:
    if core.lower().startswith("call me"):
        return bool(phrases.IDENTITY.match(core))
    if phrases.STATE.search(core) or (core.lower().startswith("i ") and phrases.DEFINITE.match(core)):
        return False
    return bool(phrases.FACT.match(core) or phrases.THING.match(core) or meaning(core).slot)


def _is_a_title(core: str) -> bool:
    return not core.isupper() and all(word[:1].isupper() for word in core.split()[:3])
