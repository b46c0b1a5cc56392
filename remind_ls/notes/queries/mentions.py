"""Words that name a note without linking to it."""

import re
from collections.abc import Iterator
from functools import partial

from remind_ls.notes.actions import Action, Selection
from remind_ls.notes.changes import editing
from remind_ls.notes.link_text import stem_of
from remind_ls.notes.queries.subjects import Location
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.inlines import opaque_ranges
from remind_ls.syntax.markdown.marks import Piece
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.names import fold, name_key
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.settings.excluded_files import excluded_files

_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
# Addresses, paths and file names; and a word after `!`, which a link would turn into an embed.
_NOT_WORDS = re.compile(r"(?<![\w.@/:-])[\w-]++(?:(?:://|[.@/])[\w?=&%#-]++)++|[!\\]\w+", re.ASCII)
_MOST_WORDS = 8
_MOST_BLOCKS = 500


def mention_links(at: Selection) -> Iterator[Action]:
    """Offer to link the longest names that the words under the cursor are part of."""
    note = at.note
    index, offset = note.offset_at(at.span.start) or (0, -1)
    if offset < 0 or note.blocks[index].type not in ("text", "list", "table"):
        return
    text = note.blocks[index].text
    line_start = text.rfind("\n", 0, offset) + 1
    line_end = (text + "\n").index("\n", offset)
    words = list(_WORD.finditer(text, max(line_start, offset - 200), min(line_end, offset + 200)))
    starts = [word.start() for word in words if word.start() <= offset][-_MOST_WORDS:]
    ends = [word.end() for word in words if word.end() >= offset][:_MOST_WORDS]
    pieces = sorted(
        (Piece(text[start:end], start) for start in starts for end in ends if end - start > 1),
        key=lambda piece: -len(piece.text),
    )
    offered: set[str] = set()
    for piece in pieces:
        named = at.view.named(name_key(piece.text), ("file", "alias", "title"))
        paths = [
            path
            for kind, name, path in named
            if is_note(path) and fold(stem_of(path) if kind == "file" else name) == fold(piece.text)
        ]
        if not paths or not _is_plain_prose(note, index, piece):
            continue
        for path in sorted(set(paths) - offered - {at.path} - excluded_files(at.view.workspace).keys())[:3]:
            offered.add(path)
            span = note.span_of(index, piece)
            writer = at.writer(at.span.start.line)
            link = writer.link(path, None, piece.text)
            if writer.style.prefers_wiki and fold(writer.wiki_name(path)) == fold(piece.text):
                link = f"[[{piece.text}]]"
            yield Action(f"Link “{piece.text}” to {path}", "refactor.rewrite", partial(editing, at.path, span, link))


def unlinked_mentions(view: View, path: str) -> list[Location]:
    """Where other notes say this one's name, title or an alias in plain words."""
    note = view.note(path)
    names = {stem_of(path), *((note.title, *note.front_matter.aliases) if note else ())}
    phrases = sorted((name for name in names if len(name) > 2 and _WORD.search(name)), key=len, reverse=True)
    if not phrases:
        return []
    rows = view.store.words.search(
        " OR ".join('"{}"'.format(name.replace('"', '""')) for name in phrases), _MOST_BLOCKS
    )
    paths = {node.path for node in view.store.nodes.by_keys(key for key, _ in rows).values()} | set(view.changed_drafts)
    pattern = re.compile(
        rf"(?<![^\W{_UNSPACED}])(?:{'|'.join(map(re.escape, phrases))})(?![^\W{_UNSPACED}])", re.IGNORECASE
    )
    found = []
    for other in sorted(paths - {path} - excluded_files(view.workspace).keys()):
        mentioning = view.note(other) or Note([], [])
        for index, block in enumerate(mentioning.blocks):
            if block.type in ("code", "preamble"):
                continue
            for match in pattern.finditer(block.text):
                piece = Piece(match[0], match.start())
                if _is_plain_prose(mentioning, index, piece):
                    found.append(Location(other, mentioning.span_of(index, piece)))
    return found


def _is_plain_prose(note: Note, index: int, piece: Piece) -> bool:
    """Whether some words are prose, and not yet part of a link, a tag or an address."""
    block = note.blocks[index]
    taken = opaque_ranges(block.text, table=block.type == "table") + [
        found.span() for found in _NOT_WORDS.finditer(block.text) if found[0] != piece.text
    ]
    taken += [(link.start, link.end) for link in block.marks.links] + [(tag.start, tag.end) for tag in block.marks.tags]
    in_brackets = block.text.rfind("[", 0, piece.start) > block.text.rfind("]", 0, piece.start)
    return not in_brackets and not any(start < piece.end and piece.start < end for start, end in taken)
