"""Print a note: as it is or as it was, as written or for other programs."""

from typing import NotRequired, TypedDict

from remind_ls.errors import NotFoundError, UsageError
from remind_ls.history.expansion import Expansion
from remind_ls.history.moments import moment_of, snapshot_of
from remind_ls.history.past import Committed, Past, Present, Recorded, past_at
from remind_ls.syntax.file_formats import is_note, without_suffix
from remind_ls.syntax.names import fold
from remind_ls.text.display import some_of, when
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.items import AMBIGUOUS, find_file
from remind_ls.verbs.session import Session


class ShowResult(TypedDict):
    file: str
    text: str
    """With LF line ends."""
    file_then: NotRequired[str]
    """The path that it had, if it has been moved since."""
    snapshot_id: NotRequired[int]
    """The snapshot that the text is from. Text from git has `commit` instead."""
    commit: NotRequired[str]
    note: NotRequired[str]
    """Names the embeds that were not expanded."""


@verb(group="history", effect=Effect.READS, for_agents=True, screens_input=True)
def show(session: Session, file: str, *, at: int | str | None = None, expand: bool = False) -> ShowResult:
    """A note's text, now or at a past time. Before this workspace's history begins, git's is used.

    file: a note's path or name
    at: a snapshot, or a time such as 2026-03-01, monday or "2 hours ago"
    expand: resolve embeds and wiki links into portable Markdown
    """
    with session.reading():
        path = find_file(session, file, past=True)
    past = Present(session) if at is None else _past(session, at)
    if isinstance(past, Committed) and not is_note(path) and not session.screen.guarded:
        path = _known_only_to_git(past, file) or path
    name = past.name_then(path)
    text = past.text(name) if is_note(name) else None
    if text is None:
        raise NotFoundError(f"there is no note {file}" if at is None else f"there was no note {file} at {at}")
    if past.is_purged(name):
        raise NotFoundError(f"what {path} said at {at} is not known, as its history was purged")
    if at is None:
        session.mark_read(node.id for node in session.store.nodes.in_file(path)[:1])
    result: ShowResult = {"file": path, "text": text}
    if name != path:
        result["file_then"] = name
    if isinstance(past, Committed):
        result["commit"] = past.commit.name
    elif isinstance(past, Recorded):
        result["snapshot_id"] = past.snapshot_id
    if expand:
        expansion = Expansion(past, name)
        result["text"] = expansion.text()
        if expansion.problems:
            result["note"] = f"not expanded: {some_of(list(expansion.problems))}"
    return result


def _past(session: Session, at: int | str) -> Past:
    moment = moment_of(session, "at", at)
    if moment.time is None:
        return Recorded(session, snapshot_of(session, "at", at).id)
    past = past_at(session, moment)
    if past is None:
        first = session.store.history.first()
        begins = f"history begins at {when(first.created_at)}" if first else "there is no history yet"
        raise NotFoundError(f"nothing is known of {at}: {begins}, and git has no commit by then")
    return past


def _known_only_to_git(past: Committed, name: str) -> str | None:
    """The path of a note that went before our history began."""
    notes = filter(is_note, past.commit.blobs)
    paths = [path for path in notes if fold(f"/{without_suffix(path)}").endswith(fold(f"/{name}"))]
    if len(paths) > 1:
        raise UsageError(f"{name} fits several notes, so give one of these: {some_of(paths)}", code=AMBIGUOUS)
    return paths[0] if paths else None
