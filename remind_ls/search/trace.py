"""The steps by which each text came to its score, for `search` with `explain`."""

import math
from collections.abc import Mapping
from typing import TypedDict


class ScoreStep(TypedDict):
    reason: str
    score: float
    """The score after this step."""


class Trace:
    """One that is off keeps nothing. A reason may name the query's words, but no word of a text."""

    def __init__(self, *, is_on: bool) -> None:
        self.is_on = is_on
        self._steps: dict[int, list[tuple[str, float]]] = {}

    def record(self, reason: str, scores: Mapping[int, float]) -> None:
        """Keep a step for each of these texts whose score has changed."""
        if not self.is_on:
            return
        for key, score in scores.items():
            steps = self._steps.setdefault(key, [])
            if not math.isclose(score, steps[-1][1] if steps else 0):
                steps.append((reason, score))

    def of(self, key: int) -> list[ScoreStep]:
        return [{"reason": reason, "score": rounded(score)} for reason, score in self._steps.get(key, ())]


NO_TRACE = Trace(is_on=False)


def rounded(score: float) -> float:
    return float(f"{score:.4g}")
