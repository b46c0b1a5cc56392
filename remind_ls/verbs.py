"""Every verb of every package, and all the work that a server does when idle."""

from remind_ls.episodes import verbs as episodes
from remind_ls.memory import verbs as memory
from remind_ls.personal import verbs as personal

VERBS = memory.VERBS | episodes.VERBS | personal.VERBS
READ_ONLY = memory.READ_ONLY | episodes.READ_ONLY | personal.READ_ONLY
CHORES = (*memory.CHORES, *episodes.CHORES, *personal.CHORES)
