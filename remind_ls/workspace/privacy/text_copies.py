"""Tell a copy of an excluded note from a note with a similar name, by the text that the two have in common."""

from collections.abc import Mapping

from remind_ls.store.store import Store
from remind_ls.workspace.privacy.private_files import PathPrivacy

# A shorter line, such as a link back to an index, may stand in any two notes.
_TELLING_LINE_LENGTH = 40


def copies_by_text(store: Store, paths: PathPrivacy) -> Mapping[str, str]:
    """The path of each such copy, with that of its original."""
    copies = {}
    for path, original in paths.namesakes:
        lines = _lines_of(store, paths.ids[path])
        original_lines = _lines_of(store, paths.ids[original])
        shared = [len(line) for line in lines & original_lines]
        smaller_size = min(sum(map(len, lines)), sum(map(len, original_lines)))
        if shared and (max(shared) >= _TELLING_LINE_LENGTH or 2 * sum(shared) >= smaller_size):
            copies[path] = original
    return copies


def _lines_of(store: Store, file_id: int) -> set[str]:
    """Past ones too, since either note may have been rewritten after the copy was made."""
    return {line.strip() for text in store.files.all_body_texts(file_id) for line in text.split("\n") if line.strip()}
