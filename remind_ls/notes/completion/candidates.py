"""Tell what kind of thing is being typed, and complete tags, labels and callouts. Links are in `links.py`."""

import re

from remind_ls.notes.completion.links import LinkCompleter
from remind_ls.notes.completion.properties import complete_property
from remind_ls.notes.completion.suggestions import Cursor, Suggestion
from remind_ls.notes.queries.fuzzy import best_first
from remind_ls.notes.queries.tags import all_tags
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.markdown.marks import LinkForm
from remind_ls.text.positions import Point
from remind_ls.workspace.buffers.view import View

_LOOK_BACK = 400
_WIKI = re.compile(r"\[\[([^\[\]|]*)$")
_ADDRESS = re.compile(r"""\]\((?:<([^<>]*)|([^()<>"]*))$|^ {0,3}\[[^\]^]+\]:\s+(\S*)$|\s(?:href|src)=["']([^"']*)$""")
_TAGS: tuple[tuple[re.Pattern[str], LinkForm], ...] = (
    (
        re.compile(r"""(?:\{\{[<%]\s*(?:rel)?ref\s+(?:path=)?"|\{%-?\s*link\s+|\{doc\}`(?:[^`<]*<)?)([^"`<>%\s]*)$"""),
        "page",
    ),
    (re.compile(r"\{%-?\s*post_url\s+([^%\s]*)$"), "post"),
    (re.compile(r"""(?:\{\{\s*site\.baseurl\s*\}\}|\]\(\{\{\s*["'])([^"'()\s]*)$"""), "route"),
    (re.compile(r"\{(?:num)?ref\}`(?:[^`<]*<)?([^`<>]*)$"), "label"),
)
"""Where a site's page starts a link in its generator's own way."""
_FOOTNOTE = re.compile(r"\[\^([^\[\]\s]*)$")
_CALLOUT = re.compile(r"^[\s>]*>\s*\[!([\w-]*)$")
_LABEL = re.compile(r"(?<![\[\\])\[([^\[\]]*)$")
_LINK_TEXT = re.compile(r"[^\[\]]*\][(\[]")
_TASK_BOX = re.compile(r"^[\s>]*(?:[-+*]|\d+[.)])\s+\[[ xX]?$")
_TAG = re.compile(r"(?<!\S)#([^\s#\[\]()]*)$")
_LISTED_TAG = re.compile(r"""(?:^tags?\s*[:=]|^\s*-)(?:.*[\s,\["'#])?([^\s,\[\]"'#]*)$""", re.IGNORECASE)
_CALLOUTS = (
    *("note", "tip", "important", "warning", "caution", "abstract", "info", "todo"),
    *("success", "question", "failure", "danger", "bug", "example", "quote"),
)


def complete(view: View, path: str, point: Point) -> list[Suggestion]:
    """The best first."""
    note, text = view.note(path), view.text(path)
    if note is None or text is None:
        return []
    cursor = Cursor(view, path, note, text.lines[point.line], point, view.workspace.settings.display.completions)
    start = max(point.column - _LOOK_BACK, 0)
    line = cursor.line

    def typed(pattern: re.Pattern[str]) -> re.Match[str] | None:
        """The pattern's match up to the cursor, unless it starts in code or math."""
        found = pattern.search(line, start, point.column)
        return found if found and note.is_prose(Point(point.line).after(line[: found.start()])) else None

    found = typed(_WIKI)
    if found and line[found.start() - 1 : found.start()] != "\\":
        return LinkCompleter(cursor).wiki(found.start(1))
    for pattern, form in _TAGS if view.dialects.site_of(path) else ():
        found = pattern.search(line, start, point.column)
        if found and form == "label":
            return LinkCompleter(cursor).labels(found.start(1))
        if found:
            return LinkCompleter(cursor).markdown(found.start(1), in_angles=False, form=form)
    found = _ADDRESS.search(line, start, point.column)
    if found:
        is_attribute = found[4] is not None
        opening = line.rfind("<" if is_attribute else "[", 0, found.start() + 1)
        if note.is_prose(Point(point.line).after(line[: max(opening - is_attribute, 0)])):
            form = "html" if is_attribute else ""
            begin = found.start(found.lastindex or 0)
            return LinkCompleter(cursor).markdown(begin, in_angles=found[1] is not None, form=form)
    found = typed(_FOOTNOTE)
    if found:
        return _labels(cursor, found.start(1), footnotes=True)
    found = typed(_CALLOUT)
    if found:
        names = [_CALLOUTS[index] for index in best_first(found[1], _CALLOUTS, cursor.most)]
        return [_bracketed(cursor, found.start(1), name, "keyword", "") for name in names]
    if cursor.block and cursor.block.front_matter:
        found = typed(_LISTED_TAG) if _is_in_tag_list(cursor, text.lines) else None
        return _tags(cursor, found.start(1)) if found else complete_property(cursor)
    found = typed(_TAG)
    if found and (found[1] or line[: found.start()].strip()):  # A lone `#` starts a heading.
        return _tags(cursor, found.start(1))
    found = typed(_LABEL)
    if found and not typed(_TASK_BOX) and not _LINK_TEXT.match(line, point.column):
        return _labels(cursor, found.start(1), footnotes=False)
    return []


def _is_in_tag_list(cursor: Cursor, lines: list[str]) -> bool:
    """Whether the nearest key of the front matter, at or above the cursor, is `tags`."""
    for line in reversed(lines[: cursor.point.line + 1]):
        if line[:1].isalpha():
            return re.match(r"tags?\s*[:=]", line, re.IGNORECASE) is not None
    return False


def _tags(cursor: Cursor, start: int) -> list[Suggestion]:
    counts = all_tags(cursor.view)
    query = cursor.typed(start)
    end = cursor.end_of(r"[\w/-]*")
    counts[cursor.line[start:end]] -= 1  # The tag that is being typed.
    names = [name for name, count in counts.most_common() if count > 0]
    chosen = (names[index] for index in best_first(query, names, cursor.most))
    return [Suggestion(name, "tag", start, end, name, f"used {counts[name]} times") for name in chosen]


def _labels(cursor: Cursor, start: int, *, footnotes: bool) -> list[Suggestion]:
    note = cursor.note
    defined = [found for (is_footnote, _), found in note.definitions.items() if is_footnote == footnotes]
    suggestions = []
    for choice in best_first(cursor.typed(start), [link.label.text for _, link in defined], cursor.most):
        index, link = defined[choice]
        first_line = note.blocks[index].text[link.label.end + 2 :].strip().partition("\n")[0]
        suggestions.append(_bracketed(cursor, start, link.label.text, "label", shorten(first_line)))
    return suggestions


def _bracketed(cursor: Cursor, start: int, name: str, kind: str, detail: str) -> Suggestion:
    end = cursor.end_of(r"[^\s\[\]]*(?=\])")
    text = name if cursor.line.startswith("]", end) else name + "]"
    return Suggestion(name, kind, start, end, text, detail)
