"""The one place that turns what a caller wrote into an item: an id, a place, or a note's path, name, title or alias.

A node's id, a whole id of an episode or a concept, a place and a path each mean one thing. Anything shorter must fit
just one item, or it is an error that lists those that it fits.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from remind_ls.errors import NotFoundError, RemindError, UsageError
from remind_ls.store.history.revisions import BY_RECORD
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.syntax.file_formats import is_note, without_suffix
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.names import fold, name_key
from remind_ls.text.patterns import lazy_regex
from remind_ls.workspace.locations import personal_folder

if TYPE_CHECKING:
    from remind_ls.verbs.session import Session

ENTRY_PREFIX = "personal:"
MESSAGE_PREFIX = "message:"
SHORTEST_PREFIX = 6
AMBIGUOUS = "ambiguous-name"
WRONG_KIND = "wrong-kind"

PLACE = lazy_regex(r"(.+):(\d{1,9})")
_MESSAGE_NUMBER = lazy_regex(r"[0-9]{1,18}")
_USER_ITEM_ID = lazy_regex(rf"{ENTRY_PREFIX}[0-9a-f]+|{MESSAGE_PREFIX}{_MESSAGE_NUMBER.pattern}")
_MOST_CANDIDATES_LISTED = 10


class Item(NamedTuple):
    """Something in this workspace. Personal entries and messages are found by `personal.items`."""

    node: NodeRow
    """Its block. For a whole note or a concept, that is the first one after the front matter."""
    is_whole_note: bool = False
    episode_id: str | None = None
    """If one episode was named. A list that was written by hand is one block with several."""


def find_item(session: "Session", name: str, *, even_hidden: bool = False) -> Item:
    """Call while `reading`. `even_hidden` also finds what was removed, forgotten or deleted."""
    if not name:
        raise UsageError("an id, a place such as notes.md:12, or a note's name is needed")
    node = session.store.nodes.get(name)
    item = Item(node) if node else _lookup(session, name)
    if item is None or session.screen.hides(item.node.path):
        raise NotFoundError(f"item not found: {name}{did_you_mean(session, name)}", code="no-node")
    if not even_hidden:
        _require_current(session, name, item)
    return item


def did_you_mean(session: "Session", name: str) -> str:
    """For a person, the end of an error about a name that means nothing, if some note is called nearly so."""
    if not session.by_person:
        return ""
    from rapidfuzz import fuzz, process

    names = {path: name_key(without_suffix(path)) for path in session.store.files.present() if is_note(path)}
    close = process.extractOne(name_key(without_suffix(shorten(name))), names, scorer=fuzz.ratio, score_cutoff=80)
    return f"; did you mean {close[2]}?" if close else ""


def user_item_id(session: "Session", name: str) -> str | None:
    """What to give to `personal.items`, if a name is that of a personal entry or a message."""
    if _is_user_item(session, name):
        return name
    if _MESSAGE_NUMBER.fullmatch(name):  # As `session_search` gives it. A note may be called so too.
        try:
            with session.reading():
                find_item(session, name, even_hidden=True)
        except NotFoundError:
            return MESSAGE_PREFIX + name
    return None


def find_file(session: "Session", name: str, *, folders: bool = False, past: bool = False, exact: bool = False) -> str:
    """The path of the file that a name means. If it means none, the name as a path, for the caller to refuse.

    folders: a folder's path will do too.
    past: so will a file that only history has.
    exact: for a verb that moves, restores or erases a whole file. Then a mistyped path is not taken for a name, and a
        block does not stand for the note that it is in.
    """
    _refuse_user_scope(session, name)
    store = session.store
    path = session.path_of(name)
    known = store.files.under(path, present_only=not past)
    if path in known or path in session.workspace.buffers.drafts:
        return path
    if folders and (known or path == "." or os.path.lexists(session.workspace.locate(path))):
        return path
    if exact and (is_note(name) or "/" in name or os.sep in name):
        return path
    notes = _notes_named(session, _without_brackets(name), past=past)
    if notes:
        return _only(name, notes)
    with suppress(NotFoundError):
        item = find_item(session, name, even_hidden=past)
        if exact and not item.is_whole_note:
            raise UsageError(f"{name} is only a part of {item.node.path}; name that file itself", code=WRONG_KIND)
        return item.node.path
    return path


def blocks_of(session: "Session", item: Item) -> list[NodeRow]:
    """An item's block, or all those of a whole note that are not forgotten."""
    if not item.is_whole_note:
        return [item.node]
    return [node for node in session.store.nodes.in_file(item.node.path) if node.role != "forgotten"]


