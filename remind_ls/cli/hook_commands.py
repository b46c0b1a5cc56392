"""A hook's command line, for the shell that an agent runs it in.

Every failure ends in exit status 1, which agents show as a warning. They take 2 for "block this prompt", and Gemini CLI
takes the shell's 126 and 127, for a program that has moved, in the same way.
"""

import re
import shlex
from collections.abc import Mapping, Sequence

# Gemini CLI fills in `$NAME` throughout its settings, whatever quotes are around it. So a word is written in pieces.
_AFTER_DOLLAR = re.compile(r"(?<=\$)(?=[\w{])")
# PowerShell takes typographic quotes for plain ones.
_POWERSHELL_QUOTE = re.compile("['‘’‚‛]")


def posix_command(words: Sequence[str], environment: Mapping[str, str]) -> str:
    """For sh, bash, zsh and Git Bash."""
    assignments = [f"{name}={_posix_word(value)}" for name, value in environment.items()]
    return " ".join([*assignments, *map(_posix_word, words), "|| exit 1"])


def powershell_command(words: Sequence[str], environment: Mapping[str, str]) -> str:
    # Not `$env:NAME`, which Gemini CLI would fill in from a variable named ENV.
    assignments = [f"Set-Item Env:{name} {_powershell_word(value)}" for name, value in environment.items()]
    call = " ".join(["&", *map(_powershell_word, words)])
    return "; ".join([*assignments, call, "if (-not $?) { exit 1 }"])


def _posix_word(word: str) -> str:
    return "".join(shlex.quote(piece) for piece in _AFTER_DOLLAR.split(word))


def _powershell_word(word: str) -> str:
    pieces = ["'" + _POWERSHELL_QUOTE.sub(r"\g<0>\g<0>", piece) + "'" for piece in _AFTER_DOLLAR.split(word)]
    return pieces[0] if len(pieces) == 1 else f"({' + '.join(pieces)})"
