"""Read and parse one file. Runs in worker processes too, so it never opens the database."""

import os
import time
from typing import NamedTuple

from remind_ls.limits import LimitError, read_limited
from remind_ls.models.tokens import token_counter
from remind_ls.store.nodes.new_notes import NoteRows
from remind_ls.syntax.file_formats import derived_format
from remind_ls.syntax.formats.document import MalformedError
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.syntax.markdown.note import Note
from remind_ls.syntax.markdown.parser import LONG_BYTES, parse, parse_again
from remind_ls.text.encoding import EncodingError, decode
from remind_ls.text.lines import Text
from remind_ls.workspace.compile.ids import birth_ids
from remind_ls.workspace.compile.note_rows import note_rows
from remind_ls.workspace.compile.request import ReadRequest
from remind_ls.workspace.scan.stamps import ONLINE_ONLY, UNSETTLED, stamp_of

_WRITING_SECONDS = 0.3
_ATTEMPTS = 20


class Prepared(NamedTuple):
    """What a new note's nodes need, one for each block. The one process that writes has enough to do."""

    ids: list[str]
    tokens: list[int]
    estimated: bool


class ReadResult(NamedTuple):
    path: str
    stamp: str = UNSETTLED
    note: Note | None = None
    """None if what is stored stands: the file is unchanged, is malformed, or cannot be read just now."""
    data: bytes | None = None
    problem: str = ""
    missing: bool = False
    prepared: Prepared | None = None
    mode: int = 0
    fault: tuple[int, str] | None = None
    """For a file that is not valid in its format: the line, from 0, and what is wrong there."""
    times: tuple[float, float] | None = None
    """When it was made, as far as the file system tells, and when it was last changed."""
    rows: NoteRows | None = None


def read_note(request: ReadRequest, parsed: tuple[Text, Note] | None = None, attempts: int = _ATTEMPTS) -> ReadResult:
    """`parsed` is an open buffer, which spares parsing a file that equals it."""
    path, location = request.path, request.location
    try:
        status = os.stat(location)
        stamp = stamp_of(status)
        if stamp == ONLINE_ONLY:
            return ReadResult(path, stamp, problem="it is online-only")
        if status.st_size > request.max_size:
            limit = f"{request.max_size / 2**20:.3g} MB"
            return ReadResult(path, stamp, Note([], []), problem=f"it is over {limit} (compile.max_file_size)")
        data = read_limited(location, request.max_size)
        is_unchanged = content_hash(data) == request.known_hash
        if (
            attempts
            and request.known_hash is not None
            and not is_unchanged
            and _is_being_written(location, status, data)
        ):
            time.sleep(_WRITING_SECONDS / _ATTEMPTS)
            return read_note(request, parsed, attempts - 1)
    except (FileNotFoundError, NotADirectoryError):
        folder, name = os.path.split(location)
        if os.path.lexists(os.path.join(folder, f".{name}.icloud")):
            return ReadResult(path, ONLINE_ONLY, problem="it is online-only")
        return ReadResult(path, missing=True)
    except OSError as error:
        return ReadResult(path, problem=str(error.strerror))
    except LimitError as error:  # It has grown, or was replaced, since it was listed.
        return ReadResult(path, problem=str(error))
    times = getattr(status, "st_birthtime", 0) or status.st_mtime, status.st_mtime
    if is_unchanged:
        return ReadResult(path, stamp, mode=status.st_mode, times=times)
    is_kept = request.known_hash is not None and len(data) >= LONG_BYTES
    reading = parse_note(
        path, data, request.flavour, parsed, location if is_kept else "", only_links=request.only_links
    )
    prepared = None
    if request.prepare_with and (note := reading.note):
        tokens = token_counter(request.prepare_with)
        estimated = not (tokens.exact if request.estimate else tokens.load())
        prepared = Prepared(birth_ids(path, note), [tokens.count(block.text) for block in note.blocks], estimated)
        if request.rows_in and not reading.problem:
            rows = note_rows(path, data, note, request.rows_in, *prepared)
            return ReadResult(path, stamp, mode=status.st_mode, times=times, rows=rows)
    return reading._replace(stamp=stamp, prepared=prepared, mode=status.st_mode, times=times)


def _is_being_written(location: str, before: os.stat_result, data: bytes) -> bool:
    """Most editors save by emptying the file and then filling it, and history must not have the step between."""
    if not data:
        return abs(time.time() - os.stat(location).st_mtime) < _WRITING_SECONDS
    return not before.st_size == len(data) == os.stat(location).st_size


def parse_note(
    path: str,
    data: bytes,
    flavour: Flavour | None,
    parsed: tuple[Text, Note] | None = None,
    kept_as: str = "",
    *,
    only_links: bool = False,
) -> ReadResult:
    """`kept_as` names a long note that may well change again."""
    if flavour is None:
        return ReadResult(path, note=Note([], []), data=data)
    try:
        text = decode(data)[0]
        lines = parsed[0].lines if parsed and parsed[0].is_plainly(data) else Text.of(text).lines
        file_format = derived_format(path)
        if file_format:
            from remind_ls.syntax.formats.parser import parse_document

            note: Note = parse_document(file_format.name, lines)
        elif parsed and parsed[0].lines == lines:
            return ReadResult(path, note=parsed[1], data=data)
        elif kept_as:
            return ReadResult(path, note=parse_again(kept_as, lines, flavour), data=data)
        else:
            note = parse(lines, flavour)
        # Work for this process to do.
        _ = note.outline, note.links, note.title
        if not only_links:
            _ = note.parents, note.digest, note.property_rows
    except EncodingError as error:
        # It has no nodes. History keeps a note in a legacy encoding, but not a binary file under a note's name.
        return ReadResult(path, note=Note([], []), data=None if b"\0" in data else data, problem=str(error))
    except MalformedError as error:
        return ReadResult(path, data=data, problem=str(error), fault=(error.line, error.fault))
    except Exception as error:  # One note must never stop the others.
        return ReadResult(path, problem=f"the parser failed on it, which is a bug: {error!r}")
    return ReadResult(path, note=note, data=data)
