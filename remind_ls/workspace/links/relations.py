"""Keep the relations table in step with the notes."""

from collections.abc import Collection, Iterable
from functools import cache

from remind_ls.store.nodes.files import FileRow, Name
from remind_ls.store.nodes.relations import LinkTarget
from remind_ls.store.store import Store
from remind_ls.syntax.file_formats import derived_format
from remind_ls.syntax.markdown.destinations import Destination
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.markdown.marks import Place
from remind_ls.workspace.compile.names import keys_of, names_of
from remind_ls.workspace.dialects.finder import Dialects
from remind_ls.workspace.links.resolver import Catalog, Resolver, Target

_BATCH = 30_000
_ROWS_AT_ONCE = 1000
_TOP = Place("top", 0)


def register_files(store: Store, dialects: Dialects, added: Collection[str], removed: Iterable[str]) -> None:
    """Make files findable by name before they are read, or unfindable."""
    unknown = store.files.add_unknown(added)
    changed: set[Name] = set()
    rows = []
    for path in added:
        names = names_of(dialects.of(path), path)
        if path in unknown:
            changed |= names
            rows += [(*name, unknown[path]) for name in names]
        else:
            store.files.set_present(file_id := store.files.ensure(path))
            changed |= store.files.set_names(file_id, names)
    if rows:
        store.files.add_names(rows)
    for path in removed:
        store.files.set_removed(file_id := store.files.ensure(path))
        changed |= store.files.set_names(file_id, ())
    store.relations.mark_stale(keys_of(changed), ())


def resolve_stale(store: Store, dialects: Dialects) -> None:
    """Resolve the rows that are new, or that a changed name, heading or node may have redirected."""
    while store.relations.stale(1):
        with store.writing(durable=False):
            _resolve_batch(store, dialects)


def target_to_store(resolver: Resolver, link: Destination, origin: str) -> Target | None:
    """A plain link to a file leads to its top, whose line is not looked up."""
    whole = resolver.file_for(link, origin) if link.is_plain else None
    if whole is None:
        return resolver.resolve(link, origin)
    return whole if whole.place else Target(whole.path, _TOP, whole.rule)


def _resolve_batch(store: Store, dialects: Dialects) -> None:
    resolver = Resolver(Catalog(store, dialects))
    file_row = cache(store.files.get)

    @cache
    def headings_in(path: str) -> dict[tuple[int, str], str]:
        return {(node.line, node.label): node.id for node in store.nodes.in_file(path)[::-1] if node.type == "heading"}

    def node_id(file: FileRow, place: Place) -> str | None:
        """In HTML and data, a line alone may not tell one node from another."""
        if place.kind == "node":
            return place.name
        if place.kind == "top" and derived_format(file.path):
            return file.top_id
        if place.kind == "heading" and derived_format(file.path):
            return headings_in(file.path).get((place.line, shorten(place.name)))
        return store.nodes.id_at(file.id, place.line)

    def target_of(link: Destination, origin: str) -> LinkTarget:
        target = target_to_store(resolver, link, origin)
        file = file_row(target.path) if target else None
        if file and target and target.place is _TOP:
            return LinkTarget(file.id, file.top_id, "top")
        if not target or not file or not target.place:
            return LinkTarget(file.id if file else None)
        return LinkTarget(file.id, node_id(file, target.place), target.place.kind, target.place.name)

    for _ in range(_BATCH // _ROWS_AT_ONCE):
        targets = []
        for row in store.relations.stale(_ROWS_AT_ONCE):
            target = target_of(row.destination, row.path)
            if row.manual and target.node_id:
                store.relations.bind_to_node(row.id, target.node_id)
                target = target._replace(kind="node", name=target.node_id)
            targets.append((row.id, target))
        store.relations.set_targets(targets)
        if len(targets) < _ROWS_AT_ONCE:
            break
