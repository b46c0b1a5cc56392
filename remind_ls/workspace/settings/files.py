"""Read a `config.json` so that a save, a sync or a checkout never lifts what it keeps from agents.

`context` imports this, so it must import little.
"""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from xxhash import xxh64_hexdigest

from remind_ls.errors import RemindError
from remind_ls.limits import SETTINGS_FILE_LIMIT, read_limited
from remind_ls.text.encoding import decode
from remind_ls.workspace.files.atomic import write_atomically

Document = dict[str, Any]

_GUARDS = (("agents", "exclude"), ("redaction", "custom"), ("memory", "enabled"))
_LONGEST_SAVE_SECONDS = 30


class SettingsFile(NamedTuple):
    document: Document
    remark: str = ""
    """Says so if the file stays empty or gone, and the document holds only the guards that it last had."""


def read_settings_file(path: Path, home: Path) -> SettingsFile:
    """Editors empty or remove a file while they save it, so its guards are kept in the data folder for that moment."""
    document = read_document(path)
    record = _record_of(path, home)
    kept = (read_document(record) or {}).get("guards", {})
    if document is not None:
        guards = guards_in(document)
        if guards != kept:
            _keep(record, path, guards)
        return SettingsFile(document)
    if kept:
        remark = f"{path} is empty or gone, so what it kept from agents stays hidden; write {{}} into it to end that"
        return SettingsFile(kept, "" if is_being_saved(path) else remark)
    if is_being_saved(path):
        raise RemindError("it is empty, as during a save; write {} into it if it should set nothing")
    return SettingsFile({})


def read_document(path: Path) -> Document | None:
    """The object in a JSON file. None if the file is missing or blank."""
    try:
        data = read_limited(path, SETTINGS_FILE_LIMIT)
    except (FileNotFoundError, NotADirectoryError):
        return None
    text, _ = decode(data)
    if not text.strip():
        return None
    document = json.loads(text)
    if not isinstance(document, dict):
        raise ValueError("it must hold a JSON object")
    return document


def is_being_saved(path: Path) -> bool:
    try:
        status = path.stat()
    except OSError:
        return False
    return status.st_size == 0 and abs(time.time() - status.st_mtime) < _LONGEST_SAVE_SECONDS


def conflict_copies(path: Path) -> list[Path]:
    """The copies of a settings file that a sync tool has left beside it. Either side may hold the latest guards."""
    try:
        names = [name for name in os.listdir(path.parent) if name.startswith(path.stem) and name != path.name]
    except OSError:
        return []
    if not names:
        return []
    from remind_ls.syntax.conflict_copies import originals

    return [path.with_name(name) for name in sorted(names) if path.name in originals(name)]


def guards_in(document: Document) -> Document:
    """The part of a document that keeps something from agents."""
    guards: Document = {}
    for section, name in _GUARDS:
        inner = document.get(section)
        value = document.get(f"{section}.{name}", inner.get(name) if isinstance(inner, dict) else None)
        if value not in (None, True, []):
            guards[section] = {name: value}
    by_root = document.get("workspaces")
    if isinstance(by_root, dict):
        of_roots = {root: guards_in(given) for root, given in by_root.items() if isinstance(given, dict)}
        if any(of_roots.values()):
            guards["workspaces"] = {root: found for root, found in of_roots.items() if found}
    return guards


def guarded_files(home: Path) -> list[Path]:
    """Every settings file whose guards are kept, whether or not it is still there."""
    documents = (read_document(record) for record in (home / "guards").glob("*.json"))
    return [Path(document["file"]) for document in documents if document]


def kept_copy_of(path: Path, home: Path) -> Path:
    """Where the lines of a file of patterns are kept for the moments in which it is empty."""
    return _record_of(path, home).with_suffix(".txt")


def keep_copy(path: Path, lines: list[str], home: Path) -> None:
    copy = kept_copy_of(path, home)
    data = "\n".join(lines).encode("utf-8", "replace")
    with suppress(OSError):  # The file itself is in force now.
        if not copy.exists() or copy.read_bytes() != data:
            _replace(copy, data)


def _record_of(path: Path, home: Path) -> Path:
    return home / "guards" / f"{xxh64_hexdigest(os.fsencode(os.path.normcase(path)))}.json"


def _keep(record: Path, path: Path, guards: Document) -> None:
    # The file itself is in force now, so a data folder that cannot be written is no reason to fail.
    with suppress(OSError):
        if not guards:
            record.unlink(missing_ok=True)
            return
        _replace(record, json.dumps({"file": str(path), "guards": guards}).encode())


def _replace(path: Path, data: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(path, data)
