"""Keep every link leading where it led, through a change to files or headings.

The change is rehearsed in a catalog of its own. Each link that it could affect is resolved before and
after, and respelled if the two differ. So a link that a new name would capture is qualified too.
"""

import posixpath
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from urllib.parse import unquote

from remind_ls.notes.changes import Changes, Replacement, applied, reparsed, source, within
from remind_ls.notes.refactor.leftovers import files_with_old_paths
from remind_ls.notes.refactor.menus import mend_menus
from remind_ls.notes.refactor.outside_links import files_with_broken_links
from remind_ls.notes.refactor.respell import LinkChange, Patch, Respeller
from remind_ls.notes.style import style_of
from remind_ls.store.nodes.files import Name
from remind_ls.syntax.file_formats import is_data, is_note, is_page
from remind_ls.syntax.formats.knowledge import retargeted
from remind_ls.syntax.markdown.destinations import Destination, has_template_placeholder, is_attachment
from remind_ls.syntax.markdown.marks import Piece, Place
from remind_ls.syntax.markdown.note import Note, NoteLink, label_key
from remind_ls.syntax.markdown.outline import Outline
from remind_ls.syntax.markdown.parser import parse
from remind_ls.syntax.names import name_key
from remind_ls.text.lines import Text
from remind_ls.text.positions import Span, points_in
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.compile.names import keys_of, names_of
from remind_ls.workspace.dialects.finder import Dialects
from remind_ls.workspace.dialects.ways import is_explicit
from remind_ls.workspace.links.resolver import Catalog, Resolver, Target, join

_MOST_ROUNDS = 4


class Rehearsal(Catalog):
    """The workspace as it would be with files moved, and with other notes at some paths."""

    def __init__(
        self,
        view: View,
        moves: Mapping[str, str],
        notes: Mapping[str, Note],
        removed: Iterable[str] = (),
        dialects: Dialects | None = None,
    ) -> None:
        super().__init__(view.store, dialects or view.dialects)
        self._view, self._notes = view, notes
        self._came_from = {new: old for old, new in moves.items()}
        self._replaced = {*moves, *notes, *removed}
        self._names: dict[str, list[tuple[str, str, str]]] = {}
        self._names_by_path: dict[str, set[Name]] = {}
        self.keys: set[str] = set()
        """Of the links whose meaning this could change."""
        for path in {*notes, *self._came_from}:
            old = self._came_from.get(path, path)
            before = view.names(old)
            after = self._names_by_path[path] = names_of(
                self.dialects.of(path), path, notes.get(path) or view.note(old)
            )
            after |= {
                name for name in before if name.kind == "page heading" or (name.kind == "title" and is_page(path))
            }
            self.keys |= keys_of(before | after if old != path else before ^ after)
            for name in after:
                self._names.setdefault(name.key, []).append((name.kind, name.name, path))

    def named(self, key: str, kinds: Sequence[str]) -> list[tuple[str, str, str]]:
        kept = [row for row in self._view.named(key, kinds) if row[2] not in self._replaced]
        return kept + [row for row in self._names.get(key, ()) if row[0] in kinds]

    def names(self, path: str) -> set[Name]:
        return self._names_by_path.get(path) or self._view.names(path)

    def outline(self, path: str) -> Outline:
        note = self._notes.get(path)
        return note.outline if note else self._view.resolver.outline(self._came_from.get(path, path))

    def title(self, path: str) -> str:
        return self._notes[path].title if path in self._notes else ""

    def locate(self, node_id: str) -> tuple[str, int] | None:
        return self._view.locate(node_id)


