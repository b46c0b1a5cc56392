"""Write a link to a place. Whatever is written has been checked to lead there."""

import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote

from remind_ls.notes.site_links import name_along
from remind_ls.notes.style import Form, Style
from remind_ls.syntax.file_formats import NOTE_SUFFIX, is_note, without_suffix
from remind_ls.syntax.markdown.destinations import Destination, markdown_destination, wiki_destination
from remind_ls.syntax.markdown.marks import LinkForm, Place
from remind_ls.syntax.markdown.outline import Outline
from remind_ls.syntax.names import slug
from remind_ls.workspace.links.resolver import Resolver

_NOT_IN_WIKI_NAME = re.compile(r"[#|\[\]^`$]|;(?=\s*\w+\s*=)")
_NOT_IN_WIKI_FRAGMENT = re.compile(r"[\s#|\[\]^`\\]+|;(?=\s*\w+\s*=)")
_NOT_IN_ANGLES = re.compile(r"[#?<>\\|\"]|%(?=[0-9A-Fa-f]{2})|&(?=#?\w+;)|:")
_NOT_IN_PATH = re.compile(rf"[\s()]|{_NOT_IN_ANGLES.pattern}")


def wiki_escaped(name: str) -> str:
    """Percent-encode what would end the name. A lone backtick or dollar does no harm."""
    harmless = "".join(mark for mark in "`$" if name.count(mark) < 2)
    return _NOT_IN_WIKI_NAME.sub(lambda found: quote(found[0], safe=harmless), name)


def quote_escaped(text: str, before: str) -> str:
    """In front matter, the quote that is open on the line must not occur in a link."""
    for mark in "\"'":
        if before.count(mark) % 2:
            return text.replace(mark, quote(mark))
    return text


def markdown_escaped(path: str, *, in_angles: bool = False) -> str:
    return (_NOT_IN_ANGLES if in_angles else _NOT_IN_PATH).sub(lambda found: quote(found[0]), path)


def spellings(form: Form, origin: str, path: str, *, wiki: bool, segments: int = 1) -> Iterator[str]:
    """Ways to name a path from a note: in the wanted form first, and then ever more explicit."""
    if is_note(path) and (form.suffix != NOTE_SUFFIX):
        path = without_suffix(path) + form.suffix
    relative = relative_path(origin, path)
    dotted = relative if relative.startswith("../") or relative in (".", "..") else f"./{relative}"
    parts = path.split("/")
    if form.path == "shortest":
        yield from ("/".join(parts[-count:]) for count in range(min(segments, len(parts)), len(parts) + 1))
    elif form.path != "rooted":
        yield {"absolute": path, "relative": relative, "dotted": dotted}[form.path]
    yield "/" + path if form.path == "rooted" or (wiki and form.path in ("shortest", "absolute")) else dotted


def relative_path(origin: str, path: str) -> str:
    here = origin.split("/")[:-1]
    there = path.split("/") if path else []
    while here and there and here[0] == there[0]:
        here, there = here[1:], there[1:]
    return "/".join([".."] * len(here) + there) or "."


def file_name(resolver: Resolver, form: Form, origin: str, path: str, *, wiki: bool, segments: int = 1) -> str:
    """The first spelling that finds the file and no other, not yet escaped."""
    name = path
    for attempt in (form, form._replace(suffix=NOTE_SUFFIX)):
        for name in spellings(attempt, origin, path, wiki=wiki, segments=segments):
            link = wiki_destination(wiki_escaped(name)) if wiki else markdown_destination(markdown_escaped(name))
            found = resolver.file_for(link, origin)
            ending = "/".join(path.split("/")[-name.count("/") - 1 :])
            is_clear = form.path != "shortest" or ending == path or resolver.namesakes(ending) == 1
            if found and found.path == path and not found.rivals and is_clear:
                return name
    return name


def fragments(outline: Outline, place: Place, *, as_slug: bool) -> Iterator[str]:
    """Ways to name a place in a note, not yet escaped: the plainest first."""
    if place.kind != "heading":
        yield f"^{place.name}" if place.kind == "block" else outline.slug_of(place)
        return
    if not as_slug:
        name = heading_words(place.name)
        yield name
        for parent in outline.parents(place):
            name = f"{heading_words(parent.name)}#{name}"
            yield name
    yield outline.slug_of(place)
    yield heading_words(place.name)


