"""Complete the names of properties in front matter, and their values, from those that other notes have."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from remind_ls.notes.completion.suggestions import Cursor, Suggestion
from remind_ls.notes.queries.fuzzy import best_first
from remind_ls.syntax.markdown.front_matter import Entry, read_entries
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.names import fold
from remind_ls.syntax.properties.rows import PropertyRow, property_rows
from remind_ls.syntax.properties.spelling import name_pieces, written_name, written_value
from remind_ls.syntax.properties.values import is_json
from remind_ls.text.display import count
from remind_ls.workspace.settings.property_types import declared_types

_NAME_SO_FAR = re.compile(r"(?:\w[\w .-]*)?")
_DASH = re.compile(r"[ \t]*-[ \t]+")
_ITEM_IN_BRACKETS = re.compile(r"""[ \t]*\[(?:(?:"[^"]*+"|'[^']*+'|[^\]"',])*+,)*+[ \t]*+(?=[^\]]*$)""")
_OWN_TO_EACH_NOTE = ("title", "alias", "aliases", "id", "slug", "permalink")


def complete_property(cursor: Cursor) -> list[Suggestion]:
    block, at = cursor.block, cursor.note.offset_at(cursor.point)
    if block is None or at is None or not 0 < cursor.point.line < block.height - 1 or is_json(block.text):
        return []
    if _NAME_SO_FAR.fullmatch(cursor.typed(0)):
        return _names(cursor, block.text, at[1])
    offset = at[1]
    entry = next((one for one in read_entries(block.text) if one.start <= offset < one.start + len(one.source)), None)
    if entry is None or fold(entry.key) in _OWN_TO_EACH_NOTE:
        return []
    after_name = entry.start - (offset - cursor.point.column)
    if after_name < 0:  # On a later line.
        dash = _DASH.match(cursor.typed(0))
        return _values(cursor, entry, dash.end(), in_brackets=False) if dash else []
    item = _ITEM_IN_BRACKETS.match(cursor.typed(after_name))
    start = after_name + item.end() if item else cursor.point.column - len(cursor.typed(after_name).lstrip())
    return _values(cursor, entry, start, in_brackets=bool(item))


def _names(cursor: Cursor, front_matter: str, offset: int) -> list[Suggestion]:
    view = cursor.view
    stored = view.workspace.cache.get(
        "property names", view.store.history.head_id(), view.store.properties.name_counts, may_lag=True
    )
    unsaved = Counter(name for rows in _unsaved_rows(cursor) for name in {row.name for row in rows})
    counts = (Counter(stored) - Counter({row.name for row in _saved_rows(cursor)})) | unsaved
    spellings = {fold(name): name for name, _ in reversed(counts.most_common())}
    present = {fold(name.text) for name in name_pieces(front_matter) if not name.start <= offset <= name.end}
    names = sorted({**{key: key for key in declared_types(view.workspace)}, **spellings}.values())
    names = sorted((name for name in names if fold(name) not in present), key=lambda name: -counts[name])
    is_toml = front_matter.startswith("+")
    end = cursor.end_of(r"[\w .-]*?(?=[ \t]*[:=])|[\w-]*")
    sign = "" if re.match(r"[ \t]*[:=]", cursor.line[end:]) else " = " if is_toml else ": "
    return [
        Suggestion(
            name, "property", 0, end, written_name(name, is_toml=is_toml) + sign, f"in {count(counts[name], 'note')}"
        )
        for name in (names[index] for index in best_first(cursor.typed(0), names, cursor.most))
    ]


def _values(cursor: Cursor, entry: Entry, start: int, *, in_brackets: bool) -> list[Suggestion]:
    view, key = cursor.view, fold(entry.key)
    version = view.store.history.head_id(), key
    stored = view.workspace.cache.get("property values", version, partial(view.store.properties.value_counts, key))
    counts = Counter({(value_type, value): uses for value_type, value, uses in stored})
    counts -= Counter((row.type, row.value) for row in _saved_rows(cursor) if row.key == key)
    counts |= Counter(
        (row.type, row.value) for rows in _unsaved_rows(cursor) for row in rows if row.key == key and row.value
    )
    if (
        any(value_type == "checkbox" for value_type, _ in counts)
        or declared_types(view.workspace).get(key) == "checkbox"
    ):
        counts.update({("checkbox", "true"): 0, ("checkbox", "false"): 0})
    typed = cursor.typed(start)
    quote = typed[:1] if typed[:1] in ("'", '"') else ""
    end = cursor.end_of(f"[^{quote}]*{quote}" if quote else r"[^\s,\]]*" if in_brackets else r"\S*")
    whole = cursor.line[start:end].strip("\"'")
    present = {row.value for row in cursor.note.property_rows if row.key == key} - {whole}
    values = [pair for pair, _ in counts.most_common() if pair[1] not in present and "\n" not in pair[1]]
    space = " " if cursor.line[start - 1] in ":=," else ""
    suggestions = []
    for index in best_first(typed.strip("\"'"), (value for _, value in values), cursor.most):
        value_type, value = values[index]
        text = space + written_value(value_type, value, is_toml=entry.is_toml)
        suggestions.append(
            Suggestion(shorten(value), "value", start, end, text, f"used {count(counts[values[index]], 'time')}")
        )
    return suggestions


def _saved_rows(cursor: Cursor) -> list[PropertyRow]:
    """What the index has of this note. An editor that saves by itself puts half a word there."""
    store = cursor.view.store
    file = store.files.get(cursor.path)
    return [
        row for saved in store.properties.front_matter([file.id] if file else []) for row in property_rows(saved.text)
    ]


def _unsaved_rows(cursor: Cursor) -> Iterator[list[PropertyRow]]:
    """Those of the other open notes. This one's would offer what is being typed."""
    return (draft.note.property_rows for path, draft in cursor.view.changed_drafts.items() if path != cursor.path)
