"""The brief that opens a conversation: what is pinned, decided and open here, and what is new since the last one."""

import os
import time
from contextlib import suppress

from remind_ls.personal.safety import objection
from remind_ls.syntax.file_formats import is_note
from remind_ls.unasked.choosing import checked, is_new, lines_within, successor_of
from remind_ls.unasked.conversation import Conversation, make_folder, name_for
from remind_ls.unasked.offers import Offer
from remind_ls.unasked.project import Project
from remind_ls.unasked.wording import harmless, most_tokens
from remind_ls.workspace.locations import unasked_folder

_MOST_IN_A_SECTION = 6
_TASK_ORDER = ("in_progress", "blocked", "todo")
_MOST_NOTES, _NOTES_LOOKED_AT, _TOKENS_FOR_NOTES = 5, 200, 70


def brief_lines(project: Project, conversation: Conversation, budget: int, *, is_a_visit: bool) -> list[str]:
    """`is_a_visit` if a conversation begins, so that the next one is told what has changed from now on."""
    since = _last_visit(project, is_a_visit)
    current = [offer for offer in project.digest.offers if not offer.part and not offer.replaced_by]
    # That one is an earlier statement is a guess, so it only comes last.
    latest = sorted(current, key=lambda offer: (bool(offer.followed_by), -offer.time))
    replaced_pins = (offer for offer in project.digest.offers if offer.is_pinned and offer.replaced_by)
    openings = {offer.id: offer for offer in project.digest.offers if not offer.part}
    heirs = {heir.id for offer in replaced_pins if (heir := successor_of(offer, openings))}
    tasks = [offer for offer in current if offer.status in _TASK_ORDER]
    sections = {
        "Pinned": [offer for offer in current if offer.is_pinned or offer.id in heirs],
        "Decisions": [offer for offer in latest if offer.kind == "decision"],
        "Open tasks": sorted(tasks, key=lambda task: _TASK_ORDER.index(task.status)),
        "Since the last conversation" if since else "Lately": [offer for offer in latest if offer.time >= int(since)],
    }
    changed = _changed_notes(project, since)
    budget -= sum(map(most_tokens, changed))
    lines: list[str] = []
    waiting = [(title, offers) for title, offers in sections.items() if offers]
    listed: set[str] = set()
    for done, (title, offers) in enumerate(waiting):
        offers = [offer for offer in offers if offer.id not in listed and not conversation.has(offer.id, offer.text)]
        listed.update(offer.id for offer in offers)
        # Each section gets an equal share of what the earlier ones have left.
        room = (budget - sum(most_tokens(line) + 1 for line in lines)) // (len(waiting) - done)
        lines += _section(project, conversation, title, offers, room)
    return lines + changed


def _section(project: Project, conversation: Conversation, title: str, offers: list[Offer], room: int) -> list[str]:
    first = checked(project, [offer for offer in offers[:_MOST_IN_A_SECTION] if is_new(conversation, offer)])
    lines = list(lines_within(conversation, first, room - most_tokens(f"{title} (0 of 0000):")))
    count = f" ({len(lines)} of {len(offers)})" if len(lines) < len(offers) else ""
    return [f"{title}{count}:", *lines] if lines else []


def _changed_notes(project: Project, since: float) -> list[str]:
    if not since or project.index is None:
        return []
    hidden = set(project.digest.hidden)
    paths = [
        path
        for path in project.index.changed_since(since, _NOTES_LOOKED_AT)
        if is_note(path) and path not in hidden and not path.startswith(f"{project.mount.name}/")
    ]
    for size in range(min(len(paths), _MOST_NOTES), 0, -1):
        names = harmless(project.screened(", ".join(paths[:size])))
        line = f"Notes changed since the last conversation: {names}{' and more' if size < len(paths) else ''}"
        if most_tokens(line) <= _TOKENS_FOR_NOTES and not objection(line, ()):
            return [line]
    return []


def _last_visit(project: Project, is_a_visit: bool) -> float:
    """When the last conversation here began, or 0."""
    file, then = unasked_folder(project.home) / "visits" / name_for(str(project.root.path)), 0.0
    with suppress(OSError):
        then = file.stat().st_mtime
    if is_a_visit:
        with suppress(OSError):
            make_folder(file.parent)
            file.touch(0o600)
            os.utime(file, (time.time(),) * 2)  # By the clock that dates snapshots. The file system's is coarser.
    return then
