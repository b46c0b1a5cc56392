"""Find the flag that makes a note private. `context` imports this, so it must import little.

A slip in the front matter must not publish a note. So a line that holds nothing but the flag counts wherever it
stands, unless it is in code, in the middle of a sentence, in a list item, or nested under another key.
A key that is one letter off counts wherever the right one does, if its value says yes.
"""

import re
from typing import NamedTuple

from remind_ls.syntax.markdown.front_matter import front_matter_height
from remind_ls.syntax.markdown.mistyped_keys import KEY_PIECES, mistyped_keys
from remind_ls.text.patterns import lazy_regex

PRIVATE_FRONT_MATTER = "---\nprivate: true\n---\n\n"

# Word processors and phones curl quotes, and pasting brings spaces that do not show.
_QUOTE = "[\"'\u2018-\u201f\u00ab\u00bb\u2039\u203a\u300c\u300d\uff02\u2032\u2033\u00b4]"
_INVISIBLE = "\u200b\u200c\u200d\u2060\ufeff"
_SPACE = f"[ \t\u00a0\u202f\u3000{_INVISIBLE}]"
_KEY = rf"{_QUOTE}?(?:is[_-]?)?private(?:{_QUOTE}|\*\*)?{_SPACE}*+(?:::?|[=\uff1a])(?:\*\*)?"
# The value may stand on the next line, in a list, or behind a tag or an anchor.
_LEAD = rf"[\s{_INVISIBLE}]*+(?:(?:-|!!\w+|&\w+|[|>][-+]?)\s++|\[\s*+)?(?:{_QUOTE}|`)?{_SPACE}*+"
_YES = r"(?:(?:true|yes|on|y|1)\b|[\u2611\u2705\u2713\u2714]\ufe0f?)"
# What may stand before the flag on its line: a fence that lost its line break, the start of a comment, bold,
# Logseq's bullet, or the marks of the heading that a formatter makes of a line above `---`.
_OPENING = r"(?:(?:-{3}|\+{3}|<!--|%%|\*\*|##|-(?= private::)) ?)?"
_REMARK = r"(?:#|//|<!--|\(|[-\u2013\u2014] ).*|-{3}|\+{3}|-->|%%|\*\*|\\"
_END = rf"{_SPACE}*+(?:{_QUOTE}|`)?[\].,;!]?{_SPACE}*+(?:{_REMARK})?{_SPACE}*+$"
_NO = r"(?:false|no|n|off|0|null|nil|none|public)\b"
_UNCLEAR_WORD = rf"{_SPACE}*+{_QUOTE}?(?!{_NO})[^\W\d_]++"
# A value is on the line of its key, or below it: indented, or as a list.
_HAS_VALUE = rf"(?={_SPACE}*+(?:[^\s#]|(?:#.*+)?\n\n*+(?:{_SPACE}++[^\s#]|- )))"
_PLAINLY_FALSE = rf"(?:{_SPACE}*+#.*+)?{_LEAD}(?:{_NO}|~|{_QUOTE}{{2}}|\]){_END}"

_FLAG = rf"{_KEY}{_LEAD}{_YES}"
_UNCLEAR_FLAG = rf"{_KEY}{_UNCLEAR_WORD}(?={_END})"
_DOUBTFUL_FLAG = rf"{_KEY}{_HAS_VALUE}(?!{_PLAINLY_FALSE}).*"
# Outside front matter a capital starts a sentence, as in `Private: only the class can see it`.
_AT_A_FENCE = rf"(?im){_UNCLEAR_FLAG}|(?-i:(?![A-Z])){_DOUBTFUL_FLAG}"
_IN_JSON = rf"""(?i)[{{,]\s*+({_KEY}\s*+(?!["']?(?:{_NO})?["']?\s*+[,}}])[^\n,}}]*+)"""
# The colon is missing or mistyped, or the value is dressed up.
_MISTYPED_FLAG = rf"private[ \t:;*_(-]++{_YES}[*_)]*+(?={_END})"
_IN_FRONT_MATTER = rf"(?im){_FLAG}|{_DOUBTFUL_FLAG}|{_MISTYPED_FLAG}"
# Behind a bullet, or behind the plain value of the key above, whose line break was lost.
_AFTER_A_SLIP = rf"(?im)(?:[-*]|[\w-]++: [^\n:\"'\[{{#]{{1,200}}?) {_FLAG}{_SPACE}*+$"
_ELSEWHERE = rf"(?im)(?:{_OPENING}{_FLAG}|{{.{{0,500}}?\b{_FLAG}.{{0,500}}}})(?={_END})"
# No word follows the value, except the next key of front matter that has become one line.
_ENDS_VALUE = r"(?!(?:[ \t]++|[./-])\w)|[ \t]++[\w-]++:\s"
_WORD_SAYING_YES = rf"(?i)(?<![^\W_])[a-z]{{6,8}}+(?=[\W_]{{1,40}}?(?:bool\s++)?{_YES}(?:{_ENDS_VALUE}))"
_KEY_PIECE = lazy_regex("|".join(KEY_PIECES).replace("_", "."))
_AS_YAML_OR_TOML = r"""(?i)["']?private["']?[ \t]*(?::\s+(?:- +|\[|!!bool +)?|=[ \t]*)["']?(?:true|yes|on|y|1)"""
_AS_JSON = r"""(?i)["']?private["']?\s*:\s*["']?(?:true|yes|on|y|1)["']?\s*$"""
_CODE_INDENT = 4
_FENCE = r"(?m)^\s?(?:---|\+\+\+)\s*?$"
_PACKAGE_KEY = r'"(?:name|version|scripts|dependencies|devDependencies|workspaces)":'
_GOES_ON = r"\s*(?:in|into|inside|to|at|on|as|for|under|above|below|between|and|or|if|so|which|is)\b"
_LIST_KEYS = ("tags:", "aliases:", "categories:", "cssclasses:", "keywords:")


