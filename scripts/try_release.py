"""Install a wheel, and then the last commit through git, and use each from outside the checkout.

python3 scripts/try_release.py [PYTHON]...

Each goes into a new environment of each Python, with the newest dependencies that `pyproject.toml` allows.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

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


def try_out(python: str, source: str, folder: Path) -> None:
    garden = shutil.copytree(REPOSITORY / "examples" / "garden", folder / "garden")
    environment = os.environ | {"REMIND_LS_HOME": str(folder / "home"), "REMIND_LS_OFFLINE": "1", "PYTHONPATH": ""}
    programs = folder / "venv" / PROGRAMS

    def run(*command: object) -> str:
        done = subprocess.run([*map(str, command)], cwd=garden, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    run(python, "-m", "venv", folder / "venv")
    run(programs / "python", "-m", "pip", "install", source)
    remind = programs / "remind"
    assert "tomatoes.md" in run(remind, "search", "when do we water the tomatoes")
    assert json.loads(run(remind, "remember", "The shed key is under the blue pot", "--json"))["id"]
    assert "blue pot" in run(remind, "recall", "shed key")
    run(remind, "memory", "add", "user", "Prefers short answers")
    assert "Prefers short answers" in run(remind, "context")
    assert "tomatoes.md" in run(programs / "python", "-c", AS_AN_AGENT, remind)
    run(remind, "skill-install", "--to", folder / "skills")

    editor = Client(garden, [programs / "remind-ls"], cwd=garden, env=environment).initialize()
    editor.open("new.md", "See [[compost]].")
    assert editor.definition("new.md", "[[compost]]")[0] == "compost.md"
    assert editor.stop() == 0
    print(run(programs / "python", "--version").strip(), "runs", source.rpartition("/")[2], flush=True)


if __name__ == "__main__":
    sys.path.insert(0, str(REPOSITORY))
    from tests.support.client import Client

    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name).resolve()
        build = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", scratch, REPOSITORY]
        subprocess.run(build, check=True)
        for python in sys.argv[1:] or [sys.executable]:
            for source in (str(next(scratch.glob("*.whl"))), f"git+{REPOSITORY.as_uri()}"):
                try_out(python, source, Path(tempfile.mkdtemp(dir=scratch)))
