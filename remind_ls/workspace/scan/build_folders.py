"""Tell a folder that a build or a package manager fills from a writer's folder of the same name."""

import os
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
_NOTES_MARKERS = (".obsidian", ".remindb", ".foam", ".zk", "dendron.yml")


def is_build_folder(root: Path, folder: str, name: str) -> bool:
    """Whether the folder `name` in `folder` is one. At the top of a code repository its name is enough."""
    if name not in _MANIFESTS:
        return False
    parent = root / folder
    if any(os.path.exists(parent / manifest) for manifest in _MANIFESTS[name]):
        return True
    return os.path.exists(parent / ".git") and not any(os.path.exists(parent / marker) for marker in _NOTES_MARKERS)
