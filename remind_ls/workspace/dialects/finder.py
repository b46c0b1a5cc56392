"""Find the sites in a workspace, and say which dialect governs each file."""

import posixpath
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from pathlib import Path

from remind_ls.workspace.dialects.dialect import Dialect, Site, SiteFolder, as_folder
from remind_ls.workspace.dialects.markers import MARKERS, SETTINGS_FOLDERS
from remind_ls.workspace.dialects.site_files import SiteFiles, base_of, state_of
from remind_ls.workspace.scan.stamps import stamp_at
from remind_ls.workspace.settings.sections.sites import SiteSetting

PLAIN = Dialect()


class Dialects:
    def __init__(self, found: Sequence[Dialect] = (), read: Sequence[SiteFiles] = ()) -> None:
        """Of two that govern one folder, the first wins. `read` is what was looked at to find them."""
        self.all = tuple(found)
        self._read = read
        self._by_folder = {folder: dialect for dialect in reversed(self.all) for folder in dialect.folders()}

    @cached_property
    def key(self) -> str:
        """Changes when the same files could compile or resolve differently."""
        return repr(self.all)

    @property
    def sites(self) -> list[Site]:
        return [dialect for dialect in self.all if isinstance(dialect, Site)]

    @property
    def problems(self) -> list[str]:
        causes = {path: cause for files in self._read for path, cause in files.problems.items()}
        return [f"{path} was not read: {cause}" for path, cause in causes.items()]

    def of(self, path: str) -> Dialect:
        """That of the innermost folder that has one. No site is built from a hidden folder, such as `.github`."""
        if not self._by_folder or path.startswith((".", "/")):
            return PLAIN
        end = len(path)
        while (end := path.rfind("/", 0, end)) > 0:
            if path[: end + 1] in self._by_folder:
                return self._by_folder[path[: end + 1]]
        return self._by_folder.get("", PLAIN)

    def site_of(self, path: str) -> Site | None:
        dialect = self.of(path)
        return dialect if isinstance(dialect, Site) else None

    def moved(self, move: Callable[[str], str]) -> "Dialects":
        """As they would be after files and folders have moved."""
        return Dialects([dialect.moved(lambda folder: as_folder(move(folder.rstrip("/")))) for dialect in self.all])

    def is_outdated(self, *, with_pages: bool) -> bool:
        """Whether a file that they were read from has changed."""
        for files in self._read:
            stamps = files.stamps | (files.page_stamps if with_pages else {})
            for path, state in stamps.items():
                location = files.root / path
                if state != (stamp_at(location, settled_only=False) if path.endswith("/") else state_of(location)):
                    return True
        return False


def find_dialects(root: Path, markers: Collection[str], settings: Iterable[SiteSetting] = ()) -> Dialects:
    """`markers` has the paths at which there may be a file or folder that is named as in `MARKERS`."""
    given = {as_folder(setting.folder): setting for setting in settings}
    candidates = [(home, setting.generator) for home, setting in given.items() if setting.generator in MARKERS]
    for name, own in MARKERS.items():
        homes = {_home_of(path, name) for path in markers if posixpath.basename(path) in own}
        candidates += [(home, name) for home in sorted(homes) if home not in given or not given[home].generator]
    found, read = [], []
    for home, name in candidates:
        files = SiteFiles(root, home)
        setting = given.get(home)
        files.is_chosen = setting is not None and setting.generator == name
        if (
            files.is_chosen
            or files.first(*MARKERS[name])
            or (name in SETTINGS_FOLDERS and files.has(SETTINGS_FOLDERS[name]))
        ):
            read.append(files)
            dialect = import_module(f"{__package__}.{name}").DIALECT.find(files)
            if dialect:
                found.append(_overridden(dialect, setting) if setting and isinstance(dialect, Site) else dialect)
    # A site is more particular about its pages than a note-taking tool in the same folder.
    return Dialects(sorted(found, key=lambda dialect: not isinstance(dialect, Site)), read)


def _home_of(marker: str, tool: str) -> str:
    folders = marker.split("/")[:-1]
    return as_folder("/".join(folders[:-2] if folders[-2:-1] == [SETTINGS_FOLDERS.get(tool)] else folders))


def _overridden(site: Site, setting: SiteSetting) -> Site:
    def places(given: Sequence[tuple[str, str]]) -> tuple[SiteFolder, ...]:
        return tuple(SiteFolder(as_folder(folder), as_folder(route)) for folder, route in given)

    return replace(
        site,
        pages=places(setting.pages) or site.pages,
        assets=site.assets if setting.assets is None else places(setting.assets),
        base=base_of(setting.base) if setting.base else site.base,
    )
