"""How a workspace tells a front end what is going on."""

from typing import Literal, NamedTuple

Level = Literal["error", "warning", "log"]


class ScanProblem(NamedTuple):
    """A file or folder that was passed over. The store has no row for it."""

    path: str
    cause: str
    outcome: str = "was skipped"

    def __str__(self) -> str:
        return f"{self.path} {self.outcome}: {self.cause}"


class Listener:
    """What a front end may want to show. Called from any thread."""

    def message(self, level: Level, text: str) -> None:
        """Something about a setting or a file, which stopped nothing else."""

    def passed_over(self, problem: ScanProblem) -> None:
        self.message("warning", str(problem))

    def gone_cold(self, places: list[str]) -> None:
        """Blocks have cooled below the threshold. Each is given by its place and label, private or not."""
        self.message("log", "\n".join(["Gone cold:", *places]))

    def progress(self, done: int, total: int) -> None:
        """Notes compiled so far. The last call of a compile has `done == total`."""

    def names_settled(self) -> None:
        """A large compile starts or ends. What it makes here, on its own thread, no question has to wait for."""

    def embedding(self, done: int, total: int) -> None:
        """Texts embedded so far, for search by meaning. The last call has `done == total`."""

    def changed(self) -> None:
        """Nodes, heat or settings may be different now."""
