"""The types that the results of many verbs share. A type that only one verb returns stands beside that verb."""

from collections.abc import Mapping
from typing import Any, Literal, NotRequired, TypedDict

from remind_ls.store.history.revisions import Role

Result = Mapping[str, Any]
"""The result of any verb, for code that handles them all alike."""


class Position(TypedDict):
    """As in LSP: both are counted from 0."""

    line: int
    character: int


class Range(TypedDict):
    start: Position
    end: Position


class EditorLocation(TypedDict, total=False):
    uri: str
    """Only in the language server's results, as is `range`."""
    range: Range


class RevisionEffect(TypedDict):
    effect: Role
    """The revision gives this block other text, puts it under a summary, or hides it."""
    node_id: str | None
    """The block that the revision was made on."""


class Node(EditorLocation):
    """A block of a note."""

    id: str
    parent_id: str | None
    type: str
    format: str
    label: str
    file: str
    """Relative to the root."""
    location: NotRequired[str]
    """The file's absolute path, for a note of a git repository's memory, which is not under the root."""
    line: int
    """Counted from 1."""
    token_count: int
    temperature: float
    """From 0 to 1, as it was before this call warmed the block."""
    pinned: bool
    revision: NotRequired[RevisionEffect]


class UserRecord(EditorLocation):
    """A personal entry or a message. Neither is a block of the workspace."""

    id: str
    """`personal:` and a hash of the entry's text, or `message:` and a number."""
    kind: Literal["personal", "message"]
    scope: Literal["user"]
    label: str
    file: str | None
    """The absolute path of an entry's note. A message has neither this nor a line."""
    line: int | None
    pinned: bool
    archived: NotRequired[bool]
    written_at: NotRequired[int]
    """In seconds since 1970."""
    author: NotRequired[str]
    """The role of whoever said a message."""
    conversation: NotRequired[str]
    workspace: NotRequired[str | None]
    """The root of the workspace in which a message was said, if that is known."""


class StandingLabels(TypedDict, total=False):
    standing: Literal["replaced", "earlier"]
    """Somebody replaced it, or a later statement seems to be on its subject. A current item has none."""
    successor_id: str
    """The episode that replaced it, or for an earlier statement the current one."""


class EpisodeLabels(StandingLabels, total=False):
    author: str
    """Who said an episode, or last changed another block, if that is known."""
    branch: str
    caveats: list[str]
    """Such as `from the unmerged branch x` or `src/limits.py has changed since`."""
