"""This package's verbs by their public names, and its work for an idle server."""

from remind_ls.memory.verbs import Verb
from remind_ls.workspace.service import Chore

VERBS: dict[str, Verb] = {}
READ_ONLY: frozenset[str] = frozenset()
CHORES: tuple[Chore, ...] = ()
