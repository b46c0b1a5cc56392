"""Compress a file's bytes, alone or as their difference from other bytes.

A delta is two little-endian 32-bit lengths, of the start and the end that both share, and then a
Zstandard frame of the rest, with the rest of the other bytes as its raw dictionary.
A frame ends in a checksum, which those of format 1 lack.
"""

import struct

import zstandard

from remind_ls.errors import RemindError
from remind_ls.text.diff import common_ends

_ENDS = struct.Struct("<II")
_SHORTEST_DICTIONARY = 8
# Beyond this, the tables of the higher level forget the start of the other bytes.
_LONG_CHANGE = range(64_000, 2_000_000)


class UnreadableError(RemindError):
    """Stored bytes are not those that were written. SQLite's own checks do not look inside a value."""

    def __init__(self) -> None:
        cures = "`restore` puts a backup back, and `purge` erases a file's history"
        super().__init__(f"a part of history is damaged; `doctor` names the files, {cures}")


def pack(data: bytes) -> bytes:
    return zstandard.ZstdCompressor(write_checksum=True).compress(data)


def unpack(packed: bytes) -> bytes:
    return _decompress(packed, b"")


def make_delta(data: bytes, base: bytes) -> bytes:
    head, tail = common_ends(data, base)
    middle = data[head : len(data) - tail]
    known = base[head : len(base) - tail]
    # The default tables are too small to find a match that lies a whole large file back.
    bits = max((len(middle) + len(known)).bit_length(), 10)
    # In a long change, short matches nearby would hide the long ones with the other bytes.
    is_long = len(middle) in _LONG_CHANGE and len(known) in _LONG_CHANGE
    level, matching = (9, {"min_match": 7}) if is_long else (3, {})
    parameters = zstandard.ZstdCompressionParameters.from_level(
        level,
        source_size=len(middle),
        dict_size=len(known),
        window_log=bits,
        hash_log=min(bits, 22),
        write_checksum=True,
        **matching,
    )
    compressor = zstandard.ZstdCompressor(compression_params=parameters, dict_data=_dictionary(known))
    return _ENDS.pack(head, tail) + compressor.compress(middle)


def apply_delta(delta: bytes, base: bytes) -> bytes:
    head, tail = _ENDS.unpack_from(delta)
    return base[:head] + _decompress(delta[_ENDS.size :], base[head : len(base) - tail]) + base[len(base) - tail :]


def _decompress(frame: bytes, known: bytes) -> bytes:
    try:
        return zstandard.ZstdDecompressor(dict_data=_dictionary(known)).decompress(frame)
    except zstandard.ZstdError as error:
        raise UnreadableError from error


def _dictionary(known: bytes) -> zstandard.ZstdCompressionDict | None:
    if len(known) < _SHORTEST_DICTIONARY:
        return None
    return zstandard.ZstdCompressionDict(known, zstandard.DICT_TYPE_RAWCONTENT)
