"""The three ways in which a base fails, and the places that they name."""

from collections.abc import Callable
from typing import NamedTuple

from remind_ls.errors import RemindError


class BasePlace(NamedTuple):
    file: str
    line: int
    """Counted from 1, as is `column`."""
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


class PlacedText(NamedTuple):
    """A text in a base."""

    text: str
    place_at: Callable[[int], BasePlace]
    """Where the character with an offset was written."""

    @property
    def place(self) -> BasePlace:
        return self.place_at(0)


class BaseError(RemindError):
    """The base cannot be run as it is written."""

    quotes_input = True

    def __init__(self, place: BasePlace, cause: str, *, code: str = "bad-base") -> None:
        super().__init__(f"{place}: {cause}", code=code, fields=place._asdict())


class TooMuchError(Exception):
    """A limit of time or size was reached, which ends the run."""


class MisfitError(Exception):
    """A value does not suit what a formula does with it. That costs one cell or one row."""

    def __init__(self, cause: str, *, is_unknown: bool = False) -> None:
        super().__init__(cause)
        self.is_unknown = is_unknown
        """The value's type has no such function or field, so the fault may be the formula's."""
        self.at: tuple[PlacedText, int] | None = None
        """The expression that failed, and the offset in it."""
