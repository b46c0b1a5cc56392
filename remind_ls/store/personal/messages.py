"""The messages of conversations, and what personal memory keeps beside them."""

import sqlite3
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from xxhash import xxh64_intdigest

from remind_ls.store.connection import EACH, Table, each
from remind_ls.store.personal.entries import Entries, Events
from remind_ls.store.search.fulltext import FullText, Translation
from remind_ls.syntax.query.dates import named_date
from remind_ls.syntax.query.parser import Query

QUIET_ROLES, QUIET_WEIGHT = ("tool", "system"), 0.5
"""In a search, what a tool printed counts for less than what was said."""
ANSWER_WEIGHT = 0.5
"""The least that a long answer of the assistant counts for."""
DATED_WEIGHT = 1.5
"""What a message counts for if it was said on the date that the query names."""
_COLUMNS = "conversation, role, content, created_at, source, workspace, id"
_PAGE = 500
_LOOK_BACK = 200


class Message(NamedTuple):
    conversation: str
    role: str
    content: str
    created_at: float
    source: str
    workspace: str
    id: int = 0

    @property
    def hash(self) -> int:
        return xxh64_intdigest(f"{self.role == 'assistant'} {self.content}".encode()) >> 1


class Sighting(NamedTuple):
    conversation: str
    workspace: str
    said_at: float


