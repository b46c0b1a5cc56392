"""One settings file of an agent: read, changed in memory, and written only if it is still as it was read."""

import codecs
import os
import stat
from pathlib import Path
from typing import TYPE_CHECKING, Any

from remind_ls.admin.agents.json_text import JsonText, Keys
from remind_ls.errors import ConflictError, RemindError
from remind_ls.limits import MEGABYTE
from remind_ls.verbs.session import Json
from remind_ls.workspace.files import safe_write

if TYPE_CHECKING:
    from remind_ls.admin.agents.toml_text import TomlText

_LARGEST = 100 * MEGABYTE
"""Claude Code keeps its history of projects in the same file as the servers."""
_OWNER_ONLY = 0o600


class AgentSettings:
    def __init__(self, path: Path, *, is_private: bool = True) -> None:
        """A file that does not exist reads as empty."""
        self.path = path
        self.changes: list[str] = []
        """What was done to it, in words for the user."""
        self._mode = _OWNER_ONLY if is_private else None
        self._real = Path(os.path.realpath(path))
        self._before = read_bytes(path)
        data = self._before or b""
        self._mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        self._has_crlf = 0 < data.count(b"\r\n") == data.count(b"\n")
        try:
            text = data.removeprefix(self._mark).decode()
            self._text = _editor(path, text.replace("\r\n", "\n") if self._has_crlf else text)
        except UnicodeDecodeError:
            raise self.broken("it is not UTF-8") from None
        except RecursionError:
            raise self.broken("it is nested too deeply") from None
        except ValueError as error:
            raise self.broken(str(error)) from None
        if not isinstance(self.data, dict):
            raise self.broken("it does not hold an object")

    @property
    def data(self) -> Json:
        data: Json = self._text.data
        return data

    def broken(self, cause: str) -> RemindError:
        return RemindError(f"{self.path} cannot be used until it is mended: {cause}", code="broken-settings")

    def get(self, keys: Keys, kind: type = object) -> Any:
        """None if it is missing. Raises if it, or something around it, is of another kind than it must be."""
        value: Any = self.data
        for depth, key in enumerate(keys, 1):
            if key not in (range(len(value)) if isinstance(value, list) else value):
                return None
            value = value[key]
            wanted = kind if depth == len(keys) else list if isinstance(keys[depth], int) else dict
            if not isinstance(value, wanted):
                name = ".".join(map(str, keys[:depth]))
                raise self.broken(f"{name} must be {'a list' if wanted is list else 'an object'}")
        return value

    def put(self, keys: Keys, value: object) -> None:
        """Whatever is missing around the value is made."""
        # TOML needs no header for the table around a new one.
        if len(keys) > (2 if self.path.suffix == ".toml" else 1) and self.get(keys[:-1]) is None:
            self.put(keys[:-1], [value] if isinstance(keys[-1], int) else {keys[-1]: value})
        elif self.get(keys) != value:
            try:
                self._text.put(keys, value)
            except ValueError as error:
                raise self.broken(str(error)) from None

    def delete(self, keys: Keys, *, keeping: int = 0) -> None:
        """What this leaves empty goes too, but for the outermost `keeping` levels."""
        try:
            self._text.delete(keys)
        except ValueError as error:
            raise self.broken(str(error)) from None
        if len(keys) > keeping + 1 and self.get(keys[:-1]) in ([], {}):
            self.delete(keys[:-1], keeping=keeping)

    def require_writable(self) -> None:
        existing = next(place for place in (self._real, *self._real.parents) if place.exists())
        if not os.access(existing, os.W_OK) or not existing.stat().st_mode & stat.S_IWUSR:
            raise RemindError(f"{existing} is read-only; `remind mcp-config` prints what to add by other means")

    def save(self) -> None:
        """Through a symlink, and with the file's mode. A file with nothing left in it is removed."""
        text = self._text.text
        after = self._mark + (text.replace("\n", "\r\n") if self._has_crlf else text).encode()
        try:
            if self._before is None:
                safe_write.create(self._real, after, self._mode)
                return
            if text.strip() in ("", "{}") and not self.path.is_symlink():
                displaced = safe_write.remove(self._real, self._before)
            else:
                displaced = safe_write.replace(self._real, self._before, after)
        except safe_write.FileChangedError:
            raise ConflictError(f"another program has just changed {self.path}; run this again") from None
        if displaced:
            displaced.close()


def read_bytes(path: Path) -> bytes | None:
    """None if there is no such file."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise RemindError(f"{path} is not a file")
        if status.st_size > _LARGEST:
            raise RemindError(f"{path} is over {_LARGEST // MEGABYTE} MB")
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise RemindError(f"{path} cannot be read: {error.strerror}") from None


def mentions_us(path: Path) -> bool:
    """A file that does not is none of our business, broken or not."""
    try:
        return b"remind" in (read_bytes(path) or b"")
    except RemindError:
        return False


def _editor(path: Path, text: str) -> "JsonText | TomlText":
    if path.suffix != ".toml":
        return JsonText(text)
    from remind_ls.admin.agents.toml_text import TomlText  # Only Codex needs tomlkit loaded.

    return TomlText(text)
