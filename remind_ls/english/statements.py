"""Tell, by rule, the sentences that should outlast their conversation. In doubt one should not."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from remind_ls.english import statement_phrases as phrases
from remind_ls.english.comparison import meaning
from remind_ls.english.slots import STATE

Kind = Literal["instruction", "correction", "fact"]
"""A fact counts once it recurs, or when it overturns an entry. So does a rule that may be for one task only."""
Leads = set[re.Pattern[str]]
"""The phrases that opened a sentence and say how it is meant, such as "from now on"."""


class Statement(NamedTuple):
    kind: Kind
    target: Literal["memory", "user"]
    """`user` for the person and their wishes, and `memory` for their work."""
    text: str


_LEADS = (
    phrases.CORRECTS,
    phrases.CHATTER,
    phrases.ASKS_TO_KEEP,
    phrases.REMINDS,
    phrases.STANDING_BEFORE,
    phrases.USUALLY,
    phrases.INSISTS,
    phrases.ADDRESSES,
)
_AFTERTHOUGHT = re.compile(r"(?i),? (?:and|so) (?:he|she|it|they|(?:i|we) (?:need|want))\b.*|, i never want \w+$")
_COURTESY = re.compile(r"(?i),? (?:please|thanks|by the way)$")
_A_PROJECT = r"(?:project|repo(?:sitor(?:y|ie))?|codebase|workspace|vault)"
_PROJECT = re.compile(rf"(?i)\b(?:this|the current) {_A_PROJECT}\b|^(we use \S+ )here\b")
# Not "all project files".
_EVERY_PROJECT = re.compile(
    rf"(?i)\b(?:all|any|every) (?:of )?(?:my |our )?{_A_PROJECT}s?\b(?!['-]| (?!(?:i|we|you|always|never)\b)\w)"
)
_WANTS = re.compile(r"(?i)i(?: want|'d like) (?!to)")
_ABOUT_WORK = re.compile(r"(?i)(?:we|our|the)\b")
_ABOUT_USER = re.compile(r"(?i)\b(?:i|my|me)\b")


def statements_in(sentences: Sequence[str], project: str = "") -> list[Statement | None]:
    """One for each sentence of a message. `project` names the workspace, as an entry is read in all the others too."""
    found = [_statement_in(sentence, project, sets_a_task=False) for sentence in sentences]
    others = [sentence for sentence, statement in zip(sentences, found, strict=True) if statement is None]
    if all(map(phrases.ASIDE.match, others)):
        return found
    # The message also sets a task, so a rule in it may be for that task only.
    return [
        _statement_in(sentence, project, sets_a_task=True) if statement else None
        for sentence, statement in zip(sentences, found, strict=True)
    ]


def standalone(sentence: str, project: str) -> str | None:
    """The sentence with its project named. None for a question, a joke, or what holds only here and now."""
    is_question = sentence.rstrip("!").endswith(("?", "？", ":"))
    if is_question or phrases.PASSING.search(sentence) or phrases.NOT_MEANT.search(sentence):
        return None
    body, _ = _split_leads(sentence)
    found = _PROJECT.search(body)
    if found is None:
        return sentence
    if not project:
        return None
    name = f"{found[1]}in the project {project}" if found[1] else f"the project {project}"
    return sentence.removesuffix(body) + _PROJECT.sub(lambda _: name, body)


def holds_everywhere(sentence: str) -> bool:
    """Whether its words reach beyond the project: it speaks of all of them, or says who the user is."""
    return bool(_EVERY_PROJECT.search(sentence) or phrases.IDENTITY.match(_split_leads(sentence)[0].rstrip(".! ")))


def _statement_in(sentence: str, project: str, *, sets_a_task: bool) -> Statement | None:
    text = standalone(sentence, project)
    if text is None:
        return None
    text, leads = _split_leads(text)
    text, is_standing = phrases.STANDING_AFTER.subn("", _COURTESY.sub("", text.rstrip(".!, ")))
    if is_standing:
        leads.add(phrases.STANDING_BEFORE)
    # "In this repo, always ..." is judged by what follows its scope.
    core = _after(phrases.SCOPE, text)
    kind = _kind_of(core, leads, sets_a_task)
    if kind is None:
        return None
    if kind == "fact" or phrases.EVERYWHERE.search(text):
        text = _AFTERTHOUGHT.sub("", text)
    words = text.split()
    if len(words) < 2 or phrases.POINTS.search(text):
        return None
    if words[0].replace("'", "").isalpha():
        text = text[0].upper() + text[1:]
    is_work = _ABOUT_WORK.match(core) or (phrases.THING.match(core) and not phrases.ORDER.match(core))
    return Statement(kind, "memory" if is_work and not _ABOUT_USER.search(core) else "user", text)


def _split_leads(text: str) -> tuple[str, Leads]:
    """The text without its opening phrases, and those phrases."""
    leads: Leads = set()
    while True:
        for lead in _LEADS:
            found = lead.match(text)
            if found:
                leads.add(lead)
                text = text[found.end() :]
                break
        else:
            return text, leads


def _after(opening: re.Pattern[str], text: str) -> str:
    found = opening.match(text)
    return text[found.end() :] if found else text


def _kind_of(core: str, leads: Leads, sets_a_task: bool) -> Kind | None:
    is_fact = _is_a_fact(core)
    if _is_said_to_last(core, leads, is_fact):
        return "instruction"

    # Without such words, a rule may be a requirement of the task at hand, a title or a proverb.
    is_definite = phrases.DEFINITE.match(core)
    is_conduct = phrases.CONDUCT.search(core)
    is_general = phrases.WAY_OF_WORKING.search(core) if sets_a_task else is_conduct or not is_definite
    is_rule = phrases.RULE.match(core) and not _is_a_title(core)
    if is_rule and phrases.ADDRESSES in leads:
        return "instruction"
    if is_rule and is_general and (is_conduct or not phrases.BEHAVIOUR.match(core)):
        return "instruction"
    if phrases.PREFERS.match(core) and is_fact and is_general and (is_conduct or phrases.COMPARES.search(core)):
        return "instruction"

    if phrases.STOPS.match(core):
        if is_general and (is_conduct or phrases.STOPS_A_HABIT.match(core)):
            return "correction"
        return None if is_definite else "fact"
    is_habit = phrases.HABIT.match(core) and (is_conduct or not (is_definite or " for the " in core))
    is_choice = phrases.CHOOSES.match(core)
    if phrases.INSISTS in leads and ((is_habit and is_conduct) or is_choice or is_fact):
        return "correction"
    gives_a_value = is_choice or (is_fact and (meaning(core).slot or ", not " in core))
    if phrases.CORRECTS in leads and gives_a_value and not phrases.DATED.search(core):
        return "correction"
    return "fact" if is_fact or is_habit or is_rule else None


def _is_said_to_last(core: str, leads: Leads, is_fact: bool) -> bool:
    """Whether its own words say that it holds from now on."""
    if phrases.ASKS_TO_KEEP in leads or phrases.IDENTITY.match(core) or phrases.ON_OCCASION.match(core):
        return True
    is_order = phrases.ORDER.match(core) or phrases.HABIT.match(core)
    is_conduct = phrases.CONDUCT.search(_after(phrases.WISH, core))
    if is_order and is_conduct and (phrases.REMINDS in leads or phrases.USUALLY in leads):
        return True
    if phrases.REMINDS in leads and is_fact and not phrases.DATED.search(core):
        return True
    if phrases.STANDING_BEFORE in leads and (is_order or is_fact or _WANTS.match(core)):
        return True
    return bool((phrases.WISH.match(core) and is_conduct) or (is_order and phrases.EVERYWHERE.search(core)))


def _is_a_fact(core: str) -> bool:
    if core.lower().startswith("call me"):
        return bool(phrases.IDENTITY.match(core))
    if STATE.search(core) or (core.lower().startswith("i ") and phrases.DEFINITE.match(core)):
        return False
    return bool(phrases.FACT.match(core) or phrases.THING.match(core) or meaning(core).slot)


def _is_a_title(core: str) -> bool:
    return not core.isupper() and all(word[:1].isupper() for word in core.split()[:3])