class PrivateFlag(NamedTuple):
    start: int
    end: int
    is_proper: bool
    """It stands in front matter, and is written so that other programs read it too."""


def says_private(text: str, *, starts_note: bool = True) -> bool:
    return find_flag(text, starts_note=starts_note) is not None


def page_says_private(text: str) -> bool:
    """For a paragraph of an HTML page, in which front matter has become one line."""
    text = _respelled(text, _mistyped_keys_in(text))
    fence = re.search(r"(?:^|\s)(?:---|\+\+\+)\s", text)
    if fence is None:
        return False
    # Further on in a paragraph the fence may be a dash, so only a clear value counts there.
    flag = rf"{_KEY}{_SPACE}*+(?!{_QUOTE}?{_NO}|---|\+\+\+|[\w-]++: )\S" if fence.start() == 0 else _FLAG
    return re.search(rf"(?i)\s{flag}", text[fence.end() - 1 :]) is not None


def find_flag(text: str, *, starts_note: bool = True) -> PrivateFlag | None:
    """`text` is a whole note or one block of it."""
    lowered = text.lower()
    if not _has_key_piece(lowered):
        return None
    flag = _flag_with_the_right_key(text, starts_note) if "private" in lowered else None
    return flag or _flag_with_a_mistyped_key(text, starts_note)


def may_say_private(text: str) -> bool:
    """A quick test, which any block that makes its note or page private passes.

    History stores the answer in `changes.maybe_private`, so a wider test needs a migration that marks them again.
    """
    return "private" in text.lower() or bool(_mistyped_keys_in(text))


def _has_key_piece(lowered: str) -> bool:
    # Every block is asked as a note is typed, and `in` is many times faster than the pattern.
    return ("pri" in lowered or "vate" in lowered or "viate" in lowered) and _KEY_PIECE.search(lowered) is not None


def _mistyped_keys_in(text: str) -> list[re.Match[str]]:
    """Only those that say yes, since some are words of other languages, as in `Privat: 030 1234`."""
    if not _has_key_piece(text.lower()):
        return []
    return [word for word in re.finditer(_WORD_SAYING_YES, text) if word[0].lower() in mistyped_keys()]


def _respelled(text: str, keys: list[re.Match[str]]) -> str:
    parts, end = [], 0
    for key in keys:
        parts += [text[end : key.start()], "private"]
        end = key.end()
    return "".join(parts) + text[end:]


def _flag_with_a_mistyped_key(text: str, starts_note: bool) -> PrivateFlag | None:
    keys = _mistyped_keys_in(text)
    respelled = _respelled(text, keys)
    flag = _flag_with_the_right_key(respelled, starts_note) if keys else None
    if flag is None:
        return None
    # Respelling shifts the text, but not its lines.
    lines_above = text.split("\n")[: respelled.count("\n", 0, flag.start)]
    line_start = sum(len(line) + 1 for line in lines_above)
    key = next((key for key in keys if key.start() >= line_start), keys[-1])
    return PrivateFlag(*key.span(), is_proper=False)


def _flag_with_the_right_key(text: str, starts_note: bool) -> PrivateFlag | None:
    lines = text.split("\n")
    opening = text.lstrip("\n").partition("\n")[0]
    if opening.startswith("--- ") and page_says_private(opening):
        start = text.index(opening)
        return PrivateFlag(start, start + len(opening), is_proper=False)
    height = front_matter_height(lines)
    front_matter = "\n".join(lines[:height])
    flag = _flag_in_front_matter(front_matter)
    if flag:
        return flag._replace(is_proper=flag.is_proper and starts_note)
    return _flag_in_body(text, lines, height, starts_note)


