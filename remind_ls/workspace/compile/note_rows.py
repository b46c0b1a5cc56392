"""Turn a new note into its rows. Worker processes do this, so that the one that writes only inserts."""

from remind_ls.store.history import deltas
from remind_ls.store.history.versions import leaning_on
from remind_ls.store.nodes.files import outline_text
from remind_ls.store.nodes.new_notes import NodeValues, NoteRows
from remind_ls.store.nodes.relations import relation_values
from remind_ls.store.nodes.tags import tag_rows
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.syntax.markdown.note import Note
from remind_ls.workspace.compile.names import names_of, occurrences, tags_of
from remind_ls.workspace.dialects.dialect import Dialect


def note_rows(
    path: str, data: bytes, note: Note, dialect: Dialect, ids: list[str], tokens: list[int], estimated: bool
) -> NoteRows:
    nodes: list[NodeValues] = []
    for block, parent, line, node_id, count in zip(note.blocks, note.parents, note.starts, ids, tokens, strict=True):
        parent_id, depth = ("", 1) if parent is None else (ids[parent], nodes[parent][2] + 1)
        nodes.append((node_id, parent_id, depth, line, block.type, block.given_label, block.hash, count, block.text))
    top = note.block_at(note.outline.top.line)
    return NoteRows(
        content_hash(data),
        note.digest,
        None if top is None else ids[top],
        outline_text(note.outline),
        leaning_on((block.text for block in note.blocks), data) if nodes else deltas.pack(data),
        estimated,
        nodes,
        list(map(tuple, names_of(dialect, path, note))),
        list(map(relation_values, dict.fromkeys(occurrences(note, ids)))),
        tag_rows(tags_of(note)),
        list(map(tuple, note.property_rows)),
    )
