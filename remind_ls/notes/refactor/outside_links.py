"""Find the links that a rename breaks but cannot mend: those in ignored notes, canvases, bases and web pages.

History has no versions of most such files, so a change to them could not be undone.
"""

import json
import os
import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from urllib.parse import unquote

from remind_ls.errors import RemindError
from remind_ls.limits import read_limited
from remind_ls.store.history.moves import Move
from remind_ls.syntax.file_formats import is_note, is_page
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.parser import parse
from remind_ls.syntax.names import fold, loose
from remind_ls.text.encoding import read_text
from remind_ls.text.lines import Text, well_formed
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.scan.build_folders import ALWAYS_GENERATED
from remind_ls.workspace.scan.scanner import SHOWN_DOT_FOLDERS

_OBSIDIAN_SUFFIXES = (".canvas", ".base")
# A virtual environment, and a cache such as Cargo's `target/`. Nobody writes notes in those.
_TOOL_MARKERS = frozenset({"pyvenv.cfg", "CACHEDIR.TAG"})
_WIKI_LINK = re.compile(r"\[\[[^\[\]\n]+\]\]")
_CARD_FILE = re.compile(r'"file"\s*:\s*"([^"\n]+)"')
_HTML_ADDRESS = re.compile(r"""\b(?:href|src)=(?:"[^"<>\n]*"|'[^'<>\n]*')""")
# A base names a file or a folder in `link("Note")`, `file.inFolder("Books")`, `file.path == "a.md"` and the like.
_NAMED_IN_A_BASE = re.compile(
    r"""(?:\b(?:link|file|hasLink|linksTo|inFolder)\(|\bfile\.(?:name|basename|path|folder)(?:\.\w+\(|\s*[=!]=))
    \s*\\?["']([^"'\\\n]+)""",
    re.VERBOSE,
)


def files_with_broken_links(
    view: View, moves: Sequence[Move], keys: Collection[str], would_break: Callable[[str, Note], bool]
) -> Iterator[str]:
    """The files with a link that the index lacks and that `would_break`. `keys` are of the names that change."""
    workspace = view.workspace
    old_paths = [old for old, _ in moves]
    keys = {*keys, *(loose(posixpath.basename(old)) for old in old_paths)}
    yield from _symlinks_that_break(view, moves)
    for path in _files_with_unknown_links(view):
        try:
            data = read_limited(workspace.locate(path), workspace.settings.compile.max_file_size)
        except (OSError, RemindError):
            continue
        text = str(read_text(data))
        if is_page(path):
            text = "\n\n".join(f"<a {attribute}>" for attribute in _HTML_ADDRESS.findall(text))
        elif not is_note(path):
            named, text = _canvas_links(text) if path.lower().endswith(".canvas") else _base_links(text)
            if any(_is_in(fold(name.strip("/")), fold(old)) for name in named for old in old_paths):
                yield path
                continue
        letters = loose(unquote(text))  # Most files name nothing that changes, and are not worth parsing.
        is_suspect = any(key in letters for key in keys) or any(_is_in(path, old) for old in old_paths)
        if is_suspect and would_break(path, parse(Text.of(text).lines, workspace.flavour_of(path))):
            yield path


def _files_with_unknown_links(view: View) -> Iterator[str]:
    root = view.workspace.root
    indexed = view.store.files.present().keys() | view.drafts.keys()
    for folder, folders, names in os.walk(root.path):
        if root.shallow or _TOOL_MARKERS.intersection(names):
            folders.clear()
        folders[:] = sorted(filter(_may_hold_notes, folders))
        prefix = os.path.relpath(folder, root.path).replace(os.sep, "/") + "/"
        for name in sorted(names):
            path = prefix.removeprefix("./") + name
            if path in indexed:
                is_unread = name.lower().endswith(_OBSIDIAN_SUFFIXES) or is_page(name)
            else:  # An ignored web page is a build's output.
                is_unread = name.lower().endswith(_OBSIDIAN_SUFFIXES) or is_note(name)
            is_named_plainly = not name.startswith(".") and well_formed(path) == path
            if is_unread and is_named_plainly and not os.path.islink(os.path.join(folder, name)):
                yield path


def _may_hold_notes(folder_name: str) -> bool:
    if folder_name.startswith("."):
        return folder_name in SHOWN_DOT_FOLDERS
    return folder_name not in ALWAYS_GENERATED


def _symlinks_that_break(view: View, moves: Sequence[Move]) -> Iterator[str]:
    def moved(path: str) -> str:
        return next((new + path[len(old) :] for old, new in moves if _is_in(path, old)), path)

    for link, target in view.workspace.scan.aliases.items():
        if posixpath.relpath(target, link) != posixpath.relpath(moved(target), moved(link)):
            yield link


def _canvas_links(text: str) -> tuple[list[str], str]:
    """The paths on a canvas's cards, and all its links as Markdown. The format is JSON Canvas 1.0."""
    try:
        cards = [card for card in json.loads(text)["nodes"] if isinstance(card, dict)]
    except (ValueError, KeyError, TypeError, RecursionError):
        # One that is damaged, as by a merge conflict, will have these links once it is mended.
        return _CARD_FILE.findall(text), "\n\n".join(_WIKI_LINK.findall(text))
    paths = [str(card[key]) for card in cards for key in ("file", "background") if key in card]
    sections = [f"[[{card['file']}{card['subpath']}]]" for card in cards if "file" in card and "subpath" in card]
    texts = [str(card["text"]) for card in cards if "text" in card]
    return paths, well_formed("\n\n".join(sections + texts))


def _base_links(text: str) -> tuple[list[str], str]:
    """The paths in a base's filters and formulas, and all its links as Markdown."""
    named = _NAMED_IN_A_BASE.findall(text)
    return named, "\n\n".join([*_WIKI_LINK.findall(text), *(f"[[{name}]]" for name in named)])


def _is_in(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")
