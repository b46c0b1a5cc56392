"""Notes' typed properties as one caller may see them."""

from collections.abc import Collection

from remind_ls.store.nodes.properties import StoredFrontMatter
from remind_ls.syntax.properties.values import Value, read_properties
from remind_ls.verbs.session import Session
from remind_ls.workspace.settings.property_types import declared_types


def properties_of(session: Session, file_ids: Collection[int]) -> dict[int, dict[str, Value]]:
    """By file id, for the notes that have front matter and are not hidden. Call while `reading`.

    An agent's are read from the redacted text, so whatever is filtered, sorted or worked out from them tells it
    nothing of a secret.
    """
    declared = declared_types(session.workspace)
    return {
        stored.file_id: read_properties(_as_seen(session, stored), declared)
        for stored in session.store.properties.front_matter(file_ids)
        if not session.screen.hides(stored.path)
    }


def _as_seen(session: Session, stored: StoredFrontMatter) -> str:
    return session.screen.text_in(stored.path, stored.shown) if session.screen.guarded else stored.text
