"""A file's bytes to text and back. A file is UTF-8, or what its byte order mark says; nothing is guessed."""

import re
from typing import TYPE_CHECKING, NamedTuple

import webencodings

from remind_ls.errors import RemindError

if TYPE_CHECKING:
    from remind_ls.text.lines import Text

_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 8192


class EncodingError(RemindError):
    """The bytes are not text that we can read. The message has the cause and the cure; the caller adds the name."""


class Format(NamedTuple):
    codec: str = "utf-8"
    mark: bytes = b""

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.codec, "replace")  # Only a lone surrogate is replaced.


def decode(data: bytes) -> tuple[str, Format]:
    """The text, and the format that gives `data` back. Raises `EncodingError` if it is not text."""
    try:
        text, encoding = webencodings.decode(data, webencodings.UTF8, errors="strict")
    except UnicodeDecodeError as error:
        line = error.object[: error.start].decode(error.encoding).count("\n") + 1
        raise EncodingError(f"it is not valid {error.encoding.upper()} at line {line}; save it as UTF-8") from None
    if _is_binary(text):
        raise EncodingError("it is a binary file, UTF-32, or UTF-16 with no byte order mark; save it as UTF-8")
    mark = "\ufeff".encode(encoding.name)
    return text, Format(encoding.name, mark if data.startswith(mark) else b"")


def is_text(data: bytes | None) -> bool:
    """Whether `decode` takes these bytes. So it does where there is no file."""
    try:
        decode(data or b"")
    except EncodingError:
        return False
    return True


def read_text(data: bytes) -> "Text":
    """The text for showing or comparing, with U+FFFD for each bad byte. Never write this back."""
    from remind_ls.text.lines import Text  # `context` needs only `decode`, and runs on every prompt.

    return Text.of(webencodings.decode(data, webencodings.UTF8)[0])


def _is_binary(text: str) -> bool:
    """NUL is valid UTF-8. One stray NUL, or the run of them that a crash leaves at the end, is still a note."""
    sample = text[:_SAMPLE].rstrip("\0") or text[:_SAMPLE]
    return "\0" in sample and len(_CONTROL.findall(sample)) > max(1, len(sample) // 50)
