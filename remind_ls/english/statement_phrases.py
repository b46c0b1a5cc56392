"""The English phrases by which `statements` judges a sentence.

Lists of what to accept beat lists of what to refuse here: pep talk, titles and jokes have no end of wordings.
"""

import re


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# What an agent can be told to do.
_DEED = (
    r"(?:add|address|answer|apologi[sz]e|ask|assume|avoid|bump|capitali[sz]e|check|cite|comment|commit|confirm|create"
    r"|correct|delete|deploy|document|edit|end|explain|flatter|flag|follow(?! your)|force|format"
    r"|qualify|give(?! up| in)|guess|hard-?code"
    r"|include|indent|install|invent|keep(?! \w+ing\b)|link|lint|list|log|make (?:up|sure)|mention|merge|mock"
    r"|modify|name|open|overwrite|pin|praise|prefer|prefix|print|push|put|quote|read|rebase|reformat|remove|rename"
    r"|repeat|reply|respond|return|rewrite|run|save|send|show|sign|skip|sort|spell|squash|start|suggest|summari[sz]e"
    r"|swallow|tell|test|touch|translate|update|use|verify|wait|warn|wrap|write)\b"
)
# What lasts from task to task: the agent's manner, and its way of working.
_WAY_OF_WORKING = (
    r"apolog\w+|prais\w+|flatter\w*|emojis?|em[- ]dash\w*|bullet\w*|summar(?:y|ies)|preambles?|disclaimers?|jargon"
    r"|oxford comma|commits?|committing|push(?:ing)? (?:to|without)|force[- ]push\w*|pull requests?|prs|diffs?"
    r"|docstrings|type hints|dependencies|ask(?:ing)? me|your (?:answers|replies|responses)"
)
WAY_OF_WORKING = _words(rf"\b(?:{_WAY_OF_WORKING})\b")
CONDUCT = _words(
    rf"\b(?:{_WAY_OF_WORKING}|answers?|repl(?:y|ies)|respon(?:d|ses?)|feedback|explanations?|tone|spelling|units"
    r"|sources?|comments|sentences|ask(?:ing)?|you|every|in my|my \w+s)\b"
)
# These say what a program is to do as often as what the agent is to do.
BEHAVIOUR = _words(r"\w+ (?:show|push|open|send|return|print|log|put|read|keep|wait|save|sort|list|tell|give)\b")

# Words that open a sentence and say how it is meant. They are no part of the entry.
CHATTER = _words(
    r"(?:(?:ok(?:ay)?|thanks|thank you|great|good|hi|hello|hey|oh|well|so|and|but|also|btw|by the way|fyi|ugh"
    r"|just so you know|one more thing|for the record|p\.?s\.?|yes|yeah|note(?=:)"
    r"|(?:can|could|would) you(?= please))\b[,:!\s–—-]*)+"
)
ADDRESSES = _words(
    r"(?:i(?: want|'d like| would like| need) you to|you (?:should|must|can(?= call me))|remember to"
    r"|make sure (?:to|you)|please,?|important:|rule:) "
)
ASKS_TO_KEEP = _words(
    r"(?:for future reference|remember(?: this)? for (?:next time|later|the future)|remember(?: this)?(?=:)"
    r"|(?:add|save)(?: this)? to (?:your )?memory)(?: that\b)?[,:]?\s+"
)
REMINDS = _words(r"(?:remember|keep in mind|bear in mind|don't forget)(?: that\b|(?! to\b))[,:]?\s+")
STANDING_BEFORE = _words(r"(?:from now on|from here on(?: out)?|going forward|in (?:the )?future|as a rule)[,:]?\s+")
STANDING_AFTER = _words(r",? (?:from now on|going forward|in (?:the )?future|ever again)$|, remember that$")
USUALLY = _words(r"(?:by default|in general)[,:]?\s+")
CORRECTS = _words(r"(?:(?:no|nope|wrong|that's wrong|not quite)\s*[,:–—-]|actually,?|correction:|again,)\s*")
INSISTS = _words(
    r"(?:i(?:'ve)? (?:already )?(?:told|asked|keep telling) you|(?:as )?i said)(?: before| already)?(?: to|,)? "
)
SCOPE = _words(r"(?:in|for) [^,]{1,60}, ")

