"""What an episode's signature keeps of the code that it names: a fingerprint of each piece, as it was on disk.

    code `src/limits.py 5d1c09aa, src/api.py#check 77e0b1f3`

A commit alone would not do. It lacks the edits that were not committed yet, and a squash or a shallow clone loses it.
A confirmation puts newer ones into the metadata, so that shared memory can append it like any other change.
"""

import re
import textwrap
from dataclasses import replace
from typing import NamedTuple

from xxhash import xxh32_hexdigest

from remind_ls.syntax.memory_notes.episodes import EpisodeEntry
from remind_ls.text.patterns import lazy_regex

CONFIRMED = "confirmed_at"
_CODE = lazy_regex(r"code `([^`]*)`")
_PIECE = lazy_regex(r"(.+?)(?:#([\w.$]+))? ([0-9a-f]{8})")
_UNWRITABLE = lazy_regex(r"[`\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]|, |-->")


class CodePiece(NamedTuple):
    path: str
    """From the top of the checkout."""
    symbol: str
    """Empty for the whole file."""
    fingerprint: str


class Standpoint(NamedTuple):
    """Where an episode was last known to be true."""

    commit: str
    branch: str


def fingerprint(text: str) -> str:
    """Line ends, empty lines and the depth of the whole make no difference."""
    lines = filter(None, map(str.rstrip, text.split("\n")))
    return xxh32_hexdigest(textwrap.dedent("\n".join(lines)).encode(errors="surrogateescape"))


def pieces_of(entry: EpisodeEntry) -> list[CodePiece] | None:
    """None if nothing was recorded, as for an episode that was typed into its note."""
    match entry.metadata.get(CONFIRMED), next(filter(None, map(_CODE.fullmatch, entry.remarks)), None):
        case {"code": str(written)}, _:
            return read_pieces(written)
        case _, recorded:
            return read_pieces(recorded[1]) if recorded else None


def standpoint_of(entry: EpisodeEntry) -> Standpoint:
    match entry.metadata.get(CONFIRMED):
        case {"commit": str(commit), "branch": str(branch)}:
            return Standpoint(commit, branch)
    return Standpoint(entry.commit, entry.branch)


def with_pieces(entry: EpisodeEntry, pieces: list[CodePiece]) -> EpisodeEntry:
    return replace(entry, remarks=(f"code `{write_pieces(pieces)}`", *entry.remarks))


def with_confirmation(entry: EpisodeEntry, standpoint: Standpoint, pieces: list[CodePiece]) -> EpisodeEntry:
    return replace(entry, metadata=entry.metadata | {CONFIRMED: {**standpoint._asdict(), "code": write_pieces(pieces)}})


def is_plain_path(path: str) -> bool:
    """Whether it can be written in a signature, and stays in the work tree."""
    parts = re.split(r"[\\/]", path.lower())
    is_inside = {"", ".", "..", ".git"}.isdisjoint(parts) and ":" not in path
    return is_inside and not _UNWRITABLE.search(path)


def write_pieces(pieces: list[CodePiece]) -> str:
    return ", ".join(f"{path}{symbol and '#'}{symbol} {mark}" for path, symbol, mark in pieces) or "none"


def read_pieces(written: str) -> list[CodePiece]:
    parts = filter(None, map(_PIECE.fullmatch, written.split(", ")))
    return [CodePiece(part[1], part[2] or "", part[3]) for part in parts if is_plain_path(part[1])]
