"""Send a long reply in parts, each of a size that every client passes on whole.

Claude Code refuses a tool's result over 25,000 tokens, and Gemini CLI cuts one at 40,000 characters.
The rest of a reply is kept, and not made again: a second call could change something twice, and even a
read warms what it shows, so that its text would not be the same.
"""

import secrets
import threading
from collections import OrderedDict
from typing import NamedTuple

from remind_ls.errors import ConflictError, NotFoundError
from remind_ls.models.tokens import TokenCounter
from remind_ls.workspace.privacy.screen import Screen
from remind_ls.workspace.workspace import Workspace

MOST_TOKENS = 12_000
"""In cl100k_base, which leaves room for tokenizers that need twice as many."""
FEWEST_TOKENS = 1_000
"""A smaller budget does not make the parts smaller still."""
_MOST_BYTES = 36_000
_MOST_BYTES_UNCOUNTED = 24_000  # Without the vocabulary, all that is sure is that a token has at least one byte.
_KEPT_SECONDS = 30 * 60
_KEPT_REPLIES = 64
_KEPT_CHARACTERS = 64_000_000
_START_AGAIN = "call again without continuation, unless that call changed something"


class _Reply(NamedTuple):
    text: str
    secrecy: object
    """What was hidden from agents when it was made."""
    used_at: float


class Pages:
    """Safe on any thread."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._replies: OrderedDict[str, _Reply] = OrderedDict()
        self._lock = threading.Lock()

    def first(self, text: str, budget: object, postscript: str) -> str:
        """The whole text and the postscript if they fit. Else the first part, which says how to get the next."""
        if self._fits(text + postscript, budget):
            return text + postscript
        key = secrets.token_hex(4)
        self._keep(key, text, self._secrecy())
        return self._part(key, text, 0, budget, postscript)

    def next(self, continuation: str, budget: object, postscript: str) -> str:
        """The same continuation can be used again, in case its answer was lost."""
        key, _, position = continuation.partition("-")
        with self._lock:
            self._drop_old()
            reply = self._replies.get(key)
        if reply is None or not position.isdecimal() or len(position) > 12 or int(position) >= len(reply.text):
            raise NotFoundError(f"this continuation is unknown or has expired; {_START_AGAIN}")
        if reply.secrecy != self._secrecy():
            raise ConflictError(f"what agents may see has changed since that reply; {_START_AGAIN}")
        self._keep(key, reply.text, reply.secrecy)
        return self._part(key, reply.text, int(position), budget, postscript)

    def _part(self, key: str, text: str, start: int, budget: object, postscript: str) -> str:
        end = min(start + _MOST_BYTES, len(text))
        while True:
            if end < len(text):
                # It ends with a whole line, unless that would leave it less than half full.
                end = text.rfind("\n", (start + end) // 2, end) + 1 or end
            part = text[start:end] + _note(key, end, len(text)) + postscript
            if self._fits(part, budget) or end - start <= 1:
                return part
            end = start + (end - start) * 9 // 10

    def _fits(self, text: str, budget: object) -> bool:
        most_tokens = MOST_TOKENS
        if isinstance(budget, int | float) and 0 < budget < MOST_TOKENS:
            most_tokens = max(int(budget), FEWEST_TOKENS)
        return len(text) <= _MOST_BYTES and _is_within(text, most_tokens, self._workspace.tokens)

    def _secrecy(self) -> object:
        screen = Screen(self._workspace, guarded=True)
        with self._workspace.store.reading():
            return screen.hidden_history(), screen.shapes

    def _keep(self, key: str, text: str, secrecy: object) -> None:
        with self._lock:
            self._replies[key] = _Reply(text, secrecy, self._workspace.clock.uptime())
            self._replies.move_to_end(key)
            self._drop_old()

    def _drop_old(self) -> None:
        """The least lately used go first. The newest stays, whatever its size."""
        replies = self._replies
        now = self._workspace.clock.uptime()
        for key, reply in list(replies.items()):
            size = sum(len(kept.text) for kept in replies.values())
            is_crowded = len(replies) > _KEPT_REPLIES or (len(replies) > 1 and size > _KEPT_CHARACTERS)
            if is_crowded or now - reply.used_at > _KEPT_SECONDS:
                del replies[key]


def shortened(message: str) -> str:
    """For an error, which may quote a huge argument. Its cause and its advice are at the two ends."""
    half = _MOST_BYTES_UNCOUNTED // 10  # A character has up to four bytes.
    return message if len(message) <= 2 * half else f"{message[:half]} … {message[-half:]}"


def _is_within(text: str, most_tokens: int, tokens: TokenCounter) -> bool:
    size = len(text.encode())
    if size <= most_tokens:  # Most replies end here, without loading the vocabulary.
        return True
    most_bytes = _MOST_BYTES if tokens.load() else _MOST_BYTES_UNCOUNTED
    return size <= most_bytes and tokens.count(text) <= most_tokens


def _note(key: str, end: int, length: int) -> str:
    if end == length:
        return ""
    return (
        f'\nnote: {length - end} more characters follow; repeat this call with continuation="{key}-{end}"'
        " for the next part (nothing is done twice)"
    )
