"""What follows from the table of diagnostic rules: their settings, VS Code's copy of those, and the manual's list."""

import json
import re
from typing import get_args

from remind_ls.notes.diagnostics.rules import RULES, Severity, rules_for
from scripts.generators.records import NOTICE

_CHOICES = [*get_args(Severity), "off"]
_SECTION_HEAD = f'''\
# {NOTICE}
"""The severity of each rule in `notes/diagnostics/rules.py`, which this layer cannot import."""

from remind_ls.workspace.settings import values
from remind_ls.workspace.settings.sections.declaration import Section, setting

_SEVERITY = values.one_of({", ".join(map(repr, _CHOICES))})


class Severities(Section):
'''
_MANIFEST_ENTRY = """\
        "remind.diagnostics.{setting}": {{
          "type": "string",
          "default": "{default}",
          "markdownDescription": {meaning},
          "enum": {choices}
        }},
"""


def settings_section() -> str:
    rows = [
        f"    {rule.setting}: str = setting({rule.default_severity!r}, _SEVERITY, {rule.meaning!r}, 'editor')\n"
        for rule in RULES
    ]
    return _SECTION_HEAD + "".join(rows)


def updated_manifest(manifest: str) -> str:
    """The text of the extension's `package.json`, with a setting for each rule that an editor shows."""
    entries = "".join(
        _MANIFEST_ENTRY.format(
            setting=rule.setting,
            default=rule.default_severity,
            meaning=json.dumps(rule.meaning),
            choices=json.dumps(_CHOICES),
        )
        for rule in rules_for("editor")
    )
    return _replace(r'(?:^ {8}"remind\.diagnostics\.\w+": \{\n(?: {10}.*\n)+ {8}\},\n)+', entries, manifest)


def updated_page(page: str) -> str:
    rows = ["| Code | Severity | Means | Quick fixes |", "|---|---|---|---|"]
    for rule in RULES:
        fixes = "; ".join(fix.summary for fix in rule.fixes).capitalize()
        rows.append(f"| `{rule.code}` | {rule.default_severity} | {rule.meaning} | {fixes} |")
    return _replace(r"^\| Code \|.*\n(?:\|.*\n)*", "\n".join(rows) + "\n", page)


def _replace(pattern: str, new: str, text: str) -> str:
    (found,) = re.finditer(pattern, text, re.MULTILINE)
    return text[: found.start()] + new + text[found.end() :]
