"""What goes to the team only when the person names it, even from a clone that shares everything."""

import json
import os
from functools import cache, partial

from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.syntax.memory_notes.seen_code import CONFIRMED
from remind_ls.syntax.secrets.detector import find_secrets
from remind_ls.workspace import git
from remind_ls.workspace.privacy.screen import Screen
from remind_ls.workspace.workspace import Workspace

INFERRED = "inferred"
"""In the metadata of what consolidation made of a conversation, until the person accepts it."""
IMPORTED_FROM = "imported_from"
"""In the metadata of an imported rule or memory: its file, as a path from the root if it lies there."""


class HeldBack:
    """Make one for each write. Outside git the folder is shared whole, so nothing is held back."""

    def __init__(self, workspace: Workspace) -> None:
        self._screen = Screen(workspace, guarded=True)
        self._is_possible = workspace.mount.source is not None
        self._tracks = cache(partial(git.tracks, workspace.root.path))

    def covers(self, entry: EpisodeEntry) -> bool:
        if not self._is_possible:
            return False
        source = entry.metadata.get(IMPORTED_FROM)
        is_own_file = isinstance(source, str) and not self._team_has(source)
        return bool(entry.metadata.get(INFERRED) or is_own_file or self.secrets_of(entry))

    def secrets_of(self, entry: EpisodeEntry) -> set[str]:
        # A confirmation holds only hashes of ours.
        given = {key: value for key, value in entry.metadata.items() if key != CONFIRMED}
        return self.secrets_in(f"{entry.content}\n\n{json.dumps(given, ensure_ascii=False)}")

    def secrets_in(self, text: str) -> set[str]:
        found = find_secrets(text, self._screen.shapes) if self._is_possible else []
        return {text[start:end] for start, end, _ in found}

    def _team_has(self, file: str) -> bool:
        is_outside = file.startswith(("~", "..")) or os.path.isabs(file) or not file.isprintable()
        return not is_outside and self._tracks(file)


def warn_of_secret(workspace: Workspace, item: str) -> None:
    warning = f"this may hold a secret, so it stays in this clone; `share {item}` gives it to the team"
    workspace.listener.message("warning", warning)