class Relinker:
    def __init__(
        self,
        view: View,
        rehearsal: Rehearsal,
        follow: Callable[[Target], Target],
        renamed: Mapping[str, Mapping[Place, Place]],
    ) -> None:
        """`follow` says where a target will be. `renamed` has, by path, the places that get other names."""
        self._view = view
        self._rehearsal = rehearsal
        self.follow = follow
        self._renamed = renamed
        self.after = Resolver(rehearsal)
        self.keys = rehearsal.keys | {name_key(path) for path in renamed}
        """A link that needs mending has one of these in its name, unless its own note moves."""

    def mend(self, path: str, note: Note, links: Iterable[NoteLink], new_path: str) -> list[Replacement]:
        """The edits to these links of a note, if they are to stand in `new_path`."""
        patches: dict[int, list[Patch]] = {}
        for found in links:
            for index, patch in self._patches(path, note, found, new_path):
                patches.setdefault(index, []).append(patch)
        replacements = []
        for index, in_block in patches.items():
            points = points_in(
                note.blocks[index].text, {at for piece, _ in in_block for at in (piece.start, piece.end)}
            )
            for piece, text in _joined(in_block):
                replacements.append(
                    Replacement(Span(points[piece.start], points[piece.end]).shifted(note.starts[index]), text)
                )
        return replacements

    def mend_page(self, path: str, new_path: str) -> Iterator[Replacement]:
        """The edits to the `<knowledge>` elements of HTML. Each is mended as the wiki link that it stands for."""
        page = self._view.document(path)
        text = self._view.text(path)
        if page is None or text is None:
            return
        for found in page.links:
            old = found.link.target.text
            (start, end) = page.link_span(found)
            written = f"[[{old}]]"
            note = parse([written])
            patches = self.mend(path, note, note.links, new_path)
            if patches:
                lines = text.lines[start.line : end.line + 1]
                element = "\n".join([*lines[:-1], lines[-1][: end.column]])[start.column :]
                new = str(applied(Text.of(written), patches))[2:-2]
                yield Replacement(Span(start, end), retargeted(element, old, new))

    def _patches(self, path: str, note: Note, found: NoteLink, new_path: str) -> Iterator[tuple[int, Patch]]:
        link, view = found.link, self._view
        if not found.destination or not link.has_target:
            return
        target = view.resolve(found.destination, path) or _missing_file(view, found.destination, path)
        if not target:
            return
        new = self.follow(target)
        outline = view.resolver.outline(target.path) if found.destination.fragment else Outline(Place("top", 0))
        renamed = self._renamed.get(target.path, {})
        title = self._rehearsal.title(new.path)
        change = LinkChange(path, target, outline, new_path, new, renamed, title, note.label_first)
        patches = Respeller(self.after, note.blocks[found.block], link, found.destination, change).patches()
        yield from ((found.block, patch) for patch in patches)
        if patches and link.style == "wiki":
            yield from _foam_definition(note, found, patches)


def plan_changes(view: View, changes: Changes, moves: Mapping[str, str]) -> Changes:
    """Add to planned moves, or to planned edits of headings and ids, the edits that their links need.

    `moves` has each file that moves; `changes.moves` may name whole folders.
    """
    own = {path: list(replacements) for path, replacements in changes.edits.items()}
    rewritten = dict(own)
    for _ in range(_MOST_ROUNDS):
        edits, relinker = _mend_everything(view, changes, moves, own, rewritten)
        # A link in a heading is part of its name, so mending one can rename a heading in turn.
        in_headings = {path: _in_headings(view, path, replacements) for path, replacements in edits.items()}
        in_headings = {path: replacements for path, replacements in in_headings.items() if replacements}
        wanted = {path: sorted({*own.get(path, ()), *in_headings.get(path, ())}) for path in {*own, *in_headings}}
        if wanted == rewritten:
            break
        rewritten = wanted
    unchecked = unreadable(view)
    for path, replacements in edits.items():
        if path not in unchecked:
            changes.add(path, replacements)

    def would_break(path: str, note: Note) -> bool:
        return bool(relinker.mend(path, note, note.links, moved_path(changes.moves, path)))

    unchecked += files_with_broken_links(view, changes.moves, relinker.keys, would_break)
    mend_menus(view, relinker.after, relinker.follow, changes)
    unchecked += files_with_old_paths(view, relinker.after, changes)
    changes.unchecked = [moved_path(changes.moves, path) for path in dict.fromkeys(changes.unchecked + unchecked)]
    return changes


def unreadable(view: View) -> list[str]:
    """The files whose links are not known. Data has none."""
    paths = [path for path, _ in view.store.files.problems() if not is_data(path)]
    return [path for path in paths if path not in view.drafts or not view.is_text(path)]


def linking_notes(view: View, keys: set[str], into: Iterable[str], *, to_places_only: Iterable[str] = ()) -> set[str]:
    """The notes that may hold a link with one of these keys, or into one of these files."""
    store = view.store
    rows = store.relations.with_keys(keys)
    places_only = set(to_places_only)
    for path in {*into, *places_only}:
        file = store.files.get(path)
        found = store.relations.into_file(file.id) if file else []
        rows += [row for row in found if path not in places_only or row.target.kind != "top"]
    return {row.path for row in rows if row.occurrence.span} | set(view.changed_drafts)


