"""The built-in summariser. It picks the sentences that say most of what the text is about."""

import math
import re
from collections import Counter
from collections.abc import Callable, Container, Sequence

from remind_ls.errors import RemindError
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.markdown.inlines import find_marks, opaque_ranges
from remind_ls.syntax.markdown.note import label_key

_SHARE = 0.3
_MOST_TOKENS = 250
_CANDIDATES = 400
_URL_LINK = re.compile(
    r"!?\[[^\[\]]*+\]\(<?[a-z][\w+.-]*+:(?:[^()\n]|\([^()\n]*+\))*+\)|<?https?://[^\s<>]*[^\s<>.,;:)]>?"
)
_DEFINITION = re.compile(r"^ {0,3}\[[^\]\n]+\]:.*$", re.MULTILINE)
_STARTS_ITEM = re.compile(r"^[ \t>]*(?=(?:[-+*]|\d+[.)])[ \t])|^[ \t>]*$", re.MULTILINE)
_MARKERS = re.compile(r"^[ \t>]*(?:(?:[-+*]|\d+[.)])[ \t]+)?(?:\[![\w-]+\][+-]?|#{1,6} )?|\s\^[\w-]+$", re.MULTILINE)
_NOT_PROSE = re.compile(r"(`[^`\n]++`)|<!--.*?-->|%%.*?%%|</?[A-Za-z][\w-]*+(?:\s[^<>]*+)?/?>", re.DOTALL)
_SENTENCE_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\b[A-Z])(?<!\b[DM]r)[.!?][\"')*_]*\s+(?![a-z])|[。！？]")
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W\d_]{4,}|\d+")


class Essentials:
    """What every summary of some nodes must hold: their links, block ids and definitions."""

    def __init__(self, nodes: Sequence[NodeRow], labels: Container[tuple[bool, str]]) -> None:
        prose = [node.content for node in nodes if node.type != "code"]
        self._labels = labels
        self._links = list(dict.fromkeys(link for text in prose for _, _, link in _links(text, labels)))
        # Links from elsewhere may name these.
        self._block_ids = [
            f"^{anchor.name}" for text in prose for anchor in find_marks(text).anchors if anchor.kind == "block"
        ]
        self._definitions = [line for text in prose for line in _DEFINITION.findall(text)]

    def added_to(self, body: str) -> str:
        """A summary's text, followed by the essentials that it lacks."""
        present = {link for _, _, link in _links(body, self._labels)}
        others = [
            link for link in self._links if link not in present and all(link not in line for line in self._definitions)
        ]
        see_also = f"See also: {', '.join(others)}" if others else ""
        paragraph = " ".join(filter(None, [body, see_also, "\n".join(self._block_ids)]))
        return "\n\n".join(filter(None, [paragraph, "\n".join(self._definitions)]))

    def has_other_links(self, body: str) -> bool:
        return any(link not in self._links for _, _, link in _links(body, self._labels))


def summarise(nodes: Sequence[NodeRow], count: Callable[[str], int], labels: Container[tuple[bool, str]]) -> str:
    """A summary that has fewer tokens than the nodes, and every one of their links.

    `labels` are those that the note defines, which tell a `[reference]` from words in brackets.
    """
    prose = [node for node in nodes if node.type != "code"]
    original = sum(count(node.content) for node in nodes)
    kept = Essentials(nodes, labels)
    sentences = [sentence for node in prose if node.type in ("text", "list") for sentence in _sentences(node.content)]
    sentences = list(dict.fromkeys(sentences or (node.label for node in nodes)))[:_CANDIDATES]

    picked = _pick(sentences, min(original * _SHARE, _MOST_TOKENS), count)
    attempts = [[sentences[index] for index in sorted(picked[:size])] for size in range(len(picked), 0, -1)]
    if picked and count(sentences[picked[0]]) > max(original * _SHARE * 2, 40):
        attempts.insert(0, [_opening(sentences[picked[0]], min(_SHARE, _MOST_TOKENS / original))])
    for chosen in attempts:
        summary = kept.added_to(" ".join(map(_with_full_stop, chosen)))
        if count(summary) < original:
            return summary
    raise RemindError("this text is too short to summarise, or is mostly links, which a summary keeps; give a summary")


def _with_full_stop(sentence: str) -> str:
    if sentence.rstrip("*_\"')")[-1:] in ".!?…。！？":
        return sentence
    return sentence.rstrip(":;,") + "."


def _links(text: str, labels: Container[tuple[bool, str]] = ()) -> list[tuple[int, int, str]]:
    """Each link's start and end, and the link as a summary writes it."""
    marks = find_marks(text)
    opaque = opaque_ranges(text)
    spans = [
        (link.start, link.end)
        for link in marks.links
        if link.style in ("wiki", "inline", "footnote", "reference")
        and not (link.style == "reference" and link.quiet and label_key(link) not in labels)
    ]
    spans += (found.span() for found in _URL_LINK.finditer(text) if not any(a < found.start() < b for a, b in opaque))
    written = [(start, end, " ".join(text[start:end].split())) for start, end in spans]
    tagged = [(link.start, link.end, _html_link(link.target.text)) for link in marks.links if link.style == "html"]
    return sorted(written + tagged)


def _html_link(address: str) -> str:
    """It stays HTML, because a site reads such an address from the page's route and a Markdown one from its file."""
    quote = "'" if '"' in address else '"'
    return f"<a href={quote}{address}{quote}>link</a>"


def _sentences(text: str) -> list[str]:
    sentences = []
    for part in _STARTS_ITEM.split(_DEFINITION.sub("", _NOT_PROSE.sub(r"\1", text))):
        line = " ".join(_MARKERS.sub("", part).split())
        whole = _unbreakable(line)
        ends = [end.end() for end in _SENTENCE_END.finditer(line) if not any(a < end.end() < b for a, b in whole)]
        sentences += [line[start:end].strip() for start, end in zip([0, *ends], [*ends, len(line)], strict=True)]
    return [sentence for sentence in sentences if _WORD.search(sentence) and "```" not in sentence]


def _unbreakable(line: str) -> list[tuple[int, int]]:
    return [(start, end) for start, end, _ in _links(line)] + opaque_ranges(line)


def _opening(sentence: str, share: float) -> str:
    """The start of a sentence that is too long to be a summary by itself."""
    cut = int(len(sentence) * share)
    cut = max(sentence.rfind(" ", 0, cut), 0) or cut
    cut = min([cut, *(start for start, end in _unbreakable(sentence) if start < cut < end)])
    return sentence[:cut].rstrip(" ,;:") + "…"


def _pick(sentences: list[str], budget: float, count: Callable[[str], int]) -> list[int]:
    """Sentences in order of worth. Each one's words count for less afterwards, so the next adds something."""
    words = [set(_WORD.findall(_URL_LINK.sub("", sentence).lower())) for sentence in sentences]
    frequencies = Counter(word for in_sentence in words for word in in_sentence)
    weights = {word: math.log1p(uses) for word, uses in frequencies.items()}

    def worth(index: int) -> float:
        # Writers put the point first. A sentence that ends in a colon needs what follows it.
        place = (1 + 1 / (1 + index)) * (0.6 if sentences[index].endswith(":") else 1)
        return place * math.fsum(weights[word] for word in words[index]) / math.sqrt(len(words[index]) + 4)

    picked: list[int] = []
    waiting = list(range(len(sentences)))
    while waiting:
        best = max(waiting, key=worth)
        waiting.remove(best)
        budget -= count(sentences[best])
        if picked and budget < 0:
            break
        picked.append(best)
        weights.update((word, weights[word] * 0.3) for word in words[best])
    return picked
