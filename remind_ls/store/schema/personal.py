"""The tables for messages and audit events. Only the personal workspace fills them."""

from remind_ls.store.schema.search import full_text

VERSION_1: tuple[str, ...] = (
    # An id is never used again, because consolidation goes on from the last one that it read.
    """CREATE TABLE messages (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        conversation TEXT NOT NULL,
        role TEXT NOT NULL,
        content TEXT NOT NULL,
        created_at REAL NOT NULL,
        source TEXT NOT NULL,
        workspace TEXT NOT NULL,
        hash INTEGER NOT NULL
    )""",
    "CREATE INDEX messages_by_conversation ON messages (conversation)",
    "CREATE INDEX messages_by_hash ON messages (hash, conversation)",
    *full_text("message_words"),
    # A statement that waits to be heard in another conversation.
    """CREATE TABLE sightings (
        key TEXT NOT NULL,
        conversation TEXT NOT NULL,
        workspace TEXT NOT NULL,
        said_at REAL NOT NULL,
        PRIMARY KEY (key, conversation)
    ) WITHOUT ROWID""",
    # What MEMORY.md and USER.md cannot hold about a line. A row outlives its line, as a node's does.
    """CREATE TABLE entries (
        target TEXT NOT NULL,
        text TEXT NOT NULL,
        said_at REAL NOT NULL,
        uses REAL NOT NULL,
        used_at REAL NOT NULL,
        pinned INTEGER NOT NULL,
        gone_at REAL,
        archived INTEGER NOT NULL,
        PRIMARY KEY (target, text)
    ) WITHOUT ROWID""",
    # An event is stored before its files are written, with the snapshot that was then the latest.
    """CREATE TABLE events (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        type TEXT NOT NULL,
        created_at REAL NOT NULL,
        author TEXT NOT NULL,
        workspace TEXT NOT NULL,
        snapshot_id INTEGER,
        payload TEXT NOT NULL,
        pending_after INTEGER
    )""",
    "CREATE INDEX events_pending ON events (pending_after) WHERE pending_after IS NOT NULL",
)

VERSION_2 = (
    "CREATE INDEX messages_by_workspace ON messages (workspace)",
    "ALTER TABLE entries ADD COLUMN agent_may_unpin INTEGER NOT NULL DEFAULT 0",
    "UPDATE entries SET agent_may_unpin = 1 WHERE pinned",
)
