"""The tables for search."""


def full_text(table: str) -> tuple[str, str]:
    """The tables behind a `FullText`. Words are folded before they get here, and stemmed when they are looked for."""
    return (
        f"CREATE VIRTUAL TABLE {table} USING fts5 (text, content = '', tokenize = 'ascii')",
        f"CREATE VIRTUAL TABLE {table}_vocabulary USING fts5vocab ({table}, 'row')",
    )


VERSION_1 = (
    """CREATE VIRTUAL TABLE words USING fts5 (
        text, content = '', tokenize = 'porter unicode61 remove_diacritics 2'
    )""",
)
