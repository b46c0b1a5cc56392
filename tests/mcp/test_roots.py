import os
import subprocess
from pathlib import Path

import pytest

from tests.support.agent import serve_command


@pytest.fixture
def plugin(tmp_path, monkeypatch):
    (folder := tmp_path / "plugin").mkdir()
    monkeypatch.setenv("CLAUDE_PLUGIN_ROOT", str(folder))
    return folder


@pytest.mark.parametrize(("era", "start"), [("legacy", "home"), ("modern", "plugin")])
def test_a_plugin_that_is_started_elsewhere_serves_the_clients_folder(era, start, plugin, vault, agent, monkeypatch):
    vault.write({"beds.md": "Kelp goes on the beds.\n", "my src/a.py": "", ".remindb/config.json": "{}"})
    monkeypatch.chdir(plugin if start == "plugin" else Path.home())
    roots = [(vault.root / "gone").as_uri(), (vault.root / "my src").as_uri()]
    me = agent("--tools", "core", root=None, era=era, roots=roots)
    assert "on the beds" in me.call("search", query="kelp")
    if era == "legacy":
        usual = agent("--tools", "core", era=era).client
        for told in ("server_capabilities", "server_info", "instructions", "protocol_version"):
            assert getattr(me.client, told) == getattr(usual, told)


def test_a_client_without_roots_gets_the_folder_that_it_started_us_in(plugin, agent, monkeypatch):
    (Path.home() / "beds.md").write_text("Kelp goes on the beds.\n")
    monkeypatch.chdir(Path.home())
    assert "on the beds" in agent("--tools", "core", root=None, era="legacy").call("search", query="kelp")


def test_the_plugins_own_folder_is_never_taken_for_the_workspace(plugin):
    done = subprocess.run(serve_command(None, "--tools", "core"), cwd=plugin, input=b"[\n", capture_output=True)
    assert done.returncode == 2 and b"which folder is open" in done.stderr and not os.listdir(plugin)
