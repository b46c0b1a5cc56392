"""Each real shell completes with the script that `completion` prints."""

import os
import subprocess
import sys

import pytest

from remind_ls.cli.completion import SHELLS, script_for
from remind_ls.cli.main import run

# What is typed before Tab, and what the line then reads.
TYPED = {
    "remind backl": "remind backlinks",
    "remind-ls backl": "remind-ls backlinks",
    "remind search --lim": "remind search --limit",
    "remind task unb": "remind task unblock",
    "remind setup cla": "remind setup claude-code",
    "remind memory conso": "remind memory consolidate",
    "remind check --format sar": "remind check --format sarif",
    "remind forget plan.md --mode cas": "remind forget plan.md --mode cascade",
    "remind backlinks Gar": r"remind backlinks Garden\ plan.md",
    "remind mv a.md Gar": r"remind mv a.md Garden\ plan.md",
}
STARTS = {
    "bash": (["--norc"], "source ../_remind"),
    "zsh": (["-f"], "fpath=(${PWD:h} $fpath); autoload compinit; compinit -u -D"),
}


@pytest.fixture
def folder(vault):
    return vault.write({"Garden plan.md": "Beds.\n"}).root


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("shell", STARTS)
def test_tab_completes_in_bash_and_zsh(shell, folder, program):
    import pty

    flags, start = STARTS[shell]
    (folder.parent / "_remind").write_text(script_for(shell))
    terminal, child = pty.openpty()
    process = subprocess.Popen(
        [program(shell), *flags, "-i"],
        cwd=folder,
        stdin=child,
        stdout=child,
        stderr=child,
        start_new_session=True,
        env=os.environ | {"TERM": "vt100", "EDITOR": "", "VISUAL": "", "PS1": "ready> "},
    )
    os.close(child)

    def await_prompt():
        shown = b""
        while b"ready> " not in shown:
            shown += os.read(terminal, 4096)

    try:
        # After Tab, CTRL-A and CTRL-E go to the line's ends, to make it a command that writes the line down.
        for keys in (start, *(f"{typed}\t\x01printf '%s\\n' '\x05' >> ../lines" for typed in TYPED)):
            await_prompt()
            os.write(terminal, keys.encode() + b"\n")
        await_prompt()
    finally:
        process.kill()
        process.wait()
        os.close(terminal)
    assert [line.rstrip() for line in (folder.parent / "lines").read_text().splitlines()] == list(TYPED.values())


def test_fish_offers_the_same(folder, program):
    (folder.parent / "remind.fish").write_text(script_for("fish"))
    asks = "; ".join(f"complete --escape -C '{typed}' | head -n 1" for typed in TYPED)
    command = [program("fish"), "--no-config", "-c", f"source ../remind.fish; {asks}"]
    offers = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True).stdout.splitlines()
    lines = [f"{typed.rpartition(' ')[0]} {offer.split(chr(9))[0]}" for typed, offer in zip(TYPED, offers, strict=True)]
    assert lines == list(TYPED.values())


def test_the_command_prints_a_script_or_names_the_shells(capsys):
    assert run(["completion", "zsh"]) == 0
    assert capsys.readouterr().out.startswith("#compdef remind remind-ls\n")
    assert run(["completion", "csh"]) == 2
    assert ", ".join(SHELLS) in capsys.readouterr().err


def test_no_other_command_loads_the_library(folder):
    code = "import sys; from remind_ls.cli.main import run; run(['help', '--all']); sys.exit('shtab' in sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0 and "\n  completion " in done.stdout
