"""The tables for files, nodes, links and history."""

import sqlite3
import struct

VERSION_1 = (
    "CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID",
    "CREATE TABLE clock (decay REAL NOT NULL, ticked_at REAL NOT NULL)",
    "INSERT INTO clock VALUES (0, 0)",
    # A row stands for a path, and outlives its file so that history can refer to it.
    """CREATE TABLE files (
        id INTEGER PRIMARY KEY,
        path TEXT NOT NULL UNIQUE,
        present INTEGER NOT NULL,
        stamp TEXT NOT NULL DEFAULT '',
        hash INTEGER,
        digest INTEGER,
        top_id TEXT,
        unseen_until INTEGER NOT NULL DEFAULT 0,
        mode INTEGER NOT NULL DEFAULT 0,
        outline TEXT,
        problem TEXT NOT NULL DEFAULT ''
    )""",
    "CREATE INDEX removed_files_by_hash ON files (hash) WHERE NOT present",
    """CREATE TABLE names (
        key TEXT NOT NULL,
        kind TEXT NOT NULL,
        name TEXT NOT NULL,
        file_id INTEGER NOT NULL,
        PRIMARY KEY (key, kind, name, file_id)
    ) WITHOUT ROWID""",
    "CREATE INDEX names_by_file ON names (file_id)",
    """CREATE TABLE tags (
        key TEXT NOT NULL,
        file_id INTEGER NOT NULL,
        span BLOB NOT NULL,
        name TEXT NOT NULL,
        PRIMARY KEY (key, file_id, span)
    ) WITHOUT ROWID""",
    "CREATE INDEX tags_by_file ON tags (file_id)",
    # A removed node stays, so that its text finds its id again when it comes back.
    """CREATE TABLE nodes (
        key INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        file_id INTEGER NOT NULL,
        parent_id TEXT,
        depth INTEGER NOT NULL,
        line INTEGER NOT NULL,
        type TEXT NOT NULL,
        label TEXT NOT NULL,
        hash INTEGER NOT NULL,
        tokens INTEGER NOT NULL,
        estimated INTEGER NOT NULL,
        heat REAL NOT NULL,
        heat_clock REAL NOT NULL,
        warmth REAL NOT NULL,
        pinned INTEGER NOT NULL,
        access_count INTEGER NOT NULL DEFAULT 0,
        last_accessed_at REAL,
        created_at REAL NOT NULL,
        updated_at REAL NOT NULL,
        removed_at REAL,
        format TEXT NOT NULL DEFAULT 'plain',
        source_height INTEGER NOT NULL DEFAULT 0,
        nth INTEGER NOT NULL DEFAULT 0,
        content TEXT NOT NULL
    )""",
    "CREATE INDEX nodes_by_place ON nodes (file_id, line, nth) WHERE removed_at IS NULL",
    "CREATE INDEX nodes_by_hash ON nodes (hash) WHERE removed_at IS NULL",
    "CREATE INDEX nodes_by_warmth ON nodes (warmth) WHERE removed_at IS NULL AND NOT pinned",
    "CREATE INDEX nodes_pinned ON nodes (file_id) WHERE removed_at IS NULL AND pinned",
    "CREATE INDEX nodes_estimated ON nodes (key) WHERE estimated",
    "CREATE INDEX removed_by_file ON nodes (file_id, removed_at) WHERE removed_at IS NOT NULL",
    "CREATE INDEX nodes_held ON nodes (removed_at) WHERE removed_at = created_at",
    "CREATE INDEX removed_by_hash ON nodes (hash) WHERE removed_at IS NOT NULL",
    "CREATE INDEX nodes_maybe_private ON nodes (file_id) WHERE line <= 2 AND instr(lower(content), 'private')",
    """CREATE TABLE relations (
        id INTEGER PRIMARY KEY,
        origin TEXT NOT NULL,
        source_id TEXT NOT NULL,
        file_id INTEGER,
        style TEXT NOT NULL,
        span BLOB,
        name TEXT NOT NULL,
        fragment TEXT NOT NULL,
        weight REAL NOT NULL,
        node_id TEXT NOT NULL,
        source TEXT NOT NULL,
        key TEXT NOT NULL,
        possible_id TEXT NOT NULL,
        target_file_id INTEGER,
        target_id TEXT,
        target_kind TEXT,
        target_name TEXT NOT NULL DEFAULT '',
        stale INTEGER NOT NULL DEFAULT 1
    )""",
    "CREATE INDEX relations_by_source ON relations (source_id)",
    "CREATE INDEX relations_by_file ON relations (file_id)",
    "CREATE INDEX relations_by_key ON relations (key)",
    "CREATE INDEX relations_by_target ON relations (target_id) WHERE target_id IS NOT NULL",
    "CREATE INDEX relations_by_target_file ON relations (target_file_id, target_kind)",
    "CREATE INDEX relations_by_possible_id ON relations (possible_id) WHERE possible_id != ''",
    "CREATE INDEX relations_stale ON relations (id) WHERE stale",
    """CREATE TABLE snapshots (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        run_id INTEGER NOT NULL,
        cursor_hash TEXT NOT NULL,
        message TEXT NOT NULL,
        author TEXT NOT NULL,
        git_head TEXT NOT NULL,
        created_at REAL NOT NULL
    )""",
    # A change to a file's text stores its old side only. The new side is the old side of the node's
    # next such change, or else the node's content.
    """CREATE TABLE changes (
        id INTEGER PRIMARY KEY,
        snapshot_id INTEGER NOT NULL,
        node_key INTEGER NOT NULL,
        op TEXT NOT NULL,
        file_id INTEGER NOT NULL,
        label TEXT NOT NULL,
        old_hash INTEGER,
        old_text TEXT,
        by_revision INTEGER NOT NULL,
        revised_text TEXT
    )""",
    "CREATE INDEX changes_by_snapshot ON changes (snapshot_id)",
    "CREATE INDEX changes_maybe_private ON changes (snapshot_id) WHERE instr(lower(old_text), 'private')",
    "CREATE INDEX changes_by_node ON changes (node_key)",
    "CREATE INDEX changes_by_old_hash ON changes (old_hash) WHERE old_hash IS NOT NULL",
    # No data means that the file was removed. A delta is relative to the file's next version.
    """CREATE TABLE versions (
        id INTEGER PRIMARY KEY,
        file_id INTEGER NOT NULL,
        snapshot_id INTEGER NOT NULL,
        renamed_from INTEGER,
        deltas_before INTEGER NOT NULL,
        is_delta INTEGER NOT NULL,
        data BLOB,
        UNIQUE (file_id, snapshot_id)
    )""",
    "CREATE INDEX versions_by_snapshot ON versions (snapshot_id)",
    "CREATE INDEX versions_renamed ON versions (snapshot_id) WHERE renamed_from IS NOT NULL",
    # Of files that have no versions, such as pictures.
    """CREATE TABLE moves (
        id INTEGER PRIMARY KEY,
        snapshot_id INTEGER NOT NULL,
        source TEXT NOT NULL,
        destination TEXT NOT NULL,
        stamp TEXT NOT NULL
    )""",
    "CREATE INDEX moves_by_snapshot ON moves (snapshot_id)",
    """CREATE TABLE revisions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        node_id TEXT NOT NULL,
        kind TEXT NOT NULL,
        text TEXT NOT NULL,
        base_hash INTEGER NOT NULL,
        author TEXT NOT NULL,
        created_at REAL NOT NULL,
        made_in INTEGER NOT NULL,
        ended_in INTEGER
    )""",
    "CREATE INDEX revisions_open ON revisions (node_id) WHERE ended_in IS NULL",
    # What the revisions in force do to each node. Rebuilt for a file whenever it or they change.
    """CREATE TABLE overrides (
        node_key INTEGER PRIMARY KEY,
        file_id INTEGER NOT NULL,
        revision_id INTEGER NOT NULL,
        role TEXT NOT NULL,
        owner_id TEXT NOT NULL,
        label TEXT NOT NULL,
        tokens INTEGER NOT NULL,
        content TEXT NOT NULL
    )""",
    "CREATE INDEX overrides_by_file ON overrides (file_id)",
    """CREATE TABLE leases (
        path TEXT NOT NULL, holder TEXT NOT NULL, author TEXT NOT NULL, PRIMARY KEY (path, holder)
    ) WITHOUT ROWID""",
    """CREATE TABLE pending_writes (
        path TEXT NOT NULL,
        before_hash INTEGER,
        data BLOB,
        message TEXT NOT NULL,
        author TEXT NOT NULL,
        moved_to TEXT
    )""",
)


