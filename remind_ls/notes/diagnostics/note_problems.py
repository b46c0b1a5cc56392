"""Find the problems that are not broken links: in a note's own text, or with the file as a whole."""

import json
import posixpath
import re
from collections.abc import Iterator

from remind_ls.notes.diagnostics.problems import WHOLE_FILE, CheckedFile, Problem
from remind_ls.notes.queries.highlights import targets
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.marks import Piece
from remind_ls.syntax.names import fold
from remind_ls.workspace.compile.names import FOLDER_NOTES
from remind_ls.workspace.compile.reader import read_note
from remind_ls.workspace.dialects.ways import Way
from remind_ls.workspace.privacy.exclusions import pattern_for

_NO_BREAK_SPACE_IN_HEADING = re.compile(r"^ {0,3}#{1,6}(\u00a0)", re.MULTILINE)
_FLAG_IS_IMPROPER = (
    "This hides the note from agents, although it is not a proper flag. Write private: true in front matter that "
    "starts on the first line, or put an example in backticks."
)


def duplicate_block_ids(file: CheckedFile) -> Iterator[Problem]:
    note, seen = file.note, set()
    for index, anchor in note.anchors():
        if anchor.kind != "block" or note.enclosed("%%", index, anchor.written.start):
            continue
        if fold(anchor.name) in seen:
            message = f"^{anchor.name} is already used in this note, so no link can reach this block."
            yield Problem(note.span_of(index, anchor.written), message)
        seen.add(fold(anchor.name))


def broken_headings(file: CheckedFile) -> Iterator[Problem]:
    note = file.note
    for index, block in enumerate(note.blocks):
        if block.type != "text" or "#\u00a0" not in block.text:
            continue
        for found in _NO_BREAK_SPACE_IN_HEADING.finditer(block.text):
            span = note.span_of(index, Piece(found[1], found.start(1)))
            if note.is_prose(span.start):
                yield Problem(span, "This is a no-break space, so the line is not a heading.")


def improper_private_flags(file: CheckedFile) -> Iterator[Problem]:
    if file.private_flag is None:
        return
    index, flag = file.private_flag
    if not flag.is_proper:
        written = file.note.blocks[index].text[flag.start : flag.end]
        yield Problem(file.note.span_of(index, Piece(written, flag.start)), _FLAG_IS_IMPROPER)


def inherited_privacy(file: CheckedFile) -> Iterator[Problem]:
    """A note that is hidden from agents only because of the note that it was copied or moved from."""
    if file.private_flag:
        return
    inheritance = file.screen.inheritance(file.path)
    if inheritance:
        how = "looks like a copy of" if inheritance.way == "copy" else "came from"
        exception = json.dumps("!" + pattern_for(file.path), ensure_ascii=False)
        message = (
            f"This note is hidden from agents, because it {how} {inheritance.origin}, which is private. "
            f"Add {exception} to agents.exclude to show it, or the same without the ! to keep it hidden."
        )
        yield Problem(WHOLE_FILE, message)


def orphans(file: CheckedFile) -> Iterator[Problem]:
    if file.linked_file_ids is None or file.path.lower() in FOLDER_NOTES:
        return
    if file.view.resolver.address_of(file.path, Way("route")) == "":
        return  # A site's home page.
    stored = file.view.store.files.get(file.path)
    if stored and stored.id not in file.linked_file_ids:
        yield Problem(WHOLE_FILE, "No note links to this one, and it links to none.")


def stale_links(file: CheckedFile) -> Iterator[Problem]:
    """The first link to each file or folder, other than a note, that a later commit changed than this note."""
    ages = file.commit_ages
    if ages is None or file.path not in ages:
        return
    seen = set()
    for _, span, target in targets(file.view, file.path, file.note):
        if target is None or is_note(target.path) or target.path in seen:
            continue
        seen.add(target.path)
        as_folder = posixpath.join(target.path, "")
        if target.path in ages:
            age = ages[target.path]
        else:
            age = min((age for path, age in ages.items() if path.startswith(as_folder)), default=ages[file.path])
        if age < ages[file.path] and not file.path.startswith(as_folder):
            yield Problem(span, f"{target.path} changed in git after this note did.")


def syntax_errors(file: CheckedFile) -> Iterator[Problem]:
    """Why an HTML or data file is not valid in its format."""
    error = read_note(file.view.workspace.read_request(file.path)).fault
    if error:
        line, fault = error
        yield Problem(WHOLE_FILE.shifted(line), f"{fault[0].upper()}{fault[1:]}.")
