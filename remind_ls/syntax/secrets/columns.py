"""Find the secrets in a table's column whose header names them. A table is Markdown, or rows of separated values."""

import re
from collections.abc import Iterator

from remind_ls.syntax.secrets.names import LONGEST_NAME, Strength, candidate_names, is_pin, strength_of
from remind_ls.syntax.secrets.values import is_secret, looks_chosen

Span = tuple[int, int]

_CELLS = {
    "|": r"((?:[^|\\]|\\.?)*+)(?:\||\Z)",
    "\t": r"([^\t]*+)(?:\t|\Z)",
    ",": r'([ ]*+"[^"]*+"|[^,]*+)(?:,|\Z)',
    ";": r'([ ]*+"[^"]*+"|[^;]*+)(?:;|\Z)',
}
_RULE = r"[ \t>|:]*+-[ \t|:-]*+\r?"
_MOST_WORDS_IN_A_HEADER = 4


def column_secrets(text: str) -> Iterator[Span]:
    if "\n" not in text or not any(map(text.__contains__, _CELLS)):
        return
    reached = 0
    for start, end in candidate_names(text):
        if start < reached or not strength_of(text[start:end][-LONGEST_NAME:]):
            continue
        head_start = text.rfind("\n", 0, start) + 1
        reached = text.find("\n", start)
        if reached < 0:
            return
        head = text[head_start:reached]
        separator = next((sign for sign in _CELLS if sign in head), None)
        names = _column_names(head, separator) if separator else []
        strengths = [_column_strength(name, names) for name in names]
        if not separator or not any(strengths):
            continue
        # An empty line ends a Markdown table. In separated values it is only an empty row.
        rows = re.compile(r"\n([^\n]++)" if separator in "|\t" else r"(?:\n[ \r]*+(?=\n))*+\n([^\n]++)")
        if separator == "|":
            rule = rows.match(text, reached)
            if rule is None or not re.fullmatch(_RULE, rule[1]):
                continue
            reached = rule.end()
        while (row := rows.match(text, reached)) and separator in row[1]:
            cells = _cells(row[1], separator)
            has_more = any(first < last for first, last in cells[len(strengths) :])
            if separator in ",;" and (has_more or len(cells) < len(strengths) - 1):
                break
            for (first, last), name, strength in zip(cells, names, strengths, strict=False):
                if _is_secret_cell(row[1][first:last], name, strength):
                    yield row.start(1) + first, row.start(1) + last
            reached = row.end()


def _column_names(head: str, separator: str) -> list[str]:
    names = [head[start:end].strip("\"'`*_ ") for start, end in _cells(head, separator)]
    if separator != "|":  # With no rule under it, only its plain names tell a header from a line of prose or code.
        names[0] = names[0].rpartition("{")[2]  # As TOON writes a header.
        names[-1] = names[-1].removesuffix("}:")
        if not all(re.fullmatch(r"[\w-]+(?: [\w-]+)?", name) for name in filter(None, names)):
            return []
    return names


def _column_strength(name: str, names: list[str]) -> Strength:
    if len(name) > LONGEST_NAME or name.count(" ") >= _MOST_WORDS_IN_A_HEADER:
        return Strength.NONE
    is_beside_user = name.lower() == "pass" and any(other.lower().startswith(("user", "login")) for other in names[:20])
    if is_beside_user or name.lower() in ("pw", "pwd"):
        return Strength.STRONG
    return max(strength_of(part.strip()) for part in name.split("/"))


def _cells(line: str, separator: str) -> list[Span]:
    """Without their padding."""
    start = 0
    if separator == "|":
        start = len(line) - len(line.lstrip(" \t>").removeprefix("|"))
    cells = []
    for cell in re.compile(_CELLS[separator]).finditer(line, start):
        first = cell.end(1) - len(cell[1].lstrip())
        cells.append((first, first + len(cell[1].strip())))
        if cell.end(1) == len(line):
            break
    return cells


def _is_secret_cell(cell: str, name: str, strength: Strength) -> bool:
    if not strength:
        return False
    value = cell.strip('`"*')
    if re.fullmatch(r"[A-Za-z ]+:", value):  # The label of a row.
        return False
    if value.isdigit() and is_pin(name):
        return len(value) >= 4
    if is_secret(value, strength, quoted=cell.startswith(("`", '"'))):
        return True
    first_word = value.partition(" ")[0].strip("`")
    return looks_chosen(first_word) and is_secret(first_word, strength)
