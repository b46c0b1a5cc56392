"""Where writing starts in a note that has just been opened."""

from remind_ls.syntax.markdown.parser import parse
from remind_ls.text.lines import Text


def line_below_title(text: Text) -> int:
    """In a note that does not start with a heading, this is the line below the front matter."""
    note, line = parse(text.lines), 0
    for start, block in zip(note.starts, note.blocks, strict=True):
        if block.level:
            return start + block.height
        if not block.front_matter:
            break
        line = start + block.height
    return line


def with_room(text: str) -> str:
    """With an empty line below the title, if the note would end there."""
    lines = text.removesuffix("\n").split("\n")
    return "\n".join(lines) + "\n\n" if line_below_title(Text.of(text)) >= len(lines) else text
