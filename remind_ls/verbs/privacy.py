"""The gate that every result and every error passes on its way to an agent.

Each result loses its secrets, and the items whose `file` is a private note. The built-in tools leave those out in their
queries already, so that counts and budgets are right, and for them this is a second line of defence.

A verb that is declared `for_agents` need know nothing of privacy. Its text also loses the names of private notes, and
the lines that only private notes hold. What cannot be told from a result, such as a count, is still the verb's to mind.
Withholding a line tells that a private note has it, so a verb that shows notes is declared `screens_input` instead.
"""

import json
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from remind_ls.errors import NotFoundError, RemindError
from remind_ls.text.words import is_unspaced, words_of
from remind_ls.verbs.declaration import Verb
from remind_ls.verbs.session import Session

WITHHELD = "«private»"
_OUR_FIELDS = frozenset({"id", "file", "batch", "type", "episode_type", "kind", "op", "status", "format", "effect"})
_OUR_SUFFIXES = ("_id", "_ids", "_at")
"""These fields hold no text from a note, and a user's pattern for secrets must not garble them."""
_AUTHORS_FIELDS = ("properties", "values")
"""These hold a note's properties, which may be called as our fields are."""
_RUN_OF_WORDS = 6


def screened(session: Session, verb: Verb, arguments: Mapping[str, object], run: Callable[[], Any]) -> Any:
    """What `run` returns or raises, as the caller may see it."""
    if not session.screen.guarded:
        return run()
    try:
        result = run()
    except RemindError as error:
        with suppress(RemindError):  # The screen itself may be what refused.
            screen, message = session.screen, str(error)
            error.args = (
                screen.text(message) if error.quotes_input else screen.message(message, known=_as_text(arguments)),
            )
        raise
    if not verb.personal:  # The files of personal memory are not this workspace's.
        result = _without_private_items(session, result)
    if verb.for_agents and not verb.screens_input:
        with session.reading():
            asked = _as_text(arguments)
            result = _rewritten(result, lambda text: _without_private_text(session, text, asked))
    redacted = session.screen.altered(_texts_in(result))
    return _rewritten(result, lambda text: redacted.get(text, text)) if redacted else result


def _as_text(arguments: Mapping[str, object]) -> str:
    """What the agent itself has said is not withheld, or it could try out guesses."""
    return json.dumps(arguments, ensure_ascii=False)


def _without_private_items(session: Session, result: Any) -> Any:
    verdicts: dict[str, bool] = {}

    def is_private(value: object) -> bool:
        if not isinstance(value, dict) or not isinstance(value.get("file"), str):
            return False
        if value.get("kind") == "personal":  # Its file is not this workspace's.
            return False
        if value["file"] not in verdicts:
            verdicts[value["file"]] = session.screen.hides(value["file"])
        return verdicts[value["file"]]

    def cleaned(value: Any) -> Any:
        if isinstance(value, list):
            return [cleaned(item) for item in value if not is_private(item)]
        if not isinstance(value, dict):
            return value
        if is_private(value):
            return None
        # Metadata and properties are their author's, so a `file` in them need not be where the text is from.
        return {key: inner if key in ("metadata", *_AUTHORS_FIELDS) else cleaned(inner) for key, inner in value.items()}

    if is_private(result):
        raise NotFoundError("nothing was found")
    return cleaned(result)


def _without_private_text(session: Session, text: str, asked: str) -> str:
    lines = [WITHHELD if line not in asked and _is_private_line(session, line) else line for line in text.split("\n")]
    return session.screen.message("\n".join(lines), known=asked)


def _is_private_line(session: Session, line: str) -> bool:
    # A label puts words of ours before the note's, as in `3-item list: …`.
    return _has_private_run(session, line) or _has_private_run(session, line.partition(": ")[2])


def _has_private_run(session: Session, line: str) -> bool:
    """Whether some run of its words stands in a private note and in no other."""
    words, _ = words_of(line)
    if len(words) > 1 and (is_unspaced(words[-1]) or line.endswith("…")):
        words.pop()  # It may have been cut short, and then the index lacks it.
    for start in range(max(len(words) - _RUN_OF_WORDS, 0) + 1):
        run = words[start : start + _RUN_OF_WORDS]
        paths = set(session.store.files.blocks_with(run).values()) if run else set()
        if paths and all(session.screen.hides(path) for path in paths):
            return True
    return False


def _is_ours(field: object) -> bool:
    return isinstance(field, str) and (field in _OUR_FIELDS or field.endswith(_OUR_SUFFIXES))


def _texts_in(value: object, *, is_authors: bool = False) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _texts_in(item, is_authors=is_authors)
    elif isinstance(value, dict):
        for field, inner in value.items():
            if not isinstance(inner, int | float) and (is_authors or not _is_ours(field)):
                yield from _texts_in(inner, is_authors=is_authors or field in _AUTHORS_FIELDS)


def _rewritten(value: Any, rewrite: Callable[[str], str], *, is_authors: bool = False) -> Any:
    """A copy with its texts rewritten."""
    if isinstance(value, str):
        return rewrite(value)
    if isinstance(value, list | tuple):
        return [_rewritten(item, rewrite, is_authors=is_authors) for item in value]
    if not isinstance(value, dict):
        return value
    copy = {}
    for field, inner in value.items():
        # A field's name is an identifier. Any other key is data, such as a path.
        is_data = isinstance(field, str) and not field.isidentifier()
        is_kept = _is_ours(field) and not is_authors
        shown = inner if is_kept else _rewritten(inner, rewrite, is_authors=is_authors or field in _AUTHORS_FIELDS)
        copy[rewrite(field) if is_data else field] = shown
    return copy
