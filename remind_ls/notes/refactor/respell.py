"""Point one link at a new place, changing as little of it as will do."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple
from urllib.parse import quote, unquote

from remind_ls.errors import ConflictError
from remind_ls.notes.link_text import (
    file_name,
    fragment_for,
    fragments,
    heading_words,
    markdown_escaped,
    quote_escaped,
    relative_path,
    same_place,
    spellings,
    stem_of,
    wiki_escaped,
)
from remind_ls.notes.site_links import name_along
from remind_ls.notes.style import Form, path_form, suffix_in
from remind_ls.syntax.file_formats import NOTE_SUFFIX, is_note
from remind_ls.syntax.markdown.blocks import Block
from remind_ls.syntax.markdown.destinations import Destination, markdown_destination, parts_of
from remind_ls.syntax.markdown.marks import Link, Piece, Place
from remind_ls.syntax.markdown.outline import Outline
from remind_ls.syntax.names import fold, slug
from remind_ls.workspace.compile.names import FOLDER_NOTES
from remind_ls.workspace.dialects.ways import Way
from remind_ls.workspace.links.resolver import Resolver, Target

Patch = tuple[Piece, str]
_NOT_IN_A_TAG = re.compile(r"""["'`<>{}%#]""")
_ENCODED_LETTER = re.compile(r"%[89A-F][0-9A-F]", re.IGNORECASE)


class LinkChange(NamedTuple):
    """Where a link stands and leads before a change, and where it must afterwards."""

    origin: str
    target: Target
    outline: Outline
    """Of the target's note, before the change."""
    new_origin: str
    new_target: Target
    renamed: Mapping[Place, Place]
    """The headings and ids of the target's note that get other names."""
    new_title: str
    label_first: bool


