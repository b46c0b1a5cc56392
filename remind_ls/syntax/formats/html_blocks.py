"""HTML to blocks."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from remind_ls.syntax.formats.document import Document, derived_block
from remind_ls.syntax.formats.html_text import EMBEDS, OWN_NODES, KnowledgeLink, TextCollector, embed_parts, embed_text
from remind_ls.syntax.formats.html_tree import BLOCKS, HEADINGS, ITEMS, LISTS, Element, TextNode, read_tree
from remind_ls.syntax.formats.mathml import to_latex
from remind_ls.syntax.formats.parts import parts
from remind_ls.syntax.formats.toon_writer import LEAST_SAVING
from remind_ls.syntax.markdown import labels
from remind_ls.syntax.markdown.blocks import NodeType
from remind_ls.syntax.markdown.headings import rendered
from remind_ls.syntax.markdown.marks import Link, Marks, Piece, Place
from remind_ls.text.positions import Span, points_in


class _Row(NamedTuple):
    """Text, with the offsets of its source."""

    text: str
    start: int
    end: int
    links: Sequence[KnowledgeLink] = ()


class _HtmlBlock(NamedTuple):
    type: NodeType
    row: _Row
    label: str
    level: int = 0
    format: str = "plain"


def html_document(source: str) -> Document:
    root, ids = read_tree(source)
    found = sorted(_BlockBuilder(source).read(root), key=lambda block: block.row.start)
    spans = [(block.row.start, block.row.end) for block in found]
    spans += ((link.start, link.end) for block in found for link in block.row.links)
    points = points_in(source, {offset for span in spans for offset in span} | {offset for _, offset in ids})
    blocks, starts, places = [], [], []
    for node_type, (text, start, end, links), label, level, text_format in found:
        line = points[start].line
        starts.append(line)
        located = tuple(
            Link("wiki", 0, 0, Piece(link.target, 0), span=Span(points[link.start], points[link.end]).shifted(-line))
            for link in links
        )
        height = points[end].line - line + 1
        blocks.append(
            derived_block(node_type, text, label, height, level=level, text_format=text_format, marks=Marks(located))
        )
        if level:
            places.append(Place("heading", line, label, level=level))
    # A section's id stands on a line above its first block.
    places += (
        Place("id", starts[min(_first_ending_after(found, at), len(found) - 1)], name) for name, at in ids if found
    )
    return Document(blocks, starts, places=tuple(places))


def _first_ending_after(found: Sequence[_HtmlBlock], offset: int) -> int:
    index = bisect_right(found, offset, key=lambda block: block.row.start)
    return index - 1 if index and offset < found[index - 1].row.end else index


class _BlockBuilder:
    """Turns elements into blocks. `_waiting` holds those that are still to be looked at, in no order."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._found: list[_HtmlBlock] = []
        self._waiting: list[Element] = []

    def read(self, root: Element) -> list[_HtmlBlock]:
        self._waiting.append(root)
        while self._waiting:
            self._add_block(self._waiting.pop())
        return self._found

    def _collector(self, *, with_addresses: bool = True) -> TextCollector:
        return TextCollector(self._waiting.append, with_addresses=with_addresses)

    def _add_block(self, element: Element) -> None:
        name = element.name
        # Headings in a list, a quote or a table mean that it only lays out the page.
        is_layout = not element.holds.isdisjoint(HEADINGS) or (name == "table" and "table" in element.holds)
        if name in HEADINGS:
            collector = self._collector(with_addresses=False).extend(element.children)
            row = _Row(" ".join(collector.lines()), element.start, element.end, collector.links)
            label = row.text.replace("[[", "").replace("]]", "") if row.links else row.text
            self._add("heading", row, label, level=int(name[1]))
        elif name in ("p", "blockquote", "figcaption") and not is_layout:
            self._add_text(self._collector().extend(element.children), element)
        elif name in LISTS and not is_layout:
            self._add_list(element)
        elif name == "table" and not is_layout:
            self._add_table(element)
        elif name in EMBEDS:
            label = f"{EMBEDS[name].capitalize()}: {next(filter(None, embed_parts(element)), '')}"
            self._add("embed", _Row(embed_text(element), element.start, element.end), label, text_format=EMBEDS[name])
        elif name in ("pre", "svg", "canvas", "math"):
            text, text_format = self._code(element)
            label = labels.code_label(text, fenced=False)
            label = label if name == "pre" else label.replace("Code", f"Code ({text_format})", 1)
            self._add("code", _Row(text, element.start, element.end), label, text_format=text_format)
        elif name != "template":
            self._add_contents(element)

    def _add_contents(self, container: Element) -> None:
        """Blocks, and the text that stands between them."""
        collector = self._collector()
        for child in container.children:
            if isinstance(child, Element) and (child.name in BLOCKS or (child.holds and child.name not in OWN_NODES)):
                self._add_text(collector)
                self._waiting.append(child)
                collector = self._collector()
            elif isinstance(child, Element) and collector.start < 0 and _stands_alone(child):
                self._waiting.append(child)
            else:
                collector.add(child)
        self._add_text(collector)

    def _add_text(self, collector: TextCollector, element: Element | None = None) -> None:
        text = "\n".join(collector.lines())
        place = element or collector
        if text and text != collector.formula:
            self._add("text", _Row(text, place.start, place.end, collector.links), labels.text_label(text))

    def _add_list(self, element: Element) -> None:
        items = [item for item in self._items(element, 0) if item.text]
        if not items:
            return
        for part in parts([item.text for item in items]):
            in_part = items[part]
            outermost = min(item.text.index("-") for item in in_part)
            count = sum(item.text.index("-") == outermost for item in in_part)
            label = f"{count}-item list: {labels.list_label(in_part[0].text.lstrip()).partition(': ')[2]}"
            self._add("list", _joined(element, items, part), label)

    def _items(self, element: Element, depth: int) -> list[_Row]:
        """An item's own text, then the items below it. A list is read as an item without text."""
        collector = self._collector()
        below = []
        waiting = element.children[::-1]
        while waiting:
            child = waiting.pop()
            if isinstance(child, TextNode) or child.name in OWN_NODES or child.name == "template":
                collector.add(child)
            elif child.name in LISTS or child.name in ITEMS:
                is_deeper = child.name in LISTS or element.name in ITEMS
                below += self._items(child, depth + 1 if is_deeper else depth)
            elif child.holds.isdisjoint(ITEMS):
                collector.add(child)
            else:
                waiting += child.children[::-1]
        text = " ".join(collector.lines())
        if text:
            text = "\t" * min(depth, 12) + f"- {text}"
        return [_Row(text, element.start, collector.end, collector.links), *below]

    def _add_table(self, element: Element) -> None:
        rows = [row for row in self._rows(element) if row.text.strip()]
        if not rows:
            return
        head, body = rows[0], rows[1:]
        columns = ", ".join(filter(None, map(rendered, head.text[:400].split("\t"))))
        for part in parts([row.text for row in body], repeated=len(head.text)):
            # Every part has the header, and the first also has its lines and links.
            row = _joined(element, rows, slice(part.start + 1 if part.start else 0, part.stop + 1))
            count = f" ({part.stop - part.start} rows)"
            label = labels.shorten(f"Table: {columns}", labels.LONGEST - len(count)) + count
            self._add("table", row._replace(text=f"{head.text}\n{row.text}") if part.start else row, label)

    def _rows(self, table: Element) -> Iterator[_Row]:
        waiting, stray = [table], self._collector()
        while waiting:
            element = waiting.pop()
            cells, inner = [], []
            for child in element.children:
                if isinstance(child, Element) and child.name in ("td", "th"):
                    cells.append(self._collector().extend(child.children))
                elif isinstance(child, Element) and child.name == "caption":
                    self._waiting.append(child)
                elif isinstance(child, Element) and child.name != "template" and child.holds & {"td", "th"}:
                    inner.append(child)
                else:
                    stray.add(child)
            waiting += inner[::-1]
            text = "\t".join(" ".join(cell.lines()) for cell in cells)
            yield _Row(text, element.start, element.end, [link for cell in cells for link in cell.links])
        self._add_text(stray)

    def _code(self, element: Element) -> tuple[str, str]:
        source, name = self._source, element.name
        if name == "pre":
            return _tidy(element.text), "plain"
        if name == "math":
            xml = _tidy(source[element.start : element.end])
            latex = to_latex(element)
            is_shorter = latex is not None and 1 - len(latex.encode()) / len(xml.encode()) >= LEAST_SAVING
            return (latex or "", "latex") if is_shorter else (xml, "mathml")
        if element.attributes.get("aria-hidden") == "true":  # An icon.
            return "", name
        attributes = " ".join(source[element.start + len(name) + 1 : element.inner_start - 1].rstrip("/").split())
        return _tidy(f"{attributes}\n{source[element.inner_start : element.inner_end].strip()}"), name

    def _add(self, node_type: NodeType, row: _Row, label: str, *, level: int = 0, text_format: str = "plain") -> None:
        if row.text:
            self._found.append(_HtmlBlock(node_type, row, label, level, text_format))


def _stands_alone(element: Element) -> bool:
    """An image or a formula that no text comes before, or a wrapper of one such as `<picture>`."""
    return element.name in OWN_NODES or element.name == "picture"


def _joined(element: Element, rows: Sequence[_Row], part: slice) -> _Row:
    in_part = rows[part]
    start = in_part[0].start if part.start else element.start
    end = element.end if part.stop == len(rows) else max(row.end for row in in_part)
    return _Row("\n".join(row.text for row in in_part), start, end, [link for row in in_part for link in row.links])


def _tidy(text: str) -> str:
    return "\n".join(line.rstrip() for line in text.replace("\0", "\ufffd").split("\n")).strip("\n")
