"""One memory for a person and their AI agents, made of plain Markdown files.

The names here are the whole public API. Every module in the package is internal.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from remind_ls.errors import ConflictError, NotFoundError, RemindError, UsageError

if TYPE_CHECKING:
    from remind_ls.api.memory import Memory
    from remind_ls.compat.remind.interface import MemoryInterface, create_memory
    from remind_ls.compat.remind.records import (
        Concept,
        Entity,
        EntityType,
        Episode,
        EpisodeType,
        Relation,
        RelationType,
        TaskStatus,
    )

if sys.version_info[:3] < (3, 11, 5):  # Before any of our patterns is compiled.
    from remind_ls.text.possessive import mend_possessive_groups

    mend_possessive_groups()

__version__ = "0.2.0"
__all__ = [
    "Concept",
    "ConflictError",
    "Entity",
    "EntityType",
    "Episode",
    "EpisodeType",
    "Memory",
    "MemoryInterface",
    "NotFoundError",
    "Relation",
    "RelationType",
    "RemindError",
    "TaskStatus",
    "UsageError",
    "create_memory",
]
_MODULES = {
    "Memory": "api.memory",
    "MemoryInterface": "compat.remind.interface",
    "create_memory": "compat.remind.interface",
}


def __getattr__(name: str) -> object:
    # Loaded on demand, so that a parsing process does not import the database.
    if name in __all__:
        return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'compat.remind.records')}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
