"""Find the links, labels and footnotes that lead nowhere, or that work only by luck.

A false alarm is a bug, so text that may not be meant as a link is let pass.
"""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

from remind_ls.notes.diagnostics.built import (
    included_by,
    includers_of,
    is_in_a_comment_for_hooks,
    may_be_anchored,
    may_be_at,
    may_be_built,
    may_be_defined,
    works_where_it_is_included,
)
from remind_ls.notes.diagnostics.problems import CheckedFile, CheckedLink, Problem
from remind_ls.notes.queries.menus import menu_links
from remind_ls.notes.queries.source_lines import lines_of
from remind_ls.notes.style import is_read_in_a_browser, style_of
from remind_ls.syntax.file_formats import BUILT_SUFFIX, is_note
from remind_ls.syntax.markdown.anchor_rules import AnchorRules
from remind_ls.syntax.markdown.destinations import Destination, is_attachment
from remind_ls.syntax.markdown.marks import Link
from remind_ls.syntax.markdown.note import NoteLink, label_key
from remind_ls.syntax.markdown.outline import lines_named
from remind_ls.syntax.names import fold
from remind_ls.text.positions import Span
from remind_ls.workspace.links.resolver import Target, join

_MOST_RIVALS_NAMED = 3
_TEXT_FRAGMENT = ":~:"
"""Starts a fragment that tells a browser which words to scroll to."""


def unwritten_notes(file: CheckedFile) -> Iterator[Problem]:
    for link, name in file.links_to_missing_files:
        is_contents = name.strip("_").lower() == "toc"  # As VitePress, GitLab and Azure DevOps write it.
        if link.destination.wiki and not is_attachment(link.destination) and not is_contents:
            yield _problem(link, f"There is no note named {name} yet.")


def missing_notes(file: CheckedFile) -> Iterator[Problem]:
    for link, name in file.links_to_missing_files:
        if link.destination.form == "label":
            yield _problem(link, f"No page has the label {name}.")
        elif not link.destination.wiki and not is_attachment(link.destination):
            yield _problem(link, f"{name} does not exist.")


def missing_attachments(file: CheckedFile) -> Iterator[Problem]:
    for link, name in file.links_to_missing_files:
        if is_attachment(link.destination) and link.destination.form != "label":
            message = f"There is no file named {name}." if link.destination.wiki else f"{name} does not exist."
            yield _problem(link, message)


def missing_headings(file: CheckedFile) -> Iterator[Problem]:
    for link, target, name in _links_to_missing_places(file):
        if not name.startswith(("^", _TEXT_FRAGMENT)) and not _may_be_anchored(file, link, target):
            yield _problem(link, f"There is no heading {name} in {_note_name(file, target)}.", target)
    for link, target in file.resolved_links:
        if _is_inexact(file, link.destination, target) and not _may_be_anchored(file, link, target):
            assert target.place
            anchor = file.view.resolver.outline(target.path).slug_of(target.place)
            advice = f"Its anchor is #{anchor}." if anchor else "That gets no anchor."
            name = unquote(link.destination.fragment)
            yield _problem(link, f"A browser will not find #{name}, which means {target.place.name}. {advice}", target)


def missing_lines(file: CheckedFile) -> Iterator[Problem]:
    for link, target in file.resolved_links:
        named = lines_named(link.destination.fragment) if target.place and target.place.kind == "line" else None
        lines = lines_of(file.view, target.path) if named else None
        if named and lines is not None and named.stop > max(len(lines), 1):
            yield _problem(link, f"{target.path} has no line {named.stop}.", target)


def empty_links(file: CheckedFile) -> Iterator[Problem]:
    site = file.view.dialects.site_of(file.path)
    for written, span in () if site and site.allows_empty_links(file.path) else file.text.links_without_targets:
        link = written.link
        is_anchor = file.note.blocks[written.block].text.startswith("{", link.end)  # As in `[](){ #id }`.
        if link.style == "inline" and link.label.text.strip() and not is_anchor:
            yield Problem(span, "This link has no destination.", written)


