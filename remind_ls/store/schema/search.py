"""The tables for search."""


def full_text(table: str) -> tuple[str, str]:
    """The tables behind a `FullText`. Words are folded before they get here, and stemmed when they are looked for."""
    return (
        f"CREATE VIRTUAL TABLE {table} USING fts5 (text, content = '', tokenize = 'ascii')",
        f"CREATE VIRTUAL TABLE {table}_vocabulary USING fts5vocab ({table}, 'row')",
    )


VERSION_1 = (
    *full_text("words"),
    "CREATE VIRTUAL TABLE word_uses USING fts5vocab (words, 'instance')",
    "CREATE TABLE word_totals (texts INTEGER NOT NULL, length INTEGER NOT NULL)",
    "INSERT INTO word_totals VALUES (0, 0)",
    *full_text("titles"),
    "CREATE TABLE title_texts (file_id INTEGER PRIMARY KEY, text TEXT NOT NULL)",
    # By the hash of the text, so that text which moves, repeats or comes back is embedded once.
    """CREATE TABLE vectors (
        id INTEGER PRIMARY KEY AUTOINCREMENT, hash INTEGER NOT NULL UNIQUE, vector BLOB NOT NULL
    )""",
    "CREATE TABLE vector_state (model TEXT NOT NULL, era TEXT NOT NULL, complete_at INTEGER NOT NULL)",
    "INSERT INTO vector_state VALUES ('', '', 0)",
)
