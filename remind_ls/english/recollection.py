"""How English asks about a past conversation, and how a remark in one tells that something has changed."""

from remind_ls.text.patterns import lazy_regex

WORDS_OF_TALK = (
    *("conversation", "discuss", "discussion", "chat", "talk", "mention", "say", "tell", "ask", "bring"),
    *("summary", "summarize", "summarise", "recap", "overview", "remind", "remember", "recall"),
    *("across", "throughout", "please"),
)
"""In "What did I mention about the boiler?", such a word is not part of the subject."""

_FOR_THE_LISTENERS_WORDS = lazy_regex(
    r"(?i)\b(?:(?:did|have|had) you|you(?:'ve| have| had)? (?:\w{2,}[^\We]ed|said|told|gave|wrote)"
    r"|your (?:\w+ )?(?:advice|answer|explanation|idea|recommendation|reply|suggestion|tip)s?)\b"
)
_FOR_A_SUMMARY = lazy_regex(r"(?i)\b(?:summari[sz]e|sum up|recap|(?:summary|overview) of)\b")
_FOR_AN_AMOUNT = lazy_regex(r"(?i)\bhow (?:many|much)\b(?!.*\bbetween\b)")
_FOR_SOMETHING_ELSE = lazy_regex(
    r"(?i)\b(?:did|was|were|ever|between|why|how (?:do|does|can|could|should|would|to)"
    r"|(?:can|could|would) you)\b|^have "
)
_CHANGE = lazy_regex(
    r"(?i)\b(?:now|no longer|anymore|instead|adjusted|bumped|changed|decreased|dropped|extended|grown|improved"
    r"|increased|lowered|moved|postponed|pushed|raised|reduced|rescheduled|revised|risen|shifted|switched|updated"
    r"|upgraded)\b"
)


def asks_for_both_sides(query: str) -> bool:
    """Whether it asks what the listener said, or for a summary of what passed between the two."""
    query = query.replace("’", "'")
    return bool(_FOR_THE_LISTENERS_WORDS.search(query) or _FOR_A_SUMMARY.search(query))


def may_ask_for_a_current_value(question: str) -> bool:
    """Unless it is seen to ask about the past, a span of time, a reason or help. One in another language always may."""
    return bool(_FOR_AN_AMOUNT.search(question) or not _FOR_SOMETHING_ELSE.search(question))


def announces_a_change(sentence: str) -> bool:
    return bool(_CHANGE.search(sentence))
