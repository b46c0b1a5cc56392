"""Settings for chat models."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Chat:
    pass
