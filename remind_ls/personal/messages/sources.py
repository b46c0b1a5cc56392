"""Find the files of conversations at a path, and open them: plain, compressed with Zstandard, or in a zip archive."""

import codecs
import io
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

import webencodings
import zstandard

from remind_ls.errors import NotFoundError, RemindError
from remind_ls.limits import MEGABYTE
from remind_ls.personal.messages.gemini_projects import hash_from_place
from remind_ls.syntax.agent_memories import is_memory_name
from remind_ls.workspace.locations import MARKERS

FILE_LIMIT = 1024 * MEGABYTE
"""For a file as it is unpacked."""
ARCHIVE_LIMIT = 4096 * MEGABYTE
"""For all the conversations of a zip archive. Its pictures and other files are never unpacked."""
EXPORT_NAME = re.compile(r"conversations(?:[-_ ]*\(?\d+\)?)?\.json", re.IGNORECASE)
"""ChatGPT numbers the parts of a large export, and a browser the copies of a download."""

# Earlier versions of Gemini CLI kept each session as one JSON value.
_TRANSCRIPT_NAME = re.compile(r".*\.jsonl|session-.*\.json")
_GEMINIS_OTHER_NAME = re.compile(r"checkpoint(?:-.*)?\.json|logs\.json")
_ZSTANDARD_SUFFIX = ".zst"
_ZIP_STARTS = (b"PK\x03\x04", b"PK\x05\x06")
_ZSTANDARD_START = b"\x28\xb5\x2f\xfd"
_HEAD = 65_536
_KEY_OF_MEMORIES = re.compile(r'"(?:episodes|concepts)"\s*:\s*\[')
_KEY_OF_MESSAGES = re.compile(r'"(?:mapping|chat_messages|messages|role|sessionId)"\s*:')
_MOST_GROWTH = 500
_SMALL_ENOUGH = 64 * MEGABYTE
"""Up to this size a file may grow by any factor as it is unpacked."""
_LISTING_LIMIT = 32 * MEGABYTE
# Four bytes of Zstandard can stand for 128 kB, so this many unpack to 16 MB at most.
_ZSTANDARD_STEP = 512
_LONGEST_CHARACTER = 4
_DAMAGED = "it is cut short or damaged; download or copy it again"
_UNLESS_CUT = "remind-ls: strict unless cut"


def _drop_cut_character(error: UnicodeError) -> tuple[str, int]:
    """Less than a character is left over where the writer was stopped in the middle of its last line."""
    if isinstance(error, UnicodeDecodeError) and error.reason in ("unexpected end of data", "truncated data"):
        return "", len(error.object)
    raise error


codecs.register_error(_UNLESS_CUT, _drop_cut_character)


class UnreadableConversationsError(RemindError):
    """The message names the file and the cause."""


class ConversationFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.name = path.name
        self.size = 0
        """As it is unpacked. This and `modified` are known after `check`."""
        self.modified = 0.0
        self._is_compressed = False

    def __str__(self) -> str:
        return str(self.path)

    @property
    def stem(self) -> str:
        """The same before and after Codex compresses a transcript."""
        return PurePosixPath(self.name.removesuffix(_ZSTANDARD_SUFFIX)).stem

    def check(self) -> None:
        """Refuse a file that is past a limit, or whose compressed data stops early."""
        with self._explained():
            status = self.path.stat()
            if not stat.S_ISREG(status.st_mode):
                raise self.refusal("it is not a regular file")
            self.modified = status.st_mtime
            self._measure(status.st_size)

    @contextmanager
    def text(self) -> Iterator[IO[str]]:
        """Raises `UnreadableConversationsError` for whatever goes wrong while it is read."""
        with self._explained(), io.BufferedReader(self._open()) as file:  # type: ignore[type-var]
            _, encoding = webencodings.decode(file.peek()[:_LONGEST_CHARACTER], webencodings.UTF8)
            try:
                yield io.TextIOWrapper(file, encoding.name, _UNLESS_CUT)
            except UnicodeDecodeError as error:
                raise self.refusal(f"it is not valid {error.encoding.upper()}; save it as UTF-8") from None

    def refusal(self, cause: str | None) -> UnreadableConversationsError:
        return UnreadableConversationsError(f"cannot read {self}: {cause}")

    def _open(self) -> IO[bytes]:
        file = open(self.path, "rb")  # noqa: SIM115
        if self._is_compressed:
            return zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True)
        return file

    def _measure(self, stored: int) -> None:
        if stored > FILE_LIMIT:
            raise self.refusal(f"it is over {FILE_LIMIT // MEGABYTE:,} MB")
        self._is_compressed = _start_of(self.path) == _ZSTANDARD_START
        if not self._is_compressed:
            self.size = stored
            return
        # A frame need not state its size, and the library's reader takes one that is cut short for complete.
        frame = zstandard.ZstdDecompressor().decompressobj()
        self.size = 0
        with open(self.path, "rb") as file:
            while data := (frame.unused_data if frame.eof else b"") or file.read(_ZSTANDARD_STEP):
                if frame.eof:
                    frame = zstandard.ZstdDecompressor().decompressobj()
                self.size += len(frame.decompress(data))
                _check_unpacked(self, self.size, stored, FILE_LIMIT)
        if not frame.eof:
            raise self.refusal(_DAMAGED)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, zstandard.ZstdError, EOFError, UnicodeError, NotImplementedError):
            raise self.refusal(_DAMAGED) from None
        except OSError as error:
            raise self.refusal(error.strerror) from error