def episode_ids_of(session: "Session", item: Item) -> list[str]:
    """The episode that an item is, deleted or not, or those that its block holds. None for a whole note."""
    if item.episode_id:
        return [item.episode_id]
    if item.is_whole_note or item.node.removed_at is not None:
        return []
    return session.store.episodes.ids_between(item.node.file_id, item.node.line, item.node.end_line)


def concept_id_of(session: "Session", item: Item) -> str | None:
    """The concept that an item is or is a part of, deleted or not."""
    return session.store.episodes.concepts.id_of_file(item.node.file_id)


def _lookup(session: "Session", name: str) -> Item | None:
    _refuse_user_scope(session, name)
    found = _episode(session, name) or _concept(session, name)
    if found:
        return found
    place = PLACE.fullmatch(name)
    if not place:
        return _by_path(session, name) or _by_short_name(session, name)
    try:
        return _at_place(session, place[1], int(place[2]))
    except RemindError:
        found = _by_short_name(session, name)  # A title may end in a time of day.
        if found is None:
            raise
        return found


def _episode(session: "Session", episode_id: str) -> Item | None:
    rows = session.store.episodes.by_ids([episode_id], session.screen.hidden_file_ids())
    node = session.store.nodes.get(rows[0].node_id) if rows else None
    return Item(node, episode_id=episode_id) if node else None


def _concept(session: "Session", concept_id: str) -> Item | None:
    rows = session.store.episodes.concepts.by_ids([concept_id], session.screen.hidden_file_ids())
    return _whole_note(session, rows[0].path) if rows else None


def _at_place(session: "Session", file: str, line: int) -> Item:
    path = session.path_of(file)
    row = session.store.files.get(path)
    if row is None or not row.present or session.screen.hides(path):
        notes = _notes_named(session, file)
        file = _only(file, notes) if notes else file
    node = session.node_at(file, line)
    if node is None:
        raise NotFoundError(f"there is no block at {file}:{line}", code="no-node")
    episode_ids = session.store.episodes.ids_between(node.file_id, node.line, line - 1)
    return Item(node, episode_id=episode_ids[-1] if episode_ids else None)


def _by_path(session: "Session", name: str) -> Item | None:
    try:
        path = session.path_of(name)
    except UsageError:
        if is_note(name):
            raise
        return None
    row = session.store.files.get(path)
    if row is None or session.screen.hides(path):
        return None
    if not row.present:
        raise NotFoundError(f"{name} was removed or moved; `snapshots` with that file shows when")
    return _whole_note(session, path)


def _by_short_name(session: "Session", name: str) -> Item | None:
    """By the start of an id, or as a wiki link names a note or a heading or block in one."""
    ids = []
    if len(name) >= SHORTEST_PREFIX:
        episodes = session.store.episodes
        hidden = session.screen.hidden_file_ids()
        ids = episodes.ids_from(name, hidden) + episodes.concepts.ids_from(name, hidden)
    name = _without_brackets(name)
    notes = _notes_named(session, name)
    if ids or notes:
        meant = _only(name, ids + notes)
        return _whole_note(session, meant) if notes else _episode(session, meant) or _concept(session, meant)
    note, _, fragment = name.partition("#")
    notes = _notes_named(session, note) if fragment else []
    if not notes:
        return None
    path = note if note in notes else _only(note, notes)
    outline = session.store.files.outline(path)
    place = outline.under(session.workspace.dialects.of(path).anchors).find(fragment) if outline else None
    if place is None or session.screen.text(place.name) != place.name:
        raise NotFoundError(f"{path} has no heading or block {shorten(fragment)!r}; `tree` shows what it has")
    return _at_place(session, path, place.line + 1)


def _notes_named(session: "Session", name: str, *, past: bool = False) -> list[str]:
    """The files whose path ends in a name, or else the notes that have it as an alias or a title. None is hidden."""
    files = session.store.files
    screen = session.screen
    wanted = fold(name)
    rows = files.named(name_key(name), ("file", "alias", "title")) if name.strip() else []
    paths = [path for kind, _, path in rows if kind == "file"]
    if past:
        renamed = {path for _, _, path in files.renames()}  # Their history goes on under the new name.
        paths += (path for path in files.paths().values() if path not in renamed)
    by_file_name = _shown(session, (path for path in paths if _ends_in(fold(path), wanted)))
    if by_file_name:
        return by_file_name
    # A title with a secret in it must not confirm a guess at that.
    titled = (
        path for kind, other, path in rows if kind != "file" and fold(other) == wanted == fold(screen.text(other))
    )
    return _shown(session, titled)


