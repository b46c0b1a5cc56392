"""Find the flag that makes a note private. `context` imports this, so it must import little.

A slip in the front matter must not publish a note. So a line that holds nothing but the flag counts wherever it
stands, unless it is in code, in the middle of a sentence, or nested under another key.
"""

import re
from typing import NamedTuple

PRIVATE_FRONT_MATTER = "---\nprivate: true\n---\n\n"

# Word processors and phones curl quotes, and pasting brings spaces that do not show.
_QUOTE = "[\"'\u2018-\u201f\u00ab\u00bb\u2039\u203a\u300c\u300d\uff02]"
_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff"
_SPACE = f"[ \t\u00a0\u202f\u3000{_INVISIBLE}]"
_KEY = rf"{_QUOTE}?private{_QUOTE}?{_SPACE}*+(?:::?|[=\uff1a])"
# The value may stand on the next line, in a list, or behind a tag or an anchor.
_LEAD = rf"[\s{_INVISIBLE}]*+(?:(?:-|!!\w+|&\w+|[|>][-+]?)\s++|\[\s*+)?(?:{_QUOTE}|`)?{_SPACE}*+"
_YES = r"(?:true|yes|on|y|1)\b"
_END = rf"{_SPACE}*+(?:{_QUOTE}|`)?[\].;]?{_SPACE}*+(?:#.*)?$"
_UNCLEAR_WORD = rf"{_SPACE}*+{_QUOTE}?(?!(?:false|no|n|off|null|nil|none|public)\b)[^\W\d_]++"

_FLAG = rf"{_KEY}{_LEAD}{_YES}"
_IN_FRONT_MATTER = rf"(?im){_FLAG}|{_KEY}{_UNCLEAR_WORD}(?={_END})"
_ELSEWHERE = rf"(?im)(?:{_FLAG}|{{.{{0,500}}?\b{_FLAG}.{{0,500}}}})(?={_END})"
_AS_YAML_OR_TOML = r"""(?i)["']?private["']?[ \t]*(?::\s+(?:- +|\[|!!bool +)?|=[ \t]*)["']?(?:true|yes|on|y|1)"""
_CLOSERS = {"---": ("---", "..."), "+++": ("+++",)}
_CODE_INDENT = 4


class Flag(NamedTuple):
    start: int
    end: int
    is_proper: bool
    """It stands in front matter, and is written so that other programs read it too."""


def says_private(text: str, *, starts_note: bool = True) -> bool:
    return find_flag(text, starts_note=starts_note) is not None


def page_says_private(text: str) -> bool:
    """For a paragraph of an HTML page, in which front matter has become one line."""
    fence = re.search(r"(?:^|\s)(?:---|\+\+\+)\s", text)
    return fence is not None and re.search(rf"(?i)\s{_FLAG}", text[fence.end() - 1 :]) is not None


def find_flag(text: str, *, starts_note: bool = True) -> Flag | None:
    """`text` is a whole note or one block of it."""
    if "private" not in text.lower():
        return None
    lines = text.split("\n")
    opening = text.lstrip("\n").partition("\n")[0]
    if opening.startswith("--- ") and page_says_private(opening):
        start = text.index(opening)
        return Flag(start, start + len(opening), is_proper=False)
    height = _front_matter_height(lines)
    front_matter = "\n".join(lines[:height])
    if flag := _flag_in_front_matter(front_matter):
        return flag._replace(is_proper=flag.is_proper and starts_note)
    return _flag_in_body(text, lines, height, starts_note)


def _front_matter_height(lines: list[str]) -> int:
    closers = _CLOSERS.get(lines[0].rstrip(), ())
    return next((number + 1 for number in range(1, len(lines)) if lines[number].rstrip() in closers), 0)


def _flag_in_front_matter(text: str) -> Flag | None:
    lines = text.split("\n")
    first_entry = next((line for line in lines[1:] if line.strip() and not line.lstrip().startswith("#")), "")
    if first_entry.lstrip().startswith("{"):
        in_json = re.search(rf"(?i)[{{,]\s*+({_FLAG})", text)
        return Flag(*in_json.span(1), is_proper=True) if in_json else None
    offset, nesting = 0, _Nesting()
    for line in lines:
        indent = _indent(line)
        is_nested = nesting.holds(line)
        if "private" in line.lower() and not is_nested:
            found = re.compile(_IN_FRONT_MATTER).match(text, offset + indent)
            if found:
                is_aligned = line[:indent] in ("", " " * _indent(first_entry))
                return Flag(*found.span(), is_proper=is_aligned and bool(re.fullmatch(_AS_YAML_OR_TOML, found[0])))
        offset += len(line) + 1
    return None


def _flag_in_body(text: str, lines: list[str], first: int, starts_note: bool) -> Flag | None:
    offset = sum(len(line) + 1 for line in lines[:first])
    nesting, code_closer = _Nesting(), ""
    # Nothing has introduced an example yet, so an indented first line is front matter that was pasted badly.
    margin = _width(lines[0]) if starts_note else 0
    for number in range(first, len(lines)):
        line = lines[number]
        if code_closer:
            code_closer = "" if code_closer in line else code_closer
        elif opener := re.match(r"[\s>*+-]*+(`{3,}+(?!.*`)|~{3,}|<(?:pre|code)\b(?!.*</))", line):
            code_closer = "</" + opener[1][1:] if opener[1].startswith("<") else opener[1]
        elif not nesting.holds(line) and "private" in line.lower():
            found = re.compile(_ELSEWHERE).match(text, offset + _indent(line))
            above, below = lines[number - 1] if number else "", "".join(lines[number + 1 : number + 2])
            is_code = _width(line) - margin >= _CODE_INDENT and not _is_entry(above)
            goes_on = _is_prose(below) and below.lstrip()[0].islower()
            is_in_sentence = _is_prose(above) and goes_on and not (starts_note and number == 1)
            if found and not is_code and not is_in_sentence:
                return Flag(*found.span(), is_proper=False)
        offset += len(line) + 1
    return None


class _Nesting:
    """Follows lines of YAML, to tell `repo:` with `  private: true` below it from a flag that is merely indented."""

    def __init__(self) -> None:
        self._parent_width: int | None = None
        self._list_width: int | None = None

    def holds(self, line: str) -> bool:
        """Whether the next line belongs to the value of a key above it."""
        entry, width = line.strip(), _width(line)
        if not entry or entry.startswith("#"):
            return False
        if self._parent_width is not None and width >= self._parent_width + 2:
            is_item = entry.startswith("- ")
            if is_item and self._list_width is None:
                self._list_width = width
            # A key cannot be the sibling of a list's items.
            return is_item or width != self._list_width
        opens_value = re.fullmatch(r"[^:]+:(?:\s+[|>][-+\d]*)?(?:\s+#.*)?|- [\w-]+:\s.*", entry)
        self._parent_width, self._list_width = width if opens_value else None, None
        return False


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(f" \t\u00a0\u202f\u3000{_INVISIBLE}"))


def _width(line: str) -> int:
    return len(line[: _indent(line)].expandtabs(_CODE_INDENT))


def _is_entry(line: str) -> bool:
    return re.match(r"(?:[\w-]+: +\S|---|\+\+\+)", line) is not None


def _is_prose(line: str) -> bool:
    return re.match(r"\s*(?![\w-]+ *[:=])\w", line) is not None
