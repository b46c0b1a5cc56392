"""What the extension declares, against the server and the package's lock. These need no editor."""

import json

from remind_ls import __version__
from tests.support.data import REPOSITORY

CLIENT = REPOSITORY / "vscode-client"
MANIFEST = json.loads((CLIENT / "package.json").read_text("utf-8"))
ONLY_FOR_CHECK = ("orphan", "stale_note", "missing_page", "malformed_file")


def test_it_declares_the_servers_display_settings_with_their_defaults(vault):
    declared = MANIFEST["contributes"]["configuration"]["properties"]
    for section in ("display", "diagnostics"):
        prefix = f"remind.{section}."
        ours = {name.removeprefix(prefix): one["default"] for name, one in declared.items() if name.startswith(prefix)}
        theirs = vars(getattr(vault.workspace.settings, section))
        assert ours == {name: default for name, default in theirs.items() if name not in ONLY_FOR_CHECK}


def test_it_has_the_version_of_the_server_that_it_carries():
    assert MANIFEST["version"] == __version__


def test_the_lock_names_no_registry():
    packages = json.loads((CLIENT / "package-lock.json").read_text("utf-8"))["packages"]
    assert [name for name, one in packages.items() if "resolved" in one] == []
