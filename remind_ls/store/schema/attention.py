"""The table that says when each note was last read and edited."""

VERSION_2 = (
    # `edited_at` is NULL until git or the file has been asked.
    "CREATE TABLE attention (file_id INTEGER PRIMARY KEY, edited_at REAL, read_at REAL NOT NULL DEFAULT 0)",
    "CREATE INDEX attention_undated ON attention (file_id) WHERE edited_at IS NULL",
    """INSERT INTO attention SELECT file_id, NULL, coalesce(max(last_accessed_at), 0) FROM nodes
       WHERE removed_at IS NULL GROUP BY file_id""",
    """CREATE TRIGGER attention_erased AFTER DELETE ON files
       BEGIN DELETE FROM attention WHERE file_id = old.id; END""",
)
