"""One message as a reader of transcripts or exports gives it."""

from datetime import datetime
from typing import NamedTuple

ROLES = {
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "model", "gemini", "bot"), "assistant"),
    **dict.fromkeys(("tool", "function", "toolresult", "tool_result"), "tool"),
    **dict.fromkeys(("system", "developer"), "system"),
    "other": "other",
}
_YEAR_3000 = 32_503_680_000


class Turn(NamedTuple):
    role: str
    content: str
    time: float | None
    conversation: str
    folder: str | None = ""
    """Where the agent was working. Empty if the file does not say, and None for a project that cannot be found."""
    added_folders: tuple[str, ...] = ()
    title: str | None = None
    """Only in an export: what its conversation was called then. The person can change that at any time."""


def read_timestamp(given: object) -> float | None:
    """Unix seconds or milliseconds, or ISO 8601, which without a zone is local time."""
    try:
        if isinstance(given, str):
            given = float(given) if given.replace(".", "").isdigit() else datetime.fromisoformat(given).timestamp()
    except (ValueError, OverflowError, OSError):
        return None
    if not isinstance(given, int | float) or not 86400 < given < _YEAR_3000 * 1000:
        return None
    return given / 1000 if given > _YEAR_3000 else given
