"""What a dot or a pair of brackets takes from a value."""

import posixpath
from collections.abc import Callable
from datetime import date

from remind_ls.bases.errors import MisfitError
from remind_ls.bases.times import MILLISECONDS_IN, Duration, Elapsed, in_unit, moment_of
from remind_ls.bases.values import FileValue, LinkValue, This, Value, described
from remind_ls.bases.vault import Vault
from remind_ls.syntax.properties.values import property_named

FILE_FIELDS: dict[str, Callable[[Vault, FileValue], Value]] = {
    "backlinks": lambda vault, file: list(vault.backlinks(file.path)),
    "basename": lambda vault, file: posixpath.splitext(posixpath.basename(file.path))[0],
    "ctime": lambda vault, file: vault.status(file.path).created,
    "embeds": lambda vault, file: list(vault.links(file.path, only_embeds=True)),
    "ext": lambda vault, file: posixpath.splitext(file.path)[1][1:].lower(),
    "file": lambda vault, file: file,
    "folder": lambda vault, file: posixpath.dirname(file.path) or "/",
    "fullname": lambda vault, file: posixpath.basename(file.path),
    "links": lambda vault, file: list(vault.links(file.path)),
    "mtime": lambda vault, file: vault.status(file.path).modified,
    "name": lambda vault, file: file.name,
    "path": lambda vault, file: file.path,
    "properties": lambda vault, file: vault.properties(file.path),
    "size": lambda vault, file: vault.status(file.path).size,
    "tags": lambda vault, file: list(vault.tags(file.path)),
}
_DATE_FIELDS = ("year", "month", "day", "hour", "minute", "second")


def field_of(vault: Vault, owner: Value, name: str) -> Value:
    match owner:
        case None:
            return None
        case This() if name == "file":
            return FileValue(owner.path)
        case This():
            return vault.properties(owner.path) if name == "note" else vault.property(owner.path, name)
        case FileValue() if name in FILE_FIELDS:
            return FILE_FIELDS[name](vault, owner)
        case dict():
            return property_named(owner, name)
        case str() | list() | LinkValue() if name == "length":
            return float(len(owner.target if isinstance(owner, LinkValue) else owner))
        case date() if name in _DATE_FIELDS:
            return float(getattr(moment_of(owner), name))
        case date() if name == "millisecond":
            return float(moment_of(owner).microsecond // 1000)
        case Duration() | Elapsed() if name in MILLISECONDS_IN:
            return in_unit(owner, name)
    raise MisfitError(f"{described(owner)} has no field {name[:40]}", is_unknown=True)


def item_of(vault: Vault, owner: Value, key: Value) -> Value:
    if owner is None or key is None:
        return None
    if isinstance(key, str):
        return field_of(vault, owner, key)
    if isinstance(owner, list | str) and isinstance(key, float):
        return owner[int(key)] if key.is_integer() and 0 <= key < len(owner) else None
    raise MisfitError(f"{described(owner)} cannot be indexed by {described(key)}")
