"""Find the tags that a generator fills in before it reads a page as Markdown, so in code blocks too."""

import re
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from remind_ls.syntax.markdown.flavour import TagSyntax
from remind_ls.syntax.markdown.marks import NOTHING, LinkForm, Piece


class Tag(NamedTuple):
    start: int
    end: int
    role: Literal["link", "prefix", "value", "content", "code", "data"]
    """What stands in its place on the page.

    link: an address, or the file that it includes. prefix: the site's own address, so that a route follows.
    value: some text. content: anything, headings too. code: no Markdown at all.
    data: it is the body of a shortcode, which may or may not be read as Markdown.
    """
    target: Piece = NOTHING
    form: LinkForm = ""
    quiet: bool = False


# Every pattern has a bound, so that a page of tags that never close is still read in linear time.
_LIQUID = re.compile(r"\{%-?\s*+(\w*+)((?:[^%]|%(?!\})){0,1000}+)%\}|\{\{((?:[^}]|\}(?!\})){0,1000}+)\}\}")
_LIQUID_BLOCKS = ("raw", "highlight", "comment")
_LIQUID_FORMS: dict[str, LinkForm] = {"link": "page", "post_url": "post", "include": "include"}
_LIQUID_ADDRESS = re.compile(
    r"""-?\s*+(?:'([^']*+)'|"([^"]*+)")\s*+\|\s*+(?:relative_url|absolute_url|prepend:\s*+site\.baseurl)\s*+-?"""
)
_SHORTCODE = re.compile(r"\{\{([<%])\s*+(/\*|(?:/\s*+)?[\w./-]*+)((?:[^}]|\}(?!\})){0,2000}+)\}\}")
_FIRST_ARGUMENT = re.compile(r"""\s++(?:"([^"\n]*+)"|`([^`\n]*+)`|([^\s"=>%]++)(?!=))""")
_NAMED_ARGUMENT = re.compile(r"""(?<!\S)(\w++)=(?:"([^"\n]*+)"|`([^`\n]*+)`|([^\s">%]++))""")
_INCLUDING_SHORTCODES = ("include", "readfile", "read-file", "insert")
_SNIPPET = re.compile(r"""^[ \t>]*+-++8<-++[ \t]++["']([^"':\n]++)(?::(?!//)[^"'\n]*+)?["'][ \t]*+$""", re.MULTILINE)
_SNIPPET_LIST = re.compile(r"^[ \t]*+-++8<-++\n((?:[^\n]*+\n){0,50}?)[ \t]*+-++8<-++$", re.MULTILINE)
_LISTED_SNIPPET = re.compile(r"^[ \t]*+([^\s;:][^:\n]*+)(?::(?!//).*)?$", re.MULTILINE)
_PLUGIN_INCLUDE = re.compile(
    r"""\{%-?\s*+include(?:-markdown)?\s++["']([^"'\n]++)["'][^%]{0,500}+%\}|\{!>?\s*+([^\s!]++)\s*+!\}"""
)
_MDBOOK_INCLUDE = re.compile(r"(?<!\\)\{\{\s*+#(?:include|rustdoc_include|playground)\s++([^\s:}]++)[^}\n]{0,500}+\}\}")
_JSX_COMMENT = re.compile(r"\{/\*(?! *#[^\s*]+ *\*/\})(?:[^*]|\*(?!/)){0,5000}+\*/\}")


def find_tags(text: str, syntax: TagSyntax) -> list[Tag]:
    """In order. Only a tag of the role `data` has others inside it."""
    finder = _FINDERS.get(syntax)
    return sorted(finder(text)) if finder else []


def last_group(found: re.Match[str]) -> Piece:
    group = found.lastindex or 0
    return Piece(found[group], found.start(group))


def _liquid(text: str) -> Iterator[Tag]:
    block: re.Match[str] | None = None
    position = 0
    while found := _LIQUID.search(text, position):
        position = found.end()
        if block is None and found[1] in _LIQUID_BLOCKS:
            block = found
        elif block is None:
            yield _liquid_output(found) if found[1] is None else _liquid_tag(found)
        elif found[1] != "end" + block[1]:
            position = found.start() + 2  # It is only text here, and may have swallowed the closing tag.
        else:
            if block[1] == "raw":
                yield from (Tag(*block.span(), "value"), Tag(*found.span(), "value"))
            else:
                yield Tag(block.start(), found.end(), "code")
            block = None


