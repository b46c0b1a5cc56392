"""Settings for which kinds of file are indexed."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Formats:
    pass
