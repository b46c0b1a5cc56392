"""Whether front matter makes its note private. `context` imports this, so it must import little."""

import re

PRIVATE_FRONT_MATTER = "---\nprivate: true\n---\n\n"
# The value may stand on the next line, in a list, or behind a tag. A doubtful yes counts as one.
_ENTRY = r"""["']?private["']?[ \t]*[:=]\s*+(?:-[ \t]+|\[[ \t]*|!!bool[ \t]+)?["']?(?:true|yes|on|y|1)\b"""


def says_private(opening: str) -> bool:
    """`opening` is the front matter with its fences, or text that may have been meant as front matter."""
    if opening.startswith("--- ") and "\n" not in opening:  # In an HTML page it has become one line.
        return bool(re.search(rf"(?i) {_ENTRY}", opening))
    first = re.match(r"\s*+(?:---|\+\+\+)[ \t]*+\n(?:[ \t]*+(?:#.*)?\n)*+([ \t]*+)(\{?)", opening)
    if first is None:
        return bool(re.search(rf"""(?im)^{_ENTRY}["']?[ \t]*(?:#.*)?$""", opening))
    before = r"[{,]\s*+" if first[2] else f"^(?:{first[1]})?"
    return bool(re.search(rf"(?im){before}{_ENTRY}", opening))
