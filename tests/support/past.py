"""Dated commits, and calls as an agent makes them."""

import os
import subprocess
from datetime import datetime

TOKEN = "ghp_" + "zq7w" * 9
PRIVATE = "---\nprivate: true\n---\n"


def save_at(vault, time, files):
    vault.clock.seconds = datetime.fromisoformat(time).timestamp()
    return vault.save(files)


def commit_on(vault, day, files=None):
    vault.write(files or {}).git("add", "--all")
    dates = dict.fromkeys(("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{day}T12:00:00")
    command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-qm", day]
    subprocess.run(command, cwd=vault.root, env=os.environ | dates, check=True)