def _flag_in_front_matter(text: str) -> PrivateFlag | None:
    lines = text.split("\n")
    first_entry = _first_entry(lines[1:])
    # A template's `{{date}}` opens with a brace too, so the lines are read as well if this finds nothing.
    if first_entry.lstrip().startswith("{"):
        in_json = re.search(_IN_JSON, text)
        if in_json:
            return PrivateFlag(*in_json.span(1), is_proper=bool(re.match(_AS_JSON, in_json[1])))
    offset, nesting = 0, _Nesting()
    for line in lines:
        indent = _indent(line)
        is_nested = nesting.holds(line)
        if "private" in line.lower() and not is_nested:
            found = re.compile(_IN_FRONT_MATTER).match(text, offset + indent)
            found = found or re.compile(_AFTER_A_SLIP).match(text, offset + indent)
            if found:
                # A single space is a slip even where every key has it.
                is_aligned = indent == 0 or (indent > 1 and line[:indent] == " " * _indent(first_entry))
                return PrivateFlag(
                    *found.span(), is_proper=is_aligned and bool(re.fullmatch(_AS_YAML_OR_TOML, found[0]))
                )
        offset += len(line) + 1
    return None


def _flag_in_body(text: str, lines: list[str], first: int, starts_note: bool) -> PrivateFlag | None:
    offset = sum(len(line) + 1 for line in lines[:first])
    nesting, code_closer = _Nesting(), ""
    # No text has introduced an example yet, so an indented first line is front matter that was pasted badly.
    margin = _width(_first_entry(lines[first:]))
    has_package = re.search(_PACKAGE_KEY, text) is not None
    for number in range(first, len(lines)):
        line = lines[number]
        opener = re.match(r"[\s>*+-]*+(`{3,}+(?!.*`)|~{3,}|<(?:pre|code)\b(?!.*</))", line)
        if code_closer:
            code_closer = "" if code_closer in line else code_closer
        elif opener:
            code_closer = "</" + opener[1][1:] if opener[1].startswith("<") else opener[1]
        elif not nesting.holds(line) and "private" in line.lower():
            above = lines[number - 1] if number else ""
            below = lines[number + 1] if number + 1 < len(lines) else ""
            is_at_fence = bool(re.match(_FENCE, above) or re.match(_FENCE, below))
            found = re.compile(_ELSEWHERE).match(text, offset + _indent(line))
            if found is None and is_at_fence:
                found = re.compile(_AT_A_FENCE).match(text, offset + _indent(line))
            is_code = _width(line) - margin >= _CODE_INDENT and not _is_entry(above)
            is_at_top = starts_note and number <= 2
            is_mention = (
                (has_package and '"private"' in line)
                or _is_in_object(above, line)
                or _is_in_list_item(above, line)
                or (_is_in_sentence(above, below) and not is_at_top)
            )
            if found and not is_code and (is_at_fence or not is_mention):
                return PrivateFlag(*found.span(), is_proper=False)
        offset += len(line) + 1
    return None


class _Nesting:
    """Follows lines of YAML, to tell `repo:` with `  private: true` below it from a flag that is merely indented."""

    def __init__(self) -> None:
        self._parents: list[tuple[int, str]] = []
        """The width of each line that the next may stand under, and what it holds: "keys", "text" or "other"."""

    def holds(self, line: str) -> bool:
        """Whether the next line is a key or text in the value of a key above it."""
        entry, width = line.strip(), _width(line)
        if not entry or entry.startswith("#"):
            return False
        while self._parents and width < self._parents[-1][0] + 2:
            self._parents.pop()
        parent_width, holds = self._parents[-1] if self._parents else (0, "other")
        if holds == "text":
            return True
        if self._parents and entry.startswith("- "):  # A key cannot be the sibling of a list's items.
            self._parents[-1] = (parent_width, "other")
        if re.fullmatch(r"[^:]+:\s+[|>][-+\d]*(?:\s+#.*)?", entry):
            self._parents.append((width, "text"))
        elif re.fullmatch(r"[^:]+:(?:\s+[&#].*)?|- [\w-]+:\s.*", entry) and entry.lower() not in _LIST_KEYS:
            self._parents.append((width, "keys"))
        else:
            self._parents.append((width, "other"))
        return holds == "keys"


def _first_entry(lines: list[str]) -> str:
    """The first line that is not blank, a comment or a heading."""
    for line in lines:
        if line.strip() and not line.lstrip().startswith("#"):
            return line
    return ""


def _is_in_object(above: str, line: str) -> bool:
    """Whether the line is one member of several in JavaScript or JSON."""
    return line.rstrip().endswith(",") and _indent(line) > 0 and above.rstrip().endswith(("{", ","))


def _is_in_list_item(above: str, line: str) -> bool:
    """Below one small word it may as well stand under a tag, in front matter that is not at the top."""
    is_item = re.match(r"\s*(?:[-*+]|\d+[.)]) +(?![a-z][\w/-]*\s*$)\S", above) is not None
    return is_item and _width(line) >= _width(above) + 2 and "::" not in line


def _is_in_sentence(above: str, below: str) -> bool:
    is_unfinished = len(above.split()) >= 3 and above.rstrip()[-1].isalpha() and not _is_entry(above)
    return is_unfinished and re.match(_GOES_ON, below) is not None


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(f" \t\u00a0\u202f\u3000{_INVISIBLE}"))


def _width(line: str) -> int:
    return len(line[: _indent(line)].expandtabs(_CODE_INDENT))


def _is_entry(line: str) -> bool:
    return re.match(r"(?:[\w-]+: +\S|---|\+\+\+)", line) is not None
