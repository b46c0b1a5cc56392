"""Run a script of steps in a Neovim that has no window and no configuration."""

import os
import subprocess


def run_headless(nvim, arguments, folder, variables):
    done = subprocess.run(
        [nvim, "--clean", "--headless", *arguments],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        encoding="utf-8",
        timeout=240,
        check=False,
    )
    assert done.returncode == 0, done.stderr