def unused_definitions(file: CheckedFile) -> Iterator[Problem]:
    note = file.note
    if not note.definitions:
        return
    used = {label_key(link) for _, link, _ in note.links if link.style in ("reference", "footnote")}
    # Foam defines a label for each wiki link, with or without the link's own words.
    wiki = (note.blocks[index].text[link.start : link.end] for index, link, _ in note.links if link.style == "wiki")
    for text in wiki:
        inside = fold(" ".join(text.strip("![]").split()))
        used |= {(False, inside), (False, inside.partition("|")[0].strip())}
    for written, span in file.links:
        link = written.link
        if not link.style.endswith("definition") or label_key(link) in used:
            continue
        is_comment = link.style == "definition" and link.target.text in ("#", "")  # As in `[//]: # (words)`.
        if not (
            is_comment or _shares_its_labels(file) or is_in_a_comment_for_hooks(file.view, file.path, link.label.text)
        ):
            yield Problem(span, f"Nothing in this note uses {link.label.text}.", written)


def missing_pages(file: CheckedFile) -> Iterator[Problem]:
    """In a site's navigation."""
    for site in file.view.dialects.sites:
        for link in menu_links(file.view, site, file.path) if file.path in site.menus else ():
            is_missing = link.target is None and link.entry.is_certain
            if is_missing and not may_be_at(file.view, site, link.entry.ways, link.name):
                yield Problem(link.span, f"{link.name} does not exist.")


def missing_blocks(file: CheckedFile) -> Iterator[Problem]:
    for link in file.unresolved_links:
        if link.destination.node_id:
            yield _problem(link, f"There is no block with the id {link.destination.node_id}.")
    for link, target, name in _links_to_missing_places(file):
        if name.startswith("^"):
            yield _problem(link, f"There is no block {name} in {_note_name(file, target)}.", target)


def ambiguous_names(file: CheckedFile) -> Iterator[Problem]:
    for link, target in file.resolved_links:
        if target.rivals and target.rule == "name" and not _is_made_by_its_site(file, link.destination):
            others = ", ".join(target.rivals[:_MOST_RIVALS_NAMED])
            if len(target.rivals) > _MOST_RIVALS_NAMED:
                others += ", …"
            yield _problem(link, f"This leads to {target.path}, but also fits {others}.", target)


def indirect_paths(file: CheckedFile) -> Iterator[Problem]:
    view = file.view
    for link, target in file.resolved_links:
        if not _is_indirect(file, link.destination, target):
            continue
        name = unquote(link.destination.name)
        if view.dialects.site_of(file.path):
            if not may_be_built(view, file.path, link.destination):
                yield _problem(link, f"On the site, {name} leads nowhere. It may mean {target.path}.", target)
        elif not works_where_it_is_included(view, file.path, link.destination):
            yield _problem(link, f"{name} is not there from this note. It was found at {target.path}.", target)


def paths_in_wrong_case(file: CheckedFile) -> Iterator[Problem]:
    for link, target in file.resolved_links:
        if link.destination.wiki or target.rule not in ("path", "name", "folder"):
            continue
        if not _is_indirect(file, link.destination, target) and _is_miscased(file, link.destination, target):
            yield _problem(link, f"The path is spelled {target.path}, which matters on Linux and GitHub.", target)


def missing_footnotes(file: CheckedFile) -> Iterator[Problem]:
    for written, span, text in _undefined_labels(file):
        link = written.link
        if link.style == "footnote" and not _is_character_class(link, text):
            yield Problem(span, f"The footnote [^{link.label.text}] is not defined.", written)


def missing_labels(file: CheckedFile) -> Iterator[Problem]:
    for written, span, text in _undefined_labels(file):
        link = written.link
        if link.style != "footnote" and not any(
            test(link, text) for test in (_is_subscript, _is_row_of_brackets, _is_tex)
        ):
            yield Problem(span, f"The label [{link.label.text}] is not defined.", written)


def duplicate_labels(file: CheckedFile) -> Iterator[Problem]:
    for written, span in file.links:
        link = written.link
        first = file.note.definitions.get(label_key(link)) if link.style.endswith("definition") else None
        if first is None or first == (written.block, link):
            continue
        has_same_target = link.style == "definition" and first[1].target.text == link.target.text
        if not has_same_target:
            yield Problem(span, f"{link.label.text} is already defined in this note, and the first counts.", written)


def _problem(link: CheckedLink, message: str, target: Target | None = None) -> Problem:
    return Problem(link.span, message, link.written, target)


def _note_name(file: CheckedFile, target: Target) -> str:
    return "this note" if target.path == file.path else target.path


def _may_be_anchored(file: CheckedFile, link: CheckedLink, target: Target) -> bool:
    return not link.destination.wiki and may_be_anchored(file.view, file.path, link.destination, target.path)