def fragment_for(outline: Outline, place: Place, *, as_slug: bool) -> str | None:
    if place.kind in ("top", "line", "node"):
        return f"L{place.line + 1}" if place.kind == "line" else ""
    for name in fragments(outline, place, as_slug=as_slug):
        if name and same_place(outline.find(name), place):
            return name
    return None


def heading_words(name: str) -> str:
    """A heading's text as a wiki link can hold it. Resolving forgives the missing marks."""
    return _NOT_IN_WIKI_FRAGMENT.sub(" ", name).strip()


def same_place(first: Place | None, second: Place | None) -> bool:
    if first is None or second is None:
        return False
    return first.line == second.line and (first.kind == "top") == (second.kind == "top")


class Writer:
    """Writes links from one note, in the workspace's style."""

    def __init__(self, resolver: Resolver, style: Style, origin: str, *, in_table: bool = False) -> None:
        self._resolver = resolver
        self.style = style
        self._origin = origin
        self._pipe = "\\|" if in_table else "|"
        self._label_first = resolver.dialects.of(origin).flavour.label_first

    def wiki_name(self, path: str, title: str = "") -> str:
        if self.style.name != "file" and is_note(path):
            words = title or without_suffix(posixpath.basename(path))
            name = wiki_escaped(slug(words) if self.style.name == "slug" else words)
            found = self._resolver.file_for(wiki_destination(name), self._origin) if name else None
            if found and found.path == path and not found.rivals:
                return name
        return wiki_escaped(file_name(self._resolver, self.style.wiki, self._origin, path, wiki=True))

    def markdown_path(self, path: str, *, in_angles: bool = False) -> str:
        name = self.site_name(path) or file_name(self._resolver, self.style.markdown, self._origin, path, wiki=False)
        return markdown_escaped(name, in_angles=in_angles)

    def site_name(self, path: str, begun: str = "", form: LinkForm = "") -> str | None:
        """How a link of a site's page names a file, not yet escaped. `begun` is what has been typed of it."""
        site = self._resolver.dialects.site_of(self._origin)
        if site is None:
            return None
        ways = self._resolver.ways_for(Destination(False, "", form=form), self._origin)
        usual = self.style.markdown
        is_rooted = begun.startswith("/") if begun else usual.path == "rooted"
        start = "./" if begun.startswith("./") or (not begun and usual.path == "dotted") else ""
        wanted = next((way for way in ways if (way.written or "").startswith("/") == is_rooted), None)
        # A route is written as the site has it. A file's path is written as the other links have theirs.
        names_file = wanted is not None and wanted.kind == "file" and not (is_rooted and not form)
        like = f"{start}name{usual.suffix}" if names_file else None
        if is_rooted and not form:
            wanted = next((way for way in ways if way.kind == "route" and way.written), wanted)
        return name_along(self._resolver, site, ways, path, like, wanted)

    def fragment(self, path: str, place: Place | None, *, wiki: bool) -> str:
        """With its `#`, or empty for the whole note."""
        as_slug = not wiki or self.style.name == "slug"
        name = fragment_for(self._resolver.outline(path), place, as_slug=as_slug) if place else ""
        return f"#{name if wiki else markdown_escaped(name)}" if name else ""

    def labelled(self, target: str, label: str) -> str:
        """What stands between a wiki link's brackets."""
        if not label or label == target:
            return target
        return self._pipe.join((label, target) if self._label_first else (target, label))

    def wiki_link(self, path: str, place: Place | None = None, label: str = "") -> str:
        fragment = self.fragment(path, place, wiki=True)
        name = "" if fragment and path == self._origin else self.wiki_name(path)
        return f"[[{self.labelled(name + fragment, label)}]]"

    def address(self, path: str, place: Place | None = None) -> str:
        fragment = self.fragment(path, place, wiki=False)
        if fragment and path == self._origin:
            return fragment
        in_angles = self.style.angle_brackets and " " in path
        address = self.markdown_path(path, in_angles=in_angles) + fragment
        return f"<{address}>" if in_angles else address

    def markdown_link(self, path: str, place: Place | None = None, label: str = "") -> str:
        shown = label or bracket_escaped(place.name if place and place.kind == "heading" else stem_of(path))
        return f"[{shown}]({self.address(path, place)})"

    def link(self, path: str, place: Place | None = None, label: str = "") -> str:
        return (self.wiki_link if self.style.prefers_wiki else self.markdown_link)(path, place, label)


def stem_of(path: str) -> str:
    return without_suffix(posixpath.basename(path))


def bracket_escaped(text: str) -> str:
    return re.sub(r"([\\\[\]|<*`])", r"\\\1", text)
