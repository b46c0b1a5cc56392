"""What an agent may see of a workspace's memory, kept in a file for as long as nothing that decides it changes.

Loading the store, the parser and the privacy gate takes longer than a prompt may wait. So they make this once, and
each prompt only checks that it still holds.
"""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from remind_ls.unasked.conversation import make_folder
from remind_ls.unasked.offers import Offer
from remind_ls.workspace.files.atomic import write_atomically


class Digest(NamedTuple):
    offers: list[Offer]
    """All that is in the memory folder, and what is pinned. The newest episode comes first."""
    hidden: list[str]
    """The paths of the private files."""
    has_learnt_secrets: bool
    """Whether the gate knows secrets from other files, so that the settings alone cannot screen a note."""
    pinned_notes: dict[str, str]
    """The stamp of each file outside the memory folder that an offer is from."""


EMPTY = Digest([], [], False, {})


def read_digest(file: Path) -> tuple[str, Digest]:
    """With its version. One that is missing or damaged is empty, and has none."""
    with suppress(OSError, ValueError, TypeError):
        version, (offers, *rest) = json.loads(file.read_bytes())
        return version, Digest(list(map(Offer._make, offers)), *rest)
    return "", EMPTY


def write_digest(file: Path, version: str, digest: Digest) -> None:
    with suppress(OSError):  # It is only made again.
        make_folder(file.parent)
        write_atomically(file, json.dumps([version, digest], separators=(",", ":")).encode())
