"""The review list: notes that nobody has read or edited for months, and what could be done with each."""

from itertools import islice
from typing import NotRequired, TypedDict

from remind_ls.errors import RemindError
from remind_ls.nodes.summariser import summarise
from remind_ls.notes.link_text import Writer, stem_of
from remind_ls.notes.queries.cold_notes import ColdNote, ColdNotes
from remind_ls.notes.style import style_of
from remind_ls.search.similar import similar
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.parameters import bounded
from remind_ls.verbs.session import Session
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.overrides import span_of
from remind_ls.workspace.edit_times import date_notes

_SIMILAR_NOTES_TRIED = 5


class LinkFrom(TypedDict):
    file: str
    line: int
    link: str
    """As it would be written in that file."""


class NoteToReview(TypedDict):
    file: str
    title: str
    last_used_at: int
    """When it was last read or edited, in seconds since 1970."""
    unused_for: str
    """As in `7 months`."""
    token_count: int
    backlinks: int
    """How many notes link to it."""
    summarize: NotRequired[str]
    """The place to give to `summarize`, if the built-in summariser can shorten the text there."""
    link_from: NotRequired[LinkFrom]
    """A place on the same subject, in a note that does not link to this one yet."""
    archive_to: str
    """The destination to give to `mv`."""


class ReviewList(TypedDict):
    notes: list[NoteToReview]
    has_more: bool


@verb(group="find", effect=Effect.READS, for_agents=True, screens_input=True)
def cold(session: Session, *, limit: int = 5) -> ReviewList:
    """Notes that nobody has read or edited for months, to keep, summarise, link or archive.

    The longest unused come first. Templates, and pinned, dated, archived, small or much-linked notes are left out.
    """
    limit = bounded(limit, 5, 200)
    workspace, screen = session.workspace, session.screen
    date_notes(workspace)
    view = View(workspace)
    with view.store.reading():
        notes = ColdNotes(view, screen.hidden_file_ids())
        found = list(islice(notes.all_to_review(), limit + 1))
    listed = []
    for note in found[:limit]:
        file_id = note.nodes[0].file_id
        names = dict(view.store.titles.of([file_id]).get(file_id, ()))
        entry: NoteToReview = {
            "file": note.path,
            "title": screen.text(names.get("title", stem_of(note.path))),
            "last_used_at": int(note.last_use),
            "unused_for": notes.age(note.last_use),
            "token_count": note.tokens,
            "backlinks": notes.backlinks(note.path),
            "archive_to": notes.archived(note.path),
        }
        if can_be_summarised(view, note):
            entry["summarize"] = f"{note.path}:{note.part_to_summarise.line + 1}"
        place = place_to_link_from(session, view, note.path)
        if place:
            entry["link_from"] = place
        listed.append(entry)
    return {"notes": listed, "has_more": len(found) > limit}


def can_be_summarised(view: View, note: ColdNote) -> bool:
    span = span_of(note.nodes, note.nodes.index(note.part_to_summarise), "summary")
    parsed = view.note(note.path)
    try:
        summarise(span, view.workspace.tokens.count, parsed.definitions if parsed else ())
    except RemindError:
        return False
    return True


def place_to_link_from(session: Session, view: View, path: str) -> LinkFrom | None:
    """In the note that is most like this one. One that is in use comes first, as a link there will be seen."""
    notes, store = ColdNotes(view), view.store
    own = store.files.get(path)
    places: list[tuple[bool, int, str, int]] = []
    for hit in similar(session, path, limit=_SIMILAR_NOTES_TRIED)["hits"]:
        other = store.files.get(hit["file"])
        if own and other and notes.is_for_reading(other.path) and own.id not in store.places.linked_from(other.id):
            places.append((notes.last_use(other.path) is not None, len(places), other.path, hit["line"]))
    if not places:
        return None
    *_, file, line = min(places)
    link = Writer(view.resolver, style_of(view), file).link(path)
    return {"file": file, "line": line, "link": session.screen.text(link)}
