"""Settings for search."""

from dataclasses import dataclass

from remind_ls.workspace import values
from remind_ls.workspace.settings.defining import setting


@dataclass(frozen=True)
class Search:
    recency_floor: float = setting(0.5, values.fraction, "The least that the recency factor can be.")