def _liquid_tag(found: re.Match[str]) -> Tag:
    form = _LIQUID_FORMS.get(found[1])
    arguments = found[2].removesuffix("-").strip()
    if not form or not arguments or "{{" in arguments:
        return Tag(*found.span(), "content" if found[1] == "include_relative" else "value")
    name = arguments.split()[0] if form == "include" else arguments
    target = Piece(name, found.start(2) + found[2].index(name))
    return Tag(*found.span(), "link", target, form, quiet=form == "include")  # A theme has includes too.


def _liquid_output(found: re.Match[str]) -> Tag:
    address = _LIQUID_ADDRESS.fullmatch(found.string, *found.span(3))
    if address:
        return Tag(*found.span(), "link", last_group(address), "route")
    return Tag(*found.span(), "prefix" if found[3].strip("- ") == "site.baseurl" else "value")


def _shortcodes(text: str) -> Iterator[Tag]:
    shortcodes = [found for found in _SHORTCODE.finditer(text) if found[2] != "/*"]
    closer_of: dict[int, re.Match[str]] = {}
    last_opened: dict[str, re.Match[str]] = {}
    for found in shortcodes:
        if not found[2].startswith("/"):
            last_opened[found[2]] = found
        elif found[2][1:].lstrip() in last_opened:
            closer_of[last_opened.pop(found[2][1:].lstrip()).start()] = found
    code_end = 0
    for found in shortcodes:
        closer = closer_of.get(found.start())
        if found.start() < code_end:
            continue
        if closer and found[2].startswith(("highlight", "code")):
            code_end = closer.end()
            yield Tag(found.start(), code_end, "code")
            continue
        yield _shortcode(found)
        if closer and found[1] == "<":
            yield Tag(found.end(), closer.start(), "data")


def _shortcode(found: re.Match[str]) -> Tag:
    name = found[2]
    named = {argument[1]: last_group(argument) for argument in _NAMED_ARGUMENT.finditer(found.string, *found.span(3))}
    positional = _FIRST_ARGUMENT.match(found.string, *found.span(3))
    first = last_group(positional) if positional else None
    if name in ("ref", "relref") and "lang" not in named:
        return Tag(*found.span(), "link", first or named.get("path", NOTHING), "page")
    if "src" in named:  # Only `figure` is Hugo's own. Another may look for its file anywhere.
        return Tag(*found.span(), "link", named["src"], quiet=name != "figure")
    address = named.get("link") or named.get("href")
    if address:  # As of a card or a button.
        return Tag(*found.span(), "link", address, quiet=True)
    if name in _INCLUDING_SHORTCODES:  # Hugo has none of these. Many sites do, each with its own rules.
        return Tag(*found.span(), "link", first or named.get("file", NOTHING), "include", quiet=True)
    return Tag(*found.span(), "value")


def _snippets(text: str) -> Iterator[Tag]:
    for found in _SNIPPET.finditer(text):
        yield Tag(found.start(1), found.end(), "link", last_group(found), "include")
    for found in _PLUGIN_INCLUDE.finditer(text):  # Without its plugin, it is only text.
        yield Tag(*found.span(), "link", last_group(found), "include", quiet=True)
    for listing in _SNIPPET_LIST.finditer(text):
        for found in _LISTED_SNIPPET.finditer(text, *listing.span(1)):
            yield Tag(found.start(1), found.end(), "link", last_group(found), "include")


def _mdbook_includes(text: str) -> Iterator[Tag]:
    return (Tag(*found.span(), "link", last_group(found), "include") for found in _MDBOOK_INCLUDE.finditer(text))


def _jsx_comments(text: str) -> Iterator[Tag]:
    return (Tag(*found.span(), "value") for found in _JSX_COMMENT.finditer(text))


_FINDERS: dict[TagSyntax, Callable[[str], Iterator[Tag]]] = {
    "liquid": _liquid,
    "shortcodes": _shortcodes,
    "snippets": _snippets,
    "mdbook": _mdbook_includes,
    "mdx": _jsx_comments,
}