def _is_made_by_its_site(file: CheckedFile, link: Destination) -> bool:
    is_on_site = not link.wiki and file.view.dialects.site_of(file.path) is not None
    return is_on_site and may_be_built(file.view, file.path, link)


def _is_inexact(file: CheckedFile, link: Destination, target: Target) -> bool:
    """A fragment that we can follow, as Obsidian would, and a browser cannot."""
    if link.wiki or not link.fragment or not target.place or target.rule == "label" or not is_note(target.path):
        return False
    outline = file.view.resolver.outline(target.path)
    if target.place.kind == "block" or outline.find_exactly(link.fragment):
        return False
    if outline.rules.are_guessed and not dict(outline.rules.with_own_ids(outline.places)).get(target.place):
        return False
    # From outside a site, a link to a page's source is followed on GitHub, with its anchors.
    is_from_outside = file.view.dialects.of(file.path) is not file.view.dialects.of(target.path)
    if is_from_outside and file.view.outline(target.path).under(AnchorRules()).find_exactly(link.fragment):
        return False
    return is_read_in_a_browser(file.view, file.path)


def _shares_its_labels(file: CheckedFile) -> bool:
    site = file.view.dialects.site_of(file.path)
    is_appended = any(file.path in other.appended for other in file.view.dialects.sites)
    includes_notes = site and any(path and is_note(path) for path in included_by(file.view, file.path, file.note))
    return bool(is_appended or includes_notes or includers_of(file.view, file.path))


def _links_to_missing_places(file: CheckedFile) -> Iterator[tuple[CheckedLink, Target, str]]:
    """Each with the note that it reaches, and the name of the heading or `^id` that the note lacks."""
    for link, target in file.resolved_links:
        if link.destination.is_plain or target.place is not None:
            continue
        stored = file.view.store.files.get(target.path)
        is_unreadable = stored and stored.problem
        if not is_unreadable:
            yield link, target, unquote(link.destination.fragment) or link.destination.name


def _is_indirect(file: CheckedFile, link: Destination, target: Target) -> bool:
    """A markdown link whose file had to be searched for. Obsidian does that, and GitHub does not."""
    if link.wiki or target.rule != "name":
        return False
    return file.view.dialects.site_of(file.path) is not None or not style_of(file.view).is_vault


def _is_miscased(file: CheckedFile, link: Destination, target: Target) -> bool:
    site = file.view.dialects.site_of(file.path)
    if site and (site.ignores_case or (target.way and target.way.kind != "file")):
        return False
    real = unicodedata.normalize("NFC", target.path)
    for name in (unquote(link.name), link.name):
        if target.way:
            written = target.way.read(name) or ""
        else:
            written = name if target.rule == "name" else join(posixpath.dirname(file.path), name)
        if unicodedata.normalize("NFC", written).removesuffix(BUILT_SUFFIX) in real:
            return False
    return True


def _undefined_labels(file: CheckedFile) -> Iterator[tuple[NoteLink, Span, str]]:
    """The references and footnotes with no definition, each with the text of its block."""
    for written, span in file.text.links_with_labels:
        key = label_key(written.link)
        if key not in file.note.definitions and not may_be_defined(file.view, file.path, file.note, key):
            yield written, span, file.note.blocks[written.block].text


def _is_character_class(link: Link, text: str) -> bool:
    """`[^a-z]` and `[^0-9]+` are regular expressions, not footnotes."""
    label = link.label.text
    if not re.fullmatch(r"[\w.:-]+", label) or re.fullmatch(r"(?:\w-\w)+_?", label):
        return True
    return text.startswith(("+", "*", "{"), link.end)


def _is_subscript(link: Link, text: str) -> bool:
    """As in `matrix[i][j]`."""
    before = text[max(link.start - 1, 0) : link.start]
    return re.search(r"[\w\])]$", before) is not None or text.startswith("[", link.end)


def _is_tex(link: Link, text: str) -> bool:
    """In a formula that stands between `\\[` and `\\]` on lines of their own."""
    before = "\n" + text[: link.start]
    return before.rfind("\n\\[\n") > before.rfind("\\]")


def _is_row_of_brackets(link: Link, text: str) -> bool:
    """As in `[1][2]` and `[x][ ]`."""
    has_text_of_its_own = link.label.start > link.start + 2
    shown = text[link.start + link.embed + 1 : link.label.start - 2]
    return has_text_of_its_own and (len(shown) < 2 or shown.isdigit() or shown[0] in "!@^")
