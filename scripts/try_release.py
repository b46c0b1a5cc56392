"""Install a wheel, the last commit through git, and the VS Code extension, and use each from outside the checkout.

source .ci/editors; .venv/bin/python scripts/try_release.py [PYTHON]...

Each is tried with an empty home folder, and with the one that each release stored. The first two go into a new
environment of each Python, with the newest dependencies that `pyproject.toml` allows.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

REPOSITORY = Path(__file__).resolve().parent.parent
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
AS_AN_AGENT = """
import asyncio, os, sys
from mcp import Client, StdioServerParameters

async def main():
    server = StdioServerParameters(command=sys.argv[1], args=["serve"], env=dict(os.environ))
    async with Client(server) as agent:
        print((await agent.call_tool("MemorySearch", {"query": "tomatoes"})).content[0].text)

asyncio.run(main())
"""


class Place(NamedTuple):
    """A folder with the example notes in `garden`, and the data folder in `home`."""

    folder: Path
    release: Path | None

    @property
    def garden(self) -> Path:
        return self.folder / "garden"

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | {"REMIND_LS_HOME": str(self.folder / "home"), "REMIND_LS_OFFLINE": "1", "PYTHONPATH": ""}

    def run(self, *command: object) -> str:
        done = subprocess.run(
            [*map(str, command)], cwd=self.garden, env=self.environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    def __str__(self) -> str:
        return f"the home of {self.release.name}" if self.release else "an empty home"


def places(scratch: Path) -> Iterator[Place]:
    for release in (None, *RELEASES):
        place = Place(Path(tempfile.mkdtemp(dir=scratch)), release)
        if release:
            unpack(release, place.folder)
        else:
            shutil.copytree(REPOSITORY / "examples" / "garden", place.garden)
        yield place


def install(python: str, source: str, scratch: Path) -> Path:
    """Returns the folder of the programs."""
    environment = Path(tempfile.mkdtemp(dir=scratch))
    subprocess.run([python, "-m", "venv", environment], check=True)
    subprocess.run([environment / PROGRAMS / "python", "-I", "-m", "pip", "install", "--quiet", source], check=True)
    return environment / PROGRAMS


def try_programs(programs: Path, place: Place) -> None:
    run, remind = place.run, programs / "remind"
    if place.release:
        assert "200 litres" in run(remind, "recall", "water butt")
        assert "plot 14" in run(remind, "context")
        assert "frost came early" not in run(remind, "show", "winter.md", "--at", "1")
        assert "frost came early" in run(remind, "show", "winter.md", "--at", "2")
    assert "tomatoes.md" in run(remind, "search", "when do we water the tomatoes")
    assert json.loads(run(remind, "remember", "The shed key is under the blue pot", "--json"))["id"]
    assert "blue pot" in run(remind, "recall", "shed key")
    run(remind, "memory", "add", "user", "Uses metric units")
    assert "Uses metric units" in run(remind, "context")
    assert "tomatoes.md" in run(programs / "python", "-c", AS_AN_AGENT, remind)
    run(remind, "skill-install", "--to", place.folder / "skills")

    editor = Client(place.garden, [programs / "remind-ls"], cwd=place.garden, env=place.environment).initialize()
    editor.open("new.md", "See [[winter]].")
    assert editor.definition("new.md", "[[winter]]")[0] == "winter.md"
    assert editor.stop() == 0


def try_extension(place: Place) -> None:
    variables = {
        "CODE_SERVER": shutil.which("code-server") or sys.exit("code-server is missing; run `source .ci/editors`"),
        "CHROMIUM": shutil.which("chromium") or sys.exit("chromium is missing; run `source .ci/editors`"),
        "PYTHON": sys.executable,
        "SCRATCH": str(place.folder),
        "NOTES": str(place.garden),
        "SNAPSHOT": "compost" if place.release else "^first compile",
    }
    steps = ["node", "--test-reporter=spec", "test/release.mjs"]
    subprocess.run(steps, cwd=REPOSITORY / "vscode-client", env=place.environment | variables, check=True)


if __name__ == "__main__":
    sys.path.insert(0, str(REPOSITORY))
    from tests.support.client import Client
    from tests.support.releases import RELEASES, unpack

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", scratch, REPOSITORY]
        subprocess.run(build, check=True)
        sources = {"the wheel": str(next(scratch.glob("*.whl"))), "the git URL": f"git+{REPOSITORY.as_uri()}"}
        for python in sys.argv[1:] or [sys.executable]:
            for what, source in sources.items():
                programs = install(python, source, scratch)
                for place in places(scratch):
                    try_programs(programs, place)
                    print(f"{python} runs {what} on {place}", flush=True)
        for place in places(scratch):
            try_extension(place)
            print(f"VS Code runs the extension on {place}", flush=True)
