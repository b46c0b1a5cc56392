"""The types that an Obsidian vault gives its properties, in `.obsidian/types.json`."""

from remind_ls.syntax.names import fold
from remind_ls.syntax.properties.values import LIST_PROPERTIES, DeclaredTypes, PropertyType
from remind_ls.workspace.settings.obsidian import read_settings
from remind_ls.workspace.workspace import Workspace

_TYPES: dict[str, PropertyType] = {
    "text": "text",
    "number": "number",
    "checkbox": "checkbox",
    "date": "date",
    "datetime": "date",
    "multitext": "list",
    "aliases": "list",
    "tags": "list",
}


def declared_types(workspace: Workspace) -> DeclaredTypes:
    """A type that a plugin added is passed over, and such a property goes by its spelling."""
    written = read_settings(workspace, "types").get("types")
    pairs = written.items() if isinstance(written, dict) else ()
    return {**{fold(name): _TYPES[kind] for name, kind in pairs if str(kind) in _TYPES}, **LIST_PROPERTIES}
