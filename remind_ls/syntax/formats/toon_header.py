"""Tell a TOON list or table by its first line. Every screened text is asked, and few need the reader loaded."""

from remind_ls.text.patterns import lazy_regex

# `[1]: address` is far more often a definition in Markdown than a list of one.
HEADER = lazy_regex(r"""(?:[\w.]*+|"(?:[^"\\\n]|\\.)*+")(?:\[\d++\]\{.*\}:\n|\[(?!1\])\d++\]: .*,.*\Z)""")


def plain_data(text: str) -> str | None:
    """A TOON list or table as the patterns for secrets expect it, or None for any other text."""
    if not HEADER.match(text):
        return None
    from remind_ls.syntax.formats.toon_tables import uncompacted

    return uncompacted(text)
