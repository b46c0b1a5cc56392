"""Set up `.venv` from the lock file, then run a job in it. Needs nothing but Python.

python3 scripts/dev.py demo           show what it does, on a copy of the example notes
python3 scripts/dev.py test [ARGS]    run the tests; ARGS go to pytest
python3 scripts/dev.py lint           run ruff, mypy and import-linter
python3 scripts/dev.py lock           rewrite requirements.lock from pyproject.toml
"""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
ENVIRONMENT = REPOSITORY / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")


def run(program: str, *arguments: str) -> None:
    status = subprocess.run([str(PROGRAMS / program), *arguments], cwd=REPOSITORY, check=False).returncode
    if status:
        sys.exit(status)


def install() -> None:
    inputs = b"".join((REPOSITORY / name).read_bytes() for name in ("pyproject.toml", "requirements.lock"))
    wanted = hashlib.sha256(inputs + os.fsencode(REPOSITORY)).hexdigest()
    stamp = ENVIRONMENT / "installed"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing remind-ls into .venv ...", flush=True)
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    run("python", "-m", "pip", "install", "--quiet", "--requirement", "requirements.lock")
    run("python", "-m", "pip", "install", "--quiet", "--no-deps", "--editable", ".")
    stamp.write_text(wanted)


def demo() -> None:
    run("python", "scripts/demo.py")


def test(*arguments: str) -> None:
    run("python", "-m", "compileall", "-q", "remind_ls")  # The tests start hundreds of processes.
    run("python", "-m", "pytest", "--numprocesses", "auto", *arguments)


def lint() -> None:
    run("ruff", "check", ".")
    run("ruff", "format", "--check", ".")
    run("mypy", "--strict", "remind_ls")
    run("lint-imports")


def lock() -> None:
    run("python", "-m", "pip", "install", "--quiet", "uv")
    options = ["--quiet", "--universal", "--python-version", "3.11", "--no-header", "--no-annotate", "--all-extras"]
    run("uv", "pip", "compile", "pyproject.toml", "--group", "dev", *options, "-o", "requirements.lock")


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("remind-ls needs Python 3.11 or later.")
    job = {"demo": demo, "test": test, "lint": lint, "lock": lock}.get("".join(sys.argv[1:2]))
    if job is None:
        sys.exit(__doc__)
    install()
    job(*sys.argv[2:])