def _shown(session: "Session", paths: Iterable[str]) -> list[str]:
    return sorted(path for path in set(paths) if not session.screen.hides(path))


def _ends_in(path: str, name: str) -> bool:
    return any(f"/{spelling}".endswith(f"/{name}") for spelling in (path, without_suffix(path)))


def _without_brackets(name: str) -> str:
    return name[2:-2].partition("|")[0] if name.startswith("[[") and name.endswith("]]") else name


def _only(name: str, candidates: list[str]) -> str:
    if len(candidates) == 1:
        return candidates[0]
    listed = ", ".join(candidates[:_MOST_CANDIDATES_LISTED])
    if len(candidates) > _MOST_CANDIDATES_LISTED:
        listed += f" and {len(candidates) - _MOST_CANDIDATES_LISTED} more"
    raise UsageError(f"{name} fits several items, so give one of these: {listed}", code=AMBIGUOUS)


def _whole_note(session: "Session", path: str) -> Item:
    store = session.store
    row = store.files.get(path)
    if row and store.episodes.concepts.is_outdated(row.id):
        current = _concept(session, store.episodes.concepts.id_of_file(row.id) or "")
        if current:
            return current
    top = store.nodes.get(row.top_id) if row and row.top_id else None
    if top is None or top.role == "forgotten":
        nodes = store.nodes.in_file(path)
        if not nodes:
            raise NotFoundError(f"{path} has no text that is indexed; `backlinks` shows what links to it")
        remembered = [node for node in nodes if node.role != "forgotten" and node.type != "preamble"]
        top = remembered[0] if remembered else top or nodes[0]
    return Item(top, is_whole_note=True)


def _require_current(session: "Session", name: str, item: Item) -> None:
    node = item.node
    if node.removed_at is not None:
        raise NotFoundError(
            f"block {name} was removed from {node.path}; `history` shows when",
            code="node-removed",
            fields={"node_id": node.id, "file": node.path},
        )
    if node.role == "forgotten" and node.revision_id == BY_RECORD:
        raise NotFoundError(f"{name} is from an earlier version of a concept; `inspect` lists the present ones")
    if node.role == "forgotten":
        raise NotFoundError(
            f"block {name} was forgotten; `discard` on {node.owner_id} brings it back",
            code="node-forgotten",
            fields={"node_id": node.id, "owner_id": node.owner_id},
        )
    episodes = session.store.episodes
    if item.episode_id and episodes.is_deleted(item.episode_id):
        raise NotFoundError(f"episode {item.episode_id} was deleted; `restore-episode` brings it back")
    concept_id = concept_id_of(session, item) if item.is_whole_note else None
    if concept_id and any(row.deleted for row in episodes.concepts.by_ids([concept_id], ())):
        raise NotFoundError(f"concept {concept_id} was deleted; `restore-concept` brings it back")


def _is_user_item(session: "Session", name: str) -> bool:
    """By its id, or by its place in a personal note while another workspace is open."""
    if _USER_ITEM_ID.fullmatch(name):
        return True
    place = PLACE.fullmatch(name)
    return place is not None and _is_personal_note(session, place[1])


def _is_personal_note(session: "Session", path: str) -> bool:
    """False while the personal folder is the open workspace, where its notes are like any others."""
    if not os.path.isabs(path):
        return False
    folder = personal_folder(session.workspace.home)
    return os.path.dirname(path) == str(folder) and session.workspace.root.path != folder


def _refuse_user_scope(session: "Session", name: str) -> None:
    """For a verb that takes only what is in the workspace."""
    if is_note(name) and _is_personal_note(session, name):
        reason = f"{name} is a personal note, and its folder is a workspace of its own; give that as `--root`"
    elif not _is_user_item(session, name):
        return
    elif name.startswith(MESSAGE_PREFIX):
        reason = (
            f"{name} is a message, which is in no note and has no links, temperature or history; "
            "`fetch` and `similar` take one, and `messages purge` erases its conversation"
        )
    else:
        reason = (
            f"{name} is a personal entry, which is outside this workspace's links, temperatures and snapshots; "
            "`fetch`, `similar`, `pin`, `unpin`, `write`, `forget` and `history` take one"
        )
        if not session.screen.guarded:
            reason += f", and others take its place with `--root` {personal_folder(session.workspace.home)}"
    raise UsageError(reason, code=WRONG_KIND)