ORDER = _words(rf"(?:(?:always|never|only|just|don't|do not) )?(?:{_DEED}|be |talk |speak |call me )|no |stop \w+ing")
RULE = _words(rf"(?:always|never|(?:don't|do not) ever) (?:{_DEED}|be (?:brief|concise|direct|honest|blunt))")
ON_OCCASION = _words(
    rf"(?:whenever|(?:every|each|any) time) (?:you|i ask)\b[^,]+, (?:please |you (?:should|must) )?{_DEED}"
    rf"|(?:when|before|after|if) (?:you|i ask|\w+ing)\b[^,]+, (?:please )?(?:always|never) {_DEED}"
    rf"|when(?:ever)? i ask (?:for|you)\b[^,]+, (?:please )?{_DEED}"
    rf"|[^,]*\b(?:i|my) [^,]+, so (?:please )?(?:always|never) {_DEED}"
)
EVERYWHERE = _words(
    r"\b(?:(?:any|every)thing you|(?:any|all) of your|(?:in|of|from) (?:all )?your (?:answers|replies|responses)"
    r"|i never want|without asking(?: me)?(?: first)?$)\b"
)
WISH = _words(
    r"i (?:don't|do not|never) want you to ever |i never want you to |i (?:hate|can't stand|don't like) it when you "
    r"|i'd (?:rather|prefer) you |no more "
)
PREFERS = _words(r"i (?:(?:really|much|strongly|generally|usually|always) )?prefer (?!\w+ing\b|not\b|yours?\b)")
# Not between two wordings or names, which the agent will just have offered.
COMPARES = _words(r"(?<!prefer) (?:over|to|rather than|instead of) (?![\"'“])(?<!to (?=(?-i:[A-Z])))")
IDENTITY = _words(
    r"(?:call me|address me as|i go by|my name is) (?-i:[\"']?[A-ZÀ-Þ]\S*(?: [A-ZÀ-Þ]\S*){0,2})(?:,? not \S+)?$"
    r"|my pronouns are |i(?:'m| am) (?:allergic to|(?:an? )?(?:vegetarian|vegan|colou?r-?blind|dyslexic))"
)
STOPS = _words(r"(?:stop|quit) (?=\w+ing\b \w)")
STOPS_A_HABIT = _words(r"stop (?:using|adding|putting|saying|ending|starting|suggesting|telling me|calling me) ")
# Between two tools. Two numbers, quoted words or names in code are choices for the line at hand.
CHOOSES = _words(
    r"(?:(?:i|we) )?use (?-i:[A-Za-z][a-z\d.+#-]*)(?: in the project .+?)?"
    r",? (?:not|instead of|rather than|never) [a-z][a-z\d.+#-]*$"
)
HABIT = _words(
    rf"(?:use|avoid|prefer) \w|(?:don't|do not) {_DEED}"
    r"|(?:answer|reply|respond|write|speak)(?: to me)? in |be (?:brief|concise|direct|terse)"
    r"|keep (?:your |the )?(?:answers|replies|responses|commits?|explanations|comments)\b"
)
FACT = _words(
    r"(?:i|we) (?:(?:don't|do not|no longer|never|always|usually|mostly|only|now|also|still|really) )*"
    r"(?:use|live|work|deploy|like|love|hate|dislike|prefer|speak|eat|drink|own|drive|teach|study|maintain|release"
    r"|host|write|run|target|moved to|switched to"
    r"|have (?:an?|two|three|\d+) (?:\S+ )?(?:dog|cat|kid|child|children|son|daughter|\w+ allergy)s?)\b"
    r"|(?:i'm|i am|we're|we are) (?:an? (?:\S+ ){0,3}?\w+(?:er|or|ist|ian|ant|ent|ect|yst|dev|nurse|lead|team)\b"
    r"|based in|from|living in|using|on (?:an? )?(?:mac|windows|linux|ubuntu|debian|fedora|arch|nixos|wsl))"
    r"|i've moved to |(?:my|our) (?!question|problem|guess|point|bad|mistake|issue|goal|idea|plan)[\w' -]{2,40} "
    r"(?:is|are|runs?|lives?|uses?) "
)
THING = _words(
    r"(?!the (?:bug|problem|issue|fix)\b)[\w' -]{3,40} (?:is|are|runs?|lives?|listens?|happens?) "
    r"(?:called|every|(?:on|in|at|under) .*(?-i:[A-Z\d/]|\w\.\w))"
)

PASSING = _words(
    r"\b(?:for now|right now|just now|today|tonight|tomorrow|yesterday|this (?:time|once|one|week|morning|afternoon)"
    r"|at the moment|for the moment|yet|until|maybe|perhaps|might|while i'm|earlier|anything else"
    r"|(?:for|in|during) (?:the rest of )?(?:this|our) (?:task|chat|conversation|session|pr|file|case|function))\b"
)
DATED = _words(r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|deadline|due)\b")
NOT_MEANT = _words(
    r"\b(?:kidding|hypothetically|lol|lmao|(?:ha)+|jk|they say|according to|supposedly|apparently|told me"
    r"|i tell myself|used to say|anyway|(?:he|she) (?:says|said))\b|, right\W*$|[😂🤣😅😉🙃]|[;:]-?\)"
)
POINTS = _words(
    r"\b(?:this|these|those|here|above|below)\b|^(?:\S+ ){0,3}(?:it(?! when)|them|there|her|him)\b"
    r"|^(?:\S+ ){0,2}that\b(?! you)|\bthat(?: again)?$|\boption \w$|^(?:he|she|they)\b"
    r"|\bthe (?:\w+ one|first|second|third|other|former|latter)\b(?! \w)"
)
# "The" points at something in the conversation, unless there is only one of it anyway.
DEFINITE = _words(
    r"(?:\S+ ){1,3}(?:the (?!word|phrase|term|oxford|metric|passive|active|imperative|(?-i:[A-Z]))|your(?:self)?\b)"
)
# Beside a rule, these are no sign of a task that the rule might belong to.
ASIDE = _words(r"(?:\S+ ?){0,2}$|(?:you|you're|i|i'm|my|that's|it's|thanks|thank|great|good|looks|nice|perfect)\b")
