"""Get a model ready without making anybody wait who would rather not. A process loads each model once."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Generic, TypeVar

from remind_ls.models.model_files import ModelFiles, UnavailableError, download, first_line, on_this_machine

if TYPE_CHECKING:
    from remind_ls.models.encoders import Embedder, Reranker

T = TypeVar("T")
_RETRY_SECONDS = 300


class Loading(Generic[T]):
    def __init__(self, name: str, make: Callable[[str, ModelFiles], T]) -> None:
        self._name, self._make = name, make
        self.model: T | None = None
        self.obstacle = f"{name} is being loaded"
        """Why there is no model yet."""
        self.failed_at: float | None = None
        self._is_downloading = False
        self._thread = threading.Thread(target=self._load, name="model", daemon=True)
        self._thread.start()

    def wait(self, *, for_download: bool = True) -> T | None:
        while self._thread.is_alive() and (for_download or not self._is_downloading):
            self._thread.join(0.05)
        return self.model

    def _load(self) -> None:
        name = self._name
        try:
            files = on_this_machine(name)
            if files is None:
                self.obstacle, self._is_downloading = f"{name} is being downloaded", True
                files = download(name)
            self.model = self._make(name, files)
        except Exception as error:  # ONNX Runtime's errors have no other base.
            is_ours = isinstance(error, UnavailableError)
            self.obstacle = str(error) if is_ours else f"{name} could not be loaded: {first_line(error)}"
            self.failed_at = time.monotonic()


_EMBEDDERS: dict[str, Loading["Embedder"]] = {}
_RERANKERS: dict[str, Loading["Reranker"]] = {}


def embedder(name: str) -> Loading["Embedder"]:
    def make(name: str, files: ModelFiles) -> "Embedder":
        from remind_ls.models.encoders import Embedder

        return Embedder(name, files)

    return _started(_EMBEDDERS, name, make)


def reranker(name: str) -> Loading["Reranker"]:
    def make(name: str, files: ModelFiles) -> "Reranker":
        from remind_ls.models.encoders import Reranker

        return Reranker(name, files)

    return _started(_RERANKERS, name, make)


def _started(known: dict[str, Loading[T]], name: str, make: Callable[[str, ModelFiles], T]) -> Loading[T]:
    old = known.get(name)
    if old is None or (old.failed_at is not None and time.monotonic() - old.failed_at > _RETRY_SECONDS):
        known[name] = Loading(name, make)
    return known[name]
