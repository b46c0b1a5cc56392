"""Settings for which kinds of file are indexed."""

from remind_ls.syntax.file_formats import DERIVED_FORMATS
from remind_ls.workspace.settings import values
from remind_ls.workspace.settings.patterns import Patterns
from remind_ls.workspace.settings.sections.declaration import Section, setting

_KINDS = tuple(DERIVED_FORMATS)
_KINDS_IN_WORDS = ", ".join(f"`{kind}`" for kind in _KINDS[:-1]) + f" and `{_KINDS[-1]}`"


def _kinds(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(kind in _KINDS for kind in value):
        raise ValueError(f"a list out of {', '.join(_KINDS)}")
    return tuple(value)


def _patterns(value: object) -> tuple[Patterns, ...]:
    is_list = isinstance(value, list) and all(isinstance(line, str) for line in value)
    if not isinstance(value, list) or not is_list or (patterns := Patterns(value)).bad_lines:
        raise ValueError("a list of gitignore patterns")
    return (patterns,) if value else ()


class Formats(Section):
    enabled: tuple[str, ...] | None = setting(
        None,
        _kinds,
        f"Which of {_KINDS_IN_WORDS} to index; else all, but none in a git repository without `.remindb/`.",
    )
    include: tuple[Patterns, ...] = setting(
        [], _patterns, "Gitignore patterns. Only these files of those formats are indexed, even if minified."
    )
    exclude: tuple[Patterns, ...] = setting(
        [], _patterns, "Gitignore patterns. These files of those formats are not indexed, but links still find them."
    )
    max_file_size: int = setting("1MB", values.size, "A larger file of those formats is not indexed.")
