"""Keep a workspace's dialects in step with its files."""

import json
from collections.abc import Collection, Sequence
from pathlib import Path

from remind_ls.store.store import Store
from remind_ls.workspace.dialects.finder import find_dialects
from remind_ls.workspace.dialects.markers import MARKER_NAMES
from remind_ls.workspace.settings.sections.sites import SiteSetting

_STORED_MARKERS = "site markers"
"""Only a whole scan meets them all, so they are stored for the compiles that look at a few files."""


class CurrentDialects:
    def __init__(self, root: Path) -> None:
        self._root = root
        # An editor's first questions come before any scan, and most sites have their marker at the root.
        self.found = find_dialects(root, MARKER_NAMES)
        self._inputs: object = [], ()

    def is_outdated(self) -> bool:
        """Cheap enough to be polled. A changed page leads to a compile anyway, which calls `refresh`."""
        return self.found.is_outdated(with_pages=False)

    def refresh(self, store: Store, settings: Sequence[SiteSetting], met: Collection[str], *, are_all: bool) -> None:
        """`met` has the markers that a scan has just met."""
        stored = json.loads(store.get(_STORED_MARKERS) or "[]")
        markers = sorted(met if are_all else {*stored, *met})
        if markers != stored:
            with store.writing():
                store.set(_STORED_MARKERS, json.dumps(markers))
        if (markers, settings) != self._inputs or self.found.is_outdated(with_pages=True):
            self._inputs = markers, settings
            self.found = find_dialects(self._root, {*markers, *MARKER_NAMES}, settings)
