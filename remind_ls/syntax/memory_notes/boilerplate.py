"""What the memory writes around the text of episodes and concepts. Search and labels leave it out."""

import re

from remind_ls.syntax.memory_notes.quotes import from_line

TIME = r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(?::\d\d)?(?: ?[+-]\d\d:?\d\d)?"
DELETED = "<!-- Deleted "
STATE = "<!-- remind-ls"
CITATION = r"\[\[[^\[\]|\n]+\|\d{4}-\d\d-\d\d\]\]"

_SIGNATURE = re.compile(rf"^[> \t]*— (?=[^\n]*?{TIME})[^\n]* \^[0-9A-Za-z-]{{8,}}[ \t]*$", re.MULTILINE)
_QUOTE_MARK = re.compile(r"^> ?(?:- \[.\] )?", re.MULTILINE)
_WHOLLY_OURS = re.compile(rf"{DELETED}{TIME}|{STATE}|---\nconcept: [0-9A-Za-z-]{{8,}}\n")
_CITING_LINE = re.compile(rf"^[ \t]*[-*+] (?:\*\*[\w ]+:\*\* )?(.*?)(?: ?{CITATION})++[ \t]*$", re.MULTILINE)
_CITES = re.compile(r"\|\d{4}-\d\d-\d\d\]\]")
_RELATION_LINE = re.compile(r"^- \*\*[\w ]+:\*\* \[\[[^\[\]|\n]+\|[^\[\]\n]*\]\] \([01](?:\.\d+)?\).*\n?", re.MULTILINE)


def without_bookkeeping(text: str) -> str:
    """A block's own words. Empty for a deleted episode or concept."""
    if text[:1] in "<-" and _WHOLLY_OURS.match(text):
        return ""
    if "— " in text and " ^" in text and _SIGNATURE.search(text):
        return from_line(_QUOTE_MARK.sub("", _SIGNATURE.sub("", text))).strip()
    if "#^" in text and _CITES.search(text):
        return from_line(_CITING_LINE.sub(r"- \1", _RELATION_LINE.sub("", text))).strip()
    return text
