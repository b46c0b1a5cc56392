"""The links and anchors in one paragraph of a site's page."""

import re
from collections.abc import Iterator
from functools import lru_cache

from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.syntax.markdown.headings import ATTRIBUTES, id_in, rendered
from remind_ls.syntax.markdown.inlines import find_marks, opaque_ranges
from remind_ls.syntax.markdown.marks import Anchor, Link, Marks, Piece
from remind_ls.syntax.sites import myst
from remind_ls.syntax.sites.tags import last_group

_TAB = re.compile(r"""===[!+]{0,2} +["'](.*)["']$|/{3,} *tab *\| *(.+)""")
_INCLUDES = {
    "vitepress": re.compile(r"<!--\s*+@include:\s*+([^\s#{]+?)(?:[#{]\S*?)?\s*+-->|^<<< *+([^\s#{\[]++)", re.MULTILINE),
    # Only a page's own files. The others are packages, or scripts that are named without their suffix.
    "mdx": re.compile(r"""^import [^'"]{0,500}+['"]((?:\.\.?|@site)/[^'"\n]+\.(?:mdx?|png|jpe?g|gif|svg))['"]""", re.M),
}
_TRAILING_ATTRIBUTES = re.compile(rf"[ \t]*{ATTRIBUTES.pattern}$")
_MARKED_EXTERNAL = re.compile(r"\{[^{}]*\.external\b")


@lru_cache(maxsize=4096)
def paragraph_marks(text: str, flavour: Flavour) -> Marks:
    marks = find_marks(text)
    links = list(marks.links)
    anchors = [_without_attributes(anchor) if flavour.attributes else anchor for anchor in marks.anchors]
    if flavour.myst:
        links = [link for link in links if not _MARKED_EXTERNAL.match(text, link.end)]
        links += (link for link in myst.inline_links(text) if _is_prose(text, link.start))
        anchors += myst.targets(text)
    if flavour.tags in _INCLUDES:
        for found in _INCLUDES[flavour.tags].finditer(text):
            if text[found.start() - 1 : found.start()] != "`":
                links.append(Link("tag", *found.span(), last_group(found), form="include"))
    if flavour.attributes and "{" in text:
        known = {anchor.written.start for anchor in anchors}
        anchors += (anchor for anchor in _ids_in_attributes(text) if anchor.written.start not in known)
    tab = _TAB.match(text) if flavour.admonitions else None
    if tab:
        anchors.append(Anchor("tab", rendered(last_group(tab).text), last_group(tab)))
    anchors += (
        Anchor("footnote", link.label.text, link.label) for link in links if link.style == "footnote definition"
    )
    fences = tuple(fence for fence in marks.fences if fence.text == "$$")  # Only Obsidian hides what is between `%%`.
    return Marks(tuple(links), tuple(anchors), marks.tags, fences)


def _without_attributes(anchor: Anchor) -> Anchor:
    found = _TRAILING_ATTRIBUTES.search(anchor.written.text) if anchor.kind == "heading" else None
    if found is None:
        return anchor
    text = anchor.written.text[: found.start()]
    return anchor._replace(name=rendered(text), written=Piece(text, anchor.written.start))


def _ids_in_attributes(text: str) -> Iterator[Anchor]:
    for found in ATTRIBUTES.finditer(text):
        name = id_in(found)
        if name and _is_prose(text, found.start()):
            yield Anchor("id", name.text, name)


def _is_prose(text: str, offset: int) -> bool:
    return not any(start < offset < end for start, end in _opaque_ranges(text))


_opaque_ranges = lru_cache(maxsize=1)(opaque_ranges)
