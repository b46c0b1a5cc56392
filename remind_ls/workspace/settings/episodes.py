"""Settings for episodes, concepts and ingest."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Episodes:
    pass
