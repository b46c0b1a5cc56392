"""Settings for search."""

from dataclasses import dataclass

from remind_ls.workspace import values
from remind_ls.workspace.settings.defining import setting


def _language(value: object) -> object:
    if value == "english":  # The default needs no stemmer to be imported at start-up.
        return value
    from remind_ls.syntax.stems import languages

    return values.one_of(*languages())(value)


@dataclass(frozen=True)
class Search:
    language: str = setting("english", _language, "The language whose endings are ignored, such as `german`.")
    semantic: bool = setting(False, values.boolean, "Search by meaning too. Needs `remind-ls[semantic]`.", "user")
    recency_floor: float = setting(0.5, values.fraction, "The least that the recency factor can be.")
