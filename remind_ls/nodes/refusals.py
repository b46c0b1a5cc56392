"""Refusals about a node, worded for a person in an editor, who knows a block by sight and has never seen its id."""

from remind_ls.errors import RemindError

WITHOUT_IDS = {
    "no-node": "this block is gone",
    "node-removed": "this block was removed from {file}",
    "node-forgotten": "this block was forgotten; discard that revision to bring it back",
    "no-revision": "this block has no revision",
    "stale-revision": "the revision is stale, as its text was edited since; discard it",
    "revised-again": "a block was revised again after that change",
    "under-summary": "this block lies under the summary of its section; discard that first",
    "front-matter": "this block is front matter, which cannot be summarised",
    "empty-section": "this block is a heading with nothing under it, which cannot be summarised",
    "derived-edit": "this block is derived from {file}, so a change to it can only be a revision; "
    "to change the file, edit it at line {line}",
    "derived-restore": "this block is derived from {file}, and cannot be restored alone; roll back the file",
}
"""By the error's code. The names in braces are among its fields."""


def without_ids(error: RemindError) -> str:
    if error.code in WITHOUT_IDS:
        return WITHOUT_IDS[error.code].format_map(error.fields)
    return str(error)
