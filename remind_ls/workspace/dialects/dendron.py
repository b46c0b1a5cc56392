"""Dendron: a link's text comes first, and `dendron://vault/note` names a note of one vault."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from remind_ls.syntax.file_formats import NOTE_SUFFIX
from remind_ls.syntax.markdown.flavour import Flavour
from remind_ls.workspace.dialects.dialect import Dialect, Form
from remind_ls.workspace.dialects.site_files import SiteFiles, maps_at, text_at
from remind_ls.workspace.dialects.ways import Way


@dataclass(frozen=True)
class Dendron(Dialect):
    name = "dendron"
    vaults: tuple[Way, ...] = ()

    @classmethod
    def find(cls, files: SiteFiles) -> Self:
        settings = files.settings("dendron.yml")
        vaults = []
        for vault in maps_at(settings, "workspace", "vaults") or maps_at(settings, "vaults"):
            path = text_at(vault, "fsPath")
            folder = files.folder(posixpath.join(path, "notes") if vault.get("selfContained") else path)
            if folder is not None:
                name = text_at(vault, "name") or posixpath.basename(path)
                vaults.append(Way("file", f"dendron://{name}/", folder, (NOTE_SUFFIX, "")))
        return cls(files.home, Flavour(label_first=True), vaults=tuple(vaults))

    def ways(self, form: Form, origin: str) -> Sequence[Way]:
        return self.vaults if form == "wiki" else ()


DIALECT = Dendron
