"""One memory for a person and their AI agents, made of plain Markdown files.

The names here are the whole public API. Every module in the package is internal.
"""

from typing import TYPE_CHECKING

from remind_ls.errors import ConflictError, NotFoundError, RemindError, UsageError

if TYPE_CHECKING:
    from remind_ls.api import Memory

__version__ = "0.1.0"
__all__ = ["ConflictError", "Memory", "NotFoundError", "RemindError", "UsageError"]


def __getattr__(name: str) -> object:
    # Loaded on demand, so that a parsing process does not import the database.
    if name == "Memory":
        from remind_ls.api import Memory

        return Memory
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
