"""What a summary may not lose, as other notes depend on it: links, block ids and definitions."""

import re
from collections.abc import Container, Sequence

from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.markdown.inlines import find_marks, opaque_ranges
from remind_ls.syntax.markdown.note import label_key

_URL_LINK = re.compile(
    r"!?\[[^\[\]]*+\]\(<?[a-z][\w+.-]*+:(?:[^()\n]|\([^()\n]*+\))*+\)|<?https?://[^\s<>]*[^\s<>.,;:)]>?"
)
DEFINITION = re.compile(r"^ {0,3}\[[^\]\n]+\]:.*$", re.MULTILINE)


class Essentials:
    """What every summary of some nodes must hold: their links, block ids and definitions."""

    def __init__(self, nodes: Sequence[NodeRow], labels: Container[tuple[bool, str]]) -> None:
        prose = [node.content for node in nodes if node.type != "code"]
        self._labels = labels
        self._links = list(dict.fromkeys(link for text in prose for _, _, link in links_in(text, labels)))
        # Links from elsewhere may name these.
        self._block_ids = [
            f"^{anchor.name}" for text in prose for anchor in find_marks(text).anchors if anchor.kind == "block"
        ]
        self._definitions = [line for text in prose for line in DEFINITION.findall(text)]

    def added_to(self, body: str) -> str:
        """A summary's text, followed by the essentials that it lacks."""
        present = {link for _, _, link in links_in(body, self._labels)}
        others = [
            link for link in self._links if link not in present and all(link not in line for line in self._definitions)
        ]
        see_also = f"See also: {', '.join(others)}" if others else ""
        paragraph = " ".join(filter(None, [body, see_also, "\n".join(self._block_ids)]))
        return "\n\n".join(filter(None, [paragraph, "\n".join(self._definitions)]))

    def has_other_links(self, body: str) -> bool:
        return any(link not in self._links for _, _, link in links_in(body, self._labels))


def links_in(text: str, labels: Container[tuple[bool, str]] = ()) -> list[tuple[int, int, str]]:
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
