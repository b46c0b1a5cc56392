"""Every verb of every package, and all the work that a server does when idle."""

from remind_ls.episodes import verbs as episodes
from remind_ls.personal import verbs as personal
from remind_ls.verbs import dispatch as memory

VERBS = memory.VERBS | episodes.VERBS | personal.VERBS
READ_ONLY = memory.READ_ONLY | episodes.READ_ONLY | personal.READ_ONLY
CHORES = (*memory.CHORES, *episodes.CHORES, *personal.CHORES)
