"""Compress a file's bytes, alone or as their difference from other bytes.

A delta is two little-endian 32-bit lengths, of the start and the end that both share, and then a
Zstandard frame of the rest, with the rest of the other bytes as its raw dictionary.
"""

import struct

import zstandard

from remind_ls.text.diff import common_ends

_ENDS = struct.Struct("<II")
_SHORTEST_DICTIONARY = 8


def pack(data: bytes) -> bytes:
    return zstandard.compress(data)


def unpack(packed: bytes) -> bytes:
    return zstandard.decompress(packed)


def make_delta(data: bytes, base: bytes) -> bytes:
    head, tail = common_ends(data, base)
    middle = data[head : len(data) - tail]
    known = base[head : len(base) - tail]
    # The default tables are too small to find a match that lies a whole large file back.
    bits = max((len(middle) + len(known)).bit_length(), 10)
    parameters = zstandard.ZstdCompressionParameters.from_level(
        3, source_size=len(middle), dict_size=len(known), window_log=bits, hash_log=min(bits, 22)
    )
    compressor = zstandard.ZstdCompressor(compression_params=parameters, dict_data=_dictionary(known))
    return _ENDS.pack(head, tail) + compressor.compress(middle)


def apply_delta(delta: bytes, base: bytes) -> bytes:
    head, tail = _ENDS.unpack_from(delta)
    decompressor = zstandard.ZstdDecompressor(dict_data=_dictionary(base[head : len(base) - tail]))
    return base[:head] + decompressor.decompress(delta[_ENDS.size :]) + base[len(base) - tail :]


def _dictionary(known: bytes) -> zstandard.ZstdCompressionDict | None:
    if len(known) < _SHORTEST_DICTIONARY:
        return None
    return zstandard.ZstdCompressionDict(known, zstandard.DICT_TYPE_RAWCONTENT)
