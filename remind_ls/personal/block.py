"""The block that an agent gets when a conversation starts. `context` imports this, so it must import little."""

from pathlib import Path

from remind_ls.personal import files
from remind_ls.personal.files import Target
from remind_ls.personal.policy import Policy
from remind_ls.personal.safety import objection
from remind_ls.syntax.secrets.detector import redact
from remind_ls.workspace.locations import personal_folder

_RULE = "═" * 46
_TITLES: dict[Target, str] = {"memory": "MEMORY (your personal notes)", "user": "USER PROFILE"}
# Only an edit by hand can pass the limit, and the next write makes room.
_MOST_OVER_LIMIT = 2


def block(home: Path, policy: Policy) -> str:
    """Freshly read. Empty where personal memory is off."""
    if not policy.enabled:
        return ""
    policy.require_certain()
    return "\n\n".join(_section(personal_folder(home), target, policy) for target in files.TARGETS)


def is_blank(text: str) -> bool:
    """Whether a block holds nothing but its banners."""
    ours = ("", _RULE, "(empty)", "(private)", *files.HEADERS.values())
    return all(
        line in ours or line.startswith(tuple(f"{title} [" for title in _TITLES.values())) for line in text.split("\n")
    )


def screened(text: str, policy: Policy) -> str:
    """Files are edited by hand and by other programs, so what a write would refuse is also kept back here."""
    lines = []
    for line in redact(text, policy.shapes).split("\n"):
        reason = objection(line, ())
        lines.append(f"(a line is withheld: {reason})" if reason else line)
    return "\n".join(lines)


def _section(folder: Path, target: Target, policy: Policy) -> str:
    name, limit = files.NAMES[target], policy.limits[target]
    text = files.read(folder / name)
    if text is None:
        text = files.new_text(target)
    body = "(private)" if policy.hides(name, text) else screened(text, policy).strip("\n").rstrip() or "(empty)"
    longest = limit * _MOST_OVER_LIMIT
    if len(body) > longest:
        body = body[:longest].rpartition("\n")[0] + f"\n(the rest is left out, as {name} is far over its limit)"
    fullness = f"{files.percent(len(text), limit)}% — {len(text)}/{limit} chars"
    return f"{_RULE}\n{_TITLES[target]} [{fullness}]\n{_RULE}\n{body}"
