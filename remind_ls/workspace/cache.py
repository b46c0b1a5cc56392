"""Values that are costly to work out from the store, each kept until its version changes."""

from collections.abc import Callable
from typing import Any, TypeVar

from remind_ls.workspace.scan.state import ScanState

T = TypeVar("T")


class Cache:
    def __init__(self, scan: ScanState) -> None:
        self._scan = scan
        self._entries: dict[str, tuple[object, Any]] = {}

    def get(self, name: str, version: object, make: Callable[[], T], *, may_lag: bool = False) -> T:
        """With `may_lag`, an old value will do while another thread compiles many notes."""
        entry = self._entries.get(name)
        if entry is None or (entry[0] != version and not (may_lag and self._scan.is_compiling_elsewhere())):
            entry = self._entries[name] = version, make()
        value: T = entry[1]
        return value

    def clear(self) -> None:
        self._entries.clear()
