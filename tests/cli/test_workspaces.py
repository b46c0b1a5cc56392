"""Which folder a command takes for the workspace."""

from tests.support.vault import Vault


def test_a_move_in_a_part_of_an_unmarked_workspace_breaks_no_link(tmp_path):
    vault = Vault(tmp_path / "plain").write({"home.md": "See [[canvas]].\n", "plugins/canvas.md": "# Canvas\n"})
    inside = vault.root / "plugins"
    assert vault.shell("check").returncode == 0
    refused = vault.shell("mv", "canvas.md", "board.md", cwd=inside)
    assert refused.returncode == 2 and f"lies in the workspace {vault.root}" in refused.stderr
    assert (inside / "canvas.md").exists()

    (vault.root / ".remindb").mkdir()
    assert vault.shell("mv", "canvas.md", "board.md", cwd=inside).returncode == 0
    assert vault.read("home.md") == "See [[board]].\n"
