"""Cut English text into sentences."""

import re

from remind_ls.text.patterns import lazy_regex

_FENCED_CODE = lazy_regex(r"^ *(```|~~~).*?(?:^ *\1[^\n]*|\Z)", re.DOTALL | re.MULTILINE)
_NO_ABBREVIATION = r"(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\b(?:vs|Dr|Mr|Ms)\.)(?<!\bMrs\.)"
_BREAK = lazy_regex(
    rf"(?<=[.!?]){_NO_ABBREVIATION}[ \t]+(?=[^a-z])|(?<=[。！？])"
    # People start sentences in lower case too, but there more words are abbreviations.
    rf"|(?<=\w\w[.!?]){_NO_ABBREVIATION}"
    r"(?<!\b(?:etc|min|max|sec)\.)(?<!\bcf\.)(?<!approx\.)(?<!incl\.)[ \t]+"
    r"|(?<=[.!?:])[ \t]*\n\s*|\n\s*\n\s*|\n(?=[ \t]*(?:[-*+>#]|\d+[.)]|[A-Z]))"
)
_BLOCK_MARKER = lazy_regex(r"^(?:[-*+>]|#{1,6}|\d+[.)])\s+")


def split_sentences(text: str) -> list[str]:
    """Each sentence on one line, with single spaces."""
    sentences = [" ".join(piece.split()) for piece in _BREAK.split(text)]
    return [sentence for sentence in sentences if sentence]


def sentences_in(markdown: str) -> list[str]:
    """As `split_sentences`, without fenced code and the markers of lists, quotes and headings."""
    if "```" in markdown or "~~~" in markdown:
        markdown = _FENCED_CODE.sub("\n\n", markdown)
    return [_BLOCK_MARKER.sub("", sentence) for sentence in split_sentences(markdown)]
