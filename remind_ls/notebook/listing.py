"""The `notes` verb: the notes that fit a query, in order, with their properties."""

import re
from collections import ChainMap
from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any, NotRequired, TypedDict

from remind_ls.errors import UsageError
from remind_ls.notes.link_text import stem_of
from remind_ls.search.deleted import asks_for_deleted
from remind_ls.search.node_index import NodeIndex
from remind_ls.search.note_facts import WorkspaceFacts
from remind_ls.search.query_reading import read_query
from remind_ls.search.relevance import not_excluded
from remind_ls.store.search.conditions import all_of
from remind_ls.store.search.filters import (
    FILTER_SYNTAX,
    USER_KINDS,
    file_conditions_of,
    in_markdown,
    kinds_of,
    not_forgotten,
    outside_files,
)
from remind_ls.store.search.note_filters import outside_rows
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.names import fold
from remind_ls.syntax.properties.rows import wall_seconds
from remind_ls.syntax.properties.values import Value, as_json, property_named
from remind_ls.syntax.query.filters import PROPERTY, take_filters
from remind_ls.syntax.query.parser import Operation, Query, Term, parse_query, plain_terms
from remind_ls.syntax.query.properties import property_name
from remind_ls.verbs.declaration import Effect, verb
from remind_ls.verbs.properties import properties_of
from remind_ls.verbs.session import Session

_NOTES_FOR_AN_AGENT = 50
_FILE_TIMES = ("created", "modified")
_OF_EVERY_NOTE = ("file", "title", *_FILE_TIMES)
_DIGITS = re.compile(r"([0-9]{1,100})")
_GROUPING = re.compile(r'"[^"]*"|[()\[\]]|(?<!\S)OR(?!\S)')
_AFTER_A_MINUS = re.compile(r'(?<!\S)-([^\W\d][^\s:]*+|"[^"]+")(?!\S)')
_SortKey = tuple[int, float, list[int | str]]


class ListedNote(TypedDict):
    file: str
    title: str
    properties: dict[str, Any]
    """All that it has, or those of `columns`, with null for one that it lacks. A date is in ISO 8601."""


class NotesResult(TypedDict):
    notes: list[ListedNote]
    omitted: NotRequired[int]
    """How many more there are beyond the limit."""
    note: NotRequired[str]
    """Says how the answer is not quite what was asked for."""


@verb(group="find", effect=Effect.READS, for_agents=True, screens_input=True)
def notes(
    session: Session,
    query: str = "",
    *,
    sort: str | None = None,
    columns: list[str] | None = None,
    limit: int | None = None,
) -> NotesResult:
    """List notes with their properties. A note must have each word of the query, and pass its filters.

    The filters are those of `search`, such as [status:done], [rating:>6], [due], tag:film, modified:7d and
    links-to:NOTE.

    sort: properties to order by, with commas between them; a - before one puts the highest first
    columns: the properties to give, with commas between them
    limit: the most notes to list. By default all, or 50 for an agent
    """
    order = names_in([sort or ""])
    wanted = names_in(columns or [])
    if any(name.strip("+- ") == "" for name in order):
        raise UsageError(f"sort takes names of properties, such as -rating,year, not {shorten(sort or '')!r}")
    if limit is None or limit <= 0:
        limit = _NOTES_FOR_AN_AGENT if session.screen.guarded else None
    with session.reading():
        alternatives = [_read(session, part) for part in _alternatives(query)]
        found = _Listing(session, dict(ChainMap(*(_notes_fitting(session, parsed) for parsed in alternatives))))
        listed = found.in_order(order)
        result: NotesResult = {"notes": found.described(listed[:limit], wanted)}
        named = dict.fromkeys([*(name.lstrip("+-") for name in order), *wanted])
        remarks = [parsed.caveat for parsed in alternatives]
        unknown = (f"no note has the property {shorten(name)}" for name in named if not found.knows(name))
        remarks += [remark for remark in unknown if remark not in " ".join(remarks)]
    if len(listed) > len(result["notes"]):
        result["omitted"] = len(listed) - len(result["notes"])
    if note := "; ".join(dict.fromkeys(filter(None, remarks))):
        result["note"] = note
    return result


def names_in(lists: list[str]) -> list[str]:
    return list(dict.fromkeys(name.strip() for listed in lists for name in listed.split(",") if name.strip()))


def columns_asked_about(query: str, sort: str) -> list[str]:
    """The properties that a query and its order name."""
    filters = take_filters(query, FILTER_SYNTAX).filters
    names = [
        property_name(value)
        for name, values, negated in filters
        if name == PROPERTY and not negated
        for value in values
    ]
    names += (name.lstrip("+-") for name in names_in([sort]))
    return list({fold(name): name for name in names}.values())


def _alternatives(query: str) -> list[str]:
    """In a search, OR joins only words or filters of one kind. Lists of notes can be joined whatever made them."""
    if not parse_query(query, filters=FILTER_SYNTAX).caveat:
        return [query]
    parts, depth, start = [], 0, 0
    for token in _GROUPING.finditer(query):
        depth += (token[0] in ("(", "[")) - (token[0] in (")", "]"))
        if token[0] == "OR" and not depth:
            parts.append(query[start : token.start()].strip())
            start = token.end()
    parts.append(query[start:].strip())
    return parts if all(parts) else [query]


