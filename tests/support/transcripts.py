"""Run the examples of a page, as a reader would, in a home folder that holds a copy of `examples/`.

A `console` block has commands after `$ `, each followed by what it prints. A line of only `…` stands for any lines. A
command must succeed, unless `echo $?` follows it. A `json` block with a `tool` is an agent's call over MCP.
"""

import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from remind_ls.cli.main import run
from tests.support.data import REPOSITORY

BLOCK = re.compile(r"^```(console|json)\n(.*?)^```", re.MULTILINE | re.DOTALL)
STEP = re.compile(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)
# Ids, dates and ages differ from run to run.
_VARYING = re.compile(
    r"\b[0-9a-f]{12}\b|(?<=id )\w{11}\b|\b20\d\d-\d\d-\d\d(?: \d\d:\d\d)?(?!\.md)|\d+ (?:months|years)"
)


class Reader:
    def __init__(self, start_agent=None):
        self._start_agent = start_agent
        self._programs = sysconfig.get_path("scripts")
        self.status = 0
        shutil.copytree(REPOSITORY / "examples", Path.home() / "clone" / "examples")
        os.chdir(Path.home() / "clone")

    def follow(self, page):
        """Returns how many commands it ran."""
        commands = 0
        for language, block in BLOCK.findall(page):
            if language == "json":
                self.call_tool(json.loads(block))
            steps = STEP.findall(block)
            for number, (command, shown) in enumerate(steps, 1):
                printed = self.type(command)
                assert _fits(shown, printed), f"$ {command}\n{printed}\nThe page has:\n{shown}"
                is_looked_at = number < len(steps) and steps[number][0] == "echo $?"
                assert self.status == 0 or is_looked_at, f"{command} failed"
            commands += len(steps)
        return commands

    def call_tool(self, call):
        if "tool" in call:
            agent = self._start_agent("--tools", "core", root=Path.cwd(), name="claude-code")
            agent.call(call["tool"], **call["arguments"])

    def type(self, command):
        words = shlex.split(command, comments=True)
        if words[0] == "cd":
            os.chdir(os.path.expanduser(words[1]))
            return ""
        if words[0] == "remind" and {">", "|"}.isdisjoint(words):  # In this process, which is ten times as fast.
            with redirect_stdout(io.StringIO()) as output, redirect_stderr(output):
                self.status = run(words[1:])
            printed = output.getvalue()
        else:
            paths = {"PATH": self._programs + os.pathsep + os.environ["PATH"], "PYTHONPATH": str(REPOSITORY)}
            script = ["bash", "-c", f"(exit {self.status}); {command}"]
            done = subprocess.run(script, env=os.environ | paths, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            self.status, printed = done.returncode, done.stdout.decode()
        return printed.replace(self._programs, "~/.local/share/uv/tools/remind-ls/bin").replace(str(Path.home()), "~")


def _fits(shown, printed):
    def lines(text):
        return [line.rstrip() + "\n" for line in _VARYING.sub("*", text).splitlines()]

    pattern = "".join(r"(?:.*\n)*" if line.strip() == "…" else re.escape(line) for line in lines(shown))
    return re.fullmatch(pattern, "".join(lines(printed))) is not None