class Respeller:
    """`after` resolves links as they will be once the change is made."""

    def __init__(self, after: Resolver, block: Block, link: Link, destination: Destination, change: LinkChange) -> None:
        self._after, self._change = after, change
        self._block = block
        self._link = link
        self._destination = destination
        self._parts = parts_of(link)
        self._wiki = link.style == "wiki"

    def patches(self) -> list[Patch]:
        if self._destination.node_id:
            return []
        if self._destination.source:
            return self._by_source()
        if self._change.target.rule == "label":
            return self._label()
        if self._change.target.rule in ("heading", "id"):
            return self._without_file()
        found = self._name() + self._fragment()
        return [(piece, new) for piece, new in found if new != piece.text]

    def _name(self) -> list[Patch]:
        change = self._change
        old = change.target
        new = change.new_target
        new_origin = change.new_origin
        new_title = change.new_title
        link, piece = self._destination, self._parts.name
        if old.way or (not self._wiki and old.rule != "unindexed" and self._after.dialects.site_of(new_origin)):
            patches = self._name_on_site()
            if patches is not None:
                return patches
        if old.rule == "unindexed":
            has_moved = (posixpath.dirname(change.origin), old.path) != (posixpath.dirname(new_origin), new.path)
            return [(piece, self._escaped(self._unindexed_name()))] if has_moved else []
        now = self._after.file_for(link, new_origin)
        if now and now.path == new.path:
            names_the_file = old.rule in ("path", "name") and posixpath.basename(old.path) != posixpath.basename(
                new.path
            )
            # Finding it by a search would do in Obsidian, but not on GitHub.
            is_weaker = not self._wiki and now.rule == "name" and old.rule != "name"
            if not (names_the_file or is_weaker or self._is_miscased(now)):
                return []
        if old.rule == "note id":
            note_id = self._after.address_of(new.path, Way("note id"))
            if note_id and self._finds(link._replace(name=note_id), new.path):
                return [(piece, self._escaped(note_id))]
        if old.rule in ("title", "slug"):
            words = new_title if new_title and slug(stem_of(old.path)) != fold(link.name) else stem_of(new.path)
            name = wiki_escaped(words if old.rule == "title" else slug(words))
            if self._finds(link._replace(name=name), new.path):
                return [(piece, name)]
        name = self._escaped(self._file_name())
        # An alias was there to be read, so it stays as the link's text.
        keeps_text = old.rule in ("alias", "title") and self._wiki and not self._link.label.text
        return self._with_label(name, piece.text) if keeps_text and old.path == new.path else [(piece, name)]

    def _name_on_site(self) -> list[Patch] | None:
        """For a link that is read in one of its dialect's ways. None if none of those leads to the new place."""
        old = self._change.target
        new = self._change.new_target
        origin = self._change.new_origin
        link = self._destination
        ways = self._after.ways_for(link, origin)
        if old.rule == "unindexed":
            same = [way for way in ways if old.way and (way.kind, way.written) == (old.way.kind, old.way.written)]
            if old.way is None or not same or any(way.read(unquote(link.name)) == new.path for way in same):
                return [] if same else None
            return [(self._parts.name, self._escaped(same[0].write(new.path) or relative_path(origin, new.path)))]
        now = self._after.file_for(link, origin)
        if now and now.path == new.path and (now.rule, bool(now.way)) == (old.rule, bool(old.way)):
            is_renamed = old.rule == "path" and old.path != new.path and fold(old.path) == fold(new.path)
            if not is_renamed:
                return []
        like = unquote(link.name) or None
        name = name_along(self._after, self._after.dialects.of(origin), ways, new.path, like, old.way)
        return None if name is None else [(self._parts.name, self._escaped(name))]

    def _label(self) -> list[Patch]:
        """A label is found wherever its page is, so only a new name for it changes the link."""
        old = self._change.target.place
        new = self._change.new_target.place
        if old is None or new is None or old.name == new.name:
            return []
        piece = self._parts.name if self._destination.name else self._parts.fragment
        return [(piece, new.name if self._link.style == "tag" else self._escaped_fragment(new.name))]

    def _is_miscased(self, now: Target) -> bool:
        """A folder was renamed to another case, which only a forgiving file system overlooks."""
        old = self._change.target.path
        return "/" in self._destination.name and old != now.path and fold(old) == fold(now.path)

    def _finds(self, link: Destination, path: str) -> bool:
        found = self._after.file_for(link, self._change.new_origin) if link.name else None
        return found is not None and found.path == path and not found.rivals

    def _form(self) -> Form:
        name = unquote(self._destination.name)
        origin = self._change.origin
        old = self._change.target
        if not name or old.rule in ("alias", "note id", "title", "slug", "heading", "id"):
            return Form("shortest", "") if self._wiki else Form("relative", NOTE_SUFFIX)
        target = posixpath.dirname(old.path) if old.rule == "folder" else old.path
        path = path_form(name.rstrip("/") or "/", origin, target, wiki=self._wiki)
        if name in (".", "..", "./", "../"):
            path = "relative"
        suffix = suffix_in(name)
        if old.rule == "folder" and not self._wiki:
            suffix = NOTE_SUFFIX
        return Form(path or ("shortest" if self._wiki or old.rule == "name" else "relative"), suffix)

    def _file_name(self) -> str:
        old = self._change.target
        new = self._change.new_target
        origin = self._change.new_origin
        written = self._destination.name
        form = self._form()
        segments = written.strip("/").count("/") + 1
        if old.rule == "folder" and posixpath.basename(new.path).lower() in FOLDER_NOTES:
            for name in spellings(form, origin, posixpath.dirname(new.path), wiki=self._wiki, segments=segments):
                name = name.rstrip("/") + "/" if written.endswith("/") else name
                if self._finds(self._destination._replace(name=name), new.path):
                    return name
        return file_name(self._after, form, origin, new.path, wiki=self._wiki, segments=segments)

    def _unindexed_name(self) -> str:
        form = self._form()
        written = self._destination.name
        form = form._replace(path="absolute") if form.path == "shortest" else form
        name = next(spellings(form, self._change.new_origin, self._change.new_target.path, wiki=self._wiki))
        return name.rstrip("/") + "/" if written.endswith("/") else name

    def _escaped(self, name: str) -> str:
        """Segments that did not change keep their spelling, and new ones follow the link's habits."""
        written = self._parts.name.text
        text = self._block.text
        start = self._link.target.start
        if self._wiki:
            encodes_spaces = "%20" in written and "%20" not in self._change.target.path
            escaped = wiki_escaped(name).replace(" ", "%20") if encodes_spaces else wiki_escaped(name)
            return self._without_open_marks(escaped)
        if self._link.form in ("page", "post", "include"):
            if _NOT_IN_A_TAG.search(name):
                raise ConflictError(f"{name} could not be named in the tag that links to it in {self._change.origin}")
            return name  # A generator takes it as it is written.
        in_angles = text[start - 1 : start] == "<" or (self._link.style == "html" and " " in written)
        kept = {unquote(markdown_destination(part).name): part for part in written.split("/")}
        encode_all = _ENCODED_LETTER.search(written)
        parts = (
            kept.get(part) or (quote(part) if encode_all else markdown_escaped(part, in_angles=in_angles))
            for part in name.split("/")
        )
        escaped = "/".join(parts)
        return escaped.replace("'", "%27") if self._link.style in ("html", "tag") else escaped

    def _without_open_marks(self, text: str) -> str:
        """A wiki link's new text, without a mark that would pair up with another in the block."""
        block = self._block
        if block.front_matter:
            return quote_escaped(text, block.text[: self._link.start].rpartition("\n")[2])
        has_other_links = len(block.marks.links) > 1
        if has_other_links or "`" in block.text:
            text = text.replace("`", "%60")
        if "$" in block.text:
            return text.replace("$", "%24")
        return re.sub(r"\$(?!\d)", "%24", text) if has_other_links else text

    def _with_label(self, name: str, label: str) -> list[Patch]:
        pipe = "\\|" if self._block.type == "table" else "|"
        if self._change.label_first:
            return [(self._parts.name, label + pipe + name)]
        return [(self._parts.name, name), (Piece("", self._link.target.end), pipe + label)]

    def _fragment(self) -> list[Patch]:
        change = self._change
        old = change.target
        new = change.new_target
        outline = change.outline
        renamed = change.renamed
        piece, written = self._parts.fragment, self._destination.fragment
        if not written or not old.place or not new.place or old.place.kind in ("top", "line"):
            return []
        after = self._after.outline(new.path) if old.rule != "unindexed" else outline
        candidates = list(filter(None, self._fragments(outline, old.place, after, new.place)))
        # A link that worked in a browser must go on doing so, although we would find its place all the same.
        was_exact = not self._wiki and outline.find_exactly(written) is not None
        for find in (after.find_exactly, after.find) if was_exact else (after.find,):
            for candidate in candidates:
                if same_place(find(candidate), new.place):
                    return [] if candidate == written else [(piece, candidate)]
        if old.place in renamed or not same_place(after.find(written), new.place):
            raise ConflictError(f"no link could tell {new.place.name!r} from the other headings of {new.path}")
        return []

    def _fragments(self, outline: Outline, place: Place, after: Outline, new: Place) -> Iterator[str]:
        """The fragment with only its renamed parts changed, and then other ways to name the place."""
        written, renamed = self._destination.fragment, self._change.renamed
        *outer, last = written.split("#") if "#" not in place.name + place.written else [written]
        as_slug = self._is_slug(unquote(last), outline, place)
        for index, part in enumerate(outer):
            for parent in outline.parents(place):
                if parent in renamed and (found := outline.find(part.strip())) and found.name == parent.name:
                    outer[index] = self._escaped_fragment(heading_words(renamed[parent].name))
        choices = [self._escaped_fragment(name) for name in fragments(after, new, as_slug=as_slug)]
        yield "#".join([*outer, choices[0] if place in renamed else last])
        yield from choices

    def _is_slug(self, fragment: str, outline: Outline, place: Place) -> bool:
        if place.kind != "heading" or " " in fragment:
            return False
        if self._wiki:
            return fragment == outline.slug_of(place) and fold(fragment) != fold(place.name)
        return fragment != place.name or fragment == outline.slug_of(place)

    def _escaped_fragment(self, name: str) -> str:
        if self._wiki:
            return self._without_open_marks(name)
        start = self._link.target.start
        in_angles = self._block.text[start - 1 : start] == "<" and "%20" not in self._parts.fragment.text
        encode_all = _ENCODED_LETTER.search(self._parts.fragment.text)
        return "#".join(
            quote(part) if encode_all else markdown_escaped(part, in_angles=in_angles) for part in name.split("#")
        )

    def _without_file(self) -> list[Patch]:
        """`[[Heading]]` or `[[id]]`, which a new note or heading of that name would capture."""
        change = self._change
        old = change.target
        new = change.new_target
        origin = change.new_origin
        renamed = change.renamed
        link, piece = self._destination, self._parts.name
        if not new.place or not old.place:
            return []
        if old.rule == "id":
            is_captured = self._after.file_for(link, origin)
            return [(Piece("", self._link.target.end), f"; id={link.name}")] if is_captured else []
        name = new.place.name if old.place in renamed else link.name
        now = (
            self._after.resolve(link._replace(name=name), origin)
            if self._without_open_marks(heading_words(name)) == name
            else None
        )
        if now and now.path == new.path and self._is_heading(now, new.place):
            return [] if name == link.name else [(piece, self._without_open_marks(name))]
        outline = self._after.outline(new.path)
        fragment = fragment_for(outline, new.place, as_slug=False)
        if not fragment:
            raise ConflictError(f"no link could tell {new.place.name!r} from the other headings of {new.path}")
        note = "" if new.path == origin else wiki_escaped(self._file_name())
        return [(piece, self._without_open_marks(f"{note}#{fragment}"))]

    def _is_heading(self, found: Target, heading: Place) -> bool:
        """A link by title reaches a note's top, which is that heading if the note starts with it."""
        return found.place is not None and found.place.line == heading.line

    def _by_source(self) -> list[Patch]:
        change = self._change
        old = change.target
        new = change.new_target
        origin = change.new_origin
        renamed = change.renamed
        link, patches = self._destination, []
        if old.place in renamed and new.place and not link.fragment:
            link = link._replace(name=heading_words(new.place.name))
            patches.append((self._parts.name, link.name))
        now = self._after.resolve(link, origin)
        if not now or now.path != new.path or posixpath.basename(old.path) != posixpath.basename(new.path):
            keeps_suffix = is_note(link.source) or not is_note(new.path)
            link = link._replace(source=new.path if keeps_suffix else new.path.rpartition(".")[0])
            patches.append((self._parts.source, link.source))
        now = self._after.resolve(link, origin)
        if new.place and not (now and now.path == new.path and same_place(now.place, new.place)):
            raise ConflictError(f"[[{self._link.target.text}]] in {self._change.origin} would lead elsewhere")
        return patches
