"""The words of HTML elements, with links and images in Markdown's form."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from remind_ls.syntax.formats.html_tree import BLOCKS, ITEMS, Element, TextNode
from remind_ls.syntax.formats.mathml import to_latex

EMBEDS = {"img": "image", "video": "video", "audio": "audio", "iframe": "iframe", "embed": "embed", "object": "embed"}
OWN_NODES = {*EMBEDS, "svg", "canvas", "math", "pre", "table"}
"""The elements that make nodes of their own, wherever they stand."""
_SPACE = re.compile(r"\s+")


class KnowledgeLink(NamedTuple):
    """A `<knowledge>` element, which is HTML's wiki link."""

    target: str
    """What would stand between `[[` and `]]`."""
    start: int
    end: int


class TextCollector:
    """Gathers the text of one block. What cannot be part of a text is handed to `set_apart`."""

    def __init__(self, set_apart: Callable[[Element], None], *, with_addresses: bool = True) -> None:
        self._set_apart, self._with_addresses = set_apart, with_addresses
        self._pieces: list[str] = []
        self.links: list[KnowledgeLink] = []
        self.formula = ""
        """The last one that is a node too. A text that says no more than that need not be one."""
        self.start = self.end = -1
        """Around what it has been given, once that is more than white space."""

    def lines(self) -> list[str]:
        lines = (" ".join(line.split()) for line in "".join(self._pieces).split("\n"))
        return [line for line in lines if line]

    def extend(self, children: Iterable[Element | TextNode]) -> "TextCollector":
        for child in children:
            self.add(child)
        return self

    def add(self, child: Element | TextNode) -> None:
        if isinstance(child, TextNode):
            self._put(_SPACE.sub(" ", child.text), child)
        else:
            self._add_element(child)

    def _put(self, text: str, origin: Element | TextNode) -> None:
        self._pieces.append(text)
        if text.strip():
            if self.start < 0:
                self.start = origin.start
            self.end = origin.end

    def _add_element(self, element: Element) -> None:
        name, pieces = element.name, self._pieces
        if name == "br":
            pieces.append("\n")
        elif name == "knowledge":
            self._add_knowledge(element)
        elif name == "img":
            self._put(embed_text(element) if self._with_addresses else embed_parts(element)[0], element)
        elif name == "math":
            self._add_math(element)
        elif name in OWN_NODES:
            pieces.append("\n" if name in BLOCKS else " ")
            self._set_apart(element)
        elif name == "a" and not element.holds and (address := address_of(element, "href")):
            self._add_link(element, address)
        elif name != "template":
            pieces.append("\n" if name in BLOCKS else "")
            if name in ITEMS and not element.holds:
                self._put("- ", element)
            for child in element.children:
                self.add(child)
            pieces.append("\n" if name in BLOCKS else "")

    def _add_link(self, element: Element, address: str) -> None:
        inner = TextCollector(self._set_apart, with_addresses=self._with_addresses)
        for child in element.children:
            inner.add(child)
        self.links += inner.links
        written = "".join(inner._pieces)
        words = " ".join(written.split())
        if not words or (address.startswith("#") and words in ("¶", "#", "§", "🔗")):  # A heading's permalink.
            return
        link = f"[{words}]({address}{_title(element)})" if self._with_addresses else words
        before = " " if written[0].isspace() else ""
        after = " " if written[-1].isspace() else ""
        self._put(before + link + after, element)

    def _add_knowledge(self, element: Element) -> None:
        given = element.attributes
        label = " ".join(element.text.split())
        parameters = (f"; {key}={given[key].strip()}" for key in ("weight", "source", "id") if given.get(key))
        shown = label or given.get("id", "").strip()
        if shown:
            self._put(f"[[{shown}]]", element)
            self.links.append(KnowledgeLink(label.partition("|")[0] + "".join(parameters), element.start, element.end))

    def _add_math(self, element: Element) -> None:
        """The sentence keeps its formula, and one that is more than a symbol is a node too."""
        latex = to_latex(element)
        self._put(f"${latex}$" if latex else " ", element)
        if latex is None or len(latex) > 1:
            self.formula = self._pieces[-1]
            self._set_apart(element)


def address_of(element: Element, attribute: str) -> str:
    address = _SPACE.sub("%20", element.attributes.get(attribute, "").strip())
    # The bytes of an inlined image are no words.
    return address.partition(",")[0][:100] + ",…" if address[:5].lower() == "data:" else address


def embed_parts(element: Element) -> tuple[str, str]:
    """What it is called, and where it is."""
    given = element.attributes
    sources = (address_of(child, "src") for child in element.elements if child.name == "source")
    address = address_of(element, "src") or next(filter(None, sources), "") or address_of(element, "data")
    return " ".join((given.get("alt") or given.get("title", "")).split()), address


def embed_text(element: Element) -> str:
    name, address = embed_parts(element)
    mark = "!" if element.name == "img" else ""
    return f"{mark}[{name}]({address})" if address else ""


def _title(element: Element) -> str:
    title = " ".join(element.attributes.get("title", "").split()).replace('"', '\\"')
    return f' "{title}"' if title else ""
