"""The command that adds an optional extra to this very installation."""

import os
import re
import shlex
import sys
from importlib.util import find_spec
from pathlib import Path


def how_to_install(extra: str) -> str:
    """It names the extra's packages, because remind-ls is on no index, and the clone that it came from may be gone."""
    packages = _packages_of(extra)
    if not packages:  # Run from a checkout that was never installed.
        return f'this adds the {extra} extra: pip install ".[{extra}]", in a clone of remind-ls'
    quoted = " ".join(f'"{package}"' for package in packages)
    return f"this adds the {extra} extra: {_installer()} {quoted}"


def _packages_of(extra: str) -> list[str]:
    from importlib import metadata  # It is slow to import.

    try:
        requirements = metadata.requires("remind-ls") or []
    except metadata.PackageNotFoundError:
        return []
    marker = re.compile(rf"""extra == ['"]{extra}['"]""")
    return [requirement.partition(";")[0].strip() for requirement in requirements if marker.search(requirement)]


def _installer() -> str:
    """A bare `pip` would be that of another Python, since pipx, uv and VS Code give us an environment of our own."""
    import subprocess

    environment = Path(sys.prefix)
    if (environment / "pipx_metadata.json").exists():
        return f"pipx inject {environment.name}"
    python = subprocess.list2cmdline([sys.executable]) if os.name == "nt" else shlex.quote(sys.executable)
    return f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
