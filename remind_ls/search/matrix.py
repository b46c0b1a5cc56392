"""The stored vectors in memory, a byte for each dimension. Import this only when search by meaning is on."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from remind_ls.models.encoders import Vector
from remind_ls.store.search.vectors import Vectors

_ROWS_AT_ONCE = 1024


class Matrix:
    def __init__(self) -> None:
        self._last_id = 0
        self._parts: list[NDArray[np.int8]] = []
        self._lengths: Vector = np.empty(0, np.float32)
        self.hashes: NDArray[np.int64] = np.empty(0, np.int64)
        self._order: NDArray[np.intp] = np.empty(0, np.intp)

    def catch_up(self, vectors: Vectors) -> None:
        while rows := vectors.after(self._last_id, _ROWS_AT_ONCE):
            ids, hashes, packed = zip(*rows, strict=True)
            part = np.frombuffer(b"".join(packed), np.int8).reshape(len(rows), -1)
            self._lengths = np.append(self._lengths, np.linalg.norm(part.astype(np.float32), axis=1).clip(1))
            if self._parts and len(self._parts[-1]) + len(part) <= _ROWS_AT_ONCE:
                part = np.concatenate([self._parts.pop(), part])
            self._parts.append(part)
            self.hashes = np.append(self.hashes, hashes)
            self._last_id = ids[-1]
        if len(self._order) != len(self.hashes):
            self._order = np.argsort(self.hashes)

    def compare(self, query: Vector, unrelated: float) -> "Likeness":
        # Not `@`, whose library would start a thread for each core.
        products = [np.einsum("ij,j->i", part.astype(np.float32), query) for part in self._parts]
        return Likeness(self, (np.concatenate(products) / self._lengths - unrelated) / max(1 - unrelated, 1e-6))

    def rows_of(self, hashes: Sequence[int]) -> list[int]:
        """-1 for a text that has no vector."""
        rows = self._order[np.searchsorted(self.hashes, hashes, sorter=self._order).clip(max=len(self._order) - 1)]
        return list(np.where(self.hashes[rows] == hashes, rows, -1).tolist())


class Likeness:
    """How near each text is to one query: 0 if they are unrelated and 1 if they are the same, whatever the model."""

    def __init__(self, matrix: Matrix, values: Vector) -> None:
        self._matrix, self._values = matrix, values

    def of(self, hashes: Sequence[int]) -> list[float | None]:
        return [float(self._values[row]) if row >= 0 else None for row in self._matrix.rows_of(hashes)]

    def nearest(self, least: float, size: int) -> Iterator[list[int]]:
        """The hashes of the texts that are at least so near, the nearest first, in ever larger batches."""
        rows = np.flatnonzero(self._values >= least)
        hashes = self._matrix.hashes[rows[np.argsort(-self._values[rows], kind="stable")]]
        while len(hashes):
            yield hashes[:size].tolist()
            hashes, size = hashes[size:], size * 4
