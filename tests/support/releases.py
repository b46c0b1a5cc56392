"""The archives of what each release stored, which `scripts/keep_release.py` made."""

import json
import tarfile

from remind_ls.workspace.locations import Root, database_path
from tests.support.data import REPOSITORY

RELEASES = sorted((REPOSITORY / "tests" / "releases").glob("*.tar.xz"))


def unpack(release, folder):
    """Lay out the workspaces and `home` as if they had been made in this folder. Returns what was noted with them."""
    with tarfile.open(release) as archive:
        archive.extractall(folder, **({"filter": "data"} if hasattr(tarfile, "data_filter") else {}))
    home = folder / "home"
    for stored in list(home.glob("workspaces/*")):  # A database's folder is named after its root's path.
        name = stored.name.rpartition("-")[0]
        root = (home if name == "personal" else folder) / name
        stored.rename(database_path(Root(root), home).parent)
    return json.loads((folder / "kept.json").read_text())
