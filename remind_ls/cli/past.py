"""Changes by note, and deleted text, as lines for a person."""

import shlex
from collections.abc import Iterator

from remind_ls.cli.terminal import Pen
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.display import count, when
from remind_ls.verbs.session import Json

_LONGEST_PASSAGE = 400
_MOST_EDITS = 40


def changed_notes(result: Json, pen: Pen) -> Iterator[str]:
    for note in result["notes"]:
        facts = {"add": ["new"], "rem": ["deleted"], "mod": []}[note["op"]]
        if "moved_from" in note:
            facts.append(f"moved from {pen.path(note['moved_from'])}")
        facts += (
            f"{count(note[f'words_{way}'], 'word')} {way}" for way in ("added", "removed") if note[f"words_{way}"]
        )
        yield f"{pen.place(note['file'])}  {pen(', '.join(facts) or 'no words changed', 'dim')}"
        yield from (f"{edit['line']:>5}  {_edit(edit, pen)}" for edit in note["edits"][:_MOST_EDITS])
        if len(note["edits"]) > _MOST_EDITS:
            yield pen(f"       and {len(note['edits']) - _MOST_EDITS} more, which --json lists", "dim")
    if result["more_notes"]:
        yield pen("more notes have changed; raise --limit or --budget", "dim")
    elif not result["notes"]:
        yield "no changes"


def _edit(edit: Json, pen: Pen) -> str:
    removed = edit["removed"] and pen(f"[-{shorten(edit['removed'], _LONGEST_PASSAGE)}-]", "red")
    added = edit["added"] and pen(f"{{+{shorten(edit['added'], _LONGEST_PASSAGE)}+}}", "green")
    return " ".join(filter(None, [pen(edit["before"]), removed, added, pen(edit["after"])]))


def way_back(hit: Json, pen: Pen) -> str:
    """For a hit of `is:deleted`."""
    restore = hit["restore"]
    target = f"--file {shlex.quote(restore['file'])}" if "file" in restore else f"--node-id {restore['node_id']}"
    command = f"remind rollback {restore['snapshot_id']} {target}{' --keep-added' * restore.get('keep_added', False)}"
    what = "the note was deleted" if "file" in restore else "deleted"
    return pen(f"    {what} {when(hit['deleted_at'])}; to put it back: {command}", "dim")
