"""Tell what kind of thing a sentence says, from the way it is put."""

import re
from typing import NamedTuple

from remind_ls.english.claims import claim_in
from remind_ls.english.sentences import sentences_in
from remind_ls.text.patterns import lazy_regex


def _any(*patterns: str) -> re.Pattern[str]:
    return lazy_regex("|".join(patterns), re.IGNORECASE)


_DECISION = _any(
    r"\b(?:decided|decision(?: is|:)|(?:we|i) (?:chose|picked|agreed|settled on|opted|went with)|going with)",
    r"\bwe(?:'ve| have)? (?:switched|migrated) (?:from \S+ )?to\b(?!.* (?:and|but|which) )",
    r"\b(?:let's|we(?:'ll| will)|we(?:'re| are) going to) (?:use|go with|switch|keep(?! \w+ing)"
    r"|drop|adopt|stick|move|migrate)\b",
    r"^(?:chose|use) .*\b(?:because|over|instead of)\b",
)
_PREFERENCE = _any(
    r"\b(?:prefers?|(?:i|we)(?:'d| would) rather|(?:i|user) (?:really )?(?:hates?|dislikes?|(?:don't|doesn't) like))\b",
    r"^(?:please )?(?:always|never|don't ever|from now on)\b|\bplease (?:always|never|don't|do not)\b",
)
_RULE = _any(r"\b(?:always|never|whenever|don't|do not|call me|allerg\w+)\b")
_QUESTION = _any(
    r"\b(?:open question|not sure (?:whether|if)|unclear (?:whether|if|why)|need to (?:decide|find out))\b"
)
_FINDING = _any(
    r"\b(?:turns out|turned out|root cause|caused by|the (?:bug|problem|issue|cause) (?:is|was)|because|due to|noticed"
    r"|discovered|found that|must(?! have| be)|cannot|requires?|deprecated|depends on"
    r"|is responsible for|owns|allergic)\b"
)
_FAILURE = _any(
    r"\b(?:(?:did|does)(?: not|n't) (?:help|work|fix|change|solve|improve)|no (?:effect|difference"
    r"|change|improvement|luck)"
    r"|still (?:fail|broke|time|crash|slow|happen|leak|hang|flak)\w*|fail(?:ed|s)|broke|worse"
    r"|crashed|reverted|rolled back)\b"
)
_PARTIAL = _any(r"\b(?:partly|partially|somewhat|a (?:little|bit)|not (?:fully|completely|entirely)|some .*\bstill)\b")
_SUCCESS = _any(
    r"\b(?:fixed|fixes|solved|resolved|worked|works now|now works|helped|succeeded|pass(?:ed|es)?|stopped|went away"
    r"|disappeared|eliminated|dropped|fell|cut|halved|saved \d+|improved|sped up|recovered|no longer|green)\b"
)
_SURPRISE = _any(r"\b(?:surprising(?:ly)?|unexpected(?:ly)?|to (?:my|our) surprise|turn(?:s|ed) out|oddly|weirdly)\b")
_DID = (
    r"(?:(?:i|we)(?:'ve| have)? (?:then |also |just )?)?(?:tried(?: to)? |(?=(?:added|applied|bumped|changed|cleared"
    r"|disabled|downgraded|enabled|increased|lowered|moved|pinned|raised|ran|rebuilt|reduced|removed|replaced|restarted"
    r"|reverted|rewrote|set|switched|upgraded) ))"
)
_ACTION = lazy_regex(rf"{_DID}(?P<action>.{{4,160}}?)[.!]?", re.IGNORECASE)
_PAIRS = [
    lazy_regex(pattern, re.IGNORECASE)
    for pattern in (
        rf"{_DID}(?P<action>.{{4,160}}?)(?:[.;:]| [-—–]|,? (?:and|but|which|so)(?: then)?) (?P<effect>.+)",
        r"(?:(?:i|we) )?(?P<effect>(?:fixed|solved|resolved|cut|reduced|stopped) .{3,160}?) by (?P<action>\w+ing .+)",
        r"(?P<action>\w{2,}ing .{3,160}?)(?:,? (?:and|but)(?: it)?)? "
        r"(?P<effect>(?:fixed|solved|resolved|stopped|eliminated|cut|halved|reduced|saved"
        r"|improved|sped up|helped|worked|broke|caused|made|did not|didn't|had no|failed)\b.*)",
        r"after (?P<action>.{4,160}?), (?P<effect>.+)",
    )
]
_A_LABEL = _any(r"(?:step|result|output|note|status|example|option)\b[^:]{0,4}:")
_CONDITION = lazy_regex(
    r"(?:^(?:when|whenever|if) (?P<first>[^,]{4,80}),|\b(?:only (?:when|if|in|on|for)"
    r"|as long as) (?P<later>[^,.;]{3,80})"
    r"|\bin (?P<place>production|staging|development|CI)\b)",
    re.IGNORECASE,
)
_EXCEPTION = lazy_regex(r"\b(?:except(?: for| in| on)?|unless|apart from) ((?:[^,.;()]|\.(?=\w)){3,80})", re.IGNORECASE)


class ActionOutcome(NamedTuple):
    strategy: str
    effect: str
    result: str
    """`success`, `failure` or `partial`. Empty if the words do not say."""
    surprising: bool


def outcome_in(text: str) -> ActionOutcome | None:
    """An action, and what came of it."""
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _PAIRS)), None) if len(text) < 600 else None
    if found is None:
        return None
    action, effect = (found[part].strip(" .!,") for part in ("action", "effect"))
    return ActionOutcome(action, effect, result_of(effect), bool(_SURPRISE.search(text)))


def is_action(sentence: str) -> bool:
    return bool(_ACTION.fullmatch(sentence))


def is_decision(sentence: str) -> bool:
    return bool(_DECISION.search(sentence))


def is_rule(text: str) -> bool:
    """Whether it is obeyed on every turn, without anyone mentioning it."""
    return bool(_RULE.search(text))


def result_of(text: str) -> str:
    failure = _FAILURE.search(text)
    success = _SUCCESS.search(_FAILURE.sub("", text))
    if (failure or success) and _PARTIAL.search(text):
        return "partial"
    if failure and success:
        return "success" if re.search(r"no longer|stopped", success[0]) else "partial"
    if failure:
        return "failure"
    return "success" if success else ""


def kind_of(sentence: str) -> str | None:
    """An episode's type, or None if nothing in the sentence marks it as worth keeping."""
    if sentence.endswith("?"):
        return "question" if re.match(r"(?:should|do|can) we\b", sentence, re.IGNORECASE) else None
    if is_decision(sentence):
        return "decision"
    if _PREFERENCE.search(sentence):
        return "preference"
    if _QUESTION.search(sentence):
        return "question"
    outcome = outcome_in(sentence)
    if outcome and outcome.result:
        return "outcome"
    claim = claim_in(sentence)
    if claim and claim.concrete and not _A_LABEL.match(sentence):
        return "fact"
    return "observation" if _FINDING.search(sentence) else None


def condition_in(text: str) -> str:
    found = _CONDITION.search(text)
    return (found["first"] or found["later"] or found["place"]).strip() if found else ""


def exceptions_in(text: str) -> list[tuple[str, str]]:
    """Each with the words before it in its sentence, which are the rule."""
    if not _EXCEPTION.search(text):
        return []
    return [
        (found[1].strip(), sentence[: found.start()].strip(" ,;("))
        for sentence in sentences_in(text)
        for found in _EXCEPTION.finditer(sentence)
    ]
