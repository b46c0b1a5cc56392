"""Read a query against a workspace: which of its words are filters, and what to say of those that only look so."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from remind_ls.errors import UsageError
from remind_ls.search.note_facts import WorkspaceFacts
from remind_ls.store.search.filters import FILTER_SYNTAX
from remind_ls.syntax.markdown.labels import shorten
from remind_ls.syntax.query.filters import PROPERTY
from remind_ls.syntax.query.parser import Query, parse_query
from remind_ls.syntax.query.properties import property_name, read_property_filter, read_time_filter
from remind_ls.verbs.session import Session

_PHRASE = re.compile(r'(?<![:<>=])"[^"]*"')
_LOOKS_LIKE_A_FILTER = re.compile(
    r"""(?<![^\s(])-?\[?(?P<name>[^\W\d][\w-]*+)(?:(?P<colon>:)(?![:/\\])|(?=[<>=][^\s<>]))
        (?P<value>[<>=]*+(?:"[^"]*"|\[\[[^\[\]]*\]\]|[^\s"()\]]++))""",
    re.VERBOSE,
)
_LACKS_ITS_COLON = re.compile(r"([^:<>=]*[^:<>=\s])\s*+([<>=][^:]+)")
_NAMES = [syntax.name for syntax in FILTER_SYNTAX if syntax.name != PROPERTY]
_OURS_FOR_OBSIDIANS = {"file": "path:{}", "task": "is:task {}", "task-todo": "is:task {}", "task-done": "is:task {}"}


def read_query(session: Session, text: str, *, strict: bool = False) -> Query:
    """A filter that is not well formed is read as words, with a caveat. If `strict`, it is an error.

    Brackets are common in text, as in `[ERROR] no route`. So beside other words, and unless `strict`, a bare name in
    them is a filter only if some note has that property.
    """
    language = session.workspace.settings.search.language
    query = parse_query(text, language, FILTER_SYNTAX)
    facts = WorkspaceFacts(session)
    refused, caveats = set(), []
    for name, values, is_negated in query.filters:
        for value in values:
            try:
                if name in ("modified", "created"):
                    read_time_filter(name, value, facts.now)
                elif name == PROPERTY:
                    read_property_filter(value)
            except UsageError as error:
                if strict:
                    raise
                refused.add((name, value))
                caveats.append(f"{error}, so it was read as plain words")
                continue
            if name == "links-to" and not facts.knows_target(value):
                caveats.append(f'no note or link is named {shorten(value)}; one with spaces is written links-to:"A B"')
            if name == PROPERTY and not is_negated and not facts.has_property(property_name(value)):
                caveats.append(f"no note has the property {shorten(property_name(value))}")
                if lacking := _LACKS_ITS_COLON.fullmatch(value):
                    caveats[-1] += f" (a comparison is written [{shorten(f'{lacking[1]}:{lacking[2]}')}])"
                if query.text and not strict and not re.search(r":\S", value):
                    refused.add((name, value))
                    caveats[-1] += f", so [{shorten(value)}] was read as plain words"
    misspelled = _misspelled_filters(query.text, facts) if not query.caveat.endswith("plain words") else ()
    caveats += misspelled
    if refused:
        query = parse_query(text, language, FILTER_SYNTAX, refused)
    return query._replace(caveat="; ".join(dict.fromkeys(filter(None, [query.caveat, *caveats]))))


def _misspelled_filters(words: str, facts: WorkspaceFacts) -> Iterator[str]:
    for found in _LOOKS_LIKE_A_FILTER.finditer(_PHRASE.sub(" ", words)):
        name, value = found["name"], found["value"]
        is_comparison = bool(found["colon"]) and re.match(r"[<>]=?\d", value)
        close = get_close_matches(name.lower(), _NAMES, 1, 0.75) if found["colon"] else []
        if name.lower() in ("modified", "created") and not found["colon"]:
            right = f"{name}:{value}"
        elif name.lower() == "tags" and close:
            right = f"tag:{value}"
        elif facts.has_property(name) or (is_comparison and not close):
            right = f"[{name}:{value.removeprefix('=')}]"
        elif name in _OURS_FOR_OBSIDIANS and found["colon"] and "/" not in value:
            right = _OURS_FOR_OBSIDIANS[name].format(value)
        elif close and close[0] != name.lower() and len(name) > 2:
            right = f"{close[0]}:{value}"
        else:
            continue
        yield f"{shorten(found[0])} was read as plain words; as a filter it is written {shorten(right)}"
