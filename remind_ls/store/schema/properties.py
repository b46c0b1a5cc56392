"""The tables for properties, and for the times of files."""

VERSION_2 = (
    # The columns after the first are those of a `PropertyRow`. The compile that follows a migration fills it.
    """CREATE TABLE properties (
        file_id INTEGER NOT NULL,
        key TEXT NOT NULL,
        nth INTEGER NOT NULL,
        name TEXT NOT NULL,
        type TEXT NOT NULL,
        value TEXT NOT NULL,
        folded TEXT NOT NULL,
        number REAL,
        PRIMARY KEY (key, file_id, nth)
    ) WITHOUT ROWID""",
    "CREATE INDEX properties_by_file ON properties (file_id)",
    "CREATE INDEX properties_by_number ON properties (key, type, number)",
    "CREATE TABLE file_times (file_id INTEGER PRIMARY KEY, created REAL NOT NULL, modified REAL NOT NULL)",
    """INSERT INTO file_times SELECT file_id, min(created_at), max(created_at)
       FROM versions CROSS JOIN snapshots s ON s.id = snapshot_id GROUP BY file_id""",
    # The id of an erased file may be given to another.
    "CREATE TRIGGER file_erased AFTER DELETE ON files BEGIN DELETE FROM file_times WHERE file_id = old.id; END",
)