def _read(session: Session, query: str) -> Query:
    parsed = read_query(session, query, strict=True)
    if not parsed.filters and parsed.text.startswith("NOT "):  # Only beside a filter can a query start so.
        parsed = read_query(session, f"in:notes {query}", strict=True)
    if not kinds_of(parsed.filters).isdisjoint(USER_KINDS) and "notes" not in kinds_of(parsed.filters):
        raise UsageError("personal entries and messages are no notes of this workspace; `search` finds them")
    if asks_for_deleted(parsed):
        raise UsageError("only notes that exist are listed; `search is:deleted` finds text that is gone")
    if word := _AFTER_A_MINUS.search(parsed.text):
        remark = f"{shorten(word[0])} was looked for; to leave it out, write NOT {shorten(word[1])}"
        return parsed._replace(caveat="; ".join(filter(None, [parsed.caveat, remark])))
    return parsed


def _notes_fitting(session: Session, query: Query) -> dict[int, str]:
    index = NodeIndex(session)
    conditions = [*file_conditions_of(query.filters, index.context), in_markdown(), *not_excluded(session)]
    conditions.append(outside_files(session.screen.hidden_file_ids()))
    if session.screen.guarded:
        conditions.append(not_forgotten())
    found = session.store.note_lists.passing(all_of(conditions))
    fitting = set(found)
    if query.condition:
        fitting &= _files_satisfying(index, query.condition)
    elif query.text:
        terms = plain_terms(query.text, index.language)
        # The lighter terms are other spellings of the same words.
        needed = [term for term in terms if term.weight > 0.5] or terms
        fitting &= _files_satisfying(index, Operation("AND", tuple(needed))) if needed else set()
    if query.unwanted:
        fitting -= _files_satisfying(index, query.unwanted)
    return {file: found[file] for file in fitting}


def _files_satisfying(index: NodeIndex, condition: Operation | Term) -> set[int]:
    """The words may stand anywhere in a note, or in its name."""
    if isinstance(condition, Term):
        return {*index.admitted(index.counts(condition)).values(), *index.titled(condition)}
    if condition.operator == "NEAR":
        return set(index.admitted(index.satisfying(condition)).values())
    first, *others = (_files_satisfying(index, operand) for operand in condition.operands)
    if condition.operator == "NOT":
        return first.difference(*others)
    return first.intersection(*others) if condition.operator == "AND" else first.union(*others)


class _Listing:
    """Ordering reads the index, so only the front matter of the notes that are listed in the end is parsed."""

    def __init__(self, session: Session, paths: Mapping[int, str]) -> None:
        self._session = session
        self._store = session.store
        self._facts = WorkspaceFacts(session)
        self._paths = paths

    def knows(self, name: str) -> bool:
        return fold(name) in _OF_EVERY_NOTE or self._facts.has_property(name)

    def in_order(self, order: list[str]) -> list[int]:
        """A note without a value comes last in either direction. Ties are in the order of the paths."""
        listed = sorted(self._paths, key=lambda file: (_natural(fold(self._paths[file])), self._paths[file]))
        for name in reversed(order):
            keys = self._sort_keys(fold(name.lstrip("+-")))
            with_values = sorted(filter(keys.__contains__, listed), key=keys.__getitem__, reverse=name[0] == "-")
            listed = with_values + [file for file in listed if file not in keys]
        return listed

    def described(self, files: list[int], columns: list[str]) -> list[ListedNote]:
        properties = properties_of(self._session, files)
        titles = self._titles(files)
        times = self._store.properties.times(files if any(fold(name) in _FILE_TIMES for name in columns) else ())
        listed: list[ListedNote] = []
        for file in files:
            own = properties.get(file, {})
            of_file: dict[str, Value] = {"file": self._paths[file], "title": titles[file]}
            if file in times:
                of_file |= {name: datetime.fromtimestamp(int(at)) for name, at in times[file]._asdict().items()}
            if columns:
                asked = {name: property_named(own, name) for name in columns}
                own = {name: of_file.get(fold(name)) if value is None else value for name, value in asked.items()}
            listed.append({"file": self._paths[file], "title": titles[file], "properties": as_json(own)})
        return listed

    def _titles(self, files: Collection[int]) -> dict[int, str]:
        titles = self._store.note_lists.titles(files)
        text_in = self._session.screen.text_in
        return {file: text_in(self._paths[file], titles.get(file) or stem_of(self._paths[file])) for file in files}

    def _sort_keys(self, key: str) -> dict[int, _SortKey]:
        """Numbers come before dates, and those before text."""
        keys: dict[int, _SortKey] = {}
        if key in ("file", "title"):
            texts = self._paths if key == "file" else self._titles(self._paths)
            return {file: (2, 0, _natural(fold(text))) for file, text in texts.items()}
        if key in _FILE_TIMES:
            times = self._store.properties.times(self._paths)
            keys = {file: (1, wall_seconds(datetime.fromtimestamp(getattr(at, key))), []) for file, at in times.items()}
        declared = self._facts.declared_type(key)
        shown = all_of(outside_rows(self._facts.withheld(key).values))
        for file, (value_type, text, number) in self._store.properties.firsts(key, shown).items():
            if number is None or declared == "text" or (value_type == "text" and declared != "number"):
                keys[file] = (2, 0, _natural(text.strip("[]") if value_type == "link" else text))
            else:
                keys[file] = (int(value_type == "date"), number, [])
        return keys


def _natural(text: str) -> list[int | str]:
    """So that `part 2` comes before `part 10`."""
    return [int(part) if at % 2 else part for at, part in enumerate(_DIGITS.split(text))]
