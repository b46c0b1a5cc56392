"""A snapshot's message as a person reads it, with words in place of ids."""

import posixpath
import re

from remind_ls.store.history.snapshots import Snapshot
from remind_ls.syntax.file_formats import without_suffix
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.text.display import when
from remind_ls.verbs.session import Session

_WORDS = {
    "summarize": "summarize {}",
    "write": "rewrite {}",
    "forget": "forget {}",
    "accept": "accept the revision of {}",
    "discard": "discard the revision of {}",
    "remember": "remember {}",
    "update": "update {}",
    "supersede": "supersede {}",
    "delete": "delete {}",
    "restore": "restore {}",
    "todo": "mark {} as to do",
    "in_progress": "start {}",
    "blocked": "mark {} as blocked",
    "done": "complete {}",
}
_ON_AN_ITEM = re.compile(rf"\b({'|'.join(_WORDS)})(?::[a-z]+)?:([\w-]+)$")
_GOING_BACK = re.compile(r"(rollback to|revert) (\d{1,18})$")
_LONGEST_QUOTE = 40


def title_of(session: Session, snapshot: Snapshot) -> str:
    """An agent keeps the ids, since the words might be private."""
    if session.screen.guarded:
        return session.screen.titles([snapshot])[0]

    def on_an_item(found: re.Match[str]) -> str:
        words = _words_of(session, found[2])
        return _WORDS[found[1]].format(f"“{shorten(words, _LONGEST_QUOTE)}”" if words else "an item")

    def going_back(found: re.Match[str]) -> str:
        other = session.store.history.get(int(found[2]))
        verb = "roll back to" if found[1] != "revert" else "undo the change of"
        return f"{verb} {when(other.created_at) if other else 'an earlier time'}"

    message = _ON_AN_ITEM.sub(on_an_item, _GOING_BACK.sub(going_back, snapshot.message))
    return re.sub(r"^write:", "write to ", re.sub(r"^personal:(\w+)", r"personal memory: \1", message))


def _words_of(session: Session, item_id: str) -> str:
    store = session.store
    if node := store.nodes.get(item_id):
        return node.label
    for episode in store.episodes.by_ids([item_id], ()):
        return " ".join(episode.read().content.split())
    for concept in store.episodes.concepts.by_ids([item_id], ()):
        return without_suffix(posixpath.basename(concept.path))
    return ""
