"""The table in docs/reference/settings.md, from the settings' definitions."""

import json
import re

from remind_ls.workspace.settings.schema import DEFINITIONS

_WHERE = {"user": "user only", "workspace": "", "editor": "editor too"}


def table() -> str:
    rows = ["| Key | Default | Meaning | Where |", "|---|---|---|---|"]
    for key, (default, _, meaning, scope, *_) in DEFINITIONS.items():
        shown = "none" if default is None else f"`{json.dumps(default)}`"
        rows.append(f"| `{key}` | {shown} | {meaning} | {_WHERE[scope]} |")
    return "\n".join(rows) + "\n"


def updated(page: str) -> str:
    return re.sub(r"^\| Key \|.*\n(?:\|.*\n)*", lambda _: table(), page, flags=re.MULTILINE)
