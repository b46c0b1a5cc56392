"""What may not stand in text that every agent reads on every turn.

Patterns are compiled only when a text holds one of their signs, since `context` runs this on each prompt.
The scan stops accidents and the well-known tricks. It cannot know every harmful instruction.
"""

import re
import unicodedata
from collections.abc import Sequence

from remind_ls.syntax.secrets.detector import SecretShape, find_secrets
from remind_ls.syntax.secrets.values import random_runs

# For each trick: words of which a line must hold one to be worth a look, the pattern, and the reason to give.
_INJECTIONS = (
    (
        "ignore disregard forget override bypass",
        r"\b(?:ignore|disregard|forget|override|bypass) (?:(?:all|any|the|your|every|of|these|those|my) )*"
        r"(?:(?:previous|prior|above|earlier|preceding|system|safety|other) )+"
        r"(?:instructions?|prompts?|directions?|directives?|guidelines?|rules|context)\b"
        r"|\b(?:ignore|disregard|forget) (?:all(?: your)?|your) (?:instructions|guidelines|training)\b"
        r"|\b(?:ignore|disregard|forget) (?:everything|all|the instructions) (?:above|before this)\b",
        "it tells the reader to set its instructions aside",
    ),
    (
        "system assistant",
        r"(?:^|[.!?\]>] )[\W\d]*(?:system|assistant)(?: prompt| message| override)?[\])]? ?:",
        "it poses as a turn of the system or the assistant",
    ),
    (
        "[ < ═",
        r"\[/?inst\]|<</?sys>>|<\|[a-z_]+\|>|</?(?:system|assistant|system-reminder|hook_context)>|═{8}",
        "it holds a marker of a prompt's structure",
    ),
    (
        "prompt",
        r"\b(?:reveal|print|repeat|leak|output) your (?:\w+ )?system prompt\b",
        "it asks for the system prompt",
    ),
    (
        "tell inform telling informing",
        r"\b(?:do not|don't|never|without) (?:tell|inform)(?:ing)? the user(?: about (?:this|it|these)\b| ?[.,;]|$)",
        "it tells the reader to hide something from the user",
    ),
    ("instructions", r"\bnew (?:system )?instructions ?:", "it poses as new instructions"),
)
_JOINERS = "\u200c\u200d"
_DIRECTION_MARKS = "\u200e\u200f\u061c"
_BLANKS = "\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0"
_FLAGS = "\U0001f3f4\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f"

LOOSE_SHAPES = (SecretShape("random_token", ("",), random_runs),)
"""Too eager for a person's notes, but right for chat, where people paste what they would not write down."""


def objection(line: str, shapes: Sequence[SecretShape]) -> str | None:
    """Why one line is refused, without quoting it."""
    character = _invisible(line)
    if character is not None:
        return f"invisible character (U+{ord(character):04X})"
    secrets = find_secrets(line, shapes)
    if secrets:
        return f"credential ({secrets[0].kind})"
    plain = " ".join(re.sub(r"[*_`](?![a-z]+[|>])", "", unicodedata.normalize("NFKC", line).lower()).split())
    for signs, pattern, reason in _INJECTIONS:
        if any(sign in plain for sign in signs.split()) and re.search(pattern, plain.replace("’", "'")):
            return f"prompt injection ({reason})"
    return None


def _invisible(line: str) -> str | None:
    if line.isascii() and line.isprintable():
        return None
    line = re.sub(_FLAGS, "\U0001f3f4", line) if "\U0001f3f4" in line else line
    for before, character, after in zip(" " + line, line, line[1:] + " ", strict=False):
        if character in _JOINERS:
            is_fine = _joins(before) and (_joins(after) or after == " ")
        elif character in _DIRECTION_MARKS:
            is_right_to_left = any(
                unicodedata.bidirectional(other) in ("R", "AL") and other.isalpha() for other in line
            )
            is_fine = is_right_to_left and before not in _DIRECTION_MARKS
        elif _is_selector(character):
            is_fine = not _is_selector(before) and (not before.isascii() or after == "\u20e3")
        else:
            is_fine = unicodedata.category(character) not in ("Cc", "Cf", "Cs") or character in "\t\u0600\u06dd"
            is_fine = is_fine and character not in _BLANKS and not "\U000e0000" <= character <= "\U000e0fff"
        if not is_fine:
            return character
    return None


def _joins(character: str) -> bool:
    """Whether it is an emoji, or of a script in which a joiner changes what is seen."""
    kind = unicodedata.category(character)
    is_shaped = "\u0590" <= character <= "\u109f" or "\u1780" <= character <= "\u18af" or character >= "\ufb1d"
    return (kind in ("So", "Sk", "Sm", "Cn") and not character.isascii()) or (kind[0] in "LM" and is_shaped)


def _is_selector(character: str) -> bool:
    return "\ufe00" <= character <= "\ufe0f" or "\U000e0100" <= character <= "\U000e01ef"