def _carry_tags(db: sqlite3.Connection) -> None:
    """A span of format 1 is two points of four numbers, each beginning with its line."""
    span = struct.Struct("<8I")
    for file_id, key, name, packed in db.execute("SELECT file_id, key, name, span FROM old_tags").fetchall():
        numbers = list(span.unpack(packed))
        line, numbers[0], numbers[4] = numbers[0], 0, numbers[4] - numbers[0]
        db.execute("INSERT INTO tags VALUES (?, ?, ?, ?, ?)", (file_id, key, name, line, span.pack(*numbers)))


_REFUSE_IF_LEANT_ON = """WHEN (
        SELECT first_key FROM versions WHERE last_key >= old.key ORDER BY last_key LIMIT 1) <= old.key
    BEGIN SELECT RAISE(ABORT, 'a version of a file still needs the text of this node'); END"""

VERSION_2 = (
    "ALTER TABLE revisions ADD COLUMN proposed INTEGER NOT NULL DEFAULT 0",
    # An agent may remove the pins and edges that agents made, and the older ones, whose author is unknown.
    "ALTER TABLE nodes ADD COLUMN agent_may_unpin INTEGER NOT NULL DEFAULT 0",
    "UPDATE nodes SET agent_may_unpin = 1 WHERE pinned",
    "ALTER TABLE relations ADD COLUMN agent_may_remove INTEGER NOT NULL DEFAULT 0",
    "UPDATE relations SET agent_may_remove = 1 WHERE origin = 'manual'",
    "ALTER TABLE relations ADD COLUMN form TEXT NOT NULL DEFAULT ''",
    # See `history/births.py`. The two keys bound those of the nodes that a snapshot added.
    "ALTER TABLE nodes ADD COLUMN born_in INTEGER NOT NULL DEFAULT 0",
    "ALTER TABLE snapshots ADD COLUMN born_from INTEGER",
    "ALTER TABLE snapshots ADD COLUMN born_to INTEGER",
    # These follow from the text.
    "UPDATE nodes SET label = '' WHERE type IN ('text', 'list') AND NOT source_height",
    # The key of such a link no longer holds the suffix. The compile that follows brings the rows back.
    "DELETE FROM relations WHERE origin = 'parsed' AND name LIKE '%.mdx'",
    # A span's lines count from `line`, which no index holds, so that moving the tags below an edit is cheap.
    "CREATE TABLE old_tags AS SELECT * FROM tags",
    "DROP TABLE tags",
    """CREATE TABLE tags (
        file_id INTEGER NOT NULL, key TEXT NOT NULL, name TEXT NOT NULL, line INTEGER NOT NULL, span BLOB NOT NULL
    )""",
    "CREATE INDEX tags_by_key ON tags (key, file_id, name)",
    "CREATE INDEX tags_by_file ON tags (file_id)",
    _carry_tags,
    "DROP TABLE old_tags",
    # The nodes that a version leans on: see `history/versions.py`. No two such ranges overlap.
    "ALTER TABLE versions ADD COLUMN first_key INTEGER",
    "ALTER TABLE versions ADD COLUMN last_key INTEGER",
    "CREATE INDEX versions_leaning ON versions (last_key, first_key) WHERE last_key IS NOT NULL",
    f"CREATE TRIGGER leant_on_rewritten BEFORE UPDATE OF content ON nodes {_REFUSE_IF_LEANT_ON}",
    f"CREATE TRIGGER leant_on_deleted BEFORE DELETE ON nodes {_REFUSE_IF_LEANT_ON}",
)
