"""What a database holds, read without the product's verbs."""

import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from remind_ls.store.history.packs import Packs
from remind_ls.store.store import Store


def every_version(store):
    """The bytes of each version of each file."""
    for file_id in store.files.paths():
        for snapshot_id in store.versions.snapshots_of(file_id, -1):
            yield store.versions.at(file_id, snapshot_id) or b""


def stored_text(path):
    """A file's raw bytes and, if it is a database, its compressed versions and packs too. In lower case."""
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "copy.db")
        # In another process, since closing a live database in this one would drop its locks.
        subprocess.run([sys.executable, "-S", "-c", _COPY, path, copy], check=True)
        parts = [copy.read_bytes()]
        if parts[0].startswith(b"SQLite format 3"):
            with closing(Store(copy)) as store:
                parts += every_version(store)
                parts += map(Packs(store._db)._read, store._values("SELECT id FROM packs"))
    return b"\n".join(parts).decode(errors="replace").lower()


_COPY = "import shutil, sys; shutil.copyfile(*sys.argv[1:])"
