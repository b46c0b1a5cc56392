"""Tell, by rule, the English sentences that should outlast their conversation. In doubt one should not."""

import re
from typing import Literal, NamedTuple

from remind_ls.personal.files import Target
from remind_ls.personal.likeness import meaning

Kind = Literal["instruction", "correction", "fact"]
"""A fact counts once it recurs, or when it overturns an entry. The others count at once."""


class Statement(NamedTuple):
    kind: Kind
    target: Target
    text: str


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


_CHATTER = _words(
    r"(?:(?:ok(?:ay)?|thanks|thank you|great|good|hi|hello|hey|oh|well|so|and|but|also|please|btw|by the way|fyi|ugh"
    r"|just so you know|one more thing|for the record|important|rule|p\.?s\.?|yes|yeah|note(?=:)"
    r"|(?:can|could|would) you(?= please))\b[,:!\s–—-]*)+"
)
_ASKS_TO_KEEP = _words(
    r"(?:remember|keep in mind|bear in mind|don't forget|for future reference)(?: this)?(?: that\b|(?! to\b))[,:]?\s+"
)
_STANDING = r"from now on|from here on(?: out)?|going forward|in (?:the )?future|by default|as a rule|in general"
_STANDING_BEFORE = _words(rf"(?:{_STANDING})[,:]?\s+")
_STANDING_AFTER = _words(r",? (?:from now on|going forward|in (?:the )?future|ever again)$")
_CORRECTS = _words(r"(?:(?:no|nope|wrong|that's wrong|not quite)\s*[,:–—-]|actually,?|correction:|again,)\s*")
_INSISTS = _words(
    r"(?:i(?:'ve)? (?:already )?(?:told|asked|keep telling) you|(?:as )?i said)(?: before| already)?(?: to|,)? "
)
_ADDRESSES = _words(
    r"(?:i(?: want|'d like| would like| need) you to|you (?:should|must)|remember to|make sure (?:to|you)) "
)
_RULE = _words(
    r"(?:always|never|(?:don't|do not) ever) (?!mind|again|ever\b|been|seen|heard|had|thought|knew|got|the\b|a\b"
    r"|\w+ed\b|(?!ping|bring)\w+ing\b|(?!\w*[su]s\b)\w+s\b|happy|good|nice|glad|up\b|in\b|on\b|at\b)\w+"
    r"|(?:whenever|(?:every|each|any) time) (?:you|i ask)\b[^,]+, "
    r"(?!it\b|the\b|i\b|you(?! should| must))\w+"
    r"|(?:call me|address me as|i go by) (?!(?:back|when|if|at|on|later|after|crazy)\b)\S+(?: \S+){0,3}$"
    r"|my (?:name is|pronouns are) |i(?:'m| am) (?:allergic to|(?:an? )?(?:vegetarian|vegan|colou?r-?blind|dyslexic))"
    r"|i (?:(?:really|much|strongly|generally|usually|always) )?prefer (?!the\b|option\b|yours?\b)"
    r"|i (?:always|never) (?:want|use|write|need)\b|(?:don't|do not) .* in (?:anything you|any of your|your \w+s$)"
)
_STOPS = _words(r"stop (?=\w+ing\b \w)")
_CHOOSES = _words(r"(?:(?:i|we) )?use (?!the\b|a\b|an\b)\S+(?: \S+)?,? (?:not|instead of|rather than|never) \S+")
_HABIT = _words(
    r"(?:use|avoid|prefer|don't|do not) (?!worry|bother|know|care|understand|think|see)\w"
    r"|(?:answer|reply|respond|write|speak)(?: to me)? in |be (?:brief|concise|direct|terse)"
    r"|keep (?:your |the )?(?:answers|replies|responses|commits?|explanations|comments)\b"
)
_FACT = _words(
    r"(?:i|we) (?:(?:don't|do not|no longer|never|always|usually|mostly|only|now|also|still|really) )*"
    r"(?:use|live|work|deploy|like|love|hate|dislike|prefer|speak|eat|drink|own|drive|teach|study|maintain|release"
    r"|host|write|run|moved to|switched to"
    r"|have (?:an?|two|three|\d+) (?!question|problem|bug|few|look|idea|issue|error))\b"
    r"|(?:i'm|i am|we're|we are) (?:an? (?!bit|little|lot)|based in|from|living in|using|on (?!it\b|my way))"
    r"|i've moved to |(?:my|our) (?!question|problem|guess|point|bad|mistake|issue|goal|idea|plan)[\w' -]{2,40} "
    r"(?:is|are|runs?|lives?|uses?) "
)
_THING = _words(r"(?:the )?[\w' -]{3,40} (?:is|are|runs?|lives?|listens?|happens?) (?:on|in|at|under|called|every)\b")
_PASSING = _words(
    r"\b(?:for now|right now|just now|today|tonight|tomorrow|yesterday|this (?:time|once|one|week|morning|afternoon)"
    r"|at the moment|for the moment|yet|until|maybe|perhaps|might|kidding|hypothetically"
    r"|(?:for|in|during) (?:the rest of )?(?:this|our) (?:task|chat|conversation|session|pr|file|case|function))\b"
)
_TROUBLE = _words(r"\b(?:fail\w*|broken|crash\w*|wrong|stuck|missing|slow|down|not working|error|empty)\b")
_POINTS = _words(
    r"\b(?:this|these|those|here|above|below)\b|^(?:\S+ ){0,3}(?:it|them|there)\b|^(?:\S+ ){0,2}that\b(?! you)"
    r"|\bthat(?: again)?$|\bthe (?:\w+ one|first|second|third|other|former|latter)\b(?! \w)|\boption \w$"
)
_AFTERTHOUGHT = _words(r",? (?:and|so) (?:he|she|it|they|(?:i|we) (?:need|want))\b.*")
_PROJECT = _words(r"\b(?:this|the current) (?:project|repo(?:sitory)?|codebase|workspace|vault)\b")
_ABOUT_WORK = _words(r"(?:we|our|the)\b")
_ABOUT_USER = _words(r"\b(?:i|my|me)\b")