class Messages(Table):
    def __init__(self, db: sqlite3.Connection) -> None:
        super().__init__(db)
        self._words = FullText(db, "message_words")
        self.entries = Entries(db)
        self.events = Events(db)

    def add(self, message: Message) -> int:
        insert = f"INSERT INTO messages ({_COLUMNS}, hash) VALUES (?, ?, ?, ?, ?, ?, NULL, ?)"
        key = self._db.execute(insert, (*message[:-1], message.hash)).lastrowid
        assert key
        self._words.add([(key, message.content)])
        return key

    def copies(self, message: Message) -> int:
        """How often its conversation holds the same words from the same side."""
        query = "SELECT count(*) FROM messages WHERE hash = ? AND conversation = ?"
        return int(self._value(query, message.hash, message.conversation))

    def is_elsewhere(self, message: Message) -> bool:
        """Whether another conversation holds it with the very same time."""
        query = "SELECT 1 FROM messages WHERE hash = ? AND created_at = ? AND conversation != ? LIMIT 1"
        return bool(self._value(query, message.hash, message.created_at, message.conversation))

    def is_elsewhere_in_workspace(self, message: Message) -> bool:
        """Whether another conversation of its workspace holds it, from any time."""
        query = "SELECT 1 FROM messages WHERE hash = ? AND workspace = ? AND conversation != ? LIMIT 1"
        return bool(self._value(query, message.hash, message.workspace, message.conversation))

    def conversations(self) -> list[str]:
        return self._values("SELECT DISTINCT conversation FROM messages")

    def workspaces(self) -> list[str]:
        return self._values("SELECT DISTINCT workspace FROM messages")

    def around(self, message: Message, count: int) -> tuple[list[Message], list[Message]]:
        """What was said before it and after it in its conversation, the nearest first. Tools' output is passed over.

        By time, since an import may fill in what a hook had not recorded.
        """

        def side(comparison: str, order: str) -> list[Message]:
            query = f"""SELECT {_COLUMNS} FROM messages
                        WHERE conversation = ? AND role NOT IN {QUIET_ROLES} AND (created_at, id) {comparison} (?, ?)
                        ORDER BY created_at {order}, id {order} LIMIT ?"""
            rows = self._rows(query, message.conversation, message.created_at, message.id, count)
            return list(map(Message._make, rows))

        return side("<", "DESC"), side(">", "ASC")

    def last_id(self) -> int:
        return int(self._value("SELECT coalesce(max(id), 0) FROM messages"))

    def usual_length(self) -> float:
        """That of the latest messages, in characters."""
        query = f"SELECT avg(length(content)) FROM (SELECT content FROM messages ORDER BY id DESC LIMIT {_LOOK_BACK})"
        return float(self._value(query) or 1)

    def between(self, after: int, last: int) -> Iterator[Message]:
        """In pages, so that no cursor stays open while the caller works."""
        query = f"SELECT {_COLUMNS} FROM messages WHERE id > ? AND id <= ? ORDER BY id LIMIT {_PAGE}"
        while rows := self._rows(query, after, last):
            yield from map(Message._make, rows)
            after = rows[-1][-1]

    def others_said(self, words: str, before: Message, *, tools_only: bool) -> bool:
        """Whether these words came up shortly before a message, from someone who is not the user."""
        query = f"""SELECT 1 FROM (SELECT role, content FROM messages WHERE conversation = ? AND id < ?
                                   ORDER BY id DESC LIMIT {_LOOK_BACK})
                    WHERE role NOT IN ('user', ?) AND instr(lower(content), lower(?)) LIMIT 1"""
        return bool(self._value(query, before.conversation, before.id, "assistant" if tools_only else "", words))

    def latest(self, limit: int, workspaces: Sequence[str] | None = None) -> list[Message]:
        query = f"SELECT {_COLUMNS} FROM messages WHERE ? OR workspace IN {EACH} ORDER BY id DESC LIMIT ?"
        return list(map(Message._make, self._rows(query, workspaces is None, each(workspaces or ()), limit)))

    def search(
        self, query: Query, limit: int, workspaces: Sequence[str] | None = None
    ) -> tuple[list[Message], dict[str, int]]:
        """The likeliest matches, for the ranker to order, and how many messages hold each word of the query."""
        translation = Translation(self._words, query.language)
        named = named_date(query.text)
        rows = self._rows(
            f"""SELECT {_COLUMNS} FROM message_words JOIN messages ON id = message_words.rowid
                WHERE message_words MATCH ? AND (? OR workspace IN {EACH})
                ORDER BY bm25(message_words)
                         * iif(role IN {QUIET_ROLES}, {QUIET_WEIGHT}, 1)
                         * iif(role = 'assistant', {(1 + ANSWER_WEIGHT) / 2}, 1)
                         * iif(? AND date(created_at, 'unixepoch', 'localtime') GLOB ?, {DATED_WEIGHT}, 1),
                         created_at DESC LIMIT ?""",
            *(translation.of_query(query), workspaces is None, each(workspaces or ())),
            *(named is not None, named.pattern if named else "", limit),
        )
        words = {term.words[0] for term in query.terms if len(term.words) == 1}
        frequencies = {word: sum(translation.forms(word).values()) for word in words}
        return list(map(Message._make, rows)), frequencies

    def erase(self, conversation: str) -> int:
        rows = self._rows("DELETE FROM messages WHERE conversation = ? RETURNING id, content", conversation)
        self._words.remove(rows)
        self._rows("INSERT INTO message_words (message_words) VALUES ('optimize')")  # Or the words would stay.
        self._rows("DELETE FROM sightings WHERE conversation = ?", conversation)
        return len(rows)

    def rebuild_words(self) -> None:
        self._words.clear()
        for message in self.between(0, self.last_id()):
            self._words.add([(message.id, message.content)])

    def from_source(self, source: str, workspace: str) -> list[Message]:
        query = f"SELECT {_COLUMNS} FROM messages WHERE source = ? AND workspace = ?"
        return list(map(Message._make, self._rows(query, source, workspace)))

    def texts_during(self, source: str, workspace: str, start: float, end: float) -> list[str]:
        query = "SELECT content FROM messages WHERE source = ? AND workspace = ? AND created_at >= ? AND created_at < ?"
        return self._values(query, source, workspace, start, end)

    def reword(self, changes: Sequence[tuple[Message, str]]) -> None:
        """Give messages other texts, and keep no word of the old ones."""
        self._words.remove([(old.id, old.content) for old, _ in changes])
        for old, text in changes:
            self._rows(
                "UPDATE messages SET content = ?, hash = ? WHERE id = ?", text, old._replace(content=text).hash, old.id
            )
        self._words.add([(old.id, text) for old, text in changes])
        self._rows("INSERT INTO message_words (message_words) VALUES ('optimize')")

    def sightings(self, key: str) -> list[Sighting]:
        query = "SELECT conversation, workspace, said_at FROM sightings WHERE key = ?"
        return list(map(Sighting._make, self._rows(query, key)))

    def add_sighting(self, key: str, sighting: Sighting) -> None:
        self._rows("INSERT OR REPLACE INTO sightings VALUES (?, ?, ?, ?)", key, *sighting)
