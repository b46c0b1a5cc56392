"""The built-in summariser. It only leaves out: what stays is the writer's own words, in their order and their shape.

Every heading, list item, table and piece of code stays. Of a paragraph or an item, the lead stays, with each sentence
that holds a link or introduces what follows. If that is still long, paragraphs that only add to a lead go whole.
"""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import dataclass

from remind_ls.errors import RemindError
from remind_ls.nodes.essentials import DEFINITION, links_in
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.markdown.inlines import find_marks, opaque_ranges

Labels = Container[tuple[bool, str]]

_SHORT_ENOUGH, _MOST_KEPT = 0.6, 0.8
"""Shares of the words. With more than the second left, it is no summary."""
_LEAD_SHARE = 0.25
_SHORTEST_LEAD, _LONGEST_LEAD = 5, 50
_ENDLESS_SENTENCE = 120
_LONGEST_WHOLE_STEP = 40

_MARKERS = re.compile(r"[ \t>]*+(?:(?:[-+*]|\d+[.)])[ \t]+(?:\[.\] )?[ \t>]*+)*+")
_FENCE = re.compile(r"(`{3,})(?!.*`)|~{3,}|\$\$(?!.*\$\$)|%%(?!.*%%)|<!--(?!.*-->)")
# A heading, a callout's title, a definition, a table's row, or a line of HTML or of a site's directives.
_NO_PROSE = re.compile(r"#{1,6} |\[![\w-]+\]|\[[^\]]+\]:|\||</?[A-Za-z!][^>]*>\s*$|:::|!!! |\{[{%]|\^[\w-]+\s*$")
_BLOCK_ID = re.compile(r"\s\^[\w-]+\s*$")
_SENTENCE_END = re.compile(
    # Not after an initial or a short form such as `e.g.` or `Dr.`, nor before a small letter.
    r"(?<!\b[^\W\d])(?<!\b[A-Z][rs])(?<!\bMrs)(?<!\b[vS][st])[.!?][\"'”’»)*_]*+(?:\[\^[^\]]++\])*+\s++|[。！？।]\s*+"
)
# Emphasis, brackets, quotes and HTML elements, within which no cut is made.
_PAIRED = re.compile(
    r"(\*\*|==|~~|%%).{1,500}?\1|\*[^\s*][^*]*\*|\b_.{1,500}?_\b|\([^()]*\)|\"[^\"]*\"|“[^“”]*”|<(\w+)\b.{1,500}?</\2>"
)
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]{1,2}|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_ADDRESS = re.compile(r"\]\([^()\s]*+\)|https?://\S++")


@dataclass
class _Part:
    """A paragraph, alone or in an item or a quote, or else lines that stay as they are."""

    lines: list[str]
    is_prose: bool = False


def summarise(nodes: Sequence[NodeRow], count: Callable[[str], int], labels: Labels) -> str:
    """A summary that has fewer tokens than the nodes, and every one of their links where it stood.

    `labels` are those that the note defines, which tell a `[reference]` from words in brackets.
    """
    original = _joined(nodes, [node.content for node in nodes])
    summary = _joined(nodes, list(_shortened(nodes, labels, leads_only=False)))
    if _words(summary) > _words(original) * _SHORT_ENOUGH:
        summary = _joined(nodes, list(_shortened(nodes, labels, leads_only=True)))
    if 0 < _words(summary) <= _words(original) * _MOST_KEPT and count(summary) < count(original):
        return summary
    raise RemindError(
        "this text has no honest shorter form: it is too short to summarise, or is mostly links, steps, tables or "
        "code, which a summary keeps; give a summary of your own"
    )


def _shortened(nodes: Sequence[NodeRow], labels: Labels, *, leads_only: bool) -> Iterator[str]:
    """The text for each node, which is empty for one that is left out."""
    section_has_lead = False
    for index, node in enumerate(nodes):
        following = nodes[index + 1].type if index + 1 < len(nodes) else None
        if node.type not in ("text", "list"):
            section_has_lead = section_has_lead and node.type != "heading"
            yield node.content
            continue
        is_introduced = index > 0 and _needs_sequel(nodes[index - 1].content)
        leads_on = following in ("list", "table", "code") or _needs_sequel(node.content)
        is_plain = node.type == "text" and not _markers(node.content) and not _needed(node.content, labels)
        is_titled = node.content.startswith(("**", "__"))  # Bold words at its start do a heading's work.
        is_addition = section_has_lead and is_plain and not (is_introduced or leads_on or is_titled)
        if leads_only and is_addition and all(part.is_prose for part in _parts(node.content)):
            yield ""
        else:
            yield _shorter_block(node.content, labels, is_lead=not index, following=following)
        section_has_lead = section_has_lead or _words(node.content) >= _SHORTEST_LEAD


