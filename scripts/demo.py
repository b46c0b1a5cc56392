"""Show what remind-ls does, on a temporary copy of `examples/garden`. `python3 scripts/dev.py demo` runs this."""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from remind_ls.cli.terminal import Pen

GARDEN = Path(__file__).resolve().parent.parent / "examples" / "garden"
SEVEN_MONTHS = 220 * 24 * 60 * 60


def tell_the_story(garden: Path, environment: dict[str, str]) -> None:
    pen = Pen(sys.stdout)

    def remind(line: str, remark: str) -> None:
        print(f"\n{pen(f'$ remind {line}', 'bold')}  {pen(f'# {remark}', 'green')}", flush=True)
        command = [sys.executable, "-m", "remind_ls", *shlex.split(line)]
        subprocess.run(command, cwd=garden, env=environment, check=True)

    long_ago = time.time() - SEVEN_MONTHS
    os.utime(garden / "winter.md", (long_ago, long_ago))
    print("Six notes from examples/garden, in a temporary copy.")
    remind("fetch '[[compost#^turn]]'", "follow a link")
    remind("cold", "find what you have forgotten")
    remind("search when do we water the tomatoes --limit 1", "ask in your own words")

    tomatoes = garden / "beds" / "tomatoes.md"
    tomatoes.write_bytes(tomatoes.read_bytes().replace(b"every second day", b"every single day"))
    remind("delta --since 1", "another program has edited a note: what changed?")
    remind("summarize winter.md:1 --apply", "shorten the cold note")
    remind("rollback 1", "undo both")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        # None of the user's own settings, data or models take part.
        environment = {key: value for key, value in os.environ.items() if not key.startswith("REMIND")}
        environment |= {"REMIND_LS_HOME": str(folder / "data"), "REMIND_LS_OFFLINE": "1"}
        tell_the_story(shutil.copytree(GARDEN, folder / "garden", copy_function=shutil.copyfile), environment)


if __name__ == "__main__":
    main()
