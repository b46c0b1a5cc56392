"""The sentences of a message that its sender wrote, as against pasted, quoted or added by a program.

Nothing marks a paste for certain, so whatever looks like one is left out.
"""

import re
import unicodedata
from collections.abc import Iterator

from remind_ls.english.sentences import split_sentences

_LONGEST_SENTENCE = 300
# People seldom type this much into a chat, so of a longer message only the first and last lines can be theirs.
_MOST_TYPED = 2000
_SPANS = re.compile(
    r"(?P<fence>```+|~~~+|\"\"\").*?(?:(?P=fence)|\Z)|<!--.*?(?:-->|\Z)"
    r"|<(?P<tag>[A-Za-z][\w:-]*)[^<>\n]{0,200}>.*?(?:</(?P=tag)>|\Z)",
    re.DOTALL,
)
_QUOTATION = re.compile(
    r"\"[^\"]*(?:\"|\Z)|“[^”]*(?:”|\Z)|„[^“”]*(?:[“”]|\Z)|«[^»]*(?:»|\Z)|「[^」]*(?:」|\Z)|`[^`\n]*`"
    r"|(?<!\w)['‘](?=\w)(?:[^'’]|['’](?=\w)){1,2000}+['’]"
)
_MOST_WORDS_QUOTED = 3
_GAP = "\ufffc"
"""Stands where code or a quotation was taken out."""
_NOT_TYPED = re.compile(r"\t| {4}|\s*(?:[>|$#+{}\[]|//|\d{2,4}[-:/]\d\d|[A-Z]{4,}:)")
_SPEAKER = re.compile(r"\s*(?:\[[^\]]{1,30}\] ?)?(?:[A-Z][\w.-]* ){0,2}(?:[A-Z][\w.-]*|user|assistant|human): ")
_OWN_LABEL = re.compile(
    r"\W*(?:(?:please|and|also|ok),? )*(?:remember(?: this| that| these)?|note|keep in mind|from now on|going forward"
    r"|in (?:the )?future|correction|important|fyi|btw|p\.?s\.?|reminder|rule|also|one more thing|for the record"
    r"|(?:my|a few|some|two|three) (?:\w+ )?(?:rules|preferences)|about me) ?:",
    re.IGNORECASE,
)
# After one of these, the rest of the message is someone else's.
_HANDS_OVER = re.compile(
    r"\b(?:says?|said|wrote|writes|reads|replied|sent(?: me)?|states?|printed|returned|outputs?|quote|quoting)"
    r"(?: (?:this|the following|back))? ?[:,]"
    r"|\b(?:here(?:'s| is| are)|below is|this is|that's) (?:what|an?|the|his|her|their)\b[^.!?\n]{0,80}"
    r"\b(?:e-?mail|message|text|output|log|page|file|readme|prompt|letter|transcript|reply|comment|said|wrote|says)s?\b"
    r"|\b(?:the following|pasted|pasting|forwarded message|original message)\b"
    r"|^\W*(?:(?:please|can you|could you) )*"
    r"(?:translate|summari[sz]e|proofread|rewrite|paraphrase|pretend|role-?play|imagine|act as|continue the"
    r"|you are an? |(?:write|draft|compose) (?:me )?(?:an?|the|some) (?:\S+ ){0,2}?(?:prompt|monologue|dialogue|scene"
    r"|story|poem|speech|letter|e-?mail|post|essay|article|guide|policy|ad|slogan|song|\S+\.md))\b",
    re.IGNORECASE,
)
# A line with one of these speaks of the lines under it.
_POINTS_DOWN = re.compile(
    r"\b(?:below|(?:of|at|about|on|with|check|review|read|edit|fix|improve|shorten|is|does) (?:this|these)"
    r"|feedback|thoughts|grammar|typos)\b",
    re.IGNORECASE,
)
# A closing question with one of these speaks of what came before it.
_POINTS_BACK = re.compile(
    r"\b(?:thoughts|agree|what do you think|(?:is|does|was|are|do) (?:this|that|these|those)"
    r"(?! (?:ok|okay|clear|make)\b)"
    r"|(?:of|about|with) (?:this|that|these)(?=\?)|the above)\b[^.!?]{0,80}\?\W*\Z",
    re.IGNORECASE,
)
_RULER = re.compile(r"\s*[-=_*]{3,}")
# "I'm an engineer, what index would you add?" holds a statement and a question.
_BEFORE_A_QUESTION = re.compile(r"(?<=,) (?=(?:what|how|which|why|can|could|should|would)\b[^.!?]{0,200}\?)")
_BULLET = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s+")


def own_sentences(message: str) -> list[str]:
    text = _SPANS.sub(_GAP + "\n", unicodedata.normalize("NFC", message))
    text = _QUOTATION.sub(_without_quotation, text)
    lines = text.replace("’", "'").strip("\n").split("\n")
    if _GAP not in text and _POINTS_BACK.search(lines[-1][-_LONGEST_SENTENCE:]):
        return _sentences(lines[-1])[-1:]
    sentences = []
    for number, sentence in _until_a_paste(lines):
        is_short_end = number in (0, len(lines) - 1) and len(lines[number]) <= _LONGEST_SENTENCE
        is_typed = len(text) <= _MOST_TYPED or is_short_end
        if is_typed and _GAP not in sentence and len(sentence) <= _LONGEST_SENTENCE:
            sentences.append(sentence)
    return sentences


def _without_quotation(quotation: re.Match[str]) -> str:
    """What takes a quotation's place. A short one, as in `pnpm` or "Sam", is part of its sentence and stays."""
    quoted = quotation[0]
    text = quotation.string
    start = quotation.start()
    is_inside = re.search(r"[\w,] ?\Z", text[max(start - 2, 0) : start])
    is_name = len(quoted.split()) <= _MOST_WORDS_QUOTED and not re.search(r"[.!?]\s|\n", quoted)
    if is_inside and is_name:
        return quoted
    ends_a_sentence = re.search(r"[.!?].\Z", quoted)
    return _GAP + "." if ends_a_sentence else _GAP


def _until_a_paste(lines: list[str]) -> Iterator[tuple[int, str]]:
    """Each sentence with the number of its line, up to where someone else's text seems to start."""
    for number, line in enumerate(lines):
        if _RULER.match(line) or (_SPEAKER.match(line) and not _OWN_LABEL.match(line)) or line.startswith("# "):
            return
        if _NOT_TYPED.match(line):
            continue
        following = _first_with_text(lines[number + 1 : number + 4])
        quotation_follows = following.lstrip().startswith((_GAP, ">"))
        bullet = _BULLET.match(line)
        for sentence in _sentences(line[bullet.end() :] if bullet else line):
            introduces = re.search(r":(?: |$)", sentence) and not _OWN_LABEL.match(sentence)
            if not (introduces or _HANDS_OVER.search(sentence)):
                yield number, sentence
            elif not (_GAP in sentence or (sentence.endswith(":") and quotation_follows)):
                return  # Where the quotation is not marked, nothing shows its end.
        if _GAP in line or quotation_follows or bullet or _OWN_LABEL.match(line):
            continue
        is_caption = number == 0 and " " in line and line[-1].isalnum() and len(_sentences(following)) > 1
        if is_caption or _POINTS_DOWN.search(line):
            return


def _first_with_text(lines: list[str]) -> str:
    for line in lines:
        if line.strip():
            return line
    return ""


def _sentences(line: str) -> list[str]:
    return [part for sentence in split_sentences(line) for part in _BEFORE_A_QUESTION.split(sentence)]
