"""Find the files that will still hold a path after it has moved: scripts, settings, and prose that is no link."""

import re
from collections.abc import Iterator
from contextlib import suppress

from remind_ls.errors import RemindError
from remind_ls.limits import SETTINGS_FILE_LIMIT, read_limited
from remind_ls.notes.changes import Changes, applied, reparsed
from remind_ls.syntax.file_formats import is_note
from remind_ls.text.encoding import read_text
from remind_ls.workspace import git
from remind_ls.workspace.buffers.view import View
from remind_ls.workspace.checkouts import work_tree
from remind_ls.workspace.dialects.dialect import innermost
from remind_ls.workspace.dialects.markers import MARKERS
from remind_ls.workspace.dialects.site_files import is_plain_path
from remind_ls.workspace.dialects.ways import Way
from remind_ls.workspace.links.resolver import Resolver

_KEEP_THEIR_OWN_PATHS = (".obsidian/", ".remindb/")
_MEDIA = re.compile(r"\.(?:png|jpe?g|gif|webp|avif|ico|pdf|mp[34]|webm|woff2?|ttf|zip)$", re.IGNORECASE)


def files_with_old_paths(view: View, after: Resolver, changes: Changes) -> Iterator[str]:
    yield from _settings_of_moved_sources(view, after, changes)
    for site in view.dialects.sites:  # Settings that could not be read may name anything.
        if any(old.startswith(site.home) for old, _ in changes.moves):
            yield from site.files.problems
    yield from _menus_with_moved_folders(view, changes)
    patterns = {name: pattern for old, new in changes.moves for name, pattern in _spellings(view, after, old, new)}
    if not patterns:
        return
    holds_old_path = re.compile("|".join(patterns.values()))
    for path in _candidates(view, list(patterns)):
        is_ours = path.startswith((*_KEEP_THEIR_OWN_PATHS, view.workspace.mount.name + "/"))
        if not is_ours and holds_old_path.search(_text_but_links(view, changes, path)):
            yield path


def _settings_of_moved_sources(view: View, after: Resolver, changes: Changes) -> Iterator[str]:
    """A generator finds its pages by a setting, or by its default, which stays where it is."""
    for site, moved in zip(view.dialects.sites, after.dialects.sites, strict=True):
        inside = [[folder.removeprefix(state.home) for folder in state.folders()] for state in (site, moved)]
        if inside[0] != inside[1]:
            yield from site.files.paths(site.files.first(*MARKERS[site.name]))


def _menus_with_moved_folders(view: View, changes: Changes) -> Iterator[str]:
    """A sidebar may be made from all the pages in a folder, whose name is then a string of its own."""
    for old, new in changes.moves:
        site = view.dialects.site_of(old + "/") if _is_folder(view, old, new) else None
        if site:
            quoted = re.compile(rf"""["']{re.escape(old.removeprefix(site.source))}["']""")
            yield from (path for path in site.menus if quoted.search(_text_but_links(view, changes, path)))


def _is_folder(view: View, old: str, new: str) -> bool:
    return any(view.workspace.locate(path).is_dir() for path in (old, new))  # An explorer has moved it already.


def _spellings(view: View, after: Resolver, old: str, new: str) -> Iterator[tuple[str, str]]:
    """How a script might name what moves, each with the pattern that tells that from part of a longer name."""
    is_folder = _is_folder(view, old, new)
    site = view.dialects.site_of(old + "/" if is_folder else old)
    for name in {old, old.removeprefix(site.source) if site else old}:
        name += "/" if is_folder else ""
        start = r"(?<![\w.-])" if "/" in name.rstrip("/") else r"(?<![\w./-])(?:\.?/)?"
        yield name, start + re.escape(name) + ("" if is_folder else r"(?![\w-])")
    page_id = view.resolver.address_of(old, Way("page id")) if site else None
    if site and page_id and page_id != after.address_of(new, Way("page id")):
        name = page_id.removeprefix((innermost(site.pages, old) or site.pages[0]).route)
        if "/" in name:  # One word could be anything.
            yield name, rf"(?<![\w./-]){re.escape(name)}(?![\w./-])"
    route = view.resolver.address_of(old, Way("route"))
    if route and route != after.address_of(new, Way("route")):
        name = "/" + route.removesuffix(".html").rstrip("/")
        yield name, rf"(?<![\w./-]){re.escape(name)}(?:\.html|/)?(?![\w/-])"


def _candidates(view: View, names: list[str]) -> list[str]:
    """Outside git, only a site has other files worth reading."""
    root = view.workspace.root.path
    if work_tree(root) is not None:
        return git.files_holding(root, names)
    homes = tuple(site.home for site in view.dialects.sites)
    paths = view.store.files.present() if homes else {}
    return [path for path in paths if path.startswith(homes) and not is_note(path) and not _MEDIA.search(path)]


def _text_but_links(view: View, changes: Changes, path: str) -> str:
    """As it will be. A note's links are left out, since they are resolved, and so are right or reported."""
    text = view.text(path)
    if text is None:
        with suppress(OSError, RemindError):
            if is_plain_path(view.workspace.root.path, path):
                return str(read_text(read_limited(view.workspace.locate(path), SETTINGS_FILE_LIMIT)))
        return ""
    text = applied(text, changes.edits.get(path, ()))
    if not is_note(path):
        return str(text)
    note = reparsed(view, path, text)
    blocks = [block.text for block in note.blocks]
    for index, link, destination in note.links:
        if destination:
            block = blocks[index]
            blocks[index] = block[: link.start] + " " * (link.end - link.start) + block[link.end :]
    return "\n".join(blocks)
