"""inotify's limits are lowered in a user namespace, where they bind only the server under test."""

import shutil
import subprocess
from contextlib import closing

import pytest
import watchfiles

from remind_ls.workspace.locations import Root
from remind_ls.workspace.service import watcher
from remind_ls.workspace.service.loop import Service
from remind_ls.workspace.workspace import Workspace
from tests.support.client import SERVER, Client
from tests.support.vault import until

SOONER_THAN_A_RESCAN = 15


def with_limit(name, value, command):
    script = f'echo {value} > /proc/sys/user/{name} && exec "$@"'
    prefix = ["unshare", "--user", "--map-root-user", "sh", "-c", script, "sh"]
    if not shutil.which("unshare") or subprocess.run([*prefix, "true"], capture_output=True, check=False).returncode:
        pytest.skip("user namespaces are not available")
    return [*prefix, *command]


@pytest.mark.parametrize(("limit", "value"), [("max_inotify_watches", 1), ("max_inotify_instances", 0)])
def test_new_notes_are_found_soon_when_inotify_has_run_out(vault, limit, value):
    folders = ("one", "two", "three")
    vault.write({f"{folder}/a.md": "Old.\n" for folder in folders})
    client = Client(vault.root, with_limit(limit, value, SERVER)).initialize()
    try:
        client.wait_for_message("scanning it for changes instead")
        vault.write({f"{folder}/new.md": "Quinces.\n" for folder in folders})
        until(lambda: len(client.command("search", query="quinces")["hits"]) == 3, SOONER_THAN_A_RESCAN)
    finally:
        client.stop()


def test_scans_stand_in_until_the_watcher_works_again(vault, monkeypatch):
    real_watch, state = watchfiles.watch, {"is_full": True}

    def watch(*paths, **options):
        if state["is_full"]:
            raise RuntimeError("Error creating recommended watcher: Too many open files (os error 24)")
        yield from real_watch(*paths, **options)

    monkeypatch.setattr(watchfiles, "watch", watch)
    monkeypatch.setattr(watcher, "_RETRY_SECONDS", 0.05)
    vault.write({"a.md": "Old.\n"})
    with closing(Service(Workspace(Root(vault.root), author="test"))) as service:
        service.start()
        until(lambda: service._watcher.failed)
        vault.write({"new.md": "Quinces.\n"})
        until(
            lambda: service.submit(lambda: service.workspace.store.files.get("new.md")).result(), SOONER_THAN_A_RESCAN
        )
        state["is_full"] = False
        until(lambda: not service._watcher.failed)