def _joined(nodes: Sequence[NodeRow], texts: Sequence[str]) -> str:
    """The parts of a long list or table stay one."""
    joined = ""
    for index, (node, text) in enumerate(zip(nodes, texts, strict=True)):
        before = nodes[index - 1]
        goes_on = before.type == node.type in ("list", "table") and before.end_line + 1 == node.line
        if text:
            joined += (("\n" if goes_on else "\n\n") if joined else "") + text
    return joined


def _shorter_block(text: str, labels: Labels, *, is_lead: bool, following: str | None) -> str:
    """`is_lead` is for the block that opens the whole text, and `following` is the type of the next."""
    parts, lines = _parts(text), []
    for part in parts:
        markers = _markers(part.lines[0])
        prose = "\n".join(line[len(_markers(line)) :] for line in part.lines)
        # Each sentence of a short step is something to do.
        is_short_step = any(map(str.isdigit, markers)) and _words(prose) <= _LONGEST_WHOLE_STEP
        shorter = prose
        if part.is_prose and not is_short_step:
            share = _LEAD_SHARE if is_lead and not markers else 0
            shorter = _shorter_prose(prose, labels, share, following if part is parts[-1] else "text")
        indent = re.sub(r"[^>\t]", " ", markers)
        lines += part.lines if shorter == prose else [markers + shorter.replace("\n", "\n" + indent)]
    return "\n".join(lines)


def _parts(text: str) -> list[_Part]:
    parts: list[_Part] = []
    closing = ""
    for line in text.split("\n"):
        markers = _markers(line)
        rest = line[len(markers) :]
        if closing:
            closing = "" if closing in line else closing
            parts.append(_Part([line]))
        elif fence := _FENCE.match(rest):
            closing = "-->" if fence[0] == "<!--" else fence[0]
            parts.append(_Part([line]))
        elif not rest.strip() or _NO_PROSE.match(rest):
            parts.append(_Part([line]))
        elif parts and parts[-1].is_prose and not markers.strip(" \t>") and _depth(line) <= _depth(parts[-1].lines[0]):
            parts[-1].lines.append(line)
        else:
            parts.append(_Part([line], is_prose=True))
    return parts


def _markers(line: str) -> str:
    """The indent, quote marks, bullet or number and checkbox that a line starts with."""
    found = _MARKERS.match(line)
    return found[0] if found else ""


def _depth(line: str) -> int:
    return _markers(line).count(">")


def _shorter_prose(text: str, labels: Labels, lead_share: float, following: str | None) -> str:
    block_id = _BLOCK_ID.search(text)
    body = text[: block_id.start()] if block_id else text
    needed = _needed(body, labels)
    whole = [*needed, *opaque_ranges(body), *(found.span() for found in _PAIRED.finditer(body.replace("\n", " ")))]
    ends = [
        end.end()
        for end in _SENTENCE_END.finditer(body.rstrip())
        if end.end() < len(body.rstrip())
        and not body[end.end()].islower()
        and not any(start < end.end() < stop for start, stop in whole)
    ]
    if not ends and not needed and _words(body) > _ENDLESS_SENTENCE:
        return _opening(body, whole) + text[len(body) :]
    longest_lead = min(_words(body) * lead_share, _LONGEST_LEAD)
    kept, in_lead, stated = [], True, 0
    for start, end in zip([0, *ends], [*ends, len(body)], strict=True):
        sentence = body[start:end]
        in_lead = in_lead and (stated < _SHORTEST_LEAD or stated + _words(sentence) <= longest_lead)
        stated += 0 if sentence.rstrip("*_ \n").endswith(("?", "？")) else _words(sentence)  # It needs its answer.
        leads_on = end == len(body) and (following == "code" or (following is not None and _needs_sequel(sentence)))
        if in_lead or leads_on or any(start <= place < end for place, _ in needed):
            kept.append(sentence)
    return text if len(kept) > len(ends) else "".join(kept).rstrip() + text[len(body) :]


def _needed(text: str, labels: Labels) -> list[tuple[int, int]]:
    """Where the links, tags and anchors are, which other notes or a search may depend on."""
    marks = find_marks(text)
    links = [(start, end) for start, end, _ in links_in(text, labels)]
    return links + [(piece.start, piece.end) for piece in (*marks.tags, *(anchor.written for anchor in marks.anchors))]


def _opening(sentence: str, unbreakable: Sequence[tuple[int, int]]) -> str:
    """The start of text that has no full stops, marked as cut."""
    cut = int(len(sentence) * _LONGEST_LEAD / _words(sentence))
    cut = max(sentence.rfind(" ", 0, cut), 0) or cut
    cut = max([cut, *(end for start, end in unbreakable if start < cut < end)])
    return sentence[:cut].rstrip(" ,;:") + "…"


def _needs_sequel(text: str) -> bool:
    return text.rstrip("*_ ").endswith((":", "：", "?", "？"))


def _words(text: str) -> int:
    """How many a reader sees."""
    return len(_WORD.findall(_ADDRESS.sub("", DEFINITION.sub("", text))))
