"""Tell a folder that a build or a package manager fills from a writer's folder of the same name."""

import os
from collections.abc import Iterable
from itertools import chain
from pathlib import Path

ALWAYS_GENERATED = frozenset({"node_modules", "__pycache__", "bower_components"})
# These names are ordinary words too. Each has the files that stand beside it when a tool made it.
_MANIFESTS = {
    "vendor": ("go.mod", "composer.json", "Gemfile", "Cargo.toml", "package.json"),
    "target": ("Cargo.toml", "pom.xml", "build.sbt", "project.clj", "dbt_project.yml"),
    "dist": ("package.json", "pyproject.toml", "setup.py"),
    "venv": ("venv/pyvenv.cfg",),
    "Pods": ("Podfile",),
}
_OTHER_MANIFESTS = ("Makefile", "CMakeLists.txt", "meson.build", "build.gradle", "requirements.txt")
_NOTES_MARKERS = (".obsidian", ".remindb", ".foam", ".zk", "dendron.yml")


def is_build_folder(root: Path, folder: str, name: str) -> bool:
    """Whether the folder `name` in `folder` is one. At the top of a code repository, any manifest will do."""
    if name not in _MANIFESTS:
        return False

    def has_any(names: Iterable[str]) -> bool:
        return any(os.path.exists(root / folder / entry) for entry in names)

    if has_any(_MANIFESTS[name]):
        return True
    return has_any([".git"]) and has_manifest(root / folder) and not has_any(_NOTES_MARKERS)


def has_manifest(folder: Path) -> bool:
    """Whether a build tool or a package manager takes this folder for a project."""
    return any(os.path.exists(folder / name) for name in chain(_OTHER_MANIFESTS, *_MANIFESTS.values()))
