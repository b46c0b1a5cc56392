import json
import os
import re
import subprocess
import sys
from pathlib import Path

from tests.support.data import REPOSITORY
from tests.support.vault import LONG_TEXT


def test_the_readme_attaches_a_real_neovim(vault, program, tmp_path):
    vault.write(
        {
            ".obsidian/app.json": "",
            ".remindb/temperatures.json": {"plan.md": 0.01},
            "day.md": "# Day\n\nNothing yet.\n",
            "sub/plan.md": "",
            "plan.md": f"# Plan\n\n## Budget\n\nForty pounds.\n\n## Spring\n\n{LONG_TEXT}\n",
        }
    )
    (lines,) = re.findall(r"```lua\n(.*?)```", (REPOSITORY / "README.md").read_text("utf-8"), re.S)
    programs = Path(sys.executable).parent.as_posix()
    (config := tmp_path / "init.lua").write_text(lines.replace("/path/to/remind-ls/.venv/bin", programs))
    script, report = Path(__file__).with_name("neovim.lua"), tmp_path / "seen.json"
    command = [program("nvim"), "--clean", "--headless", "-n", "-l", script, config, report]
    installed = os.environ | {"PATH": programs + os.pathsep + os.environ["PATH"]}
    done = subprocess.run(
        command, cwd=vault.root, capture_output=True, text=True, timeout=120, env=installed, check=False
    )
    assert done.returncode == 0, done.stderr

    seen = json.loads(report.read_text("utf-8"))
    hover = seen.pop("hover")
    assert "Forty pounds." in hover and "temperature 0.01 (cold)" in hover and "1 backlink" in hover
    assert seen == {
        "definition": ["plan.md", "## Budget"],
        "hint": ["cold-node", True, "## Spring"],
        "search": ["day.md", 3],
        "summarised": "Trays go out.",
        "undone": LONG_TEXT,
    }
