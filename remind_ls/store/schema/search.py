"""The tables for search."""

VERSION_1 = (
    """CREATE VIRTUAL TABLE words USING fts5 (
        text, content = '', tokenize = 'porter unicode61 remove_diacritics 2'
    )""",
)
