"""The tables behind `history/packs.py`."""

import sqlite3

from remind_ls.syntax.markdown.private_flag import may_say_private


def _mark_maybe_private(db: sqlite3.Connection) -> None:
    changes = db.execute("SELECT id, old_text FROM changes WHERE old_text IS NOT NULL")
    marked = [(change_id,) for change_id, old_text in changes if may_say_private(old_text)]
    db.executemany("UPDATE changes SET maybe_private = 1 WHERE id = ?", marked)


VERSION_2 = (
    # `digest` is of the unpacked bytes. With a `base_id`, `data` is a delta from that pack.
    """CREATE TABLE packs (
        id INTEGER PRIMARY KEY, file_id INTEGER NOT NULL, base_id INTEGER, digest BLOB NOT NULL, data BLOB NOT NULL
    )""",
    "CREATE INDEX packs_by_file ON packs (file_id, base_id)",
    "ALTER TABLE changes ADD COLUMN pack_id INTEGER",
    "ALTER TABLE changes ADD COLUMN pack_start INTEGER",
    "ALTER TABLE changes ADD COLUMN pack_end INTEGER",
    "CREATE INDEX changes_by_pack ON changes (pack_id) WHERE pack_id IS NOT NULL",
    # Those that hold text which is to be erased. It is empty between transactions.
    "CREATE TABLE spoiled_packs (id INTEGER PRIMARY KEY)",
    """CREATE TRIGGER pack_spoiled AFTER DELETE ON changes WHEN old.pack_id IS NOT NULL
       BEGIN INSERT OR IGNORE INTO spoiled_packs VALUES (old.pack_id); END""",
    # An index cannot look into a pack.
    "ALTER TABLE changes ADD COLUMN maybe_private INTEGER NOT NULL DEFAULT 0",
    _mark_maybe_private,
    "DROP INDEX changes_maybe_private",
    "CREATE INDEX changes_maybe_private ON changes (snapshot_id) WHERE maybe_private",
    # So that a query which overlooks packs fails.
    "ALTER TABLE changes RENAME COLUMN old_text TO inline_text",
)
