"""Token counts: cl100k_base once its vocabulary is on this machine, and an estimate until then."""

import atexit
import logging
import os
import re
import threading
import time
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tiktoken import Encoding

logger = logging.getLogger(__name__)

# tiktoken names its cached copy with the SHA-1 of the address that it fetches. Working that out would load OpenSSL.
VOCABULARY_FILE = "9b5ad71b2ce5302211f9c61530b329a4922fc6a4"
_RETRY_SECONDS = 3600
_WAIT_AT_EXIT_SECONDS = 3
# Encoding is quadratic in the length of an unbroken run, such as an inlined image.
_LONG_RUN = re.compile(r"(?<!\S)\S{4000}|(?<!\s)\s{4000}")
_SLICE = 2000


class TokenCounter:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._encoding: Encoding | None = None
        self._unusable = False
        self._cached = lru_cache(maxsize=4096)(self._count_exactly)

    @property
    def available(self) -> bool:
        """Whether exact counts can be had, without the cost of loading the vocabulary."""
        return self._encoding is not None or (not self._unusable and (self._folder / VOCABULARY_FILE).exists())

    @property
    def exact(self) -> bool:
        return self._encoding is not None

    def load(self) -> bool:
        """Load the vocabulary if it is here, and say whether counts are now exact."""
        if self._encoding is None and self.available:
            self._encoding = self._get_encoding()
            self._unusable = self._encoding is None
        return self._encoding is not None

    def count(self, text: str) -> int:
        if self._encoding is None:
            return (len(text.encode()) + 3) // 4
        return self._cached(text) if len(text) < _SLICE else self._count_exactly(text)

    def fetch_in_background(self) -> None:
        """Try to download the vocabulary, at most once an hour, unless `REMIND_LS_OFFLINE` is set."""
        if self.available or os.environ.get("REMIND_LS_OFFLINE"):
            return
        attempt = self._folder / "last-attempt"
        try:
            if attempt.exists() and time.time() - attempt.stat().st_mtime < _RETRY_SECONDS:
                return
            self._folder.mkdir(parents=True, exist_ok=True)
            attempt.touch()
        except OSError:
            return
        download = threading.Thread(target=self._get_encoding, name="vocabulary", daemon=True)
        download.start()
        # Otherwise someone who only runs short commands would never get it.
        atexit.register(download.join, _WAIT_AT_EXIT_SECONDS)

    def _get_encoding(self) -> "Encoding | None":
        import tiktoken

        # The variable is tiktoken's only way to choose a folder; its default does not survive a reboot.
        os.environ.setdefault("TIKTOKEN_CACHE_DIR", str(self._folder))
        try:
            return tiktoken.get_encoding("cl100k_base")
        except (OSError, ValueError) as error:
            logger.info("Token counts stay estimates: %s", error)
            return None

    def _count_exactly(self, text: str) -> int:
        assert self._encoding
        encode = self._encoding.encode_ordinary
        if len(text) > _SLICE * 2 and _LONG_RUN.search(text):
            return sum(len(encode(text[start : start + _SLICE])) for start in range(0, len(text), _SLICE))
        return len(encode(text))


def token_counter(home: str) -> TokenCounter:
    return _counter(os.environ.get("TIKTOKEN_CACHE_DIR") or os.path.join(home, "tiktoken"))


@cache
def _counter(folder: str) -> TokenCounter:
    return TokenCounter(Path(folder))
