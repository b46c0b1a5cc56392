"""Make a snapshot when the first thing changes, and none if nothing does."""

from remind_ls.store.history.snapshots import Snapshot
from remind_ls.workspace import git
from remind_ls.workspace.workspace import Workspace

FIRST_COMPILE = "first compile"
OUTSIDE = "outside"
_RUN_GAP_SECONDS = 120
_LONGEST_RUN_SECONDS = 15 * 60


def is_agent(author: str) -> bool:
    return author.startswith("agent ")


class Recorder:
    def __init__(self, workspace: Workspace, message: str, author: str | None = None, *, save: bool = False) -> None:
        self._workspace = workspace
        self.message = message
        self.author = author or workspace.author
        self.is_save = save
        self.now = workspace.clock.now()
        self.made: int | None = None

    @property
    def is_upkeep(self) -> bool:
        """Whether it changes notes that nobody looked at: their links after a move or a merge, or a property's name."""
        return self.message.startswith(("mv ", "mend links after moving ", "merge ", "rename property "))

    def snapshot(self) -> int:
        """The snapshot's id. Call it inside the transaction that makes the change."""
        if self.made is None:
            git_head = git.head(self._workspace.root.path)
            history = self._workspace.store.history
            self.made = history.begin(self.message, self.author, git_head, self.now, self._run(history.head()))
        return self.made

    def take_over(self, snapshot_id: int) -> None:
        """Give this message and author to a snapshot that was made before they were known."""
        history = self._workspace.store.history
        run_id = self._run(history.get(history.before(snapshot_id)))
        history.relabel(snapshot_id, self.message, self.author, run_id or snapshot_id)

    def _run(self, head: Snapshot | None) -> int | None:
        """The run of saves that this one continues: the same file, by the same editor, without a pause."""
        history = self._workspace.store.history
        if not self.is_save or not head or (head.message, head.author) != (self.message, self.author):
            return None
        first = history.get(head.run_id) or head
        recent = self.now - head.created_at <= _RUN_GAP_SECONDS
        return head.run_id if recent and self.now - first.created_at <= _LONGEST_RUN_SECONDS else None
