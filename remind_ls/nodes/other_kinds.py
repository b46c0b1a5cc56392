"""What `write`, `forget` and `summarize` do with an item that is more than a block of a note.

Those kinds have verbs of their own, which keep what depends on the item right. They are slow to import, so each is
imported only when it is needed.
"""

from collections.abc import Mapping
from typing import Any

from remind_ls.errors import UsageError
from remind_ls.nodes.revisions import NodeChange
from remind_ls.verbs.items import WRONG_KIND, concept_id_of, episode_ids_of, find_item
from remind_ls.verbs.session import Session


def write_user_item(session: Session, name: str, text: str) -> NodeChange:
    from remind_ls.personal.items import replace_user_item

    return _outside_workspace(session, replace_user_item(session, name, text))


def forget_user_item(session: Session, name: str) -> NodeChange:
    from remind_ls.personal.items import remove_user_item

    return _outside_workspace(session, remove_user_item(session, name))


def write_episode_or_concept(session: Session, name: str, text: str) -> NodeChange | None:
    """Give an episode new content, or a concept a new summary. None if the text is for a block as it stands."""
    episode_id, concept_id = _episode_or_concept(session, name)
    # Text with the episode's own signature is the whole block, as `fetch` gave it.
    if episode_id and f"^{episode_id}" not in text:
        from remind_ls.episodes.remember import update_episode

        return _change(session, update_episode(session, episode_id, content=text), f"Updated episode {episode_id}.")
    if concept_id:
        from remind_ls.episodes.concepts.update import update_concept

        concept = update_concept(session, concept_id, summary=text)
        return _change(session, concept, f"Updated the summary of concept {concept_id}.")
    return None


def forget_episode_or_concept(session: Session, name: str) -> NodeChange | None:
    """None if the item is neither."""
    episode_id, concept_id = _episode_or_concept(session, name)
    if not episode_id and not concept_id:
        return None
    from remind_ls.episodes.deletion import delete_concept, delete_episode

    if episode_id:
        return _change(
            session, delete_episode(session, episode_id), f"Deleted episode {episode_id}; it can be restored."
        )
    assert concept_id
    return _change(session, delete_concept(session, concept_id), f"Deleted concept {concept_id}; it can be restored.")


def refuse_to_summarize(session: Session, name: str) -> None:
    """A summary in place of an episode or a concept would take its id and its sources with it."""
    episode_id, concept_id = _episode_or_concept(session, name)
    if episode_id:
        advice = "`write` gives it shorter text, and `consolidate` sums up episodes"
        raise UsageError(f"{name} is an episode, which cannot be summarised; {advice}", code=WRONG_KIND)
    if concept_id:
        raise UsageError(f"{name} is a concept, which has a summary; `write` replaces that", code=WRONG_KIND)


def _episode_or_concept(session: Session, name: str) -> tuple[str | None, str | None]:
    """The id of the one episode, or else of the whole concept, that a name means."""
    with session.reading():
        item = find_item(session, name)
        if item.is_whole_note:
            return None, concept_id_of(session, item)
        episode_ids = episode_ids_of(session, item)
    return episode_ids[0] if len(episode_ids) == 1 else None, None


def _change(session: Session, changed: Mapping[str, Any], message: str) -> NodeChange:
    node = session.current(changed["node_id"]) if changed.get("node_id") else None
    return {"snapshot_id": changed["snapshot_id"], "node": node, "unsaved": changed["unsaved"], "message": message}


def _outside_workspace(session: Session, message: str) -> NodeChange:
    """Personal memory numbers its own snapshots, so nothing in this workspace's history has changed."""
    return {"snapshot_id": session.store.history.head_id(), "node": None, "unsaved": [], "message": message}
