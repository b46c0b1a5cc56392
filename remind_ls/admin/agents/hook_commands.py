"""A hook's command line, for the shell that an agent runs it in.

Every failure ends in one exit status, which stops nothing. Agents take 2 for "block this prompt", and Gemini CLI
takes the shell's 126 and 127, for a program that has moved, in the same way.
"""

import re
import shlex
from collections.abc import Mapping, Sequence
from itertools import dropwhile

# Gemini CLI fills in `$NAME` throughout its settings, whatever quotes are around it. So a word is written in pieces.
_AFTER_DOLLAR = re.compile(r"(?<=\$)(?=[\w{])")
# PowerShell takes typographic quotes for plain ones.
_POWERSHELL_QUOTE = re.compile("['‘’‚‛]")
_FAILURE_CLAUSE = re.compile(r"(?:\|\| ?(?:exit \d|true)|; exit 0|; if \(-not \$\?\) \{ exit \d \})$")
_QUOTED = r"'(?:[^']|'')*+'"
_POWERSHELL_WORD = rf"""{_QUOTED}|\({_QUOTED}(?: \+ {_QUOTED})+\)|"[^"]*"|[^\s'";|&()]++"""
_POWERSHELL_CALL = re.compile(rf"(?:Set-Item Env:\w+ (?:{_POWERSHELL_WORD}); )*&((?: +(?:{_POWERSHELL_WORD}))+)")
_WINDOWS_PATH = re.compile(r"[A-Za-z]:\\")
_ASSIGNMENT = re.compile(r"\w+=|env$")


def posix_command(words: Sequence[str], environment: Mapping[str, str], failure_status: int) -> str:
    """For sh, bash, zsh and Git Bash."""
    assignments = [f"{name}={_posix_word(value)}" for name, value in environment.items()]
    return " ".join([*assignments, *map(_posix_word, words), f"|| exit {failure_status}"])


def powershell_command(words: Sequence[str], environment: Mapping[str, str], failure_status: int) -> str:
    # Not `$env:NAME`, which Gemini CLI would fill in from a variable named ENV.
    assignments = [f"Set-Item Env:{name} {_powershell_word(value)}" for name, value in environment.items()]
    call = " ".join(["&", *map(_powershell_word, words)])
    return "; ".join([*assignments, call, f"if (-not $?) {{ exit {failure_status} }}"])


def command_words(command: str) -> list[str]:
    """The program and arguments of a line as it is written above, or by hand. Empty if the line does anything more."""
    call = _FAILURE_CLAUSE.sub("", command.strip().replace(" 2>/dev/null", ""))
    in_powershell = _POWERSHELL_CALL.fullmatch(call)
    if in_powershell:
        joined = (word.strip("()").replace("$' + '", "$") for word in re.findall(_POWERSHELL_WORD, in_powershell[1]))
        return [word[1:-1].replace("''", "'") if word.startswith("'") else word.strip('"') for word in joined]
    reader = shlex.shlex(call, posix=True, punctuation_chars=True)
    reader.whitespace_split = True
    if _WINDOWS_PATH.match(call):
        reader.escape = ""
    try:
        words = list(reader)
    except ValueError:
        return []
    if "\n" in call or any(set(word) <= set(reader.punctuation_chars) for word in words):
        return []
    return list(dropwhile(_ASSIGNMENT.match, words))


def _posix_word(word: str) -> str:
    return "".join(shlex.quote(piece) for piece in _AFTER_DOLLAR.split(word))


def _powershell_word(word: str) -> str:
    pieces = ["'" + _POWERSHELL_QUOTE.sub(r"\g<0>\g<0>", piece) + "'" for piece in _AFTER_DOLLAR.split(word)]
    return pieces[0] if len(pieces) == 1 else f"({' + '.join(pieces)})"
