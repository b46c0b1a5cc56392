"""Look at a vault that is a git repository."""

import subprocess


def remembered(vault):
    return sorted(episode["content"] for episode in vault.memory.list_episodes(limit=1000)["episodes"])


def status(vault):
    command = ["git", "status", "--porcelain", "--ignored", "--untracked-files=all"]
    return subprocess.run(command, cwd=vault.root, check=True, capture_output=True, text=True).stdout.splitlines()


def commit(vault, files=None):
    vault.write(files or {}).git("add", "-A")
    vault.git("commit", "-m", "more")
    return vault
