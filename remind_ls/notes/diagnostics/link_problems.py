"""Find the links, labels and footnotes that lead nowhere, or that work only by luck.

A false alarm is a bug, so text that may not be meant as a link is let pass.
"""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

from remind_ls.notes.diagnostics.problems import CheckedFile, CheckedLink, Problem
from remind_ls.notes.style import style_of
from remind_ls.syntax.file_formats import HTML, is_note
from remind_ls.syntax.markdown.destinations import Destination, is_attachment
from remind_ls.syntax.markdown.marks import Link
from remind_ls.syntax.markdown.note import NoteLink, label_key
from remind_ls.text.positions import Span
from remind_ls.workspace.links.resolver import Target, join

_MOST_RIVALS_NAMED = 3
_TEXT_FRAGMENT = ":~:"
"""Starts a fragment that tells a browser which words to scroll to."""


def unwritten_notes(file: CheckedFile) -> Iterator[Problem]:
    for link, name in _links_to_missing_files(file):
        if link.destination.wiki and not is_attachment(link.destination):
            yield _problem(link, f"There is no note named {name} yet.")


def missing_notes(file: CheckedFile) -> Iterator[Problem]:
    for link, name in _links_to_missing_files(file):
        if not link.destination.wiki and not is_attachment(link.destination):
            yield _problem(link, f"{name} does not exist.")


def missing_attachments(file: CheckedFile) -> Iterator[Problem]:
    for link, name in _links_to_missing_files(file):
        if is_attachment(link.destination):
            message = f"There is no file named {name}." if link.destination.wiki else f"{name} does not exist."
            yield _problem(link, message)


def missing_headings(file: CheckedFile) -> Iterator[Problem]:
    for link, target, name in _links_to_missing_places(file):
        if not name.startswith(("^", _TEXT_FRAGMENT)):
            yield _problem(link, f"There is no heading {name} in {_note_name(file, target)}.", target)


def missing_blocks(file: CheckedFile) -> Iterator[Problem]:
    for link in file.unresolved_links:
        if link.destination.node_id:
            yield _problem(link, f"There is no node with the id {link.destination.node_id}.")
    for link, target, name in _links_to_missing_places(file):
        if name.startswith("^"):
            yield _problem(link, f"There is no block {name} in {_note_name(file, target)}.", target)


def ambiguous_names(file: CheckedFile) -> Iterator[Problem]:
    for link, target in file.resolved_links:
        if target.rivals and target.rule == "name":
            others = ", ".join(target.rivals[:_MOST_RIVALS_NAMED])
            if len(target.rivals) > _MOST_RIVALS_NAMED:
                others += ", …"
            yield _problem(link, f"This leads to {target.path}, but also fits {others}.", target)


def indirect_paths(file: CheckedFile) -> Iterator[Problem]:
    for link, target in file.resolved_links:
        if _is_indirect(file, link.destination, target):
            name = unquote(link.destination.name)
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
        if link.style != "footnote" and not _is_subscript(link, text) and not _is_row_of_brackets(link, text):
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


def _links_to_missing_files(file: CheckedFile) -> Iterator[tuple[CheckedLink, str]]:
    """Each with the name of the file."""
    for link in file.unresolved_links:
        destination = link.destination
        if destination.node_id:
            continue
        if destination.wiki:
            yield link, destination.source or destination.name
            continue
        name = unquote(destination.name)
        if is_note(name) or not _may_be_a_route(file, name):
            yield link, name


def _may_be_a_route(file: CheckedFile, name: str) -> bool:
    """A site that is built from the notes has pages that are no file here."""
    suffix = posixpath.splitext(name)[1]
    leaves_workspace = join(posixpath.dirname(file.path), name).startswith("..")
    return suffix in HTML.suffixes or (not suffix and (name.startswith("/") or leaves_workspace))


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
    return not link.wiki and target.rule == "name" and not style_of(file.view).is_vault


def _is_miscased(file: CheckedFile, link: Destination, target: Target) -> bool:
    real = unicodedata.normalize("NFC", target.path)
    for name in (unquote(link.name), link.name):
        written = name if target.rule == "name" else join(posixpath.dirname(file.path), name)
        page_suffix = file.view.dialects.of_link(file.path, name).page_suffix
        if unicodedata.normalize("NFC", written).removesuffix(page_suffix) in real:
            return False
    return True


def _undefined_labels(file: CheckedFile) -> Iterator[tuple[NoteLink, Span, str]]:
    """The references and footnotes with no definition, each with the text of its block."""
    for written, span in file.links:
        if written.link.has_label and label_key(written.link) not in file.note.definitions:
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


def _is_row_of_brackets(link: Link, text: str) -> bool:
    """As in `[1][2]` and `[x][ ]`."""
    has_text_of_its_own = link.label.start > link.start + 2
    shown = text[link.start + link.embed + 1 : link.label.start - 2]
    return has_text_of_its_own and (len(shown) < 2 or shown.isdigit() or shown[0] in "!@^")
