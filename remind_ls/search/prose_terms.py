"""The terms by which to look for text that is like a passage of a note."""

from remind_ls.syntax.query.parser import Term, plain_terms
from remind_ls.text.words import without_addresses

_LONGEST_TEXT = 1500
_MOST_TERMS = 80


def prose_terms(text: str, language: str) -> tuple[str, list[Term]]:
    """The part of the passage that is read, and its terms. Its quotes and stars are no query syntax."""
    opening = without_addresses(text)[:_LONGEST_TEXT]
    return opening, plain_terms(opening.replace('"', " ").replace("*", " "), language)[:_MOST_TERMS]
