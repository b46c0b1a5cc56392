"""Settings for personal memory."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Personal:
    pass