class _ZippedFile(ConversationFile):
    def __init__(self, path: Path, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> None:
        super().__init__(path)
        self.name = _base_name(member)
        self._archive = archive
        self._member = member

    def __str__(self) -> str:
        return f"{self._member.filename} in {self.path}"

    def _open(self) -> IO[bytes]:
        return self._archive.open(self._member)

    def _measure(self, stored: int) -> None:
        member = self._member
        if member.flag_bits & 1:
            raise self.refusal("it is encrypted; unpack the archive first")
        # With these two methods, `zipfile` unpacks no more than the size that the archive states.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise self.refusal("it is compressed with a method other than Deflate; unpack the archive first")
        self.size = member.file_size
        _check_unpacked(self, self.size, member.compress_size, FILE_LIMIT)


class _RefusedArchive(ConversationFile):
    """It fails in its turn, as any other file does, and those that were named with it are imported."""

    def __init__(self, path: Path, error: UnreadableConversationsError) -> None:
        super().__init__(path)
        self._error = error

    def check(self) -> None:
        raise self._error


class _ArchiveReader(io.BufferedReader):
    """`zipfile` reads an archive's list of files in one piece, however long the archive says that it is."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _LISTING_LIMIT:
            raise OSError(0, f"its list of files is over {_LISTING_LIMIT // MEGABYTE} MB")
        return super().read(size)


def files_at(path: Path, opened: ExitStack) -> list[ConversationFile]:
    """Those in a folder or an archive, perhaps none, or else the file itself. An archive stays open in `opened`."""
    if not os.path.exists(path):
        raise NotFoundError(f"there is no file {path}")
    if path.is_dir():
        return [ConversationFile(file) for file in sorted(files_under(path))]
    if _start_of(path) not in _ZIP_STARTS:
        return [ConversationFile(path)]
    try:
        return _files_in_archive(path, opened)
    except UnreadableConversationsError as error:
        return [_RefusedArchive(path, error)]


def files_under(folder: Path) -> Iterator[Path]:
    for parent, _, names in os.walk(folder):
        for name in names:
            file = Path(parent, name)
            plain = name.removesuffix(_ZSTANDARD_SUFFIX)
            if plain != name and plain in names:  # Codex is compressing it, or has unpacked it to go on with it.
                continue
            is_geminis = _GEMINIS_OTHER_NAME.fullmatch(name) and hash_from_place(file)
            if (_is_wanted(plain) or is_geminis) and os.path.isfile(file):
                yield file


def holds_conversations(path: Path) -> bool:
    """Whether it is an unpacked export, or a file that looks like conversations by its name or its first bytes."""
    if os.path.isdir(path):
        is_project = any(os.path.exists(path / marker) for marker in MARKERS)
        return not is_project and any(EXPORT_NAME.fullmatch(file.name) for file in path.glob("*.json"))
    start = _start_of(path, _HEAD)
    if start.startswith((*_ZIP_STARTS, _ZSTANDARD_START)):
        return True
    text = webencodings.decode(start, webencodings.UTF8)[0]
    if is_memory_name(path.name) or not text.lstrip().startswith(("[", "{")) or _KEY_OF_MEMORIES.search(text):
        return False
    return _is_wanted(path.name) or bool(_KEY_OF_MESSAGES.search(text))


def _files_in_archive(path: Path, opened: ExitStack) -> list[ConversationFile]:
    whole = ConversationFile(path)
    try:
        archive = opened.enter_context(zipfile.ZipFile(opened.enter_context(_ArchiveReader(io.FileIO(path)))))
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        raise whole.refusal(_DAMAGED) from None
    except OSError as error:
        raise whole.refusal(error.strerror) from error
    members = sorted(archive.infolist(), key=lambda member: member.filename)
    wanted = [member for member in members if _is_wanted(_base_name(member))]
    if not wanted and any(member.filename.lower().endswith(".zip") for member in members):
        raise whole.refusal("it holds other zip archives; unpack it, and import those")
    _check_unpacked(whole, sum(member.file_size for member in wanted), os.path.getsize(path), ARCHIVE_LIMIT)
    return [_ZippedFile(path, archive, member) for member in wanted]


def _check_unpacked(file: ConversationFile, size: int, stored: int, limit: int) -> None:
    if size > limit:
        raise file.refusal(f"it unpacks to over {limit // MEGABYTE:,} MB")
    if size > max(stored * _MOST_GROWTH, _SMALL_ENOUGH):
        raise file.refusal(f"it unpacks to over {_MOST_GROWTH} times its size; if you trust it, unpack it first")


def _is_wanted(name: str) -> bool:
    """macOS puts a file's attributes beside it, under its name with `._` in front."""
    return not name.startswith("._") and bool(EXPORT_NAME.fullmatch(name) or _TRANSCRIPT_NAME.fullmatch(name))


def _base_name(member: zipfile.ZipInfo) -> str:
    return re.split(r"[/\\]", member.filename)[-1]


def _start_of(path: Path, size: int = len(_ZSTANDARD_START)) -> bytes:
    """Empty for a file that cannot be read, which `ConversationFile.check` then explains."""
    try:
        if not path.is_file():  # Opening a pipe would wait for ever.
            return b""
        with open(path, "rb") as file:
            return file.read(size)
    except OSError:
        return b""
