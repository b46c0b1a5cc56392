"""What the memory writes around the text of episodes and concepts. Search and labels leave it out."""

import re

from remind_ls.syntax.memory_notes.quotes import from_line
from remind_ls.text.patterns import lazy_regex

TIME = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d)?(?: ?[+-]\d\d:?\d\d)?"
DELETED = "<!-- Deleted "
STATE = "<!-- remind-ls"
CITATION = r"\[\[[^\[\]|\n]+\|\d{4}-\d\d-\d\d\]\]"

_SIGNATURE = lazy_regex(rf"^[> \t]*— (?=[^\n]*?{TIME})[^\n]* \^[0-9A-Za-z-]{{8,}}[ \t]*$", re.MULTILINE)
_QUOTE_MARK = lazy_regex(r"^> ?(?:- \[.\] )?", re.MULTILINE)
_WHOLLY_OURS = lazy_regex(rf"{DELETED}{TIME}|{STATE}|---\nconcept: [0-9A-Za-z-]{{8,}}\n")
_CITING_LINE = lazy_regex(rf"^[ \t]*[-*+] (?:\*\*[\w ]+:\*\* )?(.*?)(?: ?{CITATION})++[ \t]*$", re.MULTILINE)
_CITES = lazy_regex(r"\|\d{4}-\d\d-\d\d\]\]")
_RELATION_LINE = lazy_regex(r"^- \*\*[\w ]+:\*\* \[\[[^\[\]|\n]+\|[^\[\]\n]*\]\] \([01](?:\.\d+)?\).*\n?", re.MULTILINE)


def without_bookkeeping(text: str) -> str:
    """A block's own words. Empty for a deleted episode or concept, and for the record of a change."""
    if text[:1] in "<-" and _WHOLLY_OURS.match(text):
        return ""
    if "— " in text and " ^" in text and (signature := _SIGNATURE.search(text)):
        if " · changes `" in signature[0]:
            return ""
        return from_line(_QUOTE_MARK.sub("", _SIGNATURE.sub("", text))).strip()
    if "#^" in text and _CITES.search(text):
        return from_line(_CITING_LINE.sub(r"- \1", _RELATION_LINE.sub("", text))).strip()
    return text