def _mend_everything(
    view: View,
    changes: Changes,
    moves: Mapping[str, str],
    own: Mapping[str, list[Replacement]],
    rewritten: Mapping[str, list[Replacement]],
) -> tuple[dict[str, list[Replacement]], Relinker]:
    notes, places = {}, {}
    for path, replacements in rewritten.items():
        old, text = source(view, path)
        notes[moves.get(path, path)] = new = reparsed(view, moves.get(path, path), applied(text, replacements))
        places[path] = dict(
            zip((old.outline.top, *old.outline.places), (new.outline.top, *new.outline.places), strict=False)
        )
    renamed = {path: {old: new for old, new in pairs.items() if old.name != new.name} for path, pairs in places.items()}

    def follow(target: Target) -> Target:
        place = places.get(target.path, {}).get(target.place, target.place) if target.place else None
        return target._replace(path=moves.get(target.path) or moved_path(changes.moves, target.path), place=place)

    rehearsal = Rehearsal(view, moves, notes, dialects=view.dialects.moved(partial(moved_path, changes.moves)))
    relinker = Relinker(view, rehearsal, follow, renamed)
    paths = linking_notes(view, rehearsal.keys, moves, to_places_only=rewritten.keys() - moves.keys())
    for old_path, _ in changes.moves:
        if old_path not in moves:  # Links to a folder, or to what is ignored in it, are pending.
            name = posixpath.basename(old_path)
            paths |= {
                row.path for part in {name, name.replace(" ", "%20")} for row in view.store.relations.pending_with(part)
            }
    edits = {}
    moved = {path for path in moves if is_note(path) or _is_compiled_page(view, path)}
    for path in sorted(paths | moved | set(rewritten)):
        note = view.note(path)
        if note:
            replaced = [span for span, _ in own.get(path, ())]
            links = (found for found in note.links if not any(within(note.link_span(found), span) for span in replaced))
            edits[path] = relinker.mend(path, note, links, moves.get(path, path))
        else:
            edits[path] = list(relinker.mend_page(path, moves.get(path, path)))
    return edits, relinker


def _is_compiled_page(view: View, path: str) -> bool:
    file = view.store.files.get(path) if is_page(path) else None
    return file is not None and file.hash is not None


def _missing_file(view: View, link: Destination, origin: str) -> Target | None:
    """A path can be right although nothing is there yet, as for a generated page. A bare name is no path."""
    is_path = is_explicit(link.name) or (
        not link.wiki and (is_attachment(link) or is_note(link.name)) and not style_of(view).is_vault
    )
    if not is_path or link.node_id or link.source or has_template_placeholder(link.name):
        return None
    if view.dialects.site_of(origin) and (link.name.startswith("/") or link.form not in ("", "html")):
        return None  # That is no path from the workspace's root.
    return Target(join(posixpath.dirname(origin), unquote(link.name)), None, "unindexed")


def moved_path(moves: Sequence[tuple[str, str]], path: str) -> str:
    """Where a path is after these moves of files and folders."""
    for old, new in moves:
        if f"{path}/".startswith(old + "/"):
            return new + path[len(old) :]
    return path


def _in_headings(view: View, path: str, replacements: list[Replacement]) -> list[Replacement]:
    note = view.note(path)
    lines = {heading.line for heading in note.outline.headings} if note and replacements else set()
    return [edit for edit in replacements if edit.span.start.line in lines]


def _joined(patches: list[Patch]) -> Iterator[Patch]:
    """Patches that touch, as one: editors disagree about the order of edits at one position."""
    waiting, *rest = sorted(set(patches), key=lambda patch: (patch[0].start, patch[0].end))
    for piece, text in rest:
        if piece.start == waiting[0].end:
            waiting = Piece(waiting[0].text + piece.text, waiting[0].start), waiting[1] + text
        else:
            yield waiting
            waiting = piece, text
    yield waiting


def _foam_definition(note: Note, found: NoteLink, patches: list[Patch]) -> Iterator[tuple[int, Patch]]:
    """Foam defines a label for each wiki link, which must go on matching it."""
    link = found.link
    start = link.start + link.embed + 2
    inside = note.blocks[found.block].text[start : link.end - 2]
    definition = note.definitions.get(label_key(link._replace(label=Piece(inside, start))))
    if definition:
        for piece, text in sorted(patches, key=lambda patch: -patch[0].start):
            inside = inside[: piece.start - start] + text + inside[piece.end - start :]
        yield definition[0], (definition[1].label, inside)