def statement_in(sentence: str, project: str = "") -> Statement | None:
    """`project` names the workspace, since an entry is read in all the others too."""
    text = located(sentence, project)
    if text is None:
        return None
    cues = set()
    leads = (_CORRECTS, _CHATTER, _ASKS_TO_KEEP, _STANDING_BEFORE, _INSISTS, _ADDRESSES)
    while cue := next((one for one in leads if one.match(text)), None):
        cues.add(cue)
        text = cue.sub("", text, count=1)
    text = re.sub(r",? (?:please|thanks|by the way)$", "", text.rstrip(".!, "))
    text, is_standing = _STANDING_AFTER.subn("", text)
    if len(text.split()) < 2 or _POINTS.search(text) or re.match(r"(?i)(?:when|how|what|why) (?:we|i)\b[^,]*$", text):
        return None
    # "In this repo, always ..." is judged by what follows its scope.
    core = re.sub(r"(?i)^(?:in|for) [^,]{1,60}, ", "", text)
    is_order = not re.match(r"(?i)(?:i|we|my|our|the|it|there)\b|(?:\S+ ){1,3}(?:will|would|could|may)\b", core)
    is_fact = (_FACT.match(core) or _THING.match(core) or meaning(core).slot) and not _TROUBLE.search(core)
    is_wish = is_order or is_fact or re.match(r"(?i)i(?: want|'d like)", core)
    is_mended = _CHOOSES.match(core) or (is_fact and re.match(r"(?i)(?:i|my|we|our)\b|.*, not ", core))
    is_repeated = _INSISTS in cues and (_HABIT.match(core) or is_fact)
    kind: Kind
    if _ASKS_TO_KEEP in cues or _RULE.match(core) or ((is_standing or _STANDING_BEFORE in cues) and is_wish):
        kind = "instruction"
    elif _STOPS.match(core) or is_repeated or (_CORRECTS in cues and is_mended):
        kind = "correction"
    elif is_fact or _HABIT.match(core):
        kind, text = "fact", _AFTERTHOUGHT.sub("", text)
    else:
        return None
    is_work = _ABOUT_WORK.match(core) or (_THING.match(core) and not _RULE.match(core) and not _HABIT.match(core))
    target: Target = "memory" if is_work and not _ABOUT_USER.search(core) else "user"
    return Statement(kind, target, text[0].upper() + text[1:] if text.split()[0].isalpha() else text)


def located(sentence: str, project: str) -> str | None:
    """The sentence with its project named. None for a question, or for what holds only here and now."""
    if sentence.rstrip("!").endswith(("?", "？", ":")) or _PASSING.search(sentence):
        return None
    if _PROJECT.search(sentence):
        return _PROJECT.sub(lambda _: f"the project {project}", sentence) if project else None
    return sentence
