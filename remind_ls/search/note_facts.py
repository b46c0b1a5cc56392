"""What the filters on whole notes need to know of a workspace, as one caller may see it."""

import math
import re
import time
from collections import defaultdict
from collections.abc import Collection
from datetime import datetime
from functools import cached_property

from remind_ls.errors import UsageError
from remind_ls.store.nodes.files import FileRow
from remind_ls.store.nodes.nodes import NodeRow
from remind_ls.store.nodes.relations import RelationRow
from remind_ls.store.search.conditions import Condition, all_of
from remind_ls.store.search.note_filters import ROW_BITS, Withheld, outside_rows, rows_outside_files
from remind_ls.syntax.file_formats import without_suffix
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.names import fold, name_key
from remind_ls.syntax.properties.rows import property_rows
from remind_ls.syntax.properties.values import DeclaredTypes, PropertyType
from remind_ls.verbs.items import find_file
from remind_ls.verbs.session import Session
from remind_ls.workspace.settings.property_types import declared_types

_SECONDS_FOR_A_PATTERN = 5
_MOST_REPEATS = 10_000


class WorkspaceFacts:
    """Make one for each query, while `reading`."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._store = session.store
        self._screen = session.screen

    @cached_property
    def now(self) -> datetime:
        return datetime.fromtimestamp(self._session.workspace.clock.now())

    def declared_type(self, key: str) -> PropertyType | None:
        return self._declared.get(key)

    def withheld(self, key: str) -> Withheld:
        """A value counts only if the caller is shown it whole, so that no filter or order can spell out a secret."""
        return self._withheld.get(key, Withheld())

    def has_property(self, name: str) -> bool:
        key = fold(name)
        has = self._store.properties.has
        # Most words are no property, and for those no front matter need be screened.
        return has(key, self._shown(())) and has(key, self._shown(self.withheld(key).names))

    def values_matching(self, key: str, pattern: str) -> Collection[str]:
        """Only what the caller may see is tried, as a pattern can be made to take long on one value and not another."""
        import regex

        if math.prod(int(count) or 1 for count in re.findall(r"\{\s*(\d{1,9})", pattern)) > _MOST_REPEATS:
            raise UsageError(f"the pattern /{shorten(pattern)}/ repeats too much")
        values = self._store.properties.values(key, self._shown(self.withheld(key).values))
        deadline = time.monotonic() + _SECONDS_FOR_A_PATTERN
        try:
            compiled = regex.compile(pattern, regex.IGNORECASE)
            return [value for value in values if compiled.search(value, timeout=max(deadline - time.monotonic(), 0))]
        except (regex.error, RecursionError) as error:
            raise UsageError(f"/{shorten(pattern)}/ is not a regular expression: {error}") from None
        except TimeoutError:
            raise UsageError(f"the pattern /{shorten(pattern)}/ takes too long; try a simpler one") from None

    def links_to(self, name: str) -> Collection[int]:
        """A link to a note that is not written yet goes by its name. To an agent, so does one to a private note."""
        name = _link_name(name)
        if not name:
            return ()
        relations = self._store.relations
        if file := self._file_named(name):
            links = [link for link in relations.into_file(file.id) if link.path != file.path]
        else:
            unseen = {None, *self._screen.hidden_file_ids()}
            wanted = f"/{without_suffix(fold(name))}"
            links = [
                link
                for link in relations.with_keys([name_key(name)])
                if link.target.file_id in unseen
                and f"/{without_suffix(fold(link.occurrence.destination.name))}".endswith(wanted)
            ]
        links = [link for link in links if link.occurrence.style not in ("manual", "definition")]
        if self._screen.guarded:
            sources = self._store.nodes.by_ids(link.occurrence.source_id for link in links)
            shown = {node.id: node for node in self._screen.nodes(sources.values())}
            links = [link for link in links if _is_shown(link, shown.get(link.occurrence.source_id))]
        return [link.id for link in links]

    def knows_target(self, name: str) -> bool:
        """Whether a file has the name, or a link leads to it."""
        return bool((_link_name(name) and self._file_named(_link_name(name))) or self.links_to(name))

    def _file_named(self, name: str) -> FileRow | None:
        file = self._store.files.get(find_file(self._session, name))
        return file if file and file.present and not self._screen.hides(file.path) else None

    @cached_property
    def _declared(self) -> DeclaredTypes:
        return declared_types(self._session.workspace)

    def _shown(self, withheld: Collection[int]) -> Condition:
        return all_of([rows_outside_files(self._screen.hidden_file_ids()), *outside_rows(withheld)])

    @cached_property
    def _withheld(self) -> dict[str, Withheld]:
        if not self._screen.guarded:
            return {}
        workspace = self._session.workspace
        # Unsaved text changes front matter without making a snapshot.
        state = object() if workspace.buffers.drafts else self._store.history.version()
        return workspace.cache.get("withheld properties", (self._screen.shapes, state), self._find_withheld)

    def _find_withheld(self) -> dict[str, Withheld]:
        properties, screen = self._store.properties, self._screen
        clean: set[int] = self._session.workspace.cache.get("front matter without secrets", screen.shapes, set)
        hashes = properties.front_matter_hashes()
        unchecked = properties.front_matter([file for file, text_hash in hashes.items() if text_hash not in clean])
        altered = screen.altered(stored.shown for stored in unchecked)
        values: dict[str, list[int]] = defaultdict(list)
        names: dict[str, list[int]] = defaultdict(list)
        for file_id, _, text, shown in unchecked:
            if shown == text and text not in altered:
                clean.add(hashes[file_id] or 0)
                continue
            seen = {(row.key, row.type, row.value) for row in property_rows(altered.get(shown, shown))}
            seen_keys = {key for key, _, _ in seen}
            for row in property_rows(text):
                if (row.key, row.type, row.value) not in seen:
                    values[row.key].append(file_id << ROW_BITS | row.nth)
                if row.key not in seen_keys:
                    names[row.key].append(file_id << ROW_BITS | row.nth)
        return {key: Withheld(values[key], names[key]) for key in values}


def _link_name(written: str) -> str:
    return written.removeprefix("[[").removesuffix("]]").partition("|")[0].strip()


def _is_shown(link: RelationRow, source: NodeRow | None) -> bool:
    """Whether a link is still there in its block as the caller sees that."""
    if source is None:
        return False
    return source.shown_content == source.content or link.occurrence.destination.name in source.shown_content
