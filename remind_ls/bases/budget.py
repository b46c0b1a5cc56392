"""The time and the memory that a base may use, since it may be a stranger's."""

from collections.abc import Iterable
from time import thread_time

from remind_ls.bases.errors import TooMuchError
from remind_ls.bases.values import LinkValue, Picture, Value

LARGEST_VALUE = 4_000_000
"""Sizes are in characters, and an item of a list counts as `_ITEM` of them."""
_MOST_FOR_A_FILE = 10 * LARGEST_VALUE
_MOST_KEPT = 16 * LARGEST_VALUE
_ITEM = 16
DEEPEST_VALUE = 32


class Budget:
    def __init__(self, seconds: float) -> None:
        """The seconds are the processor's, so a busy machine gives the same answers."""
        self._seconds = seconds
        self._end = thread_time() + seconds
        self._steps = self._made = self._kept = 0

    def seconds_left(self) -> float:
        left = self._end - thread_time()
        if left <= 0:
            raise self.out_of_time()
        return left

    def out_of_time(self) -> TooMuchError:
        return TooMuchError(f"the base takes over {self._seconds:.2g} seconds")

    def step(self) -> None:
        self._steps += 1
        if not self._steps % 32:
            self.seconds_left()

    def next_file(self) -> None:
        """What was made for the last one has been dropped, unless it was kept."""
        self._made = 0

    def allow(self, size: float) -> None:
        """Call before making a value that may be much larger than what it is made from."""
        if size > LARGEST_VALUE:
            raise TooMuchError(f"a value would have over {LARGEST_VALUE:,} characters")

    def made(self, value: Value) -> Value:
        if isinstance(value, str | list | dict | LinkValue | Picture):
            self._made += self._size(value)
            if self._made > _MOST_FOR_A_FILE:
                raise TooMuchError(f"the values for one file have over {_MOST_FOR_A_FILE:,} characters")
        return value

    def keep(self, values: Iterable[Value]) -> None:
        self.step()
        self._kept += sum(map(self._size, values))
        if self._kept > _MOST_KEPT:
            raise TooMuchError(f"the table has over {_MOST_KEPT:,} characters")

    def _size(self, value: Value, depth: int = 0) -> int:
        """As it would be written out: a list that holds another twice is twice as large."""
        size = _ITEM
        if isinstance(value, str):
            size += len(value)
        elif isinstance(value, LinkValue):
            size += len(value.target) + len(value.display)
        elif isinstance(value, Picture):
            size += len(value.text)
        elif isinstance(value, list | dict):
            if depth > DEEPEST_VALUE:
                raise TooMuchError(f"a value is nested more than {DEEPEST_VALUE} deep")
            for item in [*value, *value.values()] if isinstance(value, dict) else value:
                size += self._size(item, depth + 1)
                self.allow(size)
        if size > 10_000:
            self.allow(size)
            self.seconds_left()
        return size
