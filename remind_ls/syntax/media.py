"""The attachments that a browser can show or play, by suffix."""

import posixpath
from typing import Literal

Medium = Literal["image", "audio", "video"]
_SUFFIXES: dict[Medium, tuple[str, ...]] = {
    "image": (".avif", ".bmp", ".gif", ".ico", ".jpeg", ".jpg", ".png", ".svg", ".webp"),
    "audio": (".3gp", ".flac", ".m4a", ".mp3", ".ogg", ".wav"),
    "video": (".mkv", ".mov", ".mp4", ".ogv", ".webm"),
}


def medium_of(path: str) -> Medium | None:
    suffix = posixpath.splitext(path)[1].lower()
    return next((medium for medium, suffixes in _SUFFIXES.items() if suffix in suffixes), None)
