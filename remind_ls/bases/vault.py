"""The files that a base runs over, as one caller may see them.

For an agent, private notes and secrets are taken out here, before any formula is worked out. Screening the result would
not do: a formula can reverse a secret, and a filter can ask about it letter by letter.
"""

import os
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime
from functools import cache
from typing import NamedTuple

from remind_ls.bases.budget import DEEPEST_VALUE
from remind_ls.bases.times import local
from remind_ls.bases.values import LinkValue, TagValue, Value, tag_key
from remind_ls.syntax.markdown.destinations import Destination, wiki_destination
from remind_ls.syntax.names import fold
from remind_ls.syntax.properties import values as stored
from remind_ls.verbs.properties import properties_of
from remind_ls.verbs.session import Session
from remind_ls.workspace.links.resolver import Catalog, Resolver
from remind_ls.workspace.settings.excluded_files import excluded_files

_READ_AT_ONCE = 200
_LONGEST_NAME = 1000
"""A name that is looked up is remembered, which the budget does not count."""


class Status(NamedTuple):
    size: float | None = None
    created: datetime | None = None
    modified: datetime | None = None


class _Listed(Catalog):
    """A link by any other name leads nowhere, just as if no file had that name."""

    def __init__(self, session: Session, is_listed: Callable[[str, str, str], bool]) -> None:
        super().__init__(session.store, session.workspace.dialects)
        self._is_listed = is_listed

    def named(self, key: str, kinds: Sequence[str]) -> list[tuple[str, str, str]]:
        return [row for row in super().named(key, kinds) if self._is_listed(*row)]


class Vault:
    """Made for one run, while the session is `reading`. It reads only what is asked for, and that once."""

    def __init__(self, session: Session, this: str) -> None:
        self.this = this
        self._session = session
        self._store = session.store
        self._ids = {
            path: row.id for path, row in self._store.files.present().items() if not session.screen.hides(path)
        }
        self.paths = list(self._ids)
        excluded = excluded_files(session.workspace)
        self.candidates = [path for path in self.paths if path not in excluded]
        """The files that can be rows. A link still leads to one of Obsidian's "Excluded files"."""
        self._positions = {path: position for position, path in enumerate(self.paths)}
        self._resolver = Resolver(_Listed(session, self._may_name))
        self._properties: dict[str, dict[str, stored.Value]] = {}
        self._resolve = cache(self._find_file)
        self._seen_text = cache(self._find_redacted_text)
        self._linkers = cache(self._find_linkers)
        self._all_tags = cache(self._store.tags.by_file)
        self.links = cache(self._find_links)
        self.status = cache(self._find_status)

    def property(self, path: str, name: str) -> Value:
        return self._value(stored.property_named(self._stored_properties(path), name), path, name)

    def properties(self, path: str) -> dict[str, Value]:
        return {name: self._value(value, path, name) for name, value in self._stored_properties(path).items()}

    def has_property(self, path: str, name: str) -> bool:
        return fold(name) in map(fold, self._stored_properties(path))

    def link(self, target: str, origin: str, display: str = "") -> LinkValue:
        path = self._resolve(wiki_destination(target), origin) if len(target) <= _LONGEST_NAME else None
        return LinkValue(target, path, display)

    def links_to(self, path: str, target: str) -> bool:
        if path == self.this:  # Either way round, one query serves every row.
            return any(link.path == target for link in self.links(path))
        return path in self._linkers(target)

    def backlinks(self, path: str) -> list[LinkValue]:
        return [LinkValue(source, source) for source in sorted(self._linkers(path))]

    def tags(self, path: str) -> list[TagValue]:
        names = {tag_key(name): name for name in self._stored_tags(path)}
        return [TagValue(name) for name in names.values() if self._is_seen(path, name)]

    def has_tag(self, path: str, names: Iterable[str]) -> bool:
        """Or one that is nested under any of them."""
        wanted = tuple(tag_key(name) + "/" for name in names)
        return any(f"{fold(tag)}/".startswith(wanted) and self._is_seen(path, tag) for tag in self._stored_tags(path))

    def _stored_tags(self, path: str) -> list[str]:
        return self._all_tags().get(self._ids.get(path, 0), [])

    def _stored_properties(self, path: str) -> dict[str, stored.Value]:
        if path in self._positions and path not in self._properties:
            start = self._positions[path] // _READ_AT_ONCE * _READ_AT_ONCE
            batch = {self._ids[other]: other for other in self.paths[start : start + _READ_AT_ONCE]}
            found = properties_of(self._session, batch)
            self._properties |= {other: found.get(file_id, {}) for file_id, other in batch.items()}
        return self._properties.get(path, {})

    def _value(self, value: stored.Value, path: str, name: str, depth: int = 0) -> Value:
        match value:
            case str() if fold(name) == "tags":
                return TagValue(value.removeprefix("#"))
            case bool() | str() | None:
                return value
            case int() | float():
                return float(value)
            case date():
                return local(value)
            case stored.PropertyLink():
                return self.link(value.target, path, value.label)
            case list() if depth < DEEPEST_VALUE // 2:
                return [self._value(item, path, name, depth + 1) for item in value]
            case dict() if depth < DEEPEST_VALUE // 2:
                return {key: self._value(item, path, "", depth + 1) for key, item in value.items()}
        return None

    def _find_file(self, link: Destination, origin: str) -> str | None:
        target = self._resolver.file_for(link, origin) if link.name or link.fragment else None
        return target.path if target and target.path in self._ids else None

    def _find_links(self, path: str, *, only_embeds: bool = False) -> list[LinkValue]:
        links = []
        for row in self._store.relations.out_of(self._ids.get(path, 0), only_embeds=only_embeds):
            to = row.occurrence.destination
            target = self._resolve(to, path)  # A name that finds a file is one that the caller may know.
            if to.name and (target or self._is_seen(path, to.name)) and self._is_seen(path, to.fragment):
                links.append(LinkValue(f"{to.name}#{to.fragment}" if to.fragment else to.name, target))
        return links

    def _find_linkers(self, path: str) -> set[str]:
        """The index also has links to headings by their text alone, and manual edges, which Obsidian lacks."""
        return {
            row.path
            for row in self._store.relations.into_file(self._ids.get(path, 0))
            if row.path in self._ids and row.occurrence.style != "manual"
            if (to := row.occurrence.destination).name and self._resolve(to, row.path) == path
        }

    def _may_name(self, kind: str, name: str, path: str) -> bool:
        """An alias, a title or an id may be a secret, and a link that found its note would confirm it."""
        return path in self._ids and (kind not in ("alias", "title", "note id") or self._is_seen(path, name))

    def _is_seen(self, path: str, part: str) -> bool:
        """Whether a tag, a name or a link's target is no part of a secret."""
        redacted = self._seen_text(path) if part and self._session.screen.guarded else None
        return redacted is None or part in redacted

    def _find_redacted_text(self, path: str) -> str | None:
        """None if the file holds no secret."""
        blocks = self._store.files.texts_in([self._ids[path]])
        seen = [self._session.screen.text_in(path, block) for block in blocks]
        return None if seen == blocks else "\n".join(seen)

    def _find_status(self, path: str) -> Status:
        try:
            status = os.stat(self._session.workspace.locate(path))
        except OSError:  # It is in a buffer only.
            return Status()
        created = getattr(status, "st_birthtime", status.st_mtime)
        known = self._store.properties.times([self._ids.get(path, 0)]).values()
        created = next((times.created for times in known), created)
        return Status(float(status.st_size), datetime.fromtimestamp(created), datetime.fromtimestamp(status.st_mtime))
