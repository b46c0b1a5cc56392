"""The tables that index episodes and concepts. All but the last two only repeat what the notes say."""

import os
import sqlite3

VERSION_1: tuple[str, ...] = (
    # Of several copies of one episode, as a sync conflict leaves, all but the latest are shadowed.
    """CREATE TABLE episodes (
        key INTEGER PRIMARY KEY,
        id TEXT NOT NULL,
        file_id INTEGER NOT NULL,
        line INTEGER NOT NULL,
        type TEXT NOT NULL,
        status TEXT NOT NULL,
        created REAL NOT NULL,
        changed REAL NOT NULL,
        deleted REAL,
        mark TEXT NOT NULL,
        said INTEGER NOT NULL,
        shadowed INTEGER NOT NULL DEFAULT 0,
        source TEXT NOT NULL
    )""",
    "CREATE INDEX episodes_by_id ON episodes (id)",
    "CREATE INDEX episodes_by_place ON episodes (file_id, line)",
    "CREATE INDEX episodes_by_time ON episodes (created)",
    "CREATE INDEX episodes_by_type ON episodes (type, created)",
    "CREATE INDEX episodes_by_text ON episodes (said)",
    """CREATE TABLE mentions (
        entity TEXT NOT NULL, episode_key INTEGER NOT NULL, name TEXT NOT NULL, PRIMARY KEY (entity, episode_key)
    ) WITHOUT ROWID""",
    "CREATE INDEX mentions_by_episode ON mentions (episode_key)",
    """CREATE TABLE concepts (
        file_id INTEGER PRIMARY KEY,
        id TEXT NOT NULL,
        name TEXT NOT NULL,
        title TEXT NOT NULL,
        confidence REAL NOT NULL,
        updated REAL NOT NULL,
        deleted REAL,
        source TEXT NOT NULL
    )""",
    "CREATE INDEX concepts_by_id ON concepts (id)",
    "CREATE INDEX concepts_by_name ON concepts (name)",
    "CREATE INDEX concepts_by_title ON concepts (title)",
    """CREATE TABLE concept_links (
        target TEXT NOT NULL, type TEXT NOT NULL, file_id INTEGER NOT NULL, PRIMARY KEY (target, type, file_id)
    ) WITHOUT ROWID""",
    "CREATE INDEX concept_links_by_file ON concept_links (file_id)",
    # An episode is consolidated while a note has taken it in with the mark that it has now.
    """CREATE TABLE taken_in (
        episode_id TEXT NOT NULL,
        file_id INTEGER NOT NULL,
        mark TEXT NOT NULL,
        cited INTEGER NOT NULL,
        PRIMARY KEY (episode_id, file_id, mark)
    ) WITHOUT ROWID""",
    "CREATE INDEX taken_in_by_file ON taken_in (file_id)",
    """CREATE TABLE concept_use (
        id TEXT PRIMARY KEY, decay REAL NOT NULL, count INTEGER NOT NULL, last_at REAL
    ) WITHOUT ROWID""",
    """CREATE TABLE ingested (
        id INTEGER PRIMARY KEY AUTOINCREMENT, text TEXT NOT NULL, source TEXT NOT NULL, added_at REAL NOT NULL
    )""",
)


def _add_writer_token(db: sqlite3.Connection) -> None:
    """The token is part of the names of the episode notes that are written through this database."""
    db.execute("INSERT OR IGNORE INTO meta VALUES ('episode writer', ?)", (f"w{os.urandom(6).hex()}",))


VERSION_2 = (
    # Format 1 made the token when the first episode was written.
    "INSERT INTO meta SELECT 'has written episodes', 1 FROM meta WHERE key = 'episode writer'",
    _add_writer_token,
    # While git has a conflict over an episode, each side of it has a row.
    "ALTER TABLE episodes ADD COLUMN side TEXT NOT NULL DEFAULT ''",
    # Where records have changed an episode, `source` is what it is now, and this is what its note says.
    "ALTER TABLE episodes ADD COLUMN written TEXT",
    "ALTER TABLE concepts ADD COLUMN standing INTEGER NOT NULL DEFAULT 0",
    """CREATE TABLE episode_changes (
        episode_id TEXT NOT NULL,
        source TEXT NOT NULL,
        side TEXT NOT NULL,
        file_id INTEGER NOT NULL,
        line INTEGER NOT NULL,
        id TEXT NOT NULL,
        created REAL NOT NULL
    )""",
    "CREATE INDEX episode_changes_by_episode ON episode_changes (episode_id)",
    "CREATE INDEX episode_changes_by_file ON episode_changes (file_id)",
    "CREATE TABLE merged_episodes (id TEXT PRIMARY KEY, merged TEXT NOT NULL, contested INTEGER NOT NULL)",
    "CREATE INDEX contested_episodes ON merged_episodes (id) WHERE contested",
    """CREATE TABLE shared_pins (
        target TEXT NOT NULL, file_id INTEGER NOT NULL, turn INTEGER NOT NULL, PRIMARY KEY (target, file_id)
    ) WITHOUT ROWID""",
    "CREATE TABLE applied_pins (target TEXT PRIMARY KEY, turn INTEGER NOT NULL) WITHOUT ROWID",
)
