"""Say in a line what people disagree on about an episode, and where git has a conflict over it."""

import json
from collections.abc import Callable

from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.memory_notes.episodes import EpisodeEntry, Side

_SUBJECTS = {"content": "its text", "superseded_by": "what replaces it", "deleted": "whether it is deleted"}
_LONGEST_VALUE = 200


def disputes_of(entry: EpisodeEntry, screened: Callable[[str], str]) -> list[str]:
    """Such as `disagreement on its status: blocked (Ada, main) or done (Bob, fix)`."""
    lines = [
        f"disagreement on {_SUBJECTS.get(field, f'its {field}')}: "
        + " or ".join(_said(field, side, screened) for side in sides)
        for field, sides in entry.disagreements
    ]
    if entry.conflicted_file:
        lines.append(f"git conflict in {entry.conflicted_file}")
    return list(map(screened, lines))


def texts_of(entry: EpisodeEntry) -> list[str]:
    """Its text, or each side's in a disagreement on that."""
    sides = (side for field, sides in entry.disagreements if field == "content" for side in sides)
    return [side.value for side in sides] or [entry.content]


def _said(field: str, side: Side, screened: Callable[[str], str]) -> str:
    """A secret is taken out before the text is cut, and while its field's name still helps to tell it."""
    written = side.value if isinstance(side.value, str) else json.dumps(side.value, ensure_ascii=False)
    named = f'{field} = "{written}"'
    if field == "content":
        value = f'"{shorten(screened(written), _LONGEST_VALUE)}"'
    elif screened(named) != named:
        value = "a secret"
    else:
        value = "none" if side.value is None else shorten(written, _LONGEST_VALUE)
    origin = ", ".join(filter(None, [side.author, side.branch])) or "in the note"
    return f"{value} ({origin})"
