"""The links and targets in MyST's roles and directives."""

import re
from collections.abc import Iterator

from remind_ls.syntax.markdown.marks import NOTHING, Anchor, Link, LinkForm, Piece
from remind_ls.syntax.sites.prose import Directive
from remind_ls.syntax.sites.tags import last_group

RST_LABEL = re.compile(r"^[ \t]*+(?:\.\. _`?|:name: ++)([^`\n]+?)`?:?[ \t\r]*+$", re.MULTILINE)
RST_DOC = re.compile(r"(?<!`):doc:`([^`\n]++)`")
_ROLE = re.compile(r"\{(?:std:)?(doc|ref|numref|download)\}`([^`]++)`")
_ROLE_FORMS: dict[str, LinkForm] = {"doc": "page", "ref": "label", "numref": "label", "download": "include"}
_PROJECT_LINK = re.compile(r"(?:<|\]\(<?)(?:project|path):([^\s<>()]++)[>)]")
_TARGET = re.compile(r"^\(([^()\n]++)\)=$|\$\$ *+\(([^()\s]++)\)$", re.MULTILINE)
_EXPLICIT_TITLE = re.compile(r"<([^<>]++)>$")
_FILE_DIRECTIVES: dict[str, LinkForm] = {"image": "", "figure": "", "include": "include", "literalinclude": "include"}
_LINK_TYPES: dict[str, LinkForm] = {"doc": "page", "ref": "label"}


def inline_links(text: str) -> Iterator[Link]:
    for found in _ROLE.finditer(text):
        yield _link(without_title(last_group(found)), _ROLE_FORMS[found[1]])._replace(
            start=found.start(), end=found.end()
        )
    for found in _PROJECT_LINK.finditer(text):
        yield _link(last_group(found), "")._replace(start=found.start(), end=found.end())


def targets(text: str) -> Iterator[Anchor]:
    return (_anchor(last_group(found)) for found in _TARGET.finditer(text))


def directive_links(directive: Directive) -> Iterator[Link]:
    options = directive.options
    if directive.name in _FILE_DIRECTIVES and not directive.argument.text.startswith("<"):
        yield _link(directive.argument, _FILE_DIRECTIVES[directive.name])
    if directive.name == "toctree":
        entries = map(without_title, directive.body)
        yield from (_link(entry, "page") for entry in entries if names_a_page(entry.text))
    for line in directive.body if directive.name == "eval-rst" else ():
        for found in RST_DOC.finditer(line.text):  # It may stand in an example, since the text is not parsed.
            yield _link(without_title(Piece(found[1], line.start + found.start(1))), "page")._replace(quiet=True)
    link_type = options.get("link-type", NOTHING).text  # Of a card, from sphinx-design.
    if "link" in options and link_type in _LINK_TYPES:
        yield _link(options["link"], _LINK_TYPES[link_type])


def directive_targets(directive: Directive) -> Iterator[Anchor]:
    yield from (_anchor(directive.options[key]) for key in ("name", "label") if key in directive.options)
    if directive.name == "figure-md" and directive.argument.text:
        yield _anchor(directive.argument)
    for line in directive.body if directive.name == "eval-rst" else ():
        label = RST_LABEL.match(line.text)
        if label:
            yield _anchor(Piece(label[1], line.start + label.start(1)))


def names_a_page(entry: str) -> bool:
    """Whether an entry of a toctree is neither a pattern nor one of Sphinx's own words."""
    return entry not in ("self", "genindex", "modindex", "search") and not re.search(r"[*?\[]|^%|^\.\. ", entry)


def without_title(entry: Piece) -> Piece:
    """The target in `Title <target>`."""
    found = _EXPLICIT_TITLE.search(entry.text)
    return Piece(found[1], entry.start + found.start(1)) if found else entry


def _link(target: Piece, form: LinkForm) -> Link:
    return Link("tag", target.start, target.end, target, form=form)


def _anchor(name: Piece) -> Anchor:
    return Anchor("id", name.text, name)
