"""How a workspace tells a front end what is going on."""

from typing import Literal

Level = Literal["error", "warning", "log"]


class Listener:
    """What a front end may want to show. Called from any thread."""

    def message(self, level: Level, text: str) -> None:
        """Something about a setting or a file, which stopped nothing else."""

    def progress(self, done: int, total: int) -> None:
        """Notes compiled so far. The last call of a compile has `done == total`."""

    def names_settled(self) -> None:
        """A large compile starts or ends. What it makes here, on its own thread, no question has to wait for."""

    def embedding(self, done: int, total: int) -> None:
        """Texts embedded so far, for search by meaning. The last call has `done == total`."""

    def changed(self) -> None:
        """Nodes, heat or settings may be different now."""
