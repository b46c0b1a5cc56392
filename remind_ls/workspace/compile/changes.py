"""Find the files that differ from the store, and make the new ones findable by name."""

from collections.abc import Collection
from itertools import filterfalse
from typing import NamedTuple

from remind_ls.store.nodes.files import FileRow
from remind_ls.syntax.file_formats import is_note
from remind_ls.syntax.markdown.blocks import content_hash
from remind_ls.workspace.links.relations import register_files
from remind_ls.workspace.memory.sharing import take_in_edits
from remind_ls.workspace.scan.scanner import Listing, Scanner
from remind_ls.workspace.workspace import Workspace

# Raise this when the same bytes would compile differently, and every note is compiled again.
COMPILER_VERSION = 4


class FileChanges(NamedTuple):
    listing: Listing
    known: dict[str, FileRow]
    """What the store had of these files."""
    is_whole: bool
    """Every file was looked at."""
    added: list[str]
    changed: list[str]
    """Those that are to be read, new or not."""
    removed: list[str]
    """Those whose nodes are to go."""
    demoted: list[str]
    """Those of `removed` that are no longer to be compiled. They leave as ignored ones do, to return as attachments."""


def find_changes(workspace: Workspace, paths: Collection[str] | None = None) -> FileChanges:
    """Look everywhere or at these paths. Call while `compiling`."""
    store = workspace.store
    workspace.find_sites()
    _check_compiler(workspace)
    # Until the rules are on record, a look at some paths could not tell what is new.
    paths = paths if store.get("rules") is not None else None
    workspace.report_once("warning", take_in_edits(workspace.mount, paths))
    listing, known = _look(workspace, paths)
    if workspace.find_sites(listing.markers, are_all=paths is None):
        _check_compiler(workspace)
        listing, known = _look(workspace, paths)
    workspace.scan.record_aliases(workspace.store)
    unlisted = (path for path in known if path not in listing.files)
    gone = [path for path in unlisted if not path.startswith(tuple(listing.unreadable))]
    added = sorted(listing.files.keys() - known.keys())
    attachments_gone = [path for path in gone if not is_note(path) and known[path].hash is None]
    _register(workspace, listing, added, attachments_gone, is_whole=paths is None)
    workspace.report_passed_over(listing.problems)

    changed = [
        path
        for path, stamp in listing.files.items()
        if not (stamp and path in known and known[path].stamp == stamp) and listing.compiles(path)
    ]
    demoted = [
        path
        for path in listing.files
        if path in known and (known[path].hash is not None or known[path].problem) and not listing.compiles(path)
    ]
    removed = [path for path in gone if is_note(path) or known[path].hash is not None] + demoted
    _mark_late(workspace, {path for path, file in known.items() if _is_unread(file)}.intersection(changed))
    return FileChanges(listing, known, paths is None, added, changed, removed, demoted)


def _register(workspace: Workspace, listing: Listing, added: list[str], gone: list[str], *, is_whole: bool) -> None:
    store = workspace.store
    rules = {str(content_hash(rule)) for rule in listing.rules}
    recorded = set((store.get("rules") or "").split())
    # A look at some paths meets only the rules on the way to them.
    rules_differ = rules != recorded if is_whole else bool(added and rules - recorded)
    if added or gone or rules_differ:
        with store.writing():
            register_files(store, workspace.dialects, added, gone)
            if rules_differ:
                store.files.set_unseen(added, store.history.head_id())
            if rules_differ and is_whole:
                store.set("rules", " ".join(sorted(rules)))


def _mark_late(workspace: Workspace, late: set[str]) -> None:
    """These files were known before their bytes are."""
    store = workspace.store
    # A file that an interrupted write has made is known not to have been there before.
    late = late and late - {write.path for write in store.writes.pending() if write.before_hash is None}
    if late:
        with store.writing(durable=False):
            store.files.set_unseen(late, store.history.head_id())


def _is_unread(file: FileRow) -> bool:
    """Whether history has no bytes of a known file. One that is too large or binary is stored with the hash of none."""
    return file.hash is None or (bool(file.problem) and file.hash == content_hash(b""))


def _check_compiler(workspace: Workspace) -> None:
    store = workspace.store
    limit = workspace.settings.compile.max_file_size
    wanted = {
        "root": str(workspace.root.path),
        "compiler": f"{COMPILER_VERSION} {workspace.dialects.key} {sorted(workspace.scan.kept)} {limit}",
    }
    if any(store.get(key) != value for key, value in wanted.items()):
        with store.writing():
            store.files.require_compile()
            attachments = [path for path, file in store.files.present().items() if file.hash is None]
            register_files(store, workspace.dialects, attachments, ())  # On a site they have routes.
            store.relations.mark_all_stale()
            for key, value in wanted.items():
                store.set(key, value)


def _look(workspace: Workspace, paths: Collection[str] | None) -> tuple[Listing, dict[str, FileRow]]:
    """What is on disk, and what the store believes is. Files on which the two agree may be left out of both."""
    follow = workspace.settings.compile.follow_symlinks
    scanner = Scanner(
        workspace.mount, workspace.config.ignore, follow_symlinks=follow, formats=workspace.settings.formats
    )
    files = workspace.store.files
    if paths is None or not workspace.root.path.is_dir():
        listing = scanner.everything()
        scanner.add_kept(workspace.scan.kept)
        workspace.scan.folders = set(listing.folders)
        workspace.scan.aliases = listing.aliases
        stamps, on_disk = files.sound_stamps(), listing.files
        listing.files = {path: stamp for path, stamp in on_disk.items() if stamps.get(path) != stamp}
        return listing, files.unsound_or_among([*listing.files, *filterfalse(on_disk.__contains__, stamps)])
    paths = {*paths, *(alias for alias, real in workspace.scan.aliases.items() if real in paths)}
    paths |= {workspace.scan.aliases[path] for path in paths if path in workspace.scan.aliases}
    listing = scanner.only(paths)
    scanner.add_kept(kept for kept in workspace.scan.kept if any(f"{kept}/".startswith(f"{path}/") for path in paths))
    workspace.scan.aliases |= listing.aliases
    replaced = tuple(path + "/" for path in paths if path + "/" in workspace.scan.folders)
    if replaced:
        workspace.scan.folders = {folder for folder in workspace.scan.folders if not folder.startswith(replaced)}
    if listing.folders:
        workspace.scan.folders = workspace.scan.folders | set(listing.folders)
    return listing, {name: row for path in paths for name, row in files.under(path).items()}
