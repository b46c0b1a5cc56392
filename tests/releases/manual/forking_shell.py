"""Run `python -m remind_ls` many times without paying for its start each time.

Started as a program, this loads the package once and then forks a child for each line that it reads. The child is
an ordinary run of the shell, with its own arguments, folder, environment, streams and exit code.
"""

import gc
import io
import json
import os
import runpy
import shlex
import subprocess
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path

STREAMS = ("stdin", "stdout", "stderr")


class Shell:
    def __init__(self, scratch, token_cache):
        self.folder = self._scratch = scratch
        self._parent = subprocess.Popen(
            [sys.executable, "-P", __file__, scratch],
            env=os.environ | {"HOME": str(scratch), "TIKTOKEN_CACHE_DIR": str(token_cache), "PYTHONUTF8": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def close(self):
        self._parent.communicate(timeout=60)

    def run(self, line, *, stdin="", cwd=None):
        """Run a line as typed after `remind`, or a list of words."""
        words = shlex.split(line) if isinstance(line, str) else [str(word) for word in line]
        (self._scratch / "stdin").write_text(stdin, "utf-8")
        request = {"words": words, "cwd": str(cwd or self.folder), "environment": dict(os.environ)}
        print(json.dumps(request), file=self._parent.stdin, flush=True)
        status = int(self._parent.stdout.readline())
        output, errors = ((self._scratch / name).read_text("utf-8") for name in STREAMS[1:])
        assert "Traceback" not in errors, errors
        return subprocess.CompletedProcess(words, status, output, errors)

    def text(self, line, *, status=0, **options):
        done = self.run(line, **options)
        assert done.returncode == status, done
        return done.stdout

    def json(self, line, **options):
        return json.loads(self.text(f"{line} --json", **options))


def _serve(scratch):
    import tiktoken

    import remind_ls

    tiktoken.get_encoding("cl100k_base")  # Half of what a start costs.
    for name in remind_ls.__all__:
        getattr(remind_ls, name)
    sys.argv[1:] = ["--help"]
    with redirect_stdout(io.StringIO()), suppress(SystemExit):
        runpy.run_module("remind_ls", run_name="__main__")  # Loads what every command needs.
    gc.freeze()  # Or each child would copy all of that when it collects garbage.
    for line in sys.stdin:
        child = os.fork()
        if child == 0:
            _become_the_shell(scratch, **json.loads(line))
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)


def _become_the_shell(scratch, words, cwd, environment):
    for number, name in enumerate(STREAMS):
        with open(scratch / name, "rb" if name == "stdin" else "wb") as file:
            os.dup2(file.fileno(), number)
    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = words
    runpy.run_module("remind_ls", run_name="__main__")
    sys.exit(0)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]))
